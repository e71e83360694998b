"""The download buttons. A file is made at the click, as another tab may have changed the email's sources.

A click must not run the page again (`on_click="ignore"`). If the page is still being drawn, Streamlit ends that run
and discards the button's function before the browser has asked for the file, and the click is lost.
"""

from collections.abc import Callable, Sequence

import streamlit as st

from agents.core.locales import Problem
from agents.marketing import export, merge, review
from agents.marketing.recipients import recipient_of
from agents.marketing.state import Email, Version
from pages.components import session
from pages.components.session import t


def email_button(version: Version, *, disabled: bool) -> None:
    recipient = recipient_of(version.brief.recipient)
    st.download_button(
        t("marketing.actions.download"),
        _if_current(version, lambda email: export.eml(email, recipient), export.notice_eml),
        export.file_name(version.email.subject),
        "message/rfc822",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        disabled=disabled,
    )


def merged_button(version: Version, rows: Sequence[merge.MergeRow]) -> None:
    st.download_button(
        t("marketing.merge.download", count=len(rows)),
        _if_current(version, lambda email: merge.zipped(email, version.manner, rows), export.notice_zip),
        "emails.zip",
        "application/zip",
        on_click="ignore",
        icon=":material/folder_zip:",
    )


def _if_current(
    version: Version, write: Callable[[Email], bytes], explain: Callable[[str], bytes]
) -> Callable[[], bytes]:
    """Streamlit shows no reason for a download that fails, so an outdated email's file holds the reason instead."""
    company_id, language = session.company_id(), session.language()

    def file() -> bytes:
        try:
            return write(review.still_current(company_id, version))
        except Problem as problem:
            return explain(problem.phrase.text(language))

    return file
