"""The tab for one message."""

import streamlit as st

from agents.core.locales import wording
from pages.components import session
from pages.components.session import t
from pages.panels.sentiment import card, runs


def show(*, start_example: bool) -> None:
    examples = wording("sentiment.examples", session.language())
    box, chosen = session.key("sentiment.message"), session.key("sentiment.example")
    busy = runs.is_running("file")  # a new run would stop it

    def route() -> None:
        runs.start("message", {"messages": [st.session_state[box].replace("\0", "").strip()]})

    def try_example(name: str | None = None) -> None:
        st.session_state[box] = examples[name or st.session_state[chosen]]["text"]
        st.session_state[chosen] = None
        route()

    if start_example and not busy:
        try_example(next(iter(examples)))
    st.text_area(
        t("sentiment.message.label"),
        placeholder=t("sentiment.message.placeholder"),
        height=96,
        key=box,
        persist_state="session",
    )
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.button(
            t("sentiment.message.start"), type="primary", icon=":material/alt_route:", on_click=route, disabled=busy
        )
        runs.threshold_control()
    st.pills(
        t("sentiment.message.examples"),
        examples,
        format_func=lambda name: str(examples[name]["label"]),
        key=chosen,
        on_change=try_example,
        disabled=busy,
        wrap=True,
    )
    if busy:
        st.info(t("sentiment.message.busy"), icon=":material/hourglass:")
    if state := runs.finished("message"):
        [(text, result)] = state["results"].items()
        card.show(text, result)
    elif not runs.latest("message"):
        st.caption(t("sentiment.message.empty"))
