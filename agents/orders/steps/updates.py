"""What the steps read from the state, and the updates that several of them make."""

from collections.abc import Sequence
from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import Command as Goto

from agents.core.settings import now
from agents.orders import store
from agents.orders.commands import Ask, CallStaff, Chat, Command, Refer
from agents.orders.context import OrderContext
from agents.orders.schema import OPEN, Order
from agents.orders.state import Message, State
from agents.orders.voice import Voice

OrderRuntime = Runtime[OrderContext]
NextStep = Goto[Any]


def step_for(commands: Sequence[Command], *, answered: bool = False) -> str:
    """The first step that has work to do. Questions are answered before the order is edited."""
    done = {command.do for command in commands}
    if not answered and done & {"off_topic", "other_customer"}:
        return "block"
    if not answered and any(isinstance(command, Ask | CallStaff | Chat) for command in commands):
        return "answer"
    if "list" in done:
        return "list_orders"
    return "find_order" if any(isinstance(command, Refer) for command in commands) else "extract"


def upcoming_order(state: State, context: OrderContext) -> Order | None:
    """The order that this conversation last wrote, if it is still to come."""
    number = state.get("last_order")
    orders = store.orders_of(context.customer, number=number) if number else []
    return next((order for order in orders if order.status in OPEN and order.deliver_at > now()), None)


def order_reminder(state: State, runtime: OrderRuntime) -> list[str]:
    """Says that the placed order is unchanged, in case the message was meant to change it."""
    order = None if state.get("draft") else upcoming_order(state, runtime.context)
    return [voice_of(state, runtime).say("still_standing", number=order.number)] if order else []


def voice_of(state: State, runtime: OrderRuntime) -> Voice:
    return Voice(state.get("language", runtime.context.language), runtime.context.menu)


def saying(*sentences: str) -> State:
    text = "\n".join(filter(None, sentences))
    return State(messages=[Message(role="bot", text=text)]) if text else State()


def draft_closed(state: State) -> State:
    """Clears the draft. If a new order was parked, it becomes the draft again."""
    return State(draft=state.get("parked"), parked=None, pending=[], question=None, summary="", focus=[])
