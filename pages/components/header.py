"""The top of a page: what it does, which engine is on, and anything that must be settled first."""

from html import escape

import streamlit as st

from agents.core import companies
from agents.core.encoder_files import download
from pages.components import safe, session
from pages.components.session import t


def show(agent: str) -> None:
    title(t(f"{agent}.title"), t(f"{agent}.summary"))
    with st.container():  # always there, so that what follows keeps its place
        _ask_consent()
        encoder_status()


def title(text: str, summary: str) -> None:
    """One element, as a page takes the browser longer with each that it holds."""
    if connection := session.connection():
        engine = f'<span class="engine connected">{escape(t("app.engine.model", model=connection.model))}</span>'
    else:
        engine = f'<span class="engine" title="{escape(t("app.engine.builtin_help"))}">{t("app.engine.builtin")}</span>'
    st.html(f'<header class="page-title"><h1>{escape(text)}</h1>{engine}<p>{escape(summary)}</p></header>')


def encoder_status() -> None:
    if download.folder:
        return
    if download.problem:
        safe.show_problem(download.problem)
        st.button(t("app.encoder.retry"), icon=":material/refresh:", on_click=download.start)
    else:
        download.start()
        _download_progress()


@st.fragment(run_every=1)
def _download_progress() -> None:
    if download.folder or download.problem:
        st.rerun()
    st.progress(download.fraction, t("app.encoder.downloading" if download.fraction < 1 else "app.encoder.converting"))


def _ask_consent() -> None:
    if (chosen := session.chosen_connection()) and session.needs_consent():
        names = {"host": safe.escape(chosen.host), "company": safe.escape(st.session_state.company.name)}
        st.info(t("app.consent.question", **names), icon=":material/shield:")
        approval = session.company_id(), [*st.session_state.company.approved_hosts, chosen.host]
        st.button(t("app.consent.agree", **names), type="primary", on_click=companies.set_approved_hosts, args=approval)
