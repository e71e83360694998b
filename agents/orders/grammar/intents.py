"""Decides what a message is for, once its facts and dishes are known."""

from agents.orders.grammar.assent import agrees
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.scope import is_ours, names_another_customer
from agents.orders.grammar.talk import Speech, is_errand, is_question, is_told
from agents.orders.grammar.words import Clause, has, is_content, unknown
from agents.orders.heard import Heard
from agents.orders.state import Change, Draft, Intent

# A fresh order needs none of these words.
_AFTERTHOUGHT = (
    *("now", "only", "only_after", "as_for", "in_all", "no", "rethink"),
    *("okay", "apology", "thanks", "but", "the"),
)


def intent_of(change: Change, reading: Reading) -> Intent:
    speech, heard, draft = reading.speech, reading.heard, reading.heard.draft
    own = heard.placed and any(line["skus"] == item.skus for line in heard.placed["lines"] for item in change.items)
    if not own and names_another_customer(speech, heard):
        return "other_customer" if unknown(speech.words) <= 6 else "off_topic"
    if not change.has_facts and agrees(speech, heard):
        return "yes"
    if heard.placed and not change.has_facts and any(map(_drops_it, speech.business)):
        return "cancel_order"
    if not is_ours(change, reading):
        if heard.is_complete and speech.has("yes", "okay") and not any(map(is_errand, speech.clauses)):
            return "order"  # a half-hearted yes is asked for again
        return _without_facts(speech, draft) if _is_courteous(speech) else "off_topic"
    if _cancels(change, speech):
        return "cancel_order"
    if _asks_for_orders(change, speech):
        return "list_orders"
    if change.topics and not _orders_too(change, speech, heard):
        return "question"
    if change.has_facts:
        return "change_order" if _amends(change, speech, heard) else "order"
    if reading.passing and not (draft and speech.has("stop", "wait", "unsure")):
        return "question"
    return "order" if change.order_number else _without_facts(speech, draft)


def _drops_it(clause: Clause) -> bool:
    """As in "please get rid of it"."""
    return has(clause, "remove") and not (any(map(is_content, clause)) or has(clause, "not", "cancel", "question"))


def _is_courteous(speech: Speech) -> bool:
    """A greeting or thanks, with at most some small talk."""
    courteous = speech.anywhere("greeting", "thanks", "wait", "stop")
    asks = any(is_question(clause) or has(clause, "elsewhere", "request") for clause in speech.clauses)
    return courteous and not asks and all(unknown(clause) <= 2 for clause in speech.clauses)


def _without_facts(speech: Speech, draft: Draft | None) -> Intent:
    keeps = speech.has("keep")
    if speech.has("stop") and not keeps:
        ends_on_yes = has(speech.business[-1], "yes") and not has(speech.business[-1], "stop")
        return "order" if ends_on_yes else "discard"
    if speech.has("wait", "unsure"):
        return "wait"
    if not keeps and _wants_a_change(speech, draft):
        return "change_order"
    if draft and speech.has("done"):
        return "order"
    if keeps or speech.has("no") or (draft and speech.has("not", "change", "correction")):
        return "no"
    picks_an_order = draft and speech.has("all", "last", "past_order")
    if picks_an_order or speech.anywhere("hungry") or speech.has("order", "to_order", "deliver", "new"):
        return "order"
    if speech.anywhere("thanks", "done"):
        return "thanks"
    if speech.anywhere("greeting") or not (draft or speech.has("people", "occasion", "not")):
        return "greeting"
    return "off_topic" if not draft or any(map(is_question, speech.clauses)) else "no"


def _wants_a_change(speech: Speech, draft: Draft | None) -> bool:
    """To a placed order, without saying which."""
    if speech.has("change"):
        return speech.has("order") or not draft
    leaves_it = speech.has("yes", "to_order", "new") or speech.anywhere("thanks")
    return speech.has("the_order") and not (draft or leaves_it)


def _cancels(change: Change, speech: Speech) -> bool:
    """Whether the whole order is called off, and not just a dish of it."""
    dishes = [item for item in change.items if item.said]
    drops_dishes = any(item.action == "remove" for item in dishes) and not speech.has("order")
    if drops_dishes or any(item.action != "remove" and item.quantity for item in dishes):
        return False
    for clause in speech.business:
        the_food = has(clause, "hungry") and has(clause, "the") and not has(clause, "style", "topping", "more", "fact")
        whole_order = (has(clause, "order") or the_food) and not has(clause, "dish", "part")
        for position, word in enumerate(clause):
            lead = clause[max(position - 3, 0) : position]
            negated = any(each.is_a("not", "remove") and not each.is_a("no") for each in lead)
            cancel = word.is_a("cancel") and (has(clause, "order") or is_told(clause, "cancel"))
            if not negated and (cancel or (word.is_a("remove", "stop") and whole_order)):
                return not has(clause, "from")
    return False


def _asks_for_orders(change: Change, speech: Speech) -> bool:
    edits = any(item.quantity or item.action != "set" for item in change.items)
    if edits or change.address or change.repeat or speech.has("change", "more", "remove", "new"):
        return False
    asks = ("show", "have", "there_is", "past", "price", "question", "question_mark")
    about_orders = any(has(clause, "order") and has(clause, *asks) for clause in speech.business)
    retimes = change.when and change.when.has_clock and speech.has("request", "time")
    return speech.has("status") or (about_orders and not (retimes or speech.has("menu", "help", "to_order")))


def _orders_too(change: Change, speech: Speech, heard: Heard) -> bool:
    """Whether a question comes with an order. The time in "are you open at 9?" is none."""
    answers_when = heard.draft and not heard.agreed_time and change.when and change.when.has_clock
    retimes = answers_when or (change.when and speech.has("change", "correction"))
    return bool(any(item.said for item in change.items) or change.address or change.repeat or retimes)


def _amends(change: Change, speech: Speech, heard: Heard) -> bool:
    """Whether facts are for an order that has been placed, rather than for the draft or a new one."""
    if change.which == "new" or change.repeat:
        return False
    if change.order_number:
        return True
    if heard.draft:
        return speech.has("past_order") and speech.has("order")
    if change.address and any(item.quantity for item in change.items) and not speech.has("change"):
        return False
    if _is_for_another_day(change, heard) and not speech.has("change", "instead", "the_order"):
        return False
    edits = any(item.action in ("add", "remove", "swap") or not item.said for item in change.items)
    corrects = speech.has("change", "correction", "instead", "instead_of", "double")
    adds = heard.placed and speech.has("more", "also") and not change.when
    if edits or corrects or adds or (speech.has("the_order") and not change.address):
        return True
    if speech.has("to_order"):
        return False
    if change.items:
        return heard.placed is not None and _is_about(heard.placed, change, speech)
    shifts = change.when and (change.when.minutes_later is not None or heard.placed)
    points = change.which in ("mine", "last") or speech.has("no") or (change.address and heard.placed)
    return bool(shifts or points or change.note or change.phone)


def _is_for_another_day(change: Change, heard: Heard) -> bool:
    """After today's order, "another pizza tomorrow" is a second one."""
    adds = change.items and all(item.action == "add" for item in change.items)
    return bool(adds and heard.placed and change.when and change.when.day not in ("", heard.placed["time"]["day"]))


def _is_about(placed: Draft, change: Change, speech: Speech) -> bool:
    """Just after ordering pizzas, "the pizzas at 8" and "we need 3 pizzas now" are no second order."""
    quantities = {sku: line["quantity"] for line in placed["lines"] for sku in line["skus"]}
    if not all(quantities.keys() & set(item.skus) for item in change.items):
        return False
    if all(item.quantity is None for item in change.items):
        return bool(change.when or change.address or change.unclear or any(item.note for item in change.items))
    return not change.when and bool(speech.talk or speech.has(*_AFTERTHOUGHT))
