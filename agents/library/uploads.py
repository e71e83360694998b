"""Adds a file or a site to the library, and says what came of it. A refusal is a result too, and changes nothing."""

import logging
from dataclasses import dataclass

from agents.core import companies
from agents.core.context import Context
from agents.core.events import Progress
from agents.core.locales import Phrase, Problem, phrase
from agents.crawler import urls
from agents.library import documents, progress

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    name: str
    status: str  # added, replaced, unchanged or refused
    message: Phrase
    left_out: tuple[Phrase, ...] = ()

    @property
    def is_new(self) -> bool:
        return self.status in ("added", "replaced")


def add_file(name: str, data: bytes, context: Context) -> Result:
    name = documents.clean_name(name)
    try:
        status = documents.add(context.company_id, name, data, _progress(name, context))
    except Problem as problem:
        return Result(name, "refused", problem.phrase)
    except Exception:  # the readers meet files that nobody foresaw
        log.exception("A file could not be read")
        return Result(name, "refused", phrase("core.tables.damaged", name=name))
    if not (stored := documents.holding(context.company_id, name, data)):  # removed meanwhile
        return Result(name, status, phrase(f"library.status.{status}", name=name))
    message = phrase(f"library.status.{status}", name=stored.name)
    if status == "added" and stored.name != name:
        message = phrase("library.status.renamed", name=name, stored=stored.name)
    if scanned := stored.scanned:
        pages = ", ".join(map(str, scanned[:12])) + "…" * (len(scanned) > 12)
        message = phrase("library.status.partly_scanned", result=message, count=len(scanned), pages=pages)
    return Result(stored.name, status, message, tuple(Phrase(**cause) for cause in stored.left_out))


def add_site(address: str, pages: int, context: Context, *, local: bool) -> Result:
    """`local` lets the address be on this machine or its network."""
    from agents.library.web.site import read_site  # slow to import, and files need none of it

    try:
        name = site_name(address)
        documents.check_own(companies.get(context.company_id))
        found = read_site(address, context, pages=pages, local=local)
        url = urls.typed(address)[0] if "://" in address else address.strip()
        status = documents.add_parsed(context.company_id, name, found, url=url, progress=_progress(name, context))
    except Problem as problem:
        return Result(address, "refused", problem.phrase)
    return Result(
        name, status, phrase(f"library.status.site_{status}", name=name, count=found.pages or 0), tuple(found.left_out)
    )


def site_name(address: str) -> str:
    """What the library calls a site, however its address is typed."""
    return urls.host(urls.typed(address)[0]).removeprefix("www.")


def _progress(name: str, context: Context) -> progress.Progress:
    def report(done: int, total: int) -> None:
        context.check_stop()
        context.emit(Progress(phrase=phrase("library.status.reading", name=name), fraction=done / max(total, 1)))

    return report
