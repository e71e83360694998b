"""The tab for a spreadsheet: choosing it and its column, and starting its run."""

import streamlit as st

from agents.core.tables import FILE_TYPES, Table
from agents.sentiment import analysis, inbox
from agents.sentiment.state import Inbox, State
from pages.components import safe, session
from pages.components.session import t
from pages.panels.sentiment import results, runs


def show() -> None:
    state = runs.latest("file")
    if state.get("results") or runs.is_running("file"):
        # A new key for each spreadsheet folds it away when one starts.
        key = session.key(f"sentiment.another.{id(state.get('keep'))}")
        if (another := st.expander(t("sentiment.file.another"), key=key, on_change="rerun")).open:
            with another:
                _choose()
    else:
        _choose()
        st.caption(t("sentiment.file.empty"))
    if finished := runs.finished("file"):
        _offer_rest(finished)
        results.show(finished)


def _choose() -> None:
    sources = {name: t(f"sentiment.file.{name}") for name in ("upload", "paste")}
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        source = st.segmented_control(
            t("sentiment.file.source"),
            sources,
            default="upload",
            required=True,
            format_func=sources.__getitem__,
            label_visibility="collapsed",
            key=session.key("sentiment.source"),
            persist_state="session",
        )
        st.button(t("sentiment.file.sample"), icon=":material/inbox:", on_click=_use_sample)
    with safe.problems_shown():
        if source == "paste":
            _paste()
        elif found := _uploaded():
            _confirm(*found)


def _use_sample() -> None:
    table = inbox.sample(st.session_state.company.sample or session.language())
    st.session_state[session.key("sentiment.source")] = "upload"
    st.session_state[session.key("sentiment.table")] = inbox.SAMPLE_NAME, table
    if session.connection() is None:  # with a model, the user first sees how many calls it takes
        _start(Inbox(inbox.SAMPLE_NAME, table.header, table.rows, inbox.guess_column(table)))


def _paste() -> None:
    box = session.key("sentiment.pasted")

    def typed() -> Inbox:
        return inbox.pasted(t("sentiment.file.pasted"), st.session_state[box], t("sentiment.columns.message"))

    st.text_area(t("sentiment.file.paste_label"), height=160, key=box, persist_state="session")
    _tell_calls(typed().messages)
    if st.button(t("sentiment.file.start_pasted"), type="primary", icon=":material/alt_route:"):
        _start(typed())
        st.rerun()


def _uploaded() -> tuple[str, Table] | None:
    """The chosen file, read once. It stays chosen on other tabs and pages, where the uploader would forget it."""
    uploader, chosen = session.key("sentiment.upload"), session.key("sentiment.table")

    def forget() -> None:
        st.session_state.pop(chosen, None)

    file = st.file_uploader(t("sentiment.file.upload_label"), type=FILE_TYPES, key=uploader, on_change=forget)
    if file and chosen not in st.session_state:
        st.session_state[chosen] = file.name, inbox.read(file.name, file.getvalue())
    found: tuple[str, Table] | None = st.session_state.get(chosen)
    return found


def _confirm(name: str, table: Table) -> None:
    key = session.key(f"sentiment.layout.{hash((name, *table.first))}")
    place = st.container()
    if not st.checkbox(t("sentiment.file.header"), inbox.has_header(table), key=f"{key}.header"):
        table = inbox.without_header(table, session.language())
    column = place.selectbox(t("sentiment.file.column"), table.header, inbox.guess_column(table), key=f"{key}.column")
    chosen = Inbox(name, table.header, table.rows, table.header.index(column))
    first = next(filter(None, chosen.messages), "")[:120]
    st.caption(t("sentiment.file.first", name=safe.escape(name), text=safe.escape(" ".join(first.split()))))
    _tell_calls(chosen.messages)
    label = t("sentiment.file.start", count=len(chosen.rows))
    st.button(label, type="primary", icon=":material/alt_route:", on_click=_start, args=(chosen,))


def _offer_rest(state: State) -> None:
    messages = state["keep"].messages
    if unread := [text for text in messages if text and text not in state["results"]]:
        st.warning(t("sentiment.inbox.unread", count=len(unread)), icon=":material/pending:")
        _tell_calls(unread)
        rest = State(messages=messages, keep=state["keep"], readings=state["readings"])
        st.button(t("sentiment.inbox.resume"), icon=":material/resume:", on_click=runs.start, args=("file", rest))


def _tell_calls(messages: list[str]) -> None:
    if (connection := session.connection()) and (count := analysis.calls_needed(messages)):
        st.info(t("sentiment.file.calls", count=count, model=safe.escape(connection.model)), icon=":material/cloud:")


def _start(chosen: Inbox) -> None:
    runs.start("file", {"messages": chosen.messages, "keep": chosen})
