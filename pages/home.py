"""Home: what each agent does, what an agent is, and the presenter's checks."""

import streamlit as st

from pages.components import header
from pages.components.navigation import AGENTS
from pages.components.session import is_guest, t
from pages.panels import explainer, presenter

header.title("Glassdesk", t("app.home.tagline"))
with st.container():
    header.encoder_status()

with st.grid(2, min_column_width=280):
    for name, page in AGENTS.items():
        with st.card(t(f"{name}.title"), icon=page.icon, border=True):
            st.markdown(t(f"{name}.summary"))
            with st.container(horizontal=True, vertical_alignment="center"):
                if st.button(t("app.home.example"), icon=":material/play_arrow:", type="primary", key=f"try_{name}"):
                    st.session_state.example = name
                    st.switch_page(page.script)
                st.page_link(page.script, label=t("app.home.open"), icon=":material/arrow_forward:")

explainer.show()
if not is_guest():
    presenter.show()
