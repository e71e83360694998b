"""What the steps read from the state, and the updates that several of them make."""

from typing import Any

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command

from agents.core.settings import now
from agents.orders import store
from agents.orders.context import OrderContext
from agents.orders.draft import draft_of
from agents.orders.grammar.message import language_in
from agents.orders.heard import Heard
from agents.orders.schema import OPEN, Order
from agents.orders.state import Change, Draft, Message, State, Turn
from agents.orders.voice import Voice

Step = Runtime[OrderContext]
Next = Command[Any]


def heard_in(state: State, turn: Turn, context: OrderContext) -> Heard:
    language = state.get("language", context.language)
    language = language if turn["button"] else language_in(turn["text"], context.menu, language)
    asked = next((message["text"] for message in state["messages"][::-1] if message["role"] == "bot"), "")
    draft, focus = state.get("draft"), state.get("focus", [])
    order = None if draft else awaited_order(state, context)
    placed = draft_of(order, language) if order else None
    return Heard(turn["text"], language, context.menu, now(), draft, asked, focus, placed)


def awaited_order(state: State, context: OrderContext) -> Order | None:
    """The order that this conversation last wrote, if it is still to come."""
    number = state.get("last_order")
    orders = store.orders_of(context.customer, number=number) if number else []
    return next((order for order in orders if order.status in OPEN and order.deliver_at > now()), None)


def still_standing(state: State, runtime: Step) -> list[str]:
    """A reminder, in case a message that has left a placed order alone was meant for it."""
    order = None if state.get("draft") else awaited_order(state, runtime.context)
    return [voice_of(state, runtime).say("still_standing", number=order.number)] if order else []


def voice_of(state: State, runtime: Step) -> Voice:
    return Voice(state["language"], runtime.context.menu)


def saying(*sentences: str) -> State:
    return State(messages=[Message(role="bot", text="\n".join(sentences))]) if sentences else State()


def aside(state: State, update: State) -> Next:
    """Reply, then return to the draft if there is one."""
    update = State(focus=[], change=Change(intent="question")) | update
    return Command(goto="extract" if state.get("draft") else END, update=update)


def opening(state: State, draft: Draft) -> State:
    """Turn to a placed order. A new one that is under way waits meanwhile."""
    current = state.get("draft")
    return State(draft=draft, parked=current if current and current["action"] == "place" else state.get("parked"))


def closing(state: State, order: Order) -> State:
    return State(draft=state.get("parked"), parked=None, summary="", last_order=order.number)
