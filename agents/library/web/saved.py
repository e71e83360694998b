"""Reads a web page that was saved as a file."""

from agents.core.locales import Problem
from agents.crawler.markup import safe_length
from agents.library.parsed import ParsedSource
from agents.library.web.merging import blocks_of, details_of
from agents.library.web.page import read_page


def read_html(name: str, text: str) -> ParsedSource:
    if safe_length(text) < len(text):
        raise Problem("web.refused.too_complex", name=name)
    page = read_page(text)
    blocks = blocks_of([page])
    if page.needs_javascript and page.details.get("titles") and all(block.level or block.hold for block in blocks):
        raise Problem("web.refused.saved_shell", name=name)
    return ParsedSource(blocks, details=details_of([page]))
