"""A menu from a spreadsheet, and back. A name and a price are enough."""

from dataclasses import replace
from typing import NamedTuple

from agents.core.locales import Phrase, Problem, phrase
from agents.core.tables import Table, read_tables, write_table
from agents.library.columns import WORDS
from agents.orders.menu import Dish, OptionGroup
from agents.orders.menu_columns import as_list, columns_of, menu_words
from agents.orders.menu_rows import MAX_ROWS, DishRow, MenuRows, OptionRow, menu_of, names_in_cell, tidy
from agents.orders.menu_table import MenuTable

_NAMED = 20  # of the rows that are left out
_LONGEST_TITLE = 40


class MenuFile(NamedTuple):
    dishes: list[Dish]
    groups: list[OptionGroup]
    currency: str | None  # if its prices or headings name one
    left_out: list[Phrase]


def read_menu(name: str, data: bytes) -> MenuFile:
    """Every sheet and table. One wrong row refuses the file, and a table that is no menu is named as left out."""
    spreadsheet = read_tables(name, data, max_rows=MAX_ROWS, headings=[*menu_words("name"), *menu_words("price")])
    try:
        found, left_out = _menu_tables(name, [table for table in map(as_list, spreadsheet.tables) if table.rows])
    except Problem as problem:
        if not spreadsheet.left_out:
            raise
        raise Problem("shop.problems.with_cause", problem=problem.phrase, cause=spreadsheet.left_out[0]) from None
    dishes, options = [row for one in found for row in one.dishes], [row for one in found for row in one.options]
    if not dishes:
        raise Problem("shop.problems.no_dishes", name=name)
    if not options:  # its column of options is then only words
        dishes = [replace(row, groups=[], description=row.description or ", ".join(row.groups)) for row in dishes]
    currencies = sorted({currency for one in found for currency in one.currencies if currency})
    if len(currencies) > 1:
        raise Problem("shop.problems.currencies", name=name, currencies=", ".join(currencies))
    if skipped := [label for one in found for label in one.skipped]:
        left_out.append(phrase("shop.menu.skipped", rows=", ".join(skipped[:_NAMED]) + "…" * (len(skipped) > _NAMED)))
    menu, currency = menu_of(MenuRows(dishes, options, "")), next(iter(currencies), None)
    return MenuFile(list(menu.dishes.values()), list(menu.groups), currency, spreadsheet.left_out + left_out)


def write_menu(menu: MenuRows) -> bytes:
    """A workbook that `read_menu` reads back as the same menu."""
    rows: list[DishRow | OptionRow] = [*menu.dishes, *menu.options]
    codes = list(dict.fromkeys(code for row in rows for code in row.names))
    header = ["sku", *(f"name_{code}".rstrip("_") for code in codes), f"price ({menu.currency})", "aliases", "sold out"]
    header += ["size", "category", "description", "options", "option group", "choose"]

    def cells(row: DishRow | OptionRow) -> list[object]:
        names = (row.names.get(code, "") for code in codes)
        common = [row.sku, *names, row.price, _joined(row.aliases), "yes" if row.sold_out else ""]
        if isinstance(row, DishRow):
            return [*common, row.size, row.category, row.description, _joined(row.groups), "", ""]
        return [*common, "", "", "", "", row.group, row.choose]

    return write_table("menu.xlsx", header, map(cells, rows))


def _menu_tables(name: str, tables: list[Table]) -> tuple[list[MenuTable], list[Phrase]]:
    found, left_out, problems = [], [], []
    for table in tables:
        try:
            columns = columns_of(name, table)
        except Problem as problem:
            problems.append(problem)
            title = table.sheet or table.header[0]
            left_out.append(phrase("shop.menu.table_left_out", table=title, line=table.lines[0]))
        else:
            found.append(MenuTable(table, columns, _category(table) if len(tables) > 1 else ""))
    if problems and not found:
        raise problems[0]
    return found, left_out


def _category(table: Table) -> str:
    """The title above it, or else the name of its sheet."""
    titles = (title for title in map(tidy, (*table.above[-1:], table.sheet)) if 0 < len(title) <= _LONGEST_TITLE)
    return next((title for title in titles if not WORDS.is_all("generic_heading", title)), "")


def _joined(names: list[str]) -> str:
    """The reverse of `listed`."""
    joined = "|".join(names)
    return joined if names_in_cell(joined) == names else f"{joined}|"
