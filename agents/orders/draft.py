"""A draft order: making one, what it comes to, and handing it to the store."""

import json
from datetime import datetime
from decimal import Decimal
from hashlib import sha256
from uuid import uuid4

from agents.orders import schedule
from agents.orders.menu import Menu, name_in
from agents.orders.schema import Order
from agents.orders.state import Draft, Line, TimeSlot
from agents.orders.store import Quote, QuotedLine


def new_draft(menu: Menu) -> Draft:
    return Draft(
        key=uuid4().hex,
        action="place",
        orders=[],
        lines=[],
        pickup=None,
        address="",
        phone="",
        note="",
        allergies="",
        time=TimeSlot(),
        currency=menu.currency,
        fee="",
    )


def draft_of(order: Order, language: str) -> Draft:
    """A placed order, opened for changing."""
    return Draft(
        key=uuid4().hex,
        action="change",
        orders=[[order.number, order.version]],
        lines=lines_of(order, language),
        pickup=order.pickup,
        address=order.address,
        phone=order.phone,
        note=order.note,
        allergies=order.allergies,
        time=schedule.slot_at(order.deliver_at),
        currency=order.currency,
        fee=str(order.fee),
    )


def lines_of(order: Order, language: str) -> list[Line]:
    return [
        Line(
            id=number,
            sku=line.sku,
            name=name_in(line.names, language),
            quantity=line.quantity,
            options=line.chosen,
            note=line.note,
            price=str(line.price),
            agreed=line.quantity,
        )
        for number, line in enumerate(order.lines, 1)
    ]


def next_id(draft: Draft) -> int:
    return max((line["id"] for line in draft["lines"]), default=0) + 1


def amount_of(line: Line) -> Decimal:
    return Decimal(line["price"] or 0) * line["quantity"]


def subtotal_of(draft: Draft) -> Decimal:
    return sum(map(amount_of, draft["lines"]), Decimal())


def total_of(draft: Draft) -> Decimal:
    return subtotal_of(draft) + Decimal(draft["fee"] or 0)


def fingerprint(draft: Draft) -> str:
    """Differs whenever the summary would, except that "as soon as possible" moves with the clock."""
    steady = draft | {"time": {"asap": True}} if draft["time"].get("asap") else draft
    return sha256(json.dumps(steady, sort_keys=True).encode()).hexdigest()[:16]


def quote_of(draft: Draft) -> Quote:
    return Quote(
        lines=[
            QuotedLine(line["sku"], line["quantity"], Decimal(line["price"]), line["options"], line["note"])
            for line in draft["lines"]
        ],
        currency=draft["currency"],
        deliver_at=datetime.fromisoformat(draft["time"]["at"]),
        pickup=bool(draft["pickup"]),
        fee=Decimal(draft["fee"]),
        address=draft["address"],
        phone=draft["phone"],
        note=draft["note"],
        allergies=draft["allergies"],
    )
