"""What must hold of a model's turn: ids exist, details are the customer's own, and prices are the shop's."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from agents.core.prices import prices_in
from agents.core.sums import SMALL_COUNTS, is_rounded_from, percent_factors, right_sums
from agents.core.text import fold, unaccent, words_of
from agents.library.figures import figures_in
from agents.orders.commands import Add, Clarify, Command, Remove, SetOptions, SetQuantity, SetSlot, Swap
from agents.orders.menu import Menu
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, normalized, tokenize

_DICTATED_DIGITS = 5  # numbers in words, from which a message may be spelling out a phone number


def with_dish_ids(commands: Sequence[Command], menu: Menu) -> list[Command]:
    """Puts a dish's id where a model wrote a name that only this dish has, which saves a repair."""

    def id_of(name: str) -> str:
        if not name or name in menu.dishes:
            return name
        named = [
            dish.sku
            for dish in menu.dishes.values()
            if fold(name.replace("_", " ")) in map(fold, [*dish.names.values(), *dish.aliases])
        ]
        return named[0] if len(named) == 1 else name

    def with_ids(command: Command) -> Command:
        ids: dict[str, object] = {field: id_of(name) for field, name in command if field in ("dish", "into")}
        if isinstance(command, Clarify):
            ids["choices"] = with_dish_ids(command.choices, menu)
        return command.model_copy(update=ids)

    return list(map(with_ids, commands))


def command_faults(commands: Sequence[Command], situation: Situation, typed: Sequence[str]) -> Iterator[str]:
    """`typed` is what the customer has written."""
    choices = [choice for command in commands if isinstance(command, Clarify) for choice in command.choices]
    for command in [*commands, *choices]:
        if isinstance(command, SetSlot):
            yield from _copied(command, situation, typed)
        elif isinstance(command, Add | Remove | SetQuantity | SetOptions | Swap):
            yield from _on_menu(command, situation)


def _on_menu(command: Add | Remove | SetQuantity | SetOptions | Swap, situation: Situation) -> Iterator[str]:
    dishes = situation.menu.dishes
    named = [command.dish, *([command.into] if isinstance(command, Swap) else [])]
    for sku in named:
        if sku not in dishes and sku not in situation.ordered and (sku or isinstance(command, Add)):
            yield f"The menu has no dish with the id {sku!r}. Use an id from the menu, or `clarify` about `off_menu`."
    if isinstance(command, Add | SetOptions):
        possible = [dishes[command.dish]] if command.dish in dishes else dishes.values()
        for sku in command.amounts:
            if not any(sku in dish.options for dish in possible):
                yield f"{sku!r} is no option of that dish. Use an option's id, or put the wish in `note`."


def _copied(slot: SetSlot, situation: Situation, typed: Sequence[str]) -> Iterator[str]:
    """A model may write in digits the numbers that the customer has spelled out, and tidy a phone's prefix."""
    source = " ".join([*typed, situation.order["address"] if situation.order else ""])
    spelled = [str(token.number) for token in _number_tokens(situation.text, situation) if not token.text[0].isdigit()]
    digits = re.sub(r"\D", "", slot.value)
    is_dictated = len(spelled) >= _DICTATED_DIGITS
    if slot.do == "phone" and not (len(digits) > 6 and (is_dictated or digits[-8:] in re.sub(r"\D", "", source))):
        yield "The customer did not give that phone number."
    added = _words(slot.value) - _words(source)
    is_spelled = all(word.isdigit() and set(word) <= {"0", *"".join(spelled)} for word in added) and bool(spelled)
    if slot.do == "address" and (not _words(slot.value) or (added and not is_spelled)):
        yield "The address must be copied from the customer's words, with nothing added."


def _number_tokens(text: str, situation: Situation) -> list[Token]:
    return [token for token in tokenize(normalized(text), situation.language) if token.number is not None]


def _words(text: str) -> set[str]:
    return {part for word in words_of(unaccent(fold(text))) for part in re.findall(r"\d+|\D+", word)}


def price_faults(reply: str, sums: Sequence[str], situation: Situation, shown: str) -> Iterator[str]:
    """A price must be on the menu, in `shown` or in the message, or follow from those by a count or a shown sum."""
    if not (stated := [found.price for found in prices_in(reply)]):
        return
    dishes = situation.menu.dishes.values()
    each = {dish.price + option.price for dish in dishes for option in dish.options.values()}
    each |= {dish.price for dish in dishes} | {option.price for dish in dishes for option in dish.options.values()}
    tokens = _number_tokens(f"{reply} {situation.text}", situation)
    counts = {Decimal(token.number) for token in tokens if token.number}
    figures = figures_in(f"{shown}\n{situation.text}")
    known = each | {figure.value for figure in figures if figure.kind == "money"}
    known |= {Decimal(token.number) for token in _number_tokens(situation.text, situation) if token.number}
    known |= {price * count for price in each for count in counts}
    rates = percent_factors(figure.value for figure in figures if figure.kind == "percent")
    results: set[Decimal] = set()
    for one in right_sums(sums):
        if (budget := max(one.numbers)) % 5 == 0 and len(one.terms) > 1 and budget > one.result:
            known.add(budget)  # the customer's, which may be slang: "a tenner"
        if one.follows_from(known | results, counts | rates | SMALL_COUNTS):
            results.add(one.result)
    for price in stated:
        if price.amount and price.amount not in known and not is_rounded_from(price.amount, results):
            yield f"{price.figure} is no price of this shop. Show its sum, or `ask` about the `total`."
