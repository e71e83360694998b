"""The tab for teaching the classifier: a file with stars or labels, how well it now does, and the corrections."""

import streamlit as st

from agents.sentiment import store
from agents.sentiment.learning import corrections, lessons, teaching
from agents.sentiment.state import Message, Sentiment
from pages.components import clicks, paging, safe, session
from pages.components.session import t
from pages.panels.sentiment import choosing

PAGE = 10


def show() -> None:
    lesson, corrected = st.columns([3, 2], gap="medium")
    with lesson:
        st.subheader(t("sentiment.teach.title"), anchor=False)
        with st.container():  # always there, so that the uploader keeps its place
            _progress()
        with safe.problems_shown():
            _lesson()
    with corrected:
        st.subheader(t("sentiment.tabs.corrections"), anchor=False)
        _corrections()


def _progress() -> None:
    if told := st.session_state.pop(session.key("sentiment.taught"), None):
        outcome, moved = told
        sentence = safe.markdown(outcome.phrase) + f" {t('sentiment.correct.moved', count=moved)}" * bool(moved)
        (st.success if outcome.taken else st.warning)(sentence)
    learnt = lessons.progress(session.company_id())
    if learnt is None or learnt.weights is None:
        st.caption(t("sentiment.teach.empty"))
        return
    with st.container(horizontal=True, border=True, vertical_alignment="center"):
        st.metric(t("sentiment.teach.shipped"), f"{learnt.shipped_score:.0%}")
        st.metric(t("sentiment.teach.now"), f"{learnt.score:.0%}")
        with st.popover(t("sentiment.teach.forget"), type="tertiary"):
            st.markdown(t("sentiment.teach.forget_question"))
            st.button(
                t("sentiment.teach.forget_sure"),
                type="primary",
                on_click=teaching.forget_lessons,
                args=(session.company_id(),),
            )
    st.caption(t("sentiment.teach.method", count=learnt.rows))


def _lesson() -> None:
    found: dict[Message, Sentiment] = {}
    chosen, skipped = choosing.uploaded("lesson", t("sentiment.teach.upload")), 0
    for number, sheet in enumerate(chosen):
        header, key = sheet.table.header, session.key(f"sentiment.labels.{number}.{sheet.title}.{sheet.table.header}")
        label = t("sentiment.teach.column", title=safe.escape(sheet.title))
        if name := st.selectbox(label, header, lessons.label_column(sheet), key=key, placeholder=""):
            own, unlabelled = lessons.labelled(sheet, header.index(name))
            found, skipped = found | own, skipped + unlabelled
    if skipped:
        st.caption(t("sentiment.teach.skipped", count=skipped))
    if chosen and st.button(
        t("sentiment.teach.start", count=len(found)), type="primary", icon=":material/school:", disabled=not found
    ):
        with st.spinner(t("sentiment.teach.working")):
            st.session_state[session.key("sentiment.taught")] = teaching.teach(session.company_id(), found)
        choosing.clear("lesson")
        st.rerun()


def _corrections() -> None:
    def remove(text: str) -> None:
        if not clicks.is_repeated("sentiment.uncorrect"):
            teaching.remove_correction(session.company_id(), text)

    made = corrections.listed(session.company_id())
    st.caption(t("sentiment.correct.help" if made else "sentiment.correct.empty"))
    if len(made) > PAGE:
        sought = store.search_form(st.text_input(t("sentiment.correct.search"), key=session.key("sentiment.sought")))
        made = [correction for correction in made if sought in store.search_form(correction.text)]
    for correction in made[paging.shown_part(len(made), PAGE, "sentiment.corrections")]:
        with st.container(border=True, gap="xsmall"):
            st.text(correction.text[:300])
            with st.container(horizontal=True, vertical_alignment="center"):
                if correction.urgent or correction.ignored:
                    route, colour = ("escalate", "red") if correction.urgent else ("ignore", "gray")
                    st.markdown(f":{colour}-badge[{t(f'sentiment.routes.{route}')}]", width="content")
                st.badge(t(f"sentiment.sentiments.{correction.sentiment}"), color="gray")
                st.badge(t(f"sentiment.topics.{correction.topic}"), color="gray")
                key = session.key(f"sentiment.undo.{correction.digest}")
                st.button(
                    t("sentiment.correct.undo"),
                    type="tertiary",
                    icon=":material/undo:",
                    key=key,
                    on_click=remove,
                    args=(correction.text,),
                )
