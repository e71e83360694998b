"""Takes the phone number, the address, the time and order numbers out of a message, as they hold no quantities."""

import re

from agents.orders.grammar.addresses import Address, find_phone, find_unspaced
from agents.orders.grammar.phrases import clauses
from agents.orders.grammar.streets import find_spaced
from agents.orders.grammar.timing import take_time
from agents.orders.grammar.words import Token, at, has, is_content, plain, without
from agents.orders.heard import Heard
from agents.orders.state import Change, Which, is_choosing_order, is_drafting

_WHICH: dict[str, Which] = {"new": "new", "all": "all", "last": "last", "past_order": "last", "order": "mine"}


def take_facts(heard: Heard, change: Change) -> list[Token]:
    """Put the facts into `change`, and return the words that are left."""
    text = plain(heard.text)
    for take in _take_phone, _take_address, _take_house_number, take_time:
        text = take(text, heard, change)
    return _take_references(heard.tokens(text), heard, change)


def _take_phone(text: str, heard: Heard, change: Change) -> str:
    span = find_phone(text)
    if span is None:
        return text
    change.phone = heard.text[slice(*span)]
    return without(text, [span])


def _take_address(text: str, heard: Heard, change: Change) -> str:
    known = heard.draft["address"] if heard.draft else ""
    expected = is_drafting(heard.draft) and not known

    def find(some: str) -> Address | None:
        tokens = heard.tokens(some)
        return find_unspaced(some, tokens, expected) or find_spaced(heard.text, tokens, some, heard.language, expected)

    address = find(text)
    # The floor in "fifth floor and no lift" is part of a remark to the driver, unless the street is in it too.
    remarks = [(each[0].start, each[-1].end) for each in clauses(heard.tokens(text)) if has(each, "stairs")]
    if address and remarks:
        address = find(without(text, remarks, " ")) or (None if address.detail else address)
    if address is None or (known and address.doubtful and not has(heard.tokens(text), "deliver", "address", "change")):
        return text
    spans = sorted([address.span, *address.others])
    between = [word for word in heard.tokens(text) if spans[0][1] <= word.start < spans[-1][0]]
    if has(between, "dish") and has(between, "and", "also"):  # each dish has its own, and an order has only one
        change.unclear.append(heard.text[spans[0][0] : spans[-1][1]])
        return without(text, spans)
    said = " ".join(heard.text[slice(*address.span)].replace("\n", ", ").split())
    change.address = f"{known}, {said}" if address.detail and known else said
    return without(text, spans)


def _take_house_number(text: str, heard: Heard, change: Change) -> str:
    """A correction of one number of the address: "it's 15, not 5", "wrong house number, it's 15"."""
    if change.address or not (heard.draft and heard.draft["address"]):
        return text
    tokens, address = heard.tokens(text), heard.draft["address"]
    numbers = [token for token in tokens if token.is_a("number") and token.text.isdigit()]
    refused = [token for token in numbers if at(tokens, tokens.index(token) - 1).is_a("not", "instead_of")]
    new = [token for token in numbers if token not in refused]
    if len(new) != 1 or has(tokens, "dish", "measure", "order", "stairs", "cancel", "people", "someone"):
        return text
    known = re.findall(r"\d+", address)
    old = [token.text for token in refused] or known
    counts = is_content(at(tokens, tokens.index(new[0]) + 1))
    labelled = has(tokens, "address", "number_sign") and heard.is_complete and not counts
    is_no_other = bool(refused) and refused[0].number not in heard.figures
    if len(old) != 1 or known.count(old[0]) != 1 or not (labelled or is_no_other):
        return text
    change.address = re.sub(rf"(?<!\d){old[0]}(?!\d)", new[0].text, address)
    return without(text, [(token.start, token.end) for token in numbers])


def _take_references(tokens: list[Token], heard: Heard, change: Change) -> list[Token]:
    """Take out "order #12" and "the second one"."""
    choosing_order = is_choosing_order(heard.draft)
    choosing_dish = bool(heard.options or (heard.draft and heard.draft["held"])) and not choosing_order
    about_orders = choosing_order or has(tokens, "order")
    change.which = next((which for kind, which in _WHICH.items() if has(tokens, kind)), "")
    kept = []
    for position, token in enumerate(tokens):
        last, following = at(tokens, position - 1), at(tokens, position + 1)
        counts = is_content(following) or following.is_a("measure", "times", "of", "more", "people")
        labelled = last.is_a("number_sign", "order") or following.is_a("number_sign") or choosing_order
        is_label = token.text.isdigit() and change.which != "new" and (last.text == "#" or (labelled and not counts))
        beside_order = has(tokens[max(position - 3, 0) : position + 3], "order")
        if token.is_a("ordinal") and (choosing_dish or about_orders) and not following.is_a("address"):
            change.choice = token.number
        if is_label and choosing_dish:
            change.choice = token.number
        elif is_label and (choosing_order or last.text == "#" or beside_order):
            change.order_number = token.number
        else:
            kept.append(token)
    return kept
