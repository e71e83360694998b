"""Reads a document or a presentation as its readers see it. What its author hid is held back."""

import io
import struct
import zipfile
import zlib
from dataclasses import replace
from typing import NamedTuple

import anydoc
from lxml.etree import XMLSyntaxError
from olefile import OleFileIO

from agents.core.locales import Problem
from agents.core.sheets import OLE, ZIP, check_unpacked_size
from agents.library.blocks import Block, parse
from agents.library.marks import is_marked
from agents.library.office import doc, docx, opendocument, ppt, pptx, rtf
from agents.library.office.package import Package

_DAMAGE = (anydoc.ConvertError, zipfile.BadZipFile, zlib.error, XMLSyntaxError, struct.error, OSError, IndexError)


class _Parts(NamedTuple):
    visible: bytes  # the file without its hidden text
    hidden: list[str]
    margins: list[str]  # the lines of headers and footers


def read_office(name: str, data: bytes) -> list[Block]:
    try:
        visible, hidden, margins = _parts(name, data)
        kind = anydoc.format_from_bytes(visible) or anydoc.format_from_path(name)
        markdown = anydoc.to_markdown_bytes(visible, kind, ocr="reject")  # any other mode would upload the file
    except anydoc.EncryptedError:
        raise Problem("core.tables.locked", name=name) from None
    except anydoc.ResourceLimitError:
        raise Problem("library.refused.too_long", name=name) from None
    except _DAMAGE:
        raise Problem("core.tables.damaged", name=name) from None
    blocks = list(parse(markdown, quotes="notes" if kind in ("ppt", "pptx", "odp") else ""))
    if stamp := next(filter(is_marked, margins), ""):  # "Confidential" in a header marks the whole document
        blocks = [replace(block, hold=block.hold or "internal") for block in (Block(stamp), *blocks)]
    return blocks + [replace(block, hold="hidden", level=0) for text in hidden for block in parse(text)]


def _parts(name: str, data: bytes) -> _Parts:
    if data.startswith(b"{\\rtf"):
        return _Parts(*rtf.without_hidden(data), rtf.margin_lines(data))
    if data.startswith(OLE):
        return _binary_parts(data)
    if not data.startswith(ZIP):
        return _Parts(data, [], [])
    check_unpacked_size(name, data)
    package = Package(data)
    if opendocument.is_locked(package):
        raise Problem("core.tables.locked", name=name)
    hidden = [text for kind in (docx, pptx, opendocument) for text in kind.remove_hidden(package)]
    return _Parts(package.saved(), hidden, docx.margin_lines(package) + opendocument.margin_lines(package))


def _binary_parts(data: bytes) -> _Parts:
    file = OleFileIO(copy := io.BytesIO(data), write_mode=True)
    hidden, margins = list[str](), list[str]()
    if file.exists(doc.STREAM):
        hidden, margins = doc.remove_hidden(file)
    elif file.exists(ppt.STREAM) and not file.exists("EncryptedSummary"):
        hidden = ppt.remove_hidden(file)
    return _Parts(copy.getvalue(), hidden, margins)
