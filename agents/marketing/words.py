"""The email team's grammar, and the words by which two sentences are compared."""

import re
from functools import lru_cache

from agents.core.language import detect
from agents.core.lexicon import Lexicon, lower
from agents.core.text import CHINESE, words_of
from agents.profile.terms import is_pair, terms

WORDS = Lexicon("marketing")
_SYLLABLE = re.compile("(?:ch|gh|gi|kh|ngh?|nh|ph|qu|th|tr|[bcdghklmnprstvx])?[aeiouy]{0,3}(?:ch|ng|nh|[cmnpt])?")
_CLAUSE_END = re.compile(rf"[;；，。·(（]|,\s|\s{WORDS.source('and')}\s")


@lru_cache(maxsize=20_000)
def all_words(text: str) -> frozenset[str]:
    """The words that carry meaning, and each pair of neighbours. Synonyms are one word, which starts with #."""
    marked, found = lower(text), set()
    for concept, pattern in WORDS.concepts("synonyms").items():
        marked, count = pattern.subn("|", marked)
        found |= {f"#{concept}"} if count else set()
    return frozenset({*found, *terms(marked)})


@lru_cache(maxsize=20_000)
def telling_words(text: str) -> frozenset[str]:
    """Those that show two texts to be about one thing. A lone Vietnamese or Chinese syllable does not."""
    in_vietnamese = not text.isascii() and detect(text) == "vi"

    def is_telling(word: str) -> bool:
        is_syllable = CHINESE.match(word) or (in_vietnamese and is_vietnamese_syllable(word))
        return is_pair(word) or not (is_syllable or word.isdecimal() or len(word) < 2)

    return frozenset(filter(is_telling, all_words(without(text, "selling"))))


def single_words(text: str) -> set[str]:
    return {word for word in all_words(text) if not is_pair(word)}


def size_words(text: str) -> set[str]:
    """A size may be one letter, which is otherwise no word."""
    return single_words(text) | {word for word in words_of(text) if word in ("S", "M", "L")}


def is_vietnamese_syllable(word: str) -> bool:
    """Without its accents. The stemmer may have taken a last letter."""
    return bool(_SYLLABLE.fullmatch(word))


def without(text: str, *keys: str) -> str:
    """The text in lower case, with a bar in place of the words of these entries."""
    lowered = lower(text)
    for key in keys:
        lowered = WORDS.pattern(key).sub("|", lowered)
    return lowered


def clause(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the clause around a span."""
    breaks = list(_CLAUSE_END.finditer(lower(text)))
    return (
        max((found.end() for found in breaks if found.end() <= start), default=0),
        min((found.start() for found in breaks if found.start() >= end), default=len(text)),
    )


def has_stop(text: str) -> bool:
    return bool(re.search('[.!?。！？…]["”)」]?$', text))


def capital(text: str) -> str:
    """With a capital first letter, unless it opens with an address or a name such as iPad."""
    first = text.split(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and not re.search(r"[.@]\w", first) else text


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in text).split())
