"""A list of recipients, and an email made out to each of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from agents.core.locales import LANGUAGES, Phrase, Problem, grammar, phrase, traditional
from agents.core.tables import Table, column_key, read_tables
from agents.core.text import CHINESE, simplified
from agents.marketing import export
from agents.marketing.check.claims import FIELD
from agents.marketing.cues import WORDS
from agents.marketing.recipients import (
    Recipient,
    address_for,
    addresses_in,
    greeting_for,
    person,
    recipient_of,
    valid_address,
    with_address,
)
from agents.marketing.state import Email, Manner
from agents.marketing.typography import one_line

MAX_RECIPIENTS = 5000
_TEXTS = "subject", "preview", "greeting", "body", "closing", "footer"


class MergeColumns(NamedTuple):
    """Which columns were taken for what, by their headings."""

    email: str
    name: str = ""  # the whole name, or the given name
    family_name: str = ""
    title: str = ""


class MergeRow(NamedTuple):
    recipient: Recipient
    fields: dict[str, str]  # by `column_key`


@dataclass(frozen=True)
class RecipientList:
    table: Table

    def guessed(self) -> MergeColumns:
        table = self.table

        def under(*kinds: str) -> str:
            at = table.find(chain.from_iterable(map(_headings, kinds)))
            return "" if at is None or at == mail else table.header[at]

        counts = [sum("@" in row[at] for row in table.rows) for at in range(len(table.header))]
        mail = counts.index(max(counts))
        whole, given = under("name"), under("first_name")
        name = whole or given or under("customer") or self._column_of_names(mail, under("title"))
        return MergeColumns(table.header[mail], name, "" if whole else under("last_name"), under("title"))

    def rows(self, columns: MergeColumns, fields: Sequence[str] = ()) -> tuple[list[MergeRow], list[Phrase]]:
        """A row for each address, and a line on each that is left out. `fields` are those that the email uses."""
        header = self.table.header
        if unknown := [field for field in fields if column_key(field) not in map(column_key, header)]:
            raise Problem("marketing.merge.no_such_column", field=unknown[0], columns=", ".join(header))
        rows: list[MergeRow] = []
        left_out: list[Phrase] = []
        seen: dict[tuple[str, str], int] = {}
        for line, cells in zip(self.table.lines, self.table.rows, strict=True):
            cell = dict(zip(header, map(one_line, cells), strict=True))
            values = {column_key(heading): value for heading, value in cell.items()}
            name = _full_name(cell.get(columns.name, ""), cell.get(columns.family_name, ""))
            empty = next((field for field in fields if not values[column_key(field)]), "")
            for place, typed in enumerate(addresses_in(cell[columns.email]) or [cell[columns.email]]):
                address = valid_address(typed)
                # A second address in the cell may be someone else's, so it gets no name.
                recipient = person("" if place else name, cell.get(columns.title, ""), address)
                first = seen.get((address.lower(), recipient.name)) or (not name and seen.get((address.lower(), "*")))
                if not address or empty or first:
                    why = "bad_address" if not address else "empty_field" if empty else "repeated"
                    who = f"{name} {typed}".strip()[:90]
                    left_out.append(phrase(f"marketing.merge.{why}", line=line, who=who, field=empty, first=first or 0))
                    continue
                seen[address.lower(), recipient.name] = seen[address.lower(), "*"] = line
                rows.append(MergeRow(recipient, values))
        return rows, left_out

    def _column_of_names(self, mail: int, titles: str) -> str:
        some = self.table.rows[:30]
        for at, heading in enumerate(self.table.header):
            is_a_firm = column_key(heading) in map(column_key, _headings("company"))
            if (
                at != mail
                and heading != titles
                and not is_a_firm
                and sum(bool(recipient_of(row[at]).name) for row in some) > len(some) / 2
            ):
                return heading
        return ""


def read_lists(name: str, data: bytes) -> tuple[list[RecipientList], list[Phrase]]:
    """Each table of a spreadsheet that has addresses, the longest first, and what of the file was not read."""
    headings = chain.from_iterable(map(_headings, ("name", "first_name", "last_name", "title", "email")))
    spreadsheet = read_tables(name, data, max_rows=MAX_RECIPIENTS, headings=headings)
    tables = [table.headless() if any("@" in cell for cell in table.header) else table for table in spreadsheet.tables]
    lists = [RecipientList(table) for table in tables if any("@" in cell for row in table.rows for cell in row)]
    if not lists:
        raise Problem("marketing.merge.no_addresses", name=name)
    return sorted(lists, key=lambda one: -len(one.table.rows)), list(spreadsheet.left_out)


def fields_in(email: Email) -> list[str]:
    return list(dict.fromkeys(FIELD.findall(f"{email.subject}\n{email.preview}\n{email.text}")))


def personalised(email: Email, manner: Manner, row: MergeRow) -> Email:
    """The email with this person's greeting, form of address and fields."""
    language = email.language
    address = address_for(row.recipient, language, manner.tone, manner.address)
    greetings = grammar("email_frames", language if language in LANGUAGES else "en")["greeting"]
    if simplified(email.footer) != email.footer:
        greetings = {name: traditional(frame) for name, frame in greetings.items()}
    texts = {name: getattr(email, name) for name in _TEXTS}
    if address != email.address:
        texts = {name: with_address(text, address, also=email.address) for name, text in texts.items()}
    texts["greeting"] = greeting_for(row.recipient, language, greetings, manner, address)
    filled = {name: FIELD.sub(lambda field: row.fields[column_key(field[1])], text) for name, text in texts.items()}
    return email.model_copy(update=filled | {"address": address})


def zipped(email: Email, manner: Manner, rows: Sequence[MergeRow]) -> bytes:
    return export.zip_of(
        (
            f"{number:04}-{export.file_name(row.recipient.email)}",
            export.eml(personalised(email, manner, row), row.recipient),
        )
        for number, row in enumerate(rows, 1)
    )


def _headings(kind: str) -> list[str]:
    return [heading for code in LANGUAGES for heading in grammar("marketing", code)["columns"][kind]]


def _full_name(given: str, family: str) -> str:
    """Chinese and Vietnamese names put the family name first."""
    if not (given and family):
        return given
    if len(given) <= 2 and CHINESE.match(given):
        return family + given
    is_vietnamese = WORDS.opens("family_name_first", family) and not f"{family}{given}".isascii()
    return f"{family} {given}" if is_vietnamese else f"{given} {family}"
