"""A message, with the menu, the order and the bot's last question, which are needed to understand it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from agents.orders.commands import Add, Command, loaded
from agents.orders.menu import Menu
from agents.orders.state import Draft, Line, Question
from agents.orders.understanding.menu_names import MenuNames, names_of


@dataclass(frozen=True)
class Situation:
    text: str
    language: str
    menu: Menu
    now: datetime
    draft: Draft | None = None
    placed: Draft | None = None  # with no draft, the order that was just placed and is still to come
    question: Question | None = None  # what the bot asked last
    focus: Sequence[str] = ()  # the dishes that the last turn added or answered about

    @property
    def names(self) -> MenuNames:
        return names_of(self.menu, self.language)

    @property
    def order(self) -> Draft | None:
        """The order that a correction would be about."""
        return self.draft or self.placed

    @property
    def is_cancelling(self) -> bool:
        return self.draft is not None and self.draft["action"] == "cancel"

    @property
    def lines(self) -> list[Line]:
        return self.order["lines"] if self.order else []

    @property
    def ordered(self) -> list[str]:
        return list(dict.fromkeys(line["sku"] for line in self.lines))

    @property
    def asked(self) -> str:
        return self.question["about"] if self.question else ""

    @property
    def offered(self) -> list[Command]:
        """What the buttons of the bot's question would do."""
        buttons = self.question["buttons"] if self.question else []
        return [command for button in buttons for command in loaded(button["commands"])]

    @property
    def offered_dishes(self) -> list[str]:
        return list(dict.fromkeys(command.dish for command in self.offered if isinstance(command, Add)))

    @property
    def off_menu_quantity(self) -> int:
        """How many were wanted of a dish that the menu lacks, if the bot has just said so."""
        return self.question.get("quantity", 0) if self.question else 0
