"""The draft order, and how a change is applied to it. Both engines' changes come here, and neither is trusted."""

from copy import deepcopy
from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from agents.orders import schedule
from agents.orders.basket import Basket
from agents.orders.menu import name_in
from agents.orders.schema import Order
from agents.orders.state import MAX_TEXT, Change, Draft, Line, Slot, is_settled
from agents.orders.voice import Voice


class Edited(NamedTuple):
    draft: Draft
    told: list[str]  # what the customer must know
    doubts: list[str]  # what they must answer before any summary


def new_draft(currency: str) -> Draft:
    return Draft(
        key=uuid4().hex,
        action="place",
        orders=[],
        lines=[],
        address="",
        phone="",
        note="",
        time=Slot(),
        currency=currency,
        held={},
    )


def lines_of(order: Order, language: str, *, agreed: bool) -> list[Line]:
    return [
        Line(
            said=name_in(line.names, language),
            skus=[line.food_item.sku],
            guessed=False,
            quantity=line.quantity,
            note=line.note,
            price=str(line.price),
            agreed=agreed,
        )
        for line in order.lines
    ]


def draft_of(order: Order, language: str) -> Draft:
    """A placed order, opened for changing."""
    draft = new_draft(order.currency)
    draft["action"], draft["orders"] = "change", [[order.number, order.version]]
    draft["lines"], draft["time"] = lines_of(order, language, agreed=True), schedule.slot_at(order.deliver_at)
    draft["address"], draft["phone"], draft["note"] = order.address, order.phone, order.note
    return draft


def apply(change: Change, draft: Draft, voice: Voice, now: datetime, last: Order | None = None) -> Edited:
    """`last` is the order that "same as last time" means."""
    draft, told = deepcopy(draft), []
    if change.repeat and last:
        _repeat(last, draft, voice, with_dishes=change.repeat == "order")
    elif change.repeat:
        told.append(voice.say("no_last_order"))
    agrees = not draft["held"] and (change.choice or change.intent == "yes")
    if agrees and all(map(is_settled, draft["lines"])) and (offer := draft["time"].get("offer")):
        draft["time"] = schedule.slot_at(schedule.moment_of(offer, now))

    basket = Basket(draft, voice)
    basket.apply(change)
    told, doubts = told + basket.told, basket.doubts
    if len(change.address) > MAX_TEXT:
        doubts.append(voice.say("long_address", limit=MAX_TEXT))
    elif change.address:
        draft["address"] = change.address
    draft["phone"] = change.phone or draft["phone"]
    if change.when:
        draft["time"] = schedule.merge(draft["time"], change.when, now, voice.menu.hours)
    if len(draft["orders"]) == 1 and change.has_facts:
        # "No, just move it to 8" turns a cancellation into a change, and dropping the last dish does the reverse.
        draft["action"] = "change" if draft["lines"] else "cancel"
    if change.mentioned:
        told.append(voice.say("not_added", dishes=voice.all(change.mentioned)))
    return Edited(draft, told, doubts + [voice.say("unclear", words=words) for words in change.unclear])


def _repeat(last: Order, draft: Draft, voice: Voice, *, with_dishes: bool) -> None:
    draft["address"], draft["phone"] = last.address, draft["phone"] or last.phone
    if with_dishes and not draft["lines"]:  # with dishes already given, "the same" answers "where to?"
        draft["lines"] = lines_of(last, voice.language, agreed=False)
