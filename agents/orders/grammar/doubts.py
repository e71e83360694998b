"""The last look at a message: whatever could bear on the order, and has not been accounted for, becomes a question.

The rest of the grammar need not understand everything, as what it misses ends here and not in a summary.
"""

from collections.abc import Iterator
from itertools import groupby

from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_errand, is_memory, is_question, is_told
from agents.orders.grammar.words import Clause, at, has, is_count, is_unknown, quote, unknown
from agents.orders.state import Change, When

_BEARING = (
    *("no", "not", "correction", "rethink", "instead", "instead_of", "stop", "cancel", "unsure", "wait"),
    *(
        "change",
        "remove",
        "fewer",
        "more",
        "double",
        "same",
        "dish",
        "food",
        "any_drink",
        "fact",
        "passed_over",
        "address",
    ),
)


def unexplained(change: Change, reading: Reading) -> list[str]:
    """The customer's words that must be asked about before any summary."""
    if not reading.heard.lines:
        return []
    orders = change.intent in ("order", "change_order")
    if change.intent == "wait" or (orders and change.has_facts):
        clauses = [clause for clause in reading.speech.clauses if _is_a_loose_end(clause, change, reading)]
        return [quote(reading.heard.text, clause) for clause in clauses]
    is_blank = change.intent in ("off_topic", "greeting", "thanks") or (
        change.intent == "question" and not change.topics
    )
    return _objections(reading) if orders or is_blank else []


def _objections(reading: Reading) -> list[str]:
    """Of a message in which nothing was understood, the statement that may be about the order.

    In answer to a summary any statement may be, so it need hold no word that we know.
    """
    if any(map(is_errand, reading.speech.clauses)):
        return []
    told = [clause for clause in reading.speech.clauses if not (is_question(clause) or has(clause, "thanks", "done"))]
    bearing = [clause for clause in told if _has_a_number(clause) or has(clause, *_BEARING)]
    if reading.heard.is_complete and not any(map(_is_no_objection, reading.speech.clauses)):
        bearing = bearing or [clause for clause in told if unknown(clause) or has(clause, "people", "someone")]
    return [quote(reading.heard.text, max(bearing, key=len))] if bearing else []


def _is_no_objection(clause: Clause) -> bool:
    """Something asked of us ("name three planets"), or a sign of content."""
    command = is_unknown(clause[0]) and at(clause, 1).is_a("object", "number")
    return command or is_question(clause) or has(clause, "request", "polite", "show", "yes", "thanks", "greeting")


def settle_passing(change: Change, reading: Reading) -> None:
    """No dish is passed over in silence. One that may be wanted is offered, and one in the order is asked about."""
    heard = reading.heard
    taken = {sku for item in change.items + change.about for sku in (*item.skus, *item.replaces)}
    for mention in reading.passing:
        item, idle = mention.item, mention.verb == "aside" or is_question(mention.clause)
        if taken & set(item.skus):
            continue
        picked = set(item.skus) < set(heard.options) and not taken.isdisjoint(heard.options)  # another of them
        taken |= set(item.skus)
        if heard.has_ordered(item):
            dropped = picked or any(each.action == "only" for each in change.items)
            if not dropped and (not idle or has(mention.clause, "not", "dislike")):
                change.unclear.append(quote(heard.text, mention.clause))
        elif idle:
            change.mentioned.append(item.said)
        else:
            change.items.append(item.model_copy(update={"guessed": True}))


def _is_a_loose_end(clause: Clause, change: Change, reading: Reading) -> bool:
    """In a message that was understood, whether a clause would change the order and has not."""
    if has(clause, "same"):
        return True
    edited = {sku for item in change.items for sku in item.skus}
    if (
        is_memory(clause)
        or is_question(clause)
        or has(clause, "instruction")
        or any(edited & set(w.skus) for w in clause)
    ):
        return False
    has_figure = is_told(clause, "double") or (clause in reading.speech.talk and _has_a_number(clause))
    if has_figure and all(item.quantity is None for item in change.items):
        return True
    if has(clause, "passed_over") and reading.heard.agreed_time and not change.when:
        return has(clause, "not") or not change.has_facts  # "I'm not home until 8"
    dropped = any(item.action in ("remove", "swap", "only") or item.note for item in change.items)
    return not dropped and any(map(_drops_something, _parts(clause)))


def _parts(clause: Clause) -> Iterator[Clause]:
    return (list(part) for is_joint, part in groupby(clause, lambda word: word.is_a("and")) if not is_joint)


def _drops_something(part: Clause) -> bool:
    """As in "lose the greasy stuff"."""
    points = any(word.is_a("remove") and at(part, place + 1).is_a("the") for place, word in enumerate(part))
    return points and is_told(part, "remove") and not has(part, "fact", "order", "not", "topping")


def _has_a_number(clause: Clause) -> bool:
    """One that counts nothing else, as "2 exams" does."""
    return any(
        is_count(word) and word.number and not word.is_a("article", "pronoun") and not is_unknown(at(clause, place + 1))
        for place, word in enumerate(clause)
        if not at(clause, place + 1).is_a("measure", "of")
    )


def hour_or_quantity(change: Change, reading: Reading) -> None:
    """Of one pizza at 6 pm, "no, 7" moves the time, and "no, 2" the quantity. In between, ask."""
    heard = reading.heard
    lone = len(change.items) == 1 and not (change.items[0].said or change.when or reading.speech.has("measure", "more"))
    if not (lone and heard.agreed_time and heard.lines and all(line["quantity"] for line in heard.lines)):
        return
    number, quantities = change.items[0].quantity or 0, {line["quantity"] for line in heard.lines}
    refuses_hour, refuses_quantity = reading.refused == heard.agreed_hour, reading.refused in quantities
    of_time = refuses_hour or reading.speech.anywhere("the_time", "passed_over")
    jump = number - max(quantities) if abs(number - heard.agreed_hour) <= 2 and not refuses_quantity else 0
    if (refuses_hour and refuses_quantity) or (3 <= jump < 5 and not (of_time or reading.speech.has("change"))):
        change.items, change.unclear = [], [heard.text]
    elif (of_time and 0 < number <= 12) or jump >= 5:
        change.items, change.when = [], When(hour=number)
