"""`glassdesk docs`: a company's documents."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from agents.core import companies, encoder
from agents.core.locales import DEFAULT_LANGUAGE, translate
from agents.core.tables import MAX_BYTES
from agents.library import documents
from agents.library.uploads import add_file
from glassdesk import console


@click.group()
def docs() -> None:
    """Add, list, remove and search a company's documents."""


@docs.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@console.company_option
@console.json_option
def add(files: tuple[Path, ...], company: str | None, as_json: bool) -> None:
    """Add files. A new name makes an empty company. If a file is refused, the others still go in."""
    encoder.preload()
    owner = companies.named(company, create=True)
    documents.check_own(owner)
    refused = []
    for file in files:
        with file.open("rb") as stream:
            result = add_file(owner.id, file.name, stream.read(MAX_BYTES + 1), _progress)
        message = result.message.text(DEFAULT_LANGUAGE)
        refused += [message] * (result.status == "refused")
        if as_json or result.status != "refused":
            console.show(as_json, {"document": result.name, "status": result.status, "message": message}, message)
    if refused:
        raise click.ClickException(" ".join(refused))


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
        documents.remove(company_id, name)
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


def _progress(done: int, total: int) -> None:
    if done and sys.stderr.isatty():
        print(f"{done / total:.0%}", end="\x1b[K\r", file=sys.stderr)
