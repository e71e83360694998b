"""A customer's conversation: what pages and commands call."""

import unicodedata
from collections.abc import Sequence
from typing import Any, cast

from langgraph.types import Command as Resume

from agents.core import conversations
from agents.core.database import storage_errors
from agents.core.locales import Problem
from agents.core.runs import Run
from agents.core.settings import now
from agents.orders.commands import Command, dumped
from agents.orders.context import OrderContext
from agents.orders.graph import AGENT
from agents.orders.menu import Menu
from agents.orders.schema import Customer
from agents.orders.state import CustomerTurn, Message, State
from agents.orders.understanding.message import understand
from agents.orders.understanding.situation import Situation
from agents.orders.upgrade import upgraded_fields
from agents.orders.view import View, view_of
from agents.orders.voice import Voice

MAX_MESSAGE = 1000  # characters


def recall(customer: Customer) -> State:
    """The conversation as it was left."""
    return _recall(_thread(customer))[0]


def view(customer: Customer, menu: Menu, language: str) -> View:
    state, voice = recall(customer), Voice(language, menu)
    return view_of(state | upgraded_fields(state, voice), voice)


def turn(context: OrderContext, text: str, *, commands: Sequence[Command] = (), seen: str | None = None) -> Run:
    """The run that answers a typed message, or a tap with its `commands`. `seen` is that of the view on screen."""
    if len(text) > MAX_MESSAGE:
        raise Problem("orders.problems.long_message", limit=MAX_MESSAGE)
    text = "".join(
        c for c in unicodedata.normalize("NFC", text) if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs")
    )
    if not (text := text.strip()):
        raise Problem("orders.problems.empty_message")
    thread, said = _thread(context.customer), CustomerTurn(text=text, commands=dumped(*commands), seen=seen)
    given: Any = State(turn=said, messages=[Message(role="customer", text=text)])
    if _recall(thread)[1]:
        given = Resume(resume=said)
    return Run(AGENT, given, context, title=f"{context.customer.name}: {text}", thread=thread)


def reply_of(run: Run) -> str:
    return str(run.state["messages"][-1]["text"])


def warm_up(menu: Menu, language: str) -> None:
    """Load a language's grammar and models, so that the first message does not wait for them."""
    understand(Situation("1 a 2", language, menu, now()))


def forget(customer: Customer) -> None:
    """Start the conversation afresh. Orders stay."""
    with storage_errors():
        conversations.checkpointer().delete_thread(_thread(customer))


def _thread(customer: Customer) -> str:
    return conversations.thread(customer.company_id, f"orders:{customer.id}")


def _recall(thread: str) -> tuple[State, bool]:
    """The state, and whether the graph is paused at its interrupt."""
    with storage_errors():
        snapshot = AGENT.with_memory().get_state({"configurable": {"thread_id": thread}})
    return cast(State, snapshot.values), bool(snapshot.interrupts)
