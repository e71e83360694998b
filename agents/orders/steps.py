"""The graph's steps, in the order of the diagram."""

from typing import Any

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from agents.core.locales import phrase
from agents.core.settings import now
from agents.orders import answers, placed, store
from agents.orders.checks import check, fingerprint
from agents.orders.context import OrderContext
from agents.orders.draft import Editor, draft_of, new_draft
from agents.orders.grammar.message import language_in, read
from agents.orders.prompts import understand
from agents.orders.schema import Order
from agents.orders.state import Change, Draft, Heard, Message, State, Turn, is_choosing_order
from agents.orders.voice import Voice, total_of

Step = Runtime[OrderContext]
Next = Command[Any]
LISTED_ORDERS = 5


def intent(state: State, runtime: Step) -> Next:
    context, turn, draft = runtime.context, state["turn"], state.get("draft")
    heard = _heard(state, turn, context)
    voice = Voice(heard.language, context.menu)
    update = State(language=heard.language, summary="", doubts=[])
    if draft and (order := store.written(context.customer, draft["key"])):
        # It was written, but a crash or another tab kept the receipt out of this conversation.
        update |= _closed(state, order) | _said(_receipt(draft, order, voice))
        draft = update["draft"]
        heard = _heard(state | State(draft=draft), turn, context)

    change = Change(intent=turn["button"]) if turn["button"] else understand(heard, context)
    context.note(f"orders.intents.{change.intent}", change.model_dump_json(indent=1, exclude_defaults=True))
    update["intent"], update["change"] = change.intent, change
    if not context.menu.dishes and change.intent not in ("list_orders", "cancel_order", "other_customer"):
        return Command(goto="answer", update=update)
    return Command(goto=_route(change, draft), update=update)


def _route(change: Change, draft: Draft | None) -> str:
    drafting = draft is not None and draft["action"] == "place"
    if change.intent in ("off_topic", "other_customer"):
        return "block"
    if change.intent == "list_orders":
        return "list_orders"
    if change.intent in ("question", "greeting", "thanks") or change.topics or change.about:
        return "answer" if change.intent not in ("change_order", "cancel_order") else "find_order"
    if change.intent in ("change_order", "cancel_order"):
        # With a new order under way, "cancel it" means that one, unless the message points elsewhere.
        own = {sku for line in draft["lines"] for sku in line["skus"]} if draft else set()
        other_dish = change.intent == "cancel_order" and any(not own & set(item.skus) for item in change.items)
        return (
            "extract"
            if drafting and not (change.order_number or change.which == "last" or other_dish)
            else "find_order"
        )
    choosing = is_choosing_order(draft) and change.which != "new"
    return "find_order" if choosing and change.intent in ("order", "yes") else "extract"


def find_order(state: State, runtime: Step) -> Next:
    """Opens a placed order as a draft, to change or to cancel."""
    context, voice, draft = runtime.context, _voice(state, runtime), state.get("draft")
    said = change = state["change"]
    if draft and is_choosing_order(draft) and said.intent in ("order", "yes", draft["held"]["intent"]):
        change = Change(**draft["held"])  # the message only tells which order
    cancelling = change.intent == "cancel_order"

    orders = store.orders_of(context.customer, placed.RECENT, number=said.order_number)
    if not said.order_number:
        orders = [order for order in orders if order.status in ("placed", "preparing")] or orders[:1]
    in_hand = draft["orders"][0][0] if draft and len(draft["orders"]) == 1 else None
    found = orders if said.order_number else placed.meant(orders, said, describes=cancelling or change is not said)
    if in_hand or not (said.which or cancelling):  # "make that three" is about the order just dealt with
        found = [order for order in found if order.number == (in_hand or state.get("last_order"))] or found
    context.note("orders.notes.found", count=len(found))

    over = all(order.status in ("delivered", "cancelled") for order in found)
    if (
        over
        and not (cancelling or said.order_number)
        and any(item.action != "remove" for item in change.items if item.said)
    ):
        return Command(goto="extract", update=State(change=change.model_copy(update={"intent": "order"})))
    if not orders:
        return _aside(state, voice.say("no_such_order" if said.order_number else "no_orders", number=said.order_number))
    if said.which == "all" and cancelling:
        found = [order for order in found if order.status == "placed"] or found[:1]
    elif len(found) != 1:
        found = (found or orders)[:LISTED_ORDERS]
        asking = new_draft(context.menu.currency)
        asking["action"], asking["held"] = "cancel" if cancelling else "change", change.model_dump()
        reply = _said(voice.say("which_order"), voice.orders(found[::-1]))
        return Command(goto=END, update=_opened(state, asking) | reply)
    if found[0].status != "placed":
        return _aside(state, voice.say(f"refused.{found[0].status}", number=found[0].number))

    opened = draft if draft and in_hand == found[0].number and draft["action"] == "change" and not cancelling else None
    opened = opened or draft_of(found[0], voice.language)
    if cancelling:
        opened["action"], opened["orders"] = "cancel", [[order.number, order.version] for order in found[::-1]]
        change = Change(intent="order")
    edit = change.model_copy(
        update={"intent": "order" if cancelling or change.has_facts else "no", "choice": None, "which": ""}
    )
    return Command(goto="extract", update=_opened(state, opened) | State(change=edit))


def list_orders(state: State, runtime: Step) -> Next:
    voice, customer = _voice(state, runtime), runtime.context.customer
    orders = store.orders_of(customer, LISTED_ORDERS, number=state["change"].order_number)
    runtime.context.note("orders.notes.listed", count=len(orders), name=customer.name)
    if not orders:
        number = state["change"].order_number
        return _aside(state, voice.say("no_such_order" if number else "no_orders", number=number))
    return _aside(state, voice.say("your_orders", name=customer.name), voice.orders(orders))


def answer(state: State, runtime: Step) -> Next:
    context, voice, change = runtime.context, _voice(state, runtime), state["change"]
    context.note("orders.notes.answered", count=len(context.menu.dishes))
    if not context.menu.dishes:
        return Command(goto=END, update=_said(voice.say("no_menu")))
    replies = answers.answer(change, state.get("draft"), voice, context.customer.name)
    focus = next((item.skus for item in change.about[-1:] if not item.guessed), [])
    if change.has_facts:
        return Command(
            goto="extract", update=_said(*replies) | State(change=change.model_copy(update={"intent": "order"}))
        )
    return _aside(state, *replies, focus=focus)


def block(state: State, runtime: Step) -> Next:
    runtime.context.note("orders.notes.draft_kept" if state.get("draft") else "orders.notes.blocked")
    return _aside(state, _voice(state, runtime).say(state["change"].intent))


def extract(state: State, runtime: Step) -> State:
    context, voice, change, draft = runtime.context, _voice(state, runtime), state["change"], state.get("draft")
    if change.intent in ("question", "greeting", "thanks"):  # an aside: the draft stays as it is
        context.note("orders.notes.unchanged")
        return State()
    placing = draft is not None and draft["action"] == "place"
    declined = change.intent == "no" and draft is not None and (draft["action"] == "cancel" or is_choosing_order(draft))
    if (
        change.intent in ("discard", "cancel_order")
        or declined
        or (not draft and change.intent in ("yes", "no", "wait"))
    ):
        context.note("orders.notes.dropped" if draft else "orders.notes.no_draft")
        key = "discarded" if placing else "left_as_is" if draft else "nothing_waiting"
        return State(draft=state.get("parked"), parked=None) | _said(voice.say(key))
    if draft and draft["action"] == "cancel" and change.has_facts and len(draft["orders"]) == 1:
        draft = draft | {"action": "change"}  # "no, just move it to 8"
    if draft and change.which == "new" and not placing:
        draft = None

    editor = Editor(draft or new_draft(context.menu.currency), voice, now())
    recent = store.orders_of(context.customer, placed.RECENT) if change.repeat else []
    editor.apply(change, next((order for order in recent if order.status != "cancelled"), None))
    # A no, or talk of a dish that changes nothing, must not be met with the same summary.
    unresolved = change.intent in ("no", "change_order") or any(
        item.quantity is None and item.action != "only" for item in change.items
    )
    if editor.draft["action"] == "change" and not editor.lines:  # without its last dish, it is a cancellation
        editor.draft["action"] = "cancel"
    if editor.draft == draft and unresolved and not check(editor.draft, voice, now()).questions:
        editor.doubts.append(voice.say("what_change"))
    told = [voice.say("no_hurry")] * (change.intent == "wait") + editor.told
    heard = voice.heard(draft, editor.draft)
    context.note("orders.notes.extracted" if heard else "orders.notes.unchanged", facts=heard)
    return State(draft=editor.draft, doubts=editor.doubts, heard=heard, focus=[]) | _said(*told)


def validate(state: State, runtime: Step) -> Next:
    draft, doubts = state.get("draft"), state.get("doubts", [])
    voice = _voice(state, runtime)
    if is_choosing_order(draft):
        doubts = [voice.say("which_order_again")]
    elif draft:
        draft, questions = check(draft, voice, now())
        doubts = doubts + questions
    ready = draft is not None and not doubts
    runtime.context.note(
        "orders.notes.ready" if ready else "orders.notes.not_ready" if draft else "orders.notes.no_draft"
    )
    return Command(goto="summary" if ready else "ask", update=State(draft=draft, doubts=doubts))


def ask(state: State, runtime: Step) -> State:
    voice, questions = _voice(state, runtime), state["doubts"] or [_voice(state, runtime).say("anything_else")]
    runtime.context.note("orders.notes.asked", question=questions[-1])
    return _said(*[voice.say("noted", facts=state.get("heard"))] * bool(state.get("heard")), *questions)


def summary(state: State, runtime: Step) -> State:
    voice, draft = _voice(state, runtime), _draft(state)
    numbers = [number for number, _ in draft["orders"]]
    if draft["action"] == "cancel":
        body = voice.orders([order for n in numbers for order in store.orders_of(runtime.context.customer, number=n)])
        runtime.context.note("orders.notes.to_cancel", count=len(numbers))
    else:
        body = voice.summary(draft)
        runtime.context.note("orders.notes.summed", total=voice.money(total_of(draft), draft["currency"]))
    values = {"number": numbers[0] if numbers else "", "count": len(numbers)}
    opening, question = (voice.say(f"{part}.{draft['action']}", **values) for part in ("summary", "confirm"))
    return State(summary=fingerprint(draft)) | _said(opening, body, question)


def confirm(state: State, runtime: Step) -> Next:
    """Waits for the customer. Only their own plain yes, to the summary that they saw, leads on to `write`."""
    turn: Turn = interrupt(state["summary"])
    heard = _heard(state, turn, runtime.context)
    agreed = turn["button"] == "yes" or (not turn["button"] and read(heard).intent == "yes")
    agreed = agreed and turn["seen"] in (None, state["summary"])
    runtime.context.note("orders.notes.agreed" if agreed else "orders.notes.not_agreed")
    update = State(turn=turn, language=heard.language, messages=[Message(role="customer", text=turn["text"])])
    return Command(goto="write" if agreed else "intent", update=update)


def write(state: State, runtime: Step) -> Next:
    context, voice, draft = runtime.context, _voice(state, runtime), _draft(state)
    checked, questions = check(draft, voice, now())  # time has passed, and the menu may have changed
    stale = questions or fingerprint(checked) != state["summary"]
    try:
        order = store.written(context.customer, draft["key"]) if stale else store.write(context.customer, checked)
    except store.Refused as refusal:
        context.note("orders.notes.refused", status=phrase(f"orders.status.{refusal.order.status}"))
        reply = _said(voice.say(f"refused.{refusal.order.status}", number=refusal.order.number))
        return Command(goto="validate", update=_closed(state, refusal.order) | reply)
    if order is None:
        context.note("orders.notes.stale")
        return Command(goto="validate", update=State(summary="") | _said(voice.say("stale")))
    context.note("orders.notes.written", number=order.number)
    return Command(goto="receipt", update=State(order=order))


def receipt(state: State, runtime: Step) -> State:
    voice, order = _voice(state, runtime), state["order"]
    runtime.context.note("orders.notes.receipt", number=order.number)
    reminder = [voice.say("back_to_draft")] * bool(state.get("parked"))
    return _closed(state, order) | _said(_receipt(_draft(state), order, voice), *reminder)


def _receipt(draft: Draft, order: Order, voice: Voice) -> str:
    numbers = voice.all(f"#{number}" for number, _ in draft["orders"])
    values = voice.facts(order) | {"name": order.customer.name, "numbers": numbers, "count": len(draft["orders"])}
    return voice.say(f"receipt.{draft['action']}", **values)


def _heard(state: State, turn: Turn, context: OrderContext) -> Heard:
    language = state.get("language", context.language)
    language = language if turn["button"] else language_in(turn["text"], context.menu, language)
    asked = next((message["text"] for message in state["messages"][::-1] if message["role"] == "bot"), "")
    return Heard(turn["text"], language, context.menu, now(), state.get("draft"), asked, state.get("focus", []))


def _voice(state: State, runtime: Step) -> Voice:
    return Voice(state["language"], runtime.context.menu)


def _draft(state: State) -> Draft:
    assert state["draft"] is not None
    return state["draft"]


def _said(*sentences: str) -> State:
    return State(messages=[Message(role="bot", text="\n".join(sentences))]) if sentences else State()


def _aside(state: State, *sentences: str, focus: list[str] | None = None) -> Next:
    """Reply, then return to the draft if there is one."""
    update = _said(*sentences) | State(focus=focus or [], change=Change(intent="question"))
    return Command(goto="extract" if state.get("draft") else END, update=update)


def _opened(state: State, draft: Draft) -> State:
    current = state.get("draft")
    return State(draft=draft, parked=current if current and current["action"] == "place" else state.get("parked"))


def _closed(state: State, order: Order) -> State:
    return State(draft=state.get("parked"), parked=None, summary="", last_order=order.number)
