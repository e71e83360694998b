"""Runs a model's trial, and shows which jobs it has, with a way to insist on the others."""

import streamlit as st

from agents.core.connection import Connection
from agents.core.llm import jobs, records
from agents.core.settings import JOBS, settings
from pages.components import safe
from pages.components.session import t


def run(connection: Connection, *, in_full: bool) -> None:
    with st.spinner(t("app.settings.model.trying" if in_full else "app.home.ready.checking"), show_time=True):
        from agents.core.llm import trial

        (trial.run if in_full else trial.check)(connection)
    st.success(t("app.settings.model.works", **safe.names_of(connection)), icon=":material/check_circle:")


def show(connection: Connection) -> None:
    record = records.load(connection)
    if record.trial is None:
        st.caption(t("app.settings.model.untried"))
        return
    if seconds := record.trial.turn_seconds:
        st.markdown(t("core.trial.turn", seconds=seconds))
    for job in JOBS:
        withheld = jobs.why_withheld(connection, job)
        with st.container(horizontal=True, vertical_alignment="center"):
            icon = ":orange[:material/memory:]" if withheld else ":green[:material/check_circle:]"
            st.markdown(f"{icon} {safe.markdown(jobs.describe(connection, job))}", width="stretch")
            if record.trial.verdicts.get(job, "passed") != "passed" and settings().model_jobs is None:
                key = f"insist {job} {connection.model} {connection.base_url}"
                st.session_state[key] = job in record.insisted  # another tab may have changed it
                st.toggle(t("app.settings.model.insist"), key=key, on_change=_insist, args=(connection, job, key))


def _insist(connection: Connection, job: str, key: str) -> None:
    jobs.insist(connection, job, st.session_state[key])
