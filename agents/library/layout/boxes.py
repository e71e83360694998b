"""Runs of text with their positions, their prices parted from their names, and the lines that they form."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from agents.core.prices import parse_price, prices_in
from agents.library.blocks import UNSURE
from agents.library.columns import WORDS, is_plain_price, is_variant

_LEADER = re.compile(r"(?: ?[.·…_•-]){4,} ?| ?(?:…+|\.\.+) ?(?=\W?\d|$)|^[.…]+(?!\d)")
_BARE = r"[+R]?(?:[1-9]\d{0,2}(?:[.,]\d{3})+|[1-9]\d{0,3}|\d{1,4}[.,]\d\d?)"
_BARE_PRICES = re.compile(rf"{_BARE}(?: ?[/|] ?{_BARE})*")
_BARE_AT_END = re.compile(rf"(?<=[^\d\s#:/,.&-]) (?:[-–—|/] )?((?:{_BARE}(?: ?[/|] ?| ))*{_BARE})$")
_BEFORE_NAME = re.compile(r"(?<!\S)(\S{0,12}\d[kđ]?) (?=[A-ZĐ][a-zà-ỹ])(?!Per |Each|Off|And |Or |For )")
_BETWEEN = " /|,;:：，；-–—·•"
_ENOUGH_BARE = 4  # lines that end in a number, for those numbers to be prices
LARGER = 1.15  # how much larger a heading's letters are


@dataclass(frozen=True, eq=False)
class Box:
    """Measured from the page's top left. Its height is the size of its letters."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    bold: bool = False
    unsure: bool = False  # its digits could not be read with certainty
    is_price: bool = False

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def cell(self) -> str:
        return self.text + UNSURE * (self.unsure and self.is_price)

    def overlap(self, other: "Box") -> float:
        """From left to right; negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def is_level_with(self, other: "Box") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > min(self.size, other.size) * 0.55

    def outranks(self, other: "Box") -> bool:
        """Whether it is set as a heading would be above `other`."""
        if not 1 / LARGER < self.size / other.size < LARGER:
            return self.size > other.size
        return (self.bold, self.text.isupper()) > (other.bold, other.text.isupper())

    def part(self, start: int, end: int, *, is_price: bool = False) -> "Box":
        step = (self.right - self.left) / len(self.text)
        text = self.text[start:end].strip(_BETWEEN)
        return replace(self, text=text, left=self.left + start * step, right=self.left + end * step, is_price=is_price)


class TextLine:
    def __init__(self, boxes: Iterable[Box]) -> None:
        self.boxes = sorted(boxes, key=lambda box: box.left)
        self.prices = [box for box in self.boxes if box.is_price]
        self.words = [box for box in self.boxes if not box.is_price]
        self.first = (self.words or self.boxes)[0]
        self.top, self.bottom = min(box.top for box in self.boxes), max(box.bottom for box in self.boxes)
        self.text = joined([box.cell for box in self.boxes])
        self.is_one_run = all(one.overlap(other) > -one.size * 1.2 for one, other in pairwise(self.boxes))

    def gap_above(self, last: "TextLine") -> float:
        """In heights of the smaller line."""
        return (self.top - last.bottom) / min(self.first.size, last.first.size)


def lines_of(boxes: Iterable[Box]) -> list[TextLine]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        if rows and box.is_level_with(rows[-1][0]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return list(map(TextLine, rows))


def joined(parts: list[str]) -> str:
    """Chinese takes no space where a line was wrapped."""
    text = "".join(parts[:1])
    for part in parts[1:]:
        text += part if min(text[-1], part[0]) >= "\u3000" else f" {part}"
    return text


def with_prices(boxes: list[Box]) -> list[Box]:
    """The same text, with each price that ends a run in a box of its own."""
    parts = [part for box in boxes for run in _split_at_leaders(box) for part in _split_at_prices(run) if part.text]
    alone = [box for box in parts if box.is_price]
    in_a_list = sum(not box.is_price and bool(_BARE_AT_END.search(box.text)) for box in parts) >= _ENOUGH_BARE
    parts = [part for box in parts for part in _split_at_bare_numbers(box, parts, alone, in_a_list) if part.text]
    parts = [box for line in lines_of(parts) for box in _checked_against_neighbours(line.boxes)]
    whole = {box for box in parts if box.is_price and re.fullmatch(r"[\d -]+", box.text)}
    if len(whole) * 4 < sum(box.is_price for box in parts):  # among prices with signs or cents, these are other numbers
        return [replace(box, is_price=False) if box in whole else box for box in parts]
    return parts


def _checked_against_neighbours(line: list[Box]) -> Iterator[Box]:
    """A small number before a name is a count and no price. Words such as "per pair" after a price join it."""
    taken = None
    for last, box, following in zip([None, *line], line, [*line[1:], None], strict=False):
        is_near = following is not None and not following.is_price and box.overlap(following) > -box.size * 3
        is_echo = following and following.text.startswith(box.text) and box.overlap(following) > -box.size * 0.4
        if box is taken or (box.is_price and is_echo):  # a photo's first digit may be read with the name too
            continue
        if not (box.is_price and following and is_near):
            yield box
        elif (price := prices_in(whole := f"{box.text} {following.text}")) and price[-1].end == len(whole):
            yield replace(box, text=whole, right=(taken := following).right)
        else:
            counts = box.text.isdecimal() and len(box.text) < 4 and (last is None or last.is_price)
            yield replace(box, is_price=not counts)


def _split_at_leaders(box: Box) -> Iterator[Box]:
    """Splits a box at dotted lines, and where the next name follows a price."""
    priced = (one for one in _BEFORE_NAME.finditer(box.text) if (price := parse_price(one[1])) and price.currency)
    cuts = [one.span() for one in _LEADER.finditer(box.text)] + [(one.end(1), one.end()) for one in priced]
    edges = [0, *(edge for cut in sorted(cuts) for edge in cut), len(box.text)]
    if len(edges) == 2:
        yield box
    else:
        yield from (box.part(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end)


def _split_at_prices(box: Box) -> list[Box]:
    text = box.text
    if not any(map(str.isdigit, text)):
        return [box]
    if _BARE_PRICES.fullmatch(text) and not re.fullmatch(r"(?:19|20)\d\d", text):
        return [replace(box, is_price=True)]
    if not (spans := prices_in(text)):
        return (
            [replace(box, is_price=True)]
            if re.fullmatch(r"[1-9][\d.,]* ?(?:[-–+] ?[\d.,]*|[¢p])", text)
            and not re.fullmatch(r"\d{3}-\d{4}", text)
            and parse_price(text)
            else [box]
        )
    gaps = [text[one.end : other.start].strip(_BETWEEN) for one, other in pairwise(spans)]
    tail = text[spans[-1].end :].strip(f"{_BETWEEN}*()（）")
    start = spans[0].start - (text[: spans[0].start][-1:] in ("+", "(", "（"))
    name = text[:start].rstrip(_BETWEEN)
    if not all(not words or is_variant(words) for words in (*gaps, tail)) or _is_sentence(name):
        return [box]
    if any(gaps) and not tail:  # "Latte small $3 large $4"
        starts = [0, *(space.end() for space in re.finditer(" ", name))]
        start = next((at for at in starts if is_variant(name[at:])), start)
    if not name or is_plain_price(name):
        box = box.part(start, len(text)) if name else box
        return [replace(box, is_price=True)] if any(gaps) or "/" in text or len(spans) == 1 else _each_price(box)
    return (
        [box.part(0, start), *_split_at_prices(box.part(start, len(text)))] if start else [replace(box, is_price=True)]
    )


def _each_price(box: Box) -> list[Box]:
    return [box.part(span.start, span.end, is_price=True) for span in prices_in(box.text)]


def _is_sentence(name: str) -> bool:
    """Whether words lead up to a price ("the desk costs", "orders over"), and do not just name a thing."""
    is_aside = name.count("(") > name.count(")")
    return is_aside or (bool(WORDS.pattern("leads_to_price").search(name[-20:].lower())) and not is_plain_price(name))


def _split_at_bare_numbers(box: Box, boxes: list[Box], alone: list[Box], in_a_list: bool) -> list[Box]:
    """A number after a name is a price only among others like it."""
    if box.is_price:
        return [box]
    numbers = re.fullmatch(rf"((?:{_BARE} )+{_BARE})", box.text) or _BARE_AT_END.search(box.text)
    if (
        not numbers
        or _is_sentence(box.text[: numbers.start()])
        or re.search(r"(?:\d{3,} |\b)(?:19|20)\d\d$|\d{3} \d{3}", numbers[1])
    ):
        return [box]
    found = [box.part(*one.span(), is_price=True) for one in _BARE_PRICES.finditer(box.text, numbers.start(1))]
    near = [other for other in alone if abs(other.top - box.top) < box.size * 6]
    is_aligned = any(abs(other.right - box.right) < box.size for other in near)
    beside = [other for other in boxes if other.is_level_with(box) and other.left > box.left]
    following = min(beside, key=lambda other: other.left, default=None)
    is_list = in_a_list and not (following and (following.is_price or following.left - box.right < box.size * 2))
    return [box.part(0, numbers.start()), *found] if is_aligned or is_list else [box]
