"""The steps from a change to a receipt. Placing, changing and cancelling all pass through them."""

from langgraph.types import Command, interrupt

from agents.core.locales import phrase
from agents.core.settings import now
from agents.orders import store
from agents.orders.checks import check, fingerprint
from agents.orders.draft import apply, new_draft
from agents.orders.grammar.message import read
from agents.orders.state import Change, Draft, Message, State, Turn, is_choosing_order
from agents.orders.steps.updates import Next, Step, closing, heard_in, saying, still_standing, voice_of
from agents.orders.voice import total_of


def extract(state: State, runtime: Step) -> State:
    context, voice, change, draft = runtime.context, voice_of(state, runtime), state["change"], state.get("draft")
    if change.intent == "question":  # back from an aside
        context.note("orders.notes.unchanged")
        return State()
    if _gives_up(change, draft):
        context.note("orders.notes.dropped" if draft else "orders.notes.no_draft")
        key = "nothing_waiting" if draft is None else "discarded" if draft["action"] == "place" else "left_as_is"
        return State(draft=state.get("parked"), parked=None) | saying(voice.say(key))

    if is_choosing_order(draft) and change.which != "new":  # nothing can be taken down until it is known for which
        context.note("orders.notes.unchanged")
        return State()

    told = [voice.say("no_hurry")] if change.intent == "wait" else []
    if draft and change.which == "new" and (draft["action"] != "place" or (draft["lines"] and change.items)):
        told, draft = [voice.say("started_anew")], None
    elif not (change.which == "new" or change.repeat or change.address):
        told += still_standing(state, runtime)
    earlier = store.orders_of(context.customer, store.RECENT) if change.repeat else []
    last = next((order for order in earlier if order.status != "cancelled"), None)
    edited = apply(change, draft or new_draft(voice.menu.currency), voice, now(), last)

    # What was not understood stays open while the customer goes on to the address and the time.
    answered = change.items or change.intent in ("yes", "no") or draft is None
    doubts, unanswered = edited.doubts, [] if answered else state.get("unanswered", [])
    unanswered = [words for words in unanswered if not (change.address and change.address in words)]
    if check(edited.draft, voice, now()).questions:
        overlooked = change.items or change.address or change.when  # asked beside other things, it is easily missed
        unanswered = (change.unclear if overlooked else []) or unanswered
    elif unanswered:
        doubts, unanswered = doubts + [voice.say("unclear", words=words) for words in unanswered], []
    elif draft and edited.draft == draft and _objects(change, draft) and not doubts:
        doubts = [voice.say("what_change")]

    heard = voice.heard(draft, edited.draft)
    context.note("orders.notes.extracted" if heard else "orders.notes.unchanged", facts=heard)
    update = State(draft=edited.draft, doubts=doubts, unanswered=unanswered, heard=heard, focus=[])
    return update | saying(*told, *edited.told)


def _objects(change: Change, draft: Draft) -> bool:
    """A no, talk of a dish, or a change that changes nothing must not be met with the same summary."""
    talks = any(item.action != "only" for item in change.items) and not (change.address or change.when)
    return talks or (draft["action"] == "change" and change.has_facts) or change.intent in ("no", "change_order")


def _gives_up(change: Change, draft: Draft | None) -> bool:
    if change.intent in ("discard", "cancel_order"):
        return True
    if draft is None:
        return change.intent in ("yes", "no", "wait")
    return change.intent == "no" and (draft["action"] == "cancel" or is_choosing_order(draft))


def validate(state: State, runtime: Step) -> Next:
    voice, draft, doubts = voice_of(state, runtime), state.get("draft"), state.get("doubts", [])
    if draft is None:
        doubts = [voice.say("anything_else")]
    elif is_choosing_order(draft):
        doubts = [voice.say("which_order_again")]
    else:
        draft, questions = check(draft, voice, now())
        doubts = doubts + questions
    runtime.context.note(f"orders.notes.{'no_draft' if draft is None else 'not_ready' if doubts else 'ready'}")
    return Command(goto="ask" if doubts else "summary", update=State(draft=draft, doubts=doubts))


def ask(state: State, runtime: Step) -> State:
    runtime.context.note("orders.notes.asked", question=state["doubts"][-1])
    noted = [voice_of(state, runtime).say("noted", facts=state["heard"])] if state.get("heard") else []
    return saying(*noted, *state["doubts"])


def summary(state: State, runtime: Step) -> State:
    context, voice, draft = runtime.context, voice_of(state, runtime), _draft(state)
    numbers = [number for number, _ in draft["orders"]]
    if draft["action"] == "cancel":
        body = voice.orders([order for number in numbers for order in store.orders_of(context.customer, number=number)])
        context.note("orders.notes.to_cancel", count=len(numbers))
    else:
        body = voice.summary(draft)
        context.note("orders.notes.summed", total=voice.money(total_of(draft), draft["currency"]))
    values = {"number": numbers[0] if numbers else "", "count": len(numbers)}
    opening, question = (voice.say(f"{part}.{draft['action']}", **values) for part in ("summary", "confirm"))
    return State(summary=fingerprint(draft)) | saying(opening, body, question)


def confirm(state: State, runtime: Step) -> Next:
    """Waits for the customer. Only their own plain yes, to the summary that they saw, leads on to `write`."""
    turn: Turn = interrupt(state["summary"])
    heard = heard_in(state, turn, runtime.context)
    agreed = (turn["button"] or read(heard).intent) == "yes" and turn["seen"] in (None, state["summary"])
    runtime.context.note("orders.notes.agreed" if agreed else "orders.notes.not_agreed")
    update = State(turn=turn, language=heard.language, messages=[Message(role="customer", text=turn["text"])])
    return Command(goto="write" if agreed else "intent", update=update)


def write(state: State, runtime: Step) -> Next:
    context, voice, draft = runtime.context, voice_of(state, runtime), _draft(state)
    checked, questions = check(draft, voice, now())  # time has passed, and the menu may have changed
    stale = questions or fingerprint(checked) != state["summary"]
    try:
        order = store.written(context.customer, draft["key"]) if stale else store.write(context.customer, checked)
    except store.Refused as refusal:
        context.note("orders.notes.refused", status=phrase(f"orders.status.{refusal.order.status}"))
        return Command(goto="validate", update=closing(state, refusal.order) | saying(voice.refusal(refusal.order)))
    if order is None:
        context.note("orders.notes.stale")
        return Command(goto="validate", update=State(summary="") | saying(voice.say("stale")))
    context.note("orders.notes.written", number=order.number)
    return Command(goto="receipt", update=State(order=order))


def receipt(state: State, runtime: Step) -> State:
    voice, order = voice_of(state, runtime), state["order"]
    runtime.context.note("orders.notes.receipt", number=order.number)
    reminder = [voice.say("back_to_draft")] if state.get("parked") else []
    return closing(state, order) | saying(voice.receipt(_draft(state), order), *reminder)


def _draft(state: State) -> Draft:
    assert state["draft"] is not None
    return state["draft"]
