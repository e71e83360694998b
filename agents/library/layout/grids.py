"""A table whose lines stand under a header, with its wrapped cells joined again."""

from itertools import pairwise

from agents.library import columns
from agents.library.layout.boxes import LARGER, Box, TextLine, joined

_END_GAP = 3.0  # heights of a line


def table_at(lines: list[TextLine], start: int) -> tuple[list[list[str]], int] | None:
    """The table that this line heads, and where it ends. Names with only prices beside them are a list, not a table."""
    header = lines[start]
    if len(header.boxes) < 2 or header.prices or header.boxes[0].text.endswith((":", "：")):
        return None
    body = _body(lines, start)
    spans = _spans(header.boxes, body)
    full = [line for line in body if len({_column(box, spans) for box in line.boxes}) > 1]
    known = sum(bool(columns.meaning(box.text)) for box in header.boxes)
    is_short = all(len(box.text) <= 40 for box in header.boxes)
    if not (full and is_short and (known >= 2 or len(full) >= 2)):
        return None
    worded = {_column(box, spans) for line in full for box in line.words}
    has_prices = sum(bool(line.prices) for line in full) * 2 > len(full)
    if has_prices and (
        len(worded) < 2 or not (known or (len(header.boxes) > 3 and all(len(box.text) > 2 for box in header.boxes)))
    ):
        return None
    prices = [price for line in body for price in line.prices]
    headed = sum(any(price.overlap(head) > -price.size for head in header.boxes[1:]) for price in prices)
    if headed < len(prices) * 0.8 or (
        prices and not has_prices and not known
    ):  # a line of a menu that only looks like one
        return None
    anchors = [
        at for at, line in enumerate(body) if _starts_row(line, spans, body[at - 1] if at else header, has_prices)
    ]
    if not anchors:
        return None
    return [_cells([header], spans), *(_cells(row, spans) for row in _rows(body, anchors))], start + 1 + len(body)


def _body(lines: list[TextLine], start: int) -> list[TextLine]:
    header, body = lines[start], list[TextLine]()
    for last, line in pairwise(lines[start:]):
        gap = line.gap_above(last)
        is_wide = any(sum(box.overlap(head) > 0 for head in header.boxes) > 1 for box in line.boxes)
        known = [box.text for box in line.boxes if columns.meaning(box.text)] if len(line.boxes) > 1 else []
        is_header = not line.prices and (len(known) * 2 > len(line.boxes) or any(map(columns.is_plain_price, known)))
        if gap > _END_GAP or (body and is_header and line.first.bold == header.first.bold):
            break
        if len(line.boxes) == 1 and (
            is_wide or line.first.size > max(box.size for box in (*header.boxes, *lines[start + 1].boxes)) * LARGER
        ):
            break
        body.append(line)
    while len(body) > 1 and len(body[-1].boxes) == 1 and body[-1].gap_above(body[-2]) > 0.55:  # a remark under it
        body.pop()
    return body


def _spans(heads: list[Box], body: list[TextLine]) -> list[tuple[float, float]]:
    """Each column's width: its heading's, and that of the lines that have a cell in every column."""
    complete = [line.boxes for line in body if len(line.boxes) == len(heads)]
    spans = [
        (min(box.left for box in own), max(box.right for box in own)) for own in zip(heads, *complete, strict=True)
    ]
    is_clean = all(one[1] <= other[0] for one, other in pairwise(spans))
    return spans if is_clean else [(head.left, head.right) for head in heads]


def _column(box: Box, spans: list[tuple[float, float]]) -> int:
    return max(range(len(spans)), key=lambda at: min(box.right, spans[at][1]) - max(box.left, spans[at][0]))


def _starts_row(line: TextLine, spans: list[tuple[float, float]], last: TextLine, has_prices: bool) -> bool:
    is_apart = line.gap_above(last) > 0.45
    in_first = _column(line.boxes[0], spans) == 0
    if len(line.boxes) == 1 and not line.prices:
        return is_apart and in_first and (line.first.bold or line.first.text.isupper())  # a category
    if has_prices:
        return bool(line.prices) or (is_apart and len(line.boxes) == len(spans))
    return in_first and (is_apart or not line.boxes[0].text[0].islower())


def _rows(body: list[TextLine], anchors: list[int]) -> list[list[TextLine]]:
    """The lines between two rows part where the gap is widest, as cells may be set at the top or in the middle."""
    starts = [0]
    for one, other in pairwise(anchors):
        gaps = {at: round(body[at].gap_above(body[at - 1]) * 5) for at in range(other, one, -1)}
        starts.append(max(gaps, key=gaps.__getitem__))
    return [body[start:end] for start, end in pairwise([*starts, len(body)])]


def _cells(lines: list[TextLine], spans: list[tuple[float, float]]) -> list[str]:
    cells: list[list[str]] = [[] for _ in spans]
    for box in (box for line in lines for box in line.boxes):
        cells[_column(box, spans)].append(box.cell)
    return list(map(joined, cells))
