"""Search over one company's documents: Chroma's vectors joined with keywords."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sqlalchemy import select

from agents.core.database import reading
from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.text import HAN, fold, unaccent
from agents.library import documents
from agents.library.index import Index
from agents.library.schema import Document, Passage

KEYWORD_WEIGHT = 0.04  # of a BM25 score, beside a cosine
CANDIDATES = 50  # from each of the two


@dataclass(frozen=True)
class Hit:
    document: str
    page: int | None
    text: str
    similarity: float  # the cosine alone, which compares across queries
    score: float


def search(company_id: str, queries: Sequence[str], limit: int = 4) -> list[list[Hit]]:
    """For each query, the best passages first. Nothing that the library holds back is ever among them."""
    revision = tuple(document.id for document in documents.listed(company_id))
    if not revision or not queries:
        return [[] for _ in queries]
    return _corpus(company_id, revision).search(queries, limit)


def terms(text: str) -> list[str]:
    """Words without case or accents; Chinese as characters and pairs."""
    plain = unaccent(fold(text))
    return re.findall(rf"[{HAN}]|[^\W_{HAN}]+", plain) + re.findall(rf"(?=([{HAN}]{{2}}))", plain)


class _Corpus:
    def __init__(self, company_id: str) -> None:
        import bm25s

        own = Document.company_id == company_id
        with reading() as session:
            columns = Passage.id, Document.name, Passage.page, Passage.text, Passage.vector
            self.rows = session.execute(select(*columns).join(Document).where(own)).all()
        self.vectors = _matrix([row.vector for row in self.rows])
        self.position = {row.id: position for position, row in enumerate(self.rows)}
        self.keywords = bm25s.BM25()
        self.keywords.index([terms(row.text) for row in self.rows], show_progress=False)

        def truth() -> tuple[list[int], Vectors]:
            with reading() as session:
                rows = session.execute(select(Passage.id, Passage.vector).join(Document).where(own)).all()
            return [row.id for row in rows], _matrix([row.vector for row in rows])

        self.index = Index(company_id, truth)

    def search(self, queries: Sequence[str], limit: int) -> list[list[Hit]]:
        vectors = encode(queries)
        nearest = self.index.nearest(vectors, CANDIDATES)
        return [self._ranked(*found)[:limit] for found in zip(queries, vectors, nearest, strict=True)]

    def _ranked(self, query: str, vector: Vectors, nearest: list[int]) -> list[Hit]:
        keyword = self.keywords.get_scores(terms(query) or [""])
        candidates = {self.position[found] for found in nearest if found in self.position}
        hits = []
        for position in candidates.union(np.argsort(-keyword)[:CANDIDATES]):
            row, similarity = self.rows[position], float(self.vectors[position] @ vector)
            hits.append(Hit(row.name, row.page, row.text, similarity, similarity + KEYWORD_WEIGHT * keyword[position]))
        return sorted(hits, key=lambda hit: -hit.score)


@lru_cache(maxsize=32)
def _corpus(company_id: str, revision: tuple[int, ...]) -> _Corpus:
    return _Corpus(company_id)


def _matrix(vectors: list[bytes]) -> Vectors:
    return np.frombuffer(b"".join(vectors), np.float32).reshape(-1, DIMENSIONS)
