"""Reads the inbox: counts, a page of its messages, and all of them for export."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, func, select

from agents.core import cells
from agents.core.database import reading
from agents.profile import store as profiles
from agents.sentiment import replies, store
from agents.sentiment.mail import export
from agents.sentiment.mail.export import ExportedRow, ExportedSheet
from agents.sentiment.schema import MessageContent, StoredMessage, Upload
from agents.sentiment.state import ROUTE_OF, ROUTES, Message, Reading, Triaged

_AT_ONCE = 2000  # messages held in memory while going through them all


@dataclass(frozen=True)
class Filter:
    done: bool | None = False  # None for both
    routes: Sequence[str] = ()
    words: str = ""
    among: Sequence[int] | None = None  # a theme's messages


class InboxItem(NamedTuple):
    id: int
    upload_id: int
    message: Message
    address: str
    day: date | None
    done: bool
    cells: list[str]
    first_reading: Reading | None
    reading: Reading | None
    draft: str | None  # the owner's


def uploads(company_id: str) -> list[Upload]:
    with reading() as session:
        return list(session.scalars(select(Upload).filter_by(company_id=company_id).order_by(Upload.id)))


def upload_sizes(company_id: str) -> dict[int, int]:
    query = select(StoredMessage.upload_id, func.count()).filter_by(company_id=company_id)
    with reading() as session:
        return dict(session.execute(query.group_by(StoredMessage.upload_id)).tuples().all())


def counts(company_id: str, threshold: float) -> Counter[tuple[bool, str | None]]:
    """By whether they are done, and by route. One that is not yet read has none."""
    groups = StoredMessage.done, StoredMessage.leaning, StoredMessage.confidence  # in the order of their index
    found: Counter[tuple[bool, str | None]] = Counter()
    with reading() as session:
        query = select(*groups, func.count()).filter_by(company_id=company_id).group_by(*groups)
        for done, leaning, confidence, count in session.execute(query):
            is_unsure = leaning in ROUTE_OF.values() and (confidence or 0) < threshold
            found[done, "review" if is_unsure else leaning] += count
    return found


def matching(company_id: str, threshold: float, wanted: Filter) -> list[int]:
    """The ids of the read messages that pass a filter: the most pressing first, and of those the newest."""
    unsure = StoredMessage.leaning.in_(ROUTE_OF.values()) & (StoredMessage.confidence < threshold)
    ranks = {route: rank for rank, route in enumerate(ROUTES)}
    rank = case((unsure, ranks["review"]), else_=case(ranks, value=StoredMessage.leaning))
    conditions: list[ColumnElement[bool]] = [StoredMessage.company_id == company_id, StoredMessage.leaning.is_not(None)]
    conditions += [
        StoredMessage.searchable.contains(word, autoescape=True)
        for word in store.search_form(wanted.words).split()[:20]
    ]
    if wanted.done is not None:
        conditions.append(StoredMessage.done == wanted.done)
    if wanted.routes:
        conditions.append(rank.in_([ranks[route] for route in ROUTES if route in wanted.routes]))
    if wanted.among is not None:
        conditions.append(store.among(wanted.among))
    query = (
        select(StoredMessage.id)
        .where(*conditions)
        .order_by(rank, StoredMessage.day.desc().nulls_last(), StoredMessage.id)
    )
    with reading() as session:
        return list(session.connection().scalars(query))


def entries(company_id: str, numbers: Sequence[int]) -> list[InboxItem]:
    """In the order given, less those that have been removed."""
    query = select(StoredMessage, MessageContent).join(MessageContent).where(store.among(numbers))
    with reading() as session:
        found = {
            one.id: _entry(one, content) for one, content in session.execute(query) if one.company_id == company_id
        }
    return [found[number] for number in numbers if number in found]


def in_batches(company_id: str, numbers: Sequence[int] | None = None) -> Iterator[list[InboxItem]]:
    """These messages, or all of them in the order of their files."""
    if numbers is None:
        with reading() as session:
            numbers = sorted(session.scalars(select(StoredMessage.id).filter_by(company_id=company_id)))
    for start in range(0, len(numbers), _AT_ONCE):
        yield entries(company_id, numbers[start : start + _AT_ONCE])


def tallies(company_id: str) -> list[tuple[date | None, str, str, int]]:
    """How many customers' messages there are for each day, topic and sentiment."""
    groups = StoredMessage.day, StoredMessage.topic, StoredMessage.sentiment
    query = select(*groups, func.count()).where(
        StoredMessage.company_id == company_id, StoredMessage.leaning != "ignore"
    )
    with reading() as session:
        return [
            (day, topic or "", mood or "", count)
            for day, topic, mood, count in session.execute(query.group_by(*groups))
        ]


def exported(company_id: str, file_name: str, language: str) -> bytes:
    profile, threshold = profiles.load(company_id), store.settings(company_id).threshold
    sheets = {one.id: ExportedSheet(one.title, one.header, []) for one in uploads(company_id)}
    for batch in in_batches(company_id):
        drafted = replies.drafts(profile, {one.message: one.reading for one in batch if one.reading}, threshold)
        for entry in batch:
            result = drafted[entry.message] if entry.reading else None
            if result and entry.draft is not None:
                result = Triaged(result.reading, result.route, entry.draft)
            status = "done" if entry.done else "open" if result else "unread"
            if sheet := sheets.get(entry.upload_id):
                sheet.rows.append(ExportedRow(entry.cells, result, status))
    return export.write(file_name, list(sheets.values()), language)


def _entry(stored: StoredMessage, content: MessageContent) -> InboxItem:
    first = store.loaded(content.first_reading, content.vectors) if content.first_reading else None
    settled = store.loaded(content.reading, content.vectors) if content.reading else first
    message, row = Message(**content.message), list(map(cells.from_json, content.cells))
    return InboxItem(
        stored.id,
        stored.upload_id,
        message,
        content.address,
        stored.day,
        stored.done,
        row,
        first,
        settled,
        content.draft,
    )
