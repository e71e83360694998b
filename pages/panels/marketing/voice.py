"""The company's signature, and the style learned from emails that it likes."""

from typing import Literal

import streamlit as st

from agents.core import companies
from agents.marketing import sender, style
from pages.components import safe, session
from pages.components.session import t


def show() -> None:
    signing, learning = st.columns([3, 5], gap="medium")
    with signing, safe.problems_shown():
        _signature()
    with learning:
        _style()


def _signature() -> None:
    st.subheader(t("marketing.voice.signature"), anchor=False)
    company_id, seen = session.company_id(), session.key("marketing.signature_seen")
    saved = sender.voice_of(company_id).signature
    st.session_state.setdefault(seen, saved)
    signature = st.text_area(
        t("marketing.voice.signature"),
        saved,
        height=140,
        max_chars=sender.MAX_SIGNATURE,
        placeholder=t("marketing.voice.signature_hint"),
        label_visibility="collapsed",
        key=session.key("marketing.signature"),
        persist_state="session",
    )
    if not st.button(t("marketing.voice.save"), type="primary"):
        return
    if saved in (st.session_state[seen], signature):
        sender.save_signature(company_id, signature)
        st.success(t("marketing.voice.saved"), icon=":material/check_circle:")
    else:
        st.warning(safe.escape(t("marketing.voice.changed_elsewhere", signature=saved)), icon=":material/tab:")
    st.session_state[seen] = sender.voice_of(company_id).signature


def _style() -> None:
    company_id = session.company_id()
    st.subheader(t("marketing.voice.style"), anchor=False)
    st.caption(t("marketing.voice.about"))
    learned = st.container()
    pasted = st.text_area(
        t("marketing.voice.paste"), height=140, key=session.key("marketing.liked"), persist_state="session"
    )
    files = st.file_uploader(
        t("marketing.voice.upload"),
        list(style.FILE_TYPES),
        accept_multiple_files=True,
        key=session.key("marketing.liked_files"),
    )
    keep = st.checkbox(t("marketing.voice.keep"), key=session.key("marketing.keep_liked"))
    saved = sender.voice_of(company_id).style
    with st.container(horizontal=True):
        if saved:
            own, example = _confirmed("learn", saved, type="primary"), False
        else:
            own = st.button(t("marketing.voice.learn"), type="primary")
            example = st.button(t("marketing.voice.example"), icon=":material/science:")
    if example:
        language = st.session_state.company.sample or session.language()
        pasted, files = (companies.sample_folder(language) / "liked_emails.txt").read_text(encoding="utf-8"), []
    if own or example:
        with safe.problems_shown():
            samples = [*style.split_pasted(pasted), *(style.read_sample(file.name, file.getvalue()) for file in files)]
            sender.save_style(company_id, style.learn(samples), samples if keep else ())
            st.rerun()
    if saved:
        with learned.container(border=True):
            _learned(saved, len(sender.voice_of(company_id).liked))


def _learned(saved: style.Style, kept: int) -> None:
    st.markdown(f"**{t('marketing.voice.learned', count=saved.samples)}**")
    st.markdown(" ".join(f":green-badge[{safe.escape(trait)}]" for trait in _traits(saved)))
    if kept:
        st.caption(t("marketing.voice.kept", count=kept))
    if _confirmed("forget", saved, type="tertiary"):
        sender.save_style(session.company_id(), None)
        st.rerun()


def _confirmed(action: str, saved: style.Style, *, type: Literal["primary", "tertiary"]) -> bool:
    """Ask before the saved style is lost. The answer holds only for the style that was on show."""
    key = session.key(f"marketing.{action}.{hash(saved.model_dump_json())}")
    with st.popover(t(f"marketing.voice.{action}"), type=type, key=key):
        st.text(t(f"marketing.voice.{action}_sure"))
        return st.button(t(f"marketing.voice.{action}_yes"), key=f"{key}.yes")


def _traits(saved: style.Style) -> list[str]:
    phrases = {"greeting": saved.greeting.replace("{whom}", "…"), "sign_off": saved.sign_off}
    habits = (
        "formal" if saved.formal else "casual",
        "lists" if saved.bullet else "no_lists",
        "emoji" if saved.emoji else "no_emoji",
    )
    return [
        *(t(f"marketing.voice.{name}", text=text) for name, text in phrases.items() if text),
        t("marketing.voice.words", count=saved.words),
        *(t(f"marketing.voice.{habit}") for habit in habits),
    ]
