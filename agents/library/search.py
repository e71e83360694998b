"""Search over one company's documents: Chroma's vectors joined with keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from sqlalchemy import select

from agents.core.database import reading
from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.text import HAN, fold, stem, unaccent, words_of
from agents.library import documents
from agents.library.index import Index
from agents.library.schema import Document, Passage
from agents.library.shelf import Entry, Shelf
from agents.library.vocabulary import WORDS

KEYWORD_WEIGHT = 0.04  # of a BM25 score, beside a cosine
FEW_WORDS = 4  # in a query of fewer, each counts for more
CANDIDATES = 50  # from each of the two
_PAIR = re.compile(rf"(?=([{HAN}]{{2}}))")


@dataclass(frozen=True)
class Hit:
    document: str
    page: int | None
    text: str
    similarity: float  # the cosine alone, which compares across queries
    score: float
    passage: int = 0
    heading: str = ""  # the nearest above it


def search(
    company_id: str, queries: Sequence[str], limit: int = 4, *, vectors: Vectors | None = None
) -> list[list[Hit]]:
    """For each query, the best passages first. Nothing that the library holds back is ever among them.

    `vectors` are the queries' own, for a caller that has encoded them already.
    """
    shelf = documents.opened(company_id)
    if not shelf.usable or not queries:
        return [[] for _ in queries]
    return shelf.derived(_Corpus).search(queries, encode(queries) if vectors is None else vectors, limit)


def terms(text: str) -> list[str]:
    """Words without case, accents or endings; Chinese as characters and pairs."""
    plain = unaccent(fold(text))
    return [stem(word) for word in words_of(plain)] + _PAIR.findall(plain)


class _Corpus:
    def __init__(self, shelf: Shelf) -> None:
        # A heading is found through the passages under it, unless there are none.
        above = {(entry.document, line) for entry in shelf.usable for line in entry.heading.split("\n")}
        self.entries = [e for e in shelf.usable if e.kind != "heading" or (e.document, e.text) not in above]
        self.position = {entry.id: position for position, entry in enumerate(self.entries)}
        # In a library so small that every passage is a candidate, Chroma would only cost the second it takes to open.
        is_large = len(self.entries) > CANDIDATES
        self.index = Index(shelf.company_id, lambda: _vectors(shelf.company_id)) if is_large else None
        self.vectors = np.zeros((len(self.entries), DIMENSIONS), np.float32)
        for passage_id, vector in zip(*_vectors(shelf.company_id), strict=True):
            if passage_id in self.position:
                self.vectors[self.position[passage_id]] = vector
        # Keywords count in the passage and in its whole paragraph, as a question's words are often spread over that.
        words = [terms(f"{_nearest(entry.heading)} {entry.text}") for entry in self.entries]
        runs = groupby(range(len(words)), lambda at: (self.entries[at].document, self.entries[at].paragraph))
        paragraphs = [list(run) for _, run in runs]
        self.paragraph = np.repeat(range(len(paragraphs)), [len(run) for run in paragraphs])
        self.in_passage = _keywords(words)
        self.in_paragraph = _keywords([[word for at in run for word in words[at]] for run in paragraphs])

    def search(self, queries: Sequence[str], vectors: Vectors, limit: int) -> list[list[Hit]]:
        nearest = self.index.nearest(vectors, max(CANDIDATES, limit)) if self.index else [[] for _ in queries]
        return [self._ranked(*found, limit) for found in zip(queries, vectors, nearest, strict=True)]

    def _ranked(self, query: str, vector: Vectors, nearest: list[int], limit: int) -> list[Hit]:
        words = terms(WORDS.pattern("asking").sub(" ", fold(query)))
        keyword = np.zeros(len(self.entries))
        if words:
            keyword = (self.in_passage.get_scores(words) + self.in_paragraph.get_scores(words)[self.paragraph]) / 2
        near = [self.position[found] for found in nearest if found in self.position]
        candidates = np.union1d(np.array(near, int), np.argsort(-keyword)[:CANDIDATES])
        similarity = self.vectors[candidates] @ vector
        score = similarity + KEYWORD_WEIGHT * max(1, FEW_WORDS / (len(words) or 1)) * keyword[candidates]
        # Each paragraph's best passage comes before any paragraph's second, so that a long one crowds out no other.
        order = np.argsort(-score)
        _, firsts = np.unique(self.paragraph[candidates[order]], return_index=True)
        order = np.concatenate([order[np.sort(firsts)], np.delete(order, firsts)])
        return [_hit(self.entries[candidates[at]], float(similarity[at]), float(score[at])) for at in order[:limit]]


def _hit(entry: Entry, similarity: float, score: float) -> Hit:
    return Hit(entry.document, entry.page, entry.text, similarity, score, entry.id, _nearest(entry.heading))


def _nearest(heading: str) -> str:
    return heading.rpartition("\n")[2]


def _keywords(texts: list[list[str]]) -> Any:
    import bm25s

    index = bm25s.BM25()
    index.index([words or ["-"] for words in texts], show_progress=False)
    return index


def _vectors(company_id: str) -> tuple[list[int], Vectors]:
    with reading() as session:
        query = select(Passage.id, Passage.vector).join(Document).where(Document.company_id == company_id)
        rows = session.execute(query).all()
    return [row.id for row in rows], np.frombuffer(b"".join(r.vector for r in rows), np.float32).reshape(-1, DIMENSIONS)
