"""The profile's word lists, and the search terms of a text."""

import re
from functools import lru_cache
from itertools import pairwise

from agents.core.lexicon import Lexicon, lower
from agents.core.text import CHINESE, HAN, stem, unaccent

WORDS = Lexicon("profile")
_RUN = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:[ -][^\W_{HAN}]+)*")


@lru_cache(maxsize=20_000)
def terms(text: str) -> tuple[str, ...]:
    """The content words without accents or endings, and each pair of neighbouring words.

    Most Vietnamese and Chinese words are two syllables, so a pair says more than its halves.
    """
    found: list[str] = []
    for run in runs(text):
        words = [stem(unaccent(word)) for word in run]
        found += words + [f"{first} {second}" for first, second in pairwise(words)]
    return tuple(dict.fromkeys(found))


def runs(text: str) -> list[list[str]]:
    """The unbroken runs of content words, in lower case."""
    found = _RUN.findall(WORDS.pattern("common").sub("|", lower(text)))
    return [list(run) if CHINESE.match(run) else re.split("[ -]", run) for run in found]


def is_pair(term: str) -> bool:
    return " " in term


def is_generic(name: str) -> bool:
    """Whether it says nothing but "price list", "total" or the like."""
    return not any(term.isalpha() for term in terms(WORDS.pattern("generic").sub("|", lower(name))))
