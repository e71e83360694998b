"""Reads one message into a `Change`: its facts, then its dishes, then its intent, then what is left unexplained."""

import re
from dataclasses import replace

from agents.orders.grammar import answers, doubts
from agents.orders.grammar.facts import take_facts
from agents.orders.grammar.intents import intent_of
from agents.orders.grammar.items import read_items
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.vocabulary import language_of, vocabulary
from agents.orders.grammar.words import plain, without
from agents.orders.heard import Heard
from agents.orders.menu import Menu
from agents.orders.state import Change

_UNDERSTOOD_NOTHING = ("off_topic", "greeting", "thanks")


def language_in(text: str, menu: Menu, so_far: str) -> str:
    """The customer's language. Dishes and street names do not tell it, unless they are all there is."""
    words = plain(re.sub(r"(?<=\d )(?:[A-ZĐ]\w+ ?)+", " ", text))
    dishes = [(token.start, token.end) for token in menu.index.tokens(words, vocabulary(so_far)) if token.is_a("dish")]
    return language_of(without(words, dishes), so_far if words.isascii() else language_of(words, so_far))


def read(heard: Heard) -> Change:
    change = _read(heard)
    if heard.placed and change.intent in ("change_order", "off_topic") and not change.order_number:
        # "Double it" and "no, 7" make sense only beside the order that has just been placed.
        closer = _read(replace(heard, draft=heard.placed, placed=None))
        solid = change.intent == "change_order" or not (closer.unclear or any(each.guessed for each in closer.items))
        ordered = {sku for line in heard.placed["lines"] for sku in line["skus"]}
        of_another = (
            any(i.said and i.quantity is None and not ordered & set(i.skus) for i in closer.items) and closer.which
        )
        if closer.intent == "order" and closer.has_facts and closer.which != "new" and solid and not of_another:
            return closer.model_copy(update={"intent": "change_order"})
        if closer.intent == "discard":
            return closer
    return change


def _read(heard: Heard) -> Change:
    change = Change(intent="order")
    reading = read_items(take_facts(heard, change), heard)
    _fill(change, reading)
    doubts.hour_or_quantity(change, reading)
    answers.drop_repeats(change, reading)
    if answer := answers.added_or_swapped(reading.speech, heard) or answers.picked_option(
        change, reading.speech, heard
    ):
        return change.model_copy(update={"items": [answer], "unclear": []})

    doubts.settle_passing(change, reading)
    change.intent = intent_of(change, reading)
    if change.intent in ("order", "change_order", "cancel_order", "list_orders"):
        return _checked(change, reading)
    is_blank = change.intent in _UNDERSTOOD_NOTHING or (change.intent == "question" and not change.topics)
    if is_blank and (unclear := doubts.objections(reading)):
        return Change(intent="order", unclear=unclear)
    if change.intent == "wait" and (unclear := list(doubts.loose_ends(change, reading))):
        return Change(intent="order", unclear=unclear)
    if change.intent == "question":
        about = change.about or [mention.item for mention in reading.passing]
        return Change(intent="question", topics=change.topics, about=about)
    return Change(intent=change.intent)


def _fill(change: Change, reading: Reading) -> None:
    speech, draft = reading.speech, reading.heard.draft
    change.about, change.note, change.unclear = reading.asked, "; ".join(reading.notes), reading.unclear
    # A number that may have been misread must change nothing.
    change.items = [item for item in reading.items if item.said or item.quantity is None or not change.unclear]
    change.topics = list(dict.fromkeys(speech.topics + ["price"] * bool(change.about)))
    if speech.has("same_address"):
        change.repeat = "address"
    elif speech.has("again") and not (draft and draft["lines"] and draft["address"]):
        change.repeat = "order"
    whole_order = change.address and change.when and any(item.quantity for item in change.items)
    if whole_order and draft and draft["action"] != "place" and not speech.has("change", "more"):
        change.which = "new"  # the customer has moved on from changing or cancelling


def _checked(change: Change, reading: Reading) -> Change:
    if change.intent in ("order", "change_order"):
        loose = doubts.loose_ends(change, reading) if change.has_facts else doubts.objections(reading)
        change.unclear = list(dict.fromkeys([*change.unclear, *loose]))
    return change
