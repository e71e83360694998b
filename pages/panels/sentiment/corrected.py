"""The tab that lists the user's corrections."""

import streamlit as st

from agents.core.text import fold, unaccent
from agents.sentiment import corrections
from pages.components import session
from pages.components.session import t

SHOWN = 20


def show() -> None:
    made = corrections.listed(session.company_id())
    st.caption(t("sentiment.correct.help" if made else "sentiment.correct.empty"))
    if len(made) > SHOWN:
        st.caption(t("sentiment.correct.more", shown=SHOWN, count=len(made)))
        sought = unaccent(fold(st.text_input(t("sentiment.correct.search"), key=session.key("sentiment.sought"))))
        made = [correction for correction in made if sought in unaccent(fold(correction.text))]
    for correction in made[:SHOWN]:
        with st.container(border=True, gap="xsmall"):
            st.text(correction.text[:300])
            with st.container(horizontal=True, vertical_alignment="center"):
                if correction.urgent:
                    st.badge(t("sentiment.routes.escalate"), color="red")
                st.badge(t(f"sentiment.sentiments.{correction.sentiment}"), color="gray")
                st.badge(t(f"sentiment.topics.{correction.topic}"), color="gray")
                st.space("stretch")
                st.button(
                    t("sentiment.correct.undo"),
                    type="tertiary",
                    icon=":material/undo:",
                    key=session.key(f"sentiment.undo.{correction.digest}"),
                    on_click=corrections.remove,
                    args=(session.company_id(), correction.text),
                )
