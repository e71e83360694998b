"""Home's "Ready to present?" and "Reset the demo"."""

import streamlit as st

from agents.core.database import check_writable
from pages.components import erasing, frame, safe, session, warmup
from pages.components.cards import card
from pages.components.session import t


def show() -> None:
    with card(t("app.home.ready.title"), t("app.home.ready.text"), ":material/co_present:"):
        with st.container(horizontal=True):
            checking = st.button(t("app.home.ready.check"), icon=":material/checklist:")
            resetting = st.button(t("app.home.reset.title"), icon=":material/restart_alt:")
        if checking:
            _check()
        if st.session_state.pop("demo_was_reset", False):
            st.success(t("app.home.reset.done"), icon=":material/check_circle:")
    if resetting:
        st.dialog(t("app.home.reset.title"))(_confirm_reset)()


def _check() -> None:
    for check in _database, _encoder, _model:
        with safe.problems_shown():
            with st.spinner(t("app.home.ready.checking")):
                frame.wait_for_agents()
                verdict = check()
            st.success(verdict, icon=":material/check_circle:")


def _database() -> str:
    check_writable()
    return t("app.home.ready.database")


def _encoder() -> str:
    from agents.core.encoder import encode
    from agents.library.search import search

    warmup.finished.wait()
    encode(["ready"])
    search(session.company_id(), [st.session_state.company.name])  # brings the company's index up to date
    return t("app.home.ready.encoder")


def _model() -> str:
    if (connection := session.chosen_connection()) is None:
        return t("app.home.ready.no_model")
    from agents.core.llm import trial

    trial.check(connection)
    return t("app.settings.model.works", **safe.names_of(connection))


def _confirm_reset() -> None:
    st.markdown(t("app.home.reset.question"))
    if st.button(t("app.home.reset.confirm"), type="primary"):
        frame.wait_for_agents()
        erasing.reset_samples()
        st.session_state.demo_was_reset = True
        st.rerun()
