"""What a message says of one dish: its count and its wishes. `grouping` finds them."""

from dataclasses import dataclass, field

from agents.orders.menu import Amount
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.tokens import Token


@dataclass(eq=False)
class Wish:
    name: Token
    amount: Amount
    words: str  # as the customer put it, for a note


@dataclass(eq=False)
class Mention:
    """One dish as a message speaks of it. With no dish, it is about one that the order already has."""

    clause: Clause
    count: Token | None = None
    dish: Token | None = None
    wishes: list[Wish] = field(default_factory=list)
    other_foods: list[Token] = field(default_factory=list)  # food that is not in the dish's name: "chicken" burger
    parts: list["Mention"] = field(default_factory=list)  # "two teas, one with ice"

    @property
    def role(self) -> str:
        return self.dish.role if self.dish else self.count.role if self.count else "want"

    @property
    def quantity(self) -> int:
        return (self.count.number or 0) if self.count else 0

    @property
    def is_ordered(self) -> bool:
        return self.role not in ("passing", "asked", "drop")

    @property
    def says_what_is_wanted(self) -> bool:
        is_counted = self.count is not None and self.count.role != "drop"
        return self.is_ordered and (is_counted or any(wish.name.role != "passing" for wish in self.wishes))
