"""Reads one message into commands. It is consent, an answer to the bot's question, off topic, or requests."""

import re
from collections.abc import Sequence

from agents.core.language import detect
from agents.orders.commands import Chat, Command, Refer, Respond
from agents.orders.menu import Menu
from agents.orders.understanding.choices import choice_in
from agents.orders.understanding.classifier import classify
from agents.orders.understanding.consent import is_consent
from agents.orders.understanding.examples import HARMLESS, harmless_words
from agents.orders.understanding.facts import unclear
from agents.orders.understanding.menu_names import names_of
from agents.orders.understanding.requests import requests_in
from agents.orders.understanding.roles import ORDERING, settle_roles
from agents.orders.understanding.scanner import Clause, scan
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import AMOUNTS, blanked, has, normalized, tokenize

OFF_TOPIC = 0.45  # the share of a message that must be about something else
# 14 Mill Road, Anh Tran, 5B, Block C
_PROPER = re.compile(r"(?<=\d )(?:[A-ZĐ]\w+ ?)+|\b[A-Z][a-z]+(?: [A-Z][a-z]+\b)+|(?<=\d)[A-Za-z]\b|(?<=\w )[B-HJ-Z]\b")


def language_in(text: str, menu: Menu, so_far: str) -> str:
    """The customer's language. Dishes, streets and an "ok" do not tell it, unless they are all there is."""
    words = normalized(_PROPER.sub(" ", text))
    tokens = names_of(menu, so_far).find(tokenize(words, so_far))
    rest = [token for token in tokens if not token.is_a("whole_dish", "pause", "number")]
    if words.isascii() and all(token.kinds or token.text in harmless_words("en") for token in rest):
        return so_far
    told = blanked(words, [(token.start, token.end) for token in tokens if token.is_a("whole_dish")], " ")
    return detect(told, so_far if words.isascii() else detect(words, so_far))


def understand(situation: Situation) -> list[Command]:
    if is_consent(situation):
        return [Respond(do="confirm")]
    clauses = scan(situation)
    classify(clauses, situation.language)
    settle_roles(clauses, situation)
    if choice := choice_in(clauses, situation):
        rest = [clause for clause in clauses if has(clause.tokens, "address", "time", "phone", "allergy", "on_menu")]
        return [choice[0], *requests_in([clause for clause in rest if clause is not choice[1]], situation)]
    if not clauses or _is_off_topic(clauses, situation):
        return [Chat(do="off_topic")]
    if _is_about_another_customer(clauses, situation):
        return [Chat(do="other_customer")]
    commands = requests_in(clauses, situation)
    if situation.is_cancelling and commands == [Refer(do="cancel")]:  # a yes to that summary, with more beside it
        return [Respond(do="hesitate")]
    return commands or [_small_talk(clauses, situation)]


def _is_about_another_customer(clauses: Sequence[Clause], situation: Situation) -> bool:
    """People speak of others all the time while they order, so the classifier must then be surer."""
    is_ordering = any(token.is_a("dish") and token.role in ORDERING for clause in clauses for token in clause.tokens)
    needed = 0.9 if is_ordering or situation.draft else 0.5
    return any(clause.chance("other_customer") > needed for clause in clauses)


def _is_off_topic(clauses: Sequence[Clause], situation: Situation) -> bool:
    """Mostly about something else, with no clause that plainly bears on an order."""
    tokens = [token for clause in clauses for token in clause.tokens]
    dishes = [token for token in tokens if token.is_a("on_menu") and token.is_a("dish")]
    if any(dish.role != "passing" or dish.certainty < 0.9 for dish in dishes):
        return False
    if not situation.order:
        elsewhere = sum(
            (1.5 * each.chance("off_topic") + each.chance("chat") / 3) * len(each.tokens) for each in clauses
        )
        return elsewhere + sum(not token.kinds for token in tokens) > OFF_TOPIC * len(tokens)
    gives_time = situation.asked == "time" and has(tokens, "time") and not clauses[-1].is_question
    bearing = [clause for clause in clauses if clause.chance("off_topic", "chat", "filler", "greeting") < 0.4]
    if (
        gives_time
        or has(tokens, "address", "order")
        or any(each.tokens[1:] or each.intent == "yes" for each in bearing)
    ):
        return False
    return any(clause.chance("off_topic") > OFF_TOPIC for clause in clauses)


def _small_talk(clauses: Sequence[Clause], situation: Situation) -> Command:
    """The command for a message that asks for nothing. At the summary, a remark may be a second thought."""
    intents, tokens = {clause.intent for clause in clauses}, [token for clause in clauses for token in clause.tokens]
    wanted = [token for token in tokens if token.role in ORDERING and token.certainty > 0.9]
    repeats_dish = any(sku in situation.ordered for token in wanted for sku in token.dishes)
    if situation.asked == "summary":
        only_repeats = repeats_dish and len(clauses) == 1 and not has(tokens, *AMOUNTS, "rest", "all", "wish")
        if only_repeats or ("yes" in intents and intents <= {*HARMLESS, "chat", "off_topic"}):
            return Respond(do="hesitate")
        if not intents <= {"thanks", "greeting", "filler", "off_topic"}:
            return unclear(situation.text, tokens)
    elif repeats_dish and situation.asked in ("off_menu", "which"):  # "just the pizza, then"
        return Respond(do="decline")
    elif "yes" in intents and situation.question:
        return Respond(do="confirm")
    is_everyday = intents <= {*HARMLESS, "order", "chat", "staff"} and all(token.kinds for token in tokens)
    if "off_topic" in intents or not (situation.order or is_everyday or intents <= set(HARMLESS)):
        return Chat(do="off_topic")
    return Chat(do="thanks" if "thanks" in intents else "greeting")
