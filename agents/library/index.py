"""Chroma, which holds only passages' ids and vectors, and is brought up to date from SQL."""

import shutil
import threading
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from agents.core.database import open_stores
from agents.core.encoder import Vectors
from agents.core.locales import Problem
from agents.core.settings import settings

_BATCH = 2000  # Chroma takes at most 5,461 at once
_DISCARD = "chroma.discard"
_embedded = ExitStack()  # closes this process's embedded Chroma
_opening = threading.Lock()
# Reads a company's passage ids and their vectors from SQL.
StoredVectors = Callable[[], tuple[list[int], Vectors]]


class Index:
    """One company's collection. Make a new one whenever its documents have changed."""

    def __init__(self, company_id: str, stored: StoredVectors) -> None:
        self._name = _collection_name(company_id)
        self._stored = stored
        self._collection: Any = None
        self._lock = threading.Lock()
        with suppress(Exception):  # a query tries again, and says what is wrong
            self._synced()

    def nearest(self, queries: Vectors, limit: int) -> list[list[int]]:
        """For each query, the ids of the nearest passages. Another process may add ids that SQL no longer has."""
        with suppress(Exception):  # a server that lost the collection gets it again
            return self._query(queries, limit)
        self._collection = None
        try:
            return self._query(queries, limit)
        except Exception as error:
            raise Problem("core.storage.no_index") from error

    def _query(self, queries: Vectors, limit: int) -> list[list[int]]:
        found = self._synced().query(query_embeddings=queries, n_results=limit, include=[])
        return [[int(passage_id) for passage_id in ids] for ids in found["ids"]]

    def _synced(self) -> Any:
        with self._lock:
            if self._collection is None:
                collection = _client().get_or_create_collection(
                    self._name, embedding_function=None, configuration={"hnsw": {"space": "ip"}}
                )
                # Chroma is read before SQL, so that what another process has just added is never taken for stale.
                held = set(collection.get(include=[])["ids"])
                ids, vectors = self._stored()
                missing = [row for row, passage_id in enumerate(ids) if str(passage_id) not in held]
                stale = sorted(held - set(map(str, ids)))
                for start in range(0, len(missing), _BATCH):
                    rows = missing[start : start + _BATCH]
                    collection.upsert([str(ids[row]) for row in rows], vectors[rows])
                for start in range(0, len(stale), _BATCH):
                    collection.delete(stale[start : start + _BATCH])
                self._collection = collection
            return self._collection


def drop(company_id: str) -> None:
    """Erase a company's vectors. Chroma's files keep what is deleted, so the embedded index goes whole."""
    if settings().chroma_url:
        with suppress(Exception):  # a server that is down must not keep a company from being erased
            _client().delete_collection(_collection_name(company_id))
    elif (home := settings().home).joinpath("chroma").exists():
        (home / _DISCARD).touch()  # for whichever process holds the folder
        with _opening:
            _embedded.close()
            with suppress(Timeout), FileLock(home / "chroma.lock", timeout=0):
                _discard(home)


def _collection_name(company_id: str) -> str:
    return f"company-{company_id}"


def _client() -> Any:
    with _opening:
        return _open(settings().chroma_url, settings().home)


@cache
def _open(url: str, home: Path) -> Any:
    import chromadb

    quiet = chromadb.config.Settings(anonymized_telemetry=False)
    if url:
        server = urlsplit(url)
        secure = server.scheme == "https"
        return chromadb.HttpClient(
            server.hostname or url, server.port or (443 if secure else 8000), secure, None, quiet
        )
    holder = FileLock(home / "chroma.lock", thread_local=False)
    try:
        holder.acquire(blocking=False)
    except Timeout:  # an embedded Chroma serves one process; any other indexes in memory
        return chromadb.EphemeralClient(quiet)
    # Damaged files can crash Chroma outright, so the folder is trusted only as a clean exit left it.
    folder, seal = home / "chroma", home / "chroma.seal"
    if (home / _DISCARD).exists() or not (seal.is_file() and seal.read_bytes() == _checksum(folder)):
        _discard(home)
    seal.unlink(missing_ok=True)
    client: Any = chromadb.PersistentClient(folder, quiet)
    open_stores.callback(_embedded.close)

    @_embedded.callback
    def close() -> None:
        _open.cache_clear()
        with suppress(OSError):
            client.close()
            seal.write_bytes(_checksum(folder))
        if (home / _DISCARD).exists():
            _discard(home)
        holder.release()

    return client


def _discard(home: Path) -> None:
    shutil.rmtree(home / "chroma", ignore_errors=True)
    (home / _DISCARD).unlink(missing_ok=True)


def _checksum(folder: Path) -> bytes:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return " ".join(str(zlib.crc32(file.read_bytes())) for file in files).encode()
