"""The format of Word 97 to 2003. The names in brackets are those of Microsoft's specification, [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from
from typing import NamedTuple

from olefile import OleFileIO

from agents.core.colours import WHITE, blends_in

STREAM = "WordDocument"
Properties = dict[int, bytes]  # values, by their codes [Sprm]
_HIDDEN, _SIZE, _COLOUR, _COLOUR_NUMBER, _CHARACTER_STYLE = 0x083C, 0x4A43, 0x6870, 0x2A42, 0x4A30
_SHADED = (0x2A0C, 0xCA71, 0xC64D, 0x2416)  # highlighted, on a shaded run or paragraph, or in a table
_PARAGRAPH_STYLE = 0x4600
_VALUE_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)  # by a code's top three bits; 0 where the value starts with its size
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES, _SHAPES, _HEADER_SHAPES = 1, 12, 13, 33, 40, 41  # [FibRgFcLcb97]
_PAGE = 512  # bytes [FKP]
_WORD_97, _WHITE_NUMBER, _TINY = 0xC1, b"\x08", 4


class _Run(NamedTuple):
    start: int  # in the stream
    end: int
    properties: Properties


def remove_hidden(file: OleFileIO) -> tuple[list[str], list[str]]:
    """The hidden lines, and those of headers and footers.

    Hidden characters are overwritten with ones that have no width, so that every offset in the file stays right.
    """
    text = bytearray(file.openstream(STREAM).read())
    version, _, _, _, flags = unpack_from("<5H", text, 2)
    if version < _WORD_97 or flags & 0x100:  # too old or encrypted, which the converter reports
        return [], []
    table = file.openstream("1Table" if flags & 0x200 else "0Table").read()
    places = (unpack_from("<2I", text, 154 + 8 * number) for number in range(_HEADER_SHAPES + 1))
    sections = [table[start : start + size] for start, size in places]
    pieces = list(_pieces(sections[_PIECES]))
    hidden, last_end = "", 0
    for run in list(_hidden_runs(bytes(text), sections)):
        for start, end, encoding in pieces:
            if (start := max(start, run.start)) < (end := min(end, run.end)):
                letters = text[start:end].decode(encoding, "replace")
                hidden, last_end = hidden + "\r" * (start != last_end) + letters, end
                blanked = (one if one < " " else "\xad" * (len(one.encode("utf-16-le")) // 2) for one in letters)
                text[start:end] = "".join(blanked).encode(encoding)[: end - start]
    if hidden:
        file.write_stream(STREAM, bytes(text))
    body, footnotes, margins = unpack_from("<3I", text, 76)  # their lengths, in this order [FibRgLw97]
    whole = "".join(text[start:end].decode(encoding, "replace") for start, end, encoding in pieces)
    return _lines(hidden), _lines(whole[body + footnotes :][:margins])


def _lines(text: str) -> list[str]:
    """Without the instructions of fields, such as a link's."""
    return re.split("[\0-\x1f]", re.sub("\x13[^\x14\x15]*", "", text))


def _hidden_runs(text: bytes, sections: list[bytes]) -> Iterator[_Run]:
    styles = _styles(sections[_STYLES])
    paragraphs = list(_runs(text, sections[_PARAGRAPH_PAGES], of_paragraphs=True))
    has_shapes = bool(sections[_SHAPES] or sections[_HEADER_SHAPES])  # which may lie behind the text
    for run in _runs(text, sections[_CHARACTER_PAGES], of_paragraphs=False):
        first = bisect_right(paragraphs, run.start, key=lambda paragraph: paragraph.end)
        last = bisect_right(paragraphs, run.end - 1, key=lambda paragraph: paragraph.end)
        for start, end, own in paragraphs[first : last + 1]:
            inherited = styles.get(own.get(_PARAGRAPH_STYLE), {}) | styles.get(run.properties.get(_CHARACTER_STYLE), {})
            look = inherited | own | run.properties
            switch, is_hidden = look.get(_HIDDEN), inherited.get(_HIDDEN) in (b"\x01", b"\x81")
            if _HIDDEN in run.properties:  # 0x80 is "as the style has it", and 0x81 the opposite
                is_hidden = switch == b"\x01" or switch == (b"\x80" if is_hidden else b"\x81")
            is_tiny = 0 < int.from_bytes(look.get(_SIZE, b""), "little") <= _TINY
            if is_hidden or is_tiny or (not has_shapes and _is_white_on_white(look)):
                yield _Run(max(start, run.start), min(end, run.end), look)


def _is_white_on_white(look: Properties) -> bool:
    colour = look[_COLOUR][:3].hex() if _COLOUR in look else WHITE * (look.get(_COLOUR_NUMBER) == _WHITE_NUMBER)
    return blends_in(colour, WHITE) and not any(_is_shading(look.get(code, b"")) for code in _SHADED)


def _is_shading(value: bytes) -> bool:
    """A switch that is on, or a shading [Shd] that has a pattern or a background colour."""
    return any(value) if len(value) < 10 else value[7] == 0 or value[8:10] not in (b"\0\0", b"\xff\xff")


def _pieces(section: bytes) -> Iterator[tuple[int, int, str]]:
    """Where the text stands in its stream, and in which encoding [Clx]."""
    at = 0
    while section[at] == 1:
        at += 3 + unpack_from("<H", section, at + 1)[0]
    count = (unpack_from("<I", section, at + 1)[0] - 4) // 12
    for number, (first, last) in enumerate(pairwise(unpack_from(f"<{count + 1}I", section, at + 5))):
        [start] = unpack_from("<I", section, at + 5 + 4 * (count + 1) + 8 * number + 2)
        if start & 2**30:
            yield (start := (start - 2**30) // 2), start + last - first, "cp1252"
        else:
            yield start, start + 2 * (last - first), "utf-16-le"


def _runs(text: bytes, index: bytes, *, of_paragraphs: bool) -> Iterator[_Run]:
    """Each stretch of text with its own properties [ChpxFkp, PapxFkp]."""
    count = (len(index) - 4) // 8
    for number in unpack_from(f"<{count}I", index, 4 * (count + 1)):
        page = text[number * _PAGE : (number + 1) * _PAGE]
        edges = unpack_from(f"<{page[-1] + 1}I", page)
        for run, (start, end) in enumerate(pairwise(edges)):
            if not (at := 2 * page[4 * len(edges) + run * (13 if of_paragraphs else 1)]):
                yield _Run(start, end, {})
            elif of_paragraphs:
                at, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                yield _Run(start, end, {_PARAGRAPH_STYLE: page[at : at + 2]} | _properties(page[at + 2 : at + size]))
            else:
                yield _Run(start, end, _properties(page[at + 1 : at + 1 + page[at]]))


def _styles(section: bytes) -> dict[bytes | None, Properties]:
    """Each style's properties, with those of its bases, by its number as other properties give it [STSH]."""
    header_size, count, fixed_size = unpack_from("<3H", section)
    at, own, bases = 2 + header_size, {}, {}
    for number in range(count):
        [size] = unpack_from("<H", section, at)
        style, at = section[at + 2 : at + 2 + size], at + 2 + size + size % 2
        if not style or (kind := style[2] & 0xF) > 2:  # unused, or for tables and lists
            continue
        place = fixed_size + 4 + 2 * unpack_from("<H", style, fixed_size)[0]  # after its name
        bases[number], own[number] = unpack_from("<H", style, 2)[0] >> 4, Properties()
        for skipped in (2, 0) if kind == 1 else (0,):  # a paragraph's properties start with the style's number
            [size] = unpack_from("<H", style, place)
            own[number] |= _properties(style[place + 2 + skipped : place + 2 + size])
            place += 2 + size + size % 2

    def resolved(number: int, depth: int = 0) -> Properties:
        return resolved(bases[number], depth + 1) | own[number] if number in own and depth < 20 else {}

    return {number.to_bytes(2, "little"): resolved(number) for number in own}


def _properties(data: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(data):
        [code] = unpack_from("<H", data, at)
        start = at + 2 if _VALUE_SIZES[code >> 13] else at + 3
        at = start + (_VALUE_SIZES[code >> 13] or data[at + 2])
        found[code] = data[start:at]
    return found
