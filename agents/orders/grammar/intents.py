"""Decides what a message is for, once its facts and dishes are known."""

from agents.orders.grammar.items import Reading
from agents.orders.grammar.phrases import clauses, with_quantities
from agents.orders.grammar.words import Token, has, is_count, is_unknown
from agents.orders.state import Change, Draft, Intent, Topic

TOPICS: tuple[Topic, ...] = ("staff", "hours", "delivery", "price", "menu", "help")
# Any of these beside a yes means that the customer has more to say.
_RESERVATIONS = {
    *("but", "no", "not", "wait", "stop", "question", "particle", "correction", "instead", "instead_of", "unsure"),
    *("more", "also", "remove", "fewer", "only", "lead", "cancel", "change", "instruction", "past_order", "new"),
    *("dish", "food", "topping", "style", "ordinal", "elsewhere", "show", "status", *TOPICS),
}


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
    orders = dishes or change.address or change.repeat or (change.when and has(tokens, "change", "correction"))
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
    if any(token.is_a(*_RESERVATIONS - {action}) and not token.is_a("yes", "okay") for token in tokens):
        return False
    if any(is_count(token) and not token.is_a("article", "pronoun") for token in with_quantities(tokens)):
        return False
    chatter = [clause for clause in clauses(tokens) if any(map(is_unknown, clause))]
    if draft is None:
        return not chatter and not has(tokens, "hungry", "greeting", "deliver", "to_order")
    # Chatter may follow a firm yes ("yes, the kids are asleep"), but a request may not, and "ok" is not firm.
    firm = any(has(clause, "yes") and clause not in chatter for clause in clauses(tokens))
    return not chatter or (firm and not any(has(clause, "want", "and", "with", "polite") for clause in chatter))


def _is_our_business(change: Change, tokens: list[Token], reading: Reading, draft: Draft | None) -> bool:
    """The surer a message's tie to ordering, the more words that nobody knows it may hold."""
    dishes = [item for item in change.items if item.said]
    known = [item for item in [*dishes, *change.about] if item.skus and not item.guessed]
    asking = has(tokens, "question", "particle") and not has(tokens, "want")
    when = change.when
    timed = when and (when.hour is not None or when.asap or when.minutes_from_now or has(tokens, "change"))
    if has(tokens, "elsewhere"):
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
    elif has(tokens, "hungry"):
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


def _cancels(tokens: list[Token]) -> bool:
    for clause in clauses(tokens):
        whole_order = has(clause, "order") and not has(clause, "dish", "part")
        for position, token in enumerate(clause):
            negated = any(each.is_a("not") and not each.is_a("no") for each in clause[max(position - 3, 0) : position])
            if not negated and (token.is_a("cancel") or (token.is_a("remove", "stop") and whole_order)):
                return not has(clause, "from")
    return False


def _asks_for_orders(change: Change, tokens: list[Token]) -> bool:
    edits = has(tokens, "change", "more", "remove", "new") or any(item.quantity for item in change.items)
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
    if draft or (change.address and any(item.quantity for item in change.items) and not has(tokens, "change")):
        return False
    edits = any(item.action in ("add", "remove", "swap") or not item.said for item in change.items)
    shifts = change.when is not None and change.when.minutes_later is not None
    remarks = not change.items and bool(change.note or change.phone)
    redirects = change.which == "mine" and not change.items and not has(tokens, "to_order")
    return edits or shifts or remarks or redirects or has(tokens, "change", "correction", "instead")
