"""The step that finds the placed orders that a customer means, among their own, and opens them as a draft."""

from collections.abc import Sequence
from copy import deepcopy

from agents.orders import questions, store
from agents.orders.commands import Add, Clarify, Command, Edit, Refer, Remove, Respond, SetOptions, SetQuantity, Swap
from agents.orders.draft import draft_of, lines_of, new_draft
from agents.orders.schema import OPEN, Order
from agents.orders.state import Draft, State
from agents.orders.steps.updates import OrderRuntime, saying, voice_of
from agents.orders.voice import Voice


def find_order(state: State, runtime: OrderRuntime) -> State:
    voice, draft, commands = voice_of(state, runtime), state.get("draft"), state["commands"]
    refer = next(command for command in commands if isinstance(command, Refer))
    edits: list[Command] = [command for command in commands if isinstance(command, Edit | Clarify)]
    if refer.do == "new":
        update, rest = _start_anew(state, voice), [command for command in commands if command is not refer]
        is_more = any(isinstance(command, Refer) for command in rest)  # "to the same address"
        return update | find_order(state | update | State(commands=rest), runtime) if is_more else update
    if refer.do == "cancel" and _means_the_draft(refer, draft):
        return State(commands=[Respond(do="discard")])

    customer = runtime.context.customer
    numbered = [order for number in refer.orders[: store.RECENT] for order in store.orders_of(customer, number=number)]
    orders = numbered if refer.orders else store.orders_of(customer, store.RECENT)
    runtime.context.note("orders.notes.found", count=len(orders))
    if unknown := [number for number in refer.orders if number not in [order.number for order in orders]]:
        return _reply_only(voice.say("no_such_order", number=unknown[0]))
    if refer.do in ("repeat", "same_address"):
        return _repeat(refer, [order for order in orders if refer.orders or order.status != "cancelled"], state, voice)

    waiting = orders if refer.orders else [order for order in orders if order.status in OPEN]
    if not (waiting or refer.do == "cancel") and any(isinstance(edit, Add | Clarify) for edit in edits):
        return State()  # with nothing to change, "add two pizzas" simply orders them
    if not waiting:
        return _reply_only(voice.refusal(orders[0]) if orders else voice.say("no_orders"))
    found = waiting if refer.orders else _orders_meant(waiting, refer, edits, state)
    if not found or (len(found) > 1 and not (refer.do == "cancel" and (refer.orders or refer.which == "all"))):
        return _ask_which(refer, edits, found or waiting, voice)
    refusals = [voice.refusal(order) for order in found if order.status != "placed"]
    found = [order for order in found if order.status == "placed"]
    return _open(refer, found, state, voice) | saying(*refusals) if found else _reply_only(*refusals)


def _means_the_draft(refer: Refer, draft: Draft | None) -> bool:
    """With a new order under way, "cancel it" means that one, unless the message points to another."""
    if draft is None or draft["action"] != "place" or refer.orders or refer.but or refer.which == "last":
        return False
    return not refer.dishes or any(line["sku"] in refer.dishes for line in draft["lines"])


def _orders_meant(orders: list[Order], refer: Refer, edits: Sequence[Command], state: State) -> list[Order]:
    """Those of the open `orders` (newest first) that the message points to."""
    if refer.which:
        return orders[:1] if refer.which == "last" else [order for order in orders if order.number not in refer.but]
    edited = {edit.dish for edit in edits if isinstance(edit, Remove | SetQuantity | SetOptions | Swap)} - {""}
    dishes = set(refer.dishes) or edited
    found = [order for order in orders if not dishes or dishes & {line.sku for line in order.lines}]
    found = [order for order in found if refer.hour is None or refer.hour % 12 == order.deliver_at.hour % 12]
    draft = state.get("draft")
    current_number = draft["orders"][0][0] if draft and draft["orders"] else state.get("last_order") if edits else None
    return [order for order in found if order.number == current_number] or found


def _open(refer: Refer, orders: list[Order], state: State, voice: Voice) -> State:
    """Makes placed orders the draft. A new order that is under way is parked meanwhile."""
    current, draft = state.get("draft"), draft_of(orders[0], voice.language)
    if refer.do == "cancel":
        draft["action"], draft["orders"] = "cancel", sorted([order.number, order.version] for order in orders)
    elif current and current["action"] == "change" and current["orders"] == draft["orders"]:
        return State()
    parked = current if current and current["action"] == "place" else state.get("parked")
    return State(draft=draft, opened=draft, parked=parked, pending=[])


def _ask_which(refer: Refer, edits: Sequence[Command], orders: Sequence[Order], voice: Voice) -> State:
    listed = orders[: questions.MAX_BUTTONS][::-1]
    buttons = [
        questions.button(
            voice.say("button.order", **voice.facts(order)), Refer(do=refer.do, orders=[order.number]), *edits
        )
        for order in listed
    ]
    text = f"{voice.say('which_order')}\n{voice.orders(listed)}"
    return State(
        commands=[],
        pending=[questions.question("which_order", text, buttons, no=questions.button(voice.say("button.none")))],
    )


def _repeat(refer: Refer, orders: Sequence[Order], state: State, voice: Voice) -> State:
    if not orders:
        return State(draft=state.get("draft") or new_draft(voice.menu)) | saying(voice.say("no_last_order"))
    last, current = orders[0], state.get("draft")
    draft = deepcopy(current) if current and current["action"] == "place" else new_draft(voice.menu)
    if refer.do == "same_address" or not draft["address"]:
        draft["address"], draft["pickup"] = last.address, last.pickup
    draft["phone"], draft["allergies"] = draft["phone"] or last.phone, draft["allergies"] or last.allergies
    if refer.do == "repeat" and not draft["lines"]:  # with dishes already given, "the same" answers "where to?"
        draft["lines"] = [line | {"agreed": 0} for line in lines_of(last, voice.language)]
    return State(draft=draft)


def _start_anew(state: State, voice: Voice) -> State:
    draft = state.get("draft")
    dropped = [voice.say("started_anew")] if draft and draft["lines"] else []
    return State(draft=new_draft(voice.menu), before=None, pending=[]) | saying(*dropped)


def _reply_only(*sentences: str) -> State:
    """Replies, and drops the edits that were meant for an order which cannot take them."""
    return State(commands=[], pending=[]) | saying(*sentences)
