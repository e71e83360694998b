"""What can be done with an email: download it, copy it, edit it or ask for a change."""

import streamlit as st

from agents.marketing import graph, merge
from agents.marketing.state import MAX_TOPIC, Version
from agents.marketing.writer import REVISIONS
from pages.components import safe, session
from pages.components.session import t
from pages.panels.marketing import brief, downloads, editor, mailing

_ICONS = {"shorter": "compress", "warmer": "favorite", "formal": "business_center"}


def show(version: Version, *, is_out_of_date: bool) -> None:
    email, has_fields = version.email, bool(merge.fields_in(version.email))
    with st.container(horizontal=True):
        downloads.email_button(version, disabled=is_out_of_date or has_fields)
        with st.popover(t("marketing.actions.copy"), icon=":material/content_copy:", disabled=is_out_of_date):
            for text in email.subject, email.text:
                st.code(text, language=None, wrap_lines=True)
        st.button(t("marketing.actions.edit"), icon=":material/edit:", on_click=editor.begin, args=(version,))
    if is_out_of_date:
        return
    if has_fields:
        st.caption(t("marketing.actions.has_fields"))
    with st.container(horizontal=True):
        for request in REVISIONS:
            label, icon = t(f"marketing.actions.{request}"), f":material/{_ICONS[request]}:"
            st.button(label, icon=icon, on_click=brief.start_once, args=(graph.revision(version, request),))
    if session.connection():
        key = session.key("marketing.request")
        st.chat_input(
            t("marketing.actions.ask"),
            key=key,
            max_chars=MAX_TOPIC,
            on_submit=lambda: brief.start(graph.revision(version, st.session_state[key])),
        )
    with st.expander(t("marketing.merge.title"), icon=":material/group:"), safe.problems_shown():
        mailing.show(version)
