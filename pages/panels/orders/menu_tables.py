"""The editable tables of dishes and options. Only the cells that change are saved, so two tabs lose nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args
from uuid import uuid4

import streamlit as st
from streamlit import column_config as column

from agents.core.locales import Problem, translate
from agents.orders.menu import ANY_LANGUAGE, Choose
from agents.orders.menu_edits import differences, merged
from agents.orders.menu_rows import DishRow, MenuRows, OptionRow, names_in_cell, tidy
from agents.orders.money import price_of, price_text
from pages.components import safe, session
from pages.components.session import t
from pages.panels.orders import menu_changes

Kind = Literal["dishes", "options"]
Record = dict[str, Any]


@dataclass
class EditorState:
    """What one browser shows. It is drawn anew only when it has fallen behind, as that loses the scroll position."""

    first: Sequence[Any]  # the rows that it was drawn from
    saved: Sequence[Any]  # as they were after its last saved edit
    setting: object  # its columns; when they change, it is drawn anew
    key: str = field(default_factory=lambda: uuid4().hex)
    is_edited: bool = False  # until the edit is saved


def show(kind: Kind, rows: MenuRows) -> None:
    import pandas  # the editor needs typed columns even when it has no rows

    languages = list(dict.fromkeys(code for row in getattr(rows, kind) or rows.dishes for code in row.names))
    columns = _columns(kind, rows, languages or [ANY_LANGUAGE])
    table = _table(kind, getattr(rows, kind), repr(columns))
    frame = pandas.DataFrame([_record(row) for row in table.first], columns=list(columns))
    types = {"sold_out": "bool", "groups": "object"}
    edited = st.data_editor(
        frame.astype({name: types.get(name, "string") for name in columns}),
        column_config=columns,
        key=table.key,
        on_change=setattr,
        args=(table, "is_edited", True),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        height=min(35 * len(table.first) + 110, 460),
    )
    with st.container():
        st.caption(t(f"shop.menu.{kind}_help"))
        if table.is_edited:
            try:
                _save(kind, table, edited.astype(object).where(edited.notna(), "").to_dict("records"), rows)
            except Problem as problem:
                st.warning(t("shop.menu.not_saved", cause=safe.markdown(problem.phrase)), icon=":material/edit:")


def _table(kind: Kind, stored: Sequence[Any], setting: object) -> EditorState:
    name = session.key(f"orders.table.{kind}")
    table: EditorState | None = st.session_state.get(name)
    is_on_screen = table and table.key in st.session_state and table.setting == setting
    if table and is_on_screen and (table.is_edited or _look_alike(stored, table.saved)):
        return table
    table = st.session_state[name] = EditorState(stored, stored, setting)
    return table


def _look_alike(rows: Sequence[Any], others: Sequence[Any]) -> bool:
    """A new option need not say how its group is chosen from."""
    changes = map(differences, rows, others)
    return len(rows) == len(others) and all(change in ({}, {"choose": None}) for change in changes)


def _save(kind: Kind, table: EditorState, records: list[Record], rows: MenuRows) -> None:
    filled = ((line, record) for line, record in enumerate(records, 1) if any(record.values()))
    edited = [_row(kind, line, record) for line, record in filled]
    if _look_alike(table.saved, edited):  # an empty row was added
        table.is_edited = False
        return
    seen, changed = (_with(rows, kind, list(part)) for part in (table.saved, edited))
    menu_changes.save(lambda current: merged(seen, changed, current))
    table.saved, table.is_edited = edited, False
    st.toast(t("shop.menu.saved"), icon=":material/check_circle:")
    st.rerun()


def _with(rows: MenuRows, kind: Kind, part: list[Any]) -> MenuRows:
    return rows._replace(dishes=part) if kind == "dishes" else rows._replace(options=part)


def _columns(kind: Kind, rows: MenuRows, languages: list[str]) -> dict[str, Any]:
    def text(name: str) -> Any:
        return column.TextColumn(t(f"shop.columns.{name}"))

    def name_in(code: str) -> Any:
        if code and len(languages) > 1:
            return column.TextColumn(t("shop.menu.name_in", language=translate("app.language", code)))
        return text("dish" if kind == "dishes" else "option")

    names = {f"name_{code}": name_in(code) for code in languages}
    price = column.TextColumn(
        f"{t('shop.columns.price' if kind == 'dishes' else 'shop.columns.extra')} ({rows.currency})"
    )
    stock = {"price": price, "sold_out": column.CheckboxColumn(t("shop.menu.sold_out"), default=False)}
    rest = {"aliases": text("aliases"), "sku": None, "product": None}
    if kind == "options":
        ways = column.SelectboxColumn(
            t("shop.columns.choose"), options=get_args(Choose), format_func=lambda way: t(f"shop.choose.{way}")
        )
        return {"group": text("group"), "choose": ways} | names | stock | rest
    groups = column.MultiselectColumn(
        t("shop.columns.options"), options=dict.fromkeys(row.group for row in rows.options)
    )
    details = {"groups": groups, "category": text("category"), "description": text("description")}
    return names | {"size": text("size")} | stock | details | rest


def _record(row: DishRow | OptionRow) -> Record:
    names = {f"name_{code}": name for code, name in row.names.items()}
    return vars(row) | names | {"price": price_text(row.price), "aliases": " | ".join(row.aliases)}


def _row(kind: Kind, line: int, record: Record) -> DishRow | OptionRow:
    names = {
        key.removeprefix("name_"): tidy(text) for key, text in record.items() if key.startswith("name_") and tidy(text)
    }
    if not names:
        raise Problem("shop.problems.no_name", line=line)
    name = next(iter(names.values()))
    common: Record = {
        "names": names,
        "price": price_of(record["price"].strip() or ("0" if kind == "options" else ""), line, name).amount,
        "aliases": names_in_cell(record["aliases"]),
        "sold_out": bool(record["sold_out"]),
        "sku": record["sku"],
        "product": record["product"],
        "line": line,
    }
    if kind == "dishes":
        texts: Record = {key: tidy(record[key]) for key in ("size", "category", "description")}
        return DishRow(**common | texts, groups=list(record["groups"]))
    if not (group := tidy(record["group"])):
        raise Problem("shop.problems.no_group_name", line=line, option=name)
    return OptionRow(**common, group=group, choose=record["choose"] or None)
