"""Encodes a source's texts, each only once. The encoder takes most of the time in which a source is read."""

import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from agents.core.encoder import Vectors, encode
from agents.library.progress import Progress
from agents.library.vocabulary import WORDS

LONG_SOURCE = 60_000  # bytes of text, or about 25 full pages
_FILLER = re.compile(rf"{WORDS.source('filler')}|[,.;:](?!\d)|[\"“”()，。；：、（）]", re.IGNORECASE)
_BATCH = 128  # texts between reports of progress


class SourceVectors:
    """A `condensed` source is encoded without punctuation and words such as "the": a third less work in English."""

    def __init__(self, *, condensed: bool = False) -> None:
        self.condensed = condensed
        self._vectors: dict[str, Vectors] = {}

    def add(self, texts: Iterable[str], progress: Progress = lambda *_: None) -> None:
        new = sorted(dict.fromkeys(text for text in texts if text not in self._vectors), key=len, reverse=True)
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]  # of a length: no padding
        pool = ThreadPoolExecutor(2)  # the next batch is under way when one ends, so that no core stands idle
        try:
            progress(0, len(new))
            for number, (batch, vectors) in enumerate(zip(batches, pool.map(self._encode, batches), strict=True)):
                self._vectors.update(zip(batch, vectors, strict=True))
                progress(number * _BATCH + len(batch), len(new))
        finally:
            pool.shutdown(cancel_futures=True)

    def each(self, texts: Sequence[str]) -> Vectors:
        return np.array([self._vectors[text] for text in texts])

    def mean(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for them all, in which longer texts count for more."""
        if len(texts) == 1:
            return self._vectors[texts[0]]
        total = np.array(list(map(len, texts)), np.float32) @ self.each(texts)
        return np.asarray(total / np.linalg.norm(total))

    def _encode(self, texts: list[str]) -> Vectors:
        return encode([_FILLER.sub(" ", text) for text in texts], lean=True) if self.condensed else encode(texts)
