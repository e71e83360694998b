"""Trains the sentiment router's classifier: `python -m scripts.train_classifier DYNASENT.jsonl`.

The file has one {"text", "label"} a line. DynaSent (Potts, Wu, Geiger and Kiela, 2020; CC BY 4.0) was labelled by
crowd workers. It teaches sentiment; everything else comes from our own examples.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_approximation import Nystroem
from threadpoolctl import threadpool_limits

from agents.core.encoder import DIMENSIONS, Vectors
from agents.core.encoder_files import REVISION
from agents.core.locales import LANGUAGES
from agents.core.text import sentences
from agents.sentiment.classifier import examples
from agents.sentiment.classifier.examples import Example
from agents.sentiment.classifier.heads import KINDS, LABELS, WEIGHTS, features, share, terms
from agents.sentiment.classifier.parts import Part, as_whole, encode_parts, split
from agents.sentiment.classifier.spelling import tidy
from agents.sentiment.state import ASPECTS, EMERGENCIES, SENTIMENTS

LANDMARKS = 1500
# For sentiment, beside a row of DynaSent. Emergencies are often calmly put, and would make calm words look negative.
OWN_WEIGHT, EMERGENCY_WEIGHT = 2, 0.3
VECTOR_SCALE, CUE_SCALE, TERM_SCALE = 0.3, 4, 0.16  # beside a row's likeness to the landmarks
# scikit-learn's C
FREEDOM = {"sentiment": 1, "topic": 10, "urgent": 10, "emergency": 10, "aspect": 60, "footer": 10, "kind": 10}
TRUST_IN_TERMS = {"sentiment": 1.8, "aspect": 1.5, "kind": 2}  # beside the other heads'
ALARM_COLUMNS = len(EMERGENCIES) + 1  # the last of the features
COMPOSED = 400  # messages for each language and kind
Fitted = tuple[NDArray, NDArray]


class Inputs(NamedTuple):
    dense: Vectors
    terms: sparse.csr_matrix

    def of(self, rows: NDArray) -> "Inputs":
        return Inputs(self.dense[rows], self.terms[rows])

    def then(self, other: "Inputs") -> "Inputs":
        return Inputs(np.vstack([self.dense, other.dense]), sparse.vstack([self.terms, other.terms], "csr"))


def main(dynasent: Path) -> None:
    public = [json.loads(line) for line in dynasent.read_text(encoding="utf-8").splitlines()]
    labelled = [(Example(row["text"], row["label"]), "en") for row in public]
    labelled += [(example, language) for language in LANGUAGES for example in as_judged(language)]
    parts = [Part(example.text, tidy(example.text, language), language) for example, language in labelled]
    rows = features(parts, cached_vectors(parts))
    _, label, topic, detail = map(np.array, zip(*(example for example, _ in labelled), strict=True))
    own, customer = np.arange(len(parts)) >= len(public), np.isin(label, SENTIMENTS)
    urgent, has_aspect, alarming = np.isin(detail, EMERGENCIES), np.isin(detail, ASPECTS), rows[:, -1] > 0

    # Landmarks and word pairs come from our own examples alone, so that the weights hold no phrase of anybody else's.
    centres = KMeans(LANDMARKS, init="random", max_iter=8, n_init=1, random_state=0).fit(rows[own]).cluster_centers_
    kernel = Nystroem(gamma=1, n_components=LANDMARKS, random_state=0).fit(centres.astype(np.float16).astype("f4"))
    texts = [part.tidied for part in parts]
    uses = Counter(
        term for text, is_own in zip(texts, own, strict=True) for term in terms(text) if is_own or " " not in term
    )
    counter = CountVectorizer(analyzer=terms, vocabulary=sorted(term for term, count in uses.items() if count > 1))

    def inputs_of(rows: Vectors, texts: Sequence[str]) -> Inputs:
        scaled = VECTOR_SCALE * rows[:, :DIMENSIONS], CUE_SCALE * rows[:, DIMENSIONS:]
        held = sparse.diags([TERM_SCALE * share(terms(text)) for text in texts]) @ counter.transform(texts)
        return Inputs(np.hstack([kernel.transform(rows), *scaled], dtype=np.float32), held.astype(np.float32))

    inputs = inputs_of(rows, texts)

    def head(name: str, among: NDArray, labels: NDArray, weights: NDArray | float = 1) -> Fitted:
        return fit(name, inputs.of(among), labels[among], np.broadcast_to(weights, len(among))[among])

    def urgency() -> Fitted:
        """Each emergency comes again with its alarming words hidden, so that one put in other words is still known."""
        hidden = rows[urgent & alarming]
        hidden[:, -ALARM_COLUMNS:] = 0
        unworded = inputs_of(hidden, np.array(texts)[urgent & alarming])
        # DynaSent's complaints count as not urgent, but for the few that may well be. Spam often poses as urgent.
        known = (own | ~alarming | (label != "negative")) & (label != "spam")
        weights = np.append(np.where(own, np.where(urgent, 3 + ~alarming, 2), 0.5)[known], np.ones(len(hidden)))
        return fit("urgent", inputs.of(known).then(unworded), np.append(urgent[known], [True] * len(hidden)), weights)

    def kind() -> Fitted:
        """Junk is told from a whole message, so it is also learnt from longer ones, put together from the examples."""
        wholes, vectors, kinds = zip(*composed(), strict=True)
        longer = inputs_of(features(wholes, vectors), [whole.tidied for whole in wholes])
        single = label != "footer"
        labels = np.append(np.where(customer, "customer", label)[single], kinds)
        weights = np.append(np.where(customer, 1, 4)[single], np.full(len(kinds), 0.5))
        return fit("kind", inputs.of(single).then(longer), labels, weights)

    def sentiment() -> Fitted:
        """Complaints outnumber the rest, so each language's labels are weighted halfway to equal totals."""
        weights = np.where(urgent, EMERGENCY_WEIGHT, np.where(own, OWN_WEIGHT, 1) * (1 + has_aspect))
        languages = np.array([part.language for part in parts])
        for language in LANGUAGES:
            groups = [(languages == language) & (label == name) for name in SENTIMENTS]
            totals = [weights[group].sum() for group in groups]
            for group, total in zip(groups, totals, strict=True):
                weights[group] *= np.sqrt(np.mean(totals) / total)
        return head("sentiment", customer, label, weights)

    heads = [
        sentiment(),
        head("topic", own & customer, topic),
        urgency(),
        head("emergency", urgent, detail),
        head("aspect", has_aspect, detail),
        head("footer", own | customer, label == "footer", np.where(label == "footer", 20, 1)),
        kind(),
    ]
    slopes, bias = map(np.hstack, zip(*heads, strict=True))
    cuts = [LANDMARKS, LANDMARKS + DIMENSIONS, inputs.dense.shape[1]]
    on_landmarks, on_vector, on_cues, on_terms = np.split(slopes, cuts)
    on_likeness = [kernel.normalization_.T @ on_landmarks, VECTOR_SCALE * on_vector, CUE_SCALE * on_cues]
    np.savez_compressed(
        WEIGHTS,
        landmarks=kernel.components_.astype(np.float16),
        on_likeness=np.vstack(on_likeness, dtype=np.float32),
        terms=counter.get_feature_names_out().astype(str),
        on_terms=(TERM_SCALE * on_terms).astype(np.float16),
        bias=bias.astype(np.float32),
    )
    print(f"Trained on {len(public):,} DynaSent rows and {own.sum():,} of our own: {WEIGHTS}")


def as_judged(language: str) -> Iterator[Example]:
    """The examples, with a footer's sentences apart, and each calm question again without its question mark."""
    for example in examples.written(language):
        texts = sentences(example.text) if example.label == "footer" else [example.text]
        if example.label in SENTIMENTS and not example.detail and example.text.endswith(("?", "？")):
            texts.append(example.text.rstrip("?？"))
        yield from (example._replace(text=text) for text in texts)


def composed() -> Iterator[tuple[Part, Vectors, str]]:
    """Messages of two to four sentences of one kind. They cost no more encoding."""
    chance = random.Random(0)
    for language in LANGUAGES:
        pools: dict[str, list[Part]] = defaultdict(list)
        for example in examples.written(language):
            kind = "customer" if example.label in SENTIMENTS else example.label
            whole = [Part(example.text, tidy(example.text, language), language)]
            pools[kind] += whole if kind == "customer" else split(example.text, language)
        every = list(chain.from_iterable(pools.values()))
        vectors = dict(zip(every, cached_vectors(every), strict=True))
        for kind in ["customer", *KINDS] * COMPOSED:
            parts = chance.sample(pools[kind], chance.choice([2, 2, 3, 4]))
            parts += chance.sample(pools["footer"], kind == "customer" and chance.random() < 0.3)  # one that is missed
            yield *as_whole(parts, np.array([vectors[part] for part in parts])), kind


def cached_vectors(parts: list[Part]) -> Vectors:
    """Encoding is most of the work, so vectors are kept in the user's cache folder from one training to the next."""
    file = user_cache_path("glassdesk-training", ensure_exists=True) / f"vectors-{REVISION}.npz"
    known = dict(zip(*np.load(file).values(), strict=True)) if file.exists() else {}
    if new := [part for part in parts if part.encoded not in known]:
        known.update(zip((part.encoded for part in new), encode_parts(new), strict=True))
        np.savez(file, list(known), list(known.values()))
    return np.array([known[part.encoded] for part in parts])


def fit(head: str, inputs: Inputs, labels: NDArray, weights: NDArray) -> Fitted:
    """A logistic regression's slopes and bias, with a column for each of the head's labels.

    scikit-learn's wants one matrix, dense or sparse, and takes ten times as long on ours, which is half of each.
    """
    on_terms = TRUST_IN_TERMS.get(head, 1)
    dense, held = inputs.dense, inputs.terms * np.float32(on_terms)
    wanted = labels[:, None] == np.array(LABELS[head])
    freedom, count = FREEDOM[head], wanted.shape[1]

    def loss(flat: NDArray) -> tuple[float, NDArray]:
        slopes, bias = flat[:-count].reshape(-1, count).astype(np.float32), flat[-count:]
        logs = log_softmax(dense @ slopes[: dense.shape[1]] + held @ slopes[dense.shape[1] :] + bias, axis=1)
        errors = (weights[:, None] * (np.exp(logs) - wanted)).astype(np.float32)
        gradient = np.vstack([(errors.T @ dense).T, held.T @ errors]) + slopes / freedom
        return (slopes**2).sum() / freedom / 2 - weights @ logs[wanted], np.append(
            gradient, errors.sum(axis=0, dtype=float)
        )

    start = np.zeros((dense.shape[1] + held.shape[1] + 1) * count)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200, "ftol": 1e-5}).x
    best[dense.shape[1] * count : -count] *= on_terms
    return best[:-count].reshape(-1, count), best[-count:]


if __name__ == "__main__":
    with threadpool_limits(1):  # on a busy machine, threads that wait for each other take four times as long
        main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
