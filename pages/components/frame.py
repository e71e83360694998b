"""What surrounds every page: the style sheet, the sidebar, and a sentence in place of a traceback."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from agents.core.locales import Problem
from pages.components import safe, sidebar

_STYLE = Path(__file__).with_name("style.css")


def prepare() -> None:
    st.set_page_config(page_icon=":material/visibility:", layout="wide", initial_sidebar_state=264)
    st.html(_STYLE)


def show(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · Glassdesk")
    try:
        sidebar.show()
        page.run()
    except Problem as problem:
        safe.show_problem(problem)


def show_error(error: Exception) -> bool:
    safe.show_problem(error if isinstance(error, Problem) else Problem("core.problems.unexpected"))
    return True
