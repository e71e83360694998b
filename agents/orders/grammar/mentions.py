"""Finds where a clause speaks of food ("two large pizzas"), and which of the menu's dishes that can be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from agents.orders.grammar.dishes import DishIndex
from agents.orders.grammar.words import EDIBLE, Token, at, has, is_content, is_count
from agents.orders.state import Item

_BEFORE_A_NAME = ("measure", "of", "the", "more", "fewer", "times", "praise", "wish")
_AFTER_A_NAME = ("edge", "fact", "and", "or", "polite", "thanks", "number", "into", "also", "instead", "wish")
_BEFORE_A_LATE_COUNT = ("times", "want", "into", "change", "only", "more", "fewer", "remove", "wish", "as_for")


@dataclass
class Mention:
    """Words that may name a dish. With their quantity, they stand at `start:end` of the clause."""

    start: int
    end: int
    words: Sequence[Token]
    item: Item
    count: Token | None = None
    measured: bool = False  # "a bowl of …" is food, whatever follows

    @property
    def whole(self) -> bool:
        return any(word.is_a("dish") and not word.is_a("mistyped") for word in self.words)

    @property
    def named(self) -> bool:
        """By its whole name, or by a word that only the menu knows: "the carbonara"."""
        return self.whole or (not self.item.guessed and any(word.kinds == {"part"} for word in self.words))

    @property
    def edible(self) -> bool:
        return self.measured or has(self.words, *EDIBLE)

    def take(self, count: Token) -> None:
        self.count, self.item.quantity, self.item.vague = count, count.number, count.number is None


def mentions(
    clause: Sequence[Token], typed: str, index: DishIndex, *, modifiers_follow: bool
) -> tuple[list[Mention], list[Mention]]:
    """The mentions of food, and those of a mere style ("spicy")."""
    foods: list[Mention] = []
    styles = []
    for start, end in _names(clause):
        back = start - 1
        while at(clause, back).is_a(*_BEFORE_A_NAME) and not is_count(clause[back]):
            back -= 1
        back -= at(clause, back).is_a("style") and at(clause, back + 1).is_a("measure")  # "two big bottles of…"
        counted = is_count(at(clause, back))
        item = _item(list(clause[start:end]), typed, index, counted=counted, modifiers_follow=modifiers_follow)
        mention = Mention(back if counted else start, end, clause[start:end], item)
        mention.measured = has(clause[back + 1 : start], "portion")
        if counted:
            mention.take(clause[back])
        if not item.said:
            styles.append(mention)
        elif mention.edible or _stands_for_a_dish(mention, clause, foods):
            foods.append(mention)
    _count_from_behind(foods, clause)
    return foods, styles


def _names(clause: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Runs of content words, cut so that each holds one dish. "A salami pizza" stays whole, to be asked about."""
    for content, group in groupby(range(len(clause)), lambda position: is_content(clause[position])):
        if content:
            run = list(group)
            dishes = [position for position in run if clause[position].is_a("dish")]
            counted = is_count(at(clause, run[0] - 1)) or is_count(at(clause, run[0] - 2))
            compound = counted and len(dishes) == 2 and dishes[1] - dishes[0] == 1
            cuts = [] if compound else [position + 1 for position in dishes[:-1]]
            yield from pairwise([run[0], *cuts, run[-1] + 1])


def _stands_for_a_dish(mention: Mention, clause: Sequence[Token], earlier: list[Mention]) -> bool:
    """Unknown words are taken for a dish only where one is expected: "two pizzas and a …"."""
    lead, tail, opening = at(clause, mention.start - 1), at(clause, mention.end), clause[: mention.start]
    listed = lead.is_a("and", "or") and bool(earlier) and earlier[-1].end == mention.start - 1
    if len(mention.words) > 5 or not tail.is_a(*_AFTER_A_NAME, *["filler"] * bool(mention.count)):
        return False
    if mention.count is None:
        return listed or (lead.is_a("more", "remove", "have") and not has(clause, "question", "not"))
    opens = all(token.is_a("and", "also", "filler", "yes", "okay", "fact") for token in opening)
    sure = not mention.count.is_a("article", "few") or has(opening, "and", "also")
    return listed or lead.is_a("want", "more", "into") or (opens and sure)


def _item(words: list[Token], typed: str, index: DishIndex, *, counted: bool, modifiers_follow: bool) -> Item:
    def text(some: Sequence[Token]) -> str:
        return typed[some[0].start : some[-1].end]

    dishes = [word for word in words if word.is_a("dish")]
    if words == dishes and (same := [sku for sku in dishes[0].skus if all(sku in dish.skus for dish in dishes)]):
        return Item(said=text(words), skus=same)

    # Chatter runs on after a dish and, where no quantity sets it off, before it too.
    wishes = []
    if known := [position for position, word in enumerate(words) if word.kinds]:
        trailing = words[known[-1] + 1 :] if dishes else []
        wishes = [text(trailing)] if modifiers_follow and 0 < len(trailing) <= 2 else []
        words = words[0 if counted else known[0] : len(words) - len(trailing)]

    # "Large" may be part of a name on this menu, or else a wish.
    unstyled = [word for word in words if word.is_a("dish") or not word.is_a("style")]
    for name in words, unstyled:
        if skus := list(dishes[0].skus) if len(dishes) == 1 and name == dishes else index.having(name):
            generic = not dishes and all(word.is_a("food", "topping", "style") for word in name)
            guessed = generic and len(skus) == 1 and not index.is_head(text(name), skus[0])  # "milk" for milk tea
            note = ", ".join([*(text([word]) for word in words if word not in name), *wishes])
            return Item(said=text(name), skus=skus, guessed=guessed, note=note)
    if not unstyled:
        return Item(note=text(words))
    # Where modifiers stand, a topping makes another dish ("egg pizza"). On the other side it is a wish.
    extras = [word for word in words if word not in dishes]
    unmodified = [words[-1] if modifiers_follow else words[0]] == dishes
    if unmodified and all(word.is_a("topping", "style") for word in extras):
        return Item(said=text(dishes), skus=list(dishes[0].skus), note=text(extras))
    nearest = [sku for dish in dishes for sku in dish.skus] or index.nearest(text(unstyled))
    return Item(said=text(unstyled), skus=nearest, guessed=True)


def _count_from_behind(foods: list[Mention], clause: Sequence[Token]) -> None:
    """Quantities that follow their dishes: "dumplings x2", 炒饭两份可乐一瓶."""

    def late_count(mention: Mention) -> int | None:
        position = mention.end
        while at(clause, position).is_a(*_BEFORE_A_LATE_COUNT) or at(clause, position).text in ("-", ":"):
            position += 1
        return position if is_count(at(clause, position)) and not clause[position].is_a("article") else None

    for first in (number for number, mention in enumerate(foods) if mention.count is None):
        # A number between two dishes belongs to the first only if the list ends in a number too.
        chain = [(foods[first], late_count(foods[first]))]
        for mention in foods[first + 1 :]:
            if mention.start != chain[-1][1]:
                break
            chain.append((mention, late_count(mention)))
        for mention, position in chain if chain[-1][1] is not None else ():
            assert position is not None
            mention.start = clause.index(mention.words[0])
            mention.take(clause[position])
            mention.end = position + 1 + at(clause, position + 1).is_a("measure")
