"""A company's inbox: adding messages, keeping their readings, and the owner's work on them."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from agents.core import cells
from agents.core.database import reading, wipe_deleted, writing
from agents.core.locales import Problem
from agents.core.schema import Company
from agents.core.settings import now
from agents.core.text import fold, unaccent
from agents.sentiment.mail.sheets import MessageRow, MessageSheet
from agents.sentiment.schema import InboxSettings, MessageContent, StoredMessage, Upload
from agents.sentiment.state import DEFAULT_THRESHOLD, Message, Reading

_READING = TypeAdapter(Reading)
_SEARCHED = 3000  # characters of a message


def settings(company_id: str) -> InboxSettings:
    with reading() as session:
        stored = session.get(InboxSettings, company_id)
    return stored or InboxSettings(company_id=company_id, threshold=DEFAULT_THRESHOLD, topics=[], revision=0)


def set_threshold(company_id: str, threshold: float) -> None:
    with writing() as session:
        _locked_settings(session, company_id).threshold = threshold


def set_topics(company_id: str, topics: list[str]) -> None:
    with writing() as session:
        _changed(session, company_id).topics = topics


def add(company_id: str, sheet: MessageSheet) -> int:
    """Store the messages that the inbox does not have yet, unread, and return their number."""
    rows = {digest: row for digest, row in zip(_digests(sheet), sheet.rows, strict=True) if row.message}
    searchable = {digest: _searchable(row, sheet.columns["message"]) for digest, row in rows.items()}
    with writing() as session:
        _changed(session, company_id)
        known = set(session.scalars(select(StoredMessage.digest).filter_by(company_id=company_id)))
        if not (new := {digest: row for digest, row in rows.items() if digest not in known}):
            return 0
        upload = Upload(company_id=company_id, title=sheet.title, header=sheet.table.header, columns=sheet.columns)
        upload.added_at = now()
        session.add(upload)
        session.flush()
        common = {"company_id": company_id, "upload_id": upload.id, "done": False}
        session.connection().execute(
            insert(StoredMessage),
            [
                {**common, "digest": digest, "day": row.day, "searchable": searchable[digest]}
                for digest, row in new.items()
            ],
        )
        ids = session.execute(select(StoredMessage.digest, StoredMessage.id).filter_by(upload_id=upload.id))
        contents = [{"message_id": number, **_content(new[digest])} for digest, number in ids.all()]
        session.connection().execute(insert(MessageContent), contents)
    return len(new)


def unread(company_id: str) -> dict[Message, list[int]]:
    query = select(StoredMessage.id, MessageContent.message).join(MessageContent).order_by(StoredMessage.id)
    waiting: dict[Message, list[int]] = {}
    with reading() as session:
        for number, given in session.execute(
            query.where(StoredMessage.company_id == company_id, StoredMessage.leaning.is_(None))
        ):
            waiting.setdefault(Message(**given), []).append(number)
    return waiting


def save_readings(company_id: str, readings: Mapping[int, tuple[Reading, Reading]]) -> None:
    """For each message's id, its first reading and its settled one. A message removed meanwhile stays removed."""
    if not readings:
        return
    labels = [
        {
            "key": number,
            "leaning": one.leaning,
            "confidence": one.confidence,
            "sentiment": one.sentiment,
            "topic": one.topic,
        }
        for number, (_, one) in readings.items()
    ]
    contents = [
        {
            "key": number,
            "vectors": first.vectors,
            "first_reading": _dumped(first),
            "reading": None if settled == first else _dumped(settled),
        }
        for number, (first, settled) in readings.items()
    ]
    with writing() as session:
        _changed(session, company_id)
        connection = session.connection()
        connection.execute(update(StoredMessage).where(StoredMessage.id == bindparam("key")), labels)
        connection.execute(update(MessageContent).where(MessageContent.message_id == bindparam("key")), contents)


def loaded(stored: str, vectors: bytes = b"") -> Reading:
    return replace(_READING.validate_json(stored), vectors=vectors)


def save_draft(company_id: str, number: int, draft: str | None) -> None:
    """None goes back to the router's own draft."""
    own = select(StoredMessage.id).filter_by(id=number, company_id=company_id)
    with writing() as session:
        session.execute(update(MessageContent).where(MessageContent.message_id.in_(own)).values(draft=draft))


def mark(company_id: str, numbers: Sequence[int], *, done: bool) -> list[int]:
    """Returns those that it changed, for an undo."""
    changing = update(StoredMessage).filter_by(company_id=company_id, done=not done).where(among(numbers))
    with writing() as session:
        return list(session.connection().scalars(changing.values(done=done).returning(StoredMessage.id)))


def remove_upload(company_id: str, upload_id: int) -> None:
    with writing() as session:
        _changed(session, company_id)
        session.execute(delete(Upload).filter_by(company_id=company_id, id=upload_id))
    wipe_deleted()


def among(numbers: Sequence[int]) -> ColumnElement[bool]:
    """The ids are written into the SQL, as a statement can have only so many parameters."""
    return StoredMessage.id.in_(bindparam(None, list(map(int, numbers)), expanding=True, literal_execute=True))


def search_form(text: str) -> str:
    return unaccent(fold(text))


def _digests(sheet: MessageSheet) -> Iterator[str]:
    """A key for each row, from its words, writer and time, so that a later export of it is not added again.

    Without a writer or a time, the key has all its cells, and identical rows of one file count as different customers.
    """
    telling = [
        sheet.columns[role] for role in ("message", "subject", "sender", "address", "date") if role in sheet.columns
    ]
    identified = "date" in sheet.columns and not {"sender", "address"}.isdisjoint(sheet.columns)
    seen: Counter[str] = Counter()
    for row in sheet.rows:
        key = "\n".join(fold(cell) for cell in ([row.cells[at] for at in telling] if identified else row.cells) if cell)
        seen[key] = 1 if identified else seen[key] + 1
        yield hashlib.sha256(f"{seen[key]} {key}".encode(errors="replace")).hexdigest()[:32]


def _searchable(row: MessageRow, message_column: int) -> str:
    assert row.message
    others = (cell[:200] for at, cell in enumerate(row.cells) if at != message_column)
    return search_form(" ".join([row.message.body.text[:_SEARCHED], *others]))


def _content(row: MessageRow) -> dict[str, Any]:
    message = {field.name: value for field in fields(Message) if (value := getattr(row.message, field.name))}
    given = {"message": {"text": ""} | message, "cells": list(map(cells.to_json, row.cells))}
    return {**given, "address": row.address, "vectors": b""}


def _dumped(read: Reading) -> str:
    return _READING.dump_json(read, exclude={"vectors"}, exclude_defaults=True).decode()


def _changed(session: Session, company_id: str) -> InboxSettings:
    """Raises the revision, by which pages know that what they have cached is stale."""
    stored = _locked_settings(session, company_id)
    stored.revision += 1
    return stored


def _locked_settings(session: Session, company_id: str) -> InboxSettings:
    if session.get(Company, company_id, with_for_update=True) is None:
        raise Problem("core.companies.gone")
    if (stored := session.get(InboxSettings, company_id)) is None:
        session.add(stored := InboxSettings(company_id=company_id, revision=0))
    return stored
