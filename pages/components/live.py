"""Starts runs from a page, and shows them beside its result as they happen."""

import itertools
import time
from collections.abc import Callable
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agents.core.events import Fallback, ModelReply
from agents.core.history import engine_of
from agents.core.runs import Agent, Run
from pages.components import safe, session, trace
from pages.components.session import t

INLINE_WAIT = 0.25  # seconds: a run that ends within it is drawn at once, with no polling
POLL = 0.3
STALE_POLLS = 10  # seconds for which polls of an earlier page may still arrive


def columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The result comes first, and the machinery beside it."""
    result, machinery = st.columns([5, 3], gap="medium")
    return result, machinery


def start(run: Run) -> Run:
    """Make it its agent's current run, which goes on whatever the user clicks."""
    if earlier := current(run.agent):
        earlier.stop()
    st.session_state[session.key(f"run.{run.agent.name}")] = run.start()
    run.wait(INLINE_WAIT)
    return run


def current(agent: Agent) -> Run | None:
    """This session's latest run of an agent, for the current company."""
    run: Run | None = st.session_state.get(session.key(f"run.{agent.name}"))
    return run


def refresh(draw: Callable[[], None], is_running: Callable[[], bool], *, polling: bool) -> None:
    """Call `draw` now and, if `polling`, again and again until the work ends. The whole page is then drawn anew.

    On a busy machine, a poll that comes just as that last page is finished makes Streamlit drop the page unsent, and
    the browser goes on polling. So a poll that nobody expects draws the page again, this time with no fragment:
    Streamlit ignores polls of a fragment that does not exist.
    """
    if not polling and time.monotonic() < st.session_state.get("ignore_polls_until", 0):
        with st.container():
            draw()
        return
    calls = itertools.count()

    @st.fragment(run_every=POLL if polling else None)
    def fragment() -> None:
        if next(calls) and not (polling and is_running()):
            if not polling:
                st.session_state.ignore_polls_until = time.monotonic() + STALE_POLLS
            st.rerun()
        draw()

    fragment()


def follow(run: Run, draw: Callable[[Run], None] | None = None) -> None:
    """For the result column while `run.running`: progress, Stop, the model's reply so far, and `draw` for results.

    The whole page is drawn again when the run ends.
    """

    def poll() -> None:
        progress = run.context.recorder.progress
        with st.container(horizontal=True, vertical_alignment="center"):
            if progress:
                st.progress(progress.fraction, safe.markdown(progress.phrase))
            else:
                st.caption(t("app.live.stopping" if run.context.stopping else "app.live.working"))
            st.button(
                t("app.live.stop"), icon=":material/stop_circle:", on_click=run.stop, key=f"stop.{run.agent.name}"
            )
        reply = run.context.recorder.reply
        st.html(f'<p class="arriving">{escape(reply)}</p>')  # always there, so that what follows keeps its place
        if draw:
            draw(run)

    refresh(poll, lambda: run.running, polling=True)


def outcome(run: Run) -> None:
    """For the result column once a run has ended: which engine made it, and whatever went wrong on the way."""
    if run.problem:
        safe.show_problem(run.problem)
        return
    if run.status == "stopped":
        st.info(t("app.live.stopped"), icon=":material/stop_circle:")
    events = run.events
    for notice in dict.fromkeys(trace.describe(event) for event in events if isinstance(event, Fallback)):
        st.warning(safe.escape(notice), icon=":material/swap_horiz:")
    models = ", ".join(dict.fromkeys(event.model for event in events if isinstance(event, ModelReply)))
    st.caption(t(f"app.made_by.{engine_of(events)}", model=safe.escape(models), time=trace.duration(run.seconds)))


def view(agent: Agent) -> None:
    """The diagram and timeline of the agent's current run."""
    run = current(agent)
    polling = run is not None and run.running

    def draw() -> None:
        steps = trace.steps_of(run.events, running=polling) if run else []
        trace.diagram(agent.name, agent.diagram, steps, finished=run is not None and run.status == "done")
        if run:
            trace.timeline(agent.name, steps, run.context.recorder.streamed)
        else:
            st.caption(t("app.live.empty"))

    with st.card(t("app.live.title"), border=True, height="content"):
        refresh(draw, lambda: run is not None and run.running, polling=polling)
