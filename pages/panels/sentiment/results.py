"""A sorted spreadsheet: its table with the urgent ones first, the selected message, and the export."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from agents.core.locales import wording
from agents.core.text import fold, unaccent
from agents.sentiment import dates, inbox
from agents.sentiment.state import ROUTES, SENTIMENTS, TOPICS, Inbox, State, Triaged
from pages.components import safe, session
from pages.components.session import t
from pages.panels.sentiment import card, charts, runs

PAGE = 1000  # rows sent to the browser at a time
_PREVIEW = 300  # characters of a message in the table


class Row(NamedTuple):
    number: int
    text: str
    result: Triaged


@dataclass
class Sorted:
    """What is worked out once for a run's results, rather than at every click."""

    inbox: Inbox
    results: dict[str, Triaged]

    @cached_property
    def rows(self) -> list[Row]:
        messages = self.inbox.messages
        found = zip(messages, inbox.outcomes(messages, self.results, session.language()), strict=True)
        rows = [Row(number, text, result) for number, (text, result) in enumerate(found, 1) if result]
        return sorted(rows, key=lambda row: (not row.text, ROUTES.index(row.result.route)))

    @cached_property
    def routes(self) -> Counter[str]:
        return Counter(row.result.route for row in self.rows)

    @cached_property
    def fallbacks(self) -> int:
        return sum(row.result.reading.read_by == "fallback" for row in self.rows)

    @cached_property
    def searchable(self) -> dict[str, str]:
        return {row.text: unaccent(fold(row.text)) for row in self.rows}

    @cached_property
    def charted(self) -> charts.Tallies:
        readings = {row.number - 1: row.result.reading for row in self.rows if row.text}
        return charts.tally(readings, dates.find(self.inbox))


def show(state: State) -> None:
    key = session.key("sentiment.sorted")
    if key not in st.session_state or st.session_state[key].results is not state["results"]:
        st.session_state[key] = Sorted(state["keep"], state["results"])
    done: Sorted = st.session_state[key]

    name = safe.escape(done.inbox.name)
    st.subheader(t("sentiment.inbox.heading", name=name, count=len(done.inbox.rows)), anchor=False)
    _actions(done)
    if done.fallbacks:
        st.caption(t("sentiment.inbox.fallback", count=done.fallbacks))
    labels = [f":material/table_rows: {t('sentiment.inbox.tab')}", f":material/bar_chart: {t('sentiment.charts.tab')}"]
    messages, charted = st.tabs(labels, key=session.key(f"sentiment.view.{session.language()}"), on_change="rerun")
    if charted.open:
        with charted:
            charts.show(done.charted)
        return
    with messages:
        if rows := _filtered(done):
            selected = _table(_page(rows))
            card.show(selected.text, selected.result)
        else:
            st.info(t("sentiment.inbox.no_match"), icon=":material/search_off:")


def _actions(done: Sorted) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, suffix in ("Excel", "xlsx"), ("CSV", "csv"):
            name = f"{PurePath(done.inbox.name).stem}-glassdesk.{suffix}"
            build = partial(inbox.export, name, done.inbox, done.results, session.language())
            st.download_button(label, build, name, icon=":material/download:", on_click="ignore")
        st.button(
            t("sentiment.inbox.forget"),
            type="tertiary",
            help=t("sentiment.inbox.forget_help"),
            on_click=runs.forget_file,
        )
        st.space("stretch")
        runs.threshold_control()


def _filtered(done: Sorted) -> list[Row]:
    key = session.key(f"sentiment.filter.{id(done.inbox)}")
    counts = {route: f"{t(f'sentiment.routes.{route}')} **{done.routes[route]}**" for route in ROUTES}
    routes = st.pills(
        t("sentiment.inbox.routes"),
        counts,
        selection_mode="multi",
        format_func=counts.__getitem__,
        label_visibility="collapsed",
        key=f"{key}.routes",
        wrap=True,
    )
    with st.container(horizontal=True):
        search = t("sentiment.inbox.search")
        typed = st.text_input(search, placeholder=search, label_visibility="collapsed", key=f"{key}.text")
        topic, sentiment = _choice("topic", TOPICS, key), _choice("sentiment", SENTIMENTS, key)
    sought = unaccent(fold(typed))
    return [
        row
        for row in done.rows
        if (not routes or row.result.route in routes)
        and topic in ("", row.result.reading.topic)
        and sentiment in ("", row.result.reading.sentiment)
        and (not sought or sought in done.searchable[row.text])
    ]


def _choice(name: str, options: tuple[str, ...], key: str) -> str:
    names = {"": t(f"sentiment.inbox.any_{name}")} | {option: t(f"sentiment.{name}s.{option}") for option in options}
    label = t(f"sentiment.columns.{name}")
    return st.selectbox(label, names, format_func=names.__getitem__, label_visibility="collapsed", key=f"{key}.{name}")


def _page(rows: list[Row]) -> list[Row]:
    if len(rows) <= PAGE:
        return rows
    pages = {start: f"{start + 1}–{min(start + PAGE, len(rows))} / {len(rows)}" for start in range(0, len(rows), PAGE)}
    start = st.selectbox(t("sentiment.inbox.rows"), pages, format_func=pages.__getitem__, width=220)
    return rows[start : start + PAGE]


def _table(rows: list[Row]) -> Row:
    """Draw the rows, and return the selected one."""
    words, config = wording("sentiment", session.language()), st.column_config
    readings = [row.result.reading for row in rows]
    marks = ["⚠ " if reading.read_by == "fallback" else "" for reading in readings]
    columns = {
        "route": [[words["routes"][row.result.route]] for row in rows],
        "message": [mark + row.text[:_PREVIEW] for mark, row in zip(marks, rows, strict=True)],
        "topic": [words["topics"][reading.topic] for reading in readings],
        "confidence": [reading.confidence for reading in readings],
    }
    labels = words["columns"]
    badges = [words["routes"][route] for route in ROUTES]
    key = session.key(f"sentiment.rows.{hash(frozenset(row.number for row in rows))}")

    def select_clicked_row() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            st.session_state[key] = {"selection": {"rows": [cells[0][0]], "cells": []}}

    chosen = (
        st.container(key="sentiment_table")
        .dataframe(
            columns,
            column_config={name: labels[name] for name in columns}
            | {
                "route": config.MultiselectColumn(
                    labels["route"], width=100, options=badges, color=card.COLOURS.values()
                ),
                "message": config.TextColumn(labels["message"], width=285),
                "confidence": config.NumberColumn(labels["confidence"], format="percent"),
            },
            height=min(len(rows), 8) * 35 + 38,
            hide_index=True,
            on_select=select_clicked_row,
            selection_mode=["single-row-required", "single-cell"],
            key=key,
            alt=t("sentiment.inbox.table"),
        )
        .selection
    )
    st.caption(t("sentiment.inbox.select"))
    return rows[chosen.rows[0] if chosen.rows else 0]
