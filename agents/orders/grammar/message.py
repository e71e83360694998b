"""Reads one message into a `Change`: first the facts that hold numbers, then the dishes, then the intent."""

import re
from collections.abc import Sequence
from functools import cache

from agents.core.locales import grammar
from agents.orders.grammar.addresses import find_phone, find_unspaced
from agents.orders.grammar.items import ItemReader, Reading, clauses, has
from agents.orders.grammar.phrases import is_count, is_unknown, with_quantities
from agents.orders.grammar.streets import find_spaced
from agents.orders.grammar.times import read_time
from agents.orders.grammar.words import Token, at, language_of, lexicon, pattern, plain, without
from agents.orders.menu import Menu
from agents.orders.state import Change, Draft, Heard, Intent, Item, Topic

_TOPICS: tuple[Topic, ...] = ("staff", "hours", "delivery", "price", "menu", "help")
# Any of these beside a yes means that the customer has more to say.
_RESERVATIONS = (
    *("but", "no", "not", "wait", "stop", "question", "particle", "correction", "instead", "instead_of", "unsure"),
    *("more", "also", "remove", "fewer", "only", "lead", "instruction", "past_order", "again", "same_address"),
    *("dish", "food", "topping", "style", "few", "ordinal", "elsewhere", "show", "status", "new", *_TOPICS),
)


def language_in(text: str, menu: Menu, so_far: str) -> str:
    """The customer's language. Dishes and capitalised names do not tell it, unless they are all there is."""
    words = plain(re.sub(r"(?<=\d )(?:[A-ZĐ]\w+ ?)+", " ", text))
    dishes = [(token.start, token.end) for token in _tokens(words, menu, so_far) if token.is_a("dish")]
    return language_of(without(words, dishes), language_of(words, so_far) if not words.isascii() else so_far)


def is_plain_yes(heard: Heard) -> bool:
    """Whether a message agrees and asks for nothing more. No model is ever asked this."""
    return read(heard).intent == "yes"


def read(heard: Heard) -> Change:
    typed, language, draft = heard.text, heard.language, heard.draft
    change = Change(intent="order")
    text = plain(typed)
    if span := find_phone(text):
        change.phone, text = typed[slice(*span)], without(text, [span])

    tokens = _tokens(text, heard.menu, language)
    asked = _lacks(draft, "address")
    if address := find_unspaced(text, tokens, expected=asked) or find_spaced(typed, tokens, text, language, asked):
        change.address = " ".join(typed[slice(*address.span)].replace("\n", ", ").split())
        if address.detail and draft and draft["address"]:
            change.address = f"{draft['address']}, {change.address}"
        text = without(text, [address.span, *address.others])
        tokens = _tokens(text, heard.menu, language)

    names = [(token.start, token.end) for token in tokens if token.is_a("dish", "not_time")]
    blanked = text
    for start, end in names:  # a dish is no full stop to the time grammar: "for 2 pizzas" holds no hour
        blanked = blanked[:start] + "z" * (end - start) + blanked[end:]
    recounts = has(tokens, "change") and not (draft and draft["time"])  # "make it 2"
    change.when, spans = read_time(blanked, language, heard.now, expected=_lacks(draft, "time") and not recounts)
    text = without(text, spans)

    tokens = _without_references(_tokens(text, heard.menu, language), change, draft)
    reading = ItemReader(heard).read(tokens)
    change.items, change.about = reading.items, reading.asked
    change.note, change.unclear = "; ".join(reading.notes), reading.unclear
    change.topics = [topic for topic in _TOPICS if has(tokens, topic)]
    if reading.asked and not change.topics:
        change.topics = ["price"]
    change.repeat = "address" if has(tokens, "same_address") else "order" if has(tokens, "again") else ""
    if _names_another_customer(text, tokens, language):
        return Change(intent="other_customer" if reading.unknown <= 6 else "off_topic")
    change.intent = _intent(change, tokens, reading, heard)
    if change.intent in ("off_topic", "greeting", "thanks", "yes", "no", "wait", "discard"):
        return Change(intent=change.intent)
    if change.intent == "question" and not change.about:
        change.about = reading.asides
    elif reading.asides:
        change.mentioned = [item.said for item in reading.asides if not _covered(item, change.items)]
    return change


def _tokens(text: str, menu: Menu, language: str) -> list[Token]:
    return menu.index.tokens(text, lexicon(language))


def _covered(item: Item, items: list[Item]) -> bool:
    return any(set(item.skus) & {*each.skus, *each.replaces} for each in items)


def _lacks(draft: Draft | None, fact: str) -> bool:
    if draft is None or draft["action"] == "cancel" or "intent" in draft["held"]:
        return False
    if fact == "address":
        return not draft["address"]
    counting = draft["held"] or any(not line["quantity"] or len(line["skus"]) != 1 for line in draft["lines"])
    return "at" not in draft["time"] and bool(draft["lines"]) and not counting


def _without_references(tokens: list[Token], change: Change, draft: Draft | None) -> list[Token]:
    """Take out "order #12" and "the second one", whose numbers are no quantities."""
    choosing = bool(draft and "intent" in draft["held"])
    offered = choosing or bool(draft and (draft["held"] or any(len(line["skus"]) > 1 for line in draft["lines"])))
    kept: list[Token] = []
    for position, token in enumerate(tokens):
        last, following = at(tokens, position - 1), at(tokens, position + 1)
        counts = following.is_a("dish", "food", "part", "measure", "style", "times", "of", "more") or is_unknown(
            following
        )
        numbered = last.is_a("number_sign", "order") or following.is_a("number_sign") or (choosing and not counts)
        if token.text.isdigit() and numbered and (not counts or last.text == "#") and not has(tokens, "new"):
            if offered and not choosing:
                change.choice = token.number
            elif choosing or last.text == "#" or has(tokens, "order"):
                change.order_number = token.number
            else:
                kept.append(token)
        elif token.is_a("ordinal") and (offered or has(tokens, "order")):
            change.choice = token.number
            kept.append(token)
        else:
            kept.append(token)
    which = {"new": "new", "all": "all", "last": "last", "past_order": "last", "order": "mine"}
    change.which = next((name for kind, name in which.items() if has(tokens, kind)), "")  # type: ignore[assignment]
    return kept


@cache
def _others(language: str) -> re.Pattern[str]:
    return pattern(grammar("orders", language)["others"])


def _names_another_customer(text: str, tokens: Sequence[Token], language: str) -> bool:
    """As in "Maria's order". The answer is only a courtesy: no tool can reach another's orders in any case."""
    for match in _others(language).finditer(text):
        start, end = match.span(match.lastgroup) if match.lastgroup else (0, 0)
        owner = [token for token in tokens if start <= token.start < end]
        if not owner or owner[-1].is_a("people") or (is_unknown(owner[-1]) and not has(owner, "dish")):
            return True
    return False


def _intent(change: Change, tokens: list[Token], reading: Reading, heard: Heard) -> Intent:
    draft = heard.draft
    if not change.has_facts and _agrees(tokens, draft):
        return "yes"
    if not _is_our_business(change, tokens, reading, draft):
        courteous = has(tokens, "greeting", "thanks", "wait", "stop") and not has(tokens, "elsewhere", "question")
        if not (courteous and (reading.unknown <= 2 or (draft and has(tokens, "wait", "stop")))):
            return "off_topic"
        change.items, change.when = [], None

    names_dishes = any(item.said for item in change.items)
    if _cancels(tokens) and (has(tokens, "order") or not any(i.action == "remove" and i.said for i in change.items)):
        if not (names_dishes and any(item.action != "remove" and item.quantity for item in change.items)):
            return "cancel_order"
        change.which = "mine"
    if change.which != "new" and not change.repeat and _asks_for_orders(change, tokens):
        return "list_orders"
    if change.topics and not (names_dishes or change.address or change.repeat):
        change.when = change.when if has(tokens, "want") and "hours" not in change.topics else None
        change.items = []
        return "question"
    if change.has_facts:
        return "change_order" if _amends(change, tokens, draft) else "order"

    if has(tokens, "stop") and not has(tokens, "keep"):
        return "discard"
    if has(tokens, "wait", "unsure"):
        return "wait"
    if has(tokens, "change") and (has(tokens, "order") or not draft):
        return "change_order"
    if has(tokens, "done") and draft:
        return "order"
    if has(tokens, "no", "keep") or (has(tokens, "not", "change", "correction") and draft):
        return "no"
    if reading.asides:
        return "question"
    if has(tokens, "order", "hungry", "deliver", "new") or change.order_number or (draft and change.which):
        return "order"
    return "thanks" if has(tokens, "thanks", "done") else "greeting"


def _agrees(tokens: list[Token], draft: Draft | None) -> bool:
    action = draft["action"] if draft else ""
    reservations = {*_RESERVATIONS, "cancel", "change"} - {action}
    affirmed = ("yes", "okay", "cancel") if action == "cancel" else ("yes", "okay")
    if not has(tokens, *affirmed) or any(token.text == "?" for token in tokens):
        return False
    if any(token.is_a(*reservations) and not token.is_a("yes", "okay") for token in tokens):
        return False
    if any(is_count(token) and not token.is_a("article", "pronoun") for token in with_quantities(tokens)):
        return False
    # Chatter may follow a firm yes ("yes, the kids are starving"), but not a request or a mere "ok".
    first, *others = clauses(tokens)
    chatter = [clause for clause in (first, *others) if any(map(is_unknown, clause))]
    if not chatter:
        return not (has(tokens, "hungry", "greeting") and not draft)
    firm = any(has(clause, "yes") and clause not in chatter for clause in (first, *others))
    return bool(draft) and firm and not any(has(clause, "want", "and", "with", "polite") for clause in chatter)


def _is_our_business(change: Change, tokens: list[Token], reading: Reading, draft: Draft | None) -> bool:
    """The surer a message's tie to ordering, the more words that nobody knows it may hold."""
    dishes = [item for item in change.items if item.said]
    known = [item for item in [*dishes, *change.about] if item.skus and not item.guessed]
    asking = has(tokens, "question", "particle") and not has(tokens, "want")
    timed = change.when and (change.when.hour is not None or change.when.asap or change.when.minutes_from_now)
    if has(tokens, "elsewhere"):
        return any(item.quantity for item in known) and (bool(change.address or draft) or reading.unknown < 6)
    if change.repeat or (known and (reading.whole or draft or change.address)):
        return True
    if change.address and (reading.edible or draft or dishes):
        return not asking or reading.unknown < 2
    if draft and (change.phone or change.note or dishes or timed):
        return not asking or reading.unknown < 3
    if has(tokens, "hungry"):
        allowed = 2 if asking else 8
    elif has(tokens, "order", "deliver", "menu", "cancel") or reading.asides:
        allowed = 2 if asking else 4
    elif known or change.address or (reading.edible and has(tokens, "want", "have", "price", "there_is")):
        allowed = 1 if asking else 3
    elif reading.edible or (draft and change.has_facts and not asking):
        allowed = 2
    elif asking and not (draft or change.topics or has(tokens, "status")):
        return False
    else:  # "2 khachapuri" is an order, and "get a haircut" is not
        bare = all(item.quantity and not has(tokens, "article", "question") for item in dishes)
        sums = not draft and len(change.items) + len(change.unclear) > 1 and not dishes
        allowed = (len(dishes) * 2 if bare and not has(tokens, "pronoun") else -1) if dishes else -sums
    return reading.unknown <= allowed


def _cancels(tokens: list[Token]) -> bool:
    for clause in clauses(tokens):
        for position, token in enumerate(clause):
            undone = token.is_a("cancel") or (token.is_a("remove", "stop") and has(clause, "order"))
            negated = any(each.is_a("not") and not each.is_a("no") for each in clause[max(position - 3, 0) : position])
            if undone and not negated and (token.is_a("cancel") or not has(clause, "dish", "part")):
                return not has(clause, "from")
    return False


def _asks_for_orders(change: Change, tokens: list[Token]) -> bool:
    if change.address or has(tokens, "change", "more", "remove") or any(item.quantity for item in change.items):
        return False
    asks = (
        has(tokens, "show", "have", "there_is", "past", "price", "question") or tokens[-1:] and tokens[-1].text == "?"
    )
    return has(tokens, "status") or (
        has(tokens, "order") and bool(asks) and not has(tokens, "menu", "help", "to_order")
    )


def _amends(change: Change, tokens: list[Token], draft: Draft | None) -> bool:
    """Whether facts are for an order that has been placed, rather than for the draft or a new one."""
    if change.which == "new" or change.repeat:
        return False
    if change.order_number or (draft and has(tokens, "past_order")):
        return True
    if draft or (change.address and any(item.quantity for item in change.items) and not has(tokens, "change")):
        return False
    edits = any(item.action in ("add", "remove", "swap") or not item.said for item in change.items)
    shifts = change.when and change.when.minutes_later is not None
    return bool(
        edits
        or shifts
        or has(tokens, "change", "correction", "instead")
        or (not change.items and (change.note or change.phone))
    )
