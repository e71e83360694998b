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
    """The figures and addresses of a reply that are in neither the facts nor the message, nor come of a right sum."""
    given = fold(f"{facts}\n{message}\n{_EMERGENCY_NUMBERS * urgent}")
    known = _numbers(given) | _numbers(given.replace(".", ":")) | _spelled(given)  # 5.30 may be a time
    amounts = _amounts(fold(facts)) | _numbers(fold(message))  # the 30 of "30 days" is no price
    factors = SMALL_COUNTS | CALENDAR | percent_factors(known)
    for shown in right_sums(sums):
        if shown.follows_from(amounts, known | factors):
            amounts.add(shown.result)
        if shown.follows_from(known | amounts, factors):
            known.add(shown.result)
    known |= amounts | _worked_out_moments(sums, known | SMALL_COUNTS | CALENDAR)

    reply = fold(_NO_QUANTITY.sub("", reply))
    strays = [address for address in _ADDRESS.findall(reply) if address.removeprefix("www.") not in given]
    prices = [span for span in prices_in(reply) if not {span.price.amount, span.price.up_to} - {None, 0} <= amounts]
    strays += [reply[span.start : span.end] for span in prices]

    rest = _without_near_dates(_without_known_phones(_ADDRESS.sub("", reply), given))
    hours = {number + shift for number in known if number <= 24 for shift in (-12, 12)}  # 18:00 is 6 pm
    others = _numbers(rest) - known - hours - {Decimal(0), Decimal(1)} - {span.price.amount for span in prices}
    return strays + [f"{number:f}" for number in sorted(others)]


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


def _worked_out_moments(sums: Sequence[str], known: set[Decimal]) -> set[Decimal]:
    """The numbers of a date or time that is worked out from known ones: "18:00 - 30 minutes = 17:30"."""
    found: set[Decimal] = set()
    for working, _, result in (fold(shown).rpartition("=") for shown in sums):
        is_moment = any(figure.kind in ("date", "time") for figure in figures_in(result))
        if is_moment and _numbers(_without_near_dates(working)) <= known:
            found |= _numbers(result)
    return found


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
