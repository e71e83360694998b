"""Holds a model's change to the customer's own words and to the menu."""

import re

from agents.core.text import HAN, fold, unaccent
from agents.orders.heard import Heard
from agents.orders.state import Change, Item, When

_WORD = re.compile(rf"[{HAN}]|\d+|[^\W\d_{HAN}]+")


def is_grounded(change: Change, heard: Heard) -> bool:
    """Whether all that the model was to copy stands in the message or the draft."""
    drafted = [heard.draft["address"], *(line["said"] for line in heard.draft["lines"])] if heard.draft else []
    known = set(_words(" ".join([heard.text, *drafted])))
    copied = [change.address, *change.mentioned, *change.unclear, *(item.said for item in change.items + change.about)]
    digits = re.sub(r"\D", "", change.phone)
    has_phone = not change.phone or (len(digits) >= 7 and digits in re.sub(r"\D", "", heard.text))
    return has_phone and known.issuperset(_words(" ".join(copied)))


def held_to_menu(change: Change, own: Change, heard: Heard) -> Change:
    """The model's change, with whatever it may have guessed or missed turned into a question.

    `own` is the grammar's reading of the same message.
    """
    change.intent = "order" if change.intent == "yes" else change.intent  # only the customer's own yes counts
    change.items, change.about = ([_on_menu(item, heard) for item in each] for each in (change.items, change.about))
    change.address, change.phone, change.note = map(_tidy, (change.address, change.phone[:30], change.note))
    change.mentioned, change.unclear = (
        list(filter(None, map(_tidy, each))) for each in (change.mentioned, change.unclear)
    )
    if when := change.when:  # models fill what they have no use for with zeros
        when.minutes_from_now, when.minutes_later = when.minutes_from_now or None, when.minutes_later or None
        change.when = None if when == When() else when

    for counted in (item for item in own.items if item.quantity and item.action in ("set", "add") and item.said):
        same = [item for item in change.items if set(item.skus) & set(counted.skus) or item.said == counted.said]
        if not same and change.intent == "order" and counted.said not in change.mentioned:
            change.mentioned.append(counted.said)
        elif len(same) == len(own.items) == 1 and same[0].action == counted.action:
            same[0].vague |= same[0].quantity != counted.quantity and (same[0].quantity, counted.quantity) != (None, 1)
    return change


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(unaccent(fold(text)))]


def _tidy(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _on_menu(item: Item, heard: Heard) -> Item:
    """The menu's own names outrank the model, so that it cannot settle "pho" by guessing."""
    index, said = heard.menu.index, _tidy(item.said)
    named, containing = index.named(said), index.containing(said)
    proposed = [sku for sku in dict.fromkeys(item.skus) if sku in heard.menu.dishes] if said else []
    # A dish that the menu does not know by those words is offered, not ordered.
    sure = named or (containing and not item.guessed)
    return Item(
        action=item.action,
        said=said,
        skus=named or containing or proposed or index.nearest(said),
        guessed=bool(said) and not sure,
        quantity=None if item.quantity is None or item.quantity < 0 else min(item.quantity, 10**6),
        vague=item.vague or (item.quantity or 0) < 0,
        note=_tidy(item.note),
        replaces=[sku for sku in item.replaces if sku in heard.menu.dishes],
    )
