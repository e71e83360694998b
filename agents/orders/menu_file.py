"""A menu from a spreadsheet or from the page's editor. A name and a price are enough."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from agents.core.amounts import AMOUNT, parse_amount
from agents.core.locales import LANGUAGES, Problem, grammar
from agents.core.tables import Table, column_key, read_table, write_table
from agents.core.text import fold, unaccent
from agents.orders.menu import Dish, Menu

MAX_DISHES = 2000
MAX_NAME = 100
MAX_ALIASES = 30
MAX_PRICE = 10**10
ANY_LANGUAGE = ""  # the key of a name from a column that names no language


class Entry(NamedTuple):
    """A row as it was typed."""

    line: int
    names: dict[str, str]
    price: str
    sku: str = ""
    aliases: str = ""


class MenuFile(NamedTuple):
    dishes: list[Dish]
    currency: str | None  # if its prices or headings name one
    skipped: list[str]  # rows that are no dishes, such as "Drinks" and "Total"


def read_menu(name: str, data: bytes) -> MenuFile:
    table = read_table(name, data, max_rows=MAX_DISHES, headings=[*_words("name"), *_words("price")])
    if not _columns(table, "price") and any(map(_is_price, table.first)):  # no header: that row is a dish too
        first = table.lines[0] - 1 if table.lines else 1
        table = Table([""] * len(table.header), [table.first, *table.rows], [first, *table.lines], [])
    prices, names = _price_columns(name, table), _name_columns(name, table)
    sku, aliases, size = (next(iter(_columns(table, role)), None) for role in ("sku", "aliases", "size"))

    entries = []
    skipped: list[str] = []
    for line, row in zip(table.lines, table.rows, strict=True):
        if len(filled := set(row) - {""}) == 1 and not any(row[column] for column in prices):
            skipped += filled
            continue
        if totals := [cell for cell in row if fold(cell).rstrip(":：") in _words("total")]:
            skipped += totals
            continue
        # With a price column for each size, each price is a dish of its own.
        for column in [column for column in prices if row[column]] or list(prices)[:1]:
            kind = prices[column] or _cell(row, size)
            named = {code: f"{row[at]} ({kind})" if kind else row[at] for code, at in names.items() if row[at]}
            code = "_".join(filter(None, (_cell(row, sku), prices[column]))) if _cell(row, sku) else ""
            entries.append(Entry(line, named, row[column], code, _cell(row, aliases)))
    if not entries:
        raise Problem("orders.problems.no_dishes", name=name)
    signs = [*table.above, *(table.header[column] for column in prices), *(entry.price for entry in entries)]
    return MenuFile(dishes_of(entries), _currency(name, signs), skipped)


def write_menu(menu: Menu) -> bytes:
    """A workbook that `read_menu` reads back as the same menu."""
    codes = list(dict.fromkeys(code for dish in menu.dishes.values() for code in dish.names))
    header = ["sku", *(f"name_{code}".rstrip("_") for code in codes), f"price ({menu.currency})", "aliases"]
    rows = (
        [dish.sku, *(dish.names.get(code, "") for code in codes), dish.price, "|".join(dish.aliases)]
        for dish in menu.dishes.values()
    )
    return write_table("menu.xlsx", header, rows)


def price_text(price: Decimal) -> str:
    """A price for editing. Three decimals would be read back as thousands, so they get a fourth."""
    return f"{price:.0f}" if price == round(price) else f"{price:.2f}" if price == round(price, 2) else f"{price:.4f}"


def dishes_of(entries: Sequence[Entry]) -> list[Dish]:
    """Check every row, so that a menu is taken whole or not at all."""
    if len(entries) > MAX_DISHES:
        raise Problem("orders.problems.too_many_dishes", limit=MAX_DISHES)
    dishes: dict[str, Dish] = {}
    seen: dict[object, Dish] = {}
    for entry in entries:
        names = {language: _tidy(name) for language, name in entry.names.items() if re.search(r"\w", name)}
        aliases = [_tidy(alias) for alias in re.split(r"[|,;，、；\n]", entry.aliases) if re.search(r"\w", alias)]
        if not names:
            raise Problem("orders.problems.no_name", line=entry.line)
        if max(map(len, [*names.values(), *aliases, entry.sku])) > MAX_NAME or len(aliases) > MAX_ALIASES:
            raise Problem("orders.problems.long_name", line=entry.line, limit=MAX_NAME, aliases=MAX_ALIASES)
        name = next(iter(names.values()))
        dish = Dish(_tidy(entry.sku) or _free_sku(name, dishes), _price(entry, name), names, aliases)
        twin = seen.setdefault(tuple(map(fold, names.values())), dish)
        if twin.price != dish.price or (twin is dish and dish.sku in dishes):
            raise Problem("orders.problems.twice", line=entry.line, dish=name if twin is not dish else dish.sku)
        dishes[twin.sku] = twin
    return list(dishes.values())


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def _cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column]


def _words(role: str) -> list[str]:
    return [word for language in LANGUAGES for word in grammar("menu", language)["columns"][role].split(", ")]


def _columns(table: Table, role: str) -> list[int]:
    """The columns with one of a role's headings, best first. What stands in brackets, as in "Price ($)", is aside."""
    keys = [column_key(re.sub(r"[(（].*", "", heading)) for heading in table.header]
    return list(dict.fromkeys(at for word in _words(role) for at, key in enumerate(keys) if key == column_key(word)))


def _is_price(cell: str) -> bool:
    return parse_amount(cell) is not None and len(re.findall(r"[^\W\d]", AMOUNT.sub("", fold(cell)))) <= 4


def _price_columns(name: str, table: Table) -> dict[int, str]:
    """Each column of prices, with the size that it is for."""
    sizes = re.compile(rf"(?<![a-zà-ỹ])(?:{'|'.join(_words('sizes'))})(?![a-zà-ỹ])", re.IGNORECASE)
    others = {column for role in ("sku", "count", "size") for column in _columns(table, role)}
    numeric = [
        column
        for column, cells in enumerate(zip(*table.rows, strict=True))
        if column not in others and sum(map(_is_price, cells)) * 2 > sum(map(bool, cells))
        if list(cells) != [str(number) for number in range(1, len(cells) + 1)]
    ]
    sized = {column: found[0] for column in numeric if (found := sizes.search(table.header[column]))}
    if len(sized) > 1:
        return sized
    found_by_heading = _columns(table, "price")[:1]
    if len(columns := found_by_heading or numeric) != 1:
        raise Problem("orders.problems.no_prices", name=name)
    return {columns[0]: ""}


def _name_columns(name: str, table: Table) -> dict[str, int]:
    """The column of names in each language."""
    found = dict(zip([ANY_LANGUAGE], _columns(table, "name"), strict=False))
    for language in LANGUAGES:
        tags = grammar("menu", language)["tags"].split(", ")
        headings = [both for word in ["", *_words("name")] for tag in tags for both in (word + tag, tag + word)]
        if (column := table.find(headings)) is not None:
            found = {code: at for code, at in found.items() if at != column} | {language: column}
    if found:
        return dict(sorted(found.items(), key=lambda pair: pair[1]))
    others = {column for role in ("sku", "aliases", "size", "about") for column in _columns(table, role)}
    for column, cells in enumerate(zip(*table.rows, strict=True)):  # the first text that is not a repeated category
        texts = [cell for cell in cells if cell and not _is_price(cell)]
        if column not in others and len(set(texts)) * 2 > len(cells):
            return {ANY_LANGUAGE: column}
    raise Problem("orders.problems.no_names", name=name)


def _price(entry: Entry, dish: str) -> Decimal:
    text = fold(entry.price)
    price = Decimal() if text in _words("free") else parse_amount(text)
    if re.fullmatch(r"\d(?:\.\d+)?e[+-]\d\d", text):  # as a narrow column shows it
        price = Decimal(text)
    if price is None or re.search(r"^\D*[-−(]\D?\d|[#%]", text) or price > MAX_PRICE:
        raise Problem("orders.problems.bad_price", line=entry.line, dish=dish, value=entry.price[:40])
    return round(price, 3)


def _free_sku(name: str, taken: dict[str, Dish]) -> str:
    sku = re.sub(r"\W+", "_", unaccent(fold(name))).strip("_")
    return next(free for n in range(1, len(taken) + 2) if (free := sku if n == 1 else f"{sku}_{n}") not in taken)


def _currency(name: str, texts: Iterable[str]) -> str | None:
    text = fold("\n".join(texts))
    signs = {code: sign for language in LANGUAGES for code, sign in grammar("menu", language)["currencies"].items()}
    found = sorted(code for code, sign in signs.items() if re.search(sign, text))
    if len(found) > 1:
        raise Problem("orders.problems.currencies", name=name, currencies=", ".join(found))
    return found[0] if found else None
