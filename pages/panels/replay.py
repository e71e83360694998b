"""Replays a stored run on its diagram, one step for each click."""

import streamlit as st

from agents.core import history
from agents.core.events import StepStarted
from agents.core.schema import StoredRun
from pages.components import safe, session, trace
from pages.components.session import t


def show(run: StoredRun) -> None:
    edges, events = history.replay(run.company_id, run.id)
    starts = [position for position, event in enumerate(events) if isinstance(event, StepStarted)]
    key, whole = session.key(f"replay.{run.id}"), len(starts) + 1  # the position after the last step shows it all
    position = st.session_state.get(key, whole)

    def control(name: str, icon: str, target: int) -> None:
        is_disabled = target == position or not 1 <= target <= whole
        st.button(
            t(f"app.activity.{name}"),
            icon=icon,
            disabled=is_disabled,
            on_click=st.session_state.update,
            args=({key: target},),
        )

    with st.card(t(f"{run.agent}.title"), caption=safe.escape(run.title), border=True, height="content"):
        with st.container(horizontal=True, vertical_alignment="center"):
            control("replay", ":material/replay:", 1)
            control("back", ":material/skip_previous:", position - 1)
            control("next", ":material/skip_next:", position + 1)
            st.caption(t("app.activity.position", step=position, steps=len(starts)) if position < whole else "")
            if st.button(t("app.activity.delete"), icon=":material/delete:", type="tertiary", key=f"delete.{run.id}"):
                st.dialog(t("app.activity.delete"))(_confirm_deletion)(run)
        steps = trace.steps_of(events[: starts[position]] if position < len(starts) else events)
        if position < whole:
            steps[-1].current = True
        left, right = st.columns(2)
        with left:
            trace.diagram(run.agent, edges, steps, finished=position == whole and run.status == "done")
        with right:
            trace.timeline(run.agent, steps)


def _confirm_deletion(run: StoredRun) -> None:
    st.text(run.title)
    st.markdown(t("app.activity.delete_question"))
    if st.button(t("app.activity.delete"), type="primary"):
        history.delete_run(run.company_id, run.id)
        st.rerun()
