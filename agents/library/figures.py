"""Finds what code can check in a sentence: links, dates, times, phone numbers, codes, prices, shares and counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from agents.core.amounts import AMOUNT, value_of
from agents.core.dates import find_dates
from agents.core.lexicon import LETTER, lower
from agents.core.prices import Price, currency_after, parse_price, prices_in
from agents.library.vocabulary import WORDS

Kind = Literal["link", "date", "time", "phone", "code", "money", "percent", "quantity"]
_Found = Iterator[tuple[Kind, int, int, Any, str]]  # kind, start, end, value, unit

_PATH = r"[^\s<>()\[\]\"，。；！？、（）“”：]"
_LINK = re.compile(
    rf"(?:(?:https?|ftp)://|www\.){_PATH}+|(?<![\w.+-])[a-z0-9][a-z0-9._+-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
    rf"|(?<![a-z0-9.-])(?:[a-z0-9-]+\.)+(?:[a-z]{{2,12}}/{_PATH}*|{WORDS.source('domains')})",
    re.ASCII,
)
_PHONE = re.compile(
    r"(?<![\d.,$])(?:(?:\+\d|0\d|\(\d)[\d ().-]{6,14}\d|\d{3}[-. ]\d{3,4}[-. ]\d{4}|1[3-9]\d{9})(?![\dđ]|,\d)"
)
_TIME = re.compile(
    rf"(?<![\d.,])([01]?\d|2[0-3])(?:[:h]([0-5]\d)(?!\d)(?: ?([ap])\.?m\b)?"
    rf"|(?:\.([0-5]\d))? ?([ap])\.?m\b|点(?!{LETTER}))"
)
_CODE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Z]{3,}-?\d|\d+OFF)[A-Z0-9-]*[A-Z0-9](?![A-Za-z0-9])")
_NAMED_CODE = re.compile(rf"{WORDS.source('code')}[ :：\"“'「]*([a-z0-9][a-z0-9_-]{{2,}})(?!{LETTER})")
_NUMERALS: dict[str, int] = WORDS.merged("numerals")
_SPACED_NUMERALS = "|".join(word for word in _NUMERALS if re.match(LETTER, word))
_HAN_NUMERALS = "".join(word for word in _NUMERALS if not re.match(LETTER, word))
_NUMERAL = rf"(?<!{LETTER})(?:{_SPACED_NUMERALS})(?!{LETTER})|[{_HAN_NUMERALS}]"
_SPELLED = re.compile(rf"(?:{_NUMERAL})(?:[ -]?(?:{_NUMERAL}))*")
_SHARE_PAID = re.compile(rf"([1-9]\.?[1-9]?|[{_HAN_NUMERALS}]{{1,2}}) ?{WORDS.source('share_paid')}")
_TENTHS = re.compile(rf"(?<![\d.])([1-9{_HAN_NUMERALS}]){WORDS.source('tenths')}")
_PERCENT_BEFORE = re.compile(rf"{WORDS.source('percent_first')}$")
_RANGE = re.compile(rf" ?(?:-|~|{WORDS.source('to')}) ?")


@dataclass(frozen=True)
class Figure:
    kind: Kind
    start: int
    end: int
    value: Any  # a Decimal; a date's readings; minutes into the day; or a link, code or number as plain text
    unit: str  # a currency or a measure, where it is one that the grammar knows
    text: str

    @property
    def spelled(self) -> bool:
        return self.kind == "quantity" and not re.search(r"\d", self.text)

    def matches(self, source: "Figure") -> bool:
        """Whether this says what `source` does, in any spelling."""
        if self.kind != source.kind:
            return False
        if self.kind == "date":
            return any(mine.within(theirs) for mine in self.value for theirs in source.value)
        if self.kind == "link":  # a site's front page is vouched for by any of its pages
            return self.value in (source.value, source.value.partition("/")[0])
        return bool(self.value == source.value) and (self.unit == source.unit or not (self.unit and source.unit))


@dataclass(frozen=True)
class Amount(Figure):
    """A figure that is money."""

    price: Price = field(kw_only=True)


def figures_in(text: str) -> list[Figure]:
    """In the order of the text. A price outranks any other reading of its digits, but for a link, code or phone."""
    others = _other_figures(text)
    exact = [figure for figure in others if figure.kind in ("link", "code", "phone")]
    amounts = [
        _amount(price, start, end, text)
        for price, start, end in prices_in(text)
        if not any(other.start <= start and end <= other.end for other in exact)
    ]
    kept = [one for one in others if not any(one.start < amount.end and amount.start < one.end for amount in amounts)]
    return sorted([*amounts, *kept], key=lambda figure: figure.start)


def _amount(price: Price, start: int, end: int, text: str) -> Amount:
    return Amount("money", start, end, price.amount, price.currency, text[start:end], price=price)


def _other_figures(text: str) -> list[Figure]:
    """Each reader's finds are blanked out for the readers after it."""
    rest = lower(text)
    found: list[Figure] = []
    numeric = (_dates, _times, _phones, _shares_paid, _numbers) if re.search(r"\d", rest) else (_shares_paid,)
    for reader in (_links, lambda rest: _codes(rest, text), *numeric, _spelled):
        for kind, start, end, value, unit in list(reader(rest)):
            if "\0" in rest[start:end]:
                continue
            if kind == "money":  # "twenty dollars"
                found.append(_amount(Price(amount=value, currency=unit), start, end, text))
            else:
                found.append(Figure(kind, start, end, value, unit, text[start:end]))
            rest = rest[:start] + "\0" * (end - start) + rest[end:]
    return found


def _links(text: str) -> _Found:
    for match in _LINK.finditer(text) if re.search(r"\.[a-z0-9]|://", text) else ():
        link = re.split(r"(?<=[a-z0-9/])[\u4e00-\u9fff]", match[0])[0].rstrip(".,;:!?'")
        yield "link", match.start(), match.start() + len(link), re.sub(r"^(https?://)?(www\.)?|/$", "", link), ""


def _codes(text: str, original: str) -> _Found:
    for match in _NAMED_CODE.finditer(text):
        written = original[match.start(1) : match.end(1)]
        if written.isupper() or re.search(r"[a-z]\d", match[1]):
            yield "code", *match.span(1), match[1], ""
    for match in _CODE.finditer(original):
        if not parse_price(match[0]):  # "USD100"
            yield "code", *match.span(), match[0].lower(), ""


def _dates(text: str) -> _Found:
    for start, end, readings in find_dates(text):
        yield "date", start, end, readings, ""


def _times(text: str) -> _Found:
    for match in _TIME.finditer(text):
        hour, half = int(match[1]), match[3] or match[5]
        hour = hour % 12 + 12 * (half == "p") if half else hour
        yield "time", *match.span(), hour * 60 + int(match[2] or match[4] or 0), ""


def _phones(text: str) -> _Found:
    for match in _PHONE.finditer(text):
        if len(digits := re.sub(r"\D", "", match[0])) >= 9:
            yield "phone", *match.span(), digits[-9:], ""  # with or without the country's prefix


def _shares_paid(text: str) -> _Found:
    """Discounts named by what is left to pay: 八折 is 20% off. And shares in tenths: 三成 is 30%."""
    for match in _SHARE_PAID.finditer(text):
        digits = "".join(str(_NUMERALS.get(digit, digit)) for digit in match[1].replace(".", ""))
        if digits.isdecimal():
            yield "percent", *match.span(), 100 - Decimal(digits.ljust(2, "0")), ""
    for match in _TENTHS.finditer(text):
        yield "percent", *match.span(), Decimal(10 * int(_NUMERALS.get(match[1], match[1]))), ""
    for match in WORDS.pattern("half_price").finditer(text):
        yield "percent", *match.span(), Decimal(50), ""


def _numbers(text: str) -> _Found:
    later: tuple[Kind, int, int, Any, str] | None = None
    for match in reversed(list(AMOUNT.finditer(text))):
        if re.match(LETTER, text[match.start() - 1 : match.start()]):
            continue  # part of a name, such as B2B
        found = _with_unit(text, *match.span(), value_of(match))
        if found[0] == "quantity" and not found[4] and later and _RANGE.fullmatch(text, found[2], later[1]):
            found = later[0], *found[1:4], later[4]  # the 2 of "2 to 4 days" is in days too
        yield (later := found)


def _spelled(text: str) -> _Found:
    for match in _SPELLED.finditer(text):
        if WORDS.pattern("percent_first").match(text, match.start()):
            continue
        total = group = 0
        words = re.findall(_NUMERAL, match[0])
        is_years = len(words) == 2 and WORDS.opens("measures.year", words[1])  # "năm" is both five and year
        if is_years or (len(words) > 1 and _NUMERALS[words[-2]] >= 100 and WORDS.is_all("each", words[-1])):
            words.pop()
        numbers = [_NUMERALS[word] for word in words]
        if not match[0].isascii() and len(numbers) > 1 and numbers[-2] >= 100 and numbers[-1] < 10:
            numbers[-1] *= numbers[-2] // 10  # 一千八 and "trăm rưỡi" leave out their last unit
            total += numbers.pop()
        for number in numbers:
            if number in (10, 100) and group % 100 < 10:
                group += (group % 10 or 1) * number - group % 10
            elif number >= 1000:
                total, group = total + (group or 1) * number, 0
            else:
                group += number
        end = match.start() + match[0].rindex(words[-1]) + len(words[-1])
        yield _with_unit(text, match.start(), end, Decimal(total + group))


def _with_unit(text: str, start: int, end: int, value: Decimal) -> tuple[Kind, int, int, Any, str]:
    """What a number is a number of, by the signs and words around it."""
    before = text[max(start - 40, 0) : start]
    after = end + (text[end : end + 1] in (" ", "-"))
    if sign := _PERCENT_BEFORE.search(before):
        return "percent", start - len(sign[0]), end, value, ""
    if sign := WORDS.pattern("percent").match(text, after):
        return "percent", start, sign.end(), value, ""
    if not text[start].isdigit() and (currency := currency_after(text, after)):  # `prices_in` reads digits
        return "money", start, currency[1], value, currency[0]
    measures = WORDS.concepts("measures").items()
    units = [(match.end(), name) for name, pattern in measures if (match := pattern.match(text, after))]
    end, unit = max(units, default=(end, ""))
    return "quantity", start, end, value, unit
