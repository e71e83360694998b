"""The sidebar's two choices: the company and the language. Both go into the address, to survive a reload."""

import streamlit as st

from agents.core import companies
from agents.core.locales import LANGUAGES, translate
from agents.core.schema import Company
from pages.components import safe, sign_out
from pages.components.erasing import erase_expired_guests
from pages.components.session import browser_language, guest, keep_in_address, language, t
from pages.components.visitors import Visitor


def show() -> None:
    with st.sidebar:
        if visitor := guest():
            _open_guest_copy(visitor)
        else:
            _choose_company()
        st.segmented_control(
            t("app.sidebar.language"),
            LANGUAGES,
            default=language(),
            required=True,
            size="small",
            format_func=lambda code: translate("app.language", code),
            key="language_switch",
            on_change=_switch_language,
        )
        sign_out.show()
    company = st.session_state.company
    keep_in_address("lang", language(), is_default=language() == browser_language())
    keep_in_address("company", company.id, is_default=company.sample == language() and not companies.last_used())


def switch_to(company: Company) -> None:
    """Make it the current company. Call `st.rerun` next, unless this is a callback."""
    st.session_state.company = company


def new_company_form(form_key: str) -> None:
    with st.form(form_key, border=False, clear_on_submit=True):
        name = st.text_input(t("app.sidebar.company_name"), max_chars=companies.MAX_NAME)
        if st.form_submit_button(t("app.sidebar.create"), type="primary"):
            with safe.problems_shown():
                switch_to(companies.named(name, create=True))
                st.rerun()


def _open_guest_copy(visitor: Visitor) -> None:
    if "company" not in st.session_state:
        erase_expired_guests()
    switch_to(companies.guest(visitor.id, language()))
    st.caption(t("app.sidebar.guest", name=st.session_state.company.name))


def _choose_company() -> None:
    known = {company.id: company for company in companies.listed()}
    if "company" in st.session_state:
        wanted = st.session_state.company.id
    else:
        wanted = st.query_params.get("company") or companies.last_used()
    switch_to(known.get(wanted) or companies.sample(language()))
    if st.session_state.get("remembered_company") != st.session_state.company.id:
        companies.remember(st.session_state.company)
        st.session_state.remembered_company = st.session_state.company.id
    labels = {key: t("app.sidebar.sample", name=c.name) if c.sample else c.name for key, c in known.items()}
    # The browser answers with a label, which a renamed company no longer has. So new labels get a new widget.
    widget = f"company_switch.{hash(tuple(labels.items()))}"
    st.session_state[widget] = st.session_state.company.id
    st.selectbox(
        t("app.sidebar.company"),
        labels,
        format_func=labels.__getitem__,
        key=widget,
        on_change=lambda: switch_to(known[st.session_state[widget]]),
    )
    if st.button(t("app.sidebar.new_company"), icon=":material/add:", width="stretch"):
        st.dialog(t("app.sidebar.new_company"))(new_company_form)("new_company")


def _switch_language() -> None:
    is_on_sample = st.session_state.company.sample == language() and not guest()
    st.session_state.language = st.session_state.language_switch
    if is_on_sample:  # the sample exists in each language
        switch_to(companies.sample(language()))
