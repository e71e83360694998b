"""A company's drafts, each with all its versions."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, func, select

from agents.core.database import reading, wipe_deleted, writing
from agents.core.locales import Problem
from agents.core.schema import Company
from agents.core.settings import now
from agents.marketing.schema import EmailVersion
from agents.marketing.state import Version


class Summary(NamedTuple):
    draft: str
    number: int
    change: str
    subject: str
    saved_at: datetime


_SUMMARY = EmailVersion.draft, EmailVersion.number, EmailVersion.change, EmailVersion.subject, EmailVersion.saved_at


def save(company_id: str, version: Version) -> Version:
    """Add it after its draft's last version, whichever one it was made from."""
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True) is None:
            raise Problem("core.companies.gone")
        last = session.scalar(select(func.max(EmailVersion.number)).filter_by(draft=version.draft))
        version = version.model_copy(update={"number": (last or 0) + 1})
        session.add(
            EmailVersion(
                company_id=company_id,
                draft=version.draft,
                number=version.number,
                change=version.change,
                subject=version.email.subject,
                saved_at=now(),
                content=version.model_dump_json(),
            )
        )
    return version


def listed(company_id: str) -> list[Summary]:
    """The last version of each draft, the newest first."""
    latest = select(func.max(EmailVersion.id)).filter_by(company_id=company_id).group_by(EmailVersion.draft)
    with reading() as session:
        rows = session.execute(select(*_SUMMARY).where(EmailVersion.id.in_(latest)).order_by(EmailVersion.id.desc()))
        return [Summary(*row) for row in rows]


def history(company_id: str, draft: str) -> list[Summary]:
    query = select(*_SUMMARY).filter_by(company_id=company_id, draft=draft).order_by(EmailVersion.number)
    with reading() as session:
        return [Summary(*row) for row in session.execute(query)]


def load(company_id: str, draft: str, number: int) -> Version:
    with reading() as session:
        content = session.scalar(
            select(EmailVersion.content).filter_by(company_id=company_id, draft=draft, number=number)
        )
    if content is None:
        raise Problem("marketing.problems.draft_gone")
    return Version.model_validate_json(content)


def remove(company_id: str, draft: str) -> None:
    with writing() as session:
        session.execute(delete(EmailVersion).filter_by(company_id=company_id, draft=draft))
    wipe_deleted()
