"""The rest of a page's text, as headings and paragraphs."""

import re
from collections.abc import Iterator

from agents.library.blocks import STYLED, Block
from agents.library.web.layout import PLAIN, Line, common_box
from agents.library.web.short_texts import WORDS, is_interface_text, trimmed, word_count
from agents.library.web.tables import Grid

_LONGEST = 600  # characters joined into one block
_COUNT = re.compile(r"[\d.,]+ ?[%kK]?\+?")  # a figure, set above what it counts
_PHONE_OR_EMAIL = re.compile(r"\d[\d ().-]{7,}\d|\w@\w")


def blocks_in(lines: list[Line], taken: set[Line]) -> Iterator[tuple[int, Block]]:
    """Each block with the index of its first line. `taken` are the lines that were read as something else."""
    paragraphs = list(_paragraphs([line for line in lines if line not in taken and _is_content(line)]))
    for (first, last, text), following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        level = _heading_level(first) if first is last else 0
        after = following[0] if following and following[0].at <= first.at + 1 else None
        is_listed = level > 2 and after is not None and after.style == first.style
        heads_nothing = level > 1 and word_count(text) > 6 and (not following or following[0].level <= first.level)
        if (is_listed or heads_nothing) and not first.is_control:  # ordinary text, set in large letters
            yield first.at, Block(trimmed(text), item=True)
        elif level:
            yield first.at, Block(trimmed(text), level=level)
        elif re.search(r"[^\W\d]|\d:\d\d", text) or _PHONE_OR_EMAIL.search(text):
            yield first.at, Block(text.lstrip("-•·*・‧ "), item=first.is_item and not first.zone)


def _paragraphs(lines: list[Line]) -> Iterator[tuple[Line, Line, str]]:
    """The first line, the last line and the text of each."""
    if not lines:
        return
    first, last, text = lines[0], lines[0], lines[0].text
    for line in lines[1:]:
        if len(text) < _LONGEST and (joiner := _joiner(first, last, line)):
            last, text = line, text.rstrip(":：- " if joiner == ": " else "") + joiner + line.text
        else:
            yield first, last, text
            first, last, text = line, line, line.text
    yield first, last, text


def _heading_level(line: Line) -> int:
    is_in_capitals = line.text.isupper() and 1 < word_count(line.text) <= 5 and not line.is_item
    return min(line.level, STYLED) if (line.is_title or is_in_capitals) and not _is_contact_detail(line.text) else 0


def table_blocks(grid: Grid) -> Iterator[tuple[int, Block]]:
    """A table without prices, as one self-contained line for each row."""
    has_header = len(grid) > 1 and all(cell.is_heading or cell.lines[0].level < PLAIN for cell in grid[0] if cell.lines)
    heads = [cell.text if has_header and len(grid[0]) > 2 else "" for cell in grid[0]]
    for row in grid[has_header:]:
        (name, _), *rest = {cell: head for cell, head in zip(row, heads, strict=True) if cell.lines}.items()
        values = "; ".join(f"{head}: {cell.text}" if head else cell.text for cell, head in rest)
        text = f"{name.text.rstrip(':： ')}: {values}" if values else name.text
        if _is_content(name.lines[0]) or rest:
            yield max(line.at for cell in row for line in cell.lines), Block(text, item=True)


def _is_content(line: Line) -> bool:
    text = line.text
    if (
        is_interface_text(text)
        or WORDS.has("filler", text[:200])
        or re.search(r"\{\{.*\}\}|\{%|\$\{|^\[/?\w+[^\]]*\]$", text)
    ):
        return False
    if _PHONE_OR_EMAIL.search(text):
        return True
    if line.zone == "nav" or line.is_form_label or (len(text) < 200 and WORDS.has("legal_line", text)):
        return False
    is_fact = bool(re.search(r"^\d+\w? [A-Z]\w* \w|\d.*[,号號]|\D \d{5}$", text))  # an address that links to a map
    return not line.is_control or is_fact or (line.level <= 6 and not line.link) or word_count(text) > 14


def _is_contact_detail(text: str) -> bool:
    """Whether it is a phone number, an address or opening hours, which is no heading however large its type."""
    return bool(
        _PHONE_OR_EMAIL.search(text)
        or re.search(
            r"\d ?(?:[ap]\.?m\b|[:h]\d\d)|^\d+\S* \w+ \w.*,|\d+ \w+ \w.*,.*,|[:：] ?\S|\d[号號]", text, re.IGNORECASE
        )
    )


def _joiner(first: Line, last: Line, line: Line) -> str:
    """The text that joins a line to the previous one, or "" if the line begins a new block."""
    if line.at - last.at > 2 or line.zone != last.zone:
        return ""
    if first is last and _is_label_of(last, line):
        return " " if _COUNT.fullmatch(last.text) else ": "
    if last.box is line.box and last.level == line.level == PLAIN and line.text[0] not in '"“「':  # parted by <br>
        return " " if line.text[0].islower() or last.text.endswith(",") else "\n"
    return ""


def _is_label_of(label: Line, value: Line) -> bool:
    if (
        word_count(label.text) > 5
        or word_count(value.text) > 20
        or re.search(r"[.!?。]$", label.text)
        or _is_contact_detail(label.text)
    ):
        return False
    if label.text.endswith((":", "：")):
        return not value.is_item and not value.text.endswith((":", "："))
    if WORDS.opens("weekday", label.text):
        return not WORDS.opens("weekday", value.text)
    shared = common_box(label, value)
    are_alone = shared.end - shared.start == 2 and label.box is not value.box and label.box.tag != "li"
    differ = _is_contact_detail(value.text) or (label.style != value.style and label.level > 6)
    return are_alone and differ and word_count(value.text) <= 12
