"""The library's words, and the stems by which a search matches them."""

import re
from functools import lru_cache

from agents.core.lexicon import Lexicon

WORDS = Lexicon("library")
_ENDING = re.compile(WORDS.source("endings", whole=False) + "$")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A word without the endings that it takes: "deliveries", "delivered" and "deliver" are one."""
    return _ENDING.sub("", _ENDING.sub("", word)) if word.isascii() else word
