"""The built-in engine's sentence encoder: one copy for the process, run as int8 on the CPU."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.core.encoder_files import TOKENIZER, check_runtime, download
from agents.core.locales import Problem

Vectors = NDArray[np.float32]
DIMENSIONS = 384
WINDOW = 126  # tokens: the 128 that the model was trained on, less the two that mark start and end
_START, _END, _UNKNOWN, _SPACE = 0, 2, 3, 6
_BATCH_TOKENS = 400  # fits the processor's cache, and keeps one visitor's message from waiting behind an upload
_WORKERS = min(os.cpu_count() or 1, 4)
_loading = threading.Lock()


def encode(texts: Sequence[str], *, lean: bool = False) -> Vectors:
    """One unit vector for each text. A text beyond the window is read to its end, window by window.

    `lean` leaves out the end mark and bare spaces: a tenth of a short text's work, for a cosine of 0.98 to its vector.
    """
    sums = np.zeros((len(texts), DIMENSIONS), np.float32)
    windows = [
        (row, [_START, *ids[start : start + WINDOW], _END])
        for row, ids in enumerate(token_ids(texts))
        for start in range(0, len(ids) or 1, WINDOW)
    ]
    if lean:
        windows = [(row, [token for token in ids if token not in (_END, _SPACE)]) for row, ids in windows]
    batches = list(_batches(sorted(windows, key=lambda window: len(window[1]))))
    with ThreadPoolExecutor(_WORKERS) as pool:
        for batch, summed in zip(batches, (pool.map if len(batches) > 1 else map)(_summed, batches), strict=True):
            np.add.at(sums, [row for row, _ in batch], summed)
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    return sums


def token_ids(texts: Sequence[str]) -> list[list[int]]:
    """Each text's tokens, uncut and without the start and end marks."""
    tokenizer, _ = _model()
    # The model's vocabulary has one special token more than SentencePiece's, whose 0 is the unknown piece.
    return [[piece + 1 if piece else _UNKNOWN for piece in tokenizer.encode(text)] for text in texts]


def preload() -> None:
    """Load the model on another core, while the caller gets on with its own start."""
    if download.folder:
        threading.Thread(target=_preload, name="encoder-preload").start()


def _preload() -> None:
    with suppress(Problem):  # the caller meets it again, and reports it
        _model()


def _batches(windows: list[tuple[int, list[int]]]) -> Iterator[list[tuple[int, list[int]]]]:
    batch: list[tuple[int, list[int]]] = []
    for window in windows:
        if (len(batch) + 1) * len(window[1]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _summed(batch: list[tuple[int, list[int]]]) -> Vectors:
    _, model = _model()
    states = np.asarray(model.forward_batch([ids for _, ids in batch]).last_hidden_state)
    return np.array([state[: len(ids)].sum(axis=0) for state, (_, ids) in zip(states, batch, strict=True)])


def _model() -> tuple[Any, Any]:
    with _loading:
        folder = download.wait()
        try:
            return _load(folder)
        except RuntimeError:  # how both libraries report a file that is cut or damaged
            download.discard(folder)
            return _load(download.wait())


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    check_runtime()
    import ctranslate2
    from sentencepiece import SentencePieceProcessor

    tokenizer = SentencePieceProcessor(model_proto=(folder / TOKENIZER).read_bytes())
    # Several single-threaded workers share one copy of the weights, and waste no time waiting for each other.
    return tokenizer, ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=_WORKERS, intra_threads=1)
