"""Reads the workbooks that hold their cells as text: OpenDocument, Excel's XML of 2003, and tables in HTML."""

import re
from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element, fromstring

from agents.core.cells import Cell
from agents.core.colours import WHITE, blends_in
from agents.core.workbooks.sheet import Merge, Sheet

_MOST_REPEATS = 2**14


def open_document(content: bytes) -> Iterator[Sheet]:
    root = fromstring(content)
    styles = [(_get(style, "name"), look) for style in root.iterfind("*/{*}style") for look in style]
    hidden = {name for name, look in styles if _get(look, "display") == "false"}
    struck = {name for name, look in styles if _get(look, "text-line-through-style") not in ("", "none")}
    fills = {name: fill for name, look in styles if (fill := _get(look, "background-color")).startswith("#")}
    invisible = {name for name, look in styles if blends_in(_get(look, "color"), fills.get(name, WHITE))}
    for table in root.iterfind("{*}body/{*}spreadsheet/{*}table"):
        sheet = Sheet(_get(table, "name"), _get(table, "style-name") in hidden)
        column_styles: dict[int, str] = {}
        for columns, element in _repeated(table.iterfind(".//{*}table-column"), "columns"):
            column_styles |= dict.fromkeys(columns, _get(element, "default-cell-style-name"))
            sheet.hidden_columns.update(columns if _get(element, "visibility") not in ("", "visible") else ())
        for rows, element in _repeated(table.iterfind(".//{*}table-row"), "rows"):
            cells = [(columns, cell) for columns, cell in _repeated(iter(element), "columns") if len(cell)]
            for row in rows if cells else ():
                if _get(element, "visibility") not in ("", "visible"):
                    sheet.hidden_rows.add(row)
                for columns, cell in cells:
                    sheet.merges.append(
                        Merge(row, row + int(_get(cell, "number-rows-spanned") or 1) - 1, columns.start)
                    )
                    style = _get(cell, "style-name") or column_styles.get(columns.start)
                    sheet.struck += style in struck
                    for column in () if style in struck else columns:
                        sheet.put(row, column, _open_cell(cell))
                        if style in invisible:
                            sheet.invisible.add((row, column))
        yield sheet


def excel_xml(text: str) -> Iterator[Sheet]:
    for page in fromstring(text.lstrip()).iterfind("{*}Worksheet"):
        sheet = Sheet(_get(page, "Name"), "Hidden" in page.findtext("{*}WorksheetOptions/{*}Visible", ""))
        columns = _indexed(page.iterfind("{*}Table/{*}Column"), "Span")
        sheet.hidden_columns = {column for column, element in columns if _get(element, "Hidden") == "1"}
        for row, element in _indexed(page.iterfind("{*}Table/{*}Row"), "Span"):
            if _get(element, "Hidden") == "1":
                sheet.hidden_rows.add(row)
            for column, cell in _indexed(element.iterfind("{*}Cell"), "MergeAcross"):
                sheet.merges.append(Merge(row, row + int(_get(cell, "MergeDown") or 0), column))
                for data in cell.iterfind("{*}Data"):
                    sheet.put(row, column, _typed(_get(data, "Type"), "".join(data.itertext())))
        yield sheet


def html(text: str) -> Iterator[Sheet]:
    """All of a page's tables, one under the other."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(re.sub(r"(?i)<br\b[^<>]*>", "\u2028", text))
    page.strip_tags(["script", "style", "s", "del", "strike"])
    sheet, row = Sheet("1"), 0
    covered: dict[int, int] = {}  # by column: the last row that a cell above reaches down to
    for table in page.css("table:not(:has(table))"):
        for line in table.css("tr"):
            if re.search(r"display: ?none", line.attributes.get("style") or "") or "hidden" in line.attributes:
                sheet.hidden_rows.add(row)
            column = 0
            for cell in line.css("td, th"):
                while covered.get(column, -1) >= row:
                    column += 1
                down, across = (_span(cell.attributes.get(span)) for span in ("rowspan", "colspan"))
                sheet.put(row, column, "\n".join(" ".join(part.split()) for part in cell.text().split("\u2028")))
                sheet.merges.append(Merge(row, row + down - 1, column))
                covered |= dict.fromkeys(range(column, column + across), row + down - 1)
            row += 1
        row, covered = row + 1, {}
    yield sheet


def _span(attribute: str | None) -> int:
    return min(max(int(attribute), 1), 1000) if attribute and attribute.isdecimal() else 1


def _get(element: Element, name: str) -> str:
    """An attribute, in whichever namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _repeated(elements: Iterator[Element], what: str) -> Iterator[tuple[range, Element]]:
    at = 0
    for element in elements:
        count = int(_get(element, f"number-{what}-repeated") or 1)
        yield range(at, at + min(count, _MOST_REPEATS)), element
        at += count


def _indexed(elements: Iterator[Element], further: str) -> Iterator[tuple[int, Element]]:
    at = 0
    for element in elements:
        at = int(_get(element, "Index") or at + 1) - 1
        yield at, element
        at += 1 + int(_get(element, further) or 0)


def _open_cell(cell: Element) -> str:
    for space in cell.iterfind(".//{*}s"):
        space.text = " "
    shown = "\n".join("".join(paragraph.itertext()) for paragraph in cell.iterfind("{*}p"))
    if day := _get(cell, "date-value"):
        return _typed("DateTime", day)
    return _typed("Number", shown) if shown and shown == _get(cell, "value") else shown


def _typed(kind: str, text: str) -> str:
    if kind == "Number" and text:
        return Cell(int(text) if text.isdecimal() else float(text))
    if kind == "DateTime" and text:
        moment = datetime.fromisoformat(text)
        return Cell(moment, "yyyy-mm-dd h:mm") if moment.hour or moment.minute else Cell(moment.date(), "yyyy-mm-dd")
    return text
