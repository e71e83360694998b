"""Reads what a message asks for: its questions, its edits, and what is left unexplained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from agents.orders.commands import Ask, CallStaff, Command, Refer, Respond, SetQuantity, SetService, SetSlot
from agents.orders.understanding.dish_edits import dish_commands
from agents.orders.understanding.facts import fact_commands, unclear
from agents.orders.understanding.grouping import mentions_in
from agents.orders.understanding.mentions import Mention
from agents.orders.understanding.references import References
from agents.orders.understanding.roles import ORDERING, QUESTIONS
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import has

SURE = 0.6  # the chance that an intent needs before it is acted on
_RESPONSES: dict[str, Any] = {"keep": "keep", "discard": "discard", "wait": "wait", "no": "decline"}


def requests_in(clauses: Sequence[Clause], situation: Situation) -> list[Command]:
    return _Requests(clauses, situation).commands()


class _Requests:
    def __init__(self, clauses: Sequence[Clause], situation: Situation) -> None:
        self._situation, self._clauses = situation, clauses
        self._tokens = [token for clause in clauses for token in clause.tokens]
        self._intents = {clause.intent for clause in clauses if clause.chance(clause.intent) > SURE}
        if "cancel" not in self._intents and any(clause.chance("discard", "cancel") > SURE for clause in clauses):
            self._intents.add("discard")
        self._asides = [clause for clause in clauses if _is_aside(clause)]
        self._references = References(clauses, self._intents, situation)
        self._mentions = [
            mention
            for mention in mentions_in(clauses, situation.text, situation.menu)
            if mention.dish not in self._references.naming_dishes
            and (mention.clause not in self._asides or mention.dish in mention.clause.tokens)
        ]

    def commands(self) -> list[Command]:
        situation, references = self._situation, self._references
        asides = [command for clause in self._asides for command in self._questions(clause)]
        if cancellation := references.cancellation(self._mentions):
            return [*asides, cancellation]
        order_switch = references.order_switch(self._mentions)
        if any(command.do in ("new", "discard") for command in order_switch) or (situation.placed and not order_switch):
            situation = replace(situation, draft=None, placed=None)

        edits = [
            *references.repeats(self._mentions),
            *dish_commands(self._mentions, self._clauses, situation),
            *fact_commands([clause for clause in self._clauses if clause not in self._asides], situation),
            *(command for clause in self._clauses for command in self._setting_commands(clause)),
        ]
        unexplained = [clause for clause in self._clauses if self._is_unexplained(clause, has_edits=bool(edits))]
        doubts: list[Command] = [unclear(clause.quote(situation.text), clause.tokens) for clause in unexplained]
        if edits or "new" in self._intents:
            return [*asides, *order_switch, *edits, *doubts]
        if "list" in self._intents:
            return [*asides, Refer(do="list", orders=references.numbers)]
        return [*asides, *(self._response(order_switch, asks=bool(asides)) or (doubts and [*order_switch, *doubts]))]

    def _response(self, order_switch: list[Command], *, asks: bool) -> list[Command]:
        """For a message with no edit. Of several responses, the first in `_RESPONSES` wins."""
        intents, draft = self._intents - {"no"} if asks else self._intents, self._situation.draft
        response = next((response for intent, response in _RESPONSES.items() if intent in intents), None)
        goes_on = any(each.dish and each.is_ordered for each in self._mentions)
        if response == "discard" and (goes_on or (len(self._clauses) > 1 and self._clauses[-1].intent == "yes")):
            response = "hesitate"  # "never mind that, go ahead"
        if (response == "discard" or "remove" in intents) and self._situation.placed:
            return [Refer(do="cancel", which="last")]
        speaks_of_order = has(self._tokens, "order") and not (draft or response or asks)
        if ("change" in intents or speaks_of_order) and response != "keep":
            return [Respond(do="decline")] if draft and not self._references.numbers else order_switch
        return [Respond(do=response)] if response else []

    def _questions(self, clause: Clause) -> Iterator[Command]:
        text, named = self._situation.text, [token for token in clause.tokens if token.is_a("dish")]
        if clause.intent == "staff":
            yield CallStaff()
        elif clause.intent not in ("list", "off_topic"):
            topic: Any = max(QUESTIONS, key=clause.chance).removeprefix("ask_")
            topic = "allergy" if topic == "other" and has(self._tokens, "allergy") else topic
            dishes = [sku for token in named for sku in token.dishes]
            if named and not dishes and topic in ("menu", "price"):
                yield Ask(topic="off_menu", words=text[named[0].start : named[-1].end])
            else:
                yield Ask(topic=topic, dishes=list(dict.fromkeys(dishes)), words=clause.quote(text))

    def _setting_commands(self, clause: Clause) -> Iterator[Command]:
        situation, tokens, words = self._situation, clause.tokens, clause.quote(self._situation.text)
        intent = clause.intent if clause.chance(clause.intent) > SURE else ""
        has_order = situation.order or has(self._tokens, "dish", "address")
        if clause in self._asides:
            return
        if has(tokens, "allergy") or (intent == "allergy" and not has(tokens, "dish")):
            yield SetSlot(do="allergy", value=words)
        elif (
            intent == "note" and has_order and not any(each.wishes and each.clause is clause for each in self._mentions)
        ):
            yield SetSlot(do="note", value=words)
        elif _is_pickup(clause, situation):
            yield SetService(do="pickup")
        elif intent == "delivery" and not (situation.order and situation.order["pickup"] is False):
            yield SetService(do="delivery")
        elif intent == "double":
            named = [sku for token in tokens for sku in token.dishes]
            lines = [line for line in situation.lines if line["sku"] in named] or situation.lines
            yield from (SetQuantity(line=line["id"], quantity=2 * line["quantity"]) for line in lines)

    def _is_unexplained(self, clause: Clause, *, has_edits: bool) -> bool:
        """Whether a clause gave no command but may matter to the order, so that the bot must ask about it."""
        is_used = any(token.is_a("address", "phone") or token.role not in ("", "passing") for token in clause.tokens)
        if clause in self._asides or not (self._situation.order or has_edits):
            return False
        if is_used:
            return self._rules_out_times(clause)
        is_vague = clause.chance("vague", "remove") > 0.5 and not any(map(_says_what_changes, self._mentions))
        is_condition = has(clause.tokens, "if") and clause.chance("doubt") > 0.8
        is_doubt = not has_edits and (clause.chance("doubt") > 0.5 or clause.chance("discard", "cancel") > 0.3)
        figures = [token for token in clause.tokens if token.number or (token.time and token.time.hour)]
        has_figure = any(token.certainty < 0.7 and not token.is_a("article") for token in figures)
        return is_vague or is_condition or is_doubt or has_figure or self._rules_out_times(clause)

    def _rules_out_times(self, clause: Clause) -> bool:
        """As in "I'm not home until 3", with no new time beside it."""
        has_time = any(token.role == "hour" or (token.time and token.role == "want") for token in self._tokens)
        return (
            has(clause.tokens, "no")
            and any(token.time and token.time.vague for token in clause.tokens)
            and not has_time
        )


def _is_aside(clause: Clause) -> bool:
    """Whether a clause is a question, or for the staff, so that its numbers and times are not for the order."""
    tokens, dishes = clause.tokens, [token for token in clause.tokens if token.is_a("dish")]
    acts = has(tokens, "address") or any(dish.role in (*ORDERING, "drop") for dish in dishes)
    acts |= any(token.role in ("hour", "unsure") for token in tokens)
    acts |= clause.intent == "list" and any(token.is_a("measure") and token.role == "want" for token in tokens)
    acts |= all(token.is_a("number", "time") for token in tokens)
    is_question = clause.chance(*QUESTIONS, "staff", "list") > SURE or clause.chance("off_topic") > 0.9
    return (is_question and not acts) or any(dish.role == "asked" for dish in dishes)


def _is_pickup(clause: Clause, situation: Situation) -> bool:
    """With an address given, the classifier must be surer. Beside a dish or a time, "pickup" itself is enough."""
    if has(clause.tokens, "pickup") and not has(clause.tokens, "no", "address"):
        return has(clause.tokens, "dish", "time") or clause.chance("pickup") > 0.2
    return clause.chance("pickup") > (0.8 if situation.order and situation.order["address"] else 0.5)


def _says_what_changes(mention: Mention) -> bool:
    return mention.role in ("drop", "instead") or (mention.count is not None and mention.dish is None)
