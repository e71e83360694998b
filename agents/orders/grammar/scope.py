"""Whether a message is this bot's business at all."""

import re
from functools import cache

from agents.core.locales import grammar
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import Speech, is_question
from agents.orders.grammar.words import Clause, has, is_unknown, pattern, plain, unknown
from agents.orders.heard import Heard
from agents.orders.state import Change

_ANCHORS = ("dish", "food", "fact", "order", "cancel", "deliver", "hungry", "menu", "change")


def is_ours(change: Change, reading: Reading) -> bool:
    """The surer a message's tie to ordering, the more words that nobody knows it may hold."""
    speech, draft = reading.speech, reading.heard.draft
    dishes = [item for item in change.items if item.said]
    known = [item for item in [*dishes, *change.about] if item.skus and not item.guessed]
    point = _point(speech, drafting=draft is not None)
    asking = any(has(clause, "question", "particle") for clause in point) and not speech.has("want")
    strange = sum(map(unknown, point))

    if _asks_elsewhere(change, speech, reading.heard):
        orders = any(item.quantity and item in dishes for item in known)
        return orders and (bool(change.address) or (not asking and strange < 6))
    whole = any(mention.whole for mention in reading.meant) or any(item.quantity for item in known)
    if change.repeat or (known and (whole or draft or change.address)):
        return True
    if draft and change.when and change.when.has_clock and not reading.heard.agreed_time:
        return True  # it answers "when?"
    if (draft and change.has_facts) or (change.address and dishes):
        return not asking or strange < (3 if dishes or change.address or speech.has("change", "deliver") else 2)
    if draft and not asking and speech.has("stop", "wait", "cancel"):
        return True
    asked, told = _strange_words_allowed(change, reading, knows_a_dish=bool(known))
    return strange <= (asked if asking else told)


def _point(speech: Speech, *, drafting: bool) -> list[Clause]:
    """The clauses by which a message is judged. Small talk counts only where it stands alone."""
    anchored = [clause for clause in speech.business if has(clause, *_ANCHORS)]
    if not drafting:
        return anchored or [clause for clause in speech.clauses if has(clause, *_ANCHORS)] or speech.clauses
    plain_ones = [clause for clause in speech.business if has(clause, "number", "stop", "wait", "no")]
    return (anchored + plain_ones)[-1:] or speech.clauses  # "did I say two? I meant four" asks nothing


def _asks_elsewhere(change: Change, speech: Speech, heard: Heard) -> bool:
    """Other trades may come up beside an answer ("5 Mill Road, by the bank"), but not as its point."""
    others = [clause for clause in speech.clauses if has(clause, "elsewhere")]
    if heard.draft and change.address and not heard.draft["address"]:
        return any(has(clause, "want") for clause in others)
    if heard.draft and speech.business:
        return any(has(clause, "fact", "want") or (is_question(clause) and not change.has_facts) for clause in others)
    ordering = speech.has("order", "deliver", "hungry", "menu")
    return any(clause in speech.business or not ordering for clause in others)


def _strange_words_allowed(change: Change, reading: Reading, *, knows_a_dish: bool) -> tuple[int, int]:
    """In a question, and in a statement."""
    speech, dishes = reading.speech, [item for item in change.items if item.said]
    edible = any(mention.edible for mention in reading.meant)
    retimes = change.when and speech.has("change", "instead", "instead_of")
    if speech.has("order") and speech.has("cancel", "change", "remove"):
        return 20, 20
    if retimes or speech.anywhere("hungry"):
        return 2, 8
    if speech.has("order", "to_order", "deliver", "menu", "cancel") or reading.passing:
        return 2, 4
    if knows_a_dish or change.address or (edible and speech.has("want", "have", "price", "there_is")):
        return 1, 3
    if edible or (change.when and change.when.has_clock and speech.has("time")):
        return 2, 2
    if change.when and change.when.part and change.when.day and speech.has("want"):  # "lunch for tomorrow"
        return 0, 0
    if dishes:  # "2 khachapuri" is an order, and "get a haircut" is not
        counted = all(item.quantity for item in dishes) and not speech.has("article", "pronoun", "question")
        return (2 * len(dishes),) * 2 if counted else (-1, -1)
    return 0 if reading.heard.draft or change.topics or speech.has("status") else -1, 0


def names_another_customer(speech: Speech, heard: Heard) -> bool:
    """As in "Maria's order". This only words the refusal: no tool can reach another's orders in any case."""
    for clause in speech.clauses:
        if not has(clause, "order", "cancel", "show", "status", "change", "question"):
            continue
        if any(has(other, "dish") for other in speech.business if other is not clause):
            continue  # "make it a diet coke, doctor's orders"
        for match in _others(heard.language).finditer(plain(heard.text), clause[0].start, clause[-1].end):
            start, end = match.span(match.lastgroup) if match.lastgroup else (0, 0)
            owner = [word for word in clause if word.start < end and start < word.end]
            if not owner or owner[-1].is_a("people") or (is_unknown(owner[-1]) and not has(owner, "dish")):
                return True
    return False


@cache
def _others(language: str) -> re.Pattern[str]:
    return pattern(grammar("orders", language)["others"])
