"""The one table reader and writer: every sheet and table of a spreadsheet, as people really save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePath
from statistics import multimode
from typing import Any

from agents.core import sheets
from agents.core.cells import Cell
from agents.core.grids import HEAD, Row, tables_in
from agents.core.locales import Phrase, Problem
from agents.core.text import fold, unaccent

FILE_TYPES, MAX_BYTES, MAX_ROWS = sheets.FILE_TYPES, sheets.MAX_BYTES, 100_000


@dataclass(frozen=True)
class Table:
    """Every cell is text as the spreadsheet shows it. A number or a date is a `Cell`, which also has its value."""

    header: list[str]  # distinct, and never empty strings
    rows: list[list[str]]  # each as wide as the header; empty rows are left out
    lines: list[int]  # each row's number in the file, for messages
    above: list[str]  # titles and notes above the header
    first: list[str] = field(default_factory=list)  # the header as it was typed, in case it is really a row
    sheet: str = ""
    top: list[Row] = field(default_factory=list)  # the rows above and the header, cell by cell

    def find(self, names: Iterable[str]) -> int | None:
        """The column under the first of these names that the header has, whatever its case, accents or spacing."""
        keys = [column_key(name) for name in self.header]
        return next((keys.index(key) for key in map(column_key, names) if key in keys), None)

    def headless(self) -> "Table":
        """For a file that has no header: every row is data, those above what looked like one too."""
        rows, lines = [row.cells for row in self.top] + self.rows, [row.line for row in self.top] + self.lines
        blank = [""] * len(self.header)
        return replace(self, header=_distinct(blank), rows=rows, lines=lines, above=[], first=blank, top=[])


@dataclass(frozen=True)
class Spreadsheet:
    tables: list[Table]  # never none
    left_out: list[Phrase]  # hidden sheets, rows and columns, formulas without a result, and stray cells


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unaccent(fold(name)))


def read_tables(name: str, data: bytes, *, max_rows: int = MAX_ROWS, headings: Iterable[str] = ()) -> Spreadsheet:
    """`headings` are column names that the caller expects. They settle where a header is, and where a table ends."""
    known = set(map(column_key, headings)) - {""}

    def meaning(cell: str) -> str:
        return key if (key := column_key(cell[:200])) in known else ""

    def is_heading(cell: str) -> bool:
        return bool(meaning(cell))

    grids = sheets.read_grids(name, data, is_heading, max_rows)
    parts = ((grid.sheet, rows) for grid in grids for rows in tables_in(grid.rows, meaning) if rows)
    tables = [_table(name, sheet, rows, is_heading) for sheet, rows in parts]
    if not tables:
        raise Problem("core.tables.empty", name=name)
    if sum(len(table.rows) for table in tables) > max_rows:
        raise Problem("core.tables.too_many_rows", name=name, limit=max_rows)
    return Spreadsheet(tables, [cause for grid in grids for cause in grid.left_out])


def write_table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A workbook, or CSV or TSV if `name` ends so. A `Cell` keeps its type, and no text becomes a formula."""
    if (suffix := PurePath(name).suffix.lower()) not in (".csv", ".tsv"):
        return write_workbook({"Glassdesk": (header, rows)})
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerow(map(_as_text, header))
    writer.writerows(map(_as_text, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def write_workbook(pages: dict[str, tuple[Sequence[str], Iterable[Sequence[object]]]]) -> bytes:
    from xlsxwriter import Workbook

    out = io.BytesIO()
    with Workbook(out, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        bold = book.add_format({"bold": True})
        style = cache(lambda number_format: book.add_format({"num_format": number_format}))

        def write_typed(sheet: Any, row: int, column: int, cell: Cell, *_: object) -> Any:
            return sheet.write(row, column, cell.value, style(cell.format))

        for title, (header, rows) in pages.items():
            sheet = book.add_worksheet(title)
            # The default handler makes formulas and links of some strings.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.add_write_handler(Cell, write_typed)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 22)
            sheet.write_row(0, 0, header, bold)
            for number, row in enumerate(rows, 1):
                for column, cell in enumerate(row):  # write_row would drop the cells after an over-long one
                    sheet.write(number, column, cell)
    return out.getvalue()


def _table(name: str, sheet: str, rows: list[Row], is_heading: Callable[[str], bool]) -> Table:
    start = _header_row([row.cells for row in rows[:HEAD]], is_heading)
    check_widths(name, rows[start:])
    used = sorted({column for row in rows[start:] for column, cell in enumerate(row.cells) if cell})

    def fitted(cells: list[str]) -> list[str]:
        kept = [cells[column] if column < len(cells) else "" for column in used]
        return kept if any(kept) else [" ".join(filter(None, cells)), *kept[1:]]

    top = [Row(line, fitted(cells)) for line, cells in rows[: start + 1]]
    above = [" ".join(filter(None, row.cells)) for row in rows[:start]]
    body, header = rows[start + 1 :], top[-1].cells
    return Table(
        _distinct(header), [fitted(row.cells) for row in body], [row.line for row in body], above, header, sheet, top
    )


def _header_row(rows: list[list[str]], is_heading: Callable[[str], bool]) -> int:
    """The first row that is about as full as the table, or a known one. Titles and notes fill a cell or two."""
    filled = [sum(map(bool, row)) for row in rows]
    several = [count for count in filled if count > 1]
    usual = max(multimode(several)) if len(several) > 1 else 1
    full = [number for number, count in enumerate(filled) if count >= min(usual, max(2, usual * 0.7))]
    candidates = [number for number in range(min(full[0] + 4, len(rows))) if filled[number] >= min(usual, 2)]
    known = {number: sum(map(is_heading, rows[number])) for number in candidates}
    return max(known, key=known.__getitem__) if any(known.values()) else full[0]


def check_widths(name: str, rows: list[Row]) -> None:
    """A row that spills past the header has an unquoted separator in one of its cells, and nothing says in which."""
    width = len(rows[0].cells)
    if line := next((line for line, cells in rows if any(cells[width:])), None):
        raise Problem("core.tables.ragged", name=name, line=line)


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, 1):
        while not name or name in names:
            name = f"{name} ({number})".strip()
        names.append(name)
    return names


def _as_text(cell: object) -> object:
    """Keeps a spreadsheet program from taking a cell of a CSV file for a formula."""
    risky = type(cell) is str and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not re.fullmatch(r"-[\d.,]+", str(cell)) else cell
