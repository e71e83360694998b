"""The step that finds the placed order that a customer means, among their own, and opens it as a draft."""

from collections.abc import Sequence

from langgraph.graph import END
from langgraph.types import Command

from agents.core.text import fold
from agents.orders import store
from agents.orders.draft import draft_of, new_draft
from agents.orders.schema import OPEN, Order
from agents.orders.state import Change, State, When, is_choosing_order
from agents.orders.steps.updates import Next, Step, aside, opening, saying, voice_of
from agents.orders.voice import Voice

OFFERED = 5


def find_order(state: State, runtime: Step) -> Next:
    voice, draft, said = voice_of(state, runtime), state.get("draft"), state["change"]
    request = said
    if draft and is_choosing_order(draft) and said.intent in ("order", "yes", draft["held"]["intent"]):
        request = Change(**draft["held"])  # this message only tells which order
    cancelling = request.intent == "cancel_order"

    orders = store.orders_of(runtime.context.customer, store.RECENT, number=said.order_number)
    orders = [order for order in orders if order.status in OPEN] or orders[:1]
    found = orders if said.order_number else _meant(orders, said, describes=cancelling or request is not said)
    in_hand = draft["orders"][0][0] if draft and len(draft["orders"]) == 1 else None
    if in_hand or not (said.which or cancelling):  # "make that three" is about the order just dealt with
        found = [order for order in found if order.number == (in_hand or state.get("last_order"))] or found
    runtime.context.note("orders.notes.found", count=len(found))

    nothing_open = all(order.status not in OPEN for order in orders)
    if nothing_open and not (cancelling or said.order_number) and _can_start_an_order(request):
        return Command(goto="extract", update=State(change=request.model_copy(update={"intent": "order"})))
    if not orders:
        return aside(state, saying(voice.no_orders(said.order_number)))
    if cancelling and said.which == "all":
        found = [order for order in found if order.status == "placed"] or found[:1]
    elif len(found) > 1:
        return _ask_which(state, request, found, voice)
    if not found:
        return _ask_which(state, request, orders, voice)
    if found[0].status != "placed":
        return aside(state, saying(voice.refusal(found[0])))

    if cancelling:
        draft, edit = draft_of(found[0], voice.language), Change(intent="order")
        draft["action"], draft["orders"] = "cancel", [[order.number, order.version] for order in found[::-1]]
    else:
        if not (draft and draft["action"] == "change" and in_hand == found[0].number):
            draft = draft_of(found[0], voice.language)
        edit = request.model_copy(update={"intent": "order" if request.has_facts else "no", "choice": None})
    return Command(goto="extract", update=opening(state, draft) | State(change=edit))


def _can_start_an_order(request: Change) -> bool:
    """With nothing to change, "add two pizzas" simply orders them."""
    return bool(request.address or request.when) or any(item.said and item.action != "remove" for item in request.items)


def _ask_which(state: State, request: Change, orders: Sequence[Order], voice: Voice) -> Next:
    draft = new_draft(voice.menu.currency)
    draft["action"], draft["held"] = "cancel" if request.intent == "cancel_order" else "change", request.model_dump()
    question = saying(voice.say("which_order"), voice.orders(orders[:OFFERED][::-1]))
    return Command(goto=END, update=opening(state, draft) | question)


def _meant(orders: list[Order], said: Change, *, describes: bool) -> list[Order]:
    """Of `orders`, newest first, those that fit. A time or an address `describes` an order, or else is its new one."""
    if said.which == "last":
        return orders[:1]
    if said.choice:
        return orders[:OFFERED][::-1][max(said.choice - 1, 0) : said.choice]
    items = [item for item in [*said.items, *said.about] if item.action != "add"]
    named = {sku for item in items for sku in (item.replaces if item.action == "swap" else item.skus)}
    found = [order for order in orders if named & {line.food_item.sku for line in order.lines}]
    if not describes:
        return found or orders
    found = found if named else orders
    return [order for order in found if fold(said.address) in fold(order.address) and _is_due(order, said.when)]


def _is_due(order: Order, when: When | None) -> bool:
    if when is None:
        return True
    due = order.deliver_at
    same_clock = when.hour is None or (when.hour % 12, when.minute) == (due.hour % 12, due.minute)
    return same_clock and when.day in ("", due.date().isoformat())
