"""The commands: the one interface between understanding a message and acting on it.

Both engines emit them, and so do the page's buttons. None has a place for a customer, a price or a total.
`prompts.PROMPT` describes them to a model, which is not offered the fields that are marked `SkipJsonSchema`.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pydantic.json_schema import SkipJsonSchema

from agents.orders.menu import Amount

Part = Literal["morning", "noon", "afternoon", "evening", "night"]
Topic = Literal["menu", "price", "off_menu", "total", "hours", "delivery", "help", "allergy", "other"]


class _Command(BaseModel):
    model_config = ConfigDict(extra="forbid")
    do: str  # first, as some servers make a model write the fields in their order


class _Options(_Command):
    options: list[str] = []
    no: list[str] = []
    extra: list[str] = []
    light: list[str] = []
    note: str = ""  # a wish that no option covers

    @property
    def amounts(self) -> dict[str, Amount]:
        named: dict[Amount, list[str]] = {"with": self.options, "no": self.no, "extra": self.extra, "light": self.light}
        return {sku: amount for amount, skus in named.items() for sku in skus}


def option_fields(amounts: dict[str, Amount]) -> dict[str, Any]:
    """The reverse of `amounts`: `Add(dish="pizza", **option_fields({"olives": "no"}))`."""
    fields: dict[str, list[str]] = {}
    for sku, amount in amounts.items():
        fields.setdefault("options" if amount == "with" else amount, []).append(sku)
    return fields


class _OnLine(_Command):
    """A command for a line of the draft, named by its number or by its dish. With neither, it is the only line."""

    line: int = 0
    dish: str = ""


class _Counted(_Command):
    dish: str
    quantity: int = 1


class Add(_Options, _Counted):
    do: Literal["add"] = "add"


class Remove(_OnLine):
    do: Literal["remove"] = "remove"
    quantity: int = 0  # 0 for all


class SetQuantity(_OnLine):
    do: Literal["quantity"] = "quantity"
    quantity: int
    more: SkipJsonSchema[bool] = False  # on top of what the line has


class SetOptions(_Options, _OnLine):
    """With a quantity, it splits the line and changes only that many."""

    do: Literal["options"] = "options"
    quantity: int = 0
    clear: list[str] = []  # option ids, or words of the note, to take back


class Swap(_OnLine):
    """Turns a line, or `quantity` of it, into another dish."""

    do: Literal["swap"] = "swap"
    into: str
    quantity: int = 0
    makes: SkipJsonSchema[int] = 0  # the new dish's quantity, if it differs


class SetSlot(_Command):
    """`value` is copied from the message. A note is for the whole order."""

    do: Literal["address", "phone", "note", "allergy"]
    value: str


class SetService(_Command):
    do: Literal["pickup", "delivery"]


class SetTime(_Command):
    """Only what the message gives."""

    do: Literal["time"] = "time"
    day: str = ""  # YYYY-MM-DD
    hour: int | None = None
    minute: int = 0
    exact: SkipJsonSchema[bool] = False  # on the 24-hour clock, unlike a bare "at 7"
    part: Part | None = None
    minutes_from_now: int | None = None
    minutes_later: int | None = None  # than the agreed time
    asap: bool = False
    vague: SkipJsonSchema[bool] = False

    @property
    def has_clock(self) -> bool:
        """Whether it is more than a day or a part of one."""
        return self.asap or any(each is not None for each in (self.hour, self.minutes_from_now, self.minutes_later))


class Refer(_Command):
    """Turns to placed orders. The commands after `change` edit that order; those after `new` start another."""

    do: Literal["change", "cancel", "list", "repeat", "same_address", "new"]
    orders: list[int] = []  # their numbers, if known
    # The other ways to point to orders are for the built-in engine: a model is shown the orders, and gives numbers.
    which: SkipJsonSchema[Literal["all", "last"] | None] = None
    but: SkipJsonSchema[list[int]] = []
    dishes: SkipJsonSchema[list[str]] = []
    hour: SkipJsonSchema[int | None] = None


class Respond(_Command):
    """`confirm` is a bare yes, `hesitate` a yes with more. `discard` gives up the draft; `keep` is "don't cancel"."""

    do: Literal["confirm", "decline", "discard", "keep", "wait", "hesitate"]


class Choose(_Command):
    """Presses a button of the open question, counted from 1."""

    do: Literal["choose"] = "choose"
    button: int


class Ask(_Command):
    """For code or staff to answer."""

    do: Literal["ask"] = "ask"
    topic: Topic
    dishes: list[str] = []
    words: str = ""


class CallStaff(_Command):
    do: Literal["staff"] = "staff"


class Chat(_Command):
    do: Literal["greeting", "thanks", "off_topic", "other_customer"]


Edit = Add | Remove | SetQuantity | SetOptions | Swap | SetSlot | SetService | SetTime
Doubt = Literal["which", "off_menu", "nearest", "how_many", "meant", "add_or_swap", "unclear", "left_out"]


class Clarify(_Command):
    """Asks about the customer's `words`. Each choice is a button that does that edit."""

    do: Literal["clarify"] = "clarify"
    about: Doubt
    words: str
    choices: list[Annotated[Edit, Field(discriminator="do")]] = []
    quantity: SkipJsonSchema[int] = 0  # of a dish that the menu lacks, for the one that is ordered in its place


Command = Annotated[Edit | Clarify | Refer | Respond | Choose | Ask | CallStaff | Chat, Field(discriminator="do")]
_COMMANDS: TypeAdapter[list[Command]] = TypeAdapter(list[Command])


def dumped(*commands: Command) -> list[dict[str, Any]]:
    """As plain JSON, for a button or a stored conversation."""
    return [{"do": command.do} | command.model_dump(exclude_defaults=True) for command in commands]


def loaded(commands: list[dict[str, Any]]) -> list[Command]:
    return _COMMANDS.validate_python(commands)
