"""Reads a PDF page by page, as Markdown."""

import re
import threading
from contextlib import closing
from typing import Any

import pdf_inspector
import pypdfium2

from agents.core.locales import Problem
from agents.library.blocks import as_table
from agents.library.marks import is_marked

MAX_PAGES = 2000
_BOLD_TITLE = re.compile(r"(?:^|(?<=[.!?] ))(\*\*[^*|:：\n]{3,60}\*\*) (?=[A-ZĐ])", re.MULTILINE)
_PRICE_LINE = re.compile(
    r"(?:[-–:：]|\.{3}) ?(?:[$€£¥]\d[\d.,]*\d|[$€£¥]\d|\d[\d.,]*[đ₫k元]) (?=(\w)[^|\n]*$)", re.MULTILINE
)
_pdfium = threading.Lock()  # it is not thread-safe


def read_pages(name: str, data: bytes) -> list[str | None]:
    """Each page's Markdown; None for a page that is only a picture."""
    with _pdfium:
        document = _open(name, data)
        count = len(document)
    try:
        if count > MAX_PAGES:
            raise Problem("library.refused.too_many_pages", name=name, limit=MAX_PAGES)
        found = _markdown(data)
        return [_page(document, number, found.get(number, "")) for number in range(count)]
    finally:
        with _pdfium:
            document.close()


def _markdown(data: bytes) -> dict[int, str]:
    try:
        # Alone of this library's calls, it lets other threads run. With OCR off it downloads nothing.
        found = pdf_inspector.process_pdf_with_ocr_bytes(data, mode="off", offline=True)
    except ValueError:
        return {}
    return {page.page_number - 1: _with_line_ends(page.markdown).strip() for page in found.pages}


def _page(document: Any, number: int, markdown: str) -> str | None:
    with _pdfium, closing(document[number]) as page:
        text = page.get_textpage()
        if not markdown:
            return _by_position(text) if text.count_rects() else None if any(page.get_objects()) else ""
        lines = text.get_text_range().splitlines()
    # The reader drops running headers and footers, and with them a "Confidential" on every page.
    kept = re.sub(r"\W", "", markdown)
    margins = [line for line in lines[:3] + lines[-3:] if len(line) < 90 and re.sub(r"\W", "", line) not in kept]
    return "\n\n".join([markdown, *filter(is_marked, margins)])


def _with_line_ends(markdown: str) -> str:
    """The reader runs a paragraph's lines together. A bold title, and each line of a price list, get theirs back."""
    markdown = _BOLD_TITLE.sub(r"\n\n\1\n\n", markdown)
    return _PRICE_LINE.sub(lambda line: line[0] + "\n\n" * (not line[1].islower()), markdown)


def _open(name: str, data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        cause = "locked" if "password" in str(error).lower() else "damaged"
        raise Problem(f"core.tables.{cause}", name=name) from None


def _by_position(text: Any) -> str:
    """PDFium reads fonts that are not embedded, as Chinese ones often are not, but leaves tables to us."""
    parts: list[str] = []
    table: list[dict[float, str]] = []  # each row's cells, by their left edge
    for spaced, cells in [*_lines(text), (True, {})]:
        indented = table and cells and min(cells) > min(table[-1]) + 20
        if indented:  # wrapped cells run on
            for left, rest in cells.items():
                table[-1][min(table[-1], key=lambda edge: abs(edge - left))] += f" {rest}"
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
