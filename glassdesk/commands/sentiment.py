"""`glassdesk triage`."""

from pathlib import Path

import click

from agents.core import companies, encoder, tables
from agents.core.context import Context
from agents.core.locales import DEFAULT_LANGUAGE, Problem
from agents.sentiment import analysis, graph, inbox
from agents.sentiment.state import DEFAULT_THRESHOLD, Inbox, Triaged
from glassdesk import console

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=_FILE)
@click.option("--column", metavar="NAME", help="The column of messages. Guessed by default.")
@click.option("--header/--no-header", default=None, help="Whether the first row holds headings. Guessed by default.")
@click.option("--output", type=_FILE, help="Also write the rows with their results, as .xlsx, .csv or .tsv.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=DEFAULT_THRESHOLD,
    show_default=True,
    help="A message read with less confidence goes to review.",
)
@console.company_option
@console.json_option
def triage(
    file: Path,
    column: str | None,
    header: bool | None,
    output: Path | None,
    threshold: float,
    company: str | None,
    as_json: bool,
) -> None:
    """Route each message of a spreadsheet, and draft its reply."""
    if output:
        _check_output(output, file)
    given = _inbox(file, column, header)
    encoder.preload()
    owner = companies.named(company)
    context = console.context(Context, owner.id, language=owner.sample or DEFAULT_LANGUAGE)
    if context.connection:
        click.echo(f"Model calls needed: {analysis.calls_needed(given.messages)}.", err=True)
    run = graph.triage({"messages": given.messages, "threshold": threshold}, context, file.name).execute()
    results = run.state["results"]
    if output:
        output.write_bytes(inbox.export(output.name, given, results, DEFAULT_LANGUAGE))
    for text, result in zip(given.messages, inbox.outcomes(given.messages, results, DEFAULT_LANGUAGE), strict=True):
        assert result  # nothing stops a command's run part way
        console.show(as_json, _record(text, result), _line(text, result))


def _check_output(output: Path, file: Path) -> None:
    """Before the work, which may take minutes."""
    if output.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise click.UsageError("--output must end in .xlsx, .csv or .tsv.")
    if not output.parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} for --output.")
    if output.exists() and output.samefile(file):
        raise click.UsageError("--output would overwrite the file that is being read.")


def _inbox(file: Path, column: str | None, header: bool | None) -> Inbox:
    with file.open("rb") as opened:
        table = inbox.read(file.name, opened.read(tables.MAX_BYTES + 1), column)
    if not (bool(column) or inbox.has_header(table) if header is None else header):
        table = inbox.without_header(table, DEFAULT_LANGUAGE)
    if column is None:
        chosen: int | None = inbox.guess_column(table)
    else:
        chosen = table.header.index(column) if column in table.header else table.find([column])
    if chosen is None:
        raise Problem(
            "sentiment.problems.no_column", name=file.name, column=column or "", known=", ".join(table.header)
        )
    if column is None and len(table.header) > 1:
        click.echo(f"Reading the column {table.header[chosen]!r}. Choose another with --column.", err=True)
    return Inbox(file.name, table.header, table.rows, chosen)


def _record(text: str, result: Triaged) -> dict[str, object]:
    reading = result.reading
    return {
        "text": text,
        "sentiment": reading.sentiment,
        "confidence": reading.confidence,
        "topic": reading.topic,
        "route": result.route,
        "reply": result.reply,
        "emergency": reading.emergency,
        "language": reading.language,
        "evidence": reading.evidence,
        "sources": [source.document for source in reading.quoted],
        "read_by": reading.read_by,
    }


def _line(text: str, result: Triaged) -> str:
    reading = result.reading
    labels = f"{result.route:<10}{reading.sentiment:<9}{reading.confidence:>4.0%}  {reading.topic:<9}"
    reply = "".join(f"\n    {line}" for line in result.reply.splitlines() if line)
    return f"{labels}{' '.join(text.split())}{reply}\n"
