"""Finds a spreadsheet's date column, for the chart over time."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from agents.core.tables import column_key
from agents.sentiment.inbox import headings
from agents.sentiment.state import Inbox

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d.])")
_IN_VIETNAMESE = re.compile(r"(\d\d?) th(?:áng|ang|g) (\d\d?)(?:,| n[ăa]m)? (\d{4})")
_MONTH_NAME = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*\b")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?")
_LONGEST = 45  # characters: anything longer only mentions a date


class Dates(NamedTuple):
    """Each row's date. 01/02/2027 can be read in two ways, and then both are given."""

    column: str
    day_first: list[date | None]
    month_first: list[date | None]

    @property
    def ambiguous(self) -> bool:
        return self.day_first != self.month_first


def find(inbox: Inbox) -> Dates | None:
    usual = set(map(column_key, headings("date")))
    for column in sorted(range(len(inbox.header)), key=lambda at: column_key(inbox.header[at]) not in usual):
        cells = [row[column] for row in inbox.rows]
        if column_key(inbox.header[column]) in usual:
            cells = [_from_serial(cell) for cell in cells]
        sample = list(filter(None, cells))[:50]
        dated = sum(bool(parse(cell, day_first=True) or parse(cell, day_first=False)) for cell in sample)
        if column != inbox.column and dated > 0.7 * len(sample):
            readings = [[parse(cell, day_first=order) for cell in cells] for order in (True, False)]
            fewest = min(reading.count(None) for reading in readings)
            possible = [reading for reading in readings if reading.count(None) == fewest]
            return Dates(inbox.header[column], possible[0], possible[-1])
    return None


def parse(text: str, *, day_first: bool) -> date | None:
    text = text.lower() if len(text) <= _LONGEST else ""
    if match := _YEAR_FIRST.search(text):
        year, month, day = map(int, match.groups())
    elif match := _YEAR_LAST.search(text):
        day_first = day_first or match[2] == "."  # nobody who writes dots puts the month first
        day, month, year = map(int, match.group(1, 3, 4) if day_first else match.group(3, 1, 4))
    elif match := _IN_VIETNAMESE.search(text):
        day, month, year = map(int, match.groups())
    elif (match := _MONTH_NAME.search(text)) and len(numbers := re.findall(r"(?<![+\d])\d+", _CLOCK.sub("", text))) > 1:
        day, month, year = int(numbers[0]), _MONTHS.index(match[1]) + 1, int(numbers[1])
    else:
        return None
    try:
        return date(year + 2000 if year < 100 else year, month, day)
    except (ValueError, OverflowError):
        return None


def _from_serial(cell: str) -> str:
    """A spreadsheet that has lost a column's format shows its dates as days since 1899."""
    serial = re.fullmatch(r"([3-6]\d{4})([.,]\d+)?", cell)
    return str(date(1899, 12, 30) + timedelta(int(serial[1]))) if serial else cell
