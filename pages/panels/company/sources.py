"""The sources: see what was read of each, read a site again, remove one, and allow what is held back."""

from datetime import date
from html import escape
from itertools import groupby
from typing import Any

import streamlit as st
from babel.dates import format_date

from agents.core.language import detect
from agents.core.locales import Phrase
from agents.library import documents
from agents.library.schema import Document
from agents.library.shelf import Entry
from agents.library.web import DEFAULT_PAGES
from agents.profile import answerer, store
from pages.components import safe, session
from pages.components.paging import shown_part
from pages.components.session import key, t
from pages.panels.company import adding

AT_ONCE = 20  # documents, or held passages
READ_AT_ONCE = 300  # passages


def listed() -> list[Document]:
    return documents.listed(session.company_id())


def show() -> None:
    entries = documents.opened(session.company_id()).entries
    left, right = st.columns([5, 3], gap="medium")
    with left:
        _documents(entries)
        if entries:
            _try_a_question()
    with right:
        _held(entries)


def _documents(entries: list[Entry]) -> None:
    if not (found := listed()):
        st.caption(t("profile.sources.empty"))
    for document in found[shown_part(len(found), AT_ONCE, "company.documents")]:
        with st.container(border=True):
            _document(document, [entry for entry in entries if entry.document == document.name])


def _document(document: Document, entries: list[Entry]) -> None:
    def button(action: str, icon: str, **options: Any) -> bool:
        label = t(f"profile.sources.{action}")
        return st.button(label, key=f"{action}.{document.id}", type="tertiary", icon=f":material/{icon}:", **options)

    name, icon = safe.escape(document.name), "language" if document.url else "description"
    held = sum(not entry.usable for entry in entries)
    notes = [format_date(document.added_at, locale=session.language())]
    notes += [t("profile.sources.pages", count=document.pages)] if document.pages else []
    notes += [t("library.held.count", count=held)] if held else []
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/{icon}: **{name}** :gray[{' · '.join(notes)}]", width="stretch")
        if document.url:
            pages = max(document.pages or 0, DEFAULT_PAGES)
            button("again", "refresh", on_click=adding.request_site, args=(document.url, pages))
        if button("view", "visibility"):
            st.dialog(name, width="large")(_text)(entries)
        if button("remove", "delete"):
            st.dialog(t("profile.sources.remove"))(_confirm_removal)(document.name)
    for cause in document.left_out:
        st.caption(safe.markdown(Phrase(**cause)))


def _confirm_removal(name: str) -> None:
    st.markdown(t("profile.sources.remove_question", name=safe.escape(name)))
    if st.button(t("profile.sources.remove_it"), type="primary"):
        with safe.problems_shown():
            store.remove_source(session.company_id(), name)
            st.session_state.pop(key("run.profile"), None)  # the last report is about the source that is gone
            st.rerun()


def _text(entries: list[Entry]) -> None:
    lines, place = [], ""
    for entry in entries[shown_part(len(entries), READ_AT_ONCE, "company.reading")]:
        if _place(entry) != place:
            lines.append(f"<small>{escape(place := _place(entry))}</small>")
        reason = "" if entry.usable else f" <em>{escape(_reason(entry))}</em>"
        lines.append(f'<p class="{entry.kind}{" held" * bool(reason)}">{escape(entry.text)}{reason}</p>')
    st.html(f'<div class="extracted">{"".join(lines)}</div>')


def _held(entries: list[Entry]) -> None:
    """A held section, sheet or document is one card, with one switch."""

    def stretch(entry: Entry) -> object:
        return entry.document, entry.hold, entry.until, entry.released

    held = [list(run) for _, run in groupby(entries, stretch)]
    if not (held := [run for run in held if run[0].hold]):
        return
    st.subheader(t("library.held.title"), anchor=False)
    st.caption(t("library.held.about"))
    for run in held[shown_part(len(held), AT_ONCE, "company.held")]:
        first = run[0]
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":orange-badge[{_reason(first)}] :gray[{safe.escape(_place(first))}]")
            text = "\n".join(entry.text for entry in run[:20])
            st.text(text[:400] + "…" * (len(text) > 400))
            st.toggle(
                t("library.held.allow", count=len(run)),
                first.released,
                key=f"allow.{first.id}.{first.released}",
                on_change=documents.release,
                args=(session.company_id(), [entry.id for entry in run], not first.released),
            )


def _try_a_question() -> None:
    label, hint = t("profile.sources.ask"), t("profile.questions.hours")
    if question := st.text_input(label, placeholder=hint, max_chars=300, key=key("company.question")).strip():
        [reply] = answerer.answer(store.load(session.company_id()), [question], [detect(question, session.language())])
        st.text(reply.text or t("profile.sources.no_answer"))
        st.caption(safe.escape(", ".join(dict.fromkeys(source.label for source in reply.sources))))


def _place(entry: Entry) -> str:
    page = f", {t('profile.sources.page', page=entry.page)}" if entry.page else ""
    return f"{entry.url or entry.document}{page}"


def _reason(entry: Entry) -> str:
    if entry.hold == "expired" and entry.until and entry.until > date.min:
        return t("library.held.ended", day=format_date(entry.until, "long", session.language()))
    return t(f"library.held.{entry.hold}")
