"""Moves the one spreadsheet that version 0.2.0 kept into the inbox. It needs the encoder, so no migration can do it."""

import json
import zlib
from dataclasses import replace
from typing import Any

from sqlalchemy import delete

from agents.core.database import reading, writing
from agents.core.locales import DEFAULT_LANGUAGE
from agents.core.tables import Table
from agents.sentiment import store
from agents.sentiment.classifier.readings import classify
from agents.sentiment.learning.adjustments import Adjustments
from agents.sentiment.mail import columns
from agents.sentiment.mail.sheets import MessageSheet
from agents.sentiment.schema import KeptInbox
from agents.sentiment.state import Citation, Reading

_AT_ONCE = 500


def is_due(company_id: str) -> bool:
    with reading() as session:
        return session.get(KeptInbox, company_id) is not None


def open_kept_spreadsheet(company_id: str) -> None:
    """What a model had read and drafted stays. What built-in had read is read again. It is safe to interrupt."""
    with reading() as session:
        stored = session.get(KeptInbox, company_id)
    if stored is None:
        return
    kept = json.loads(zlib.decompress(stored.content))
    old = kept["keep"]
    table = Table(old["header"], old["rows"], list(range(1, len(old["rows"]) + 1)), [], old["header"])
    others = {role: at for role, at in columns.guess(table).items() if at != old["column"]}
    store.add(company_id, MessageSheet(old["name"], table, others | {"message": old["column"]}))
    store.set_threshold(company_id, kept["threshold"])

    adjustments, waiting = Adjustments(company_id), store.unread(company_id)
    messages = [message for message in waiting if message.text in kept["readings"] or not message.text.strip()]
    for start in range(0, len(messages), _AT_ONCE):
        batch = messages[start : start + _AT_ONCE]
        readings: dict[int, tuple[Reading, Reading]] = {}
        for message, first in zip(batch, classify(batch, DEFAULT_LANGUAGE), strict=True):
            first = _with_models_reading(first, kept["readings"].get(message.text, {}))
            readings |= dict.fromkeys(waiting[message], (first, adjustments.applied(message, first)))
        store.save_readings(company_id, readings)
    with writing() as session:
        session.execute(delete(KeptInbox).filter_by(company_id=company_id))


def _with_models_reading(first: Reading, old: dict[str, Any]) -> Reading:
    if old.get("read_by") != "connected":
        return first
    labels = {name: old[name] for name in ("sentiment", "confidence", "topic", "emergency", "evidence", "read_by")}
    sources = tuple(Citation(**source) for source in old["sources"])
    return replace(first, **labels, draft=old["draft"], sources=sources, junk=None, doubt=None)
