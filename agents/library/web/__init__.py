"""Reads a web site, or a saved page, into blocks: its products, its questions and the rest of its text."""

DEFAULT_PAGES = 50
MAX_PAGES = 2000
