"""Stored runs: what the Activity page lists and replays."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from agents.core.database import reading, wipe_deleted, writing
from agents.core.diagram import Edge
from agents.core.events import EVENT_LIST, Event, Fallback, ModelCall, ModelReply, Note, Retry, StepEnded, StepStarted
from agents.core.locales import phrase
from agents.core.schema import StoredRun

KEPT_RUNS = 200  # for each company
KEPT_EVENTS = 400  # for each run, beside the steps themselves
KEPT_DETAIL = 12_000  # characters of a prompt or of raw data


def engine_of(events: Sequence[Event]) -> str:
    """`builtin`, `connected`, or `mixed` if built-in stood in for a part."""
    if not any(isinstance(event, ModelReply) for event in events):
        return "builtin"
    return "mixed" if any(isinstance(event, Fallback) and not event.model for event in events) else "connected"


def abridged(events: Sequence[Event]) -> list[Event]:
    """A large batch repeats itself: past the limit, keep only the steps."""
    return [*events[:KEPT_EVENTS], *(e for e in events[KEPT_EVENTS:] if isinstance(e, StepStarted | StepEnded))]


def save(stored: StoredRun, diagram: Sequence[Edge], events: Sequence[Event]) -> None:
    """Complete a run's row from its events, and store it."""
    usage = [
        (event.input_tokens or 0) + event.output_tokens
        for event in events
        if isinstance(event, ModelReply) and event.output_tokens is not None
    ]
    kept = EVENT_LIST.dump_python(abridged(events), mode="json")
    stored.title = " ".join(stored.title[:400].replace("\0", "").split())[:120]
    stored.engine = engine_of(events)
    stored.model_calls = sum(isinstance(event, ModelCall) for event in events)
    stored.tokens = sum(usage) if usage else None
    stored.retries = sum(isinstance(event, Retry) for event in events)
    stored.fallbacks = sum(isinstance(event, Fallback) for event in events)
    stored.diagram = [list(edge) for edge in diagram]
    stored.events = [one | {"detail": one["detail"][:KEPT_DETAIL]} if "detail" in one else one for one in kept]
    own = StoredRun.company_id == stored.company_id
    newest_surplus = select(StoredRun.id).where(own).order_by(StoredRun.id.desc()).offset(KEPT_RUNS).limit(1)
    with suppress(IntegrityError), writing() as session:  # the company may have been erased meanwhile
        session.add(stored)
        session.flush()
        session.execute(delete(StoredRun).where(own, StoredRun.id <= newest_surplus.scalar_subquery()))


def recent(company_id: str) -> list[StoredRun]:
    """Newest first, without their events."""
    with reading() as session:
        query = select(StoredRun).where(StoredRun.company_id == company_id).order_by(StoredRun.id.desc())
        return list(session.scalars(query))


def replay(company_id: str, run_id: int) -> tuple[list[Edge], list[Event]]:
    with reading() as session:
        query = select(StoredRun.diagram, StoredRun.events).filter_by(id=run_id, company_id=company_id)
        diagram, events = session.execute(query).first() or ([], [])
    return [Edge(*edge) for edge in diagram], EVENT_LIST.validate_python(events)


def delete_run(company_id: str, run_id: int) -> None:
    with writing() as session:
        session.execute(delete(StoredRun).filter_by(id=run_id, company_id=company_id))
    wipe_deleted()


def erase_details(company_id: str, source: str) -> None:
    """Keep only the steps of a company's runs: any of them may quote a source that has been removed."""
    with writing() as session:
        for stored in session.scalars(select(StoredRun).filter_by(company_id=company_id)):
            steps = [event for event in stored.events if event["kind"] in ("step_started", "step_ended")]
            notes = [Note(phrase=phrase("core.history.erased"), step=first["step"]) for first in steps[:1]]
            stored.events = [*steps[:1], *EVENT_LIST.dump_python([*notes], mode="json"), *steps[1:]]
            stored.title = stored.title.replace(source, "…")
    wipe_deleted()
