"""Finds what must never reach a customer or a model: internal matter, and text that gives orders to an AI."""

import re
from pathlib import PurePath

from agents.library.blocks import PLAIN, STYLED
from agents.library.lexicon import WORDS, lower
from agents.library.pieces import Piece, heading_above, introduced_end, section_end

_STAMP = WORDS.source("stamp")
# "Internal" marks a secret only as a label: "Internal: ...", "(internal)". Doors and disks can be internal too.
_LABEL = re.compile(
    rf"(?:^|[:：] ?)\W*{_STAMP}\s*(?:[:：,，!|\]】)）]|[-—] |[.。]?$)"
    rf"|[(\[（【]\s*{_STAMP}\s*[)\]）】,，:：-]|[-—|] {_STAMP}\W*$"
)


def hold_internal(name: str, pieces: list[Piece]) -> None:
    if _is_marked(title := re.sub(r"[-_.]+", " ", PurePath(name).stem)) or WORDS.has("internal_file", title):
        _hold(pieces, "internal")
    for at, piece in enumerate(pieces):
        if piece.hold:
            continue
        if WORDS.has("instruction", piece.text):
            end = section_end(pieces, at, piece.block.level) if piece.block.level else introduced_end(pieces, at)
            _hold(pieces[at:end], "instruction")
        elif any(map(_is_marked, [piece.text, *(value for _, value in piece.cells)])):
            _hold(_reach(pieces, at), "internal")
        elif WORDS.has("costs_us", piece.text):
            piece.hold = "internal"


def _is_marked(text: str) -> bool:
    lowered = lower(text)
    return bool(WORDS.pattern("internal").search(lowered) or _LABEL.search(lowered))


def _reach(pieces: list[Piece], at: int) -> list[Piece]:
    """What a mark covers."""
    piece, block = pieces[at], pieces[at].block
    if piece.cells:
        return [piece]
    rest = WORDS.pattern("stamp_filler").sub("", re.sub(f"{WORDS.source('internal')}|{_STAMP}", "", lower(piece.text)))
    bare = len(re.sub(r"\W", "", rest)) <= 3  # it says nothing itself, so it is about something else
    start = at
    while start and pieces[start - 1].beside(piece):
        start -= 1
    alone = start == at and (at + 1 == len(pieces) or not pieces[at + 1].beside(piece))
    if block.level and (block.level < STYLED or not bare):
        end = section_end(pieces, at, block.level)
        return pieces[at : section_end(pieces, end, block.level) if bare and end == at + 1 else end]
    if not (bare and alone) or piece.text.endswith((":", "：")):
        is_aside = not bare and re.search(r"[)\]）】]\W*$", piece.text) and not _LABEL.match(lower(piece.text))
        looks_back = bare and not piece.text.endswith((":", "："))  # "Our cut is 40%. Do not share this."
        return [piece] if is_aside else pieces[start if looks_back else at : introduced_end(pieces, at)]
    return _stamped(pieces, at)


def _stamped(pieces: list[Piece], at: int) -> list[Piece]:
    """A line such as "Confidential" covers the document that it heads, its page, or else its section."""
    page, last = pieces[at].block.page, len(pieces) - 1
    if at == 0 or (at == 1 and pieces[0].block.level):
        return pieces
    if page and (at == last or pieces[at - 1].block.page != pieces[at + 1].block.page):
        return [piece for piece in pieces if piece.block.page == page]
    heading = heading_above(pieces, at - 1)
    if heading == at - 1:
        return pieces[heading : section_end(pieces, at, pieces[heading].block.level)]
    if at == last or 0 < pieces[at + 1].block.level < STYLED:
        return pieces[heading or 0 : at + 1]
    return pieces[at : section_end(pieces, at + 1, pieces[at].block.level or PLAIN)]


def _hold(pieces: list[Piece], reason: str) -> None:
    for piece in pieces:
        piece.hold = piece.hold or reason
