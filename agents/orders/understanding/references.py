"""Reads which order a message is about: the draft, a placed one, or a new one."""

from collections.abc import Iterator, Sequence
from typing import Any

from agents.orders.commands import Command, Refer, Respond
from agents.orders.understanding.mentions import Mention
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, at, has


class References:
    def __init__(self, clauses: Sequence[Clause], intents: set[str], situation: Situation) -> None:
        self._clauses, self._intents, self._situation = clauses, intents, situation
        self._tokens = [token for clause in clauses for token in clause.tokens]
        self.numbers = [token.number for token in self._tokens if token.role == "order" and token.number]
        self.naming_dishes = [token for clause in clauses for token in _naming_an_order(clause)]

    def cancellation(self, mentions: Sequence[Mention]) -> Command | None:
        own = [token for clause in self._clauses if has(clause.tokens, "cancel") for token in clause.tokens]
        gives_up = bool(own) or any(clause.intent == "discard" for clause in self._clauses)
        is_said = "cancel" in self._intents or (gives_up and (self.naming_dishes or self.numbers))
        edits_dishes = any(each.dish and (each.role == "drop" or (each.count and each.is_ordered)) for each in mentions)
        if not is_said or edits_dishes or self._intents & {"keep", "list"}:
            return None
        excepted = next((token.start for token in self._tokens if token.is_a("except")), len(self._situation.text))
        kept = [token.number or 0 for token in self._tokens if token.role == "order" and token.start > excepted]
        which: Any = "all" if has(self._tokens, "all") or kept else "last" if has(self._tokens, "last") else None
        return Refer(
            do="cancel",
            orders=[number for number in self.numbers if number not in kept],
            which=which,
            but=kept,
            dishes=[sku for token in own if token.is_a("on_menu") for sku in token.dishes],
            hour=next((token.time.hour for token in own if token.time and token.role == "want"), None),
        )

    def order_switch(self, mentions: Sequence[Mention]) -> list[Command]:
        """The command that opens a placed order or starts a new one, if the edits are not for the draft."""
        intents, draft = self._intents, self._situation.draft
        dishes = [each for each in mentions if each.dish]
        is_counted = any(each.count and each.is_ordered for each in dishes)
        is_placing = draft is not None and draft["action"] == "place"
        if "repeat" in intents:
            return []
        if self.numbers or self.naming_dishes:
            return [
                Refer(
                    do="change", orders=self.numbers, dishes=[sku for each in self.naming_dishes for sku in each.dishes]
                )
            ]
        if "new" in intents or (is_counted and not is_placing and self._is_another_delivery()):
            return [Refer(do="new")]
        if draft:
            is_edit = any(token.role in ("drop", "more") for token in self._tokens if token.is_a("dish", "number"))
            starts_over = "discard" in intents and has(self._tokens, "all") and is_counted and not is_edit
            return [Respond(do="discard")] if starts_over else []
        is_about_placed = (self._situation.placed or has(self._tokens, "order")) and not self._orders_only_new_dishes(
            dishes
        )
        return [Refer(do="change")] if "change" in intents or is_about_placed else []

    def repeats(self, mentions: Sequence[Mention]) -> Iterator[Command]:
        """Repeats an earlier order or its address, unless the message or the draft gives its own."""
        draft = self._situation.draft
        has_dishes = (draft and draft["lines"] and draft["address"]) or any(
            each.dish and each.count for each in mentions
        )
        if "repeat" in self._intents and not has_dishes:
            yield Refer(do="repeat", orders=self.numbers)
        if "same_address" in self._intents and not has(self._tokens, "address"):
            yield Refer(do="same_address")

    def _is_another_delivery(self) -> bool:
        """Whether the message gives its own place and time, or adds dishes for another day."""
        order, tokens = self._situation.order, self._tokens
        if order is None or "change" in self._intents:
            return False
        days = {token.time.day for token in tokens if token.time and token.role == "want"}
        is_for_another_day = days - {"", order["time"].get("day")} and any(token.role == "more" for token in tokens)
        has_place = has(tokens, "address") or "same_address" in self._intents
        return bool(is_for_another_day) or (has_place and has(tokens, "time"))

    def _orders_only_new_dishes(self, dishes: Sequence[Mention]) -> bool:
        """Whether it plainly orders dishes, none of which the placed order has."""
        wanted = [each.dish for each in dishes if each.dish and each.role == "want"]
        roles = {token.role for each in dishes for token in (each.dish, each.count) if token}
        is_plain = roles.isdisjoint(("more", "drop", "instead", "only"))
        return (
            is_plain and bool(wanted) and all(set(each.dishes).isdisjoint(self._situation.ordered) for each in wanted)
        )


def _naming_an_order(clause: Clause) -> Iterator[Token]:
    """The dishes in "the pizza order", đơn pizza and 披萨那单."""
    for index, token in enumerate(clause.tokens):
        before, after = at(clause.tokens, index - 1), at(clause.tokens, index + 1)
        is_one = after.text == "one" and has(clause.tokens, "cancel")
        if (
            token.is_a("dish")
            and not before.is_a("number")
            and (after.is_a("order_word") or before.is_a("order") or is_one)
        ):
            yield token
