"""Finds where a clause speaks of food ("two large pizzas"), and which of the menu's dishes that can be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Literal

from agents.core.locales import grammar
from agents.orders.grammar.words import (
    EDIBLE,
    Clause,
    Token,
    at,
    has,
    is_content,
    is_count,
    is_phrase,
    is_unknown,
    quote,
    unknown,
)
from agents.orders.heard import Heard
from agents.orders.state import Item

# "aside" is mere talk of a dish, and "not" turns one down, as in "chicken, not beef".
Verb = Literal["", "want", "add", "only", "swap", "remove", "not", "ask", "aside"]
_SYLLABLE = 5  # letters at most
_LONGEST_NAME = 5  # words, of a dish that is not on the menu
_BEFORE_A_NAME = ("measure", "of", "the", "more", "fewer", "times", "praise", "wish")
_AFTER_A_NAME = ("edge", "fact", "and", "or", "polite", "thanks", "number", "into", "also", "instead", "wish")
_BEFORE_A_LATE_COUNT = ("times", "want", "into", "change", "only", "more", "fewer", "remove", "wish", "as_for")


@dataclass(eq=False)
class Mention:
    """Words that may name a dish. With their quantity, they stand at `start:end` of the clause."""

    clause: Clause
    start: int
    end: int
    words: Clause
    item: Item
    count: Token | None = None
    measured: bool = False  # "a bowl of …" is food, whatever follows
    before: Clause = field(default_factory=list)  # the words since the mention before
    after: Clause = field(default_factory=list)  # and up to the next
    verb: Verb = ""
    chatty: bool = False  # the rest of its clause has words that nobody knows

    @property
    def whole(self) -> bool:
        return any(word.is_a("dish") and not word.is_a("mistyped") for word in self.words)

    @property
    def named(self) -> bool:
        """By its whole name, or by a word that only the menu knows: "the carbonara"."""
        return self.whole or (not self.item.guessed and any(word.kinds == {"part"} for word in self.words))

    @property
    def fits(self) -> bool:
        """Whether it can be something on the menu, without guessing."""
        return bool(self.item.skus) and not self.item.guessed

    @property
    def edible(self) -> bool:
        return self.measured or has(self.words, *EDIBLE)

    @property
    def counted(self) -> bool:
        """By more than "a"."""
        return self.count is not None and not self.count.is_a("article")

    @property
    def is_bare(self) -> bool:
        return not (self.verb or self.counted)

    @property
    def is_delivered(self) -> bool:
        """An address or a time comes next."""
        return has(self.after[: 1 + has(self.after[:1], "into")], "fact")

    @property
    def stands_out(self) -> bool:
        """Whether it is more than a chance syllable that is also a word for food."""
        first = self.words[0]
        return has(self.before[-1:], "and", "the", "want") or is_phrase(first) or len(first.text) > _SYLLABLE

    def take(self, count: Token) -> None:
        self.count, self.item.quantity, self.item.vague = count, count.number, count.number is None


def mentions(clause: Clause, heard: Heard) -> tuple[list[Mention], list[Mention]]:
    """The mentions of food, and those of a mere style ("spicy")."""
    foods: list[Mention] = []
    styles = []
    for start, end in _names(clause):
        mention = _mention(clause, start, end, heard)
        if not mention.item.said:
            styles.append(mention)
        elif mention.edible or _stands_for_a_dish(mention, foods):
            foods.append(mention)
    _count_from_behind(foods, clause)
    edges = [0, *(edge for mention in foods for edge in (mention.start, mention.end)), len(clause)]
    gaps = [clause[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for mention, (before, after) in zip(foods, pairwise(gaps), strict=True):
        mention.before, mention.after = before, after
    return foods, styles


def _mention(clause: Clause, start: int, end: int, heard: Heard) -> Mention:
    """A name, with the quantity that stands before it."""
    words, place = clause[start:end], _count_before(clause, start)
    counted = is_count(at(clause, place))
    mention = Mention(clause, place if counted else start, end, words, _item(words, heard, counted=counted))
    mention.measured = has(clause[place + 1 : start], "portion")
    if counted:
        mention.take(clause[place])
    if _may_count_pieces(mention, heard) or (has(words[:1], "numbered") and not counted):
        mention.item.quantity, mention.item.vague = None, True  # are "four cheese pizzas" one or four?
    return mention


def _count_before(clause: Clause, start: int) -> int:
    """Where the quantity of a name would stand."""
    place = start - 1
    while at(clause, place).is_a(*_BEFORE_A_NAME) and not is_count(clause[place]):
        place -= 1
    word, before = at(clause, place), at(clause, place - 1)
    sized = word.is_a("style") and at(clause, place + 1).is_a("measure")  # "two big bottles of…"
    wanting = word.is_a("want") and before.is_a("number") and at(clause, place - 2).is_a("edge", "and")
    return place - 1 if sized or wanting else place  # "three want burgers"


def _may_count_pieces(mention: Mention, heard: Heard) -> bool:
    """Of "Wings (6 pcs)", "12 wings" may be two boxes."""
    item = mention.item
    if not (item.skus and item.quantity) or item.quantity < 2 or mention.measured or any(map(str.isdigit, item.said)):
        return False
    return 1 < heard.menu.index.pieces(item.skus[0]) <= item.quantity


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


def _stands_for_a_dish(mention: Mention, earlier: list[Mention]) -> bool:
    """Unknown words are taken for a dish only where one is expected: "two pizzas and a …"."""
    clause, count = mention.clause, mention.count
    lead, tail, opening = at(clause, mention.start - 1), at(clause, mention.end), clause[: mention.start]
    if len(mention.words) > _LONGEST_NAME or not (tail.is_a(*_AFTER_A_NAME) or (count and tail.is_a("filler"))):
        return False
    if lead.is_a("and", "or") and earlier and earlier[-1].end == mention.start - 1:
        return True
    if unknown(clause) > len(mention.words):  # "I've got 2 exams to study for"
        return bool(count) and lead.is_a("want") and is_phrase(lead)
    if count is None:
        return lead.is_a("more", "remove", "have") and not has(clause, "question", "not")
    opens = all(token.is_a("and", "also", "filler", "yes", "okay", "fact") for token in opening)
    if count.is_a("article", "few") and not (has(opening, "and", "also") or has(clause, "fact", "polite")):
        return lead.is_a("more") or (lead.is_a("want") and is_phrase(lead))  # not "I need a break"
    return opens or lead.is_a("want", "more", "into")


def _item(words: Clause, heard: Heard, *, counted: bool) -> Item:
    index, modifiers_follow = heard.menu.index, grammar("orders", heard.language)["modifiers_follow"]

    def text(some: Sequence[Token]) -> str:
        return quote(heard.text, some)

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
        count, following = at(clause, position), at(clause, position + 1)
        return position if is_count(count) and not (count.is_a("article") or is_unknown(following)) else None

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
