"""Reads documents and presentations. Each format has a module that takes out hidden text before the conversion."""
