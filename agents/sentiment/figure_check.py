"""Checks that each figure and address in a model's reply to a customer follows from the material that it rests on."""

import re
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from agents.core.amounts import AMOUNT, value_of
from agents.core.prices import prices_in
from agents.core.settings import now
from agents.core.sums import CALENDAR, SMALL_COUNTS, is_rounded_from, percent_factors, right_sums
from agents.core.text import fold
from agents.library.figures import figures_in

_ADDRESS = re.compile(
    r"[a-z0-9._+-]{1,64}@[a-z0-9.-]+[a-z]|(?<![a-z0-9.@-])(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[a-z0-9/_-]*[a-z0-9])?"
)
_PHONE = re.compile(r"\d[\d ().-]{6,}\d")
_CLOCK = re.compile(r"(?<![\d.,])(\d\d?)(?:[:h](\d\d)|\.(\d\d)(?= ?[ap]m))")
_BARE_PRICE = re.compile(r"(?:\| (?:from )?|\+)([\d.,–]+)")  # in a product's line, where no currency is known
_NO_QUANTITY = re.compile(r"^\s*\d[.)、](?!\d)|thứ [2-7]\b", re.I | re.M)  # a list's numbering, a Vietnamese weekday
_EMERGENCY_NUMBERS = "110; 111; 112; 113; 114; 115; 119; 120; 911; 999"
_NEAR_DAYS = range(-14, 15)  # a model that knows today's date may name these
_YEARS = range(1990, 2100)
_LONG_NUMBER = 100  # from here a bare number may be a price, or another customer's order number


class FigureCheck(NamedTuple):
    invented: list[str]  # prices, percentages, addresses and long numbers that come from nowhere
    untraced: list[str]  # small numbers that no source has, and prices worked out with one: often right, as "7 days" is
    repeats_customer: bool  # a price is only in the message: right in "you paid $40 twice", wrong in "yes, it is $5"


def check(reply: str, facts: str, message: str, sums: Sequence[str], *, urgent: bool = False) -> FigureCheck:
    reply, facts, message = fold(_NO_QUANTITY.sub("", reply)), fold(facts), fold(message)
    given = f"{facts}\n{message}\n{_EMERGENCY_NUMBERS * urgent}"
    figures = figures_in(given)
    known = _numbers(given) | _numbers(given.replace(".", ":"))  # 5.30 may be a time
    known |= {figure.value for figure in figures if isinstance(figure.value, Decimal)}  # "twelve", 八折

    own = _amounts(facts)
    rates = percent_factors(figure.value for figure in figures if figure.kind == "percent")
    counts = {
        figure.value for figure in figures_in(reply) if figure.kind == "quantity" and figure.value in SMALL_COUNTS
    }
    unshown = {round(amount * factor, 2) for amount in own for factor in (*counts, *(r for r in rates if r < 2))}
    amounts = own | unshown | _numbers(message)
    traced = _results(sums, amounts, known | rates | SMALL_COUNTS | CALENDAR)
    worked_out = _results(sums, amounts, None)

    invented = [address for address in _ADDRESS.findall(reply) if address.removeprefix("www.") not in given]
    untraced: list[str] = []
    repeats_customer, settled = False, {Decimal(0), Decimal(1)}
    for price, start, end in prices_in(reply):
        for amount in {price.amount, price.up_to or price.amount} - {0}:
            if amount in amounts or is_rounded_from(amount, traced):
                repeats_customer |= amount not in own | unshown and not is_rounded_from(amount, traced)
            else:
                (untraced if is_rounded_from(amount, worked_out) else invented).append(reply[start:end])
            settled.add(amount)
    for share in (figure for figure in figures_in(reply) if figure.kind == "percent"):
        if share.value not in {*known, 0, 100} and not is_rounded_from(share.value, _results(sums, known, None)):
            invented.append(share.text)
        settled.add(share.value)

    known |= amounts.union(*(_numbers(fold(shown)) for shown in sums), (one.result for one in right_sums(sums)))
    known |= {number + (12 if number <= 12 else -12) for number in known if number <= 24}  # 18:00 is 6 pm
    rest = _without_near_dates(_without_known_phones(_ADDRESS.sub("", reply), given))
    for number in sorted(_numbers(rest) - known - settled):
        is_long = number >= _LONG_NUMBER and number not in _YEARS and not is_rounded_from(number, worked_out)
        (invented if is_long else untraced).append(f"{number:f}")
    return FigureCheck(invented, untraced, repeats_customer)


def _results(sums: Sequence[str], amounts: set[Decimal], factors: set[Decimal] | None) -> set[Decimal]:
    """What the right sums make of the amounts and of one another's results. With None, any factor will do."""
    results: set[Decimal] = set()
    for one in right_sums(sums):
        if one.follows_from(amounts | results, one.numbers if factors is None else factors):
            results.add(one.result)
    return results


def _amounts(folded: str) -> set[Decimal]:
    stated = {amount for span in prices_in(folded) for amount in (span.price.amount, span.price.up_to) if amount}
    return stated | _numbers("; ".join(_BARE_PRICE.findall(folded)))


def _numbers(folded: str) -> set[Decimal]:
    parted = _CLOCK.sub(lambda time: f"{time[1]}; {time[2] or time[3]}", folded)
    return {value_of(match) for match in AMOUNT.finditer(parted)} | {span.price.amount for span in prices_in(folded)}


def _without_known_phones(folded: str, given: str) -> str:
    """A phone number may be spaced another way, or lack its country's prefix."""
    digits = re.sub(r"[ ().-]", "", given)
    return _PHONE.sub(lambda phone: "" if re.sub(r"\D", "", phone[0])[-8:] in digits else phone[0], folded)


def _without_near_dates(folded: str) -> str:
    days = [now() + timedelta(days) for days in _NEAR_DAYS]
    near = {Decimal(part) for day in days for part in (day.day, day.month, day.year)}
    for figure in figures_in(folded):
        if figure.kind == "date" and _numbers(figure.text) <= near:
            folded = folded.replace(figure.text, " ")
    return folded
