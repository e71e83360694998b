"""Matches a question's words with a list of entries: the rarer a word, the more it counts."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from agents.core.lexicon import LETTER, edge, lower
from agents.core.text import CHINESE, stem, unaccent
from agents.profile.terms import WORDS, runs

Shares = NDArray[np.float32]  # one for each entry
_NEAR_SPELLING = 84  # of 100: "winner" for "winnerx", "capuccino" for "cappuccino"
_NUMERALS = WORDS.merged("numerals")
_LONE_SYLLABLE = 0.5  # most Vietnamese and Chinese words have two, so one says less without its neighbour


class Keyword(NamedTuple):
    """A content word of a question, with each key that can match it and how much that match counts."""

    text: str
    keys: Mapping[str, float]


@lru_cache(maxsize=20_000)
def keys_of(text: str) -> frozenset[str]:
    """What an entry is found by: its words with and without accents, their pairs, and its subjects."""
    keys = {key for word in _words(text) for key in word.keys}
    return frozenset(keys | set(map(unaccent, keys)) | {f"#{subject}" for subject, _ in _subjects(lower(text))})


@lru_cache(maxsize=4096)
def words_in(text: str) -> list[Keyword]:
    """The keywords of a text. A phrase for a known subject is one keyword, so "call it off" matches "cancel"."""
    text = lower(text)
    found, rest = [], list(text)
    for subject, match in _subjects(text):
        rest[match.start() : match.end()] = "|" * len(match[0])
        parts = list(_words(match[0]))  # "cards" alone is only half of "gift cards"
        own = {key: share if " " in key else share / len(parts) for word in parts for key, share in word.keys.items()}
        found.append(Keyword(f"#{subject}", own | {f"#{subject}": 1.0}))
    return list({word.text: word for word in (*found, *_words("".join(rest)))}.values())


def _words(text: str) -> Iterator[Keyword]:
    in_syllables = not text.isascii()
    for run in runs(text):
        stems = [_NUMERALS.get(word) or stem(word) for word in run]
        for at, word in enumerate(stems):
            pairs = (" ".join(stems[start : start + 2]) for start in (at - 1, at) if 0 <= start < len(stems) - 1)
            is_syllable = in_syllables and len(run) > 1 and bool(CHINESE.match(word) or not "".join(run).isascii())
            yield Keyword(word, {word: _LONE_SYLLABLE if is_syllable else 1.0} | dict.fromkeys(pairs, 1.0))


def _subjects(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    return ((str(match.lastgroup), match) for match in _subject_pattern().finditer(text))


@cache
def _subject_pattern() -> re.Pattern[str]:
    named = "|".join(
        f"(?P<{name}>{WORDS.source(f'subjects.{name}', whole=False)})" for name in WORDS.merged("subjects")
    )
    return re.compile(rf"(?=\w){edge(LETTER)}(?:{named}){edge(LETTER)}")  # edges are slow to compile, so all share two


class KeywordIndex:
    def __init__(self, entries: Sequence[Iterable[tuple[str, float]]]) -> None:
        """Each entry is its texts with their weights. A word that is in several takes the weight of the last."""
        self._size = len(entries)
        self._places: dict[str, dict[int, float]] = {}
        for at, entry in enumerate(entries):
            for text, share in entry:
                for key in keys_of(text):
                    self._places.setdefault(key, {})[at] = share
        self._long_words = [key for key in self._places if len(key) > 3 and key.isalpha()]
        self.respelled = lru_cache(maxsize=4096)(self._find_spelling)
        self.rarity = lru_cache(maxsize=20_000)(self._find_rarity)
        self._shares = lru_cache(maxsize=2_000_000 // (self._size + 1000))(self._find_shares)

    def _find_rarity(self, key: str) -> float:
        """From 1, for a key that one entry has or none, towards 0."""
        return math.log(1 + (self._size + 8) / len(self._places.get(key, "-"))) / math.log(self._size + 9)

    def coverage(self, words: Sequence[Keyword]) -> Shares:
        """The share of the words that each entry has."""
        total, weights = np.zeros(self._size, np.float32), 0.0
        for word in words:
            weight = self.rarity(word.text) * (0.6 if CHINESE.match(word.text) else 1)
            total += weight * self._shares(tuple(word.keys.items()))
            weights += weight
        return total / (weights or 1)

    def singled_out(self, words: Sequence[Keyword]) -> Shares:
        """For each entry, how few entries share its rarest word with it: 1 if none does."""
        best = np.zeros(self._size, np.float32)
        for word in words:
            if not CHINESE.match(word.text) and (has := self._shares(tuple(word.keys.items())) == 1).any():
                best[has] = np.maximum(best[has], 1 / math.sqrt(has.sum()))
        return best

    def knows(self, word: Keyword) -> float:
        """How fully any entry has a word."""
        return float(self._shares(tuple(word.keys.items())).max(initial=0))

    def _find_shares(self, keys: tuple[tuple[str, float], ...]) -> Shares:
        shares = np.zeros(self._size, np.float32)
        for key, fullness in keys:
            if places := self._places.get(key) or self._places.get(self.respelled(key)):
                at = list(places)
                shares[at] = np.maximum(shares[at], fullness * np.fromiter(places.values(), np.float32))
        return shares

    def _find_spelling(self, key: str) -> str:
        """An unknown word as a known one that is nearly the same, or that ends with it: "haircut" for "cut"."""
        if key in self._places or len(key) < 3 or not (key.isalpha() and key.isascii()):
            return key
        found = process.extractOne(key, self._long_words, scorer=fuzz.ratio, score_cutoff=_NEAR_SPELLING)
        compounds = (word for word in self._long_words if word.endswith(key) and len(word) > len(key) + 2)
        return found[0] if found and len(key) > 3 else next(compounds, key)
