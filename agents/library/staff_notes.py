"""Tells notes to staff from words for customers by their meaning and wording, where they bear no mark."""

import heapq
import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.core.encoder import Vectors
from agents.core.locales import DATA
from agents.core.prices import prices_in
from agents.core.text import fold, stem, words_of
from agents.library.offers import is_offer
from agents.library.vectors import SourceVectors

FOLDER = DATA / "staff_notes"
# A sentence scores about 1 if it is a note, and 0 if not. It waits for the owner from `LIKELY`. Whoever left one
# unmarked note has probably left others, so near one that is `SURE` it waits from `POSSIBLE`.
POSSIBLE, LIKELY, SURE = 0.28, 0.44, 0.66
_NEAR = 20  # sentences, or about a page
_SHARPNESS = 2.0  # of the kernel on vectors
_BATCH = 2000  # sentences that are compared with the examples at once
_SHORTEST = 14  # bytes: anything shorter is a label
_QUOTE = re.compile(r'["“][^"“”]{20,}["”]')  # customers who are quoted talk of their own trade


class _Model(NamedTuple):
    examples: Vectors
    weights: Vectors  # of the examples
    terms: dict[str, float]  # and of words and pairs of words

    def wording_score(self, sentence: str) -> float:
        return sum(self.terms.get(term, 0) * share for term, share in terms_of(sentence).items())


def notes_in(sentences: Sequence[str], vectors: SourceVectors) -> list[bool]:
    """Which of a document's sentences, given in order, wait for the owner."""
    scores = _scores(sentences, vectors)
    is_near_a_note = np.zeros(len(scores), bool)
    for at in np.flatnonzero(scores >= SURE):
        is_near_a_note[max(at - _NEAR, 0) : at + _NEAR + 1] = True
    return [
        score >= LIKELY or (is_near and score >= POSSIBLE and not _is_price_or_offer(sentence))
        for sentence, score, is_near in zip(sentences, scores, is_near_a_note, strict=True)
    ]


def notes_among(sentences: Iterable[str], most_encoded: int) -> set[str]:
    """For sentences that have no vectors yet. Of very many, those that are worded most like notes are encoded."""
    likeliest = heapq.nlargest(most_encoded, dict.fromkeys(sentences), key=_model(False).wording_score)
    (vectors := SourceVectors()).add(likeliest)
    return set(compress(likeliest, _scores(likeliest, vectors) >= LIKELY))


def weights_file(condensed: bool) -> Path:
    """The condensed vectors of a long source have a model of their own."""
    return FOLDER / ("weights-condensed.npz" if condensed else "weights.npz")


def terms_of(sentence: str) -> dict[str, float]:
    """Its stems and their pairs, as a vector of length 1. They show whom it speaks to, which the encoder blurs."""
    stems = ["0" if word[0].isdigit() else stem(word) for word in words_of(fold(sentence))]
    terms = [*stems, *map(" ".join, pairwise(["^", *stems]))]
    return dict.fromkeys(terms, max(len(set(terms)), 1) ** -0.5)


def likeness(one: Vectors, other: Vectors) -> Vectors:
    """A Gaussian kernel, for vectors of length 1."""
    return np.asarray(np.exp(_SHARPNESS * (one @ other.T - 1)))


def _is_price_or_offer(sentence: str) -> bool:
    """These are what most files are added for, so a note nearby is no reason to hold them back."""
    return bool(prices_in(sentence)) or is_offer(sentence)


def _scores(sentences: Sequence[str], vectors: SourceVectors) -> Vectors:
    model, scores = _model(vectors.condensed), np.zeros(len(sentences), np.float32)
    for start in range(0, len(sentences), _BATCH):
        some = sentences[start : start + _BATCH]
        by_meaning = likeness(vectors.each(some), model.examples) @ model.weights
        could_be_notes = [len(one.encode()) >= _SHORTEST and not _QUOTE.search(one) for one in some]
        scores[start : start + _BATCH] = (by_meaning + list(map(model.wording_score, some))) * could_be_notes
    return scores


@cache
def _model(condensed: bool) -> _Model:
    with np.load(weights_file(condensed)) as stored:
        terms = dict(zip(stored["terms"].tolist(), stored["term_weights"].tolist(), strict=True))
        return _Model(stored["examples"].astype(np.float32), stored["weights"], terms)
