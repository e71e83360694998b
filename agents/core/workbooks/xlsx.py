"""Reads Excel's present format. The libraries for it either drop formats and hidden rows, or lay a sheet out whole."""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from agents.core.cells import GENERAL, Cell, number_cell, shows_nothing
from agents.core.colours import WHITE, blends_in
from agents.core.text import raised
from agents.core.workbooks.sheet import Merge, Sheet

_TRUE = ("1", "true")
_DATE, _TIME = "yyyy-mm-dd", "h:mm"
_WHOLE, _CENTS = "#,##0", "#,##0.00"
# ECMA-376, 18.8.30. Those for money show the sign of the reader's own country, and so none here.
_BUILT_IN = {1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 22: f"{_DATE} {_TIME}", 49: "@"}
_BUILT_IN |= dict.fromkeys((3, 5, 6, 37, 38, 41, 42), _WHOLE) | dict.fromkeys((4, 7, 8, 39, 40, 43, 44), _CENTS)
_BUILT_IN |= dict.fromkeys((*range(14, 18), *range(27, 32), 36, *range(50, 59)), _DATE)
_BUILT_IN |= dict.fromkeys((*range(18, 22), *range(32, 36), 45, 46, 47), _TIME)
_ESCAPE = re.compile(r"_x(00[0-9A-F]{2})_")


class _Style(NamedTuple):
    number_format: str = GENERAL
    is_struck: bool = False
    is_invisible: bool = False


_PLAIN = _Style()


def sheets(archive: ZipFile) -> Iterator[Sheet]:
    book = fromstring(archive.read("xl/workbook.xml"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:] for link in links}
    parts = {link.get("Type", "").rpartition("/")[2]: paths[link.get("Id")] for link in links}
    present = set(archive.namelist())
    strings = _strings(archive.open(parts["sharedStrings"])) if parts.get("sharedStrings") in present else []
    styles = _styles(fromstring(archive.read(parts["styles"]))) if parts.get("styles") in present else {}
    from_1904 = any(properties.get("date1904") in _TRUE for properties in book.iterfind("{*}workbookPr"))
    for entry in book.iterfind("{*}sheets/{*}sheet"):
        path = paths.get(next((value for key, value in entry.items() if key.endswith("}id")), None))
        if path in present:
            sheet = Sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
            _fill(sheet, archive.open(path), strings, styles, from_1904)
            for table in _tables(archive, path) if sheet.invisible else ():
                _make_visible(sheet, table.get("ref", ""), only_header=True)  # which the table's style fills
            yield sheet


def _tables(archive: ZipFile, sheet_path: str) -> list[Element]:
    folder, file = posixpath.split(sheet_path)
    if (links := f"{folder}/_rels/{file}.rels") not in archive.namelist():
        return []
    targets = (one.attrib["Target"] for one in fromstring(archive.read(links)) if one.attrib["Type"].endswith("/table"))
    return [fromstring(archive.read(posixpath.normpath(posixpath.join("/", folder, one))[1:])) for one in targets]


def _make_visible(sheet: Sheet, area: str, *, only_header: bool = False) -> None:
    if corners := [(int(row) - 1, _column(letters)) for letters, row in re.findall(r"([A-Z]+)(\d+)", area)]:
        (top, left), (bottom, right) = corners[0], corners[-1]
        rows, columns = range(top, (top if only_header else bottom) + 1), range(left, right + 1)
        sheet.invisible = {cell for cell in sheet.invisible if cell[0] not in rows or cell[1] not in columns}


def _fill(sheet: Sheet, part: IO[bytes], strings: list[str], styles: dict[str, _Style], from_1904: bool) -> None:
    row = -1
    for _, element in iterparse(part):
        space, _, tag = element.tag.rpartition("}")
        if tag == "row":
            row, column = int(element.get("r") or row + 2) - 1, -1
            if element.get("hidden") in _TRUE:
                sheet.hidden_rows.add(row)
            for cell in element:
                column = _column(cell.get("r", "").rstrip("0123456789")) if cell.get("r") else column + 1
                if len(cell):
                    number_format, is_struck, is_invisible = styles.get(cell.get("s", "0"), _PLAIN)
                    value = _value(cell, f"{space}}}", strings, number_format, from_1904)
                    sheet.without_value += value is None
                    sheet.struck += bool(value and is_struck)
                    if value and not is_struck:
                        sheet.put(row, column, value)
                    if is_invisible:
                        sheet.invisible.add((row, column))
            element.clear()
        elif tag == "conditionalFormatting":  # which may fill the cells
            for area in element.get("sqref", "").split():
                _make_visible(sheet, area)
        elif tag == "col" and element.get("hidden") in _TRUE:
            sheet.hidden_columns.update(range(int(element.attrib["min"]) - 1, min(int(element.attrib["max"]), 2**14)))
        elif tag == "mergeCell" and (ends := re.fullmatch(r"([A-Z]+)(\d+):[A-Z]+(\d+)", element.get("ref", ""))):
            sheet.merges.append(Merge(int(ends[2]) - 1, int(ends[3]) - 1, _column(ends[1])))


def _value(cell: Element, space: str, strings: list[str], number_format: str, from_1904: bool) -> str | None:
    """None for a formula that has no result."""
    kind, stored = cell.get("t", "n"), cell.findtext(f"{space}v")
    if kind == "inlineStr":
        return "".join(map(_text, cell.iterfind(f"{space}is")))
    if kind == "e" or (not stored and kind != "str" and cell.find(f"{space}f") is not None):
        return None
    if not stored or kind == "str":
        return stored or ""
    if kind == "s":
        return strings[int(stored)]
    if kind == "d":
        return Cell(datetime.fromisoformat(stored).replace(tzinfo=None), number_format)
    return Cell(stored in _TRUE) if kind == "b" else number_cell(float(stored), number_format, from_1904)


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _strings(part: IO[bytes]) -> list[str]:
    found = []
    for _, element in iterparse(part):
        if element.tag.endswith("}si"):
            found.append(_text(element))
            element.clear()
    return found


def _text(string: Element) -> str:
    """Less what is crossed out, and with raised digits kept apart from the others."""
    text = ""
    for run in string:
        if run.tag.endswith("}t"):
            text += run.text or ""
        elif run.tag.endswith("}r") and not _is_on(run.find("{*}rPr/{*}strike")):
            is_raised = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
            text += raised(run.findtext("{*}t", "")) if is_raised else run.findtext("{*}t", "")
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


def _styles(styles: Element) -> dict[str, _Style]:
    own = {int(code.attrib["numFmtId"]): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/*")}
    fonts = dict(enumerate(styles.iterfind("{*}fonts/*")))
    fills = dict(enumerate(map(_fill_colour, styles.iterfind("{*}fills/*"))))
    formats, found = _BUILT_IN | own, {}
    for at, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        number_format = formats.get(int(style.get("numFmtId", 0)), GENERAL)
        font, fill = (
            fonts.get(int(style.get("fontId", 0)), Element("font")),
            fills.get(int(style.get("fillId", 0)), WHITE),
        )
        is_invisible = shows_nothing(number_format) or blends_in(_colour(font.find("{*}color")), fill)
        found[str(at)] = _Style(number_format, _is_on(font.find("{*}strike")), is_invisible)
    return found


def _fill_colour(fill: Element) -> str | None:
    """None for a pattern or a gradient."""
    pattern = fill.find("{*}patternFill")
    kind = None if pattern is None else pattern.get("patternType", "none")
    return WHITE if kind == "none" else _colour(fill.find("*/{*}fgColor")) if kind == "solid" else None


def _colour(colour: Element | None) -> str | None:
    """Of the numbered colours, only white is told: the theme's first, and two of the old palette."""
    if colour is None or float(colour.get("tint", 0)):
        return None
    return WHITE if colour.get("theme") == "0" or colour.get("indexed") in ("1", "9") else colour.get("rgb")


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val", "1") in _TRUE
