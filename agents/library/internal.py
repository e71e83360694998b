"""Holds back what must never reach a customer or a model: internal matter, and text that gives orders to an AI."""

import re

from agents.library.allowed import UNKNOWN_COLUMN
from agents.library.blocks import PLAIN, STYLED
from agents.library.marks import is_aside, is_bare, is_marked, is_marked_name
from agents.library.pieces import Piece, heading_above, introduced_end, section_end
from agents.library.vocabulary import WORDS

_MARGIN_LINE = 90  # characters of a page's header or footer


def hold_internal(name: str, pieces: list[Piece]) -> None:
    if is_marked_name(name):
        _hold(pieces, "internal")
    for at, piece in enumerate(pieces):
        if piece.hold not in ("", UNKNOWN_COLUMN) and not _is_in_margin(pieces, at):
            continue
        if WORDS.has("instruction", piece.text):
            end = section_end(pieces, at, piece.block.level) if piece.block.level else introduced_end(pieces, at)
            _hold(pieces[at:end], "instruction")
        elif is_marked(piece.text):
            _hold(_covered_by_mark(pieces, at), "internal")
        elif WORDS.has("costs_us", piece.text):
            piece.hold = "internal"


def _covered_by_mark(pieces: list[Piece], at: int) -> list[Piece]:
    """The pieces that the mark in `pieces[at]` applies to."""
    piece, level = pieces[at], pieces[at].block.level
    bare, introduces = is_bare(piece.text), piece.text.endswith((":", "："))
    if piece.cells or (is_aside(piece.text) and not level):
        return [piece]
    if _is_in_margin(pieces, at) and not introduces:
        return pieces if at == 0 else [other for other in pieces if other.block.page == piece.block.page]
    if level and (level < STYLED or not bare):
        end = section_end(pieces, at, level)
        return pieces[at : section_end(pieces, end, level) if bare and end == at + 1 else end]
    line = [number for number in range(max(at - 20, 0), min(at + 2, len(pieces))) if pieces[number].beside(piece)]
    if bare and line == [at] and not introduces:
        return _covered_by_stamp(pieces, at)
    looks_back = bare and not introduces  # "Our cut is 40%. Do not share this."
    return pieces[line[0] if looks_back else at : introduced_end(pieces, at)]


def _is_in_margin(pieces: list[Piece], at: int) -> bool:
    """Whether it is a page's first or last line, and no sentence: "Acme Ltd | Page 3 | Confidential"."""
    piece = pieces[at]
    is_edge = at in (0, len(pieces) - 1) or pieces[at - 1].block.page != pieces[at + 1].block.page
    is_line = is_bare(piece.text) or (
        len(piece.block.text) <= _MARGIN_LINE and not re.search("[:：]|[.。]$", piece.text)
    )
    return bool(piece.block.page) and is_edge and is_line and not 0 < piece.block.level < STYLED


def _covered_by_stamp(pieces: list[Piece], at: int) -> list[Piece]:
    """A line such as "Confidential" covers the document that it heads, or else its section."""
    if at == 0 or (at == 1 and pieces[0].block.level):
        return pieces
    heading = heading_above(pieces, at - 1)
    if heading == at - 1:
        return pieces[heading : section_end(pieces, at, pieces[heading].block.level)]
    if at == len(pieces) - 1 or 0 < pieces[at + 1].block.level < STYLED:
        return pieces[heading or 0 : at + 1]
    return pieces[at : section_end(pieces, at + 1, pieces[at].block.level or PLAIN)]


def _hold(pieces: list[Piece], reason: str) -> None:
    for piece in pieces:
        piece.hold = reason if piece.hold in ("", UNKNOWN_COLUMN) else piece.hold
