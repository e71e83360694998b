"""`glassdesk triage` and `glassdesk teach`."""

from dataclasses import replace
from pathlib import Path

import click

from agents.core import companies, encoder, tables
from agents.core.context import Context
from agents.core.locales import DEFAULT_LANGUAGE, Problem, phrase
from agents.core.tables import Table
from agents.sentiment.mail import export, sheets
from agents.sentiment.mail.columns import headings
from agents.sentiment.mail.export import ExportedRow, ExportedSheet
from agents.sentiment.mail.sheets import MessageRow, MessageSheet
from agents.sentiment.state import Message, Sentiment, State, Triaged
from glassdesk import console

_FILE = click.Path(dir_okay=False, path_type=Path)
_column_option = click.option("--column", metavar="NAME", help="The column of messages. Guessed by default.")


@click.command()
@click.argument("file", type=_FILE)
@_column_option
@click.option("--header/--no-header", default=None, help="Whether the first row holds headings. Guessed by default.")
@click.option("--output", type=_FILE, help="Also write the rows with their results, as .xlsx, .csv or .tsv.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="A message read with less confidence goes to review. The company's own by default, at first 0.6.",
)
@console.company_option
@console.json_option
def triage(
    file: Path,
    column: str | None,
    header: bool | None,
    output: Path | None,
    threshold: float | None,
    company: str | None,
    as_json: bool,
) -> None:
    """Route each message of a spreadsheet, an .eml or an .mbox file, and draft its reply."""
    if output:
        _check_output(output, file)
    encoder.preload()
    from agents.sentiment import analysis, graph  # slow to import, and `teach` needs neither

    owner = companies.named(company)
    given = _sheets(file, column, header, owner.name)
    messages = [message for sheet in given for message in sheet.messages]
    context = console.context(Context, owner.id, language=owner.sample or DEFAULT_LANGUAGE)
    if calls := analysis.calls_needed(messages, context):
        click.echo(f"Model calls needed: {calls}.", err=True)
    state = State(messages=messages) if threshold is None else State(messages=messages, threshold=threshold)
    results = graph.triage(state, context, file.name).execute().state["results"]
    if output:
        output.write_bytes(export.write(output.name, [_exported(sheet, results) for sheet in given], DEFAULT_LANGUAGE))
    for row in (row for sheet in given for row in sheet.rows):
        if row.message:
            result = results[row.message]
            console.show(as_json, _record(row, row.message, result), "" if as_json else _line(row.message, result))


@click.command()
@click.argument("file", type=_FILE)
@_column_option
@click.option("--labels", metavar="NAME", help="The column of stars, or of positive, neutral and negative.")
@console.company_option
@console.json_option
def teach(file: Path, column: str | None, labels: str | None, company: str | None, as_json: bool) -> None:
    """Adapt the classifier to a company, from its own messages with stars or labels."""
    encoder.preload()
    from agents.sentiment.learning import lessons, teaching

    found: dict[Message, Sentiment] = {}
    skipped = 0
    given = _sheets(file, column, None, company or "", labels)
    places = [(sheet, _find(sheet.table, labels) if labels else lessons.label_column(sheet)) for sheet in given]
    if all(at is None for _, at in places):
        raise _no_column(file, labels or headings("label")[0], given[0].table)
    for sheet, at in places:
        own, unlabelled = ({}, len(sheet.rows)) if at is None else lessons.labelled(sheet, at)
        found, skipped = found | own, skipped + unlabelled
    if skipped:
        click.echo(phrase("sentiment.teach.skipped", count=skipped).text(DEFAULT_LANGUAGE), err=True)
    outcome, _ = teaching.teach(companies.named(company, create=True).id, found)
    record = {"file": file.name, "skipped": skipped, **outcome._asdict()}
    console.show(as_json, record, outcome.phrase.text(DEFAULT_LANGUAGE))


def _check_output(output: Path, file: Path) -> None:
    """Before the work, which may take minutes."""
    if output.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise click.UsageError("--output must end in .xlsx, .csv or .tsv.")
    if not output.parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} for --output.")
    if output.exists() and output.samefile(file):
        raise click.UsageError("--output would overwrite the file that is being read.")


def _sheets(
    file: Path, column: str | None, header: bool | None, company: str, labels: str | None = None
) -> list[MessageSheet]:
    """The file's sheets of messages. Whatever is left out or guessed is said on standard error."""
    with file.open("rb") as opened:
        found, notes = sheets.read(file.name, opened.read(tables.MAX_BYTES + 1), column, labels)
    chosen = []
    for table in found:
        named = any(_find(table, name) is not None for name in (column, labels) if name)
        sheet = sheets.guessed(
            file.name, table, company, DEFAULT_LANGUAGE, header=header if header is not None else named or None
        )
        if column and (at := _find(sheet.table, column)) is not None:
            chosen.append(
                replace(
                    sheet, columns={role: one for role, one in sheet.columns.items() if one != at} | {"message": at}
                )
            )
        elif not column and (len(found) == 1 or sheets.holds_messages(sheet)):
            chosen.append(sheet)
            if len(table.header) > 1 and file.suffix.lower()[1:] in tables.FILE_TYPES:
                name = sheet.table.header[sheet.columns["message"]]
                click.echo(f"{sheet.title}: reading the column {name!r}. Choose another with --column.", err=True)
        else:
            notes.append(phrase("sentiment.file.left_out", title=sheet.title))
    if not chosen:
        raise _no_column(file, column, found[0]) if column else Problem("sentiment.problems.no_messages")
    for note in (*notes, *(note for sheet in chosen for note in sheets.notes(sheet))):
        click.echo("".join(filter(str.isprintable, note.text(DEFAULT_LANGUAGE))), err=True)
    return chosen


def _find(table: Table, name: str) -> int | None:
    return table.header.index(name) if name in table.header else table.find([name])


def _no_column(file: Path, name: str, table: Table) -> Problem:
    return Problem("sentiment.problems.no_column", name=file.name, column=name, known=", ".join(table.header))


def _exported(sheet: MessageSheet, results: dict[Message, Triaged]) -> ExportedSheet:
    rows = [
        ExportedRow(row.cells, results[row.message], "open") if row.message else ExportedRow(row.cells, None, "own")
        for row in sheet.rows
    ]
    return ExportedSheet(sheet.table.sheet, sheet.table.header, rows)


def _record(row: MessageRow, message: Message, result: Triaged) -> dict[str, object]:
    reading = result.reading
    return {
        "text": message.text,
        "sentiment": reading.sentiment,
        "confidence": reading.confidence,
        "topic": reading.topic,
        "route": result.route,
        "reply": result.reply,
        "emergency": reading.emergency,
        "language": reading.language,
        "evidence": reading.evidence,
        "sources": list(dict.fromkeys(source.document or "profile" for source in result.sources)),
        "read_by": reading.read_by,
        "written_by": result.written_by,
        "reason": reading.doubt or reading.junk,
        "flag": reading.flag,
        "sender": message.sender,
        "address": row.address,
        "subject": message.subject,
        "date": row.day,
        "stars": message.stars,
    }


def _line(message: Message, result: Triaged) -> str:
    reading = result.reading
    labels = f"{result.route:<10}{reading.sentiment:<9}{reading.confidence:>4.0%}  {reading.topic:<9}"
    notes = "".join(f"\n    ({note.text(DEFAULT_LANGUAGE)})" for note in reading.remarks(DEFAULT_LANGUAGE))
    reply = "".join(f"\n    {line}" for line in result.reply.splitlines() if line)
    return f"{labels}{' '.join(message.words.split())}{notes}{reply}\n"
