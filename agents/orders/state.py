"""What a message asks for, the draft that it changes, and what the graph keeps between turns.

Everything that is kept is plain JSON, so that any later release can open it.
"""

from typing import Annotated, Any, Literal, TypedDict

from langgraph.channels import UntrackedValue
from pydantic import BaseModel, ConfigDict, Field

from agents.orders.schema import Order

Intent = Literal[
    "order",
    "change_order",
    "cancel_order",
    "list_orders",
    "question",
    "greeting",
    "thanks",
    "yes",
    "no",
    "wait",
    "discard",
    "other_customer",
    "off_topic",
]
Topic = Literal["menu", "price", "hours", "delivery", "help", "staff"]
Which = Literal["", "mine", "last", "all", "new"]
Part = Literal["morning", "noon", "afternoon", "evening", "night"]
KEPT_MESSAGES = 30
MAX_QUANTITY = 50  # of one dish
MAX_LINES = 30
MAX_TEXT = 200  # characters of an address or a note


def _at_most(count: int) -> Any:
    """Bounds a model's list, as small ones otherwise recite the menu until they time out."""
    return Field(json_schema_extra={"maxItems": count})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # an answer that names a price or a customer is thrown out whole


class Item(_Strict):
    """One edit to the dishes."""

    action: Literal["set", "add", "remove", "swap", "add_or_swap", "only"] = "set"
    said: str = Field(default="", description="The customer's own words for the dish; empty if they name none")
    skus: Annotated[list[str], _at_most(6)] = Field(
        default=[], description="Every dish on the menu that those words can mean"
    )
    guessed: bool = Field(default=False, description="The menu has no such dish, and the skus are only the nearest")
    quantity: int | None = Field(default=None, description="Null if none is given")
    vague: bool = Field(default=False, description="The quantity is unclear, as in 'a few' or '2 or 3'")
    note: str = Field(default="", description="A wish about this dish, such as 'no onions'")
    replaces: Annotated[list[str], _at_most(3)] = Field(
        default=[], description="For swap: the skus of the dish that goes"
    )

    def overlaps(self, other: "Item") -> bool:
        return not set(self.skus).isdisjoint(other.skus)


class When(_Strict):
    """As much of a delivery time as one message gives."""

    day: str = Field(default="", description="YYYY-MM-DD, if the message names a day")
    hour: int | None = None
    minute: int = 0
    exact: bool = Field(default=False, description="The hour is on the 24-hour clock; false for a bare 'at 7'")
    part: Part | None = Field(default=None, description="The part of the day, if named")
    minutes_from_now: int | None = None
    minutes_later: int | None = Field(default=None, description="Moves the agreed time; negative for earlier")
    asap: bool = False
    vague: bool = Field(default=False, description="As in 'later' or 'between 6 and 7'")
    in_passing: bool = Field(default=False, description="It only came up in small talk, and may not be meant")

    @property
    def has_clock(self) -> bool:
        """Whether it is more than a day or a part of one."""
        return self.asap or any(each is not None for each in (self.hour, self.minutes_from_now, self.minutes_later))


class Change(_Strict):
    """What one message asks for. It has no place for a customer, a price or a total: code alone settles those."""

    intent: Intent
    items: Annotated[list[Item], _at_most(10)] = []
    address: str = Field(default="", description="Copied from the message")
    phone: str = Field(default="", description="Copied from the message")
    when: When | None = None
    note: str = Field(default="", description="A wish about the whole order, such as 'ring twice'")
    repeat: Literal["", "order", "address"] = Field(default="", description="What is to be the same as last time")
    order_number: int | None = None
    which: Which = Field(default="", description="How the message points to an order")
    choice: int | None = Field(default=None, description="Which of the offered options is picked, from 1")
    topics: Annotated[list[Topic], _at_most(3)] = Field(default=[], description="What the customer asks about")
    about: Annotated[list[Item], _at_most(4)] = Field(
        default=[], description="Dishes that are asked about, not ordered"
    )
    mentioned: Annotated[list[str], _at_most(4)] = Field(
        default=[], description="Dishes that come up in passing, and are not ordered"
    )
    unclear: Annotated[list[str], _at_most(4)] = Field(
        default=[], description="Parts of the request that fit nowhere above, copied"
    )

    @property
    def has_facts(self) -> bool:
        return any((self.items, self.address, self.phone, self.when, self.note, self.repeat, self.choice, self.unclear))


class Line(TypedDict):
    said: str
    skus: list[str]  # several while the dish is ambiguous
    guessed: bool  # the skus are only the nearest to an unknown dish
    quantity: int  # 0 while it must be asked
    note: str
    price: str  # as quoted; empty until the dish is known
    agreed: bool  # it comes from the placed order, whose price holds


def is_settled(line: Line) -> bool:
    return len(line["skus"]) == 1 and not line["guessed"]


class Slot(TypedDict, total=False):
    """What is known of the delivery time."""

    day: str
    part: Part
    clock: str  # HH:MM
    at: str  # the timestamp, once it is settled
    asap: bool
    in_passing: bool  # it only came up in small talk, and must be agreed to
    offer: str  # the timestamp that a yes would accept


class Draft(TypedDict):
    key: str  # one for the draft's life, and written at most once
    action: Literal["place", "change", "cancel"]
    orders: list[list[int]]  # the number and version of each order to change or cancel
    lines: list[Line]
    address: str
    phone: str
    note: str
    time: Slot
    currency: str
    held: dict[str, Any]  # an `Item` or a `Change` that waits to be told its dish or its order


def is_choosing_order(draft: Draft | None) -> bool:
    """Whether the bot has asked which placed order is meant."""
    return draft is not None and "intent" in draft["held"]


def is_drafting(draft: Draft | None) -> bool:
    """Whether dishes, an address and a time are being taken down."""
    return draft is not None and draft["action"] != "cancel" and not is_choosing_order(draft)


class Message(TypedDict):
    role: Literal["customer", "bot"]
    text: str


class Turn(TypedDict):
    text: str
    button: Literal["", "yes", "discard"]
    seen: str | None  # the summary that was on the customer's screen; None where there is no screen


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
    summary: str  # a fingerprint of the summary that awaits a yes
    focus: list[str]  # the dish last asked about, for "I'll take two"
    unanswered: list[str]  # words that the bot did not understand, and must ask about again before a summary
    last_order: int | None  # the order just written, for "make that three"
    # These last for one turn, and are never stored.
    turn: Annotated[Turn, UntrackedValue]
    intent: Annotated[Intent, UntrackedValue]
    change: Annotated[Change, UntrackedValue]
    heard: Annotated[str, UntrackedValue]  # the facts just taken down
    doubts: Annotated[list[str], UntrackedValue]  # questions that come before any summary
    order: Annotated[Order, UntrackedValue]
