"""The dishes and options in one table of a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from babel.numbers import is_currency

from agents.core.locales import Problem
from agents.core.prices import Price, currency_in, parse_price
from agents.core.settings import now
from agents.core.tables import Table
from agents.core.text import fold
from agents.library.columns import WORDS
from agents.library.exports import plain_text
from agents.library.tables import stated_unit, with_unit
from agents.orders.menu import Choose, Names
from agents.orders.menu_columns import Columns, menu_words
from agents.orders.menu_rows import DishRow, OptionRow, Row, names_in_cell, tidy
from agents.orders.money import price_of

Cells = Mapping[str, str]  # one row's, by role; empty where the table has no such column


class MenuTable:
    def __init__(self, table: Table, columns: Columns, category: str) -> None:
        self.dishes: list[DishRow] = []
        self.options: list[OptionRow] = []
        self.currencies: set[str] = set()
        self.skipped: list[str] = []
        self._table, self._columns, self._category = table, columns, category
        self._above = " ".join(table.above)
        self._unit = stated_unit(self._above)
        # Without sections, a row with only a name is a dish that lacks its price.
        self._has_sections = self._is_heading(table.rows[0])
        self._names: Names = {}
        for line, row in zip(table.lines, table.rows, strict=True):
            self._read(line, row)

    def _read(self, line: int, row: list[str]) -> None:
        cells = defaultdict(str, {role: row[column] for role, column in self._columns.others.items()})
        names = {code: tidy(row[at]) for code, at in self._columns.names.items() if re.search(r"\w", row[at])}
        if names or not cells["variant"]:  # a further size need not repeat its dish's name
            self._names = names
        label = next(iter(self._names.values()), None) or tidy(next(filter(None, row), ""))
        if self._is_heading(row):
            self.skipped.append(label)
            if self._has_sections and self._names:
                self._category = label
        elif _is_withdrawn(cells) or fold(label).rstrip(":") in menu_words("total"):
            self.skipped.append(label)
        else:
            priced = [column for column in self._columns.prices if row[column].strip("-–—")]
            for column in priced or list(self._columns.prices)[:1]:
                price = self._price(row[column], self._table.header[column], cells, line, label)
                self._add(Row(names=self._names, price=price.amount, line=line), cells, self._columns.prices[column])

    def _price(self, cell: str, heading: str, cells: Cells, line: int, dish: str) -> Price:
        if len(self._columns.prices) == 1 and cells["sale_price"] and not _has_ended(cells["offer"]):
            cell = cells["sale_price"]
        price = price_of(with_unit(heading, cell or ("0" if cells["option_group"] else ""), self._unit), line, dish)
        self.currencies.add(_currency(price, cells["currency"], heading) or currency_in(self._above))
        return price

    def _add(self, row: Row, cells: Cells, size: str) -> None:
        sold_out = WORDS.is_all("yes", cells["sold_out"]) or fold(cells["sold_out"]) in menu_words("sold_out")
        common = vars(replace(row, sku=tidy(cells["code"]), aliases=names_in_cell(cells["aliases"]), sold_out=sold_out))
        if group := tidy(cells["option_group"]):
            self.options.append(OptionRow(**common, group=group, choose=_choose(cells["choose"], row.line)))
            return
        dish = DishRow(
            **common,
            size=size or tidy(cells["variant"]),
            category=tidy(cells["category"]) or self._category,
            description=tidy(plain_text(cells["description"])),
            groups=names_in_cell(cells["options"]),
        )
        self.dishes.append(dish)

    def _is_heading(self, row: list[str]) -> bool:
        filled = {cell for cell in row if cell}  # a merged cell fills each of its columns
        return len(filled) == 1 and not any(parse_price(row[column]) for column in self._columns.prices)


def _is_withdrawn(cells: Cells) -> bool:
    state = cells["availability"]
    return WORDS.is_all("no", state) or WORDS.has("withdrawn", state) or WORDS.is_all("yes", cells["discontinued"])


def _has_ended(last_day: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", last_day)) and last_day < now().date().isoformat()


def _currency(price: Price, stated: str, heading: str) -> str:
    """A code settles which dollar a sign means."""
    codes = filter(is_currency, re.findall(r"^[A-Z]{3}$|(?<=\()[A-Z]{3}(?=\))", stated or heading))
    code = next(codes, "") if price.currency in ("", "USD", "CNY") else ""
    in_thousands = "VND" if re.search(r"\d ?[kK]", price.figure) else ""  # no dish costs 45k of another currency
    return code or price.currency or currency_in(stated) or currency_in(heading) or in_thousands


def _choose(text: str, line: int) -> Choose | None:
    ways: tuple[Choose, ...] = get_args(Choose)
    way = next((way for way in ways if fold(text) in menu_words(way)), None)
    if text.strip() and not way:
        raise Problem("shop.problems.bad_choose", line=line, value=text[:40])
    return way
