"""The current company: where its material may go, and deleting it."""

import streamlit as st

from agents.core import companies
from agents.core.schema import Company
from pages.components import erasing, safe
from pages.components.session import t


def show() -> None:
    company: Company = st.session_state.company
    name = safe.escape(company.name)
    if hosts := company.approved_hosts:
        st.markdown(t("app.settings.company.shared", name=name, hosts=safe.escape(", ".join(hosts))))
        st.button(t("app.settings.company.withdraw"), on_click=companies.set_approved_hosts, args=(company.id, []))
    else:
        st.markdown(t("app.settings.company.private", name=name))
    if company.sample:
        st.caption(t("app.settings.company.is_sample"))
    elif st.button(t("app.settings.company.delete"), icon=":material/delete:"):
        st.dialog(t("app.settings.company.delete"))(_confirm_deletion)(company)


def _confirm_deletion(company: Company) -> None:
    st.markdown(t("app.settings.company.question", name=safe.escape(company.name)))
    if st.button(t("app.settings.company.confirm"), type="primary"):
        erasing.erase(company.id)
        st.rerun()
