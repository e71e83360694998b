"""What waits for the owner in a company's sources, and how one tap settles it. A new reading keeps the answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from hashlib import sha1
from typing import Literal

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from agents.core.database import writing
from agents.core.prices import parse_price
from agents.core.settings import now
from agents.library import columns, documents
from agents.library.allowed import STAFF_NOTE, UNKNOWN_COLUMN, column_subject
from agents.library.offers import date_subject
from agents.library.schema import Document, Passage
from agents.library.shelf import Entry, Shelf
from agents.library.tables import row_text

_SAMPLES = 3


@dataclass(frozen=True)
class OwnerQuestion:
    kind: Literal["column", "date", "note"]
    subject: str  # the key of its answer among the document's decisions
    about: str  # the column's heading, or the sentence
    choices: tuple[str, ...]  # `private`, `detail` (shown) and perhaps `price`; or a date's readings, in ISO form
    entry: Entry  # where it first stands
    samples: tuple[str, ...] = ()  # of a column's values

    @property
    def id(self) -> str:
        return "q" + sha1(f"{self.entry.document}\n{self.subject}".encode(), usedforsecurity=False).hexdigest()[:10]


def waiting(company_id: str) -> list[OwnerQuestion]:
    return waiting_in(documents.opened(company_id))


def waiting_in(shelf: Shelf) -> list[OwnerQuestion]:
    return shelf.derived(_questions)


def settle(company_id: str, question_id: str, choice: str) -> bool:
    """Whether there was such a question, with such a choice."""
    question = next((question for question in waiting(company_id) if question.id == question_id), None)
    if question is None or choice not in question.choices:
        return False
    with writing() as session:
        query = select(Document).filter_by(company_id=company_id, name=question.entry.document).with_for_update()
        document = session.scalar(query)
        if document is None or question.subject in document.decisions:
            return False
        document.decisions = document.decisions | {question.subject: choice}
        document.revision += 1
        if question.kind == "date":
            _set_date(session, document, question.subject, date.fromisoformat(choice))
        elif question.kind == "note":
            same = update(Passage).filter_by(document_id=document.id, text=question.about)
            session.execute(same.values(released=choice == "detail"))
        elif choice != "private":
            _publish(session, document, question.about, choice)
    return True


def _questions(shelf: Shelf) -> list[OwnerQuestion]:
    stored = {document.name: document for document in documents.listed(shelf.company_id)}
    found = [*_dates(shelf, stored), *_columns(shelf), *_notes(shelf)]
    return [
        one for one in found if one.entry.document in stored and one.subject not in stored[one.entry.document].decisions
    ]


def _columns(shelf: Shelf) -> Iterator[OwnerQuestion]:
    values: dict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)
    for entry in shelf.entries:
        for heading, value in entry.cells[1:] if entry.hold == UNKNOWN_COLUMN and not entry.released else ():
            if len(samples := values[entry.document, heading]) < _SAMPLES:
                samples.setdefault(value, entry)
    for (_, heading), samples in values.items():
        choices = ("private", "detail", "price") if all(map(parse_price, samples)) else ("private", "detail")
        yield OwnerQuestion(
            "column", column_subject(heading), heading, choices, next(iter(samples.values())), tuple(samples)
        )


def _notes(shelf: Shelf) -> Iterator[OwnerQuestion]:
    """A sentence that only sounds like a note to staff may be meant for customers."""
    for entry in shelf.entries:
        if entry.hold == STAFF_NOTE and not entry.released:
            yield OwnerQuestion("note", f"note:{entry.text}", entry.text, ("private", "detail"), entry)


def _dates(shelf: Shelf, stored: dict[str, Document]) -> Iterator[OwnerQuestion]:
    """A date is worth a question only while one of its readings is still to come."""
    doubts = {(name, doubt["days"][0]): doubt for name, document in stored.items() for doubt in document.unsure_dates}
    for entry in shelf.entries if doubts else ():
        doubt = doubts.get((entry.document, str(entry.until)))
        is_open = entry.hold in ("", "expired") and not entry.released
        if doubt and is_open and doubt["text"] in entry.text and doubt["days"][-1] >= str(now().date()):
            del doubts[entry.document, str(entry.until)]
            days = tuple(doubt["days"])
            yield OwnerQuestion("date", date_subject(days), doubt["text"], days, entry)


def _set_date(session: Session, document: Document, subject: str, day: date) -> None:
    for doubt in document.unsure_dates:
        if date_subject(doubt["days"]) == subject:
            query = select(Passage).filter_by(document_id=document.id, until=date.fromisoformat(doubt["days"][0]))
            for passage in session.scalars(query):
                if passage.paragraph in doubt["paragraphs"]:
                    passage.until = day


def _publish(session: Session, document: Document, heading: str, role: str) -> None:
    """Moves a column's cells from each row's waiting passage to its first one, keeping that passage's id."""
    first: dict[int, Passage] = {}
    for passage in session.scalars(
        select(Passage).filter_by(document_id=document.id, kind="row").order_by(Passage.id)
    ).all():
        row = first.setdefault(passage.paragraph, passage)
        name, *cells = passage.cells
        moved = [[columns.decided(heading, role), value] for head, value in cells if head == heading]
        if passage.hold != UNKNOWN_COLUMN or not moved:
            continue
        rest = [name, *(cell for cell in cells if cell[0] != heading)]
        if len(rest) > 1:
            session.add(passage.copy(cells=rest, text=row_text(rest)))
        if row is passage:
            row.cells, row.hold = [name], ""
        else:
            session.delete(passage)
        row.cells = [*row.cells, *moved]
        row.text = row_text(row.cells)
