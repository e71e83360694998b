"""One message's verdict: its route, the words that decided it, and a way to correct it."""

from html import escape
from pathlib import Path

import streamlit as st

from agents.core.language import language_name
from agents.sentiment import store
from agents.sentiment.learning import teaching
from agents.sentiment.mail.new_words import plain_text
from agents.sentiment.state import SENTIMENTS, TOPICS, Message, Reading, Route, Triaged
from pages.components import session
from pages.components.session import t

STYLE = Path(__file__).with_name("style.css")
COLOURS: dict[Route, str] = {
    "escalate": "#d1384b",
    "review": "#8d6cab",
    "apologise": "#e08a1e",
    "answer": "#5b6ee1",
    "thank": "#14a094",
    "ignore": "#7d8b8b",
}


def verdict(message: Message, result: Triaged) -> None:
    reading, language = result.reading, session.language()
    facts = [
        (t("sentiment.columns.sentiment"), t(f"sentiment.sentiments.{reading.sentiment}")),
        (t("sentiment.columns.confidence"), f"{reading.confidence:.0%}"),
        (t("sentiment.columns.topic"), t(f"sentiment.topics.{reading.topic}")),
        (t("sentiment.columns.language"), language_name(reading.language, language)),
    ]
    reason = t(f"sentiment.emergencies.{reading.emergency}") if result.route == "escalate" else ""
    remarks = "".join(f"<p>{escape(remark.text(language))}</p>" for remark in reading.remarks(language))
    hint = t("sentiment.result.highlight") if reading.evidence else ""
    read_by = t("sentiment.result.read_by", reader=t(f"sentiment.readers.{reading.read_by}"))
    st.html(f"""
        <section class="verdict {result.route}" style="--route: {COLOURS[result.route]}">
          <header><b>{t(f"sentiment.verdicts.{result.route}")}</b>{reason and f"<span>{reason}</span>"}</header>
          <blockquote>{_highlighted(message.words, reading.evidence)}</blockquote>
          {remarks}
          <dl>{"".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in facts)}</dl>
          <small>{hint} {read_by}</small>
          {_original(message)}
        </section>""")


def correction(message: Message, reading: Reading) -> None:
    if not message.words:
        return
    labels = reading.sentiment, reading.topic, reading.emergency, reading.junk, reading.read_by
    key = session.key(f"sentiment.correct.{hash((message, labels))}")  # so that it starts afresh for each result
    section = st.expander(t("sentiment.correct.open"), icon=":material/edit:", key=f"{key}.open", on_change="rerun")
    if section.open:
        with section.form(key, border=False):
            _label_fields(key, message.words, reading)
    if reading.read_by == "user":
        undo = session.company_id(), message.words
        st.button(t("sentiment.correct.undo"), type="tertiary", on_click=teaching.remove_correction, args=undo)


def threshold_control(threshold: float) -> None:
    def keep() -> None:
        store.set_threshold(session.company_id(), st.session_state[slider] / 100)

    slider = session.key("sentiment.slider")
    button = t("sentiment.threshold.button", threshold=threshold)
    popover = st.popover(button, type="tertiary", key="sentiment_threshold", on_change="rerun")
    if popover.open:
        label, start = t("sentiment.threshold.label"), round(threshold * 100)
        popover.slider(label, 0, 100, start, step=5, format="%d%%", key=slider, on_change=keep)
        popover.caption(t("sentiment.threshold.help"))


def _highlighted(text: str, evidence: str) -> str:
    before, marked, after = text.partition(evidence) if evidence else ("", "", text)
    return f"{escape(before)}<mark>{escape(marked)}</mark>{escape(after)}".replace("\n", "&#10;")


def _original(message: Message) -> str:
    """The whole message, folded away, if its history or signature was left out."""
    if message.text.split() == message.body.text.split():
        return ""
    whole = escape(plain_text(message.text).strip()[:20_000]).replace("\n", "&#10;")
    return f"<details><summary>{t('sentiment.result.original')}</summary><div>{whole}</div></details>"


def _label_fields(key: str, text: str, reading: Reading) -> None:
    def save() -> None:
        sentiment, topic, urgent, ignored = (
            st.session_state[f"{key}.{name}"] for name in ("sentiment", "topic", "urgent", "ignored")
        )
        with st.spinner(t("sentiment.teach.working")):  # every few corrections, the whole inbox is sorted again
            changed = teaching.correct(session.company_id(), text, sentiment, topic, urgent=urgent, ignored=ignored)
        st.toast(t("sentiment.correct.saved") + f" {t('sentiment.correct.moved', count=changed)}" * (changed > 1))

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
    st.checkbox(t("sentiment.correct.ignored"), reading.leaning == "ignore", key=f"{key}.ignored")
    st.caption(t("sentiment.correct.help"))
    st.form_submit_button(t("sentiment.correct.save"), type="primary", on_click=save)
