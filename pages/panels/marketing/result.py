"""A run's result: research and strategy as they arrive, then the email, its versions and what can be done with it."""

from typing import NamedTuple, cast

import streamlit as st

from agents.core.runs import Run
from agents.marketing.graph import AGENT
from agents.marketing.state import State
from pages.components import live, safe, session
from pages.components.session import language, t
from pages.panels.marketing import actions, brief, inbox

KEPT_VERSIONS = 12
_NAMED_BY = 24  # characters of a topic


class Version(NamedTuple):
    number: int
    change: str  # empty for a new email
    run: Run


def show() -> None:
    run = live.current(AGENT)
    if run is None:
        st.caption(t("marketing.form.empty"))
    elif run.running:
        live.follow(run, _so_far)
    elif "suggestions" in run.state:
        _declined(cast(State, run.state))
        live.outcome(run)
    else:
        if run.status != "done":
            live.outcome(run)
        if versions := _versions(run):
            _email(_chosen(versions))


def _versions(run: Run) -> list[Version]:
    versions: list[Version] = st.session_state.setdefault(session.key("marketing.versions"), [])
    if run.status == "done" and not (versions and versions[-1].run is run):
        versions.append(Version(versions[-1].number + 1 if versions else 1, brief.change(), run))
        del versions[:-KEPT_VERSIONS]
    return versions


def _chosen(versions: list[Version]) -> Version:
    if len(versions) == 1:
        return versions[0]
    numbered = {version.number: version for version in versions}
    number = st.pills(
        t("marketing.actions.versions"),
        numbered,
        default=versions[-1].number,
        required=True,
        format_func=lambda number: f"{number}\\. {_name(numbered[number])}",
        key=session.key(f"marketing.version.{versions[-1].number}"),  # a new version is always the one shown
        persist_state="session",
    )
    return numbered[number or versions[-1].number]


def _name(version: Version) -> str:
    """A new email goes by its topic, and a revision by what was changed."""
    if version.change:
        return t(f"marketing.actions.{version.change}")
    topic = version.run.title.strip()
    return safe.escape(topic[:_NAMED_BY] + "…" * (len(topic) > _NAMED_BY))


def _email(version: Version) -> None:
    state = cast(State, version.run.state)
    for notice in *state["findings"].notices, *state["notices"]:
        st.info(safe.say(notice), icon=":material/info:")
    flagged = [claim for claim in state["claims"] if claim.verdict == "unsupported"]
    for kind, claims in ("cut", state["cut"]), ("flagged", flagged):
        if lines := [t(f"marketing.notices.{kind}", text=claim.text, reason=claim.reason) for claim in claims]:
            st.warning(safe.escape("\n".join(dict.fromkeys(lines))), icon=":material/fact_check:")
    if actions.editor(state, version.number):
        return
    inbox.show(state)
    traced = {claim.text for claim in state["claims"] if claim.verdict == "verified"}
    st.caption(t("marketing.result.legend", count=len(traced)))
    actions.show(state, version.number)
    with st.expander(t("marketing.result.behind"), icon=":material/manage_search:"):
        _behind(state)
    live.outcome(version.run)


def _so_far(run: Run) -> None:
    state = cast(State, run.state)
    _behind(state)
    if "email" in state and not state.get("request"):
        st.markdown(f"**{t('marketing.result.draft')}**")
        st.text(f"{state['email'].subject}\n\n{state['email'].text}")


def _behind(state: State) -> None:
    if "findings" in state and (facts := state["findings"].facts):
        lines = (f"- {safe.escape(fact.text)} :gray[({safe.escape(inbox.place(fact))})]" for fact in facts[:20])
        st.markdown("\n".join([f"**{t('marketing.result.research')}**", *lines]))
    if plan := state.get("strategy"):
        tone = t("marketing.result.tone", tone=t(f"marketing.tones.{state.get('manner', plan).tone}"))
        order = " → ".join(t(f"marketing.sections.{section}") for section in plan.structure)
        st.markdown(f"**{t('marketing.result.strategy')}**  \n{safe.escape(plan.key_message)}  \n{tone} · {order}")


def _declined(state: State) -> None:
    lines = [t("marketing.result.uncovered"), *(notice.text(language()) for notice in state["findings"].notices)]
    st.info(safe.escape("\n".join(lines)), icon=":material/search_off:")
    if state["suggestions"]:
        st.text(t("marketing.result.try"))
        with st.container(horizontal=True):
            for topic in state["suggestions"]:
                st.button(safe.escape(topic), on_click=brief.ask, args=(topic,))
