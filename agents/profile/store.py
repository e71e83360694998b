"""Loads a company's profile, and stores the owner's edits and answers."""

import threading
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha1
from typing import Any, TypeVar

from cachetools import LRUCache
from sqlalchemy import delete, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from agents.core import companies, history
from agents.core.database import reading, wipe_deleted, writing
from agents.core.locales import Problem
from agents.core.schema import Company
from agents.core.settings import now
from agents.library import documents, index, questions, shelf
from agents.library.schema import Document
from agents.profile.assembly import assembled
from agents.profile.records import KINDS, AnyRecord, Author, Business, Findings, Profile, with_id
from agents.profile.schema import Decision, StoredFindings

T = TypeVar("T")
_profiles: LRUCache[str, Profile] = LRUCache(shelf.KEPT_SHELVES)
_lock = threading.Lock()
_NOT_EDITABLE = {"id", "source", "sources", "status", "author"}


def load(company_id: str) -> Profile:
    """The profile as it stands now, whichever process changed it last."""
    sources = documents.listed(company_id)
    revision = _revision(company_id, sources)
    with _lock:
        profile = _profiles.get(company_id)
    if profile is None or profile.revision != revision:
        profile = _build(company_id, sources)
        with _lock:
            _profiles[company_id] = profile
    return profile


def shelf_of(profile: Profile) -> shelf.Shelf:
    """The passages behind a profile."""
    return derived(profile, _opened)


def derived(profile: Profile, build: Callable[[Profile], T]) -> T:
    """`build(profile)`, cached for as long as the profile is."""
    if build not in profile.derived:
        profile.derived[build] = build(profile)
    made: T = profile.derived[build]
    return made


def save(company_id: str, *records: AnyRecord) -> list[AnyRecord]:
    """Store the owner's version of these records, and return them with their ids.

    Only the fields that differ from the profile's override later readings. A record saved unchanged becomes confirmed,
    and one whose status is `hidden` is hidden.
    """
    profile = load(company_id)
    current = {record.id: record for record in (*profile.records, *profile.withheld)}
    saved: list[AnyRecord] = []
    with writing() as session:
        earlier = _locked_decisions(session, company_id)
        for given in records:
            record = given if given.id else with_id(given)
            if (old := current.get(record.id)) is None:
                record, fields = record.model_copy(update={"author": "owner"}), set(type(record).model_fields)
            else:
                named = set(type(record).model_fields) if given.id else given.model_fields_set
                fields = {name for name in named - _NOT_EDITABLE if getattr(record, name) != getattr(old, name)}
                record = old.model_copy(update={name: getattr(record, name) for name in fields})
            fields = (fields | set(earlier.get(record.id, ()))) - _NOT_EDITABLE
            status = "hidden" if given.status == "hidden" else "edited" if fields else "confirmed"
            saved.append(record := record.model_copy(update={"status": status}))
            earlier[record.id] = [*fields, "status"]
        kinds = {kind: name for name, kind in KINDS.items()}
        rows = {one.id: (kinds[type(one)], one.model_dump(mode="json"), earlier[one.id]) for one in saved}
        _replace_decisions(session, company_id, rows)
    return saved


def save_business(company_id: str, **changes: Any) -> None:
    business = Business.model_validate(dict(load(company_id).business) | changes | {"sources": {}})
    with writing() as session:
        fields = {*_locked_decisions(session, company_id).get("business", ()), *changes}
        value = business.model_dump(mode="json", include=fields)
        _replace_decisions(session, company_id, {"business": ("business", value, sorted(fields))})


def settle(company_id: str, doubt_id: str, choice: str) -> None:
    if questions.settle(company_id, doubt_id, choice):
        return
    with writing() as session:
        _locked_decisions(session, company_id)
        _replace_decisions(session, company_id, {doubt_id: ("doubt", {"choice": choice}, [])})


def revert(company_id: str, *subjects: str) -> None:
    """Undo the owner's decisions: a found record returns to what its source says, and an added one is deleted."""
    with writing() as session:
        _delete_decisions(session, company_id, list(subjects))
    wipe_deleted()


def remove_source(company_id: str, name: str) -> None:
    """Remove a document with its records, those that the owner has edited too, unless another source has them."""
    documents.remove(company_id, name)
    index.drop(company_id)
    history.erase_details(company_id, name)
    profile = load(company_id)
    with reading() as session:
        decisions = session.scalars(select(Decision).filter_by(company_id=company_id)).all()
    remaining = {document.name for document in documents.listed(company_id)} | {""}
    sourced = {record.id for record in (*profile.records, *profile.withheld) if record.source.document in remaining}
    revert(company_id, *(one.subject for one in decisions if one.kind in KINDS and one.subject not in sourced))


def save_findings(document: Document, findings: Findings, author: Author) -> None:
    """Store what one engine found in a source, in place of what it found before."""
    with suppress(IntegrityError), writing() as session:  # the document may have been removed meanwhile
        session.get(Document, document.id, with_for_update=True)
        session.execute(delete(StoredFindings).filter_by(document_id=document.id, author=author))
        records = findings.model_dump_json(exclude_defaults=True)
        session.add(StoredFindings(document_id=document.id, author=author, revision=document.revision, records=records))


def forget(company_id: str) -> None:
    with _lock:
        _profiles.pop(company_id, None)


def _opened(profile: Profile) -> shelf.Shelf:
    return documents.opened(profile.company_id)


def _revision(company_id: str, sources: list[Document]) -> str:
    found = select(func.max(StoredFindings.id)).join(Document).where(Document.company_id == company_id)
    query = select(func.count(), func.max(Decision.id), found.scalar_subquery())
    with reading() as session:
        versions = tuple(session.execute(query.where(Decision.company_id == company_id)).one())
    state = now().date(), versions, [(document.id, document.revision, document.digest) for document in sources]
    return sha1(repr(state).encode(), usedforsecurity=False).hexdigest()


def _build(company_id: str, sources: list[Document]) -> Profile:
    opened = shelf.of(company_id, sources)
    fresh = _find_what_is_missing(opened, sources)
    revision = _revision(company_id, sources)  # before the rows are read, so that a change meanwhile is noticed
    query = select(StoredFindings.document_id, StoredFindings.author, StoredFindings.records).join(Document)
    query = query.where(Document.company_id == company_id).order_by(Document.name, StoredFindings.author)
    with reading() as session:
        found = [
            fresh.get((document_id, author)) or Findings.model_validate_json(records)
            for document_id, author, records in session.execute(query)
        ]
        decisions = session.scalars(select(Decision).filter_by(company_id=company_id).order_by(Decision.id)).all()
    return assembled(companies.get(company_id).name, revision, opened, found, decisions, now().date())


def _find_what_is_missing(opened: shelf.Shelf, sources: list[Document]) -> dict[tuple[int, str], Findings]:
    """Find the records of sources that have none stored yet, or that have changed since."""
    query = select(StoredFindings.document_id, StoredFindings.revision).filter_by(author="builtin").join(Document)
    with reading() as session:
        done = set(session.execute(query.where(Document.company_id == opened.company_id)))
    if not (missing := [document for document in sources if (document.id, document.revision) not in done]):
        return {}
    from agents.profile.finding.source import findings_in  # slow to import, and most runs need none of it

    entries: dict[str, list[shelf.Entry]] = {}
    for entry in opened.entries:
        if entry.usable or entry.hold == "expired":  # which offers have expired is settled day by day
            entries.setdefault(entry.document, []).append(entry)
    fresh = {}
    for document in missing:
        fresh[document.id, "builtin"] = findings_in(document.details, entries.get(document.name, []), opened.vectors)
        save_findings(document, fresh[document.id, "builtin"], "builtin")
    return fresh


def _locked_decisions(session: Session, company_id: str) -> dict[str, list[str]]:
    """Lock the company against other writers, and return the fields that the owner has set, by subject."""
    if session.get(Company, company_id, with_for_update=True) is None:
        raise Problem("core.companies.gone")
    query = select(Decision.subject, Decision.fields).filter_by(company_id=company_id)
    return dict(session.execute(query).all())


def _replace_decisions(
    session: Session, company_id: str, rows: dict[str, tuple[str, dict[str, Any], list[str]]]
) -> None:
    _delete_decisions(session, company_id, list(rows))
    session.add_all(
        Decision(company_id=company_id, subject=subject, kind=kind, value=value, fields=fields)
        for subject, (kind, value, fields) in rows.items()
    )


def _delete_decisions(session: Session, company_id: str, subjects: list[str]) -> None:
    for start in range(0, len(subjects), 5000):  # a statement holds only so many values
        some = Decision.subject.in_(subjects[start : start + 5000])
        session.execute(delete(Decision).where(Decision.company_id == company_id, some))
