"""The ways in which one dish takes the place of another."""

from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.words import EDIBLE, Clause, has, unknown
from agents.orders.heard import Heard
from agents.orders.state import Item

_REGRET = ("dislike", "rethink", "not", "excess", "change")
_CORRECTIVE = ("correction", "no", "not", "but", "change", "instead", "dislike", "excess")


def pair(first: Mention, second: Mention, reading: Reading) -> bool:
    """Two dishes of a clause may make one edit: "A instead of B", "change A to B", "A or B"."""
    if reading.last is not first.item:
        return False
    old, new, between = first.item, second.item, second.before
    listed = any(token.is_a("and") and not token.is_a("into") for token in between)
    prefers = has(first.before, "prefer") and has(between, "into")
    refuses = has(between[-1:], "not") and not has(between, "no")
    adjacent = not (between or first.count) and reading.heard.has_ordered(old)  # "make the coke a coffee"
    changes = has(first.clause[: second.start], "change") and (has(between, "into", "change") or adjacent)
    index, ordered = reading.heard.menu.index, reading.heard.ordered & set(old.skus)
    kinds = index.siblings(new.skus, ordered)
    if kinds and not (second.whole or first.count or second.count or listed):  # "the coke should be diet"
        new.action, new.skus, new.guessed, new.replaces = "swap", kinds, False, old.skus
        reading.items[-1] = new
    elif has(between, "instead_of") and not old.overlaps(new) and _is_some_of_a_line(new, reading.heard):
        old.action, old.quantity, new.action = "add", old.quantity or new.quantity, "remove"
        reading.items.append(new)
    elif has(between, "instead_of") or ((prefers or refuses) and not listed):
        old.action, old.replaces = "swap", new.skus
    elif changes and not listed:
        new.quantity = old.quantity if new.quantity is None else new.quantity
        if old.quantity and old.quantity == new.quantity:  # "swap one pizza for a burger" leaves the other pizzas
            old.action, new.action = "remove", "add"
            reading.items.append(new)
        else:
            new.action, new.replaces = "swap", [] if old.guessed else old.skus
            reading.items[-1] = new
    elif has(between, "or"):
        old.skus, old.said = list(dict.fromkeys(old.skus + new.skus)), f"{old.said} / {new.said}"
    else:
        return False
    return True


def _is_some_of_a_line(item: Item, heard: Heard) -> bool:
    """Of three burgers, "dumplings instead of a burger" leaves two."""
    return any(line["skus"] == item.skus and 0 < (item.quantity or 0) < line["quantity"] for line in heard.lines)


def turn_down(item: Item, repeated: bool, reading: Reading) -> bool:
    """Whether "not beef" only says what the dish before it replaces: "chicken pho, not beef"."""
    last, heard = reading.last, reading.heard
    if not (last and last.action in ("set", "swap") and heard.has_ordered(item)):
        return False
    if not repeated and not heard.has_ordered(last):
        last.action, last.replaces = "swap", item.skus
    return repeated or bool(last.replaces)


def replace_subject(item: Item, reading: Reading) -> None:
    """As in "the coke is too sweet, swap it for a tea"."""
    subjects = [mention for mention in reading.passing if reading.heard.has_ordered(mention.item)]
    is_new = not reading.heard.has_ordered(item)
    if subjects and (item.action == "swap" or (item.action == "only" and is_new)):
        item.action, item.replaces = "swap", subjects[-1].item.skus


def other_kind(mention: Mention, heard: Heard) -> tuple[list[str], list[str]] | None:
    """The new dish and the old, for a word that only names another kind of one: "could those be chicken?"."""
    index, item = heard.menu.index, mention.item
    adds = mention.verb not in ("", "want", "swap") or mention.counted or has(mention.clause, "and", "also")
    if adds or mention.whole or unknown(mention.words) or heard.is_asking_about_a_dish:
        return None
    new = [sku for sku in index.siblings(item.skus, heard.ordered) if not index.is_head(item.said, sku)]
    old = index.siblings(sorted(heard.ordered), new)
    return (new, old) if len(new) == len(old) == 1 else None


def add_or_swap(reading: Reading) -> None:
    """A new dish with no word of adding or replacing. In a correction it may do either: "actually, a burger"."""
    heard, index = reading.heard, reading.heard.menu.index
    new = [each for each in reading.meant if reading.holds(each.item) and each.fits]
    new = [each for each in new if each.item.action == "set" and not heard.has_ordered(each.item)]
    replaced = any(item.action in ("remove", "swap", "only") for item in reading.items)
    if len(new) != 1 or replaced or not heard.lines or heard.is_asking_about_a_dish:
        return
    item, clause = new[0].item, new[0].clause
    named = [each for each in reading.meant + reading.passing if heard.has_ordered(each.item)]
    regretted = [each for each in named if not each.count and has(each.clause, *_REGRET)]
    if has(clause, "and", "also", "more", "with") or any(each.count for each in named):
        return
    alike = [sku for sku in sorted(heard.ordered) if index.is_drink(sku) == index.is_drink(item.skus[0])]
    if regretted:
        reading.drop(regretted[-1].item)
        item.action, item.replaces = "swap", regretted[-1].item.skus
    elif reading.rethinking:
        item.action, item.replaces = "swap", alike if len(alike) == 1 else []
    elif alike and reading.speech.anywhere(*_CORRECTIVE) and not reading.speech.anywhere("forgot", "more", "also"):
        item.action = "swap" if reading.correcting and index.siblings(item.skus, alike) else "add_or_swap"


def swap_some(mention: Mention, reading: Reading) -> bool:
    """Part of a line becomes another dish: "make one of them chicken", "change one to chicken"."""
    heard, new, opening = reading.heard, mention.item, mention.clause[: mention.clause.index(mention.words[0])]
    count = next((token for token in opening if token.number and not token.is_a("article", "people")), None)
    if not (count and heard.lines) or has(opening, "more") or new.action == "remove" or set(new.skus) <= heard.ordered:
        return False
    between = opening[opening.index(count) :]
    if not (has(between, "partly") or (has(opening, "change") and has(between, "into", "change"))):
        return False
    dropped = [item for item in reading.items if item.action == "remove" and item.quantity is None]
    old = new.replaces or [sku for item in dropped for sku in item.skus]  # "she won't eat beef, so…"
    related = heard.menu.index.siblings(new.skus, heard.ordered)
    new.action, new.skus, new.replaces, new.quantity = "add", related or new.skus, [], new.quantity or count.number
    said = heard.menu.name(old[0], heard.language) if old else ""
    kept = [item for item in reading.items[:-1] if item not in dropped]
    reading.items[:] = [*kept, Item(action="remove", said=said, skus=old, quantity=count.number), new]
    return True


def swap_all(reading: Reading) -> None:
    """Of two kinds of pizza, "make both pepperoni" changes the other."""
    heard, index = reading.heard, reading.heard.menu.index
    if not (len(reading.items) == len(reading.meant) == 1 and reading.items[0].action in ("set", "swap")):
        return
    mention, new = reading.meant[0], reading.items[0]
    skus = [sku for sku in new.skus if sku in heard.ordered] or new.skus
    kin = [line for line in heard.lines if line["skus"] == skus or index.siblings(line["skus"], skus)]
    total = sum(line["quantity"] for line in kin)
    if len(kin) > 1 and has(mention.clause, "all") and new.quantity in (None, total) and not new.guessed:
        swapped = {"action": "swap", "skus": skus, "quantity": None}
        old = [line["skus"] for line in kin if line["skus"] != skus]
        reading.items[:] = [new.model_copy(update=swapped | {"replaces": each}) for each in old]


def start_over(reading: Reading) -> None:
    """As in "scrap all that, two pho instead"."""
    orders_anew = any(item.said and item.action in ("set", "swap") for item in reading.items)
    if orders_anew and any(map(_clears_all, reading.speech.business[:-1])):
        for item in reading.items:
            item.action = "set"
        lines = reading.heard.lines
        reading.items[:0] = [Item(action="remove", said=line["said"], skus=line["skus"]) for line in lines]


def _clears_all(clause: Clause) -> bool:
    particular = has(clause, *EDIBLE, "topping", "style", "not") or unknown(clause)
    return has(clause, "all") and has(clause, "remove", "stop") and not particular
