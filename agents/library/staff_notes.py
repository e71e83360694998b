"""Tells notes to staff from words for customers by their meaning, where they bear no mark."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress

import numpy as np

from agents.core.encoder import Vectors, encode
from agents.core.locales import DATA
from agents.library.vocabulary import WORDS

FOLDER = DATA / "staff_notes"
SURE = 0.55  # the score from which a sentence is a note
_SUSPECT = 0.3  # and from which a passage, where other sentences dilute it, may hold one
_SHARPNESS = 2.5
_HINTS, _HINT_WEIGHT = ("back_office", "to_customer"), 0.3
_SHORTEST = 14  # bytes: anything shorter is a label
_PROPER_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_QUOTE = re.compile(r'["“][^"“”]{20,}["”]')  # customers who are quoted talk of their own trade


def suspects(texts: Sequence[str], vectors: Vectors) -> list[bool]:
    """Which passages are worth encoding sentence by sentence."""
    return [
        score >= _SUSPECT or WORDS.has(_HINTS[0], text)
        for text, score in zip(texts, _scores(texts, vectors), strict=True)
    ]


def notes_among(sentences: Iterable[str]) -> set[str]:
    distinct = [one for one in dict.fromkeys(sentences) if len(one.encode()) >= _SHORTEST and not _QUOTE.search(one)]
    return set(compress(distinct, _scores(distinct, vectors_of(distinct)) >= SURE))


def vectors_of(sentences: Sequence[str]) -> Vectors:
    """Without the names of products, which would outweigh what is said of them."""
    return encode([_PROPER_NAME.sub("item", sentence) for sentence in sentences])


def hinted_notes(cells: Iterable[str]) -> set[str]:
    """Of a table's many descriptions, only those with a word of the back office are encoded."""
    return notes_among(cell for cell in set(cells) if WORDS.has(_HINTS[0], cell))


def features(texts: Sequence[str], vectors: Vectors) -> Vectors:
    """The vector says what a text is about, and two hints say whom it speaks to."""
    hints = np.array([[WORDS.has(hint, text) for hint in _HINTS] for text in texts], np.float32)
    return np.hstack([vectors, hints.reshape(len(texts), len(_HINTS)) * _HINT_WEIGHT])


def likeness(one: Vectors, other: Vectors) -> Vectors:
    distances = (one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T
    return np.asarray(np.exp(-_SHARPNESS / 2 * distances))


def _scores(texts: Sequence[str], vectors: Vectors) -> Vectors:
    """About 1 for a note and 0 for anything else: the weighted likeness to each example."""
    examples, weights = _model()
    return np.asarray(likeness(features(texts, vectors), examples) @ weights)


@cache
def _model() -> tuple[Vectors, Vectors]:
    with np.load(FOLDER / "weights.npz") as stored:
        return stored["examples"].astype(np.float32), stored["weights"]
