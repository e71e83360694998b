"""Adds, lists and removes a company's documents."""

from dataclasses import asdict
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from agents.core import companies
from agents.core.database import reading, wipe_deleted, writing
from agents.core.language import detect
from agents.core.locales import Phrase, Problem
from agents.core.schema import Company
from agents.core.settings import now
from agents.library import shelf
from agents.library.file_names import clean_name as clean_name
from agents.library.file_names import is_numbered_copy, numbered
from agents.library.progress import Progress
from agents.library.schema import Document, Passage

if TYPE_CHECKING:  # the readers are slow to import, and search needs none
    from agents.library.parsed import ParsedSource

Status = Literal["added", "replaced", "unchanged"]


class _Prepared(NamedTuple):
    document: dict[str, Any]
    passages: list[dict[str, Any]]


def add(company_id: str, name: str, data: bytes, progress: Progress = lambda *_: None) -> Status:
    """Add a file, whole or not at all. It replaces one of its name, unless that lists other products."""
    from agents.library.readers import read

    check_own(companies.get(company_id))
    name = clean_name(name)
    if holding(company_id, name, data):
        return "unchanged"
    found = read(name, data, progress)
    return _add_or_replace(company_id, _name_for(company_id, name, found), found, sha256(data).hexdigest(), progress)


def add_parsed(
    company_id: str, name: str, found: "ParsedSource", *, url: str = "", progress: Progress = lambda *_: None
) -> Status:
    """Add what was read elsewhere, such as a site, whole or not at all: `progress` may raise to stop it."""
    from agents.library.readers import with_rows

    check_own(companies.get(company_id))
    digest = sha256(repr(found).encode()).hexdigest()
    if any((document.name, document.digest) == (name, digest) for document in listed(company_id)):
        return "unchanged"
    return _add_or_replace(company_id, name, with_rows(name, found), digest, progress, url)


def holding(company_id: str, name: str, data: bytes) -> Document | None:
    """The stored document that has this file's name and content."""
    digest = sha256(data).hexdigest()
    return next((one for one in _with_same_name(company_id, clean_name(name)) if one.digest == digest), None)


def preview(name: str, data: bytes) -> tuple[list[shelf.Entry], list[Phrase]]:
    """A file's passages as the library would have them, and what it would leave out. Nothing is encoded or stored."""
    from agents.library.passages import kept_columns, without_vectors
    from agents.library.readers import read

    found = read(name := clean_name(name), data)
    rows = without_vectors(name, found.blocks, now().date())
    language = _language(rows)
    entries = [shelf.Entry(at, name, language, released=False, **row) for at, row in enumerate(rows)]
    return entries, [*found.left_out, *kept_columns(rows)]


def takes_documents(company: Company) -> bool:
    """The samples are never mixed with the user's own. A guest's private copy is theirs to fill."""
    return company.sample is None or company.expires_at is not None


def check_own(company: Company) -> None:
    if not takes_documents(company):
        raise Problem("library.refused.sample", name=company.name)


def listed(company_id: str) -> list[Document]:
    """By name. A sample company gets its documents the first time that they are asked for."""
    if not (found := _stored(company_id)):
        _seed_sample(company_id)
    elif earlier := [document.id for document in found if not document.screened]:
        from agents.library.upgrade import screen

        for document_id in earlier:
            screen(document_id)
    else:
        return found
    return _stored(company_id)


def opened(company_id: str) -> shelf.Shelf:
    """The library as it stands now, whichever process changed it last."""
    return shelf.of(company_id, listed(company_id))


def remove(company_id: str, name: str) -> None:
    listed(company_id)
    with writing() as session:
        query = delete(Document).filter_by(company_id=company_id, name=clean_name(name)).returning(Document.id)
        if session.scalar(query) is None:
            raise Problem("library.refused.unknown", name=name)
    _wipe_removed(company_id)


def release(company_id: str, passage_ids: list[int], released: bool = True) -> None:
    """Allow passages that are held back, or withdraw that permission."""
    own = select(Document.id).filter_by(company_id=company_id)
    with writing() as session:
        for some in (passage_ids[start : start + 5000] for start in range(0, len(passage_ids), 5000)):
            session.execute(
                update(Passage).where(Passage.id.in_(some), Passage.document_id.in_(own)).values(released=released)
            )
        session.execute(update(Document).filter_by(company_id=company_id).values(revision=Document.revision + 1))


def _stored(company_id: str) -> list[Document]:
    with reading() as session:
        return list(session.scalars(select(Document).filter_by(company_id=company_id).order_by(Document.name)))


def _with_same_name(company_id: str, name: str) -> list[Document]:
    return [one for one in listed(company_id) if one.name == name or is_numbered_copy(one.name, name)]


def _name_for(company_id: str, name: str, found: "ParsedSource") -> str:
    """The name of the stored file that shares most of its products, or a new one: two shops may have a prices.csv."""
    namesakes = _with_same_name(company_id, name)
    products = {block.cells[0][1].casefold() for block in found.blocks if block.cells}
    if not products or name not in (one.name for one in namesakes):
        return name
    shared = {}
    with reading() as session:
        for one in sorted(namesakes, key=lambda one: one.name != name):
            rows = session.scalars(select(Passage.cells).filter_by(document_id=one.id, kind="row")).all()
            if not rows and one.name == name:
                return name
            shared[one.name] = len(products & {cells[0][1].casefold() for cells in rows})
    return max(shared, key=shared.__getitem__) if any(shared.values()) else numbered(name, shared)


def _add_or_replace(
    company_id: str, name: str, found: "ParsedSource", digest: str, progress: Progress, url: str = ""
) -> Status:
    """The owner's decisions on the document that it replaces, and the passages that they allowed, carry over."""
    decisions = next((one.decisions for one in _stored(company_id) if one.name == name), {})
    prepared = _prepare(name, found, digest, progress, decisions)
    prepared.document["url"] = url
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True) is None:  # two uploads of one name take turns
            raise Problem("core.companies.gone")
        old = session.scalar(select(Document.id).filter_by(company_id=company_id, name=name))
        allowed = set(session.scalars(select(Passage.text).filter_by(document_id=old, released=True))) if old else ()
        for passage in prepared.passages:
            passage["released"] = passage["text"] in allowed
        session.execute(delete(Document).filter_by(id=old))
        _hold_copies_if_marked(session, company_id, name, digest)
        _store(session, company_id, prepared)
    if old:
        _wipe_removed(company_id)
    return "replaced" if old else "added"


def _hold_copies_if_marked(session: Session, company_id: str, name: str, digest: str) -> None:
    """A file that comes again as "CONFIDENTIAL prices.csv" is confidential under its first name too."""
    from agents.library.marks import is_marked_name

    if is_marked_name(name):
        for copy in session.scalars(select(Document).filter_by(company_id=company_id, digest=digest)).all():
            session.execute(update(Passage).filter_by(document_id=copy.id).values(hold="internal", released=False))
            copy.revision += 1


def _prepare(name: str, found: "ParsedSource", digest: str, progress: Progress, decisions: dict[str, str]) -> _Prepared:
    from agents.library.passages import kept_columns, passages_of

    passages, unsure_dates = passages_of(name, found.blocks, now().date(), progress, decisions)
    document = {
        "name": name,
        "digest": digest,
        "language": _language(passages),
        "pages": found.pages,
        "scanned": found.scanned,
        "details": found.details,
        "left_out": [asdict(cause) for cause in (*found.left_out, *kept_columns(passages, decisions))],
        "unsure_dates": unsure_dates,
        "decisions": decisions,
    }
    return _Prepared(document, passages)


def _language(passages: list[dict[str, Any]]) -> str:
    """The document's language. Rows count by their values, as a shop's export always has English headings."""
    spread = passages[:: max(len(passages) // 12, 1)]
    return detect(" ".join((" ".join(value for _, value in one["cells"]) or one["text"])[:200] for one in spread))


def _seed_sample(company_id: str) -> None:
    with reading() as session:
        language = session.scalar(select(Company.sample).filter_by(id=company_id))
    if language:
        samples = _samples(language)  # encoded before the database is locked

        def fill(session: Session, _: str) -> None:
            for prepared in samples:
                _store(session, company_id, prepared)

        companies.seed_once(company_id, "library", fill)


@cache
def _samples(language: str) -> list[_Prepared]:
    from agents.library.readers import read

    files = sorted((companies.sample_folder(language) / "documents").iterdir())
    contents = {clean_name(file.name): file.read_bytes() for file in files}
    return [
        _prepare(name, read(name, data), sha256(data).hexdigest(), lambda *_: None, {})
        for name, data in contents.items()
    ]


def _store(session: Session, company_id: str, prepared: _Prepared) -> None:
    session.add(document := Document(company_id=company_id, added_at=now(), **prepared.document))
    session.flush()
    rows = [passage | {"document_id": document.id} for passage in prepared.passages]
    session.execute(insert(Passage).execution_options(render_nulls=True), rows)


def _wipe_removed(company_id: str) -> None:
    shelf.forget(company_id)
    wipe_deleted()
