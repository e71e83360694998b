"""The one price parser: exact, "from" or a range, with its currency and unit."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from pydantic import BaseModel

from agents.core.amounts import AMOUNT, SCALES, value_of
from agents.core.cells import Cell
from agents.core.lexicon import LETTER, Lexicon, lower
from agents.core.locales import translate
from agents.core.text import CHINESE, HAN

WORDS = Lexicon("prices")
_SIGNS = [f"{table}.{code}" for table in ("signs_before", "signs_after") for code in WORDS.merged(table)]
SIGN = f"(?:{'|'.join(map(WORDS.source, _SIGNS))})"  # any currency's, for use inside a larger expression
_NEAR = 32  # characters before a figure in which its words are sought
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_RAISED_CENTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]{2}")
_STREET = re.compile(r"[\d -]+[ĐD]\w*\.? [^\W\d]")
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?[Ee][+-]0?\d")  # as a narrow column is exported: 4.5E+04
_PLAIN_NUMBER = re.compile(r"\d+(?:\.\d\d?)?")


class Price(BaseModel, frozen=True):
    amount: Decimal  # the lower end of a range
    up_to: Decimal | None = None
    is_from: bool = False
    currency: str = ""  # an ISO code; empty where nothing settles it
    unit: str = ""  # in the source's words, ready to follow the figure: "per month", "/ngày"
    figure: str = ""  # the amount or range as the source has it, with its sign: "$16.50", "45k", "80-120"


class PriceSpan(NamedTuple):
    """A price and where it stands, with its "from" and its unit."""

    price: Price
    start: int
    end: int


class _Figure(NamedTuple):
    start: int
    end: int
    amount: Decimal
    scale: int = 1
    currency: str = ""
    is_money: bool = False
    up_to: Decimal | None = None


def prices_in(text: str) -> list[PriceSpan]:
    """Each price in prose. A bare number counts only after a word such as "price"."""
    lowered = lower(text)
    return [_with_wording(figure, text, lowered) for figure in _figures(lowered) if _is_price(figure, text)]


def parse_price(text: str) -> Price | None:
    """The price that a cell or a label states, bare numbers too. None if it states none, or several."""
    return _parse(to_the_cent(text).strip())


def to_the_cent(cell: str) -> str:
    """A number cell, rounded. Its 4.125 is 4.13, whereas in text the three digits would be thousands."""
    if _SCIENTIFIC.fullmatch(cell):
        return f"{Decimal(cell):.2f}".removesuffix(".00")
    if not isinstance(cell, Cell) or not isinstance(cell.value, float) or abs(cell.value) < 1 or "%" in cell:
        return cell
    if re.fullmatch(r"[^.]*\.000\D*", cell.format) and currency_in(cell) == "VND":  # typed as 45.500, for đồng
        return cell
    return re.sub(r"[\d,]+\.\d{3,}", Cell(abs(cell.value), "0.00"), cell)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Price | None:
    if _PLAIN_NUMBER.fullmatch(text):
        return Price(amount=Decimal(text), figure=text)
    if WORDS.is_all("free", text):
        return Price(amount=Decimal(0), figure=text)
    lowered = lower(text)
    if small := _pattern("hundredths").fullmatch(lowered):
        currency = "GBP" if small[2].startswith("p") else "USD"
        return Price(amount=Decimal(small[1]).scaleb(-2), currency=currency, figure=text)
    is_rand = re.fullmatch(r"R ?\d[\d.,]*", text)  # in prose, "R600" would be a model's name
    if is_rand and (rand := _parse(text[1:].strip())):
        return rand.model_copy(update={"currency": "ZAR", "figure": text})
    figures = list(_figures(lowered))
    if money := [figure for figure in figures if _is_price(figure, text)]:
        return _with_wording(money[0], text, lowered).price if len(money) == 1 else None
    if not figures:
        return None
    found = _with_wording(figures[0], text, lowered)
    rest = "".join(re.sub(r"\([^()]+\)", "", side) for side in (lowered[: found.start], lowered[found.end :]))
    return None if re.search(r"[^\s.,*~≈¹²³]", rest.rstrip("-")) else found.price


def format_price(price: Price, language: str) -> str:
    """As a customer is told it: "from $43", "từ 120.000đ/ngày", "88元起"."""
    figure = price.figure
    if not figure or (price.currency and not currency_in(figure) and not re.search(r"[^\W\d]", figure)):
        ends = [price.amount] if price.up_to is None else [price.amount, price.up_to]
        figure = "–".join(format_amount(end, price.currency, language) for end in ends)
    attached = price.unit.startswith("/") or CHINESE.match(price.unit)
    shown = f"{figure}{'' if attached else ' '}{price.unit}".strip()
    return translate("prices.from", language, price=shown) if price.is_from and price.up_to is None else shown


def format_amount(amount: Decimal, currency: str, language: str) -> str:
    """A sum that has no wording of its own, such as a total. Without a currency it is a bare number."""
    from babel.numbers import format_decimal, get_currency_symbol

    number = format_decimal(amount, "#,##0" if amount == int(amount) else "#,##0.00##", locale=language)
    if currency == "VND":
        return f"{number}đ"
    if (currency, language) == ("CNY", "zh"):
        return f"{number}元"
    sign = {"USD": "$", "CNY": "¥"}.get(currency) or (currency and get_currency_symbol(currency, "en"))
    return f"{sign} {number}" if sign.isalpha() else f"{sign}{number}"


@lru_cache(maxsize=1024)
def currency_in(text: str) -> str:
    """The ISO code of the first currency that a heading, a note or a cell's format names."""
    lowered = lower(text)
    found = [match for table in ("signs_before", "signs_after") if (match := _signs(table).search(lowered))]
    return str(min(found, key=lambda match: (match.start(), -match.end())).lastgroup) if found else ""


def currency_after(lowered: str, at: int) -> tuple[str, int] | None:
    """The ISO code and the end of a currency that is named at this place, as it would be after a number."""
    match = _signs("signs_after").match(lowered, at)
    return (str(match.lastgroup), match.end()) if match else None


@cache
def _signs(table: str, suffix: str = "") -> re.Pattern[str]:
    """A table of currencies as one expression, whose groups are named by their codes."""
    named = "|".join(f"(?P<{code}>{WORDS.source(f'{table}.{code}')})" for code in WORDS.merged(table))
    return re.compile(f"(?:{named}){suffix}")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    word = WORDS.source
    units = word("units")
    not_a_label = rf"(?!(?: {LETTER}+|[{HAN}]{{1,2}})?[:：]? ?[$£€¥]?\d)"  # as the L is in "S $3 / L $4"
    any_unit = rf"(?:\d+(?:-\d+)? ?|{word('further')} ?)?(?:{units}|(?:{LETTER}++[2²]?|[{HAN}]){not_a_label})"
    sources = {
        "hundredths": rf"(\d\d?) ?({word('hundredths')})",
        "named": rf"{word('price')}(?:[^:：;\d]{{0,20}}[:：]| ?{word('is')})? ?(?:{word('from')} ?)?$",
        "from": rf"{word('from')}[ :：]*$",
        "between": rf"{word('between')} $",
        "range": rf" ?(?:[-—~～〜]|{word('to')}) ?",
        "upwards": rf" ?(?:\++(?! ?[\w$€£])|{word('upwards')})",
        "unit": rf"((?: ?(?:/|{word('per')}) ?(?![\d.,]+ ?[kđ元]){any_unit}){{1,2}}"
        rf"| ?{word('one')} ?{units}| ?{word('unit_alone')})",
        "rate": rf" ?(?:/|{word('per')}) ?{units}",
        "unit_before": rf"{word('per')} ?({units}) ?$",
    }
    return re.compile(sources[name])


def _is_price(figure: _Figure, text: str) -> bool:
    """Many streets start with the name of the đồng: "12 Đồng Khởi"."""
    is_address = figure.currency == "VND" and figure.amount < 1000 and _STREET.match(text, figure.start)
    return figure.is_money and not is_address


def _figures(text: str) -> Iterator[_Figure]:
    """Every number of `lower` text, with the two ends of a range as one."""
    last = None
    for figure in _numbers(text):
        if last and (joined := _as_range(last, figure, text)):
            last = joined
            continue
        if last:
            yield last
        last = figure
    if last:
        yield last


def _numbers(text: str) -> Iterator[_Figure]:
    at = 0
    while match := AMOUNT.search(text, at):
        start = match.start()
        before = _signs("signs_before", " ?$").search(text, max(start - 6, at), start)
        if match["group"] == " " and before and before[0].strip() in "$£¥":  # "$5 100 ml"
            match = AMOUNT.match(text, start, text.index(" ", start)) or match
        at, amount = match.end(), value_of(match)
        if not before and re.match(LETTER, text[start - 1 : start]):  # part of a name, such as B2B
            continue
        if cents := _RAISED_CENTS.match(text, at):
            at, amount = cents.end(), amount + Decimal(cents[0].translate(_RAISED)).scaleb(-2)
        next_word = at + (text[at : at + 1] == " ")
        after = _signs("signs_after").match(text, next_word)
        if after and before and not after[0].isalpha():
            after = None
        at, sign = after.end() if after else at, after if after and (after[0].isascii() or not before) else before
        currency = str(sign.lastgroup) if sign else ""
        is_money = bool(sign) or _is_money_by_its_words(match, text, next_word)
        yield _Figure(
            before.start() if before else start, at, amount, SCALES.get(match["scale"], 1), currency, is_money
        )


def _is_money_by_its_words(match: re.Match[str], text: str, next_word: int) -> bool:
    is_resolution = (
        match[0] in ("2k", "4k", "8k")
        and re.search(r"[a-z] $", text[: match.start()][-2:] or text[next_word:][:1] + " ")
        and not _pattern("rate").match(text, match.end())
    )
    if match["scale"] and WORDS.is_all("money_scales", match["scale"]) and not is_resolution:
        return not WORDS.pattern("counted").match(text, next_word)
    if not _pattern("named").search(text, max(match.start() - _NEAR, 0), match.start()):
        return False
    stands_alone = not re.match(r"[\w%]|[:/]\d", text[next_word : next_word + 2])
    return stands_alone or any(_pattern(name).match(text, match.end()) for name in ("unit", "upwards", "range"))


def _as_range(low: _Figure, high: _Figure, text: str) -> _Figure | None:
    if low.up_to is not None or (low.currency and high.currency and low.currency != high.currency):
        return None
    gap = text[low.end : high.start]
    is_between = WORDS.is_all("and", gap) and _pattern("between").search(text, max(low.start - _NEAR, 0), low.start)
    if not (is_between or _pattern("range").fullmatch(gap)):
        return None
    amount = low.amount
    if low.scale == 1 and not low.currency and amount * high.scale < high.amount:  # "80-120k"
        amount *= high.scale
    # In "Combo 2 - $15" and "$15 - 30 minutes", only one of the numbers is money.
    names_a_thing = not low.is_money and high.is_money and (text[high.start] in "$£€¥" or amount * 10 < high.amount)
    counts_a_thing = low.is_money and not high.is_money and re.match(rf" ?(?:{LETTER}|%)", text[high.end :][:2])
    if amount >= high.amount or names_a_thing or (counts_a_thing and gap != gap.strip() and "-" in gap):
        return None
    currency, is_money = low.currency or high.currency, low.is_money or high.is_money
    return _Figure(low.start, high.end, amount, high.scale, currency, is_money, high.amount)


def _with_wording(figure: _Figure, text: str, lowered: str) -> PriceSpan:
    """The figure as a price, with the "from" and the unit that stand around it."""
    start, end, unit, is_from = figure.start, figure.end, "", False
    near = max(start - _NEAR, 0)
    written = text[start:end]
    if opening := _pattern("from").search(lowered, near, start) or _pattern("between").search(lowered, near, start):
        start, is_from = opening.start(), True
    for name in ("upwards", "unit", "upwards"):
        if match := _pattern(name).match(lowered, end):
            end = match.end()
            if name == "unit":
                unit = re.sub(r" ?/ ?", "/", text[match.start(1) : match.end(1)]).strip()
            else:
                is_from = True
    if not unit and (each := _pattern("unit_before").search(lowered, near, start)) and CHINESE.match(each[1]):
        start, unit = each.start(), f"/{text[each.start(1) : each.end(1)]}"
    if figure.up_to is not None:
        written, is_from = re.sub(rf" {WORDS.source('and')} ", "–", written), False
    written = _RAISED_CENTS.sub(lambda cents: f".{cents[0].translate(_RAISED)}", written)
    price = Price(
        amount=figure.amount, up_to=figure.up_to, is_from=is_from, currency=figure.currency, unit=unit, figure=written
    )
    return PriceSpan(price, start, end)
