"""Which of the menu's dishes and options a mention means, and how many, given all that is around it."""

from collections.abc import Iterator, Sequence
from typing import Any

from agents.orders.commands import Add, Clarify, Command, SetOptions, option_fields
from agents.orders.menu import Amount
from agents.orders.understanding.classifier import has_encoder, vector_of
from agents.orders.understanding.mentions import Mention, Wish
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import has

_LIKENESS_MARGIN = 0.12  # by which the most similar dish must lead the next


class Resolver:
    def __init__(self, mentions: Sequence[Mention], clauses: Sequence[Clause], situation: Situation) -> None:
        self.mentions, self.clauses, self.situation = mentions, clauses, situation
        self.tokens = [token for clause in clauses for token in clause.tokens]
        self._names, self._menu = situation.names, situation.menu

    def dishes(self, mention: Mention, like: Sequence[str] = ()) -> list[str]:
        """The dishes that it can mean, narrowed by the bot's question, its wishes, the order and other mentions."""
        if mention.dish is None:
            return []
        dishes = _among(list(mention.dish.dishes), self.situation.offered_dishes)
        wishes = [wish.words for wish in mention.wishes if not wish.name.options]
        for words in [*wishes, *(token.text for token in mention.other_foods)]:
            holding = [sku for sku in dishes if self._is_in_name(words, sku)]
            dishes = self._names.variants(dishes, words) or holding or dishes
        if mention.role != "instead":
            dishes = _among(dishes, self.situation.ordered)
        if len(dishes) > 1 and not mention.dish.is_a("whole_dish"):  # "a beef pho and a chicken"
            others = [each.dish for each in self.mentions if each.dish and each is not mention]
            around = [*like, *(sku for name in others for sku in name.dishes[:1])]
            words_around = {key for sku in around for key in self._names.words("dish", sku)}
            words_around -= self._names.keys(mention.dish.text)
            shared = {sku: len(words_around & self._names.words("dish", sku)) for sku in dishes if sku not in around}
            dishes = _among(dishes, [sku for sku in shared if shared[sku] == max(shared.values()) > 1])
        return dishes

    def ordered(self, mention: Mention) -> list[str]:
        """Those of its dishes that the order holds."""
        return [] if mention.other_foods else [sku for sku in self.dishes(mention) if sku in self.situation.ordered]

    def said(self, mention: Mention) -> str:
        assert mention.dish
        if not mention.dish.text:  # the dish was only implied
            return self._menu.name(mention.dish.dishes[0], self.situation.language)
        return self.situation.text[mention.dish.start : mention.dish.end]

    def unclear(self, mention: Mention) -> Command:
        return Clarify(about="unclear", words=mention.clause.quote(self.situation.text))

    @property
    def people(self) -> int:
        """How many "each" means: as many as are named, or as the largest count."""
        counts = [
            *(mention.quantity for mention in self.mentions),
            *(line["quantity"] for line in self.situation.lines),
        ]
        named = (token.number for token in self.tokens if token.role == "people" and token.number)
        return next(named, max(counts, default=0))

    def quantity(self, mention: Mention) -> int:
        """How many to add; 0 if the bot must ask. With no count, the quantity in the bot's last question holds."""
        count, dish = mention.count, mention.dish
        if not (count and dish):
            offered = (each.quantity for each in self.situation.offered if isinstance(each, Add))
            return next(offered, self.situation.off_menu_quantity or 1)
        near = [token for token in mention.clause.tokens if token.start < max(dish.end + 6, count.end + 2)]
        if has(near, "per_head") and mention.quantity < 3:
            return mention.quantity * self.people if self.people > mention.quantity else 0
        return mention.quantity

    def options(self, wishes: Sequence[Wish], sku: str) -> dict[str, Any]:
        """As a command's fields. A wish that no option covers is a note."""
        chosen: dict[str, Amount] = {}
        notes = []
        for wish in wishes:
            options, amount = self._options_meant(wish, sku)
            if len(options) == 1 or amount == "no":
                chosen |= dict.fromkeys(options, amount)
            if not options and not (amount == "with" and self._is_in_name(wish.name.text, sku)):
                notes.append(wish.words)
        return option_fields(chosen) | ({"note": ", ".join(dict.fromkeys(notes))} if notes else {})

    def open_options(self, wishes: Sequence[Wish], sku: str) -> Iterator[Command]:
        """A question for each wish that fits several options."""
        for wish in wishes:
            options, amount = self._options_meant(wish, sku)
            if len(options) > 1 and amount != "no":
                choices = [SetOptions(dish=sku, **option_fields({option: amount})) for option in options]
                yield Clarify(about="which", words=wish.words, choices=list(choices))

    def variant(self, sku: str, wishes: Sequence[Wish]) -> str:
        """The dish that a wish makes of this one, on a menu that lists "Latte (L)" or "Diet Coke" apart."""
        uncovered = [wish for wish in wishes if not self._options_meant(wish, sku)[0]]
        found = (each for wish in uncovered for each in self._names.variants([sku], wish.words))
        return next((each for each in found if each != sku), "")

    def most_alike(self, sku: str) -> str:
        """The dish of the order that this one would replace: a tea the coke, not the burger. Empty if unclear."""
        ordered = [each for each in self.situation.ordered if each in self._menu.dishes]
        if len(ordered) < 2:
            return next(iter(self.situation.ordered), "")
        first, second = sorted(ordered, key=lambda other: -self._likeness(sku, other))[:2]
        return first if self._likeness(sku, first) > self._likeness(sku, second) + _LIKENESS_MARGIN else ""

    def _likeness(self, sku: str, other: str) -> float:
        name, other_name = (self._menu.name(each, self.situation.language).lower() for each in (sku, other))
        is_same_kind = self._menu.dishes[sku].category == self._menu.dishes[other].category != ""
        cosine = float(vector_of(name) @ vector_of(other_name)) if has_encoder() else 0
        return is_same_kind + 0.3 * len(self._names.keys(name) & self._names.keys(other_name)) + cosine

    def _options_meant(self, wish: Wish, sku: str) -> tuple[list[str], Amount]:
        """The options that a wish fits, and its amount. That may be part of an option's name, as in "No ice"."""
        dish = self._menu.dishes.get(sku)
        options = [each for each in wish.name.options if not sku or (dish and each in dish.options)]
        named = [each for each in options if wish.amount in self._names.words("option", each)]
        return (named, "with") if named and not wish.name.is_a("whole_option") else (options, wish.amount)

    def _is_in_name(self, words: str, sku: str) -> bool:
        return self._names.keys(words) <= self._names.words("dish", sku)


def _among(dishes: list[str], preferred: Sequence[str]) -> list[str]:
    return [sku for sku in dishes if sku in preferred] or dishes
