"""Turns a file into blocks, or refuses it with its cause."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import PurePath

from agents.core.locales import Phrase, Problem, phrase
from agents.core.sheets import MAX_BYTES, OLE, ZIP
from agents.core.text import decode
from agents.library import tables
from agents.library.allowed import is_spreadsheet
from agents.library.blocks import parse
from agents.library.parsed import ParsedSource
from agents.library.progress import Progress
from agents.library.spreadsheets import read_spreadsheet

_PICTURES = ("jpg", "jpeg", "png", "heic", "heif", "webp")
_OFFICE = ("docx", "doc", "odt", "rtf", "pptx", "ppt", "odp")
_SPREADSHEETS = ("xlsx", "xlsm", "xls", "ods", "csv", "tsv")
FILE_TYPES = ("pdf", *_OFFICE, *_SPREADSHEETS, "html", "htm", "md", "markdown", "txt", *_PICTURES)
MAX_CHARACTERS = 8_000_000  # about 2,000 full pages, for formats that have none
MAX_ROWS = 50_000


def read(name: str, data: bytes, progress: Progress = lambda *_: None) -> ParsedSource:
    if len(data) > MAX_BYTES:
        raise Problem("core.tables.too_large", name=name, limit=MAX_BYTES // 2**20)
    return with_rows(name, _read(name, data, progress) if data.strip() else ParsedSource([]))


def with_rows(name: str, parsed: ParsedSource) -> ParsedSource:
    """Takes its tables apart into rows. Refuses a source that is empty or past a limit."""
    if sum(any(row) for block in parsed.blocks for row in block.grid[1:]) > MAX_ROWS:
        raise Problem("core.tables.too_many_rows", name=name, limit=MAX_ROWS)
    parsed = replace(parsed, blocks=list(tables.rows(parsed.blocks, from_sheet=is_spreadsheet(name))))
    _check_length(name, sum(len(block.text) for block in parsed.blocks))
    if not parsed.blocks:
        raise Problem("library.refused.empty", name=name)
    return parsed


def _read(name: str, data: bytes, progress: Progress) -> ParsedSource:
    """By content first, as files are often misnamed: many an .xls is a web page."""
    suffix = PurePath(name).suffix.lower()[1:]
    if suffix and suffix not in FILE_TYPES:
        raise Problem("library.refused.unsupported", name=name)
    if b"%PDF-" in data[:1024] or suffix == "pdf":
        return _pdf(name, data, progress)
    if suffix in _PICTURES or data.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        return _picture(name, data)
    is_markup = re.match(rb"\W*<(?:!doctype html|html|table|meta)", data[:200].replace(b"\0", b""), re.IGNORECASE)
    if is_spreadsheet(name) or _is_workbook(data):
        blocks, left_out = read_spreadsheet(name, data, MAX_ROWS)
        return ParsedSource(blocks, left_out=left_out)
    if data.startswith((ZIP, OLE, b"{\\rtf")) or (suffix in _OFFICE and not is_markup):
        from agents.library.office.reader import read_office

        return ParsedSource(read_office(name, data))
    try:
        text = decode(data)
    except Problem:
        raise Problem("library.refused.not_text", name=name) from None
    if is_markup or suffix in ("html", "htm"):
        return _html(name, text)
    _check_length(name, len(text))
    return ParsedSource(list(parse(re.sub(r"\A---\r?\n(?:\w+:.*\n)+---", "", text))))  # less Markdown's front matter


def _is_workbook(data: bytes) -> bool:
    return data.startswith(ZIP) and b"xl/workbook.xml" in data


def _pdf(name: str, data: bytes, progress: Progress) -> ParsedSource:
    from agents.library.pdf.reader import Pdf

    with closing(Pdf(name, data)) as pdf:
        pages = pdf.pages(progress)
    if pdf.unread and not any(pages):
        raise pdf.unread
    scanned = [number for number, page in enumerate(pages, 1) if page is None]
    why = [pdf.unread.phrase] if pdf.unread and not pdf.unread.phrase.key.endswith(("no_text", "illegible")) else []
    return ParsedSource(
        [block for page in pages for block in page or ()], len(pages), scanned, left_out=why + _illegible(pdf.illegible)
    )


def _picture(name: str, data: bytes) -> ParsedSource:
    from agents.library.pictures import open_picture, read_picture

    blocks, illegible = read_picture(name, open_picture(name, data))
    return ParsedSource(blocks, left_out=_illegible(illegible))


def _illegible(count: int) -> list[Phrase]:
    return [phrase("library.left_out.illegible", count=count)] if count else []


def _html(name: str, text: str) -> ParsedSource:
    from agents.library.web.saved import read_html

    return read_html(name, text)


def _check_length(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Problem("library.refused.too_long", name=name)
