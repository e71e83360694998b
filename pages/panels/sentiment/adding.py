"""Adding messages to the inbox, and starting the run that sorts them."""

import streamlit as st

from agents.core.context import Context
from agents.core.runs import Run
from agents.sentiment import analysis, store
from agents.sentiment.graph import sort_inbox
from agents.sentiment.mail import sheets
from agents.sentiment.mail.sheets import MessageSheet
from agents.sentiment.state import Message
from pages.components import live, safe, session
from pages.components.session import t
from pages.panels.sentiment import choosing


def form(*, offer_sample: bool) -> None:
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
        wants_sample = offer_sample and st.button(t("sentiment.file.sample"), icon=":material/inbox:")
    with safe.problems_shown():
        if wants_sample:  # with a model, it waits unread until the user has seen how many calls it takes
            _add(
                [sheets.sample(st.session_state.company.sample or session.language())],
                sort_now=session.connection() is None,
            )
        if source == "paste":
            _paste()
        elif chosen := choosing.uploaded("upload", t("sentiment.file.upload_label")):
            messages = [message for sheet in chosen for message in sheet.messages]
            tell_calls(messages)
            unsettled = any(sheet.dates_are_ambiguous and sheet.day_first is None for sheet in chosen)
            label = t("sentiment.file.start", count=len(messages))
            if st.button(label, type="primary", icon=":material/alt_route:", disabled=unsettled):
                _add(chosen)


def sort(title: str) -> None:
    if run := sort_inbox(session.context(Context), title):
        st.session_state[session.key("sentiment.sorting")] = live.start(run)


def latest_run() -> Run | None:
    run: Run | None = st.session_state.get(session.key("sentiment.sorting"))
    return run


def tell_calls(messages: list[Message]) -> None:
    if (connection := session.connection()) and (count := analysis.calls_needed(messages, session.context(Context))):
        st.info(t("sentiment.file.calls", count=count, model=safe.escape(connection.model)), icon=":material/cloud:")


def _paste() -> None:
    text = st.text_area(
        t("sentiment.file.paste_label"), height=160, key=session.key("sentiment.pasted"), persist_state="session"
    )
    sheet = sheets.typed(t("sentiment.file.pasted"), text.splitlines(), t("sentiment.columns.message"))
    tell_calls(sheet.messages)
    if st.button(t("sentiment.file.start_pasted"), type="primary", icon=":material/alt_route:"):
        _add([sheet])


def _add(chosen: list[MessageSheet], *, sort_now: bool = True) -> None:
    messages = [message for sheet in chosen for message in sheet.messages]
    sheets.check(messages)
    with st.spinner(t("sentiment.file.adding")):
        # Nothing is drawn between these, so that a second click cannot cut them short.
        added = sum(store.add(session.company_id(), sheet) for sheet in chosen)
        if sort_now:
            sort(", ".join(dict.fromkeys(sheet.file for sheet in chosen)))
    st.session_state[session.key("sentiment.added")] = added, len(messages) - added
    choosing.clear("upload")
    st.rerun()
