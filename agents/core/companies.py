"""Companies. Everything that the agents store belongs to one, and is erased with it."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from agents.core.database import reading, wipe_deleted, writing
from agents.core.locales import DATA, DEFAULT_LANGUAGE, LANGUAGES, Problem, translate
from agents.core.schema import Company, Conversation, Seeded
from agents.core.settings import settings
from agents.core.text import fold

MAX_NAME = 80
_LAST_USED = "last-company"
GUEST_STAY = timedelta(hours=12)


def listed() -> list[Company]:
    """The samples, then the user's own companies by name. Guests' copies are private, and left out."""
    with reading() as session:
        found = list(session.scalars(select(Company).where(Company.expires_at.is_(None))))
    found += [sample(language) for language in set(LANGUAGES) - {company.sample for company in found}]
    return sorted(found, key=lambda company: (company.sample is None, company.sample, company.lookup))


def get(company_id: str) -> Company:
    with reading() as session:
        if company := session.get(Company, company_id):
            return company
    raise Problem("core.companies.gone")


def sample(language: str = DEFAULT_LANGUAGE) -> Company:
    name = _sample_name(language)
    return _find(fold(name)) or _add(name, fold(name), sample=language)


def guest(visitor: str, language: str) -> Company:
    """One visitor's private, temporary copy of the sample."""
    lookup = f"\tguest {visitor}"  # a folded name never holds a tab
    expires_at = datetime.now(UTC) + GUEST_STAY
    return _find(lookup) or _add(_sample_name(language), lookup, sample=language, expires_at=expires_at)


def named(name: str | None, *, create: bool = False) -> Company:
    """The company of that name, in any letter case; with no name, the English sample."""
    if name is None:
        return sample()
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Problem("core.companies.bad_name", limit=MAX_NAME)
    for language in LANGUAGES:
        if fold(name) == fold(_sample_name(language)):
            return sample(language)
    if company := _find(fold(name)):
        return company
    if not create:
        raise Problem("core.companies.unknown", name=name, known=", ".join(company.name for company in listed()))
    return _add(name, fold(name))


def free_name(wanted: str) -> str:
    """The name, with a number after it if a company has it already."""
    wanted = " ".join("".join(filter(str.isprintable, wanted)).split())[: MAX_NAME - 6].strip()
    taken = {company.lookup for company in listed()}
    names = (f"{wanted} ({number})" if number > 1 else wanted for number in itertools.count(1))
    return next(name for name in names if fold(name) not in taken)


def rename(company_id: str, name: str) -> None:
    with writing() as session:
        session.execute(update(Company).filter_by(id=company_id).values(name=name, lookup=fold(name)))


def remember(company: Company) -> None:
    """Make it the one that the app's plain address opens. A sample is not remembered: it follows the language."""
    with suppress(OSError):  # a full disk must not keep the app from opening
        (settings().home / _LAST_USED).write_text("" if company.sample else company.id)


def last_used() -> str:
    """The id of the user's own company that was open last, if one was."""
    file = settings().home / _LAST_USED
    return file.read_text(errors="replace") if file.is_file() else ""


def sample_folder(language: str) -> Path:
    return DATA / "samples" / language


def seed_once(company_id: str, part: str, fill: Callable[[Session, str], None]) -> None:
    """Have `fill(session, language)` add one agent's sample data, the first time that a sample company needs it."""
    with reading() as session:
        company = session.get(Company, company_id)
        mark = session.get(Seeded, (company_id, part))
    if company is None or company.sample is None or mark:
        return
    with writing() as session:
        session.get(Company, company_id, with_for_update=True)  # others wait here, then find the mark
        if session.get(Seeded, (company_id, part)) is None:
            session.add(Seeded(company_id=company_id, part=part))
            fill(session, company.sample)


def set_approved_hosts(company_id: str, hosts: list[str]) -> None:
    with writing() as session:
        session.execute(update(Company).filter_by(id=company_id).values(approved_hosts=hosts))


def expired() -> list[str]:
    with reading() as session:
        return list(session.scalars(select(Company.id).where(Company.expires_at < datetime.now(UTC))))


def erase(company_id: str) -> None:
    """Delete a company with its rows and conversations. An erased sample comes back fresh when next asked for."""
    from agents.core.conversations import checkpointer

    with reading() as session:
        threads = list(session.scalars(select(Conversation.thread_id).where(Conversation.company_id == company_id)))
    for thread in threads:
        checkpointer().delete_thread(thread)
    with writing() as session:
        session.execute(delete(Company).where(Company.id == company_id))
    wipe_deleted()


def _sample_name(language: str) -> str:
    return translate("core.companies.sample", language)


def _find(lookup: str) -> Company | None:
    with reading() as session:
        return session.scalar(select(Company).where(Company.lookup == lookup))


def _add(name: str, lookup: str, **columns: object) -> Company:
    try:
        with writing() as session:
            session.add(company := Company(id=uuid4().hex, name=name, lookup=lookup, **columns))
    except IntegrityError:  # another process was first
        if (other := _find(lookup)) is None:
            raise
        return other
    return company
