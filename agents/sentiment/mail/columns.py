"""Guesses whether a table has a header, and which of its columns holds what."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from statistics import mean
from typing import Literal, get_args

from agents.core.dates import cell_date, from_serial
from agents.core.tables import Table, column_key
from agents.sentiment.mail.names import is_name
from agents.sentiment.mail.new_words import WORDS

Role = Literal["message", "sender", "address", "subject", "date", "stars"]
Columns = dict[str, int]  # by role; a role that no column has is left out
ROLES: tuple[Role, ...] = get_args(Role)
ADDRESS = re.compile(r"[^\s<>@,;\"]{1,64}@[^\s<>@,;\"]+\.\w+")
_SAMPLED = 300  # rows from which a column is told
_SHORTEST_PROSE = 10  # bytes
_NOT_PROSE = re.compile(r"\S+@\S+|https?://\S+|[A-Za-z]*\d[A-Za-z\d]*|[\W_]")  # addresses, codes and marks
_DATA = re.compile(r"\d[\d\W]*|\S+@\S+\.\w+")  # no heading looks like this
_RATING = re.compile(r"(\d\d?(?:[.,]\d+)?) ?(?:(?:/|out of|of|trên) ?(5|10))? ?(?:stars?|sao|星|分|[★⭐])?")


@cache
def headings(*kinds: str) -> tuple[str, ...]:
    """The usual names of such columns, the likeliest first."""
    entries = (entry for kind in kinds for entry in WORDS.entries(f"columns.{kind}"))
    return tuple(name for entry in entries for name in re.split(r", |\n", entry) if name)


def has_header(table: Table) -> bool:
    """In doubt there is none: a heading taken for a message does less harm than a message lost."""
    if table.find(headings(*ROLES)) is not None:
        return True
    if len(table.first) == 1:
        ends_as_usual = column_key(table.first[0]).endswith(tuple(map(column_key, headings("message"))))
        return bool(table.above) or (ends_as_usual and len(table.first[0].split()) <= 2 and len(table.first[0]) < 20)
    rows = table.rows[:_SAMPLED]
    if any(map(_DATA.fullmatch, table.first)) or any(
        cell and cell == row[at] for row in rows for at, cell in enumerate(table.first)
    ):
        return False
    # Words above a column of numbers or addresses are a heading, and so are words much shorter than those below.
    columns = [[row[at] for row in rows if row[at]] for at in range(len(table.first))]
    if any(name and _mostly(_DATA.fullmatch, cells) for name, cells in zip(table.first, columns, strict=True)):
        return True
    return max(len(name.encode()) for name in table.first) < 20 or table.first[_message_column(table)][-1:] in (
        "?",
        "？",
    )


def guess(table: Table) -> Columns:
    rows = _sample(table)
    found = {"message": _message_column(table)}

    def take(role: str, fits: Callable[[str], object], *, unnamed: bool = False) -> None:
        named = (table.find([name]) for name in headings(role))
        for at in *named, *range(len(table.header) * unnamed):
            if at is not None and at not in found.values() and _mostly(fits, (row[at] for row in rows)):
                found[role] = at
                return

    take("date", lambda cell: _is_date(from_serial(cell)))
    if "date" not in found:
        take("date", _is_date, unnamed=True)
    take("stars", lambda cell: rating(cell) is not None)
    take("address", ADDRESS.search, unnamed=True)
    take("sender", lambda cell: len(cell) < 100 and not cell.isdigit())
    if "sender" not in found and table.find(headings(*ROLES)) is None:
        take("sender", is_name, unnamed=True)
    take("subject", bool)
    return found


def rating(cell: str) -> tuple[float, int | None] | None:
    """The score in "4", "4/5", "★★★★☆" or "FOUR", with its scale if the cell gives one."""
    text = cell.strip().lower().replace("\ufe0f", "")
    if text and not text.strip("★⭐☆") and len(text) <= 5:
        return len(text.replace("☆", "")), 5
    if text in (spelled := WORDS.merged("stars")):
        return spelled[text], 5
    match = _RATING.fullmatch(text)
    if match is None or (score := float(match[1].replace(",", "."))) > 10:
        return None
    return score, int(match[2]) if match[2] else None


def stars_in(cells: list[str]) -> list[float | None]:
    """A column's ratings, from 1 to 5. It is out of ten if several are over five, as a single one may be a total."""
    ratings = [rating(cell) for cell in cells]
    usual = 10 if sum(bool(one and one[0] > 5) for one in ratings) > 1 else 5

    def scaled(score: float, scale: int | None) -> float | None:
        is_rated = score <= (scale or usual) and (score or usual == 10)  # out of five, 0 is "not rated"
        return max(5 * score / (scale or usual), 1) if is_rated else None

    return [scaled(*one) if one else None for one in ratings]


def _message_column(table: Table) -> int:
    """The column with the most varied prose. A usual heading counts for it, but is not enough alone."""
    usual = set(map(column_key, headings("message")))
    others = set(map(column_key, headings("sender", "subject", "address")))
    rows = _sample(table)

    def likelihood(column: int) -> float:
        cells, name = [row[column][:300] for row in rows], table.header[column]
        prose = mean(len(_NOT_PROSE.sub("", cell).encode()) for cell in cells)
        named = column_key(name) in usual
        if named and not any(cells):  # better to say that there are no messages than to judge a column of names
            return _SHORTEST_PROSE
        weight = 4 if named else 0.02 if WORDS.has("owner.column", name.replace("_", " ")) else 1
        return float(prose * (len(set(cells)) / len(cells)) ** 0.3 * weight / (3 if column_key(name) in others else 1))

    return max(range(len(table.header)), key=likelihood)


def _sample(table: Table) -> list[list[str]]:
    return table.rows[:: len(table.rows) // _SAMPLED + 1] or [table.first]


def _mostly(fits: Callable[[str], object], cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell][:50]
    return sum(bool(fits(cell)) for cell in filled) > 0.7 * len(filled)


def _is_date(cell: str) -> bool:
    return bool(cell_date(cell, day_first=True) or cell_date(cell, day_first=False))
