"""Applies one editor's changes to a menu that someone else may have changed meanwhile."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from agents.core.locales import Problem
from agents.core.text import fold
from agents.orders.menu_rows import AnyRow, DishRow, MenuRows, OptionRow, Row

_OF_ONE_SIZE = {"price", "sold_out"}  # a dish's other fields hold for all of its rows
_NOT_EDITED = {"line", "sku", "product"}


def merged(seen: MenuRows, edited: MenuRows, current: MenuRows) -> MenuRows:
    """`current`, with the cells in which `edited` differs from `seen`."""
    currency = edited.currency if edited.currency != seen.currency else current.currency
    options = _merged_rows(seen.options, edited.options, current.options)
    groups = {fold(row.group) for row in options}
    dishes = [
        replace(row, groups=[name for name in row.groups if fold(name) in groups])
        for row in _merged_rows(seen.dishes, edited.dishes, current.dishes)
    ]
    return MenuRows(dishes, options, currency)


def differences(seen: Any, edited: Any) -> dict[str, Any]:
    """The fields of a dataclass that an edit has changed."""
    names = (field.name for field in fields(seen) if field.name not in _NOT_EDITED)
    return {name: getattr(edited, name) for name in names if getattr(edited, name) != getattr(seen, name)}


def _merged_rows(seen: Sequence[AnyRow], edited: Sequence[AnyRow], current: Sequence[AnyRow]) -> list[AnyRow]:
    before, after = ({_key(row): row for row in rows} for rows in (seen, edited))
    if len(after) < len(edited):
        twin = next(row for row in edited if after[_key(row)] is not row)
        raise Problem("shop.problems.twice", line=after[_key(twin)].line, dish=twin.name)
    result = list(current)
    place = {key: at for at, row in enumerate(current) for key in (_key(replace(row, sku="")), _key(row))}
    for key, row in after.items():
        if key not in before:
            result.append(row)
        elif changes := differences(before[key], row):
            if key not in place:
                raise Problem("shop.problems.changed_elsewhere", dish=row.name)
            _change(result, place[key], changes)
    removed = {place[key] for key in before.keys() - after.keys() if key in place}
    return [row for at, row in enumerate(result) if at not in removed]


def _change(rows: list[AnyRow], at: int, changes: dict[str, Any]) -> None:
    if "names" in changes:  # it may now be another dish, whose price is not that of the old product
        changes = changes | {"product": ""}
    changed = rows[at]
    for index, row in enumerate(rows):
        if index == at:
            rows[index] = replace(row, **changes)
        elif isinstance(row, DishRow) and row.sku == changed.sku:
            rows[index] = replace(row, **{name: changes[name] for name in changes.keys() - _OF_ONE_SIZE})
        elif isinstance(row, OptionRow) and "choose" in changes and row.group == getattr(changed, "group", ""):
            rows[index] = replace(row, choose=changes["choose"])


def _key(row: Row) -> tuple[str, str]:
    """A row that was added in this editor has no code yet."""
    name = row.sku or f"\t{fold(row.name)}"
    if isinstance(row, OptionRow):
        return name, "" if row.sku else fold(row.group)
    return name, fold(row.size) if isinstance(row, DishRow) else ""
