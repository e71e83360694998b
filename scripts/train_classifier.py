"""Trains the sentiment router's classifier: `python -m scripts.train_classifier DYNASENT.jsonl`.

The file has one {"text", "label"} a line. DynaSent (Potts, Wu, Geiger and Kiela, 2020; CC BY 4.0) was labelled by
crowd workers. It teaches sentiment; topics and emergencies come from our own examples.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression

from agents.core.encoder import DIMENSIONS, Vectors
from agents.core.locales import LANGUAGES
from agents.sentiment import examples
from agents.sentiment.classifier import HEADS, WEIGHTS, features
from agents.sentiment.examples import Example
from agents.sentiment.parts import Part, encode_tidied
from agents.sentiment.spelling import tidy
from agents.sentiment.state import EMERGENCIES

LANDMARKS = 2500
OWN_WEIGHT = 3  # of one of our examples, beside one of DynaSent's; not of an emergency, which is often calmly put
CUE_WEIGHT = 2  # of a row's cues, beside its likeness to the landmarks
ALARM_COLUMNS = len(EMERGENCIES) + 1  # the last of the features


def main(dynasent: Path) -> None:
    public = [json.loads(line) for line in dynasent.read_text(encoding="utf-8").splitlines()]
    labelled = [(Example(row["text"], row["label"], topic=""), "en") for row in public]
    labelled += [(example, language) for language in LANGUAGES for example in examples.written(language)]
    parts = [Part(example.text, tidy(example.text, language), language) for example, language in labelled]
    rows = np.array(list(map(features, parts, encode_tidied([part.tidied for part in parts]))))
    _, sentiment, topic, emergency = map(np.array, zip(*(example for example, _ in labelled), strict=True))
    own, urgent, alarming = topic != "", emergency != "", rows[:, -1] > 0

    # Each emergency comes again with its alarming words hidden, so that one put in other words is still known.
    unworded = rows[urgent & alarming]
    unworded[:, -ALARM_COLUMNS:] = 0
    # DynaSent's complaints count as not urgent, but for the few that may well be.
    known = own | ~alarming | (sentiment != "negative")
    urgency_rows = np.vstack([rows[known], unworded])
    urgency = np.concatenate([urgent[known], [True] * len(unworded)])
    urgency_weights = np.concatenate([np.where(own, np.where(urgent, 3, 2), 0.5)[known], [3] * len(unworded)])

    # Landmarks are drawn from our own examples, so that the weights hold no vector of anybody else's text.
    kernel = Nystroem(gamma=1, n_components=LANDMARKS, random_state=0).fit(rows[own].astype(np.float16).astype(float))
    heads = [
        fit("sentiment", kernel, rows, sentiment, np.where(own & ~urgent, OWN_WEIGHT, 1), 2),
        fit("topic", kernel, rows[own], topic[own], None, 10),
        fit("urgent", kernel, urgency_rows, urgency, urgency_weights, 4),
        fit("emergency", kernel, rows[urgent], emergency[urgent], None, 10),
    ]
    weights, bias = (np.hstack(arrays).astype(np.float32) for arrays in zip(*heads, strict=True))
    np.savez_compressed(WEIGHTS, landmarks=kernel.components_.astype(np.float16), weights=weights, bias=bias)
    print(f"Trained on {len(public):,} DynaSent rows and {own.sum():,} of our own: {WEIGHTS}")


def fit(
    head: str, kernel: Nystroem, rows: Vectors, labels: NDArray, weights: NDArray | None, freedom: float
) -> tuple[Vectors, Vectors]:
    """A logistic regression, as the weights and bias that apply to `classifier.likeness`."""
    model = LogisticRegression(C=freedom, max_iter=1000)
    model.fit(np.hstack([kernel.transform(rows), CUE_WEIGHT * rows[:, DIMENSIONS:]]), labels, sample_weight=weights)
    slopes, bias = model.coef_, model.intercept_
    if len(slopes) == 1:  # two classes share one row
        slopes, bias = np.vstack([0 * slopes, slopes]), np.concatenate([[0], bias])
    order = [list(model.classes_).index(label) for label in HEADS[head]]
    on_landmarks, on_cues = np.split(slopes[order].T, [LANDMARKS])
    return np.vstack([kernel.normalization_.T @ on_landmarks, CUE_WEIGHT * on_cues]), bias[order]


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
