"""Choosing files of messages, and checking our guess at their columns."""

from dataclasses import replace
from typing import Any

import streamlit as st

from agents.core.locales import Phrase
from agents.core.tables import Table
from agents.sentiment.mail import mailbox, sheets
from agents.sentiment.mail.columns import ROLES, has_header
from agents.sentiment.mail.sheets import MessageSheet
from pages.components import safe, session
from pages.components.session import t


def uploaded(name: str, label: str) -> list[MessageSheet]:
    """The sheets of the chosen files, with the columns that the user has picked."""
    key = session.key(f"sentiment.{name}.{times_cleared(name)}")
    files = st.file_uploader(label, type=sheets.FILE_TYPES, key=key, accept_multiple_files=True)
    # Read once, and forgotten with the uploader's files.
    earlier: dict[str, Any] = st.session_state.get(session.key(f"sentiment.{name}.read"), {})
    read = st.session_state[session.key(f"sentiment.{name}.read")] = {
        one.file_id: earlier.get(one.file_id) for one in files
    }
    chosen: list[MessageSheet] = []
    mails = []
    for file in files:
        with safe.problems_shown():
            read[file.file_id] = read[file.file_id] or (*sheets.read(file.name, file.getvalue()), {})
            tables, left_out, made = read[file.file_id]
            _tell(left_out)
            if tables[0].header == mailbox.HEADER:
                mails.append((file.name, tables[0]))
            else:
                settled = (
                    _sheet_form(file.name, one, f"{file.file_id}.{n}", made, alone=len(tables) == 1)
                    for n, one in enumerate(tables)
                )
                chosen += filter(None, settled)
    if mails:
        title = mails[0][0] if len(mails) == 1 else t("sentiment.file.mails", count=len(mails))
        table = replace(mails[0][1], rows=[row for _, table in mails for row in table.rows])
        chosen.append(MessageSheet(title, table, mailbox.COLUMNS, st.session_state.company.name))
        _tell(sheets.notes(chosen[-1]))
    return chosen


def clear(name: str) -> None:
    st.session_state[session.key(f"sentiment.{name}.cleared")] = times_cleared(name) + 1


def times_cleared(name: str) -> int:
    return int(st.session_state.get(session.key(f"sentiment.{name}.cleared"), 0))


def _sheet_form(
    file: str, table: Table, key: str, made: dict[object, MessageSheet], *, alone: bool
) -> MessageSheet | None:
    """The controls for one table. `made` caches its sheet for each choice, as a large one takes a second."""
    key = session.key(f"sentiment.sheet.{key}")
    header = st.session_state.get(f"{key}.header", has_header(table))
    if (key, header) not in made:
        made[key, header] = sheets.guessed(
            file, table, st.session_state.company.name, session.language(), header=header
        )
    guess = made[key, header]
    with st.container(border=True):
        title = f"**{safe.escape(guess.title)}**"
        if alone:
            st.markdown(title)
        elif not st.checkbox(title, sheets.holds_messages(guess), key=f"{key}.taken"):
            return None
        columns = _columns(guess, f"{key}.{header}")
        st.checkbox(t("sentiment.file.header"), has_header(table), key=f"{key}.header")
        order = _date_order(
            made.setdefault((key, header, *columns.items(), None), replace(guess, columns=columns)), key
        )
        sheet = made.setdefault(
            (key, header, *columns.items(), order), replace(guess, columns=columns, day_first=order)
        )
        first = next((message.words for message in sheet.messages if message.words), "")[:120]
        st.caption(t("sentiment.file.first", text=safe.escape(" ".join(first.split()))))
        _tell(sheets.notes(sheet))
    return sheet


def _columns(guess: MessageSheet, key: str) -> dict[str, int]:
    names = {-1: t("sentiment.file.no_column"), **dict(enumerate(guess.table.header))}
    chosen = {}
    with st.container(horizontal=True):
        for role in ROLES if len(guess.table.header) > 1 else ():
            options = list(names)[role == "message" :]
            start = options.index(guess.columns.get(role, -1))
            label = t(f"sentiment.roles.{role}")
            chosen[role] = st.selectbox(label, options, start, names.__getitem__, key=f"{key}.{role}", width=135)
    return {role: at for role, at in chosen.items() if at >= 0} or guess.columns


def _date_order(sheet: MessageSheet, key: str) -> bool | None:
    if not sheet.dates_are_ambiguous:
        return None
    names = {True: t("sentiment.charts.day_first"), False: t("sentiment.charts.month_first")}
    question = t("sentiment.charts.order", column=safe.escape(sheet.table.header[sheet.columns["date"]]))
    return st.segmented_control(question, names, format_func=names.__getitem__, key=f"{key}.order")


def _tell(notes: list[Phrase]) -> None:
    for note in notes:
        st.caption(f":material/info: {safe.markdown(note)}")
