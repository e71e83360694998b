"""Reads a PDF page by page, as Markdown."""

import threading
from contextlib import closing
from typing import Any

import pdf_inspector
import pypdfium2

from agents.core.locales import Problem
from agents.library.blocks import as_table

MAX_PAGES = 2000
_pdfium = threading.Lock()  # it is not thread-safe


def read_pages(name: str, data: bytes) -> list[str | None]:
    """Each page's Markdown; None for a page that is only a picture."""
    with _pdfium, closing(_open(name, data)) as document:
        if len(document) > MAX_PAGES:
            raise Problem("library.refused.too_many_pages", name=name, limit=MAX_PAGES)
        count = len(document)
    try:
        # Alone of this library's calls, it lets other threads run. With OCR off it downloads nothing.
        found = pdf_inspector.process_pdf_with_ocr_bytes(data, mode="off", offline=True)
        pages = {page.page_number - 1: page.markdown for page in found.pages}
    except ValueError:
        pages = {}
    missing = [number for number in range(count) if not pages.get(number, "").strip()]
    plain: dict[int, str | None] = {}
    if missing:
        with _pdfium, closing(_open(name, data)) as document:
            plain = {number: _by_position(document, number) for number in missing}
    return [plain[number] if number in plain else pages[number] for number in range(count)]


def _open(name: str, data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        cause = "locked" if "password" in str(error).lower() else "damaged"
        raise Problem(f"core.tables.{cause}", name=name) from None


def _by_position(document: Any, number: int) -> str | None:
    """PDFium reads fonts that are not embedded, as Chinese ones often are not, but leaves tables to us."""
    with closing(document[number]) as page:
        lines = _lines(page.get_textpage())
        if not lines:
            return None if any(page.get_objects()) else ""
    parts: list[str] = []
    table: list[dict[float, str]] = []  # each row's cells, by their left edge
    for spaced, cells in [*lines, (True, {})]:
        indented = table and cells and min(cells) > min(table[-1]) + 20
        if indented:  # wrapped cells run on
            for left, text in cells.items():
                table[-1][min(table[-1], key=lambda edge: abs(edge - left))] += f" {text}"
        elif len(cells) > 1:
            table.append(cells)
        else:
            parts += [as_table(list(row.values()) for row in table)] if table else []
            parts += ["\n" * spaced + "".join(cells.values())]
            table = []
    return "\n".join(parts)


def _lines(text: Any) -> list[tuple[bool, dict[float, str]]]:
    """From the top: whether there is space above a line, and its runs of text by their left edge."""
    boxes = [text.get_rect(index) for index in range(text.count_rects())]
    rows: list[list[tuple[float, float, float, float]]] = []
    for box in sorted(boxes, key=lambda box: -(box[1] + box[3])):
        if not rows or box[3] < (rows[-1][0][1] + rows[-1][0][3]) / 2 - 2:
            rows.append([])
        rows[-1].append(box)
    lines, floor = [], 0.0
    for row in rows:
        bottom, top = min(box[1] for box in row), max(box[3] for box in row)
        spans: list[list[float]] = []
        for left, _, right, _ in sorted(row):
            if spans and left - spans[-1][1] < (top - bottom) * 1.5:
                spans[-1][1] = max(right, spans[-1][1])
            else:
                spans.append([left, right])
        cells = {left: " ".join(text.get_text_bounded(left, bottom, right, top).split()) for left, right in spans}
        lines.append((floor - top > (top - bottom) * 0.6, cells))
        floor = bottom
    return lines
