"""The one spreadsheet reader and writer: CSV, TSV and Excel, as people really save them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import PurePath

from agents.core.locales import Problem
from agents.core.text import decode, fold, unaccent

FILE_TYPES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods")
MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_ROWS = 100_000
_SEPARATORS = "\t;,|"
_HEAD = 30  # rows in which the header is sought
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Table:
    header: list[str]  # distinct, and never empty strings
    rows: list[list[str]]  # each as wide as the header; empty rows are left out
    lines: list[int]  # each row's number in the file, for messages
    above: list[str]  # titles and notes above the header

    def find(self, names: Iterable[str]) -> int | None:
        """The column under the first of these names that the header has, whatever its case, accents or spacing."""
        keys = [column_key(name) for name in self.header]
        return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unaccent(fold(name)))


def read_table(name: str, data: bytes, *, max_rows: int = MAX_ROWS) -> Table:
    """Read a spreadsheet; of a workbook, the visible sheet with the most rows."""
    if len(data) > MAX_BYTES:
        raise Problem("core.tables.too_large", name=name, limit=MAX_BYTES // 2**20)
    if data.startswith((_ZIP, _OLE)):
        raw = _workbook_rows(name, data)
    elif PurePath(name).suffix.lower()[1:] in ("", *FILE_TYPES):
        raw = _text_rows(name, decode(data))
    else:
        raise Problem("core.tables.unsupported", name=name)
    filled = ((line, cells) for line, row in enumerate(raw, 1) if any(cells := [cell.strip() for cell in row]))
    rows = list(islice(filled, max_rows + _HEAD + 1))
    if not rows:
        raise Problem("core.tables.empty", name=name)
    start = _header_row([cells for _, cells in rows[:_HEAD]])
    if len(rows) - start - 1 > max_rows:
        raise Problem("core.tables.too_many_rows", name=name, limit=max_rows)
    used = sorted({column for _, cells in rows[start:] for column, cell in enumerate(cells) if cell})
    header, *body = ([cells[column] if column < len(cells) else "" for column in used] for _, cells in rows[start:])
    above = [" ".join(filter(None, cells)) for _, cells in rows[:start]]
    return Table(_distinct(header), body, [line for line, _ in rows[start + 1 :]], above)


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
                sheet.write_row(number, 0, row)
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


def _workbook_rows(name: str, data: bytes) -> Iterator[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    if data.startswith(_ZIP):
        check_unpacked_size(name, data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheet = max(map(book.get_sheet_by_name, visible), key=lambda sheet: sheet.height, default=None)
    except PasswordError:
        raise Problem("core.tables.locked", name=name) from None
    except CalamineError:
        raise Problem("core.tables.damaged", name=name) from None
    if sheet is not None and sheet.height:
        yield from ([_cell_text(cell) for cell in row] for row in sheet.iter_rows())


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet shows
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return unicodedata.normalize("NFC", str(cell))


def _text_rows(name: str, text: str) -> Iterator[list[str]]:
    text = text.replace("\0", "")
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's own hint
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _regularity(text[:65536], separator))
        if not _regularity(text[:65536], separator)[0]:
            separator = "\0"  # one column, in which a comma is just a comma
    return _split(text, separator)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _regularity(sample: str, separator: str) -> tuple[float, int]:
    """The share of rows that a separator splits evenly, and their width; nothing if the header is not among them."""
    widths = [len(row) for row in islice(_split(sample, separator), 200) if "".join(row).strip()]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0, 0
    width, count = max(counts.items(), key=lambda item: (item[1], item[0]))
    table = widths[widths.index(width) :]
    share = sum(found > 1 for found in table) / len(table)
    return (count / len(widths), width) if share >= 0.8 and (count > 1 or len(widths) == 1) else (0, 0)


def _header_row(rows: list[list[str]]) -> int:
    """The first row that is about as full as the table. Titles and notes above it fill a cell or two."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4]
    return next(number for number, count in enumerate(filled) if count >= min(usual, max(2, usual * 0.7)))


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, 1):
        names.append(name if name and name not in names else f"{name} ({number})".strip())
    return names


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not re.fullmatch(r"-[\d.,]+", str(cell)) else cell
