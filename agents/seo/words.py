"""Words in any of our languages: counting them, and the lists in `data/grammar/*/seo.toml`."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from agents.core.locales import LANGUAGES, grammar
from agents.core.text import HAN, fold

HAS_HAN = re.compile(f"[{HAN}]")
_TOKEN = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_WORD_EDGE = r"(?:(?<![a-z0-9\u00e0-\u1ef9])|(?![a-z0-9\u00e0-\u1ef9]))"  # unlike \b, also beside Chinese
_EDGES = re.compile(r"^\W+|\W+$")


def tokens(text: str) -> list[str]:
    """Words without punctuation. Chinese has no spaces, so each character is one."""
    return _TOKEN.findall(text)


def split(text: str) -> list[str]:
    """As `tokens`, but quick on long texts: outside Chinese, punctuation stays on its word."""
    return tokens(text) if not text.isascii() and HAS_HAN.search(text) else text.split()


def count(text: str) -> int:
    return len(split(text))


def width(text: str) -> int:
    """Wide characters count 2, and combining marks 0."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def everywhere(*path: str | int) -> list[Any]:
    """The value at one path of the grammar, in each language."""
    found: list[Any] = [grammar("seo", language) for language in LANGUAGES]
    for name in path:
        found = [table[name] for table in found]
    return found


def pattern(*path: str | int) -> str:
    """One regular expression of the grammar, for all languages. Each of its lines is an alternative."""
    either = "|".join(line for lines in everywhere(*path) for line in lines.splitlines() if line)
    return either.replace(r"\b", _WORD_EDGE)


@lru_cache(maxsize=4096)
def is_stock_link(text: str) -> bool:
    return _EDGES.sub("", fold(text)) in _stock("links")


def is_stock_title(text: str) -> bool:
    return _EDGES.sub("", fold(text)) in _stock("titles")


@cache
def _stock(kind: str) -> frozenset[str]:
    return frozenset(phrase for phrases in everywhere("stock", kind) for phrase in phrases)
