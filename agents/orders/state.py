"""The draft order, and what else the graph keeps between turns.

Everything that is kept is plain JSON, so that any later release can open it.
"""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from langgraph.channels import UntrackedValue

from agents.orders.commands import Command, Part
from agents.orders.menu import Amount
from agents.orders.schema import Order

KEPT_MESSAGES = 30
MAX_QUANTITY = 50  # of one dish
MAX_LINES = 30
MAX_TEXT = 200  # characters of an address or a note

Action = Literal["place", "change", "cancel"]


class Line(TypedDict):
    id: int
    sku: str
    name: str  # for when the dish has left the menu
    quantity: int
    options: dict[str, Amount]
    note: str
    price: str  # of one, as quoted
    agreed: int  # how many of them come from the placed order, whose price holds


class TimeSlot(TypedDict, total=False):
    """What is known of the time."""

    day: str
    part: Part
    clock: str  # HH:MM
    at: str  # the timestamp, once it is settled
    asap: bool
    near: str  # the timestamp of a time that will not do, or is unsure: the bot offers the nearest that will


class Draft(TypedDict):
    key: str  # one for the draft's life, and written at most once
    action: Action
    orders: list[list[int]]  # the number and version of each order to change or cancel
    lines: list[Line]
    pickup: bool | None
    address: str
    phone: str
    note: str
    allergies: str
    time: TimeSlot
    currency: str
    fee: str  # as quoted; empty until it is


class Button(TypedDict):
    label: str
    commands: list[dict[str, Any]]


class Question(TypedDict):
    about: str
    text: str
    buttons: list[Button]
    yes: int  # the button that a typed yes presses, from 1; 0 for none
    no: int
    quantity: NotRequired[int]  # of a dish that the menu lacks


class Message(TypedDict):
    role: Literal["customer", "bot"]
    text: str


class CustomerTurn(TypedDict):
    text: str
    commands: list[dict[str, Any]]  # those of a tap; none for a typed message
    seen: str | None  # the question that was on the customer's screen; None where there is no screen


def transcript(messages: list[Message], more: list[Message]) -> list[Message]:
    """What several steps say in one turn becomes one reply."""
    for message in more:
        if messages and messages[-1]["role"] == message["role"] == "bot":
            messages = [*messages[:-1], Message(role="bot", text=f"{messages[-1]['text']}\n{message['text']}")]
        else:
            messages = [*messages, message]
    return messages[-KEPT_MESSAGES:]


class State(TypedDict, total=False):
    messages: Annotated[list[Message], transcript]
    language: str
    draft: Draft | None
    parked: Draft | None  # a new order, set aside while a placed one is changed or cancelled
    pending: list[Question]  # what must be answered before any summary
    question: Question | None  # what the last reply asked
    summary: str  # a fingerprint of the summary that awaits a yes
    focus: list[str]  # the dishes last added or asked about, for "make that two"
    last_order: int | None  # the order just written
    # These last for one turn, and are never stored.
    turn: Annotated[CustomerTurn, UntrackedValue]
    intent: Annotated[str, UntrackedValue]
    commands: Annotated[list[Command], UntrackedValue]
    before: Annotated[Draft | None, UntrackedValue]  # the draft as the message found it
    opened: Annotated[Draft, UntrackedValue]  # a placed order as it stands, if the message opened one
    order: Annotated[Order, UntrackedValue]
