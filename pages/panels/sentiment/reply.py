"""A reply to edit, and what the owner can do with it. Nothing here sends it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from agents.core.language import detect
from agents.sentiment import replies
from agents.sentiment.state import Citation, Message, Triaged
from pages.components import safe, session
from pages.components.session import t

_SCRIPT = f"<script>{Path(__file__).with_name('reply.js').read_text(encoding='utf-8')}</script>"


def editor(
    name: object,
    message: Message,
    result: Triaged,
    address: str,
    edited: str | None,
    keep: Callable[[str | None], None],
) -> None:
    """`keep` stores the owner's wording, or forgets it when given None. `name` tells this reply from others."""
    if result.route == "ignore" and edited is None:
        return
    text = result.reply if edited is None else edited
    box = session.key(f"sentiment.reply.{name}.{hash(result.reply)}")
    st.session_state[box] = text

    def save_answer() -> None:
        is_kept = replies.save_as_answer(session.company_id(), result.reading, st.session_state[box])
        st.toast(t("sentiment.reply.saved" if is_kept else "sentiment.reply.nothing_to_save"))

    label = t("sentiment.reply.edited" if edited is not None else f"sentiment.reply.by.{result.written_by}")
    with st.container(key="sentiment_reply"):
        st.text_area(label, key=box, height="content", on_change=lambda: keep(st.session_state[box].replace("\0", "")))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        link = replies.mail_link(address, message, result.reading, text)
        st.link_button(t("sentiment.reply.open"), link, icon=":material/outgoing_mail:", key="sentiment_mail")
        if st.button(t("sentiment.reply.copy"), icon=":material/content_copy:", key="sentiment_copy"):
            st.toast(t("sentiment.reply.copied"))
        if result.route != "escalate":
            st.button(
                t("sentiment.reply.save"),
                icon=":material/bookmark_add:",
                help=t("sentiment.reply.save_help"),
                on_click=save_answer,
            )
        if edited is not None:
            with st.popover(t("sentiment.reply.reset"), type="tertiary"):
                st.button(t("sentiment.reply.reset_sure"), on_click=keep, args=(None,))
    _sources(result)
    if not result.sources and result.route != "thank":
        _nearest(
            [one for one in result.nearest if one.text not in text],
            lambda one: keep(replies.with_answer(st.session_state[box], one.text)),
        )
    st.html(_SCRIPT, unsafe_allow_javascript=True)


def _sources(result: Triaged) -> None:
    if not result.sources:
        return
    with st.expander(
        t("sentiment.result.sources", names=safe.escape(", ".join(dict.fromkeys(map(_place, result.sources))))),
        type="compact",
    ):
        st.text("\n\n".join(dict.fromkeys(source.text for source in result.sources if source.text)))
    language = result.reading.language
    if result.written_by == "builtin" and any(
        detect(one, language) != language for one in result.reply.split("\n\n")[1:-1]
    ):
        st.caption(t("sentiment.result.untranslated"))


def _nearest(answers: list[Citation], insert: Callable[[Citation], None]) -> None:
    if not answers:
        return
    st.caption(t("sentiment.reply.nearest"))
    with st.container(key="sentiment_nearest", gap="xsmall"):
        for one in answers:
            label = f"{safe.escape(' '.join(one.text.split())[:220])} :gray[· {safe.escape(_place(one))}]"
            key = session.key(f"sentiment.insert.{hash(one.text)}")
            st.button(label, icon=":material/add:", width="stretch", key=key, on_click=insert, args=(one,), wrap=True)


def _place(source: Citation) -> str:
    if source.page:
        return t("sentiment.result.page", document=source.document, page=source.page)
    return source.document or t("sentiment.result.own_source")
