"""The documents: add, list, read and remove them, and see what is held back."""

from collections import Counter
from datetime import date
from html import escape
from itertools import groupby

import streamlit as st
from babel.dates import format_date

from agents.core.encoder_files import download
from agents.library import documents
from agents.library.search import search
from agents.library.shelf import Entry
from pages.components import safe, session
from pages.components.session import t
from pages.panels.marketing import inbox, uploading

AT_ONCE = 20  # documents, or held passages
READ_AT_ONCE = 300  # passages


def show() -> None:
    adding, held = st.columns([5, 3], gap="medium")
    with adding:
        uploading.show()
        if not download.folder:
            st.caption(t("library.page.waiting"))
            return
        entries = documents.opened(session.company_id()).entries
        _documents(entries)
    with held:
        _held(entries)
        if entries:
            _search()


def _documents(entries: list[Entry]) -> None:
    st.subheader(t("library.page.documents"), anchor=False)
    if not (listed := documents.listed(session.company_id())):
        st.caption(t("library.page.empty"))
    held = Counter(entry.document for entry in entries if not entry.usable)
    for document in listed[_part(len(listed), AT_ONCE, "documents")]:
        name = safe.escape(document.name)
        notes = [t("library.page.pages", count=document.pages)] if document.pages else []
        notes += [t("library.held.count", count=held[document.name])] if held[document.name] else []
        with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
            st.markdown(
                f":material/description: **{name}** :gray[{' · '.join(notes)}]".removesuffix(" :gray[]"),
                width="stretch",
            )
            if st.button(
                t("library.page.read"), key=f"read.{document.id}", type="tertiary", icon=":material/visibility:"
            ):
                st.dialog(name, width="large")(_read)([entry for entry in entries if entry.document == document.name])
            with st.popover(
                t("library.page.remove"), type="tertiary", icon=":material/delete:", key=f"ask.{document.id}"
            ):
                st.markdown(t("library.page.remove_question", name=name))
                st.button(
                    t("library.page.remove"),
                    key=f"remove.{document.id}",
                    type="primary",
                    on_click=_remove,
                    args=(document.name,),
                )


def _remove(name: str) -> None:
    uploading.forget_results()
    with safe.problems_shown():
        documents.remove(session.company_id(), name)


def _read(entries: list[Entry]) -> None:
    lines, page = [], None
    for entry in entries[_part(len(entries), READ_AT_ONCE, "reading")]:
        if entry.page != page:
            lines.append(f"<small>{escape(t('library.page.page', page=(page := entry.page)))}</small>")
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
    for run in held[_part(len(held), AT_ONCE, "held")]:
        first = run[0]
        with st.container(border=True, gap="xsmall"):
            st.markdown(
                f":orange-badge[{_reason(first)}] :gray[{safe.escape(inbox.page_of(first.document, first.page))}]"
            )
            text = "\n".join(entry.text for entry in run[:20])
            st.text(text[:400] + "…" * (len(text) > 400))
            change = session.company_id(), [entry.id for entry in run], not first.released
            label = t("library.held.allow", count=len(run))
            st.toggle(
                label,
                first.released,
                key=f"allow.{first.id}.{first.released}",
                on_change=documents.release,
                args=change,
            )


def _search() -> None:
    hint, key = t("library.page.search_hint"), session.key("marketing.search")
    if query := st.text_input(t("library.page.search"), placeholder=hint, max_chars=300, key=key).strip():
        for hit in search(session.company_id(), [query], 3)[0]:
            st.markdown(f"{safe.escape(hit.text)}  \n:gray[{safe.escape(inbox.page_of(hit.document, hit.page))}]")


def _reason(entry: Entry) -> str:
    if entry.hold == "expired" and entry.until and entry.until > date.min:
        return t("library.held.ended", day=format_date(entry.until, "long", session.language()))
    return t(f"library.held.{entry.hold}")


def _part(total: int, size: int, name: str) -> slice:
    """Which stretch of a long list to show."""
    parts = -(-total // size)
    part = st.pagination(parts, key=session.key(f"marketing.part.{name}.{parts}")) if parts > 1 else 1
    return slice((part - 1) * size, part * size)
