"""What can be done with an email: revise it, edit it, download it, or make one for each recipient."""

from dataclasses import replace

import streamlit as st

from agents.core import companies, tables
from agents.marketing import export, graph
from agents.marketing.recipients import read_recipients, recipient_of
from agents.marketing.state import MAX_BODY, MAX_TOPIC, State
from agents.marketing.writer import REVISIONS, one_line
from pages.components import safe, session
from pages.components.session import t
from pages.panels.marketing import brief

_ICONS = {"shorter": "compress", "warmer": "favorite", "formal": "business_center"}


def show(version: State, number: int) -> None:
    email = version["email"]
    with st.container(horizontal=True):
        st.download_button(
            t("marketing.actions.download"),
            lambda: export.eml(email, recipient_of(version["brief"].recipient)),
            export.file_name(email.subject),
            "message/rfc822",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover(t("marketing.actions.copy"), icon=":material/content_copy:"):
            for text in email.subject, email.text:
                st.code(text, language=None, wrap_lines=True)
        st.button(t("marketing.actions.edit"), icon=":material/edit:", on_click=_set_editing, args=(number,))
    with st.container(horizontal=True):
        for request in REVISIONS:
            given = graph.revision(version, request), request
            label, icon = t(f"marketing.actions.{request}"), f":material/{_ICONS[request]}:"
            st.button(label, icon=icon, on_click=brief.start, args=given)
    if session.connection():
        key = session.key("marketing.request")
        st.chat_input(
            t("marketing.actions.ask"),
            key=key,
            max_chars=MAX_TOPIC,
            on_submit=lambda: brief.start(graph.revision(version, st.session_state[key]), "asked"),
        )
    with st.expander(t("marketing.recipients.title"), icon=":material/group:"), safe.problems_shown():
        _mail_merge(version)


def editor(version: State, number: int) -> bool:
    """The form for editing, if this version is being edited."""
    if st.session_state.get(session.key("marketing.editing")) != number:
        return False
    email = version["email"]
    keys = {
        name: session.key(f"marketing.edit.{number}.{name}")
        for name in ("subject", "preview", "greeting", "body", "closing")
    }

    def save() -> None:
        typed = {name: (st.session_state[key] or "").replace("\0", "").strip() for name, key in keys.items()}
        subject = one_line(typed["subject"]) or email.subject
        others = tuple(other for other in (*email.alternatives, email.subject) if other != subject)[:2]
        edited = replace(email, **typed | {"subject": subject, "alternatives": others})  # type: ignore[arg-type]
        _set_editing(None)
        brief.start(graph.edit(version, edited), "edited")

    with st.container(border=True):
        subjects = [email.subject, *email.alternatives]
        st.selectbox(
            t("marketing.actions.subject"),
            subjects,
            accept_new_options=True,
            key=keys["subject"],
            persist_state="session",
        )
        for name in "preview", "greeting":
            st.text_input(
                t(f"marketing.actions.{name}"), getattr(email, name), 200, keys[name], persist_state="session"
            )
        for name in "body", "closing":
            st.text_area(
                t(f"marketing.actions.{name}"),
                getattr(email, name),
                "content",
                MAX_BODY,
                keys[name],
                persist_state="session",
            )
        with st.container(horizontal=True):
            st.button(t("marketing.actions.save"), type="primary", on_click=save)
            st.button(t("marketing.actions.cancel"), on_click=_set_editing, args=(None,))
    return True


def _set_editing(number: int | None) -> None:
    st.session_state[session.key("marketing.editing")] = number


def _mail_merge(version: State) -> None:
    email, manner = version["email"], version["manner"]
    kept, chooser = session.key("marketing.recipients"), session.key("marketing.recipients_file")

    def keep() -> None:  # the list outlives the uploader, and serves every version
        file = st.session_state[chooser]
        st.session_state[kept] = file and (file.name, file.getvalue())

    st.file_uploader(t("marketing.recipients.upload"), list(tables.FILE_TYPES), key=chooser, on_change=keep)
    if not st.session_state.get(kept):
        sample = companies.sample_folder(email.language) / "recipients.csv"
        if not st.button(t("marketing.recipients.sample"), type="tertiary", icon=":material/science:"):
            return
        st.session_state[kept] = sample.name, sample.read_bytes()
    people, skipped = read_recipients(*st.session_state[kept])
    greetings = " · ".join(export.personalised(email, manner, person).greeting for person in people[:3])
    st.text(t("marketing.recipients.greetings", greetings=greetings))
    if skipped:
        st.warning(
            t("marketing.recipients.skipped", lines=", ".join(map(str, skipped[:20])) + "…" * (len(skipped) > 20))
        )
    st.download_button(
        t("marketing.recipients.download", count=len(people)),
        lambda: export.merged_zip(email, manner, people),
        "emails.zip",
        "application/zip",
        icon=":material/folder_zip:",
        on_click="ignore",
    )
