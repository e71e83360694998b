"""A page's boxes as blocks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from agents.library.blocks import STYLED, Block, parse
from agents.library.layout.boxes import LARGER, Box, TextLine, joined, with_prices
from agents.library.layout.grids import table_at
from agents.library.layout.lists import is_header, items_in, row_of
from agents.library.layout.regions import regions

_LONGEST_HEADING = 80


def blocks_of(boxes: list[Box], page: int | None) -> list[Block]:
    boxes = [box for box in boxes if box.text and box.size > 0]
    if not boxes:
        return []
    sizes = Counter[float]()
    for box in boxes:
        sizes[round(box.size, 1)] += len(box.text)
    usual = sorted(sizes.elements())[sizes.total() // 2]
    return [replace(block, page=page) for lines in regions(with_prices(boxes)) for block in _region(lines, usual)]


def _region(lines: list[TextLine], usual: float) -> Iterator[Block]:
    start = at = 0
    while at < len(lines):
        if table := table_at(lines, at):
            yield from _price_list(lines[start:at], usual)
            yield Block(grid=table[0])
            start = at = table[1]
        else:
            at += 1
    yield from _price_list(lines[start:], usual)


def _price_list(lines: list[TextLine], usual: float) -> Iterator[Block]:
    done, header = 0, None
    rows: list[tuple[list[str], list[str]]] = []
    for item in items_in(lines):
        between = lines[done : item.start]
        if between and is_header(between[-1], item):
            header = between.pop()
        elif between and len(item.prices) < 2:  # sizes carry on past a heading only while there is a price for each
            header = None
        if between:
            yield from _tables(rows)
            yield from _text(between, usual, over=item.name)
            rows = []
        rows.append(row_of(item, header))
        done = item.end
    yield from _tables(rows)
    yield from _text(lines[done:], usual)


def _tables(rows: list[tuple[list[str], list[str]]]) -> Iterator[Block]:
    for header, group in groupby(rows, lambda row: row[0]):
        yield Block(grid=[header] * bool(header) + [cells for _, cells in group])


def _text(lines: list[TextLine], usual: float, over: Box | None = None) -> Iterator[Block]:
    """Headings and paragraphs. `over` is the name that follows them."""
    paragraphs: list[list[TextLine]] = []
    for line in lines:
        last = paragraphs[-1][-1] if paragraphs else None
        is_alike = last and not (
            line.first.size > last.first.size * LARGER or last.first.size > line.first.size * LARGER
        )
        is_title = last and last.first.bold and len(last.boxes) == 1 and not line.first.bold
        if last and is_alike and not is_title and line.gap_above(last) < 0.85:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for paragraph in paragraphs:
        if level := _level(paragraph, usual, over):
            first = paragraph[0].first
            boxes = [box for line in paragraph for box in line.boxes]
            yield Block(joined([box.text for box in boxes if box.size * LARGER > first.size]), level=level)
            yield from (Block(box.text) for box in boxes if box.size * LARGER <= first.size)
        else:
            blocks = parse(re.sub(r"([\\*_`~\[<&#|])", r"\\\1", _unwrapped(paragraph)), 1)
            may_head = len(paragraph) == 1 and not (over and over.outranks(paragraph[0].first))
            yield from (block if may_head else replace(block, level=0) for block in blocks)


def _level(paragraph: list[TextLine], usual: float, over: Box | None) -> int:
    """As a heading, by the size of its letters; 0 for any other paragraph."""
    first, text = paragraph[0].first, joined([line.text for line in paragraph])
    has_figures = re.search(r"\d{3}", re.sub(r"\b20\d\d\b", "", text)) or any(line.prices for line in paragraph)
    is_short = len(paragraph) <= 2 and len(text) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 1
    if not is_short or has_figures or text.endswith((".", "。", ",")):
        return 0
    if first.size > usual * LARGER and (over is None or first.outranks(over)):
        return 1 if first.size > usual * 1.9 else 2 if first.size > usual * 1.3 else 3
    stands_out = first.outranks(over) if over else first.bold
    return STYLED if len(paragraph) == 1 and stands_out and not re.search(r"\d", text) else 0


def _unwrapped(paragraph: list[TextLine]) -> str:
    """A line that ends well short of the others was ended on purpose."""
    right = max(line.boxes[-1].right for line in paragraph)
    width = right - min(line.boxes[0].left for line in paragraph)
    text = paragraph[0].text
    for last, line in pairwise(paragraph):
        is_full = right - last.boxes[-1].right < width * 0.2 and width > last.first.size * 14 and last.is_one_run
        is_wrapped = line.text[0].islower() or (is_full and not re.match(r"[^:：]{1,30}[:：]|[•●▪◦‣·–+-] ", line.text))
        text = joined([text, line.text]) if is_wrapped else f"{text}\n{line.text}"
    return text
