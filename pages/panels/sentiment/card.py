"""One message's result: its route, the words that decided it, the reply, and a way to correct it."""

from html import escape
from pathlib import Path

import streamlit as st

from agents.core.language import detect
from agents.sentiment import corrections
from agents.sentiment.state import SENTIMENTS, TOPICS, Reading, Route, Triaged
from pages.components import session
from pages.components.session import t

STYLE = Path(__file__).with_name("style.css")
COLOURS: dict[Route, str] = {
    "escalate": "#d1384b",
    "review": "#8d6cab",
    "apologise": "#e08a1e",
    "answer": "#5b6ee1",
    "thank": "#14a094",
}
_AROUND = 400  # characters shown on either side of the evidence


def show(text: str, result: Triaged) -> None:
    reading = result.reading
    st.html(_verdict(text, result))
    if result.reply:
        st.markdown(f"**{t('sentiment.columns.reply')}**")
        with st.container(key="sentiment_reply"):
            st.code(result.reply, language=None, wrap_lines=True)  # for its copy button
    if reading.quoted:
        foreign = not reading.draft and any(
            detect(s.text, reading.language) != reading.language for s in reading.quoted
        )
        st.caption(t("sentiment.result.untranslated" if foreign else "sentiment.result.source"))
    if text.strip():
        _correct(text, reading)


def _verdict(text: str, result: Triaged) -> str:
    reading = result.reading
    facts = [
        (t("sentiment.columns.sentiment"), t(f"sentiment.sentiments.{reading.sentiment}")),
        (t("sentiment.columns.confidence"), f"{reading.confidence:.0%}"),
        (t("sentiment.columns.topic"), t(f"sentiment.topics.{reading.topic}")),
        (t("sentiment.columns.language"), t(f"sentiment.languages.{reading.language}")),
    ]
    reason = t(f"sentiment.emergencies.{reading.emergency}") if result.route == "escalate" else ""
    hint = t("sentiment.result.highlight" if reading.evidence else "sentiment.result.no_text")
    read_by = t("sentiment.result.read_by", reader=t(f"sentiment.readers.{reading.read_by}"))
    return f"""
        <section class="verdict {result.route}" style="--route: {COLOURS[result.route]}">
          <header><b>{t(f"sentiment.verdicts.{result.route}")}</b>{reason and f"<span>{reason}</span>"}</header>
          <blockquote>{_highlighted(text, reading.evidence)}</blockquote>
          <dl>{"".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in facts)}</dl>
          <small>{hint} {read_by}</small>
        </section>"""


def _highlighted(text: str, evidence: str) -> str:
    before, marked, after = text.partition(evidence) if evidence else ("", "", text)
    before = f"…{before[-_AROUND:]}" if len(before) > _AROUND else before
    after = f"{after[:_AROUND]}…" if len(after) > _AROUND else after
    return f"{escape(before)}<mark>{escape(marked)}</mark>{escape(after)}".replace("\n", "&#10;")


def _correct(text: str, reading: Reading) -> None:
    labels = reading.sentiment, reading.topic, reading.emergency, reading.read_by
    key = session.key(f"sentiment.correct.{hash((text, labels))}")  # so that it starts afresh for each result
    section = st.expander(t("sentiment.correct.open"), icon=":material/edit:", key=f"{key}.open", on_change="rerun")
    if section.open:
        with section.form(key, border=False):
            _label_fields(key, text, reading)
    if reading.read_by == "user":
        undo = session.company_id(), text
        st.button(t("sentiment.correct.undo"), type="tertiary", on_click=corrections.remove, args=undo)


def _label_fields(key: str, text: str, reading: Reading) -> None:
    def save() -> None:
        sentiment, topic, urgent = (st.session_state[f"{key}.{name}"] for name in ("sentiment", "topic", "urgent"))
        corrections.save(session.company_id(), text, sentiment, topic, urgent=urgent)

    for name, options, current in ("sentiment", SENTIMENTS, reading.sentiment), ("topic", TOPICS, reading.topic):
        names = {option: t(f"sentiment.{name}s.{option}") for option in options}
        st.pills(
            t(f"sentiment.columns.{name}"),
            names,
            default=current,
            required=True,
            format_func=names.__getitem__,
            key=f"{key}.{name}",
            wrap=True,
        )
    st.checkbox(t("sentiment.correct.urgent"), reading.emergency != "none", key=f"{key}.urgent")
    st.caption(t("sentiment.correct.help"))
    st.form_submit_button(t("sentiment.correct.save"), type="primary", on_click=save)
