"""Dates as documents and emails write them, whole or in part."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from agents.core.language import detect
from agents.core.lexicon import LETTER
from agents.core.locales import LANGUAGES, grammar
from agents.library.words import WORDS

_MONTHS: dict[str, int] = {name: n for names, n in WORDS.merged("months").items() for name in names.split()}
_PARTS = {
    "y": r"(?P<y>(?:19|20)\d\d)",
    "yy": r"(?P<y>(?:19|20)?\d\d)",
    "m": r"(?P<m>1[0-2]|0?[1-9])",
    "d": r"(?P<d>3[01]|[12]\d|0?[1-9])",
    "e": r"(?P<e>3[01]|[12]\d|0?[1-9])",  # with `d`, a day and a month in either order
    "month": rf"(?<!{LETTER})(?P<month>{'|'.join(_MONTHS)})(?!{LETTER})\.?",
}
_NUMERIC = ["{y}[-/.]{m}[-/.]{d}", "{d}[-/.]{e}[-/.]{y}", "{d}/{e}/{yy}", "{m}/{y}", "(?!24/7|1/[234]\\b|3/4){d}/{e}"]
_ANY_DATE = re.compile(rf"\d[-/.]\d|(?<!{LETTER})(?:{'|'.join(_MONTHS)})(?!{LETTER})|{WORDS.source('month')}")


class Day(NamedTuple):
    year: int | None
    month: int
    day: int | None

    def within(self, other: "Day") -> bool:
        """Whether this says nothing that `other` does not. A missing year is taken on trust."""
        same_year = self.year == other.year or None in (self.year, other.year)
        return same_year and self.month == other.month and self.day in (None, other.day)

    def last(self, today: date) -> date:
        """Its last day. Without a year it is this year's, unless that is so long ago that next year's is meant."""
        year = self.year or today.year + (self.month < today.month - 8)
        return date(year, self.month, min(self.day or 31, calendar.monthrange(year, self.month)[1]))


def find_dates(lowered: str) -> Iterator[tuple[int, int, tuple[Day, ...]]]:
    """Each date's span and its readings: two for 04/05/2027, unless the language settles the order."""
    if not _ANY_DATE.search(lowered):  # most sentences, and far quicker than trying each form
        return
    matches = [match for form in _forms() for match in form.finditer(lowered)]
    end = 0
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if match.start() >= end and (readings := _readings(match.groupdict(), lowered)):
            end = match.end()
            yield match.start(), end, readings


@cache
def _forms() -> list[re.Pattern[str]]:
    forms = [*_NUMERIC, *(form for language in LANGUAGES for form in grammar("library", language)["dates"])]
    return [re.compile(rf"(?<![\d/$])(?<!\d[.,]){form.format_map(_PARTS)}(?![\d%]|[/.,]\d)") for form in forms]


def _readings(parts: dict[str, str | None], text: str) -> tuple[Day, ...]:
    year, month, day, either = (int(parts.get(name) or 0) for name in "ymde")
    whole_year = year + 2000 * (year < 100) if year else None
    if not either:
        return (Day(whole_year, month or _MONTHS[str(parts["month"])], day or None),)
    possible = tuple(dict.fromkeys(Day(whole_year, m, d) for d, m in ((day, either), (either, day)) if m <= 12))
    return possible[:1] if grammar("library", detect(text))["day_first"] else possible
