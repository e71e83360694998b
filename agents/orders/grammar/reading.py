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
    speech: Speech = field(default_factory=Speech)
    items: list[Item] = field(default_factory=list)
    asked: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    meant: list[Mention] = field(default_factory=list)  # the mentions that were ordered or asked about
    passing: list[Mention] = field(default_factory=list)  # and those that were neither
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

    def take_up(self, mention: Mention) -> Item:
        """A dish that came up in passing turns out to be what a later "it" is about."""
        self.passing.remove(mention)
        self.meant.append(mention)
        self.items.append(mention.item)
        return mention.item
