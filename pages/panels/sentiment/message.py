"""The tab for one message."""

import streamlit as st

from agents.core.context import Context
from agents.core.locales import wording
from agents.core.runs import Run
from agents.profile import store as profiles
from agents.profile import suggestions
from agents.sentiment import replies, store
from agents.sentiment.graph import AGENT, triage
from agents.sentiment.learning.adjustments import Adjustments
from agents.sentiment.mail import sheets
from agents.sentiment.state import Message, Reading
from pages.components import live, session
from pages.components.session import t
from pages.panels.sentiment import card, inbox, reply


def show(*, start_example: bool) -> None:
    result, machinery = live.columns()
    with result:
        threshold = store.settings(session.company_id()).threshold
        _form(threshold, start_example=start_example)
        run: Run | None = st.session_state.get(session.key("sentiment.one"))
        if run is None:
            st.caption(t("sentiment.message.empty"))
        elif run.running:
            live.follow(run)
        else:
            live.outcome(run)
            for message, first in run.state.get("first_readings", {}).items():
                _result(message, first, threshold)
    with machinery:
        live.view(AGENT)


def _form(threshold: float, *, start_example: bool) -> None:
    examples = _examples()
    box, chosen = session.key("sentiment.message"), session.key("sentiment.example")
    busy = inbox.is_sorting()  # a new run would stop it

    def route() -> None:
        text = st.session_state[box].replace("\0", "").strip()
        run = triage({"messages": [Message(text)]}, session.context(Context), text)
        st.session_state[session.key("sentiment.one")] = live.start(run)

    def try_example(label: str | None = None) -> None:
        st.session_state[box] = examples[label or st.session_state[chosen]]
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
        card.threshold_control(threshold)
    st.pills(t("sentiment.message.examples"), examples, key=chosen, on_change=try_example, disabled=busy, wrap=True)
    if busy:
        st.info(t("sentiment.message.busy"), icon=":material/hourglass:")


def _examples() -> dict[str, str]:
    """By label. A company of the user's own gets a question on its own material, and nothing about food."""
    language = session.language()
    if st.session_state.company.sample:
        return {one["label"]: one["text"] for one in wording("sentiment.examples", language).values()}
    question = suggestions.question(profiles.load(session.company_id()), language)
    general = {one["label"]: one["text"] for one in wording("sentiment.any_trade", language).values()}
    return {t("sentiment.message.own_question"): question, **general}


def _result(message: Message, first: Reading, threshold: float) -> None:
    """A correction or a new threshold changes it at once: nothing is read twice, and no model is called."""
    company, edits = session.company_id(), st.session_state.setdefault(session.key("sentiment.edits"), {})
    settled = Adjustments(company).applied(message, first)
    result = replies.drafts(profiles.load(company), {message: settled}, threshold)[message]

    def add_to_inbox() -> None:
        store.add(company, sheets.typed(t("sentiment.message.typed"), [message.text], t("sentiment.columns.message")))
        for row in store.unread(company).get(message, ()):
            store.save_readings(company, {row: (first, settled)})
            store.save_draft(company, row, edits.get(message))
        st.toast(t("sentiment.message.kept"))

    card.verdict(message, result)
    reply.editor(hash(message), message, result, "", edits.get(message), lambda text: edits.update({message: text}))
    card.correction(message, settled)
    st.button(t("sentiment.message.keep"), type="tertiary", icon=":material/move_to_inbox:", on_click=add_to_inbox)
