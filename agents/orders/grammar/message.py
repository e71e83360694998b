"""Reads one message into a `Change`: its facts, then its dishes, then its intent, then what is left unexplained."""

import re
from dataclasses import replace

from agents.core.language import detect
from agents.orders.grammar import answers, assent, counts, doubts
from agents.orders.grammar.facts import take_facts
from agents.orders.grammar.intents import intent_of
from agents.orders.grammar.items import read_items
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.vocabulary import language_of
from agents.orders.grammar.words import plain, without
from agents.orders.heard import Heard
from agents.orders.menu import Menu
from agents.orders.state import Change, Draft

_WITH_FACTS = ("order", "change_order", "cancel_order", "list_orders")
# 14 Mill Road, Anh Tran, 5B, Block C
_NAMES = re.compile(r"(?<=\d )(?:[A-ZĐ]\w+ ?)+|\b[A-Z][a-z]+(?: [A-Z][a-z]+\b)+|(?<=\d)[A-Za-z]\b|(?<=\w )[B-HJ-Z]\b")


def language_in(text: str, menu: Menu, so_far: str) -> str:
    """The customer's language. Dishes and street names do not tell it, unless they are all there is."""
    words = plain(_NAMES.sub(" ", text))
    dishes = [(token.start, token.end) for token in menu.tokenizer.tokens(words, so_far) if token.is_a("dish")]
    return language_of(without(words, dishes), so_far if words.isascii() else detect(words, so_far))


def read(heard: Heard) -> Change:
    change = _read(heard)
    may_amend = change.intent in ("change_order", "off_topic") and not change.order_number
    return _beside(heard.placed, change, heard) if heard.placed and may_amend else change


def _beside(placed: Draft, first: Change, heard: Heard) -> Change:
    """A second reading, as "double it" and "no, 7" make sense only beside the order that has just been placed."""
    heard = replace(heard, draft=placed, placed=None)
    second = _read(heard)
    if second.intent == "discard":
        return second
    shaky = first.intent == "off_topic" and (second.unclear or any(item.guessed for item in second.items))
    names_another = any(item.said and not (item.quantity or heard.has_ordered(item)) for item in second.items)
    if second.intent != "order" or not second.has_facts or shaky or second.which == "new":
        return first
    return first if second.which and names_another else second.model_copy(update={"intent": "change_order"})


def _read(heard: Heard) -> Change:
    change = Change(intent="order")
    words = take_facts(heard, change)
    reading = read_items(words, heard, moves_address=bool(change.address))
    _fill(change, reading)
    doubts.hour_or_quantity(change, reading)
    counts.aim(change, reading)
    assent.drop_repeats(change, reading)
    if answer := answers.added_or_swapped(reading) or answers.picked_option(change, reading):
        return change.model_copy(update={"items": [answer], "unclear": []})
    doubts.settle_passing(change, reading)
    change.intent = intent_of(change, reading)
    if unclear := doubts.unexplained(change, reading):
        change.unclear = list(dict.fromkeys(change.unclear + unclear))
        return change if change.intent in _WITH_FACTS else Change(intent="order", unclear=unclear)
    if change.intent == "question":
        about = change.about or [mention.item for mention in reading.passing]
        return Change(intent="question", topics=change.topics, about=about)
    return change if change.intent in _WITH_FACTS else Change(intent=change.intent)


def _fill(change: Change, reading: Reading) -> None:
    speech, draft = reading.speech, reading.heard.draft
    change.about, change.note = reading.asked, "; ".join(reading.notes)
    change.unclear += reading.unclear
    # A number that may have been misread must change nothing.
    change.items = [item for item in reading.items if item.said or item.quantity is None or not reading.unclear]
    change.topics = list(dict.fromkeys(speech.topics + ["price"] * bool(change.about)))
    if speech.has("same_address"):
        change.repeat = "address"
    elif speech.has("again") and not (draft and draft["lines"] and draft["address"]):
        change.repeat = "order"
    whole_order = change.address and change.when and any(item.quantity for item in change.items)
    if whole_order and draft and draft["action"] != "place" and not speech.has("change", "more"):
        change.which = "new"  # the customer has moved on from changing or cancelling
