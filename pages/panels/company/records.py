"""The profile's records in tables. An edit is saved at once, and each row is one click from its source."""

from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from agents.core.locales import Problem
from agents.core.prices import format_price, parse_price
from agents.core.text import fold, unaccent
from agents.profile import store
from agents.profile.records import KINDS, AnyRecord, Product, Profile, with_id
from pages.components import safe, session
from pages.components.paging import shown_part
from pages.components.session import key, t

# The fields that the owner can edit. A record needs its first, and an answer its text too.
TABLES = {
    "products": ("name", "variant", "price", "category", "description", "link", "picture"),
    "offers": ("terms", "code", "last_day"),
    "answers": ("question", "text"),
    "points": ("text",),
}
_REQUIRED = {"name", "terms", "question", "text"}
_WIDTHS = {"terms": 520, "text": 560, "question": 300, "description": 260, "name": 220, "link": 110, "picture": 110}
AT_ONCE = 200


def show(profile: Profile, table: str) -> None:
    kind, fields = KINDS[table.removesuffix("s")], TABLES[table]
    if problem := st.session_state.pop("company.edit_problem", None):
        safe.show_problem(problem)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(t("profile.records.search"), icon=":material/search:", key=key(f"company.find.{table}"))
        with st.popover(t(f"profile.records.add.{table}"), icon=":material/add:"):
            _new_record_form(table)
    records = [record for record in (*profile.records, *profile.withheld) if isinstance(record, kind)]
    if query:
        records = [
            one for one in records if _plain(query) in _plain(" ".join(str(_cell(one, name)) for name in fields))
        ]
    if not records:
        st.caption(t("profile.records.empty"))
        return
    records = records[shown_part(len(records), AT_ONCE, f"company.{table}")]
    withheld = {record.id for record in profile.withheld}
    rows = [
        {"used": record.id not in withheld}
        | {name: _cell(record, name) for name in fields}
        | {"source": f":material/description: {t(f'profile.statuses.{record.status}')}"}
        for record in records
    ]
    # An edit names its row by number, so the key changes whenever the rows do.
    editor = key(f"company.{table}.{hash((profile.revision, *(record.id for record in records)))}")
    editor += f".{st.session_state.get('company.edits', 0)}"
    columns: dict[str, Any] = {name: _column(name) for name in fields}
    columns["used"] = st.column_config.CheckboxColumn(t("profile.fields.used"), width=60)
    columns["source"] = st.column_config.ButtonColumn(
        t("profile.fields.source"), type="tertiary", key=f"{editor}.source", width=130
    )
    st.data_editor(
        pd.DataFrame(rows),
        hide_index=True,
        column_order=["used", *fields[:3], "source", *fields[3:]],
        column_config=columns,
        placeholder="",
        key=editor,
        on_change=_save_edits,
        args=(editor, records),
    )
    st.caption(t("profile.records.about"))
    if click := st.session_state.get(f"{editor}.source"):
        st.dialog(t("profile.fields.source"), width="medium")(_source)(records[click.row])


def _plain(text: str) -> str:
    return unaccent(fold(text))


def _column(name: str) -> Any:
    label = t(f"profile.fields.{name}")
    if name == "last_day":
        return st.column_config.DateColumn(label)
    return st.column_config.TextColumn(label, required=name in _REQUIRED, width=_WIDTHS.get(name), max_chars=2000)


def _cell(record: AnyRecord, name: str) -> object:
    value = getattr(record, name)
    if name == "price":
        return format_price(value, session.language()) if value else ""
    return None if value == date.min else value


def _value(name: str, typed: Any) -> object:
    if name == "last_day":
        return date.fromisoformat(str(typed)[:10]) if typed else None
    text = (typed or "").strip()
    if name in _REQUIRED and not text:
        raise Problem("profile.records.required", field=t(f"profile.fields.{name}"))
    if name in ("link", "picture") and text and not text.startswith(("https://", "http://")):
        raise Problem("profile.records.bad_link", text=text)
    if name != "price":
        return text
    if text and not parse_price(text):
        raise Problem("profile.records.bad_price", text=text)
    return parse_price(text) if text else None


def _save_edits(editor: str, drawn: list[AnyRecord]) -> None:
    """Each edit goes onto the record as it stands now, which another tab may have changed."""
    profile = store.load(session.company_id())
    current = {record.id: record for record in (*profile.records, *profile.withheld)}
    st.session_state["company.edits"] = st.session_state.get("company.edits", 0) + 1
    try:
        for row, cells in st.session_state[editor]["edited_rows"].items():
            record = current.get(drawn[int(row)].id, drawn[int(row)])
            changes = {name: _value(name, typed) for name, typed in cells.items() if name != "used"}
            if "used" in cells:
                changes["status"] = "confirmed" if cells["used"] else "hidden"
                changes |= {"available": True} if cells["used"] and isinstance(record, Product) else {}
            store.save(profile.company_id, record.model_copy(update=changes))
    except Problem as problem:
        st.session_state["company.edit_problem"] = problem


def _new_record_form(table: str) -> None:
    form = key(f"company.new.{table}.{st.session_state.get('company.added', 0)}")
    with st.form(form, border=False):
        typed = {
            name: st.date_input(label, None) if name == "last_day" else st.text_input(label, max_chars=2000)
            for name in TABLES[table][:5]
            if (label := t(f"profile.fields.{name}"))
        }
        if st.form_submit_button(t("profile.records.save"), type="primary"):
            with safe.problems_shown():
                values = {name: _value(name, value) for name, value in typed.items() if value or name in _REQUIRED}
                _add(KINDS[table.removesuffix("s")].model_validate(values))
                st.session_state["company.added"] = st.session_state.get("company.added", 0) + 1
                st.rerun()


def _add(record: AnyRecord) -> None:
    """A record with the id of an existing one would overwrite it."""
    profile = store.load(session.company_id())
    if with_id(record).id in {one.id for one in (*profile.records, *profile.withheld)}:
        raise Problem("profile.records.exists")
    store.save(profile.company_id, record)


def _source(record: AnyRecord) -> None:
    source = record.source
    st.caption(t(f"profile.authors.{record.author}"))
    if source.document:
        page = f", {t('profile.sources.page', page=source.page)}" if source.page else ""
        st.markdown(f"**{safe.escape(source.label)}**{page}")
        st.text(source.quote)
    with st.container(horizontal=True):
        if source.url.startswith(("https://", "http://")):
            st.link_button(t("profile.records.open"), source.url, icon=":material/open_in_new:")
        if record.status == "found" and st.button(t("profile.records.confirm"), icon=":material/check:"):
            store.save(session.company_id(), record)
            st.rerun()
        undoing = "delete" if record.author == "owner" else "revert"
        if record.status != "found":
            with st.popover(t(f"profile.records.{undoing}"), icon=":material/undo:"):
                st.text(t(f"profile.records.{undoing}_question"))
                if st.button(t("profile.doubts.yes"), type="primary"):
                    store.revert(session.company_id(), record.id)
                    st.rerun()
