"""Reads a PDF page by page: running text through a library, price lists by their layout, and scans as pictures."""

import re
import threading
import unicodedata
from collections import defaultdict
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any

import pdf_inspector
import pypdfium2

from agents.core.lexicon import lower
from agents.core.locales import Problem
from agents.core.prices import SIGN
from agents.core.text import words_of
from agents.library.blocks import Block, parse
from agents.library.layout.boxes import lines_of
from agents.library.layout.page import blocks_of
from agents.library.marks import is_marked
from agents.library.pdf.hidden import hidden_areas
from agents.library.pdf.text import Area, PageText, is_garbled, text_of
from agents.library.progress import Progress

MAX_PAGES = 2000
MAX_SCANS = 50  # pages, at a few seconds each
_SCAN_PIXELS = 2000
_FEW_LETTERS = 40  # on a page that is a picture with a caption or a stamp
_BOLD_TITLE = re.compile(r"(?:^|(?<=[.!?] ))(\*\*[^*|:：\n]{3,60}\*\*) (?=[A-ZĐ])", re.MULTILINE)
_PRICE = re.compile(rf"\d ?{SIGN}|{SIGN} ?\d|\dk\b")
_NUMBER_AT_END = re.compile(r"(?m)(?:^|[ .])\d{1,4}(?:[.,]\d{1,3})*\s*$")
_pdfium = threading.Lock()  # it is not thread-safe


class Pdf:
    """Call `close` when done."""

    def __init__(self, name: str, data: bytes) -> None:
        self._name, self._data = name, data
        self.unread: Problem | None = None  # why a scan could not be read
        self.illegible = 0  # runs of text in scans
        self._scans = 0
        with _pdfium:
            try:
                self._document = pypdfium2.PdfDocument(data)
            except pypdfium2.PdfiumError as error:
                cause = "locked" if "password" in str(error).lower() else "damaged"
                raise Problem(f"core.tables.{cause}", name=name) from None
            self._count = len(self._document)

    def close(self) -> None:
        with _pdfium:
            self._document.close()

    def pages(self, progress: Progress) -> list[list[Block] | None]:
        """Each page's blocks; None for a picture that could not be read."""
        if self._count > MAX_PAGES:
            raise Problem("library.refused.too_many_pages", name=self._name, limit=MAX_PAGES)
        texts = list(map(self._text, range(1, self._count + 1)))
        with_prices = [number for number, text in enumerate(texts, 1) if _has_prices(text)]
        markdown = self._markdown(sorted(set(range(1, self._count + 1)) - set(with_prices)))
        struck = self._struck([*with_prices, *(number for number, page in markdown.items() if "<s>" in page)])
        pages = []
        for number, text in enumerate(texts, 1):
            if self._scans or number % 20 == 0:
                progress(number - 1, self._count)
            pages.append(self._page(number, text, markdown.get(number, ""), struck.get(number, [])))
        return pages

    def _text(self, number: int) -> str:
        with _pdfium, closing(self._document[number - 1]) as page, closing(page.get_textpage()) as text_page:
            return str(text_page.get_text_range())

    def _page(self, number: int, text: str, markdown: str, struck: list[Area]) -> list[Block] | None:
        """A page that has no `markdown` is read by its layout."""
        is_garbled_page = _is_garbled(text)
        with _pdfium, closing(self._document[number - 1]) as page, closing(page.get_textpage()) as text_page:
            is_picture = len(text.strip()) < _FEW_LETTERS and _is_drawn(page, has_text=bool(text.strip()))
            hidden = hidden_areas(page, text_page)
            found = text_of(text_page, struck, hidden) if hidden or not _agree(text, markdown) else None
        if is_garbled_page or is_picture:
            blocks = self._scan(number)
            if blocks or is_garbled_page or not text.strip():
                return blocks
        return _laid_out(found, number) if found else _running_text(markdown, text, number)

    def _scan(self, number: int) -> list[Block] | None:
        from agents.library.pictures import read_picture

        self._scans += 1
        if self._scans > MAX_SCANS:
            self.unread = Problem("library.refused.too_many_scans", name=self._name, limit=MAX_SCANS)
            return None
        with _pdfium, closing(self._document[number - 1]) as page:
            picture = page.render(scale=_SCAN_PIXELS / max(*page.get_size(), 1)).to_pil().copy()
        try:
            blocks, illegible = read_picture(self._name, picture, number)
        except Problem as problem:
            self.unread = self.unread or problem
            return None
        self.illegible += illegible
        return blocks

    def _markdown(self, numbers: list[int]) -> dict[int, str]:
        if not numbers:
            return {}
        try:
            # Alone of this library's calls, it lets other threads run. With OCR off it downloads nothing.
            found = pdf_inspector.process_pdf_with_ocr_bytes(self._data, mode="off", offline=True, page_numbers=numbers)
        except ValueError:
            return {}
        return {page.page_number: page.markdown.strip() for page in found.pages}

    def _struck(self, numbers: list[int]) -> dict[int, list[Area]]:
        """Where text is crossed out on these pages."""
        areas = defaultdict(list)
        with suppress(ValueError):  # a file that only the other library opens
            for item in pdf_inspector.extract_text_with_positions_bytes(self._data, pages=numbers) if numbers else ():
                if item.is_strikeout:
                    areas[item.page].append((item.x, item.y, item.x + item.width, item.y + item.height))
        return areas


def _laid_out(text: PageText, number: int) -> list[Block]:
    return [
        *blocks_of([box for box in text.boxes if not is_garbled(box.text)], number),
        *(Block(line, number) for line in text.aside if is_marked(line)),
        *(Block(line.text, number, hold="hidden") for line in lines_of(text.hidden)),
    ]


def _running_text(markdown: str, text: str, number: int) -> list[Block]:
    """The library's Markdown, with any "Confidential" among the running headers and footers that it drops."""
    lines, kept = text.splitlines(), re.sub(r"\W", "", markdown)
    margins = [line for line in lines[:3] + lines[-3:] if len(line) < 90 and re.sub(r"\W", "", line) not in kept]
    markdown = "\n\n".join([_BOLD_TITLE.sub(r"\n\n\1\n\n", markdown), *filter(is_marked, margins)])
    return list(parse(unicodedata.normalize("NFC", markdown), number))


def _has_prices(text: str) -> bool:
    return (
        bool(_PRICE.search(lower(text)))
        or len(_NUMBER_AT_END.findall(text)) >= 4
        or len(re.findall(r"(?m)\d[.,]\d\d\s*$", text)) >= 2
    )


def _agree(text: str, markdown: str) -> bool:
    """Whether the library's text has the page's words in their order. It scatters a line that mixes some fonts."""
    if not markdown:
        return False
    own, theirs = (words_of(unicodedata.normalize("NFKC", one)) for one in (text, markdown))
    pairs = set(pairwise(own))
    return len(pairs - set(pairwise(theirs))) <= len(pairs) * 0.15


def _is_garbled(text: str) -> bool:
    """A font that does not say which letters it draws gives control codes and stray symbols."""
    return sum(len(line) for line in text.splitlines() if is_garbled(line)) > len(text) * 0.1


def _is_drawn(page: Any, *, has_text: bool) -> bool:
    """Whether a picture fills much of the page, or its letters are drawn as shapes."""
    width, height = page.get_size()
    shapes = 0
    for drawn in page.get_objects():
        if drawn.type == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = drawn.get_bounds()
            if not has_text or (right - left) * (top - bottom) > width * height / 3:
                return True
        shapes += drawn.type == pypdfium2.raw.FPDF_PAGEOBJ_PATH
    return shapes > (100 if has_text else 10)
