"""Screens a source's pieces, joins them into passages that fit the encoder's window, and gives each its vector."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from itertools import compress, pairwise
from typing import Any, NamedTuple

from agents.core.encoder import WINDOW, token_ids
from agents.core.locales import Phrase, phrase
from agents.core.text import sentences
from agents.library import staff_notes
from agents.library.allowed import STAFF_NOTE, UNKNOWN_COLUMN, column_subject, is_web_page
from agents.library.blocks import PLAIN, Block
from agents.library.columns import role_of
from agents.library.internal import hold_internal
from agents.library.offers import UnsureDate, date_offers
from agents.library.pieces import Piece, pieces_of
from agents.library.progress import Progress
from agents.library.vectors import LONG_SOURCE, SourceVectors

LONG_LIST = 2000  # rows, past which only their names are encoded
_MODEL_NUMBER = re.compile(r" [!-~]*\d[!-~]*")  # means nothing to the encoder, and keeps like names apart
_MOST_DESCRIPTIONS = 200  # sentences of a table that are encoded to find notes to staff


class _Group(NamedTuple):
    pieces: list[Piece]
    columns: dict[str, Any]  # of their `Passage`, but for its vector


class Passages(NamedTuple):
    columns: list[dict[str, Any]]  # of each `Passage`
    unsure_dates: list[UnsureDate]


def passages_of(
    name: str, blocks: list[Block], today: date, progress: Progress, decisions: Mapping[str, str]
) -> Passages:
    """`decisions` are the owner's, from an earlier reading of the same source."""
    is_public = is_web_page(name) or any(block.url for block in blocks)  # and so has no notes to staff
    pieces, unsure_dates = _screened(name, blocks, today, decisions, () if is_public else _notes_in_cells(blocks))
    is_long_list = sum(bool(block.cells) for block in blocks) > LONG_LIST
    prose = [] if is_public else list(filter(_may_be_a_note, pieces))
    texts = [piece.text for piece in prose]
    vectors = SourceVectors(condensed=sum(len(text.encode()) for text in texts) > LONG_SOURCE)
    lengths = list(map(len, token_ids(["" if piece.cells else piece.text for piece in pieces])))

    def grouped() -> list[tuple[_Group, list[str]]]:
        groups = list(_groups(pieces, lengths))
        return list(zip(groups, _encoded_texts(groups, is_long_list, by_sentence=not is_public), strict=True))

    groups = grouped()
    vectors.add([*texts, *(text for _, own in groups for text in own)], progress)
    if notes := list(compress(prose, staff_notes.notes_in(texts, vectors))):
        for piece in notes:
            piece.hold = STAFF_NOTE
        groups = grouped()
        vectors.add(text for _, own in groups for text in own)
    return Passages([group.columns | {"vector": vectors.mean(own).tobytes()} for group, own in groups], unsure_dates)


def without_vectors(name: str, blocks: list[Block], today: date) -> list[dict[str, Any]]:
    """Without the encoder, each sentence is a passage of its own."""
    pieces, _ = _screened(name, blocks, today, {}, ())
    return [group.columns for group in _groups(pieces, [WINDOW] * len(pieces))]


def kept_columns(passages: list[dict[str, Any]], decisions: Collection[str] = ()) -> list[Phrase]:
    """Names the columns that are kept from customers, and those that wait for the owner."""
    kept: dict[str, dict[str, None]] = {"private": {}, "waiting": {}}
    for passage in passages:
        for heading, _ in passage["cells"][1:] if passage["hold"] in ("internal", UNKNOWN_COLUMN) else ():
            if passage["hold"] == UNKNOWN_COLUMN:
                kept["private" if column_subject(heading) in decisions else "waiting"][heading] = None
            elif role_of(heading) in ("private", "cost"):
                kept["private"][heading] = None
    return [phrase(f"library.left_out.{why}", columns=", ".join(names)) for why, names in kept.items() if names]


def _screened(
    name: str, blocks: list[Block], today: date, decisions: Mapping[str, str], notes: Collection[str]
) -> tuple[list[Piece], list[UnsureDate]]:
    pieces = pieces_of(name, blocks, decisions, notes)
    hold_internal(name, pieces)
    return pieces, date_offers(pieces, today, decisions)


def _notes_in_cells(blocks: list[Block]) -> set[str]:
    """The descriptions in a table that hold a note to staff."""
    cells = {value for block in blocks for heading, value in block.cells[1:] if role_of(heading) == "description"}
    split = {cell: sentences(cell) for cell in sorted(cells)}
    notes = staff_notes.notes_among((one for own in split.values() for one in own), _MOST_DESCRIPTIONS)
    return {cell for cell, own in split.items() if not notes.isdisjoint(own)}


def _may_be_a_note(piece: Piece) -> bool:
    """A short note without a full stop is taken for a heading at first."""
    is_loose_line = piece.block.level == PLAIN and not (piece.text.istitle() or piece.text.isupper())
    return not (piece.hold or piece.cells) and (not piece.block.level or is_loose_line)


def _encoded_texts(groups: list[_Group], is_long_list: bool, *, by_sentence: bool) -> Iterator[list[str]]:
    """The texts that each passage's vector is the mean of.

    A file's sentences are each encoded to find notes to staff, so its passages are not encoded again as wholes.
    """
    texts: list[str] = []
    for at, (pieces, passage) in enumerate(groups):
        heading = passage["heading"].rpartition("\n")[2][:80]
        is_rest_of_row = passage["cells"] and at and groups[at - 1].pieces[0].block is pieces[0].block
        if passage["cells"] and is_long_list:  # keywords find the rest of the row
            texts = [_MODEL_NUMBER.sub("", passage["cells"][0][1]) or passage["cells"][0][1]]
        elif by_sentence and not passage["cells"]:
            texts = [*filter(None, [heading]), *(piece.text for piece in pieces)]
        elif not (is_rest_of_row and passage["hold"]):  # a row's held cells share its vector
            texts = [f"{heading}\n{passage['text']}".strip()]
        yield texts


def _groups(pieces: list[Piece], lengths: list[int]) -> Iterator[_Group]:
    """`lengths` are the pieces', in tokens."""
    headings: list[Piece] = []
    group: list[Piece] = []
    room = 0
    for piece, length in zip(pieces, lengths, strict=True):
        if group and (length > room or not _continues(group[-1], piece)):
            yield _Group(group, _passage(group, headings))
            group = []
        if not group:
            room = WINDOW
            headings = _headings_at(piece, headings)
        group.append(piece)
        room -= length
    yield _Group(group, _passage(group, headings))


def _headings_at(piece: Piece, before: list[Piece]) -> list[Piece]:
    if level := piece.block.level:
        return [*(heading for heading in before if heading.block.level < level), piece]
    return [heading for heading in before if heading.block.opens_section or piece.block.item]


def _continues(last: Piece, piece: Piece) -> bool:
    return piece.block is last.block and not piece.cells and (piece.hold, piece.until) == (last.hold, last.until)


def _passage(group: list[Piece], headings: list[Piece]) -> dict[str, Any]:
    first, block = group[0], group[0].block
    text = first.text
    for last, piece in pairwise(group):
        text += ("" if re.search("[。！？；”]$", last.text) else " ") if piece.beside(last) else "\n"
        text += piece.text
    # A held heading must not show through a passage that is not.
    shown = [
        above for above in headings if above is not first and not above.hold and above.until in (None, first.until)
    ]
    return {
        "page": block.page,
        "url": block.url,
        "paragraph": first.number,
        "kind": "heading" if block.level else "row" if first.cells else "item" if block.item else "text",
        "heading": "\n".join(above.text.replace("\n", " ") for above in shown),
        "text": text.replace("\0", ""),
        "cells": first.cells,
        "hold": first.hold,
        "until": first.until,
    }
