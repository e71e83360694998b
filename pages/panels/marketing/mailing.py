"""One draft for each recipient of a list."""

from hashlib import sha1

import streamlit as st

from agents.core import companies, tables
from agents.core.locales import LANGUAGES, Phrase
from agents.marketing import merge
from agents.marketing.merge import MergeColumns, MergeRow, RecipientList
from agents.marketing.state import Version
from pages.components import safe, session
from pages.components.session import language, t
from pages.panels.marketing import downloads

_PREVIEWED = 3


def show(version: Version) -> None:
    if not (file := _file(version.email.language)):
        return
    mark, lists, unread = _read(*file)
    for notice in unread:
        st.caption(safe.markdown(notice))
    number = 0
    if len(lists) > 1:
        names = [f"{at}. {one.table.sheet} ({len(one.table.rows)})" for at, one in enumerate(lists, 1)]
        number = names.index(st.selectbox(t("marketing.merge.table"), names, key=_key(f"{mark}.table")))
    columns = _columns(lists[number], f"{mark}.{number}")
    rows, left_out = lists[number].rows(columns, merge.fields_in(version.email))
    if left_out:
        st.warning(t("marketing.merge.left_out", count=len(left_out)), icon=":material/person_off:")
        with st.container(height=160 if len(left_out) > 6 else "content", border=False):
            st.text("\n".join(line.text(language()) for line in left_out))
    if rows:
        _previews(version, rows[:_PREVIEWED])
        downloads.merged_button(version, rows)


def _file(written_in: str) -> tuple[str, bytes] | None:
    """The uploaded list. It is kept in the session, so that it serves every draft."""

    def keep() -> None:
        file = st.session_state[_key("chooser")]
        st.session_state[_key("file")] = file and (file.name, file.getvalue())

    st.file_uploader(t("marketing.merge.upload"), list(tables.FILE_TYPES), key=_key("chooser"), on_change=keep)
    if not st.session_state.get(_key("file")) and st.button(
        t("marketing.merge.sample"), type="tertiary", icon=":material/science:"
    ):
        sample = companies.sample_folder(written_in if written_in in LANGUAGES else language()) / "recipients.csv"
        st.session_state[_key("file")] = sample.name, sample.read_bytes()
    kept: tuple[str, bytes] | None = st.session_state.get(_key("file"))
    return kept


def _read(name: str, data: bytes) -> tuple[str, list[RecipientList], list[Phrase]]:
    """The file's digest, its lists and what was left out of it. It is parsed once, and not at every click."""
    mark = sha1(data, usedforsecurity=False).hexdigest()[:12]
    if st.session_state.get(_key("read"), ("",))[0] != mark:
        st.session_state[_key("read")] = mark, *merge.read_lists(name, data)
    read: tuple[str, list[RecipientList], list[Phrase]] = st.session_state[_key("read")]
    return read


def _columns(recipients: RecipientList, mark: str) -> MergeColumns:
    chosen = []
    labels = "email", "name", "family_name", "salutation"
    for label, guess, place in zip(labels, recipients.guessed(), st.columns(len(labels)), strict=True):
        options = [*([] if label == "email" else [""]), *recipients.table.header]
        chosen.append(
            place.selectbox(
                t(f"marketing.merge.{label}"),
                options,
                options.index(guess),
                format_func=lambda heading: heading or t("marketing.merge.none"),
                key=_key(f"{mark}.{label}"),
                persist_state="session",
            )
        )
    return MergeColumns(*chosen)


def _previews(version: Version, rows: list[MergeRow]) -> None:
    st.markdown(f"**{t('marketing.merge.first')}**")
    for row in rows:
        email = merge.personalised(version.email, version.manner, row)
        with st.container(border=True, height=150):
            to = t("marketing.result.to", recipient=row.recipient.email)
            st.text(f"{to}\n{email.subject}\n\n{email.text}")


def _key(name: str) -> str:
    return session.key(f"marketing.merge.{name}")
