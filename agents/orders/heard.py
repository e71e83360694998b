"""A message, with all that is needed to make sense of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from agents.orders import schedule
from agents.orders.grammar.words import Token
from agents.orders.menu import Menu
from agents.orders.state import Draft, Item, Line, is_settled


@dataclass(frozen=True)
class Heard:
    text: str
    language: str
    menu: Menu
    now: datetime
    draft: Draft | None = None
    asked: str = ""  # the bot's previous reply
    focus: Sequence[str] = ()  # the dish that was just asked about
    placed: Draft | None = None  # with no draft, the order that was just placed and is still to come

    def tokens(self, text: str) -> list[Token]:
        return list(self.menu.tokenizer.tokens(text, self.language))

    def has_ordered(self, item: Item) -> bool:
        return not self.ordered.isdisjoint(item.skus)

    def in_focus(self) -> Item | None:
        """The dish that the message before asked about."""
        skus = [sku for sku in self.focus if sku in self.menu.dishes]
        return Item(said=self.menu.name(skus[0], self.language), skus=skus) if skus else None

    @property
    def lines(self) -> list[Line]:
        return self.draft["lines"] if self.draft else []

    @property
    def ordered(self) -> set[str]:
        return {sku for line in self.lines for sku in line["skus"]}

    @property
    def options(self) -> list[str]:
        """The dishes of the bot's question "which one?"."""
        return next((line["skus"] for line in self.lines if len(line["skus"]) > 1), [])

    @property
    def is_asking_about_a_dish(self) -> bool:
        return not all(line["quantity"] and is_settled(line) for line in self.lines)

    @property
    def agreed_time(self) -> str:
        return self.draft["time"].get("at", "") if self.draft else ""

    @property
    def agreed_hour(self) -> int:
        """On the 12-hour clock; 0 if there is none."""
        return (schedule.moment_of(self.agreed_time, self.now).hour % 12 or 12) if self.agreed_time else 0

    @property
    def is_complete(self) -> bool:
        known = self.draft and self.draft["address"] and self.agreed_time and self.lines and not self.draft["held"]
        return bool(known) and not self.is_asking_about_a_dish

    @property
    def figures(self) -> set[int]:
        """The draft's quantities and its hour, which a bare number may be correcting."""
        return {self.agreed_hour, *(line["quantity"] for line in self.lines)}
