"""Adds several files in turn, with a result for each. One that is refused does not keep the others out."""

import logging
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from agents.core.locales import Phrase, Problem, phrase
from agents.library import documents

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    name: str
    status: str  # added, replaced, unchanged or refused
    message: Phrase
    incomplete: bool  # some or all of its text could not be read, so the user may want to paste it


def add_file(company_id: str, name: str, data: bytes, progress: documents.Progress = lambda *_: None) -> Result:
    name = documents.clean_name(name)
    try:
        status = documents.add(company_id, name, data, progress)
        scanned = next((document.scanned for document in documents.listed(company_id) if document.name == name), [])
    except Problem as problem:
        return Result(name, "refused", problem.phrase, incomplete=True)
    except Exception:  # the readers meet files that nobody foresaw
        log.exception("A file could not be read")
        return Result(name, "refused", phrase("core.tables.damaged", name=name), incomplete=True)
    message = phrase(f"library.status.{status}", name=name)
    if scanned:
        pages = ", ".join(map(str, scanned[:12])) + "…" * (len(scanned) > 12)
        message = phrase("library.status.partly_scanned", result=message, count=len(scanned), pages=pages)
    return Result(name, status, message, incomplete=bool(scanned))


class _Cancelled(BaseException):
    pass


class Upload:
    """The same on a thread of its own, which outlives the page that started it.

    It is no `Run`: it has no graph, steps or engine, and leaves no record in Activity.
    """

    def __init__(self, company_id: str, files: Iterable[tuple[str, bytes]], after: "Upload | None" = None) -> None:
        """Files dropped while an earlier upload is running wait for it, and are reported with its files."""
        self._after = after if after and after.running else None
        self._files = list(files)
        self.total: int = len(self._files) + (self._after.total if self._after else 0)
        self.results: list[Result] = []
        self.current = self._files[0][0]
        self.fraction = 0.0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._work, args=(company_id,), name="upload", daemon=True)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def start(self, wait: float | None = 0) -> Self:
        self._thread.start()
        self._thread.join(wait)
        return self

    def stop(self) -> None:
        self._stop.set()
        if earlier := self._after:
            earlier.stop()

    def _work(self, company_id: str) -> None:
        if self._after:
            self._after._thread.join()
            self.results, self._after = list(self._after.results), None
        while self._files:
            self.current, data = self._files.pop(0)
            try:
                self._report(0, 1)
                self.results.append(add_file(company_id, self.current, data, self._report))
            except _Cancelled:
                self.results.append(
                    Result(self.current, "refused", phrase("library.status.stopped", name=self.current), False)
                )

    def _report(self, done: int, total: int) -> None:
        if self._stop.is_set():
            raise _Cancelled
        self.fraction = (len(self.results) + done / total) / self.total
