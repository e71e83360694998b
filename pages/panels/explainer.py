"""Home's "What is an agent?": four ways to build one, each shown by its real graph."""

import streamlit as st

from pages.components import frame, navigation
from pages.components.session import t

IDEAS = {"rule": "sentiment", "team": "marketing", "loop": "seo", "human": "orders"}


def show() -> None:
    section = st.expander(t("app.home.what.title"), icon=":material/school:", key="explainer", on_change="rerun")
    if not section.open:
        return
    frame.wait_for_agents()
    from pages.components import trace  # needs the agents' libraries

    section.markdown(t("app.home.what.answer"))
    with section.grid(2, min_column_width=280):
        for idea, agent in IDEAS.items():
            with st.card(t(f"app.home.what.{idea}.name"), caption=t(f"{agent}.title"), border=True):
                st.markdown(t(f"app.home.what.{idea}.text"))
                trace.diagram(agent, navigation.load(agent).diagram)
