"""What surrounds every page: the style sheet, the sidebar, and a sentence in place of a traceback."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from agents.core.locales import Problem, wording
from pages.components import safe, warmup
from pages.components.session import language, t

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
# A Material icon here would make the browser fetch it from Google.
_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")


def prepare() -> None:
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=264)
    words = " ".join(f'--{name}: "{text}";' for name, text in wording("app.widgets", language()).items())
    st.html(f"<style>{_STYLE}:root {{ {words} }}</style>")
    st.logo(_ICON, size="large")


def show(page: StreamlitPage) -> None:
    from pages.components import sidebar  # it needs SQLAlchemy, which loads while the browser does

    st.set_page_config(page_title=f"{page.title} · Glassdesk")
    with safe.problems_shown():
        sidebar.show()
        if page.url_path:  # Home needs none of the agents' libraries, and is drawn before they load
            wait_for_agents()
        page.run()
    warmup.start()


def wait_for_agents() -> None:
    if not warmup.graphs_loaded.is_set():
        with st.sidebar, st.spinner(t("app.loading")):
            warmup.wait_for_graphs()


def show_error(error: Exception) -> bool:
    safe.show_problem(error if isinstance(error, Problem) else Problem("core.problems.unexpected"))
    return True
