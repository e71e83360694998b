"""Quantities that stand apart from their dish: "make that three", "two of those", "one of each"."""

from agents.core.text import words_of
from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_memory, is_told
from agents.orders.grammar.words import EDIBLE, Clause, Token, at, has, is_content, is_count, quote, unknown
from agents.orders.state import Change, Item


def resolve(clause: Clause, rest: Clause, reading: Reading) -> None:
    """`rest` is what is left of a clause once its dishes are taken."""
    for place, word in enumerate(clause):
        if is_count(word) and word in rest and _is_a_quantity(clause, place, reading):
            wanted = has(rest, "want") and (reading.heard.focus or _antecedent(word, reading))
            if wanted or not unknown(rest) or is_told(rest, "change") or at(clause, place + 1).is_a("portion"):
                _count(clause, place, reading)


def question_strays(reading: Reading) -> None:
    """A number that comes before any dish, in a new order, has found nothing to count."""
    first, *others = reading.items or [Item()]
    if not (first.quantity and not (first.said or reading.heard.lines) and any(item.said for item in others)):
        return
    if [item.quantity for item in others] == [first.quantity]:  # "send me one then, a pizza"
        reading.drop(first)
    else:
        reading.unclear.append(reading.heard.text)


def break_down(reading: Reading) -> None:
    """In "two coffees, one black and one latte", the parts take the place of the whole."""
    for place, whole in enumerate(reading.items):
        parts = [part for part in reading.items[place + 1 :] if set() < set(part.skus) < set(whole.skus)]
        if len(parts) > 1 and sum(part.quantity or 0 for part in parts) == whole.quantity:
            for part in parts:
                part.action, part.guessed, part.note = whole.action, False, part.note or whole.note
            reading.drop(whole)
            return


def spread(clause: Clause, ordered: list[Mention], reading: Reading) -> None:
    """Of two kinds of pizza, "one of each pizza" orders both."""
    if len(ordered) == len(reading.items) == 1 and has(clause, "every_kind") and ordered[0].fits:
        item = ordered[0].item
        if item.action in ("set", "add") and not reading.heard.options:
            reading.items += [item.model_copy(update={"skus": [sku]}) for sku in item.skus[1:]]
            del item.skus[1:]


def aim(change: Change, reading: Reading) -> None:
    """In "4 is too many, make it 2", the old number tells which dish is meant."""
    lines = [line for line in reading.heard.lines if line["quantity"] == reading.refused]
    if len(lines) == len(change.items) == 1 and not change.items[0].said:
        change.items[0].said, change.items[0].skus = lines[0]["said"], lines[0]["skus"]


def _is_a_quantity(clause: Clause, place: int, reading: Reading) -> bool:
    count, lead, following = clause[place], at(clause, place - 1), at(clause, place + 1)
    if has(clause[place + 1 :], "too_many"):
        reading.refused = count.number
        return False
    if lead.is_a("instead_of") or (lead.is_a("not") and not lead.is_a("no")):
        reading.refused = count.number
        if reading.heard.lines and count.number not in reading.heard.figures and not _is_an_old_house(count, reading):
            reading.unclear.append(quote(reading.heard.text, clause))  # "15, not 5" corrects something else
        return False
    idle = has(clause, "past", "question", "have", "time") and not has(clause, "want", "change")
    of_people = following.is_a("of") and has(clause[place + 2 : place + 4], "people")  # "one of my kids"
    counts_else = of_people or lead.is_a("for") or has(clause, "price") or is_content(following)
    ends = following.is_a("measure", "times", "polite", "filler", "question_mark")
    is_a_syllable = following.start == count.end and not ends  # "200k", 一看
    if idle or counts_else or is_a_syllable or is_memory(clause) or count.is_a("article"):
        return False
    if count.number is None:  # "a few more", but not "we have plenty"
        asked_for = has(clause, "change", "more") or (count is clause[-1] and has(clause[:2], "want"))
        return (asked_for or len(clause) == 1) and not has(clause, *EDIBLE)
    if has(clause, "number_sign", "address"):  # "it's number 15"
        reading.unclear.append(quote(reading.heard.text, clause))
        return False
    return True


def _is_an_old_house(count: Token, reading: Reading) -> bool:
    """As in "not 10, it's 16 Mill Road"."""
    draft = reading.heard.draft
    return draft is not None and reading.moves_address and count.text in words_of(draft["address"])


def _count(clause: Clause, place: int, reading: Reading) -> None:
    count, lead, following = clause[place], at(clause, place - 1), at(clause, place + 1)
    last, focus = reading.last, reading.heard.in_focus()
    edit = Item(quantity=count.number, vague=count.number is None)
    edit.action = "add" if has(clause, "more", "also") else "remove" if has(clause, "remove", "fewer") else "set"

    if has(clause, "each", "all", "per_head"):
        _count_each(edit, clause, following, reading)
    elif antecedent := _antecedent(count, reading, pointed=following.is_a("of")):
        item = antecedent.item if reading.holds(antecedent.item) else reading.take_up(antecedent)
        item.quantity, item.vague = edit.quantity, edit.vague
        if reading.heard.has_ordered(item) and item.action != "swap":
            item.action = edit.action
    elif reading.passing and following.is_a("of"):
        reading.unclear.append(quote(reading.heard.text, clause))
    elif focus and (not last or following.is_a("of")):
        reading.items.append(edit.model_copy(update={"said": focus.said, "skus": focus.skus}))
    elif last and last.said and last.quantity is None and last.action == "set":
        last.quantity, last.vague = edit.quantity, edit.vague
    elif last and last.quantity and lead.is_a("and") and following.is_a("for"):
        last.quantity += count.number or 0  # "one for me and one for my wife"
    elif not (last and last.said) or reading.correcting or has(clause, "change", "only", "more", "remove"):
        reading.items.append(edit)
    elif count.number != last.quantity:
        reading.unclear.append(quote(reading.heard.text, clause))


def _antecedent(count: Token, reading: Reading, *, pointed: bool = False) -> Mention | None:
    """The dish that was named last before a number, if it has none of its own."""
    earlier = [each for each in reading.meant + reading.passing if each.words[0].start < count.start]
    last = max(earlier, key=lambda each: each.words[0].start, default=None)
    if last is None or (last.item.action == "remove" and not last.count):
        return None
    if reading.holds(last.item):
        return last if last.item.quantity is None else None
    if any(each.clause is last.clause and not each.item.overlaps(last.item) for each in reading.passing):
        return None  # several dishes were talked of
    # In "I loved the rolls, make it three", the three may as well be for a dish in the order.
    is_clear = pointed or last.verb == "ask" or not reading.heard.lines or reading.heard.has_ordered(last.item)
    return last if is_clear and not last.item.guessed else None


def _count_each(edit: Item, clause: Clause, following: Token, reading: Reading) -> None:
    named = [item for item in reading.items if item.said and item.quantity is None and item.action != "remove"]
    one_dish = len(named) == 1 and len(named[0].skus) == 1
    if one_dish and (following.is_a("per_head") or not has(clause, "each", "all")):  # "cokes, one each"
        named[0].quantity = edit.quantity
        reading.count_per_head(named[0])
        return
    if one_dish and has(clause, "each"):  # "he wants beef, so one of each"
        named[0].action, named[0].replaces = "set", []
        named += _each_dish(reading)
    for item in named or _each_dish(reading):
        item.quantity, item.vague = edit.quantity, edit.vague


def _each_dish(reading: Reading) -> list[Item]:
    """An item for each option of the dish that is being asked about, or else for each dish of the draft."""
    heard = reading.heard
    lines = [line for line in heard.lines if len(line["skus"]) > 1][:1] or heard.lines
    items = [Item(said=line["said"], skus=[sku]) for line in lines for sku in line["skus"]]
    if not lines and len(heard.focus) > 1 and (asked := heard.in_focus()):  # "how much are X and Y?", "one of each"
        items = [Item(said=asked.said, skus=[sku]) for sku in asked.skus]
    reading.items += items
    return items
