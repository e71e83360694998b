"""A user's file as sheets of messages, each with who wrote it and when."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

from agents.core import companies, tables
from agents.core.dates import column_dates, from_serial
from agents.core.locales import Phrase, Problem, phrase, translate
from agents.core.tables import MAX_ROWS, Table, column_key
from agents.core.text import fold
from agents.sentiment.mail import columns, mailbox
from agents.sentiment.mail.columns import ADDRESS, ROLES, Columns, headings
from agents.sentiment.mail.new_words import WORDS, plain_text
from agents.sentiment.state import Message

FILE_TYPES = (*tables.FILE_TYPES, *mailbox.FILE_TYPES)
SAMPLE_NAME = "inbox.csv"
LONGEST_MESSAGE = 30_000  # characters of new words: about what a cell of Excel holds
_LONGEST_SUBJECT = 300


class MessageRow(NamedTuple):
    cells: list[str]
    message: Message | None  # None for the company's own reply
    address: str
    day: date | None


@dataclass(frozen=True)
class MessageSheet:
    file: str
    table: Table
    columns: Columns
    company: str = ""  # its name, by which its own replies are known
    day_first: bool | None = None  # the user's answer, where 01/02 could be either month

    @property
    def title(self) -> str:
        return f"{self.file} · {self.table.sheet}" if self.table.sheet else self.file

    @property
    def dates_are_ambiguous(self) -> bool:
        return self._dates[0] != self._dates[1]

    @cached_property
    def rows(self) -> list[MessageRow]:
        unknown = [None] * len(self.table.rows)
        days = unknown if self.dates_are_ambiguous and self.day_first is None else self._dates[not self.day_first]
        given: tuple[Sequence[Any], ...] = (
            *map(self._column, ("message", "subject", "sender", "address")),
            columns.stars_in(self._column("stars")),
            *map(self._named, ("automatic", "attachments", "author")),
        )
        rows = []
        for cells, day, *values in zip(self.table.rows, days, *given, strict=True):
            text, subject, sender, address, stars, automatic, files, author = values
            found = ADDRESS.search(address[:300]) or ADDRESS.search(sender[:300])
            name = " ".join(plain_text(ADDRESS.sub("", (sender or address)[:300])).split()).strip(' <>"')
            is_own = WORDS.is_all("owner.author", author) or bool(name and fold(name) == fold(self.company))
            message = Message(str(text), subject[:_LONGEST_SUBJECT], name, stars, automatic == "yes", bool(files))
            rows.append(MessageRow(cells, None if is_own else message, found[0] if found else "", day))
        return rows

    @property
    def messages(self) -> list[Message]:
        return [row.message for row in self.rows if row.message]

    @cached_property
    def _dates(self) -> tuple[list[date | None], list[date | None]]:
        return column_dates([from_serial(cell) for cell in self._column("date")])

    def _column(self, role: str) -> list[str]:
        return self._cells(self.columns.get(role))

    def _named(self, kind: str) -> list[str]:
        return self._cells(self.table.find(headings(kind)))

    def _cells(self, at: int | None) -> list[str]:
        return ["" if at is None else row[at] for row in self.table.rows]


def read(name: str, data: bytes, *wanted: str | None) -> tuple[list[Table], list[Phrase]]:
    """Every table in a file, and what was left out of them. `wanted` are headings that the user has named."""
    if len(data) > tables.MAX_BYTES:
        raise Problem("core.tables.too_large", name=name, limit=tables.MAX_BYTES // 2**20)
    if PurePath(name).suffix.lower()[1:] in mailbox.FILE_TYPES:
        return [mailbox.read(name, data)], []
    found = tables.read_tables(name, data, headings=[*filter(None, wanted), *headings(*ROLES)])
    return found.tables, found.left_out


def guessed(file: str, table: Table, company: str, language: str, *, header: bool | None = None) -> MessageSheet:
    """The table with our guess at its columns, and at whether its first row is a header unless `header` says."""
    if table.header == mailbox.HEADER:
        return MessageSheet(file, table, mailbox.COLUMNS, company)
    if not (columns.has_header(table) if header is None else header):
        table = table.headless()
        numbers = range(1, len(table.header) + 1)
        table = replace(table, header=[translate("sentiment.file.numbered", language, number=n) for n in numbers])
    table = _without_survey_headers(table)
    return MessageSheet(file, table, columns.guess(table), company)


def holds_messages(sheet: MessageSheet) -> bool:
    """False for a workbook's other sheets: totals, lists of branches, settings."""
    at = sheet.columns["message"]
    if column_key(sheet.table.header[at]) in map(column_key, headings("message")):
        return bool(sheet.table.rows)
    return any(len(row[at].encode()) > 20 for row in sheet.table.rows[:300])


def notes(sheet: MessageSheet) -> list[Phrase]:
    """What the user should know was not taken for a message."""
    own = sum(row.message is None for row in sheet.rows)
    above = [phrase("sentiment.file.above", text=text[:200]) for text in sheet.table.above]
    return above + [phrase("sentiment.file.own_replies", count=own)] * bool(own)


def check(messages: list[Message]) -> None:
    if not any(message.text.strip() or message.subject or message.stars or message.attached for message in messages):
        raise Problem("sentiment.problems.no_messages")
    for number, message in enumerate(messages, 1):
        if len(message.text) > LONGEST_MESSAGE and len(message.words) > LONGEST_MESSAGE:
            raise Problem("sentiment.problems.too_long", number=number, limit=LONGEST_MESSAGE)


def sample(language: str) -> MessageSheet:
    [table], _ = read(SAMPLE_NAME, (companies.sample_folder(language) / SAMPLE_NAME).read_bytes())
    return guessed(SAMPLE_NAME, table, "", language)


def typed(name: str, texts: list[str], heading: str) -> MessageSheet:
    rows = [[kept] for text in texts if (kept := text.replace("\0", "").strip())]
    if len(rows) > MAX_ROWS:
        raise Problem("core.tables.too_many_rows", name=name, limit=MAX_ROWS)
    return MessageSheet(name, Table([heading], rows, list(range(1, len(rows) + 1)), []), {"message": 0})


def _without_survey_headers(table: Table) -> Table:
    """Survey tools put the questions, and then their own ids, under the header: words above a column of dates."""
    for at in range(len(table.header)):
        dated = [bool(column_dates([row[at]])[0][0] or column_dates([row[at]])[1][0]) for row in table.rows[:3]]
        count = dated.index(True) if any(dated) else 0
        extra = table.rows[:count]
        if count and all(row[at] and not any(cell[:1].isdigit() for cell in row) for row in extra):
            repeats_header = any(column_key(a) == column_key(b) for a, b in zip(table.header, extra[0], strict=True))
            if repeats_header:
                return replace(table, rows=table.rows[count:], lines=table.lines[count:])
    return table
