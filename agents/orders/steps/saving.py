"""The steps from a summary to a receipt. Placing, changing and cancelling all pass through them."""

from langgraph.types import Command as Goto
from langgraph.types import interrupt

from agents.core.locales import phrase
from agents.core.settings import now
from agents.orders import questions, store
from agents.orders.checks import check
from agents.orders.draft import fingerprint, quote_of, total_of
from agents.orders.schema import Customer, Order
from agents.orders.state import CustomerTurn, Draft, Message, State
from agents.orders.steps.updates import NextStep, OrderRuntime, draft_closed, saying, voice_of


def summary(state: State, runtime: OrderRuntime) -> State:
    context, voice, draft = runtime.context, voice_of(state, runtime), _draft(state)
    numbers = [number for number, _ in draft["orders"]]
    if draft["action"] == "cancel":
        body = voice.orders([order for number in numbers for order in store.orders_of(context.customer, number=number)])
        context.note("orders.notes.to_cancel", count=len(numbers))
    else:
        body = voice.summary(draft)
        context.note("orders.notes.summed", total=voice.money(total_of(draft), draft["currency"]))
    values = {"number": numbers[0] if numbers else "", "count": len(numbers)}
    opening, asked = (voice.say(f"{part}.{draft['action']}", **values) for part in ("summary", "confirm"))
    return State(summary=fingerprint(draft), question=questions.summary(asked, draft, voice)) | saying(
        opening, body, asked
    )


def confirm(state: State) -> State:
    """Waits for the customer. `intent` then leads on to `write` only for their plain yes to this summary."""
    turn: CustomerTurn = interrupt(state["summary"])
    return State(turn=turn, messages=[Message(role="customer", text=turn["text"])])


def write(state: State, runtime: OrderRuntime) -> NextStep:
    context, voice, draft = runtime.context, voice_of(state, runtime), _draft(state)
    checked, warnings, question = check(draft, voice, now())  # time has passed, and the menu may have changed
    is_stale = warnings or question or fingerprint(checked) != state["summary"]
    try:
        order = store.written(context.customer, draft["key"]) if is_stale else _write(context.customer, checked)
    except store.Refused as refusal:
        context.note("orders.notes.refused", status=phrase(f"orders.status.{refusal.order.status}"))
        return Goto(goto="validate", update=draft_closed(state) | saying(voice.refusal(refusal.order)))
    if order is None:
        context.note("orders.notes.stale")
        return Goto(goto="validate", update=State(summary="", before=draft) | saying(voice.say("stale")))
    context.note("orders.notes.written", number=order.number)
    return Goto(goto="receipt", update=State(order=order))


def receipt(state: State, runtime: OrderRuntime) -> State:
    voice, order = voice_of(state, runtime), state["order"]
    runtime.context.note("orders.notes.receipt", number=order.number)
    update = draft_closed(state) | State(last_order=order.number)
    if state.get("parked"):
        update["question"] = questions.warning(voice.say("back_to_draft"), voice)
    return update | saying(voice.receipt(_draft(state), order), voice.say("back_to_draft") * bool(state.get("parked")))


def _write(customer: Customer, draft: Draft) -> Order:
    if draft["action"] == "place":
        return store.place(customer, draft["key"], quote_of(draft))
    if draft["action"] == "change":
        [[number, version]] = draft["orders"]
        return store.change(customer, draft["key"], number, version, quote_of(draft))
    return store.cancel(customer, draft["key"], {order[0]: order[1] for order in draft["orders"]})


def _draft(state: State) -> Draft:
    assert state["draft"] is not None
    return state["draft"]
