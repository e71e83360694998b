"""A price list as menus set it: a name, perhaps a description above or below its price, and sizes over the prices."""

from dataclasses import dataclass, field, replace

from agents.library import columns
from agents.library.layout.boxes import Box, TextLine, joined

_NAME_WITHIN = 8  # lines above a price that stands alone
_JOINERS = (" with", " and", " or", "&", "+")  # a line that ends in one goes on in the next
_LONGEST_NAME = 70
_LONGEST_DESCRIPTION = 15  # lines


@dataclass
class ListItem:
    start: int  # its lines
    end: int
    name: Box
    description: list[str] = field(default_factory=list)
    prices: list[Box] = field(default_factory=list)
    sized: list[str] = field(default_factory=list)  # prices with their own labels: "Large $4"


def items_in(lines: list[TextLine]) -> list[ListItem]:
    priced = [at for at, line in enumerate(lines) if line.prices]
    if _is_contents([lines[at].prices[-1].text for at in priced]):
        return []
    tails = _description_ends(lines, priced)
    items: list[ListItem] = []
    for at in priced:
        line, free = lines[at], items[-1].end if items else 0
        words, pairs = _word_runs(line), _pairs(line)
        sizes = [f"{name.text} {price.cell}" for name, price in pairs if columns.is_variant(name.text)]
        sizes = sizes if len(sizes) == len(pairs) else []
        if sizes and items and free == at and items[-1].sized:
            items[-1].sized += sizes
            items[-1].end += 1
        elif (not words or sizes or at in tails) and (top := _name_above(lines, at, free)) is not None:
            name, *rest = _word_runs(lines[top])
            told = [*(box.text for box in rest), *(other.text for other in lines[top + 1 : at])]
            told += [] if sizes else [box.text for box in words]
            items.append(ListItem(top, at + 1, name, told, [] if sizes else line.prices, sizes))
        elif len(pairs) > 1:
            items += [ListItem(at, at + 1, name, prices=[price]) for name, price in pairs]
        elif words and len(words[0].text) <= _LONGEST_NAME * 2 and words[0].text[0] not in "+(（" and at not in tails:
            items.append(ListItem(at, at + 1, words[0], [box.text for box in words[1:]], line.prices))
    for item, end in zip(items, [*(following.start for following in items[1:]), len(lines)], strict=False):
        _take_description(item, lines, end)
    return items


def _description_ends(lines: list[TextLine], priced: list[int]) -> set[int]:
    """The priced lines that only end a description. Under a heading, the first of several priced lines is none."""
    under = {at for at in priced if _continues_a_name(lines, at) and not (at + 1 in priced and lines[at + 1].words)}
    is_usual = len(under) > 1 and len(under) * 3 > len(priced) * 2
    return {at for at in priced if _runs_on(lines, at) or (at in under and (is_usual or _is_remark(lines[at])))}


def is_header(line: TextLine, item: ListItem) -> bool:
    """Whether the line labels the item's prices: "M  L", "Item  Price"."""
    labels = [box for box in line.boxes if any(_is_over(box, price) for price in item.prices)]
    is_known = bool(labels) and any(columns.meaning(box.text) for box in (*labels, *line.boxes[1:]))
    if not is_known and any(all(box.overlap(price) < 0 for price in item.prices) for box in line.boxes[1:]):
        return False
    is_apart = all(box.left > item.name.left + item.name.size * 2 and len(box.text) <= 25 for box in labels)
    return not line.prices and is_apart and (is_known or len(labels) >= max(len(item.prices), 2))


def row_of(item: ListItem, header: TextLine | None) -> tuple[list[str], list[str]]:
    """The item's headings, and its cells."""
    lead = [item.name.text.strip(" -–.:/"), joined(item.description)]
    labels = [box for box in header.boxes if box.left > item.name.left + item.name.size * 2] if header else []
    if not (
        header and labels and item.prices and all(any(_is_over(box, price) for box in labels) for price in item.prices)
    ):
        cells = [*item.sized, *(price.cell for price in item.prices)]
        return [], [*lead, " | ".join(cells)]
    under = {min(labels, key=lambda label: abs(label.centre - price.centre)): price.cell for price in item.prices}
    first = "name" if header.boxes[0] in labels else header.boxes[0].text
    return [first, "", *(label.text for label in labels)], [*lead, *(under.get(label, "") for label in labels)]


def _pairs(line: TextLine) -> list[tuple[Box, Box]]:
    """Each name with its price, if the line holds nothing else."""
    names, prices = line.boxes[::2], line.boxes[1::2]
    return list(zip(names, prices, strict=True)) if names == line.words and len(names) == len(prices) else []


def _is_over(label: Box, price: Box) -> bool:
    return label.overlap(price) > -price.size


def _word_runs(line: TextLine) -> list[Box]:
    """The line's words, with a name that changes its font on the way as one run."""
    runs: list[Box] = []
    for box in line.words:
        last = runs[-1] if runs else None
        is_number = (
            last is not None
            and len(last.text) <= 4
            and ((last.text[:-1].isalnum() and last.text[-1] in ".)") or not any(map(str.isalnum, last.text)))
        )
        if is_number:
            runs[-1] = box
        elif last and box.left - last.right < box.size * 0.6 and not last.outranks(box):
            runs[-1] = Box(joined([last.text, box.text]), last.left, last.top, box.right, last.bottom, last.bold)
        else:
            runs.append(box)
    return runs


def _is_contents(numbers: list[str]) -> bool:
    """Whether they are the page numbers of a table of contents, which start low and only rise."""
    pages = [int(number) for number in numbers if number.isdecimal()]
    return len(pages) == len(numbers) and (
        len(pages) < 2 or (pages == sorted(pages) and pages[0] <= 5 < len(pages) + 2)
    )


def _runs_on(lines: list[TextLine], at: int) -> bool:
    """Whether the line goes on from the one above, in the middle of a phrase."""
    if not at or lines[at - 1].prices or lines[at].gap_above(lines[at - 1]) > 0.8:
        return False
    names = [line.first.text for line in lines if line.prices and line.words]
    is_usual = sum(name[0].islower() for name in names) * 2 > len(names)
    if lines[at].first.outranks(lines[at - 1].first):
        return False
    is_mid_phrase = lines[at].first.text[0].islower() and (
        not is_usual or lines[at - 1].text.lstrip("+ ")[:1].islower()
    )
    return is_mid_phrase or lines[at - 1].text.endswith((",", "，", *_JOINERS))


def _continues_a_name(lines: list[TextLine], at: int) -> bool:
    """Whether the line's words are in a lesser style than a line just above, with no price in between."""
    for above in range(at - 1, max(at - 4, -1), -1):
        if lines[above].prices or lines[above + 1].gap_above(lines[above]) > 1:
            return False
        if lines[above].first.outranks(lines[at].first):
            return True
    return False


def _name_above(lines: list[TextLine], at: int, free: int) -> int | None:
    """The nearest of the lines above that stands out as a name; or else the first of their paragraph."""
    top = None
    for above in range(at - 1, max(at - _NAME_WITHIN, free - 1, -1), -1):
        line, under = lines[above], lines[above + 1]
        gap = under.gap_above(line)
        stands_out = line.first.bold or line.first.text.isupper() or (under.words and line.first.outranks(under.first))
        has_name = top is not None and _is_name(lines[top]) and not _is_remark(lines[top])
        if line.prices or gap > 3 or (has_name and gap > 0.6):
            break
        top = above
        if stands_out and _is_name(line):
            break
    return top if top is not None and _is_name(lines[top]) else None


def _is_name(line: TextLine) -> bool:
    text = line.first.text
    is_run_on = text[0].islower() and "," in text
    return (
        len(text) <= _LONGEST_NAME
        and not is_run_on
        and not text.endswith((".", "。", ","))
        and any(map(str.isalpha, text))
    )


def _is_remark(line: TextLine) -> bool:
    return not (line.first.bold or line.first.text.isupper()) and ("," in line.text or len(line.text.split()) > 4)


def _take_description(item: ListItem, lines: list[TextLine], end: int) -> None:
    """The lines under an item, up to a heading or a gap."""
    is_card = not lines[item.end - 1].words
    end = min(end, item.end + _LONGEST_DESCRIPTION)
    for line in lines[item.end : end]:
        gap = line.gap_above(lines[item.end - 1])
        is_lesser = item.name.outranks(line.first) or line.first.text[0].islower() or line.first.text[0] in "(（"
        is_labels = len(line.boxes) > 1 and any(columns.meaning(box.text) for box in line.boxes)
        if line.prices or is_labels or line.first.outranks(item.name) or gap > (1.6 if is_card else 0.9):
            return
        is_wrapped = item.name.text.endswith(_JOINERS) or (item.name.bold and line.first.bold)
        if is_wrapped and not (is_lesser or item.description) and gap < 0.35:
            item.name, item.end = replace(item.name, text=joined([item.name.text, line.text])), item.end + 1
            continue
        if not is_lesser and (gap > 0.5 or not _is_remark(line)):
            return
        item.description.append(line.text)
        item.end += 1
