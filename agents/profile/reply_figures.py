"""Checks that each figure and address in a model's reply to a customer follows from the material that it rests on."""

import re
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from agents.core.amounts import AMOUNT, value_of
from agents.core.prices import prices_in
from agents.core.settings import now
from agents.core.sums import CALENDAR, SMALL_COUNTS, percent_factors, right_sums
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


def unsupported(reply: str, facts: str, message: str, sums: Sequence[str], *, urgent: bool = False) -> list[str]:
    """The figures and addresses of a reply that are in neither the facts nor the message, nor come of a shown sum.

    The sum behind a price or a percentage is verified. That behind a date, a time or a measure may be in any unit, so
    it only has to start from a known number.
    """
    given = fold(f"{facts}\n{message}\n{_EMERGENCY_NUMBERS * urgent}")
    known = _numbers(given) | _numbers(given.replace(".", ":")) | _spelled(given)  # 5.30 may be a time
    amounts = _amounts(fold(facts)) | _numbers(fold(message))  # the 30 of "30 days" is no price
    worked = [_numbers(_without_near_dates(fold(shown))) for shown in sums]
    measures = known.union(*(numbers for numbers in worked if numbers & (known | _other_clock(known))))
    measures |= {one.result for one in right_sums(sums) if one.numbers & known}
    factors = known | SMALL_COUNTS | CALENDAR | percent_factors(known)
    multiples = {count for count in measures if count >= 1}  # these cannot make a price look lower
    for one in right_sums(sums):
        if one.follows_from(amounts, factors | (multiples - one.divisors)):
            amounts.add(one.result)

    reply = fold(_NO_QUANTITY.sub("", reply))
    found = [address for address in _ADDRESS.findall(reply) if address.removeprefix("www.") not in given]
    prices = [span for span in prices_in(reply) if not {span.price.amount, span.price.up_to} - {None, 0} <= amounts]
    found += [reply[span.start : span.end] for span in prices]
    shares = [one for one in figures_in(reply) if one.kind == "percent" and one.value not in {*known, *amounts, 0, 100}]
    found += [one.text for one in shares]

    rest = _numbers(_without_near_dates(_without_known_phones(_ADDRESS.sub("", reply), given)))
    rest -= {*amounts, *measures, *_other_clock(measures), 0, 1}
    rest -= {*(span.price.amount for span in prices), *(one.value for one in shares)}
    return found + [f"{number:f}" for number in sorted(rest)]


def repeats_customers_price(reply: str, facts: str, sums: Sequence[str]) -> bool:
    """Right in "sorry that you paid $40 twice", and wrong in "yes, it is $5": the owner is asked to look."""
    known = _amounts(fold(facts)) | {shown.result for shown in right_sums(sums)}
    return any(span.price.amount not in known for span in prices_in(reply))


def _amounts(folded: str) -> set[Decimal]:
    stated = {amount for span in prices_in(folded) for amount in (span.price.amount, span.price.up_to) if amount}
    return stated | _numbers("; ".join(_BARE_PRICE.findall(folded)))


def _numbers(folded: str) -> set[Decimal]:
    parted = _CLOCK.sub(lambda time: f"{time[1]}; {time[2] or time[3]}", folded)
    return {value_of(match) for match in AMOUNT.finditer(parted)} | {span.price.amount for span in prices_in(folded)}


def _spelled(folded: str) -> set[Decimal]:
    """The numbers that are given in words, or another way: 八折 is 20%."""
    return {figure.value for figure in figures_in(folded) if isinstance(figure.value, Decimal)}


def _other_clock(numbers: set[Decimal]) -> set[Decimal]:
    """18:00 is 6 pm."""
    return {number + (12 if number <= 12 else -12) for number in numbers if number <= 24}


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
