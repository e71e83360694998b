"""The auditor's cue words and stock phrases, from `data/grammar/*/seo.toml`."""

import re
from functools import cache

from agents.core.lexicon import LETTER_OR_DIGIT, Lexicon, edge
from agents.core.text import fold, unaccent

WORDS = Lexicon("seo")
_ORNAMENTS = " .,:!?>»›→⟶➔+-–—…[]|。！：》【】＞"


def source(key: str) -> str:
    """An entry of the grammar, in which `\\b` marks a word's edge in any script."""
    return WORDS.source(key, whole=False).replace(r"\b", edge(LETTER_OR_DIGIT))


@cache
def pattern(key: str, *, accents: bool = True) -> re.Pattern[str]:
    return re.compile(source(key) if accents else unaccent(source(key)), re.IGNORECASE)


def says(text: str, key: str) -> bool:
    """Whether the text has one of an entry's cues. Vietnamese typed without accents is matched without them."""
    return bool(pattern(key, accents=text != unaccent(text)).search(fold(text)))


def is_stock(text: str, kind: str) -> bool:
    """Whether a cleaned text is one of the stock `links` or `titles`, which say nothing."""
    if len(text) >= 30:
        return False
    return (text.lower() if text.isascii() else fold(text)).strip(_ORNAMENTS) in _listed(f"stock.{kind}")


def is_descriptive(text: str) -> bool:
    """Whether a link's text or a heading could name a page."""
    return any(map(str.isalpha, text)) and not (is_stock(text, "links") or is_stock(text, "titles"))


def is_small(word: str) -> bool:
    """Whether a word in lower case only joins others, as "the" and "của" do."""
    return word in _listed("stock.small_words")


@cache
def _listed(key: str) -> frozenset[str]:
    entries = WORDS.entries(key)
    return frozenset(one for entry in entries for one in (entry.split() if isinstance(entry, str) else entry))
