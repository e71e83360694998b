"""A menu as rows, which is how a spreadsheet, the editor and the profile's products all give it.

A dish has one row, or one for each size. An option has a row that names its group.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple, TypeVar

from agents.core.lexicon import Lexicon
from agents.core.locales import LANGUAGES, Problem, translate
from agents.core.text import fold, unaccent
from agents.orders.menu import ANY_LANGUAGE, Choose, Dish, Menu, Names, Option, OptionGroup, name_in

MENU_WORDS = Lexicon("menu")
MAX_ROWS = 2000
MAX_NAME = 100
MAX_ALIASES = 30
MAX_PRICE = 10**10


@dataclass(frozen=True, kw_only=True)
class Row:
    names: Names
    price: Decimal
    sku: str = ""
    aliases: list[str] = field(default_factory=list)
    sold_out: bool = False
    product: str = ""  # the id of its product in the profile
    line: int = 0  # where it was typed, for messages

    @property
    def name(self) -> str:
        return name_in(self.names, ANY_LANGUAGE)


@dataclass(frozen=True, kw_only=True)
class DishRow(Row):
    size: str = ""
    category: str = ""
    description: str = ""
    groups: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class OptionRow(Row):
    group: str
    choose: Choose | None = None  # one row of a group may say it for all


class MenuRows(NamedTuple):
    dishes: list[DishRow]
    options: list[OptionRow]
    currency: str


AnyRow = TypeVar("AnyRow", bound=Row)


def menu_of(rows: MenuRows) -> Menu:
    """Checks every row, so that a menu is taken whole or not at all."""
    groups = _groups(rows.options)
    return Menu({dish.sku: dish for dish in _dishes(rows.dishes, groups)}, rows.currency, groups=tuple(groups))


def rows_of(menu: Menu) -> MenuRows:
    return MenuRows(list(_dish_rows(menu.dishes.values())), list(_option_rows(menu.groups)), menu.currency)


def label_of(group: str) -> str:
    """What customers see of a group's name. The owner may tell two apart in brackets: "Milk (coffee)"."""
    return re.sub(r"(?<=\S) ?[(（][^()（）]*[)）]$", "", group)


def names_in_cell(text: str) -> list[str]:
    """The names in one cell. Where bars part them, a name may hold a comma."""
    parts = text.split("|") if "|" in text else re.split(r"[,;，、；\n]", text)
    return [tidy(part) for part in parts if re.search(r"\w", part)]


def tidy(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def size_group(sizes: Iterable[Option]) -> OptionGroup:
    """A dish's variants are mostly sizes, but may be "Lunch" and "Dinner"."""
    options = tuple(sizes)
    are_sizes = any(MENU_WORDS.has("sizes", name) for option in options for name in option.names.values())
    key = "shop.columns.size" if are_sizes else "shop.menu.choice"
    return OptionGroup(
        {language: translate(key, language) for language in LANGUAGES}, "required", options, is_size=True
    )


def _groups(rows: Sequence[OptionRow]) -> list[OptionGroup]:
    members: dict[str, list[OptionRow]] = {}
    for row in _checked(rows):
        members.setdefault(fold(row.group), []).append(row)
    taken = {row.sku for row in rows}
    seen: set[str] = set()
    groups = []
    for group in members.values():
        ways = {row.choose for row in group if row.choose}
        if len(ways) > 1:
            raise Problem("shop.problems.two_ways", group=group[0].group)
        options = []
        for row in _without_repeats(group):
            sku = row.sku or _free_sku(f"{row.group} {row.name}", taken | seen)
            if sku in seen:
                raise Problem("shop.problems.twice", line=row.line, dish=sku)
            seen.add(sku)
            options.append(Option(sku, row.price, row.names, row.aliases, row.sold_out, row.product))
        groups.append(OptionGroup({ANY_LANGUAGE: group[0].group}, ways.pop() if ways else "any", tuple(options)))
    return groups


def _dishes(rows: Sequence[DishRow], groups: Sequence[OptionGroup]) -> list[Dish]:
    sizes: dict[tuple[str, ...], list[DishRow]] = {}
    for row in _checked(rows):
        sizes.setdefault(tuple(map(fold, row.names.values())), []).append(row)
    shared = {fold(group.name): group for group in groups}
    taken = {row.sku for row in rows}
    dishes: dict[str, Dish] = {}
    for alike in sizes.values():
        first = alike[0]
        sku = next((row.sku for row in alike if row.sku), "") or _free_sku(first.name, taken)
        if sku in dishes:
            raise Problem("shop.problems.twice", line=first.line, dish=sku)
        taken.add(sku)
        dishes[sku] = _dish(sku, _without_repeats(alike), shared)
    return list(dishes.values())


def _dish_rows(dishes: Iterable[Dish]) -> Iterator[DishRow]:
    for dish in dishes:
        row = DishRow(
            names=dish.names,
            price=dish.price,
            sku=dish.sku,
            aliases=dish.aliases,
            sold_out=dish.sold_out,
            category=dish.category,
            description=dish.description,
            groups=[group.name for group in dish.groups if not group.is_size],
            product=dish.product,
        )
        if not dish.sizes:
            yield row
        for size in dish.sizes:
            name, price = name_in(size.names, ANY_LANGUAGE), dish.price + size.price
            yield replace(row, size=name, price=price, sold_out=size.sold_out, product=size.product)


def _option_rows(groups: Iterable[OptionGroup]) -> Iterator[OptionRow]:
    for group in groups:
        for option in group.options:
            yield OptionRow(
                names=option.names,
                price=option.price,
                sku=option.sku,
                aliases=option.aliases,
                sold_out=option.sold_out,
                product=option.product,
                group=group.name,
                choose=group.choose,
            )


def _dish(sku: str, rows: Sequence[DishRow], shared: dict[str, OptionGroup]) -> Dish:
    first, price = rows[0], min(row.price for row in rows)
    wanted = {fold(name): (name, row) for row in rows for name in row.groups}
    if unknown := [wanted[key] for key in wanted if key not in shared]:
        raise Problem("shop.problems.no_group", group=unknown[0][0], line=unknown[0][1].line, dish=first.name)
    groups = [shared[key] for key in wanted]
    if is_sized := len(rows) > 1:
        groups.insert(0, size_group(_sizes(rows, price, {option.sku for g in groups for option in g.options})))
    return Dish(
        sku,
        price,
        first.names
        if is_sized or not first.size
        else {code: f"{name} ({first.size})" for code, name in first.names.items()},
        list(dict.fromkeys(alias for row in rows for alias in row.aliases)),
        tuple(groups),
        category=next((row.category for row in rows if row.category), ""),
        description=next((row.description for row in rows if row.description), ""),
        sold_out=all(row.sold_out for row in rows),
        product="" if is_sized else first.product,
    )


def _sizes(rows: Sequence[DishRow], cheapest: Decimal, taken: set[str]) -> Iterator[Option]:
    regular = {language: translate("shop.menu.regular", language) for language in LANGUAGES}
    for row in rows:
        taken.add(sku := _free_sku(f"size {row.size}", taken))
        names = {ANY_LANGUAGE: row.size} if row.size else regular
        yield Option(sku, row.price - cheapest, names, sold_out=row.sold_out, product=row.product)


def _checked(rows: Sequence[AnyRow]) -> Sequence[AnyRow]:
    if len(rows) > MAX_ROWS:
        raise Problem("shop.problems.too_many_dishes", limit=MAX_ROWS)
    for row in rows:
        if not row.names:
            raise Problem("shop.problems.no_name", line=row.line)
        if max(map(len, [*row.names.values(), *row.aliases, row.sku])) > MAX_NAME or len(row.aliases) > MAX_ALIASES:
            raise Problem("shop.problems.long_name", line=row.line, limit=MAX_NAME, aliases=MAX_ALIASES)
        if not 0 <= row.price <= MAX_PRICE:
            raise Problem("shop.problems.bad_price", line=row.line, dish=row.name, value=f"{row.price:f}"[:40])
    return rows


def _without_repeats(rows: Sequence[AnyRow]) -> list[AnyRow]:
    """A row may stand twice, as under "Favourites" and under "Mains", but only with one price."""
    first: dict[tuple[str, str], AnyRow] = {}
    for row in rows:
        size = row.size if isinstance(row, DishRow) else ""
        if first.setdefault((fold(row.name), fold(size)), row).price != row.price:
            raise Problem("shop.problems.twice", line=row.line, dish=row.name)
    return list(first.values())


def _free_sku(name: str, taken: Container[str]) -> str:
    sku = re.sub(r"\W+", "_", unaccent(fold(name))).strip("_")[: MAX_NAME - 5]
    return next(free for n in range(1, MAX_ROWS + 2) if (free := sku if n == 1 else f"{sku}_{n}") not in taken)
