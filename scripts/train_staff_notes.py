"""Fits the weights that tell notes to staff, by kernel ridge regression on the encoder's vectors and on words."""

import re
import tomllib

import numpy as np
from sklearn.feature_extraction import DictVectorizer

from agents.core.locales import DATA
from agents.core.text import sentences
from agents.library.blocks import parse
from agents.library.marks import is_marked
from agents.library.staff_notes import FOLDER, LIKELY, POSSIBLE, SURE, likeness, terms_of, weights_file
from agents.library.vectors import SourceVectors

RIDGE = 0.2
WORDING = 0.7  # the weight of the kernel on words, beside that on vectors


def examples(name: str) -> list[str]:
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def other_public_sentences() -> list[str]:
    """Those of the sample companies, and the examples of selling points."""
    files = sorted(DATA.glob("samples/*/documents/*.md"))
    blocks = [block for file in files for block in parse(file.read_text(encoding="utf-8")) if not block.level]
    points = tomllib.loads((DATA / "points" / "examples.toml").read_text(encoding="utf-8"))
    return [
        *(sentence for block in blocks if not is_marked(block.text) for sentence in sentences(block.text)),
        *(sentence for kind in points.values() for sentence in re.split(r"[|\n]", kind.strip())),
    ]


def train(*, condensed: bool) -> None:
    notes, public = examples("notes"), examples("public") + other_public_sentences()
    labels = np.array([1.0] * len(notes) + [0.0] * len(public))
    (encoded := SourceVectors(condensed=condensed)).add(notes + public)
    vectors, vocabulary = encoded.each(notes + public), DictVectorizer()
    terms = vocabulary.fit_transform(map(terms_of, notes + public))
    kernel = likeness(vectors, vectors) + WORDING * (terms @ terms.T).toarray()
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(labels)))
    weights = inverse @ labels
    np.savez_compressed(
        weights_file(condensed),
        examples=vectors.astype(np.float16),
        weights=weights.astype(np.float32),
        terms=np.array(vocabulary.feature_names_),
        term_weights=(WORDING * terms.T @ weights).astype(np.float16),
    )
    scores = labels - weights / np.diag(inverse)  # each example's, left out in turn
    for least in POSSIBLE, LIKELY, SURE:
        held = scores >= least
        print(
            f"{weights_file(condensed).name}, from {least}: {held[: len(notes)].sum()} of {len(notes)} notes are held,",
            end=" ",
        )
        print(f"and {held[len(notes) :].sum()} of {len(public)} public sentences.")


if __name__ == "__main__":
    train(condensed=False)
    train(condensed=True)
