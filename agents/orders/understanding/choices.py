"""Reads a typed answer to a question with buttons: "the second", "beef", "instead", "the 7pm one"."""

import re
from collections.abc import Sequence

from agents.orders.commands import Add, Choose, SetOptions, loaded
from agents.orders.state import Button
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, has, normalized, tokenize

_BY_LABEL = ("which", "which_line", "which_order", "off_menu", "required", "add_or_swap")
_CLOCK = re.compile(r"(\d+):\d\d")
_ROOT = 4  # letters that "milky" shares with "milk"


def choice_in(clauses: Sequence[Clause], situation: Situation) -> tuple[Choose, Clause] | None:
    """The button that a message picks, and the clause that does so."""
    if not situation.question or situation.asked not in _BY_LABEL:
        return None
    buttons = situation.question["buttons"][: situation.question["no"] - 1 if situation.question["no"] else None]
    labels = [_label_keys(button, situation) for button in buttons]
    shared = set.intersection(*labels) if len(labels) > 1 else set()
    for clause in clauses:
        if _orders_more(clause, situation):
            continue
        said = {key for token in clause.tokens if token.role != "drop" for key in _keys(token, situation)} - shared
        scores = [len(said & label) for label in labels]
        if situation.asked == "add_or_swap":
            scores[0] += 2 * (clause.intent == "as_well")
            scores[1:] = [score + (clause.intent == "instead") for score in scores[1:]]
        numbers = [[token.number] for token in clause.tokens if token.role == "order"]
        for place, button in enumerate(buttons, 1):
            if any(command.get("orders") in numbers for command in button["commands"]):
                return Choose(button=place), clause
        ordinal = next((token.number for token in clause.tokens if token.is_a("ordinal")), None)
        if ordinal and ordinal <= len(buttons):
            return Choose(button=ordinal), clause
        if has(clause.tokens, "last") and situation.asked == "which_order":
            return Choose(button=len(buttons)), clause
        hours = [token.time.hour % 12 for token in clause.tokens if token.time and token.time.hour]
        if situation.asked == "which_order" and hours:
            scores = [any(int(hour) % 12 in hours for hour in _CLOCK.findall(each["label"])) for each in buttons]
        if scores and scores.count(max(scores)) == 1 and max(scores):
            return Choose(button=scores.index(max(scores)) + 1), clause
    return None


def _orders_more(clause: Clause, situation: Situation) -> bool:
    """Whether a clause does more than pick a button, and so must be read as a request."""
    if situation.asked == "which_order":
        return False
    is_about_dishes = any(isinstance(command, Add | SetOptions) for command in situation.offered)
    names = [token for token in clause.tokens if token.is_a("dish", "wish")]
    counts = any(token.is_a("number") and token.role == "want" and token.number != 1 for token in clause.tokens)
    if situation.asked in ("off_menu", "which") and any(token.is_a("dish") and not token.dishes for token in names):
        return True
    is_named = any(token.is_a("whole_dish") for token in names) and situation.asked != "add_or_swap"
    return has(clause.tokens, "address", "time") or (is_about_dishes and (counts or is_named or len(names) > 1))


def _label_keys(button: Button, situation: Situation) -> set[str]:
    keys = {token.key for token in tokenize(normalized(button["label"]), situation.language) if not token.is_a("pause")}
    if situation.asked != "which_order":
        keys = {key for key in keys if not key[0].isdigit()}  # prices and quantities are no part of a name
    for token in situation.names.find(tokenize(normalized(button["label"]), situation.language)):
        keys |= {*token.dishes, *token.options} if token.is_a("whole_dish", "whole_option") else set()
    for command in loaded(button["commands"]):
        keys |= situation.names.words("dish", command.dish) if isinstance(command, Add) else set()
    return keys


def _keys(token: Token, situation: Situation) -> set[str]:
    words = situation.names.keys(token.text) if not token.is_a("link", "article", "and", "with") else set()
    roots = {token.text[:_ROOT]} if not token.kinds and len(token.text) > _ROOT else set()
    return {*words, *roots, *token.dishes, *token.options}
