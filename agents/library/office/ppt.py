"""The format of PowerPoint 97 to 2003. The names in brackets are those of Microsoft's specification, [MS-PPT]."""

from collections.abc import Iterator
from struct import unpack_from
from typing import NamedTuple

from olefile import OleFileIO

STREAM = "PowerPoint Document"
_SLIDE, _SLIDE_REFERENCE, _SHOW_SETTINGS, _SLIDE_LIST, _DIRECTORY = 1006, 1011, 1017, 4080, 6002
_ENCODINGS = {4000: "utf-16-le", 4008: "latin-1"}  # of the two kinds of record that hold text
_HIDDEN = 0x4  # [SlideShowSlideInfoAtom.fHidden]
_DEEPEST = 20


class _Record(NamedTuple):
    kind: int
    start: int  # of its content, after a header of 8 bytes
    end: int


def remove_hidden(file: OleFileIO) -> list[str]:
    """Overwrites the text of hidden slides with spaces, so that every offset in the file stays right."""
    data = bytearray(file.openstream(STREAM).read())
    hidden = []
    for kind, start, end in list(_on_hidden_slides(bytes(data))):
        if encoding := _ENCODINGS.get(kind):
            hidden += data[start:end].decode(encoding, "replace").replace("\v", " ").split("\r")
            data[start:end] = (" " * (end - start)).encode(encoding)[: end - start]
    if hidden:
        file.write_stream(STREAM, bytes(data))
    return hidden


def _on_hidden_slides(data: bytes) -> Iterator[_Record]:
    """A slide's text stands in the slide itself, or in a list of all slides, after a reference to it."""
    records = list(_records(data, 0, len(data)))
    offsets = {key: offset for record in records if record.kind == _DIRECTORY for key, offset in _offsets(data, record)}
    hidden = set()
    for slide in (record for record in records if record.kind == _SLIDE):
        parts = list(_records(data, slide.start, slide.end))
        if any(part.kind == _SHOW_SETTINGS and data[part.start + 10] & _HIDDEN for part in parts):
            hidden.add(slide.start - 8)
            yield from parts
    for listed in (record for record in records if record.kind == _SLIDE_LIST):
        is_hidden = False
        for part in _records(data, listed.start, listed.end):
            if part.kind == _SLIDE_REFERENCE:
                is_hidden = offsets.get(unpack_from("<I", data, part.start)[0]) in hidden
            elif is_hidden:
                yield part


def _records(data: bytes, at: int, end: int, depth: int = 0) -> Iterator[_Record]:
    """Each record, followed by those that it contains."""
    while at + 8 <= end:
        version, kind, size = unpack_from("<HHI", data, at)
        yield (record := _Record(kind, at + 8, min(at + 8 + size, end)))
        if version & 0xF == 0xF and depth < _DEEPEST:
            yield from _records(data, record.start, record.end, depth + 1)
        at = record.end


def _offsets(data: bytes, directory: _Record) -> Iterator[tuple[int, int]]:
    """Where each slide starts, by the key that references give [PersistDirectoryAtom]."""
    at = directory.start
    while at < directory.end:
        count, first = divmod(unpack_from("<I", data, at)[0], 2**20)
        yield from enumerate(unpack_from(f"<{count}I", data, at + 4), first)
        at += 4 + 4 * count
