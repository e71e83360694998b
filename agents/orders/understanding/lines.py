"""Turns a count or a wish for a dish that the order holds already into commands."""

from collections.abc import Iterator, Sequence
from typing import Any

from agents.orders.commands import Command, Remove, SetOptions, SetQuantity, Swap
from agents.orders.understanding.meanings import Meanings
from agents.orders.understanding.mentions import Mention, Wish
from agents.orders.understanding.tokens import has


def line_commands(mention: Mention, dishes: Sequence[str], meanings: Meanings) -> Iterator[Command]:
    """`dishes` are those that the mention names, if any. A command for no dish is asked about when it is applied."""
    tokens, ordered = mention.clause.tokens, meanings.situation.ordered
    is_for_all = has(tokens, "all", "each") and not dishes
    if is_for_all and has(tokens, "each") and not has(tokens, "per_head") and len(ordered) == 1:
        yield meanings.unclear(mention)  # "one of each", with only one dish in hand
        return
    targets = dishes or (ordered if is_for_all else _in_hand(mention, meanings))
    for sku in targets if is_for_all or len(targets) == 1 else [""]:
        yield from _edits(mention, sku, meanings)


def _in_hand(mention: Mention, meanings: Meanings) -> list[str]:
    """The dishes whose count is corrected, or else those that take the wish, and of them the one just spoken of."""
    situation, ordered = meanings.situation, meanings.situation.ordered
    replaced = [token.number for token in meanings.tokens if token.role == "replaced"]
    corrected = [line["sku"] for line in situation.lines if line["quantity"] in replaced]
    options = {sku for wish in mention.wishes for sku in wish.name.options}
    fitting = [
        sku for sku in ordered if sku in situation.menu.dishes and options & situation.menu.dishes[sku].options.keys()
    ]
    fitting = fitting or [sku for sku in ordered if meanings.variant(sku, mention.wishes)] or ordered
    return corrected or [sku for sku in fitting if sku in situation.focus] or fitting


def _edits(mention: Mention, sku: str, meanings: Meanings) -> Iterator[Command]:
    count, wishes = mention.count, mention.wishes
    if count and wishes and count.is_a("article"):  # "make it a large"
        count = None
    part = mention.quantity if count and wishes and (count.role == "part" or not mention.dish) else 0
    if not count and has(mention.clause.tokens, "someones"):  # "make his medium"
        part = 1
    if count and count.number is None and not wishes:
        yield meanings.unclear(mention)
    elif count and count.role == "drop" and not part:
        yield Remove(dish=sku, quantity=mention.quantity)
    elif count and count.number is not None and not part:
        people = max(meanings.people, 1) if has(mention.clause.tokens, "per_head") else 1
        yield SetQuantity(dish=sku, quantity=count.number * people, more=count.role == "more")
    if variant := meanings.variant(sku, wishes):
        yield Swap(dish=sku, into=variant, quantity=part)
    elif wishes:
        yield SetOptions(dish=sku, quantity=part, **_changed_options(wishes, sku, meanings))
        yield from meanings.open_options(wishes, sku)


def _changed_options(wishes: Sequence[Wish], sku: str, meanings: Meanings) -> dict[str, Any]:
    """A wish replaces an earlier one about the same thing, and "onions are fine" only takes back "no onions"."""
    keys, lines = meanings.situation.names.keys, [line for line in meanings.situation.lines if sku in ("", line["sku"])]
    notes = [note for line in lines for note in line["note"].split(", ")]
    clear, kept = [], []
    for wish in wishes:
        noted = [note for note in notes if keys(wish.name.text) <= keys(note)]
        refused = [each for line in lines for each in wish.name.options if line["options"].get(each) == "no"]
        clear += noted + refused
        if wish.amount != "with" or not (refused or any("no" in keys(note) for note in noted)):
            kept.append(wish)
    return meanings.options(kept, sku) | {"clear": clear}
