"""Home: a client's address, what each agent does, what an agent is, and the presenter's checks."""

import streamlit as st

from pages.components import header
from pages.components.cards import card
from pages.components.navigation import AGENTS
from pages.components.session import is_guest, t
from pages.panels import explainer, presenter

header.title("Glassdesk", t("app.home.tagline"))
with st.container():
    header.encoder_status()

with card(t("app.home.client.title"), t("app.home.client.text"), ":material/storefront:"):
    with st.form("client", border=False), st.container(horizontal=True, vertical_alignment="center"):
        label = t("app.home.client.address")
        address = st.text_input(
            label, placeholder="example.com", label_visibility="collapsed", icon=":material/language:"
        )
        if st.form_submit_button(t("app.home.client.read"), type="primary") and address.strip():
            st.session_state.client_address = address.strip()
            st.switch_page("pages/company.py")
    st.page_link("pages/company.py", label=t("app.home.client.files"), icon=":material/upload_file:")

with st.grid(2, min_column_width=280):
    for name, page in AGENTS.items():
        box = card(t(f"{name}.title"), t(f"{name}.summary"), page.icon, height="stretch")
        with box.container(horizontal=True, vertical_alignment="center"):
            if st.button(t("app.home.example"), icon=":material/play_arrow:", type="primary", key=f"try_{name}"):
                st.session_state.example = name
                st.switch_page(page.script)
            st.page_link(page.script, label=t("app.home.open"), icon=":material/arrow_forward:")

explainer.show()
if not is_guest():
    presenter.show()
