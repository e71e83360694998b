"""The form in which the user edits an email."""

import streamlit as st

from agents.marketing import graph
from agents.marketing.state import MAX_BODY, Version
from agents.marketing.typography import one_line
from pages.components import safe, session
from pages.components.session import t
from pages.panels.marketing import brief

_LINES, _AREAS = ("preview", "greeting"), ("body", "closing", "footer")


def begin(version: Version | None) -> None:
    st.session_state[session.key("marketing.editing")] = version and (version.draft, version.number)


def show(version: Version) -> bool:
    """Draw the form if this version is being edited, and return whether it is."""
    if st.session_state.get(session.key("marketing.editing")) != (version.draft, version.number):
        return False
    email = version.email
    keys = {
        name: session.key(f"marketing.edit.{version.draft}.{version.number}.{name}")
        for name in ("subject", *_LINES, *_AREAS)
    }

    def save() -> None:
        typed = {name: (st.session_state[key] or "").replace("\0", "").strip() for name, key in keys.items()}
        subject = one_line(typed["subject"])[:200] or email.subject
        others = tuple(other for other in (*email.alternatives, email.subject) if other != subject)[:2]
        begin(None)
        brief.start(graph.edit(version, email.model_copy(update=typed | {"subject": subject, "alternatives": others})))

    with st.container(border=True):
        subjects, label = [email.subject, *email.alternatives], t("marketing.actions.subject")
        st.selectbox(label, subjects, accept_new_options=True, key=keys["subject"], persist_state="session")
        for name in _LINES:
            st.text_input(
                t(f"marketing.actions.{name}"), getattr(email, name), 200, keys[name], persist_state="session"
            )
        for name in _AREAS:
            label = t(f"marketing.actions.{name}")
            st.text_area(label, getattr(email, name), "content", MAX_BODY, keys[name], persist_state="session")
        st.caption(safe.escape(t("marketing.actions.fields")))
        with st.container(horizontal=True):
            st.button(t("marketing.actions.save"), type="primary", on_click=save)
            st.button(t("marketing.actions.cancel"), on_click=begin, args=(None,))
    return True
