"""The top of a page: what it does, which engine is on, and anything that must be settled first."""

from html import escape

import streamlit as st

from agents.core import companies
from agents.core.connection import lacks_key
from agents.core.encoder_files import download
from pages.components import safe, session
from pages.components.session import t


def show(agent: str) -> None:
    title(t(f"{agent}.title"), t(f"{agent}.summary"), job=agent)
    with st.container():  # always there, so that what follows keeps its place
        _explain_engine()
        encoder_status()


def title(text: str, summary: str, job: str = "") -> None:
    """Drawn as one HTML element, because each Streamlit element slows the page."""
    st.session_state.job = job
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


def _explain_engine() -> None:
    """Why built-in is on, if the user may expect a model."""
    if (chosen := session.chosen_connection()) is None:
        if lacks_key() and "connection" not in st.session_state and not session.is_guest():
            st.caption(t("core.model.key_not_kept"))
    elif reason := session.why_builtin():
        if not session.is_guest():
            st.caption(t("app.engine.withheld", reason=safe.markdown(reason)))
    elif session.needs_consent():
        company = st.session_state.company
        names = {"host": safe.escape(chosen.remote_host), "company": safe.escape(company.name)}
        st.info(t("app.consent.question", **names), icon=":material/shield:")
        approval = company.id, [*company.approved_hosts, chosen.remote_host]
        st.button(t("app.consent.agree", **names), type="primary", on_click=companies.set_approved_hosts, args=approval)
