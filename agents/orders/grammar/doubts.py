"""The last look at a message: whatever could bear on the order, and has not been accounted for, becomes a question.

The rest of the grammar need not understand everything, as what it misses ends here and not in a summary.
"""

from collections.abc import Iterator
from itertools import groupby

from agents.orders import schedule
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_errand, is_memory, is_question, is_told
from agents.orders.grammar.words import Clause, at, has, is_count, is_unknown, quote, unknown
from agents.orders.state import Change, When

_BEARING = (
    *("no", "not", "correction", "rethink", "instead", "instead_of", "stop", "cancel", "unsure", "wait"),
    *("change", "remove", "fewer", "more", "double", "dish", "food", "any_drink", "fact", "passed_over", "address"),
)


def objections(reading: Reading) -> list[str]:
    """Of a message in which nothing was understood, the statement that may be about the order.

    In answer to a summary any statement may be, so it need hold no word that we know.
    """
    if not reading.heard.lines or any(map(is_errand, reading.speech.clauses)):
        return []
    told = [clause for clause in reading.speech.clauses if not (is_question(clause) or has(clause, "thanks"))]
    bearing = [clause for clause in told if _has_a_number(clause) or has(clause, *_BEARING)]
    if reading.heard.is_complete and not any(map(_is_no_objection, reading.speech.clauses)):
        bearing = bearing or [clause for clause in told if unknown(clause)]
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
        taken |= set(item.skus)
        if heard.ordered & set(item.skus):
            dropped = any(each.action == "only" for each in change.items)
            if not dropped and (not idle or has(mention.clause, "not", "dislike")):
                change.unclear.append(quote(heard.text, mention.clause))
        elif idle:
            change.mentioned.append(item.said)
        else:
            change.items.append(item.model_copy(update={"guessed": True}))


def loose_ends(change: Change, reading: Reading) -> Iterator[str]:
    """Of a message that was understood, the parts that would change the order and have not."""
    heard = reading.heard
    counted = any(item.quantity is not None for item in change.items)
    dropped = any(item.action in ("remove", "swap", "only") or item.note for item in change.items)
    edited = {sku for item in change.items for sku in item.skus}
    for clause in reading.speech.clauses if heard.lines else ():
        if any(edited & set(word.skus) for word in clause):
            continue
        if is_memory(clause) or is_question(clause) or has(clause, "instruction"):
            continue
        is_talk = clause in reading.speech.talk
        number = is_talk and not counted and _has_a_number(clause)
        double = not counted and has(clause, "double") and is_told(clause, "double")
        absent = (
            not change.when
            and heard.agreed_time
            and has(clause, "passed_over")
            and (has(clause, "not") or not change.has_facts)
        )
        drop = not dropped and any(map(_drops_something, _parts(clause)))
        if number or double or absent or drop:
            yield quote(heard.text, clause)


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
    number, hour = change.items[0].quantity or 0, schedule.moment_of(heard.agreed_time, heard.now).hour
    jump = number - max(line["quantity"] for line in heard.lines) if abs(number - (hour % 12 or 12)) <= 2 else 0
    of_time = any(has(clause, "the_time", "passed_over") for clause in reading.speech.clauses) and 0 < number <= 12
    if of_time or jump >= 5:
        change.items, change.when = [], When(hour=number)
    elif jump >= 3 and not reading.speech.has("change"):
        change.items, change.unclear = [], [heard.text]
