"""Stored runs: what the Activity page lists and replays."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from agents.core.database import reading, scrub, writing
from agents.core.diagram import Edge
from agents.core.events import EVENT_LIST, Event, Fallback, ModelCall, ModelReply, Retry, StepEnded, StepStarted
from agents.core.schema import StoredRun

if TYPE_CHECKING:
    from agents.core.runs import Run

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


def save(run: "Run") -> None:
    events, company_id = run.events, run.context.company_id
    usage = [
        (event.input_tokens or 0) + event.output_tokens
        for event in events
        if isinstance(event, ModelReply) and event.output_tokens is not None
    ]
    kept = EVENT_LIST.dump_python(abridged(events), mode="json")
    stored = StoredRun(
        company_id=company_id,
        agent=run.agent.name,
        title=" ".join(run.title[:400].replace("\0", "").split())[:120],
        status=run.status,
        engine=engine_of(events),
        started_at=run.started_at,
        seconds=run.seconds,
        model_calls=sum(isinstance(event, ModelCall) for event in events),
        tokens=sum(usage) if usage else None,
        retries=sum(isinstance(event, Retry) for event in events),
        fallbacks=sum(isinstance(event, Fallback) for event in events),
        diagram=[list(edge) for edge in run.agent.diagram],
        events=[event | {"detail": event["detail"][:KEPT_DETAIL]} if "detail" in event else event for event in kept],
    )
    own = StoredRun.company_id == company_id
    newest_to_go = select(StoredRun.id).where(own).order_by(StoredRun.id.desc()).offset(KEPT_RUNS).limit(1)
    with suppress(IntegrityError), writing() as session:  # the company may have been erased meanwhile
        session.add(stored)
        session.flush()
        session.execute(delete(StoredRun).where(own, StoredRun.id <= newest_to_go.scalar_subquery()))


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


def forget(company_id: str, run_id: int) -> None:
    with writing() as session:
        session.execute(delete(StoredRun).filter_by(id=run_id, company_id=company_id))
    scrub()
