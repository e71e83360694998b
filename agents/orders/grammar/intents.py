"""Decides what a message is for, once its facts and dishes are known."""

from agents.orders.grammar.items import Reading
from agents.orders.grammar.phrases import clauses, with_quantities
from agents.orders.grammar.words import Token, has, is_count, is_unknown
from agents.orders.state import Change, Draft, Intent, Topic

TOPICS: tuple[Topic, ...] = ("staff", "hours", "delivery", "price", "menu", "help")
# Any of these beside a yes means that the customer has more to say.
_RESERVATIONS = {
    *("but", "no", "not", "wait", "stop", "question", "particle", "correction", "instead", "instead_of", "unsure"),
    *("more", "remove", "fewer", "only", "cancel", "change", "instruction", "past_order", "new"),
    *("dish", "food", "topping", "style", "ordinal", "elsewhere", "show", "status"),
}


def topics_of(tokens: list[Token]) -> list[Topic]:
    """What is asked about. In chatter ("we have drinks at home", "thanks for your help") the same words ask nothing."""
    asking = [
        clause
        for clause in clauses(tokens)
        if clause[-1].text == "?"
        or has(clause, "question", "particle", "show", "want", "have", "request")
        or not (has(clause, "thanks") or any(map(is_unknown, clause)))
    ]
    return [topic for topic in TOPICS if any(has(clause, topic) for clause in asking)]


def intent_of(change: Change, tokens: list[Token], reading: Reading, draft: Draft | None) -> Intent:
    if not change.has_facts and _agrees(tokens, draft):
        return "yes"
    if not _is_our_business(change, tokens, reading, draft):
        courteous = has(tokens, "greeting", "thanks", "wait", "stop") and not has(tokens, "elsewhere", "question")
        brief = reading.unknown <= 2 or (draft is not None and has(tokens, "wait", "stop"))
        return _without_facts(tokens, draft) if courteous and brief else "off_topic"

    dishes = [item for item in change.items if item.said]
    drops_dishes = any(item.action == "remove" for item in dishes) and not has(tokens, "order")
    if _cancels(tokens) and not drops_dishes and not any(item.action != "remove" and item.quantity for item in dishes):
        return "cancel_order"
    if _asks_for_orders(change, tokens):
        return "list_orders"
    answers_when = draft and "at" not in draft["time"] and change.when and change.when.hour is not None
    retimes = answers_when or (change.when and has(tokens, "change", "correction"))
    orders = dishes or change.address or change.repeat or retimes
    if change.topics and not orders:
        return "question"
    if change.has_facts:
        return "change_order" if _amends(change, tokens, draft) else "order"
    return "question" if reading.asides else _without_facts(tokens, draft, points=bool(change.order_number))


def _without_facts(tokens: list[Token], draft: Draft | None, *, points: bool = False) -> Intent:
    if has(tokens, "stop") and not has(tokens, "keep"):
        return "discard"
    if has(tokens, "wait", "unsure"):
        return "wait"
    if has(tokens, "change") and not has(tokens, "keep") and (has(tokens, "order") or not draft):
        return "change_order"
    if draft and has(tokens, "done"):
        return "order"
    if has(tokens, "no", "keep") or (draft and has(tokens, "not", "change", "correction")):
        return "no"
    if (
        points
        or has(tokens, "order", "hungry", "deliver", "new")
        or (draft and has(tokens, "all", "last", "past_order"))
    ):
        return "order"
    return "thanks" if has(tokens, "thanks", "done") else "greeting"


def _agrees(tokens: list[Token], draft: Draft | None) -> bool:
    action = draft["action"] if draft else ""  # "yes, cancel it" agrees to a cancellation, and to nothing else
    if not has(tokens, "yes", "okay", *["cancel"] * (action == "cancel")) or any(token.text == "?" for token in tokens):
        return False
    if action == "cancel" and has(tokens, "keep"):
        return False
    first, *rest = clauses(tokens)
    said = [*first, *(word for clause in rest if not (has(first, "yes") and _is_small_talk(clause)) for word in clause)]
    in_keeping = {action, "stop"} if action == "cancel" and has(tokens, "cancel") else {action}
    if topics_of(tokens) or any(
        word.is_a(*_RESERVATIONS - in_keeping) and not word.is_a("yes", "okay", "apology") for word in said
    ):
        return False
    if any(is_count(token) and not token.is_a("article", "pronoun") for token in with_quantities(tokens)):
        return False
    chatter = [clause for clause in clauses(tokens) if any(map(is_unknown, clause))]
    if draft is None:
        return not chatter and not has(tokens, "hungry", "greeting", "deliver", "to_order")
    # Chatter may go with a yes ("yes, the kids are asleep"), but a request may not. An "ok" is firm only if warm.
    firm = any(has(part, "yes") and sum(map(is_unknown, part)) <= has(part[:1], "yes") for part in clauses(tokens))
    warm = has(tokens, "thanks", "apology", "hungry", "deliver") or sum(word.is_a("okay") for word in first) > 1
    firm |= first not in chatter and (has(first, "cancel") or (has(first, "okay") and warm))
    requests = [clause for clause in chatter if has(clause, "and", "also", "with", "request")]
    return not chatter or (firm and all(has(clause, "order", "deliver", "thanks") for clause in requests))


def _is_small_talk(clause: list[Token]) -> bool:
    """As in "sorry for the change" and "I didn't sleep all night", which take nothing back."""
    if clause[0].is_a("thanks", "apology") and has(clause[1:2], "for"):
        return True
    about_the_order = has(clause, *_RESERVATIONS - {"no", "not", "particle"}, "want", "order", "deliver", "yes", "it")
    return any(map(is_unknown, clause)) and not (about_the_order or clause[0].is_a("no", "not"))


def _is_our_business(change: Change, tokens: list[Token], reading: Reading, draft: Draft | None) -> bool:
    """The surer a message's tie to ordering, the more words that nobody knows it may hold."""
    dishes = [item for item in change.items if item.said]
    known = [item for item in [*dishes, *change.about] if item.skus and not item.guessed]
    point = [*clauses(tokens)][-1:] if draft else [tokens]  # "did I say two? I meant four" asks nothing
    asking = any(has(part, "question", "particle") for part in point) and not has(tokens, "want")
    when = change.when
    timed = when and (when.hour is not None or when.asap or when.minutes_from_now or has(tokens, "change"))
    if has(tokens, "elsewhere") and not (draft and not asking and _is_incidental(change, tokens, draft)):
        orders = any(item.quantity and item in dishes for item in known)
        return orders and (bool(change.address) or (not asking and reading.unknown < 6))
    if change.repeat or (known and (reading.whole or draft or change.address)):
        return True
    if draft and (change.address or change.phone or change.note or change.unclear or dishes or timed):
        return not asking or reading.unknown < (
            3 if dishes or change.address or has(tokens, "change", "deliver") else 2
        )
    if change.address and dishes:
        return not asking or reading.unknown < 2

    if has(tokens, "order") and has(tokens, "cancel", "change", "remove"):
        allowed = 20
    elif has(tokens, "hungry") or (timed and has(tokens, "change", "instead", "instead_of")):
        allowed = 2 if asking else 8
    elif has(tokens, "order", "deliver", "menu", "cancel") or reading.asides:
        allowed = 2 if asking else 4
    elif known or change.address or (reading.edible and has(tokens, "want", "have", "price", "there_is")):
        allowed = 1 if asking else 3
    elif reading.edible or (draft and change.has_facts and not asking):
        allowed = 2
    elif dishes:  # "2 khachapuri" is an order, and "get a haircut" is not
        counted = all(item.quantity for item in dishes) and not has(tokens, "article", "pronoun", "question")
        allowed = 2 * len(dishes) if counted else -1
    else:
        allowed = -1 if asking and not (draft or change.topics or has(tokens, "status")) else 0
    return reading.unknown <= allowed


def _is_incidental(change: Change, tokens: list[Token], draft: Draft) -> bool:
    """Whether other trades come up only beside an answer: "5 Mill Road, by the bank", but not "an alarm at 7"."""
    if change.address and not draft["address"]:
        return not has(tokens, "want")
    return change.has_facts and not any(
        has(part, "elsewhere") and has(part, "fact", "want") for part in clauses(tokens)
    )


def _cancels(tokens: list[Token]) -> bool:
    for clause in clauses(tokens):
        the_food = has(clause, "hungry") and has(clause, "the") and not has(clause, "style", "topping", "more", "fact")
        whole_order = (has(clause, "order") or the_food) and not has(clause, "dish", "part")
        for position, token in enumerate(clause):
            negated = any(each.is_a("not") and not each.is_a("no") for each in clause[max(position - 3, 0) : position])
            if not negated and (token.is_a("cancel") or (token.is_a("remove", "stop") and whole_order)):
                return not has(clause, "from")
    return False


def _asks_for_orders(change: Change, tokens: list[Token]) -> bool:
    edits = has(tokens, "change", "more", "remove", "new") or any(
        item.quantity or item.action != "set" for item in change.items
    )
    if edits or change.address or change.repeat:
        return False
    asks = has(tokens, "show", "have", "there_is", "past", "price", "question") or any(t.text == "?" for t in tokens)
    return has(tokens, "status") or (has(tokens, "order") and asks and not has(tokens, "menu", "help", "to_order"))


def _amends(change: Change, tokens: list[Token], draft: Draft | None) -> bool:
    """Whether facts are for an order that has been placed, rather than for the draft or a new one."""
    if change.which == "new" or change.repeat:
        return False
    if change.order_number or (draft and has(tokens, "past_order") and has(tokens, "order")):
        return True
    if not (draft or change.address) and has(tokens, "the_order"):
        return True
    if draft or (change.address and any(item.quantity for item in change.items) and not has(tokens, "change")):
        return False
    edits = any(item.action in ("add", "remove", "swap") or not item.said for item in change.items)
    shifts = change.when is not None and change.when.minutes_later is not None
    remarks = not change.items and bool(change.note or change.phone)
    redirects = change.which in ("mine", "last") and not change.items and not has(tokens, "to_order")
    corrects = has(tokens, "change", "correction", "instead", "instead_of") or (has(tokens, "no") and not change.items)
    return edits or shifts or remarks or redirects or corrects
