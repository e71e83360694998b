"""Reads one message into a `Change`: first the facts that hold numbers, then the dishes, then the intent."""

import re
from functools import cache

from agents.core.locales import grammar
from agents.orders import schedule
from agents.orders.grammar.addresses import find_phone, find_unspaced
from agents.orders.grammar.intents import intent_of, topics_of
from agents.orders.grammar.items import read_items
from agents.orders.grammar.phrases import clauses
from agents.orders.grammar.streets import find_spaced
from agents.orders.grammar.times import read_time
from agents.orders.grammar.words import Token, at, has, is_unknown, language_of, lexicon, pattern, plain, without
from agents.orders.menu import Menu
from agents.orders.state import Change, Draft, Heard, Item, When, Which, is_choosing_order, is_settled

_WHICH: dict[str, Which] = {"new": "new", "all": "all", "last": "last", "past_order": "last", "order": "mine"}
_SHORT_ANSWER = 8  # words


def language_in(text: str, menu: Menu, so_far: str) -> str:
    """The customer's language. Dishes and street names do not tell it, unless they are all there is."""
    words = plain(re.sub(r"(?<=\d )(?:[A-ZĐ]\w+ ?)+", " ", text))
    dishes = [(token.start, token.end) for token in _tokens(words, menu, so_far) if token.is_a("dish")]
    return language_of(without(words, dishes), so_far if words.isascii() else language_of(words, so_far))


def read(heard: Heard) -> Change:
    change = Change(intent="order")
    text = _take_time(_take_address(_take_phone(plain(heard.text), heard, change), heard, change), heard, change)
    tokens = _take_references(_tokens(text, heard.menu, heard.language), heard.draft, change)
    reading = read_items(tokens, heard)
    if _names_another_customer(text, tokens, heard.language):
        return Change(intent="other_customer" if reading.unknown <= 6 else "off_topic")

    change.items, change.about = reading.items, reading.asked
    change.note, change.unclear = "; ".join(reading.notes), reading.unclear
    change.topics = topics_of(tokens)
    if reading.asked and "price" not in change.topics:
        change.topics.append("price")
    change.repeat = "address" if has(tokens, "same_address") else "order" if has(tokens, "again") else ""
    if change.unclear:  # a number that may have been misread must change nothing
        change.items = [item for item in change.items if item.said or item.quantity is None]
    if heard.draft and "at" in heard.draft["time"]:
        _guard_the_time(change, tokens, heard.draft, heard)
    if heard.draft and has(tokens, "yes") and _only_repeats(change, heard.draft, heard):
        change.items, change.address, change.when = [], "", None  # "yes, two pizzas at 6"
        tokens = [token for token in tokens if not token.is_a("dish", "number")]
    unsure = all(item.guessed and item.quantity is None for item in change.items)
    if unsure and not (change.topics or change.address) and (answer := _short_answer(tokens, heard)):
        return change.model_copy(update={"items": [answer]})
    whole_order = change.address and change.when and any(item.quantity for item in change.items)
    if whole_order and heard.draft and heard.draft["action"] != "place" and not has(tokens, "change", "more"):
        change.which = "new"  # the customer has moved on from changing or cancelling
    change.intent = intent_of(change, tokens, reading, heard.draft)
    if change.intent in ("off_topic", "greeting", "thanks", "yes", "no", "wait", "discard"):
        return Change(intent=change.intent)
    if change.intent == "question":
        return Change(intent="question", topics=change.topics, about=change.about or reading.asides)
    taken = {sku for item in change.items for sku in (*item.skus, *item.replaces)}
    taken |= {sku for line in (heard.draft["lines"] if heard.draft else []) for sku in line["skus"]}
    for item in (item for item in reading.asides if not taken & set(item.skus)):
        if item in reading.doubtful:  # it is offered, as an unknown dish's nearest would be
            change.items.append(item.model_copy(update={"guessed": True}))
        else:
            change.mentioned.append(item.said)
    return change


def _tokens(text: str, menu: Menu, language: str) -> list[Token]:
    return menu.index.tokens(text, lexicon(language))


def _is_drafting(draft: Draft | None) -> bool:
    return draft is not None and draft["action"] != "cancel" and not is_choosing_order(draft)


def _take_phone(text: str, heard: Heard, change: Change) -> str:
    if span := find_phone(text):
        change.phone = heard.text[slice(*span)]
    return without(text, [span] if span else [])


def _take_address(text: str, heard: Heard, change: Change) -> str:
    known = heard.draft["address"] if heard.draft else ""
    tokens, expected = _tokens(text, heard.menu, heard.language), _is_drafting(heard.draft) and not known
    address = find_unspaced(text, tokens, expected) or find_spaced(heard.text, tokens, text, heard.language, expected)
    if address is None:
        return text
    said = " ".join(heard.text[slice(*address.span)].replace("\n", ", ").split())
    change.address = f"{known}, {said}" if address.detail and known else said
    return without(text, [address.span, *address.others])


def _take_time(text: str, heard: Heard, change: Change) -> str:
    tokens, draft = _tokens(text, heard.menu, heard.language), heard.draft
    # A bare "7" is an hour only when nothing but the time is being asked for.
    expected = False
    if draft and _is_drafting(draft) and draft["lines"] and not draft["held"] and "at" not in draft["time"]:
        counted = all(line["quantity"] and len(line["skus"]) == 1 for line in draft["lines"])
        asked = draft["time"] or ((draft["address"] or change.address) and not has(tokens, "change"))
        expected = counted and bool(asked)
    # Dishes become nonsense, so that "Sunday roast" names no day, and "for 2 pizzas" no hour.
    names = [(token.start, token.end) for token in tokens if token.is_a("dish", "not_time")]
    change.when, spans = read_time(without(text, names, "z"), heard.language, heard.now, expected=expected)
    return without(text, spans)


def _take_references(tokens: list[Token], draft: Draft | None, change: Change) -> list[Token]:
    """Take out "order #12" and "the second one", whose numbers are no quantities."""
    choosing = is_choosing_order(draft)
    offered = draft is not None and bool(draft["held"] or any(len(line["skus"]) > 1 for line in draft["lines"]))
    change.which = next((which for kind, which in _WHICH.items() if has(tokens, kind)), "")
    kept = []
    for position, token in enumerate(tokens):
        last, following = at(tokens, position - 1), at(tokens, position + 1)
        counts = following.is_a("dish", "food", "part", "measure", "style", "times", "of", "more") or is_unknown(
            following
        )
        labelled = last.is_a("number_sign", "order") or following.is_a("number_sign") or choosing
        names = token.text.isdigit() and change.which != "new" and (last.text == "#" or (labelled and not counts))
        if token.is_a("ordinal") and (offered or has(tokens, "order")):
            change.choice = token.number
        if names and offered and not choosing:
            change.choice = token.number
        elif names and (choosing or last.text == "#" or has(tokens, "order")):
            change.order_number = token.number
        else:
            kept.append(token)
    return kept


def _only_repeats(change: Change, draft: Draft, heard: Heard) -> bool:
    said = [(item.action, item.skus, item.quantity or 1, item.note) for item in change.items]
    known = [("set", line["skus"], line["quantity"], "") for line in draft["lines"]]
    time = schedule.merge(draft["time"], change.when, heard.now, heard.menu.hours) if change.when else draft["time"]
    complete = "at" in time and draft["address"] and all(map(is_settled, draft["lines"]))
    same = time == draft["time"] and change.address in ("", draft["address"])
    return bool(complete and same and (sorted(said) == sorted(known) or (change.address and not said)))


def _guard_the_time(change: Change, tokens: list[Token], draft: Draft, heard: Heard) -> None:
    """Once a time is agreed, not every time or number that comes up is what it seems."""
    if change.when and not (change.items or change.address):
        same = schedule.merge(draft["time"], change.when, heard.now, heard.menu.hours) == draft["time"]
        request = has(tokens, "change", "correction", "instead", "no", "deliver", "polite", "okay", "yes", "time")
        idle = change.when == When(part=change.when.part) and sum(map(is_unknown, tokens)) > 1
        if (same or (idle and not has(tokens, "deliver", "change"))) and has(tokens, "yes", "okay", "stop"):
            # "Yes, 1pm is fine", or "yes, I've been dreaming of it all morning".
            change.when = None
        elif not request and sum(map(is_unknown, tokens)) > 2:  # "I walk the dog at 8pm"
            change.when, change.unclear = None, [heard.text]
    elif len(change.items) == 1 and not (change.items[0].said or change.when or has(tokens, "measure", "more")):
        # Of one pizza at 6 pm, "no, 7" moves the time, and "no, 2" the quantity. In between, ask.
        number, hour = change.items[0].quantity or 0, schedule.moment_of(draft["time"]["at"], heard.now).hour
        jump = number - max((line["quantity"] for line in draft["lines"]), default=number)
        if abs(number - (hour - 1) % 12 - 1) <= 2 and all(line["quantity"] for line in draft["lines"]):
            if jump >= 5:
                change.items, change.when = [], When(hour=number)
            elif jump >= 3 and not has(tokens, "change"):
                change.items, change.unclear = [], [heard.text]


def _short_answer(tokens: list[Token], heard: Heard) -> Item | None:
    """When the bot has asked "which one?", any word that tells the options apart will do: "red", 红的."""
    line = next((line for line in (heard.draft["lines"] if heard.draft else []) if len(line["skus"]) > 1), None)
    if line is None or has(tokens, "not", "remove", "question", "stop", "elsewhere"):
        return None
    for token in (token for clause in clauses(tokens) if len(clause) <= _SHORT_ANSWER for token in clause):
        skus = [sku for sku in heard.menu.index.having([token]) if sku in line["skus"]]
        if 0 < len(skus) < len(line["skus"]):
            return Item(said=heard.text[token.start : token.end], skus=skus)
    return None


@cache
def _others(language: str) -> re.Pattern[str]:
    return pattern(grammar("orders", language)["others"])


def _names_another_customer(text: str, tokens: list[Token], language: str) -> bool:
    """As in "Maria's order". This only words the refusal: no tool can reach another's orders in any case."""
    for match in _others(language).finditer(text):
        start, end = match.span(match.lastgroup) if match.lastgroup else (0, 0)
        owner = [token for token in tokens if token.start < end and start < token.end]
        if not owner or owner[-1].is_a("people") or (is_unknown(owner[-1]) and not has(owner, "dish")):
            return True
    return False
