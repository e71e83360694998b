"""One company's passages in memory, as they stand today: which may be used, and which are held back and why."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import select

from agents.core.database import reading
from agents.core.encoder import Vectors
from agents.core.settings import now
from agents.library.schema import Document, Passage

T = TypeVar("T")
KEPT_SHELVES = 32
KEPT_PASSAGES = 100_000  # in all shelves but the latest
_shelves: OrderedDict[str, "Shelf"] = OrderedDict()
_lock = threading.Lock()


@dataclass
class Entry:
    """A `Passage` without its vector."""

    id: int
    document: str
    language: str
    page: int | None
    paragraph: int
    kind: str
    heading: str
    text: str
    cells: list[list[str]]
    hold: str  # as a passage's, or `expired`
    until: date | None
    released: bool
    url: str = ""

    @property
    def usable(self) -> bool:
        return self.released or not self.hold


class Shelf:
    def __init__(self, company_id: str, revision: object) -> None:
        self.company_id = company_id
        self.revision = revision
        self.entries = _entries(company_id)
        _hold_expired(self.entries, now().date())
        self.usable = [entry for entry in self.entries if entry.usable]
        self._derived: dict[object, Any] = {}
        self._deriving = threading.RLock()

    @cached_property
    def vectors(self) -> dict[int, Vectors]:
        """Each passage's, by its id."""
        query = select(Passage.id, Passage.vector).join(Document).where(Document.company_id == self.company_id)
        with reading() as session:
            return {passage_id: np.frombuffer(vector, np.float32) for passage_id, vector in session.execute(query)}

    def derived(self, build: Callable[["Shelf"], T]) -> T:
        """The result of `build(self)`, cached for as long as the shelf is."""
        with self._deriving:
            if build not in self._derived:
                self._derived[build] = build(self)
            made: T = self._derived[build]
            return made


def of(company_id: str, documents: list[Document]) -> Shelf:
    revision = now().date(), [(document.id, document.revision, document.digest) for document in documents]
    found = _shelves.get(company_id)
    if found is None or found.revision != revision:
        found = Shelf(company_id, revision)
    with _lock:
        _shelves.pop(company_id, None)
        while len(_shelves) >= KEPT_SHELVES or sum(len(kept.entries) for kept in _shelves.values()) > KEPT_PASSAGES:
            _shelves.popitem(last=False)
        _shelves[company_id] = found
    return found


def forget(company_id: str) -> None:
    with _lock:
        _shelves.pop(company_id, None)


def _entries(company_id: str) -> list[Entry]:
    p = Passage
    query: Any = select(p.id, Document.name, Document.language, p.page, p.paragraph, p.kind, p.heading, p.text, p.cells)
    query = query.add_columns(p.hold, p.until, p.released, p.url).join(Document)
    query = query.where(Document.company_id == company_id)
    with reading() as session:
        return [Entry(*row) for row in session.execute(query.order_by(Document.name, p.id)).all()]


def _hold_expired(entries: list[Entry], today: date) -> None:
    """An offer is over after its last day, wherever else its code is mentioned without that date."""
    over = [entry for entry in entries if entry.until and entry.until < today]
    if not over:
        return
    from agents.library.offers import codes

    ended = {code: entry.until for entry in over if not entry.released for code in codes(entry.text)}
    current = (entry for entry in entries if entry.until and entry.until >= today)
    renewed = {
        code for entry in current if any(old in entry.text.lower() for old in ended) for code in codes(entry.text)
    }
    for entry in entries:
        if ended and not entry.until and any(code in entry.text.lower() for code in ended):
            entry.until = next((ended[code] for code in codes(entry.text) - renewed if code in ended), None)
        if entry.until and entry.until < today:
            entry.hold = entry.hold or "expired"
