"""A spreadsheet's cell: text as the spreadsheet shows it, which remembers the number or date behind it."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any, NamedTuple, Self

Value = int | float | bool | datetime | date | time
GENERAL = "General"
_PART = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|(\[[^\]]*\]|[_*].)|([#0?][#0?,.]*|\.[#0?]+|(?i:general)|@)|(.)'
)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*')
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_KINDS: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class Cell(str):
    """A cell that is not text. One that is text is a plain `str`."""

    value: Value
    format: str  # type: ignore[assignment]

    def __new__(cls, value: Value, number_format: str = GENERAL) -> Self:
        cell = super().__new__(cls, _shown(value, number_format))
        cell.value, cell.format = value, number_format
        return cell

    def __reduce__(self) -> tuple[Any, ...]:
        return Cell, (self.value, self.format)


def number_cell(number: float, number_format: str, from_1904: bool = False) -> Cell:
    """A workbook stores dates as days since its epoch, and only their format tells them from numbers."""
    layout = _layout(number_format, 0)
    if (layout.has_date or layout.has_time) and 0 <= number < 2_900_000:
        epoch = datetime.fromisoformat("1904-01-01" if from_1904 else "1899-12-30")
        moment = epoch + timedelta(seconds=round(number * 86_400))
        if not layout.has_date and number < 1:
            return Cell(moment.time(), number_format)
        if layout.has_date:
            return Cell(moment if layout.has_time or number % 1 else moment.date(), number_format)
    return Cell(int(number) if number.is_integer() else number, number_format)


def shows_nothing(number_format: str) -> bool:
    """Whether it is a format such as ";;;", which people use to hide a cell."""
    return number_format.startswith(";") and not number_format.strip(";")


def to_json(cell: str) -> str | list[Any]:
    if not isinstance(cell, Cell):
        return cell
    if isinstance(cell.value, date | time):
        return [cell.value.isoformat(), cell.format, type(cell.value).__name__]
    return [cell.value, cell.format]


def from_json(stored: str | list[Any]) -> str:
    if isinstance(stored, str):
        return stored
    value, number_format, *kind = stored
    return Cell(_KINDS[kind[0]].fromisoformat(value) if kind else value, number_format)


class _Layout(NamedTuple):
    """One section of a number format: runs of digit places, and the text before, between and after them."""

    texts: list[str]
    digits: list[str]
    has_date: bool
    has_time: bool
    is_plain: bool  # or a fraction or scientific, which are shown as plain numbers too


@lru_cache(maxsize=1024)
def _layout(number_format: str, section: int) -> _Layout:
    sections = list(filter(None, _SECTION.findall(number_format))) or [GENERAL]
    texts, digits, codes = [""], [], ""
    for quoted, escaped, sign, _, places, other in _PART.findall(sections[min(section, len(sections) - 1)]):
        if places:
            digits.append(places)
            texts.append("")
        texts[-1] += quoted + escaped + sign + other
        codes += other.lower()
    has_time = not set(digits) - {".0", ".00", ".000"} and bool(re.search("[hs]", codes))
    has_date = not set(digits) - {".0", ".00", ".000"} and bool(re.search("[dy]" if has_time else "[dym]", codes))
    is_plain = not digits or bool(re.search("e[+-]", codes)) or ("/" in codes and "?" in "".join(digits))
    return _Layout(texts, digits, has_date, has_time, is_plain)


def _shown(value: Value, number_format: str) -> str:
    """Dates are given in ISO form, whose order of day and month is certain."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat().removesuffix(":00")
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    has_own_sign = value < 0 and ";" in number_format
    layout = _layout(number_format, int(has_own_sign))
    if layout.is_plain or not number.is_finite():
        return f"{number:f}"
    before, *between, after = layout.texts
    size = abs(number) * (100 if "%" in after else 1)
    digits = _in_groups(size, layout.digits, between) if between else _digits(size, layout.digits[0])
    return f"{'-' * (value < 0 and not has_own_sign)}{before}{digits}{after}".strip()


def _digits(size: Decimal, places: str) -> str:
    if places == "@" or places.isalpha():
        return f"{size:f}"
    size /= 1000 ** (len(places) - len(places.rstrip(",")))
    whole, _, fraction = places.rstrip(",").partition(".")
    rounded = _ROUNDING.quantize(size, Decimal(1).scaleb(-len(fraction)))
    left, _, right = f"{rounded:{',' * (',' in whole)}f}".partition(".")
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    return left.zfill(whole.count("0")) + (f".{right}" if right else "")


def _in_groups(size: Decimal, groups: list[str], between: list[str]) -> str:
    """Digits with text among them, as in a telephone number: (000) 000-0000."""
    if any("." in group for group in groups):
        return _digits(size, "".join(groups))
    rest, shown = f"{size:.0f}".zfill("".join(groups).count("0")), ""
    for group, text in zip(reversed(groups[1:]), reversed(between), strict=True):
        rest, shown = rest[: -len(group)], rest[-len(group) :] + shown
        shown = text + shown if rest else shown
    return rest + shown
