"""Splits, joins and measures text in any of our languages."""

import re
import unicodedata
from collections.abc import Iterable
from functools import reduce

from agents.core.locales import Phrase, phrase
from agents.core.text import CHINESE, HAN, fold, unaccent, words_of

_OPENING = 2000  # characters in which a Chinese text shows itself
_MAYBE_NOT_NARROW = re.compile("[^\x00-\u02ff\u1e00-\u2319]")
_BETWEEN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


def split_words(text: str) -> list[str]:
    """As `words_of`, but quick on long texts: outside Chinese, punctuation stays on its word."""
    return words_of(text) if CHINESE.search(text, 0, _OPENING) else text.split()


def join_words(words: Iterable[str]) -> str:
    return _BETWEEN_CHINESE.sub("", " ".join(words))


def comma_list(parts: list[Phrase]) -> Phrase:
    """The phrases as one list, with the language's own comma."""
    return reduce(lambda start, last: phrase("seo.seen.list", start=start, last=last), parts)


def plain_words(text: str) -> str:
    """The text's words without case, accents or punctuation, as an address would spell them."""
    return " ".join(words_of(unaccent(fold(text))))


def display_width(text: str) -> int:
    """Wide characters count 2, and combining marks 0."""
    odd = () if text.isascii() else _MAYBE_NOT_NARROW.findall(text)
    return len(text) + sum(-1 if unicodedata.combining(c) else unicodedata.east_asian_width(c) in "WF" for c in odd)


def clip_to_width(text: str, most: int) -> str:
    """The start of a text, up to a width."""
    return next(text[:end] for end in range(min(len(text), most), -1, -1) if display_width(text[:end]) <= most)
