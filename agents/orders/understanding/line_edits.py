"""Turns a count or a wish for a dish that the order holds already into commands."""

from collections.abc import Iterator, Sequence
from typing import Any

from agents.orders.commands import Command, Remove, SetOptions, SetQuantity, Swap
from agents.orders.understanding.mentions import Mention, Wish
from agents.orders.understanding.resolver import Resolver
from agents.orders.understanding.tokens import has


def line_commands(mention: Mention, dishes: Sequence[str], resolver: Resolver) -> Iterator[Command]:
    """`dishes` are those that the mention names, if any. A command for no dish is asked about when it is applied."""
    tokens, ordered = mention.clause.tokens, resolver.situation.ordered
    is_for_all = has(tokens, "all", "each") and not dishes
    if is_for_all and has(tokens, "each") and not has(tokens, "per_head") and len(ordered) == 1:
        yield resolver.unclear(mention)  # "one of each", with only one dish in hand
        return
    targets = dishes or (ordered if is_for_all else _dishes_implied(mention, resolver))
    for sku in targets if is_for_all or len(targets) == 1 else [""]:
        yield from _edits(mention, sku, resolver)


def _dishes_implied(mention: Mention, resolver: Resolver) -> list[str]:
    """Which of the order's dishes is meant: the one whose count is named, or the latest that the wish fits."""
    situation, ordered = resolver.situation, resolver.situation.ordered
    replaced = [token.number for token in resolver.tokens if token.role == "replaced"]
    corrected = [line["sku"] for line in situation.lines if line["quantity"] in replaced]
    options = {sku for wish in mention.wishes for sku in wish.name.options}
    fitting = [
        sku for sku in ordered if sku in situation.menu.dishes and options & situation.menu.dishes[sku].options.keys()
    ]
    fitting = fitting or [sku for sku in ordered if resolver.variant(sku, mention.wishes)] or ordered
    return corrected or [sku for sku in fitting if sku in situation.focus] or fitting


def _edits(mention: Mention, sku: str, resolver: Resolver) -> Iterator[Command]:
    count, wishes = mention.count, mention.wishes
    if count and wishes and count.is_a("article"):  # "make it a large"
        count = None
    part = mention.quantity if count and wishes and (count.role == "part" or not mention.dish) else 0
    if not count and has(mention.clause.tokens, "someones"):  # "make his medium"
        part = 1
    if count and count.number is None and not wishes:
        yield resolver.unclear(mention)
    elif count and count.role == "drop" and not part:
        yield Remove(dish=sku, quantity=mention.quantity)
    elif count and count.number is not None and not part:
        people = max(resolver.people, 1) if has(mention.clause.tokens, "per_head") else 1
        yield SetQuantity(dish=sku, quantity=count.number * people, more=count.role == "more")
    if variant := resolver.variant(sku, wishes):
        yield Swap(dish=sku, into=variant, quantity=part)
    elif wishes:
        yield SetOptions(dish=sku, quantity=part, **_changed_options(wishes, sku, resolver))
        yield from resolver.open_options(wishes, sku)


def _changed_options(wishes: Sequence[Wish], sku: str, resolver: Resolver) -> dict[str, Any]:
    """A wish replaces an earlier one about the same thing, and "onions are fine" only takes back "no onions"."""
    keys, lines = resolver.situation.names.keys, [line for line in resolver.situation.lines if sku in ("", line["sku"])]
    notes = [note for line in lines for note in line["note"].split(", ")]
    clear, kept = [], []
    for wish in wishes:
        noted = [note for note in notes if keys(wish.name.text) <= keys(note)]
        refused = [each for line in lines for each in wish.name.options if line["options"].get(each) == "no"]
        clear += noted + refused
        if wish.amount != "with" or not (refused or any("no" in keys(note) for note in noted)):
            kept.append(wish)
    return resolver.options(kept, sku) | {"clear": clear}
