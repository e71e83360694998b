"""Stored audits: which can be compared, and how long each is kept."""

import zlib

from pydantic import TypeAdapter
from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from agents.core.database import reading, writing
from agents.core.locales import Problem
from agents.crawler import urls
from agents.seo import changes, demo
from agents.seo.report import Report
from agents.seo.schema import Audit

KEPT = {"audit": 24, "question": 5, "interrupted": 5}  # of one subject and coverage
KEPT_FOR_A_COMPANY = 200
_REPORT = TypeAdapter(Report)


def record(company_id: str, report: Report, *, asked_for: bool = True) -> None:
    """Set the report's changes since the last comparable audit, and store it. A report with no score is dropped.

    A crawl that was not `asked_for` as an audit, but made to answer a question, never displaces an audit.
    """
    if report.score is None:
        return
    kind = "interrupted" if report.is_interrupted else "audit" if asked_for else "question"
    own, audits_first = Audit.company_id == company_id, (Audit.kind != "audit", Audit.id.desc())
    audit = Audit(company_id=company_id, subject=_subject(report), kind=kind, coverage=_coverage(report))
    alike = own & (Audit.subject == audit.subject) & (Audit.coverage == audit.coverage)
    with reading() as session:
        baseline = select(Audit.report).where(alike, Audit.kind != "interrupted").order_by(*audits_first)
        last = session.scalar(baseline.limit(1))
    if last and not report.is_interrupted:
        report.changes = changes.between(_unpack(last), report)
    audit.url, audit.made_at, audit.score, audit.pages = report.url, report.made_at, report.score, report.pages
    audit.report = zlib.compress(_REPORT.dump_json(report), 1)
    try:
        with writing() as session:
            session.add(audit)
            session.flush()
            for among, kept in (alike & (Audit.kind == kind), KEPT[kind]), (own, KEPT_FOR_A_COMPANY):
                old = select(Audit.id).where(among).order_by(*audits_first).offset(kept)
                session.execute(delete(Audit).where(Audit.id.in_(old)))
    except IntegrityError:
        raise Problem("core.companies.gone") from None


def recent(company_id: str) -> list[Audit]:
    """Newest first, without their reports."""
    with reading() as session:
        return list(session.scalars(select(Audit).filter_by(company_id=company_id).order_by(Audit.id.desc())))


def last_site(company_id: str) -> str:
    """The home page of the last site that was audited, other than the demo's; empty if there is none."""
    return next((urls.home(one.url) for one in recent(company_id) if one.kind == "audit" and not is_demo(one)), "")


def is_demo(audit: Audit) -> bool:
    return audit.subject.startswith("demo ")


def series(company_id: str, report: Report) -> list[Audit]:
    """The audits whose scores can be set beside this report's, the oldest first."""
    alike = _subject(report), _coverage(report)
    stored = reversed(recent(company_id))
    return [audit for audit in stored if (audit.subject, audit.coverage) == alike and audit.kind != "interrupted"]


def load(company_id: str, audit_id: int) -> Report | None:
    with reading() as session:
        packed = session.scalar(select(Audit.report).filter_by(company_id=company_id, id=audit_id))
    return _unpack(packed) if packed else None


def _subject(report: Report) -> str:
    site = demo.name_of(report.url) or urls.host(report.url).removeprefix("www.")
    return site + urls.path(report.url) if report.single_page else site


def _coverage(report: Report) -> str:
    limit = next((gap.values["count"] for gap in report.gaps if gap.key == "seo.gaps.pages"), "all")
    return f"{limit} pages" + ("" if "link-external-broken" in report.not_checked else ", outside links")


def _unpack(packed: bytes) -> Report:
    return _REPORT.validate_json(zlib.decompress(packed))
