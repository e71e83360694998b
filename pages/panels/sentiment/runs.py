"""The page's two runs, one for each tab, kept in step with the threshold and the corrections."""

from typing import Literal, cast

import streamlit as st

from agents.core.context import Context
from agents.core.runs import Run
from agents.sentiment import corrections, kept
from agents.sentiment.graph import AGENT, triage
from agents.sentiment.state import DEFAULT_THRESHOLD, State
from pages.components import live, session
from pages.components.session import t

Tab = Literal["message", "file"]


def threshold() -> float:
    return float(st.session_state.get(session.key("sentiment.threshold"), DEFAULT_THRESHOLD))


def threshold_control() -> None:
    def keep() -> None:
        st.session_state[session.key("sentiment.threshold")] = st.session_state[slider] / 100

    slider = session.key("sentiment.slider")
    button = t("sentiment.threshold.button", threshold=threshold())
    popover = st.popover(button, type="tertiary", key="sentiment_threshold", on_change="rerun")
    if popover.open:
        label, start = t("sentiment.threshold.label"), round(threshold() * 100)
        popover.slider(label, 0, 100, start, step=5, format="%d%%", key=slider, on_change=keep)
        popover.caption(t("sentiment.threshold.help"))


def start(tab: Tab, given: State) -> None:
    title = given["keep"].name if tab == "file" else given["messages"][0]
    run = triage({**given, "threshold": threshold()}, session.context(Context), title)
    st.session_state[_key(tab)] = live.start(run)
    st.session_state[_key(f"{tab}.again")] = False


def is_running(tab: Tab) -> bool:
    latest = st.session_state.get(_key(tab))
    return isinstance(latest, Run) and latest.running


def forget_file() -> None:
    kept.forget(session.company_id())
    st.session_state[_key("file")] = State()


def latest(tab: Tab) -> State:
    """The tab's results so far. A new session starts with the company's kept spreadsheet."""
    if _key(tab) not in st.session_state:
        st.session_state[_key(tab)] = kept.load(session.company_id()) if tab == "file" else State()
    found = st.session_state[_key(tab)]
    return cast(State, found.state if isinstance(found, Run) else found)


def finished(tab: Tab) -> State | None:
    """The tab's results, once there are any. Until then, this draws the progress or the problem."""
    _refresh(tab)
    run = st.session_state[_key(tab)]
    if isinstance(run, Run):
        if run.running:
            live.follow(run)
            return None
        if st.session_state[_key(f"{tab}.again")] and not run.problem:
            st.caption(t("sentiment.result.sorted_again"))
        else:
            live.outcome(run)
    return state if (state := latest(tab)).get("results") else None


def _refresh(tab: Tab) -> None:
    """Send the same readings through the graph again: nothing is read twice, and no model is called."""
    state, current = latest(tab), live.current(AGENT)
    if not state.get("results") or (current and current.running):
        return
    if (state["threshold"], state["stamp"]) != (threshold(), corrections.stamp(session.company_id())):
        again = State(messages=[m for m in state["messages"] if m in state["readings"]], readings=state["readings"])
        start(tab, {**again, "keep": state["keep"]} if tab == "file" else again)
        st.session_state[_key(f"{tab}.again")] = True


def _key(name: str) -> str:
    return session.key(f"sentiment.latest.{name}")
