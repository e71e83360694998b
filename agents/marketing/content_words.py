"""The words that carry a text's meaning, by which two texts are compared."""

import re
from functools import lru_cache

from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.text import CHINESE, words_of
from agents.marketing.cues import WORDS, without
from agents.profile.terms import is_pair, terms

_SYLLABLE = re.compile("(?:ch|gh|gi|kh|ngh?|nh|ph|qu|th|tr|[bcdghklmnprstvx])?[aeiouy]{0,3}(?:ch|ng|nh|[cmnpt])?")


@lru_cache(maxsize=20_000)
def all_words(text: str) -> frozenset[str]:
    """The words that carry meaning, and each pair of neighbours. Synonyms are one word, which starts with #."""
    marked, found = lower(text), set()
    for concept, pattern in WORDS.concepts("synonyms").items():
        marked, count = pattern.subn("|", marked)
        found |= {f"#{concept}"} if count else set()
    return frozenset({*found, *terms(marked)})


@lru_cache(maxsize=20_000)
def distinctive_words(text: str) -> frozenset[str]:
    """The words that show two texts to be on the same subject. One Vietnamese or Chinese syllable is too common."""
    in_vietnamese = not text.isascii() and detect(text) == "vi"

    def is_distinctive(word: str) -> bool:
        is_syllable = CHINESE.match(word) or (in_vietnamese and is_vietnamese_syllable(word))
        return is_pair(word) or not (is_syllable or word.isdecimal() or len(word) < 2)

    return frozenset(filter(is_distinctive, all_words(without(text, "selling"))))


def single_words(text: str) -> set[str]:
    return {word for word in all_words(text) if not is_pair(word)}


def size_words(text: str) -> set[str]:
    """As `single_words`, but it keeps the one-letter sizes S, M and L."""
    return single_words(text) | {word for word in words_of(text) if word in ("S", "M", "L")}


def is_vietnamese_syllable(word: str) -> bool:
    """For a word without accents, whose last letter the stemmer may have removed."""
    return bool(_SYLLABLE.fullmatch(word))
