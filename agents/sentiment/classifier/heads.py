"""Logistic regressions that score a part of a message from its meaning, its cue words and its own terms."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from agents.core.encoder import Vectors
from agents.core.text import HAN, unaccent
from agents.sentiment.classifier.examples import FOLDER
from agents.sentiment.classifier.parts import Part
from agents.sentiment.state import ASPECTS, EMERGENCIES, SENTIMENTS, TOPICS

WEIGHTS = FOLDER / "weights.npz"
KINDS = ("customer", "automatic", "spam")
LABELS = {
    "sentiment": SENTIMENTS,
    "topic": TOPICS,
    "urgent": (False, True),
    "emergency": EMERGENCIES,
    "aspect": ASPECTS,
    "footer": (False, True),
    "kind": KINDS,
}
_CUE_SCALE = 0.12  # beside a unit vector
_TOKEN = re.compile(rf"[^\W{HAN}]+|[^\s.。]")  # a word, a Chinese character, or any mark but a full stop
_USUAL_TERMS = 20
_STEM = 5  # letters


class Scores(NamedTuple):
    """Probabilities, in the order of `LABELS`, with one row for each part."""

    sentiment: Vectors
    topic: Vectors
    urgent: Vectors
    emergency: Vectors
    aspect: Vectors
    footer: Vectors
    kind: Vectors

    def of(self, rows: slice | list[int]) -> "Scores":
        return Scores(*(head[rows] for head in self))


class _Weights(NamedTuple):
    landmarks: Vectors
    on_likeness: Vectors
    terms: dict[str, int]  # each one's row of `on_terms`
    on_terms: Vectors
    bias: Vectors


def score(parts: Sequence[Part], vectors: Sequence[Vectors] | Vectors) -> Scores:
    weights = _weights()
    logits = _likeness(features(parts, vectors), weights.landmarks) @ weights.on_likeness + weights.bias
    for logit, part in zip(logits, parts, strict=True):
        own = terms(part.tidied)
        known = [row for row in map(weights.terms.get, own) if row is not None]
        logit += weights.on_terms.take(known, axis=0).sum(axis=0) * share(own)
    heads = np.split(logits, list(accumulate(map(len, LABELS.values())))[:-1], axis=1)
    odds = (np.exp(head - head.max(axis=1, keepdims=True)) for head in heads)
    return Scores(*(head / head.sum(axis=1, keepdims=True) for head in odds))


def features(parts: Sequence[Part], vectors: Sequence[Vectors] | Vectors) -> Vectors:
    """Each part's vector, and then its cues: of tone, of each kind of alarm, and of any."""
    cues = [
        [
            *part.cues.tone(part.tidied, asks=part.asks),
            *(kind in part.alarms for kind in EMERGENCIES),
            bool(part.alarms),
        ]
        for part in parts
    ]
    return np.hstack([vectors, _CUE_SCALE * np.array(cues, np.float32)])


def terms(tidied: str) -> list[str]:
    """Word stems and pairs of them. Pairs have no accents, as restored accents may be wrong."""
    stems = [token[:_STEM] for token in _TOKEN.findall(tidied)]
    bare = ["^", *unaccent(" ".join(stems)).split(), "$"]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(bare))]))


def share(own: list[str]) -> float:
    """The weight of each of a part's terms. It is lower in a long part, so that length alone is no evidence."""
    return math.sqrt(_USUAL_TERMS / max(len(own), _USUAL_TERMS))


def _likeness(rows: Vectors, landmarks: Vectors) -> Vectors:
    """How near each row is to each of some training rows (a Gaussian kernel), and then the row itself."""
    distance = (rows**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * rows @ landmarks.T
    return np.hstack([np.exp(-distance), rows])


@cache
def _weights() -> _Weights:
    with np.load(WEIGHTS) as arrays:
        numbers = {name: arrays[name].astype(np.float32) for name in arrays if name != "terms"}
        return _Weights(terms={term: row for row, term in enumerate(arrays["terms"].tolist())}, **numbers)
