"""The kitchen's side: all of a company's orders and calls for staff, and moving them on."""

from typing import Literal, NamedTuple

from sqlalchemy import BigInteger, cast, func, select, update

from agents.core.database import reading, writing
from agents.core.settings import now
from agents.orders import shop
from agents.orders.schema import OPEN, Order, Shop, StaffCall, Status

Move = Literal["advance", "cancel", "undo"]
NEXT: dict[Status, Status] = {"placed": "preparing", "preparing": "ready", "ready": "delivered"}
MAX_REPLY = 300  # characters
_FINISHED_SHOWN = 6


class Board(NamedTuple):
    open: list[Order]  # by day, and then as they came, so that a ticket keeps its place
    finished: list[Order]  # the last that were handed over or cancelled
    calls: list[StaffCall]  # those that wait


def board(company_id: str) -> Board:
    orders = select(Order).filter_by(company_id=company_id)
    moved = orders.where(Order.status.not_in(OPEN), Order.moved_at.is_not(None))
    finished = moved.order_by(Order.moved_at.desc(), Order.number.desc()).limit(_FINISHED_SHOWN)
    calls = select(StaffCall).filter_by(company_id=company_id, reply=None).order_by(StaffCall.id)
    today = now().date()
    with reading() as session:
        waiting = session.scalars(orders.where(Order.status.in_(OPEN)))
        tickets = sorted(waiting, key=lambda order: (max(order.deliver_at.date(), today), order.number))
        return Board(tickets, list(session.scalars(finished)), list(session.scalars(calls)))


def revision(company_id: str) -> str:
    """Changes whenever the board does, and is far cheaper to ask for."""
    versions = select(func.count(), func.sum(cast(Order.number, BigInteger) * Order.version))
    versions = versions.where(Order.company_id == company_id, Order.status.in_(OPEN))
    calls = select(func.count(), func.max(StaffCall.id)).filter_by(company_id=company_id, reply=None)
    placed = select(Shop.last_number).filter_by(company_id=company_id)
    with reading() as session:
        return "-".join(
            str(value) for query in (versions, calls, placed) for row in session.execute(query) for value in row
        )


def move(company_id: str, number: int, version: int, how: Move) -> bool:
    """False if the order has changed since the kitchen saw it, as it has by the second half of a double click."""
    with writing() as session:
        shop.locked(session, company_id)
        order = session.scalar(select(Order).filter_by(company_id=company_id, number=number, version=version))
        if order is None or (status := _status_after(order, how)) is None:
            return False
        earlier = next((before for before, after in NEXT.items() if after == status), None)
        order.moved_from = earlier if how == "undo" else order.status
        order.status, order.version, order.moved_at = status, version + 1, now()
    return True


def answer(company_id: str, call_id: int, reply: str) -> None:
    """An empty reply marks a call as dealt with in person."""
    waiting = update(StaffCall).filter_by(company_id=company_id, id=call_id, reply=None)
    with writing() as session:
        session.execute(waiting.values(reply=" ".join(reply.replace("\0", "").split())[:MAX_REPLY]))


def count(company_id: str) -> int:
    with reading() as session:
        return session.scalar(select(Shop.last_number).filter_by(company_id=company_id)) or 0


def latest(company_id: str, limit: int, *, before: int | None = None) -> list[Order]:
    query = select(Order).filter_by(company_id=company_id).order_by(Order.number.desc()).limit(limit)
    with reading() as session:
        return list(session.scalars(query if before is None else query.where(Order.number < before)))


def _status_after(order: Order, how: Move) -> Status | None:
    if how == "undo":
        return order.moved_from
    if order.status not in OPEN:
        return None
    return "cancelled" if how == "cancel" else NEXT[order.status]
