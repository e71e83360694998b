"""The download buttons. A file is made at the click, as another tab may have changed the email's sources."""

from collections.abc import Callable, Sequence

from agents.core.locales import Problem
from agents.marketing import export, merge, review
from agents.marketing.recipients import recipient_of
from agents.marketing.state import Email, Version
from pages.components import deferred, session
from pages.components.session import t


def email_button(version: Version, *, disabled: bool) -> None:
    recipient = recipient_of(version.brief.recipient)
    deferred.download_button(
        t("marketing.actions.download"),
        _if_current(version, lambda email: export.eml(email, recipient), export.notice_eml),
        export.file_name(version.email.subject),
        type="primary",
        icon=":material/download:",
        disabled=disabled,
    )


def merged_button(version: Version, rows: Sequence[merge.MergeRow]) -> None:
    deferred.download_button(
        t("marketing.merge.download", count=len(rows)),
        _if_current(version, lambda email: merge.zipped(email, version.manner, rows), export.notice_zip),
        "emails.zip",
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
