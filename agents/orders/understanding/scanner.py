"""Cuts a message into clauses of tokens, in which each name, number, time, address and phone number is one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from agents.orders.understanding.addresses import find_phone, find_unspaced_address
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.spaced_addresses import find_spaced_address
from agents.orders.understanding.times import find_times
from agents.orders.understanding.tokens import (
    AMOUNTS,
    TAKEN,
    Token,
    at,
    blanked,
    has,
    is_han,
    joined,
    normalized,
    tokenize,
)

FACTS = ("dish", "wish", "number", "time", "address", "phone")


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    is_question: bool = False  # it ends in a question mark
    chances: dict[str, float] = field(default_factory=dict)  # of each intent, according to the classifier

    @property
    def intent(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *intents: str) -> float:
        return sum(self.chances[intent] for intent in intents)

    def quote(self, text: str) -> str:
        """As it was typed, without the "and" that joined it on."""
        is_joined = len(self.tokens) > 1 and self.tokens[0].is_a("and", "but")
        return text[self.tokens[is_joined].start : self.tokens[-1].end]


def scan(situation: Situation) -> list[Clause]:
    text, facts = normalized(situation.text), []
    for take in _phone, _address, _times:  # first, as their numbers are no quantities
        found = list(take(text, situation))
        text = blanked(text, [(fact.start, fact.end) for fact in found])
        facts += found
    tokens = sorted([*_tokens_with_names(text, situation), *facts], key=lambda token: token.start)
    tokens = list(_merged_names(list(_counts(list(_without_numbers_in_names(tokens, situation.text))))))
    return _clauses(list(_dishes_and_wishes(tokens, situation)))


def _tokens_with_names(text: str, situation: Situation) -> list[Token]:
    return situation.names.find(tokenize(text, situation.language))


def _phone(text: str, situation: Situation) -> Iterator[Token]:
    if span := find_phone(text, expected=situation.asked == "phone"):
        yield Token(*span, situation.text[slice(*span)], frozenset({"phone"}))


def _address(text: str, situation: Situation) -> Iterator[Token]:
    known = situation.order["address"] if situation.order else ""
    expected = bool(situation.draft) and not known
    tokens = [
        replace(token, kinds=token.kinds | {"dish"}) if token.is_a("on_menu") else token
        for token in _tokens_with_names(text, situation)
    ]
    address = find_unspaced_address(text, tokens, expected)
    address = address or find_spaced_address(situation.text, tokens, text, situation.language, expected)
    if address and not (known and address.doubtful):
        said = " ".join(situation.text[slice(*address.span)].replace("\n", ", ").split())
        yield Token(*address.span, said, frozenset({"address", "detail"} if address.detail else {"address"}))
        yield from (Token(*span, "", frozenset({"other_address"})) for span in address.others)


def _times(text: str, situation: Situation) -> Iterator[Token]:
    dishes = [
        (token.start, token.end)
        for token in _tokens_with_names(text, situation)
        if token.is_a("whole_dish", "whole_option")
    ]
    expected = situation.asked == "time" or (
        situation.asked == "address_and_time"
        and TAKEN in text
        and not find_times(text, situation.language, situation.now)
    )
    for (start, end), time in find_times(blanked(text, dishes, "z"), situation.language, situation.now, expected):
        yield Token(start, end, text[start:end], frozenset({"time"}), time=time)


def _without_numbers_in_names(tokens: list[Token], typed: str) -> Iterator[Token]:
    """A number word with a capital, inside a sentence and counting nothing, is someone's name: Cô Bảy, anh Hai."""
    for index, token in enumerate(tokens):
        counts = at(tokens, index + 1).is_a("name", "measure", "people", "scale", "link")
        is_inside = not at(tokens, index - 1).is_a("pause", "name")
        is_name = token.is_a("number") and is_inside and not counts and typed[token.start : token.end].istitle()
        yield Token(token.start, token.end, token.text) if is_name and not typed.istitle() else token


def _counts(tokens: list[Token]) -> Iterator[Token]:
    """A number takes in its scale and its measure: "a dozen and a half", "2 bowls of", 两份."""
    count = None
    for index, token in enumerate(tokens):
        if count and count.number and token.is_a("scale"):
            count = replace(joined([count, token], "number", "scale"), number=count.number * (token.number or 0))
        elif count and _is_range(count, token, at(tokens, index + 1)):
            count = joined([count, token], "number", "range")
        elif count and token.is_a("and_a_half"):
            count = replace(joined([count, token], "number"), number=18 if count.number == 12 else None)
        elif count and (token.is_a("measure", "times", "people") or (count.is_a("article") and token.text == "one")):
            count = replace(joined([count, token], *count.kinds, *token.kinds), number=count.number)
        else:
            yield from [count] if count else []
            count = token if token.is_a("number") else None
            yield from [] if count else [token]
    yield from [count] if count else []


def _is_range(count: Token, token: Token, after: Token) -> bool:
    """As in "2 or 3" and 两三个."""
    if token.is_a("number") and not count.is_a("measure"):
        return count.is_a("range") or (is_han(token.text) and token.start == count.end and not token.is_a("scale"))
    return token.is_a("or") and after.is_a("number")


def _merged_names(tokens: list[Token]) -> Iterator[Token]:
    """Names side by side that can mean the same thing are one name: "pizza pie", "cheddar cheese"."""
    last = None
    for token in tokens:
        dishes = tuple(sku for sku in token.dishes if last and sku in last.dishes)
        options = tuple(sku for sku in token.options if last and sku in last.options)
        if last and (options or (dishes and not has([last, token], "whole_option"))):
            token = replace(joined([last, token], *last.kinds, *token.kinds), dishes=dishes, options=options)
        elif last:
            yield last
        last = token
    yield from [last] if last else []


def _dishes_and_wishes(tokens: list[Token], situation: Situation) -> Iterator[Token]:
    """Settles whether each name is a dish or a wish about one.

    An unknown word after "no" or "with" is a wish too, unless it is in the name of a dish of the order.
    """
    named = [token for token in tokens if token.is_a("whole_dish") and not token.is_a("whole_option")]
    hosting_dishes = [sku for token in named[:1] for sku in token.dishes] + situation.ordered
    for index, token in enumerate(tokens):
        before = next((each for each in reversed(tokens[:index]) if not each.is_a("link")), at([], 0))
        after = at(tokens, index + 1)
        if token.is_a("name"):
            ahead = after.dishes if after.is_a("whole_dish") else ()
            dishes = [situation.menu.dishes[sku] for sku in [*hosting_dishes, *ahead] if sku in situation.menu.dishes]
            is_option = any(sku in dish.options for dish in dishes for sku in token.options)
            is_topping = before.is_a("extra", "light") and at(tokens, index - 2).is_a("with")  # "with extra salami"
            is_dish = not is_topping and _is_dish(token, before, after, is_option, situation)
            token.kinds |= {"dish" if is_dish else "wish"}
            hosting_dishes = [*token.dishes, *situation.ordered] if is_dish and token.dishes else hosting_dishes
        elif (
            not token.kinds
            and before.is_a("with", *AMOUNTS)
            and before.end >= token.start - 1
            and not is_han(token.text)
        ):
            is_listed = after.is_a("pause", "and", "or", "time", "address") or after.text in ("please", "nha")
            token.dishes = tuple(sku for sku in situation.ordered if token.key in situation.names.words("dish", sku))
            token.kinds = frozenset({"dish"} if token.dishes else {"wish"} if is_listed else ())
        yield token


def _is_dish(name: Token, before: Token, after: Token, is_option: bool, situation: Situation) -> bool:
    is_counted = before.is_a("number") and not after.is_a("name")
    is_asked_for = before.is_a("with", *AMOUNTS)
    if name.is_a("whole_dish"):
        return (
            not is_option
            or is_counted
            or has([before, after], "side")
            or not (is_asked_for or name.is_a("whole_option"))
        )
    if name.is_a("whole_option") or is_option or not (name.dishes or name.is_a("food")):
        return False
    is_in_order = not set(name.dishes).isdisjoint(situation.ordered) or situation.asked == "off_menu"
    if name.is_a("ingredient"):
        is_offered = not set(name.dishes).isdisjoint(situation.offered_dishes)
        return is_offered or (name.is_a("food") and not is_asked_for) or (is_counted and bool(name.dishes))
    return is_in_order or not before.is_a("with", "light", "extra") or (bool(name.dishes) and before.is_a("with"))


def _clauses(tokens: list[Token]) -> list[Clause]:
    clauses = [Clause([])]
    for index, token in enumerate(tokens):
        following = list(takewhile(lambda each: not each.is_a("pause"), tokens[index + 1 : index + 4]))
        joins_talk = token.is_a("and") and len(following) > 2 and not has(following, *FACTS)
        is_joint = (token.is_a("but", "if") and len(following) > 1) or joins_talk
        if token.is_a("pause") or (is_joint and not has(clauses[-1].tokens[-1:], "but")):
            clauses[-1].is_question |= token.text == "?"
            clauses += [Clause([])] if clauses[-1].tokens else []
        if not token.is_a("pause"):
            clauses[-1].tokens.append(token)
    return [clause for clause in clauses if clause.tokens]
