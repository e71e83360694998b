"""Keeps a company's latest spreadsheet and its results, so that a closed browser tab loses nothing."""

import zlib
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete

from agents.core.database import reading, scrub, writing
from agents.core.schema import Company
from agents.sentiment.schema import KeptInbox
from agents.sentiment.state import Inbox, Reading, State, Triaged


@dataclass
class _Content:
    keep: Inbox
    threshold: float
    stamp: str
    readings: dict[str, Reading]
    results: dict[str, Triaged]


def save(company_id: str, state: State) -> None:
    content = _Content(state["keep"], state["threshold"], state["stamp"], state["readings"], state["results"])
    packed = zlib.compress(TypeAdapter(_Content).dump_json(content), level=1)
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True):  # it may have been erased meanwhile
            session.merge(KeptInbox(company_id=company_id, content=packed))


def load(company_id: str) -> State:
    """The state that the run ended with; empty if none is kept."""
    with reading() as session:
        stored = session.get(KeptInbox, company_id)
    if stored is None:
        return {}
    kept = TypeAdapter(_Content).validate_json(zlib.decompress(stored.content))
    return State(
        messages=kept.keep.messages,
        keep=kept.keep,
        threshold=kept.threshold,
        stamp=kept.stamp,
        readings=kept.readings,
        results=kept.results,
    )


def forget(company_id: str) -> None:
    with writing() as session:
        session.execute(delete(KeptInbox).filter_by(company_id=company_id))
    scrub()
