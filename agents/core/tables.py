"""The one spreadsheet reader and writer: CSV, TSV and Excel, as people really save them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import PurePath
from statistics import multimode

from agents.core import delimited
from agents.core.locales import Problem
from agents.core.text import decode, fold, unaccent

FILE_TYPES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods")
MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_ROWS = 100_000
MAX_CELLS = 10_000_000
_HEAD = 30  # rows in which the header is sought
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    header: list[str]  # distinct, and never empty strings
    rows: list[list[str]]  # each as wide as the header; empty rows are left out
    lines: list[int]  # each row's number in the file, for messages
    above: list[str]  # titles and notes above the header
    first: list[str] = field(default_factory=list)  # the header as it was typed, in case it is really a row

    def find(self, names: Iterable[str]) -> int | None:
        """The column under the first of these names that the header has, whatever its case, accents or spacing."""
        keys = [column_key(name) for name in self.header]
        return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unaccent(fold(name)))


def read_table(name: str, data: bytes, *, max_rows: int = MAX_ROWS, headings: Iterable[str] = ()) -> Table:
    """Read a spreadsheet; of a workbook, the fullest visible sheet.

    `headings` are column names that the caller expects. They settle where the header is, and which sheet is meant.
    """
    known = set(map(column_key, headings)) - {""}

    def is_heading(cell: str) -> bool:
        return column_key(cell[:200]) in known

    if len(data) > MAX_BYTES:
        raise Problem("core.tables.too_large", name=name, limit=MAX_BYTES // 2**20)
    kind, is_workbook = PurePath(name).suffix.lower()[1:], data.startswith((_ZIP, _OLE))
    if is_workbook:
        raw = _workbook_rows(name, data, is_heading)
    elif kind not in ("", *FILE_TYPES) or data.startswith(b"%PDF"):
        raise Problem("core.tables.unsupported", name=name)
    elif kind.startswith(("xl", "od")) and data.lstrip().startswith(b"<"):  # a web page that poses as a workbook
        raise Problem("core.tables.damaged", name=name)
    else:
        raw = delimited.split(decode(data), is_heading, typed=kind == "txt")
    filled = ((line, cells) for line, row in enumerate(raw, 1) if any(cells := [cell.strip() for cell in row]))
    rows = list(islice(filled, max_rows + _HEAD + 1))
    if not rows:
        raise Problem("core.tables.empty", name=name)
    start = _header_row([cells for _, cells in rows[:_HEAD]], is_heading)
    if len(rows) - start - 1 > max_rows:
        raise Problem("core.tables.too_many_rows", name=name, limit=max_rows)
    _check_widths(name, rows[start:])
    used = sorted({column for _, cells in rows[start:] for column, cell in enumerate(cells) if cell})
    if len(used) * len(rows) > MAX_CELLS:
        raise Problem("core.tables.too_many_cells", name=name, limit=MAX_CELLS)
    header, *body = ([cells[column] if column < len(cells) else "" for column in used] for _, cells in rows[start:])
    above = [" ".join(filter(None, cells)) for _, cells in rows[:start]]
    return Table(_distinct(header), body, [line for line, _ in rows[start + 1 :]], above, header)


def write_table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A workbook, or CSV or TSV if `name` ends so. No cell becomes a formula."""
    if (suffix := PurePath(name).suffix.lower()) not in (".csv", ".tsv"):
        return write_workbook({"Glassdesk": (header, rows)})
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def write_workbook(sheets: dict[str, tuple[Sequence[str], Iterable[Sequence[object]]]]) -> bytes:
    from xlsxwriter import Workbook

    out = io.BytesIO()
    with Workbook(out, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, (header, rows) in sheets.items():
            sheet = book.add_worksheet(title)
            # The default handler makes formulas and links of some strings.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 22)
            sheet.write_row(0, 0, header, bold)
            for number, row in enumerate(rows, 1):
                for column, cell in enumerate(row):  # write_row would drop the cells after an over-long one
                    sheet.write(number, column, cell)
    return out.getvalue()


def check_unpacked_size(name: str, data: bytes) -> None:
    """Refuse a small Office file that would unpack to a huge one."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        raise Problem("core.tables.damaged", name=name) from None
    if size > MAX_UNPACKED_BYTES:
        raise Problem("core.tables.unpacks_too_large", name=name, limit=MAX_UNPACKED_BYTES // 2**20)


def _workbook_rows(name: str, data: bytes, is_heading: Callable[[str], bool]) -> Iterator[list[str]]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

    def promise(sheet: CalamineSheet) -> tuple[bool, int]:
        head = islice(sheet.iter_rows(), _HEAD) if sheet.height else ()
        return any(is_heading(str(cell)) for row in head for cell in row if cell) and sheet.height > 1, sheet.height

    if data.startswith(_ZIP):
        check_unpacked_size(name, data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in visible)
        sheet = max(sheets, key=promise, default=None)
    except PasswordError:
        raise Problem("core.tables.locked", name=name) from None
    except CalamineError as error:
        if "Cell limit" in str(error):  # its own guard, far above ours
            raise Problem("core.tables.too_many_cells", name=name, limit=MAX_CELLS) from None
        raise Problem("core.tables.damaged", name=name) from None
    if sheet is not None and sheet.height * sheet.width > MAX_CELLS:
        raise Problem("core.tables.too_many_cells", name=name, limit=MAX_CELLS)
    if sheet is not None and sheet.height:
        yield from ([_cell_text(cell) for cell in row] for row in sheet.iter_rows())


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet shows
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return unicodedata.normalize("NFC", str(cell)).replace("\0", "").replace("\r\n", "\n")


def _header_row(rows: list[list[str]], is_heading: Callable[[str], bool]) -> int:
    """The first row that is about as full as the table, or a known one. Titles and notes fill a cell or two."""
    filled = [sum(map(bool, row)) for row in rows]
    several = [count for count in filled if count > 1]
    usual = max(multimode(several)) if len(several) > 1 else 1
    full = [number for number, count in enumerate(filled) if count >= min(usual, max(2, usual * 0.7))]
    candidates = [number for number in range(min(full[0] + 4, len(rows))) if filled[number] >= min(usual, 2)]
    known = {number: sum(map(is_heading, rows[number])) for number in candidates}
    return max(known, key=known.__getitem__) if any(known.values()) else full[0]


def _check_widths(name: str, rows: list[tuple[int, list[str]]]) -> None:
    """A row that spills past the header has an unquoted separator in one of its cells, and nothing says in which."""
    width = len(rows[0][1])
    if line := next((line for line, cells in rows if any(cells[width:])), None):
        raise Problem("core.tables.ragged", name=name, line=line)


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, 1):
        while not name or name in names:
            name = f"{name} ({number})".strip()
        names.append(name)
    return names


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not re.fullmatch(r"-[\d.,]+", str(cell)) else cell
