"""Cuts a page into the columns that are read one after the other. A name is never cut from its price."""

from collections.abc import Iterator
from itertools import groupby
from statistics import median

import numpy as np

from agents.library import columns
from agents.library.layout.boxes import Box, TextLine, lines_of

_DEEPEST = 12
_MOST_BOXES = 1500  # a page with more is one dense table
_PROSE = 28  # characters in a usual line of running text


def regions(boxes: list[Box], depth: int = 0) -> Iterator[list[TextLine]]:
    """In reading order."""
    lines = lines_of(boxes)
    if depth >= _DEEPEST or not (cut := _best_cut(lines)):
        yield lines
        return
    x, start, end = cut
    band = _boxes(lines[start:end])
    left, right = [box for box in band if box.centre < x], [box for box in band if box.centre >= x]
    for part in _boxes(lines[:start]), left, right, _boxes(lines[end:]):
        if part:
            yield from regions(part, depth + 1)


def _boxes(lines: list[TextLine]) -> list[Box]:
    return [box for line in lines for box in line.boxes]


def _best_cut(lines: list[TextLine]) -> tuple[float, int, int] | None:
    """The gutter that parts most lines: where it is, and from which line to which."""
    boxes = _boxes(lines)
    if not boxes or len(boxes) > _MOST_BOXES:
        return None
    reaches = _reaches(boxes)
    widths = [[(reaches[box], box.right - box.size / 4) for box in line.boxes] for line in lines]
    margin = min(box.right for box in boxes)
    bands: dict[tuple[int, int, int], int] = {}
    for x in sorted({int(left) for line in widths for left, _ in line if left > margin}):
        is_open = [not any(left < x < right for left, right in line) for line in widths]
        for is_band, group in groupby(range(len(lines)), is_open.__getitem__):
            if is_band and len(band := list(group)) > 1:
                on_left = sum(box.centre < x for at in band for box in lines[at].boxes)
                bands.setdefault((band[0], band[-1] + 1, on_left), x)
    for (start, end, _), x in sorted(bands.items(), key=lambda band: (band[0][0] - band[0][1], band[1])):
        if _parts_two_things(lines[start:end], x):
            return x, start, end
    return None


def _reaches(boxes: list[Box]) -> dict[Box, float]:
    """How far left each box reaches. A price reaches to what stands before it, unless it is set under its own name."""
    left, top, right, bottom = np.array([(box.left, box.top, box.right, box.bottom) for box in boxes]).T
    reaches = {box: box.left for box in boxes}
    for box in (box for box in boxes if box.is_price):
        if not (before := (top < box.bottom) & (box.top < bottom) & (left < box.left)).any():
            continue
        is_near = (left < box.right) & (box.left < right) & (abs(top - box.top) < box.size * 3.5)
        near = [boxes[at] for at in np.flatnonzero(is_near) if boxes[at] is not box]
        is_in_column = any(other.is_price or columns.meaning(other.text) for other in near)
        if is_in_column or not any(other.top < box.top and other.left > right[before].max() for other in near):
            reaches[box] = float(left[before].max())
    return reaches


def _parts_two_things(lines: list[TextLine], x: float) -> bool:
    sides = [
        [TextLine(own) for line in lines if (own := [box for box in line.boxes if (box.centre < x) == side])]
        for side in (True, False)
    ]
    left, right = sides
    if min(map(len, sides)) < 2 or left[0].top > right[-1].top or right[0].top > left[-1].top:
        return False
    if any(_is_one_header(line, x) for line in lines):
        return False
    priced = [[line for line in side if line.prices] for side in sides]
    if all(priced):  # two lists, or two cards; but not a list and more of its prices
        named = [sum(_is_named(line) for line in side) * 2 > len(side) for side in priced]
        has_names = [
            sum(bool(line.words) for line in side) * 2 >= len(own) for side, own in zip(sides, priced, strict=True)
        ]
        return all(has_names) and (named[0] == named[1] or not _in_rows(priced[1], left))
    if any(priced) and min(map(len, sides)) < 3:  # headings in the margin
        return False
    if priced[1]:
        return not _in_rows(priced[1], left) and sum(bool(line.words) for line in right) >= len(priced[1])
    if priced[0]:
        return not _in_rows(priced[0], right)
    is_prose = all(median(len(line.text.encode()) for line in side) >= _PROSE for side in sides)
    return is_prose or not (_in_rows(left, right) or _in_rows(right, left))


def _is_named(line: TextLine) -> bool:
    return not line.boxes[0].is_price and not columns.is_variant(line.boxes[0].text)


def _in_rows(lines: list[TextLine], others: list[TextLine]) -> bool:
    """Whether nearly each has one of the others on its own baseline, as in a table."""
    level = sum(any(abs(line.bottom - other.bottom) < line.first.size * 0.3 for other in others) for line in lines)
    return level >= len(lines) * 0.75


def _is_one_header(line: TextLine, x: float) -> bool:
    """Headings on both sides that do not repeat each other."""
    if line.prices or len(line.boxes) < 2:
        return False
    left, right = (
        {columns.meaning(box.text) for box in line.boxes if (box.centre < x) == side} - {""} for side in (True, False)
    )
    is_price_list = any(meaning.startswith("price ") for meaning in left | right)
    return bool(left and right) and not left & right and (is_price_list or len(left | right) > 2)
