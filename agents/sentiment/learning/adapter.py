"""A logistic regression that moves the shipped classifier's log-odds towards one company's labels."""

import io
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from agents.core.encoder import DIMENSIONS, Vectors
from agents.core.text import fold
from agents.sentiment.classifier import heads
from agents.sentiment.state import SENTIMENTS

FOLDS = 5
FEWEST_ROWS = 20  # with fewer, held-back rows cannot tell a gain from luck
_MOST_TERMS = 6000
_LONGEST_TEXT = 1500  # characters
_VECTOR_SCALE, _TERMS_SCALE, _ODDS_SCALE = 1.4, 2.0, 0.22  # of each group of features, chosen on public reviews
_FEWEST_STEPS = 60
Labels = NDArray[np.intp]


class _Setting(NamedTuple):
    trust: float  # the weight at which the shipped classifier's log-odds start
    penalty: float  # on moving away from there


# From a company whose messages the shipped classifier already knows, to one with a language of its own.
_SETTINGS = _Setting(0.8, 10), _Setting(0.5, 1.25), _Setting(0.4, 0.33)


class Sample(NamedTuple):
    text: str
    chances: Sequence[float]  # by the shipped classifier
    vector: Vectors


@dataclass(frozen=True)
class Adapter:
    terms: dict[str, int]  # each one's row of `on_terms`
    on_terms: Vectors
    on_rest: Vectors

    def log_odds(self, sample: Sample) -> Vectors:
        """The log-odds of each sentiment for this company."""
        own = _terms(sample.text)
        known = [self.terms[term] for term in own if term in self.terms]
        odds: Vectors = _dense(sample) @ self.on_rest + self.on_terms[known].sum(axis=0) * _term_weight(own)
        return odds

    def to_bytes(self) -> bytes:
        np.savez_compressed(out := io.BytesIO(), terms=list(self.terms), on_terms=self.on_terms, on_rest=self.on_rest)
        return out.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            terms = {term: row for row, term in enumerate(arrays["terms"].tolist())}
            return cls(terms, arrays["on_terms"], arrays["on_rest"])


def train(samples: Sequence[Sample], labels: Labels, requests: Sequence[Sample]) -> tuple[Adapter, Labels]:
    """The adapter, and each sample's sentiment by one that was trained without it.

    `requests` are learnt as neutral. Reviews hold none, and alone would teach that a question is praise or a complaint.
    """
    every = [*samples, *requests]
    columns, rows = _features(every)
    kernel = rows @ rows.T
    odds = np.array([log_odds(sample.chances) for sample in every])
    wanted = np.append(labels, [SENTIMENTS.index("neutral")] * len(requests)).astype(np.intp)
    # Each label weighs the same in all: nine five-star reviews in ten must not teach that nobody complains.
    counts = np.bincount(labels)
    weights = np.append(counts.max() / counts[labels], np.ones(len(requests))).astype(np.float32)

    folds = np.full(len(every), -1)  # the requests are never tested
    folds[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % FOLDS  # each has its share of each label

    def fitted(setting: _Setting, among: NDArray[np.bool_]) -> Vectors:
        return _fit(
            kernel[among][:, among], setting.trust * odds[among], wanted[among], weights[among] / setting.penalty
        )

    def held_back_chances(setting: _Setting) -> Vectors:
        logits = setting.trust * odds
        for tested in (folds == number for number in range(FOLDS)):
            logits[tested] += kernel[tested][:, ~tested] @ fitted(setting, ~tested)
        return softmax(logits[: len(labels)])

    def log_loss(chances: Vectors) -> float:
        return -float(weights[: len(labels)] @ np.log(chances[np.arange(len(labels)), labels] + 1e-4))

    tried = {setting: held_back_chances(setting) for setting in _SETTINGS}
    shipped = macro_f1(labels, odds[: len(labels)].argmax(axis=1))
    better = [setting for setting, chances in tried.items() if macro_f1(labels, chances.argmax(axis=1)) > shipped]
    best = min(better or tried, key=lambda setting: log_loss(tried[setting]))  # the loss is less noisy than the F1
    on_terms, on_rest = np.split(rows.T @ fitted(best, np.ones(len(every), bool)), [len(columns)])
    on_rest[DIMENSIONS:-1] += best.trust / _ODDS_SCALE * np.eye(len(SENTIMENTS))  # the log-odds that it started from
    return Adapter(columns, on_terms, on_rest), tried[best].argmax(axis=1)


def macro_f1(labels: Labels, guesses: Labels) -> float:
    """Each label counts the same, so that calling everything positive does not pass for learning."""
    pairs = ((labels == label, guesses == label) for label in np.unique(labels))
    return float(np.mean([2 * (wanted & got).sum() / (wanted.sum() + got.sum()) for wanted, got in pairs]))


def log_odds(chances: Sequence[float]) -> Vectors:
    logs: Vectors = np.log(np.array(chances, np.float32) + 1e-3)
    logs -= logs.mean()
    return logs


def softmax(logits: Vectors) -> Vectors:
    odds: Vectors = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def _fit(kernel: Vectors, odds: Vectors, labels: Labels, weights: Vectors) -> Vectors:
    """The dual coefficients of a weighted logistic regression that adds to `odds`, by Nesterov's gradient descent.

    scikit-learn's cannot start from given log-odds.
    """
    wanted = np.eye(len(SENTIMENTS), dtype=np.float32)[labels]
    weights = weights[:, None]
    curvature = 1 + 0.5 * float((np.abs(kernel) @ weights).max())  # an upper bound, which sets the step
    momentum = (math.sqrt(curvature) - 1) / (math.sqrt(curvature) + 1)
    coefficients = ahead = np.zeros_like(wanted)
    for _ in range(max(_FEWEST_STEPS, int(4 * math.sqrt(curvature)))):
        gradient = weights * (softmax(odds + kernel @ ahead) - wanted) + ahead
        coefficients, last = ahead - gradient / curvature, coefficients
        ahead = coefficients + momentum * (coefficients - last)
    return coefficients


def _features(samples: Sequence[Sample]) -> tuple[dict[str, int], Vectors]:
    """The column of each term that several samples have, and a row for each sample: its terms, and then the rest."""
    own = [_terms(sample.text) for sample in samples]
    usual = Counter(term for terms in own for term in terms).most_common(_MOST_TERMS)
    columns = {term: column for column, (term, count) in enumerate(usual) if count > 1}
    held = np.zeros((len(samples), len(columns)), np.float32)
    for row, terms in zip(held, own, strict=True):
        row[[columns[term] for term in terms if term in columns]] = _term_weight(terms)
    return columns, np.hstack([held, [_dense(sample) for sample in samples]], dtype=np.float32)


def _dense(sample: Sample) -> Vectors:
    """Its vector, the shipped classifier's log-odds, and a 1 for the bias."""
    return np.hstack([_VECTOR_SCALE * sample.vector, _ODDS_SCALE * log_odds(sample.chances), 1], dtype=np.float32)


def _terms(text: str) -> list[str]:
    return heads.terms(fold(text[:_LONGEST_TEXT]))


def _term_weight(terms: list[str]) -> float:
    return _TERMS_SCALE / math.sqrt(len(terms) or 1)
