"""A spreadsheet of messages: which column holds them, and the same rows again with their results."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import mean

from agents.core import companies, tables
from agents.core.locales import LANGUAGES, Problem, translate
from agents.core.tables import MAX_ROWS, Table, column_key
from agents.sentiment.cues import words_in
from agents.sentiment.state import Inbox, Reading, Triaged

SAMPLE_NAME = "inbox.csv"
RESULT_COLUMNS = ("route", "sentiment", "confidence", "topic", "language", "evidence", "reply", "read_by")
_SAMPLED = 300  # rows from which a column is told
_SHORTEST_PROSE = 10  # bytes
_NOT_PROSE = re.compile(r"\S+@\S+|https?://\S+|[A-Za-z]*\d[A-Za-z\d]*|[\W_]")  # addresses, codes and marks
_DATA = re.compile(r"\d[\d\W]*|\S+@\S+\.\w+")  # no heading looks like this


def headings(kind: str) -> list[str]:
    """Usual names of the `message` or `date` column."""
    return re.split(r", |\n", "\n".join(words_in(*LANGUAGES).entries(f"columns.{kind}")))


def read(name: str, data: bytes, column: str | None = None) -> Table:
    return tables.read_table(name, data, headings=[*filter(None, [column]), *headings("message"), *headings("date")])


def sample(language: str) -> Table:
    return read(SAMPLE_NAME, (companies.sample_folder(language) / SAMPLE_NAME).read_bytes())


def pasted(name: str, text: str, heading: str) -> Inbox:
    rows = [[line] for line in map(str.strip, text.replace("\0", "").splitlines()) if line]
    if len(rows) > MAX_ROWS:
        raise Problem("core.tables.too_many_rows", name=name, limit=MAX_ROWS)
    return Inbox(name, [heading], rows, 0)


def has_header(table: Table) -> bool:
    """In doubt, a lone column has none: a heading taken for a message does less harm than a message lost."""
    if table.find(headings("message") + headings("date")) is not None or table.above:
        return True
    if len(table.first) == 1:
        heading = column_key(table.first[0])
        return (
            len(table.first[0].split()) <= 2
            and len(heading) < 20
            and heading.endswith(tuple(map(column_key, headings("message"))))
        )
    repeated = any(cell and cell == row[at] for row in table.rows[:_SAMPLED] for at, cell in enumerate(table.first))
    return not repeated and not any(map(_DATA.fullmatch, table.first))


def without_header(table: Table, language: str) -> Table:
    """The table with its first row as a message, and its columns numbered."""
    header = [translate("sentiment.file.numbered", language, number=n) for n in range(1, len(table.first) + 1)]
    return replace(table, header=header, rows=[table.first, *table.rows])


def guess_column(table: Table) -> int:
    """The column with the most varied prose. A usual name helps, but does not make messages of star ratings."""
    usual = set(map(column_key, headings("message")))
    rows = table.rows[:: len(table.rows) // _SAMPLED + 1] or [table.first]

    def promise(column: int) -> float:
        cells = [row[column][:300] for row in rows]
        prose = mean(len(_NOT_PROSE.sub("", cell).encode()) for cell in cells)
        named = column_key(table.header[column]) in usual
        if named and not any(cells):  # better to say that there are no messages than to judge a column of names
            return _SHORTEST_PROSE
        return prose * math.pow(len(set(cells)) / len(cells), 0.3) * (4 if named else 1)

    return max(range(len(table.header)), key=promise)


def outcomes(messages: list[str], results: Mapping[str, Triaged], language: str) -> Iterator[Triaged | None]:
    """Each message's result: an empty one is left for review, and one that a stopped run did not reach has none."""
    empty = Triaged(Reading("neutral", 0.0, "other", "none", language, "", "builtin"), "review", "")
    return (results.get(text) if text.strip() else empty for text in messages)


def export(file_name: str, inbox: Inbox, results: Mapping[str, Triaged], language: str) -> bytes:
    """Every row and column in its original order, then the results."""

    def say(key: str) -> str:
        return translate(f"sentiment.{key}", language)

    def cells(result: Triaged | None) -> list[object]:
        if result is None:
            return [say("routes.unread"), *[""] * (len(RESULT_COLUMNS) - 1)]
        read = result.reading
        labels = say(f"routes.{result.route}"), say(f"sentiments.{read.sentiment}"), read.confidence
        more = say(f"topics.{read.topic}"), say(f"languages.{read.language}"), read.evidence, result.reply
        return [*labels, *more, say(f"readers.{read.read_by}")]

    taken = set(map(column_key, inbox.header))
    added = [say(f"columns.{name}") for name in RESULT_COLUMNS]
    header = inbox.header + [f"{name} (Glassdesk)" if column_key(name) in taken else name for name in added]
    rows = zip(inbox.rows, outcomes(inbox.messages, results, language), strict=True)
    return tables.write_table(file_name, header, ([*row, *cells(result)] for row, result in rows))
