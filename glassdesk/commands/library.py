"""`glassdesk docs`: a company's documents."""

import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from agents.core import companies, encoder
from agents.core.locales import DEFAULT_LANGUAGE, translate
from agents.core.tables import MAX_BYTES
from agents.library import documents
from agents.library.web import DEFAULT_PAGES, MAX_PAGES
from agents.profile import store
from agents.profile.state import File, ReadingContext, SiteAddress
from glassdesk import console


@click.group()
def docs() -> None:
    """Add, list, remove and search a company's documents."""


@docs.command()
@click.argument("sources", nargs=-1, required=True)
@click.option("--pages", default=DEFAULT_PAGES, type=click.IntRange(1, MAX_PAGES), help="The most pages of a site.")
@console.company_option
@console.json_option
def add(sources: tuple[str, ...], pages: int, company: str | None, as_json: bool) -> None:
    """Add files and web addresses. A new name makes an empty company. If one is refused, the others still go in."""
    given = [_source(text, pages) for text in sources]
    encoder.preload()
    from agents.core.runs import Run
    from agents.profile.graph import AGENT

    owner = companies.named(company, create=True)
    documents.check_own(owner)
    context = console.context(ReadingContext, owner.id, local=True)
    state = Run(AGENT, {"sources": given}, context, title=", ".join(map(documents.clean_name, sources))).execute().state
    changes = [change.text(DEFAULT_LANGUAGE) for change in state["changes"]]
    refused = []
    for result in state["results"]:
        message, left_out = (
            result.message.text(DEFAULT_LANGUAGE),
            [one.text(DEFAULT_LANGUAGE) for one in result.left_out],
        )
        changed = changes if result.status == "replaced" else []
        refused += [message] * (result.status == "refused")
        if as_json or result.status != "refused":
            record = {"document": result.name, "status": result.status, "message": message}
            console.show(
                as_json,
                record | {"left_out": left_out, "changes": changed},
                "\n  ".join([message, *left_out, *changed]),
            )
    if refused:
        raise click.ClickException(" ".join(refused))


def _source(text: str, pages: int) -> File | SiteAddress:
    """An address has its scheme or its `www`, so that a mistyped file name is never looked up on the web."""
    if re.match(r"https?://|www\.", text, re.IGNORECASE) and not Path(text).is_file():
        return SiteAddress(text, pages)
    if not (file := Path(text)).is_file():
        raise click.BadParameter(f"There is no file {text}. A web address begins with https://.")

    def read() -> bytes:
        with file.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)

    return File(file.name, read)


@docs.command("list")
@console.company_option
@console.json_option
def list_(company: str | None, as_json: bool) -> None:
    """List the documents, and what is held back of each."""
    company_id = companies.named(company).id
    held = [entry for entry in documents.opened(company_id).entries if not entry.usable]
    for document in documents.listed(company_id):
        own = [{"reason": entry.hold, "text": entry.text} for entry in held if entry.document == document.name]
        record = {"document": document.name, "status": "ready", "pages": document.pages, "held_back": own}
        note = f"  ({translate('library.held.count', DEFAULT_LANGUAGE, count=len(own))})" if own else ""
        console.show(as_json, record, document.name + note)


@docs.command()
@click.argument("names", nargs=-1, required=True)
@console.company_option
@console.json_option
def remove(names: tuple[str, ...], company: str | None, as_json: bool) -> None:
    """Remove documents by their file names."""
    company_id = companies.named(company).id
    for name in map(documents.clean_name, names):
        store.remove_source(company_id, name)
        removed = translate("library.status.removed", DEFAULT_LANGUAGE, name=name)
        console.show(as_json, {"document": name, "status": "removed"}, removed)


@docs.command()
@click.option("--limit", default=4, type=click.IntRange(1, 100), help="Passages for each query.")
@console.company_option
@console.json_option
def search(limit: int, company: str | None, as_json: bool) -> None:
    """Find passages for each query on standard input."""
    encoder.preload()
    from agents.library.search import search

    company_id = companies.named(company).id
    for queries in _batches(console.input_lines()):
        for query, hits in zip(queries, search(company_id, queries, limit), strict=True):
            found = [{"document": hit.document, "page": hit.page, "text": hit.text} for hit in hits]
            lines = [f"  {hit.document}{f', page {hit.page}' if hit.page else ''}: {hit.text}" for hit in hits]
            console.show(as_json, {"query": query, "hits": found}, "\n".join([query, *lines]))


def _batches(lines: Iterator[str]) -> Iterator[list[str]]:
    """A person at the keyboard is answered line by line, and a file many lines at once."""
    while batch := list(islice(lines, 1 if sys.stdin.isatty() else 256)):
        yield batch
