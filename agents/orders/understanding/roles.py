"""Adjusts the classifier's roles. It sees only the words, and what the order holds makes some roles unlikely."""

import re
from collections.abc import Sequence
from itertools import takewhile

from agents.orders import schedule
from agents.orders.understanding.scanner import FACTS, Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, at, has

ORDERING = ("want", "more", "instead", "only")
QUESTIONS = ("ask_menu", "ask_price", "ask_total", "ask_hours", "ask_delivery", "ask_allergy", "ask_other", "help")
_COUNT_BONUS = 3  # how much likelier a dish is ordered, for having a count
_NEAR_FIGURE = 2  # a corrected quantity or hour is seldom further from the old one


def settle_roles(clauses: Sequence[Clause], situation: Situation) -> None:
    for clause in clauses:
        for index, token in enumerate(clause.tokens):
            if token.is_a("dish"):
                _settle_dish(clause, index, situation)
            elif token.is_a("number"):
                _settle_number(clause, index, situation)
            elif token.role == "passing" and token.is_a("wish") and _is_wished(token, situation):
                token.role = "want"  # "onions are fine"
    tokens = [token for clause in clauses for token in clause.tokens]
    _settle_times(tokens, situation)
    _settle_time_referred_to(clauses)
    _settle_late_count(tokens, situation)
    _settle_correction(clauses, situation)


def _reweigh(token: Token, factors: dict[str, float], together: Sequence[str] = ()) -> None:
    """Multiplies the roles' chances by `factors`, and picks again. The roles in `together` pool their chances."""
    chances = {
        role: chance * factors.get(role, 1) + 1e-9 * (role == "passing") for role, chance in token.chances.items()
    }
    pooled = {
        role: sum(chances.get(each, 0) for each in together) if role in together else chances[role] for role in chances
    }
    token.role = max(chances, key=lambda role: (pooled[role], chances[role]))
    token.certainty = pooled[token.role] / sum(chances.values())


def _settle_dish(clause: Clause, index: int, situation: Situation) -> None:
    """A counted dish is likelier ordered, and only one that the order holds can be dropped or replaced."""
    token, earlier, after = clause.tokens[index], clause.tokens[:index], at(clause.tokens, index + 1)
    before = next((each for each in reversed(earlier) if not each.is_a("wish", "link", "side")), at([], 0))
    count = before if before.is_a("number") else after if after.is_a("measure", "times") else None
    is_in_order = not set(token.dishes).isdisjoint(situation.ordered) or situation.asked in (
        "which",
        "off_menu",
        "nearest",
    )
    is_offered = not set(token.dishes).isdisjoint(situation.offered_dishes)
    is_refused = before.is_a("no") and not has(clause.tokens, "wish")

    factors = dict.fromkeys(
        ORDERING, 1 + _COUNT_BONUS * (1 - count.chances["passing"]) if count and count.chances else 1.0
    )
    factors["asked"] = clause.chance(*QUESTIONS)
    factors["passing"] = 1.1 - clause.chance("order") / 2
    if not (count or token.is_a("on_menu")):  # one word of a name, in talk of other things
        factors["passing"] += 10 * clause.chance("chat", "off_topic", "note")
    if is_in_order:
        factors["drop"] = 30 if is_refused else 0.1 if has(clause.tokens, "wish") or is_offered else 1
    else:
        token.chances["passing"] += token.chances.pop("drop") * (1 if has(clause.tokens, "no", "except") else 0.05)
    if not situation.lines:
        token.chances["want"] += sum(token.chances.pop(role) for role in ("instead", "only"))
    _reweigh(token, factors, ORDERING)


def _is_wished(token: Token, situation: Situation) -> bool:
    """Whether a line of the order already has an option or a note about this."""
    keys = situation.names.keys
    return any(
        line["options"].keys() & token.options or keys(token.text) <= keys(line["note"]) for line in situation.lines
    )


def _settle_number(clause: Clause, index: int, situation: Situation) -> None:
    tokens, token = clause.tokens, clause.tokens[index]
    is_bare, order = _is_bare(tokens, index), situation.order
    if token.text.isdigit() and (at(tokens, index - 1).text == "#" or situation.asked == "which_order"):
        token.role = "order"
        return
    has_asked_about_dish = bool(set(situation.focus) - set(situation.ordered))
    # In "2 pizzas to 5 Elm Row for 6", the dishes have their count already.
    follows_address = is_bare and has(tokens[:index], "number") and at(tokens, index - 2).is_a("address")
    factors = {
        "order": is_bare and (has(tokens, "order_word") or clause.intent in ("cancel", "change", "list")),
        "house": is_bare and bool(order and order["address"]) and token.text.isdigit(),
        "hour": is_bare and bool(order or follows_address) and 0 < (token.number or 0) <= 24,
        "people": token.is_a("people") or token.chances["people"] > 0.8,
        "want": 0 if follows_address else 3 if has_asked_about_dish else 1,
        "more": 10 if at(tokens, index - 1).is_a("extra") else 1,
    }
    _reweigh(
        token,
        {role: float(is_possible) for role, is_possible in factors.items()},
        ("want", "more", "drop", "part", "hour"),
    )
    if token.is_a("people"):
        token.role = "people"


def _is_bare(tokens: Sequence[Token], index: int) -> bool:
    """Whether a number has no measure or dish beside it, and so may be an hour, a house or an order."""
    token = tokens[index]
    return (
        token.is_a("number")
        and not token.is_a("measure", "article", "people")
        and not at(tokens, index + 1).is_a("name")
    )


def _settle_times(tokens: Sequence[Token], situation: Situation) -> None:
    """Once a time is agreed, "now" is seldom a new one, and the agreed time beside another is being replaced."""
    agreed = situation.order["time"] if situation.order else {}
    clocks = [token for token in tokens if token.time and token.time.has_clock]
    if "at" not in agreed:
        return

    def is_agreed(token: Token) -> bool:
        assert token.time
        return schedule.merge(agreed, token.time, situation.now, situation.menu.hours).get("at") == agreed["at"]

    for token in clocks:
        if token.time and token.time.asap and len(token.text) < 4:
            _reweigh(token, {"want": 0.02 if has(tokens, "address", "dish") else 0.2})
    old = [token for token in clocks if is_agreed(token)]
    new = [token for token in clocks if token not in old]
    if len(new) == 1 and new[0].role == "drop" and not has(tokens, "no"):
        _reweigh(new[0], {"drop": 0.3})  # a time that was never agreed can hardly be taken back
    if old and (new or any(_is_bare(tokens, index) and token.role != "passing" for index, token in enumerate(tokens))):
        for token in old:
            token.role = "drop"
        for token in new[-1:]:
            _reweigh(token, {"want": 100})


def _settle_time_referred_to(clauses: Sequence[Clause]) -> None:
    """A message's only time is wanted if a later clause points back to it: "not home until 7:30, can we do then?"."""
    timed = [(place, token) for place, clause in enumerate(clauses) for token in clause.tokens if _has_hour(token)]
    if len(timed) != 1:
        return
    [(place, token)] = timed
    later = [clause for clause in clauses[place + 1 :] if not has(clause.tokens, *FACTS)]
    points_back = any(has(takewhile(lambda token: not token.is_a("no"), each.tokens), "that_time") for each in later)
    is_request = all(each.chance("no", "discard", "cancel", "wait") < 0.5 and each.tokens[2:] for each in later)
    if points_back and is_request and token.time:  # "ok then" and "forget it then" point to no time
        token.role, token.certainty, token.time = "want", 1.0, token.time.model_copy(update={"vague": False})


def _has_hour(token: Token) -> bool:
    return token.time is not None and token.time.hour is not None


def _settle_late_count(tokens: Sequence[Token], situation: Situation) -> None:
    """In "some samosas too, say 4", the number is the count that the dish lacks, and no hour."""
    dishes = [token for token in tokens if token.is_a("dish") and token.role in ("want", "more")]
    numbers = [token for token in tokens if token.is_a("number") and token.role != "passing"]
    is_hour = len(numbers) == 1 and numbers[0].role == "hour" and not has(tokens, "time")
    if is_hour and len(dishes) == 1 and (dishes[0].role == "more" or set(dishes[0].dishes) - set(situation.ordered)):
        numbers[0].role = "want"


def _settle_correction(clauses: Sequence[Clause], situation: Situation) -> None:
    """A lone new number corrects a figure of the order: the one that is named beside it, or else one near it."""
    order, tokens = situation.order, [token for clause in clauses for token in clause.tokens]
    numbers = [
        token for token in tokens if token.is_a("number") and token.number and not token.is_a("article", "people")
    ]
    if (
        not (order and numbers)
        or situation.offered_dishes
        or any(token.role in ORDERING for token in tokens if token.is_a("dish", "wish"))
    ):
        return
    clock = order["time"].get("clock")
    figures = {
        "want": [line["quantity"] for line in order["lines"]],
        "hour": [(int(clock[:2]) - 1) % 12 + 1] if clock else [],
        "house": list(map(int, re.findall(r"\d+", order["address"]))),
    }
    old = [token for token in numbers if len(numbers) > 1 and any(token.number in each for each in figures.values())]
    old = [min(old, key=lambda token: token.chances["want"])] if old else []
    new = [token for token in numbers if token not in old]
    new = [token for token in new if token.role != "passing"] or new
    if (
        len(new) != 1
        or new[0].role in ("order", "part", "more", "drop")
        or new[0].chances["passing"] > (0.995 if old else 0.9 if len(tokens) < 9 else 0.5)
    ):
        return
    [token] = new
    possible = list(figures) if _is_bare(tokens, tokens.index(token)) else ["want"]
    if named := [role for role in possible if old and old[0].number in figures[role]]:
        old[0].role, token.role = "replaced", max(named, key=token.chances.__getitem__)
    elif token.role != "house":
        token.role = _quantity_or_hour(token, {role: figures[role] for role in possible}, any(map(_has_hour, tokens)))
        if (
            not clock
            and "hour" in possible
            and order["address"]
            and situation.asked != "dishes"
            and not has(tokens, "time")
        ):
            token.role = "hour" if token.chances["hour"] > 0.3 else token.role


def _quantity_or_hour(token: Token, figures: dict[str, list[int]], talks_of_time: bool) -> str:
    """Whether a number is a quantity or an hour; "unsure" if its size and the wording disagree."""
    assert token.number
    near = [
        role
        for role in ("want", "hour")
        if any(abs(token.number - each) <= _NEAR_FIGURE for each in figures.get(role, []))
    ]
    sounds_like_hour = token.chances["hour"] > token.chances["want"] * (0.05 if near == ["hour"] else 20 if near else 1)
    if near == ["want"] or not figures.get("hour") or token.number > 24:
        return "want"
    if len(near) == 2 and not talks_of_time and 0.2 < token.chances["hour"] < 0.9:
        return "unsure"
    return "hour" if sounds_like_hour or talks_of_time else "unsure" if near == ["hour"] else "want"
