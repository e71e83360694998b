"""What has been made of a message's dishes so far, as its clauses are read one after another."""

from dataclasses import dataclass, field

from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.talk import Speech
from agents.orders.heard import Heard
from agents.orders.state import Item


@dataclass
class Reading:
    heard: Heard
    heads: int | None  # how many are eating, if the message says
    moves_address: bool
    speech: Speech = field(default_factory=Speech)
    items: list[Item] = field(default_factory=list)
    asked: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    meant: list[Mention] = field(default_factory=list)  # the mentions that were ordered or asked about
    passing: list[Mention] = field(default_factory=list)  # and those that were neither
    refused: int | None = None  # the 2 of "3 rather than 2"
    correcting: bool = False  # after "no wait" or "actually", a dish that is repeated is corrected, not added
    rethinking: bool = False  # after "on second thoughts", a new dish takes the place of an old one

    @property
    def last(self) -> Item | None:
        return self.items[-1] if self.items else None

    @property
    def outcome(self) -> str:
        """Differs after any clause that has had an effect."""
        return repr((self.items, self.asked, self.notes, self.unclear))

    def holds(self, item: Item) -> bool:
        return any(item is other for other in self.items)

    def drop(self, item: Item) -> None:
        self.items[:] = [other for other in self.items if other is not item]

    def count_per_head(self, item: Item) -> None:
        """In "three burgers, and a tea each" there are three people, unless the message counts them."""
        others = [each.quantity or 1 for each in self.items if each is not item]
        others = others or [line["quantity"] for line in self.heard.lines]
        heads = self.heads or (others[0] if len(others) == 1 and others[0] > 1 else None)
        item.quantity, item.vague = heads and heads * (item.quantity or 1), not heads

    def take_up(self, mention: Mention) -> Item:
        """A dish that came up in passing, or in a question, turns out to be what a later "it" or "two" orders."""
        if mention in self.passing:
            self.passing.remove(mention)
            self.meant.append(mention)
        mention.item = mention.item.model_copy()  # the question still stands
        self.items.append(mention.item)
        return mention.item
