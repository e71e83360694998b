"""Trains the sentiment router's classifier: `python -m scripts.train_classifier DYNASENT.jsonl`.

The file has one {"text", "label"} a line. DynaSent (Potts, Wu, Geiger and Kiela, 2020; CC BY 4.0) was labelled by
crowd workers. It teaches sentiment; topics and emergencies come from our own examples.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression

from agents.core.encoder import DIMENSIONS
from agents.core.locales import LANGUAGES
from agents.sentiment import examples
from agents.sentiment.examples import Example
from agents.sentiment.heads import LABELS, WEIGHTS, features, share, terms
from agents.sentiment.parts import Part, encode_tidied
from agents.sentiment.spelling import tidy
from agents.sentiment.state import EMERGENCIES

LANDMARKS = 1500
OWN_WEIGHT = 3  # of one of our examples, beside one of DynaSent's; not of an emergency, which is often calmly put
CUE_SCALE, TERM_SCALE = 4, 0.16  # beside a row's likeness to the landmarks
FREEDOM = {"sentiment": 2, "topic": 10, "urgent": 10, "emergency": 10}  # scikit-learn's C
ALARM_COLUMNS = len(EMERGENCIES) + 1  # the last of the features


def main(dynasent: Path) -> None:
    public = [json.loads(line) for line in dynasent.read_text(encoding="utf-8").splitlines()]
    labelled = [(Example(row["text"], row["label"], topic=""), "en") for row in public]
    labelled += [(example, language) for language in LANGUAGES for example in examples.written(language)]
    parts = [Part(example.text, tidy(example.text, language), language) for example, language in labelled]
    rows = features(parts, encode_tidied([part.tidied for part in parts]))
    _, sentiment, topic, emergency = map(np.array, zip(*(example for example, _ in labelled), strict=True))
    own, urgent, alarming = topic != "", emergency != "", rows[:, -1] > 0

    # Landmarks and terms are drawn from our own examples, so that the weights hold nothing of anybody else's text.
    centres = KMeans(LANDMARKS, random_state=0).fit(rows[own]).cluster_centers_  # steadier than a random sample
    kernel = Nystroem(gamma=1, n_components=LANDMARKS, random_state=0).fit(centres.astype(np.float16).astype(float))
    counter = CountVectorizer(analyzer=terms, min_df=2).fit(parts[len(public) :])
    held = sparse.diags([TERM_SCALE * share(terms(part)) for part in parts]) @ counter.transform(parts)
    inputs = sparse.hstack([kernel.transform(rows), CUE_SCALE * rows[:, DIMENSIONS:], held], format="csr")

    # Each emergency comes again with its alarming words hidden, so that one put in other words is still known.
    hidden = rows[urgent & alarming]
    hidden[:, -ALARM_COLUMNS:] = 0
    unworded = sparse.hstack([kernel.transform(hidden), CUE_SCALE * hidden[:, DIMENSIONS:], held[urgent & alarming]])
    # DynaSent's complaints count as not urgent, but for the few that may well be.
    known = own | ~alarming | (sentiment != "negative")
    urgency = np.concatenate([urgent[known], [True] * len(hidden)])
    urgency_weights = np.concatenate([np.where(own, np.where(urgent, 3, 2), 0.5)[known], np.ones(len(hidden))])

    heads = [
        fit("sentiment", inputs, sentiment, np.where(own & ~urgent, OWN_WEIGHT, 1)),
        fit("topic", inputs[own], topic[own]),
        fit("urgent", sparse.vstack([inputs[known], unworded]), urgency, urgency_weights),
        fit("emergency", inputs[urgent], emergency[urgent]),
    ]
    slopes, bias = map(np.hstack, zip(*heads, strict=True))
    on_landmarks, on_cues, on_terms = np.split(slopes, [LANDMARKS, -held.shape[1]])
    np.savez_compressed(
        WEIGHTS,
        landmarks=kernel.components_.astype(np.float16),
        on_likeness=np.vstack([kernel.normalization_.T @ on_landmarks, CUE_SCALE * on_cues]).astype(np.float32),
        terms=counter.get_feature_names_out().astype(str),
        on_terms=(TERM_SCALE * on_terms).astype(np.float16),
        bias=bias,
    )
    print(f"Trained on {len(public):,} DynaSent rows and {own.sum():,} of our own: {WEIGHTS}")


def fit(head: str, inputs: sparse.spmatrix, labels: NDArray, weights: NDArray | None = None) -> tuple[NDArray, NDArray]:
    """A logistic regression's slopes and bias, with a column for each of the head's labels."""
    model = LogisticRegression(C=FREEDOM[head], max_iter=1000).fit(inputs, labels, sample_weight=weights)
    slopes, bias = model.coef_, model.intercept_
    if len(slopes) == 1:  # two classes share one row
        slopes, bias = np.vstack([0 * slopes, slopes]), np.concatenate([[0], bias])
    order = [list(model.classes_).index(label) for label in LABELS[head]]
    return slopes[order].T, bias[order]


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
