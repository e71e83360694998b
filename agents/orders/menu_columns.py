"""Which column of a menu's table holds what."""

from typing import NamedTuple

from agents.core.locales import LANGUAGES, Problem, grammar
from agents.core.prices import parse_price
from agents.core.tables import Table, column_key
from agents.library.columns import is_variant, role_of, variant_in
from agents.library.exports import as_price_list
from agents.orders.menu import ANY_LANGUAGE


class Columns(NamedTuple):
    names: dict[str, int]  # by language
    prices: dict[int, str]  # each with the size that it is for
    others: dict[str, int]  # by role: the library's, and `aliases` and `sold_out`


def menu_words(entry: str) -> list[str]:
    return [word for language in LANGUAGES for word in grammar("menu", language)["words"][entry].split(", ")]


def as_list(table: Table) -> Table:
    """A web shop's export as a plain list. A header is a dish too, if it holds a price and names no column of them."""
    if export := as_price_list([table.first, *table.rows]):
        header, *rows = export[0]
        return Table(header, rows, table.lines[: len(rows)], [])
    is_named = any(role_of(heading) == "price" for heading in table.header)
    return table.headless() if not is_named and any(map(parse_price, table.first)) else table


def columns_of(name: str, table: Table) -> Columns:
    roles = [role_of(heading) for heading in table.header]
    for role in "aliases", "sold_out", "count":
        known = set(map(column_key, menu_words(role)))
        roles = [
            role if column_key(heading) in known else other for heading, other in zip(table.header, roles, strict=True)
        ]
    others = {role: column for column, role in reversed(list(enumerate(roles)))}
    prices = _prices(name, table, roles)
    return Columns(_names(name, table, roles), prices, others)


def _prices(name: str, table: Table, roles: list[str]) -> dict[int, str]:
    amounts = [
        column
        for column, cells in enumerate(zip(*table.rows, strict=True))
        if roles[column] in ("unknown", "thing", "cost")
        if _are_amounts(cells) or (is_variant(table.header[column]) and any(map(parse_price, cells)))
    ]
    headed = [column for column, role in enumerate(roles) if role == "price"]
    headings = {column: table.header[column] for column in headed or amounts}
    labels = {column: heading if is_variant(heading) else variant_in(heading) for column, heading in headings.items()}
    sized = {column: label for column, label in labels.items() if is_variant(label)}
    if len(sized) > 1:
        return sized
    fallback = [column for column, role in enumerate(roles) if role in ("old_price", "sale_price")]
    plain = sorted(headed, key=lambda column: bool(labels[column]))
    if len(found := plain[:1] or fallback[:1] or amounts) != 1:
        raise Problem("shop.problems.no_prices", name=name)
    return {found[0]: ""}


def _are_amounts(cells: tuple[str, ...]) -> bool:
    counts_rows = list(cells) == [str(number) for number in range(1, len(cells) + 1)]
    return sum(bool(parse_price(cell)) for cell in cells) * 2 > sum(map(bool, cells)) and not counts_rows


def _names(name: str, table: Table, roles: list[str]) -> dict[str, int]:
    found = {}
    for language in LANGUAGES:
        tags = grammar("menu", language)["tags"].split(", ")
        headings = {
            column_key(both) for word in ["", *menu_words("name")] for tag in tags for both in (word + tag, tag + word)
        }
        if (column := table.find(headings)) is not None:
            found[language] = column
    headed = [column for wanted in ("name", "thing") for column, role in enumerate(roles) if role == wanted]
    if unmarked := [
        column for column in headed if column not in found.values() and (not found or roles[column] == "name")
    ]:
        found[ANY_LANGUAGE] = unmarked[0]
    if found:
        return dict(sorted(found.items(), key=lambda pair: pair[1]))
    for column, cells in enumerate(zip(*table.rows, strict=True)):  # the first text that is not a repeated category
        texts = {cell for cell in cells if cell and not parse_price(cell)}
        if roles[column] == "unknown" and len(texts) * 2 > len(cells):
            return {ANY_LANGUAGE: column}
    raise Problem("shop.problems.no_names", name=name)
