"""Words in any of our languages: counting them, and the lists in `data/grammar/*/seo.toml`."""

import unicodedata
from functools import cache
from typing import Any

from agents.core.locales import LANGUAGES, grammar
from agents.core.text import CHINESE, words_of

_WORD_EDGE = r"(?:(?<![a-z0-9\u00e0-\u1ef9])|(?![a-z0-9\u00e0-\u1ef9]))"  # unlike \b, also beside Chinese
_ORNAMENTS = " .,:!?>»›→⟶➔+-–—…[]|。！：》【】＞"
_OPENING = 2000  # characters in which a Chinese text shows itself


def split(text: str) -> list[str]:
    """As `words_of`, but quick on long texts: outside Chinese, punctuation stays on its word."""
    return words_of(text) if CHINESE.search(text, 0, _OPENING) else text.split()


def count(text: str) -> int:
    """Of a text whose white space has been collapsed."""
    return len(words_of(text)) if CHINESE.search(text, 0, _OPENING) else text.count(" ") + bool(text)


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


def is_stock(text: str, kind: str) -> bool:
    """Whether a cleaned text is one of the stock `links` or `titles`, which say nothing."""
    return text.lower().strip(_ORNAMENTS) in _stock(kind)


@cache
def _stock(kind: str) -> frozenset[str]:
    return frozenset(phrase for phrases in everywhere("stock", kind) for phrase in phrases)
