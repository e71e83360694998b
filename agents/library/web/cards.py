"""The products in a page's cards, lists and matrices."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from agents.library.web.layout import PLAIN, Box, Layout, Line, common_box
from agents.library.web.listing import LONGEST_DESCRIPTION, ProductListing, as_one_text
from agents.library.web.price_groups import PriceGroup, QuotesByLine, groups_in, quoted_lines
from agents.library.web.price_quotes import PriceQuote, current_quotes
from agents.library.web.product_titles import find_titles
from agents.library.web.short_texts import (
    WORDS,
    is_interface_text,
    is_name,
    is_variant,
    reads_as_description,
    trimmed,
    word_count,
)


def listings_in(layout: Layout, taken: set[Line], *, is_price_list: bool) -> list[ProductListing]:
    """`taken` are the lines that were already read as tables or questions."""
    lines = [line for line in layout.lines if not line.zone and line not in taken]
    quoted = quoted_lines(lines, is_price_list=is_price_list)
    found = list(_side_by_side(layout, quoted))
    taken = taken | {line for listing in found for line in listing.lines}
    groups = groups_in([line for line in lines if line not in taken], quoted, taken, len(layout.lines))
    find_titles(layout, groups)
    _label_columns(layout, groups)
    peers = Counter(group.lines[-1].box.style for group in groups)
    stops = [group.first.at for group in groups[1:]] + [len(layout.lines)]
    followed = Counter(
        one.lines[-1].box.style for one, stop in zip(groups, stops, strict=False) if stop > one.lines[-1].at + 1
    )
    for before, group, stop in zip([None, *groups], groups, stops, strict=False):
        style = group.lines[-1].box.style
        is_lone = peers[style] == 1 and not is_price_list
        if peers[style] > followed[style] * 1.5:
            stop = _before_next_list(layout, group, stop)
        if not (is_lone and _is_slogan(group)) and not (before and _repeats(before, group)):
            found += _listings(layout, group, stop)
    return found


def _before_next_list(layout: Layout, group: PriceGroup, stop: int) -> int:
    """Where the group's details end, in a list whose products mostly have none.

    What follows a product there is more likely a footnote or the next list's heading.
    """
    last = max(group.lines[-1].at, (group.title or group.first).at)
    following = layout.lines[last + 1 : stop]
    is_own = following and reads_as_description(following[0].text) and not following[0].text.startswith("*")
    return min(stop, last + 1 + bool(is_own))


def _is_slogan(group: PriceGroup) -> bool:
    """Whether a page's only price of its style is a banner's or a headline's."""
    line, quote = group.lines[0], group.quotes[0]
    if quote.name:
        return (
            bool(line.link) or word_count(quote.name) > 7 or (not quote.name[0].isupper() and quote.name[0].isascii())
        )
    return bool(quote.note) and not quote.variant and "price" not in line.hints


def _repeats(before: PriceGroup, group: PriceGroup) -> bool:
    """Whether the group repeats the price of the card before it, as on a picture and again on a button."""
    if not before.title or group.quotes[0].name or group.quotes[0].amount != before.quotes[0].amount:
        return False
    return group.lines[-1].box.style != before.lines[-1].box.style and (
        not group.title or group.title.level > before.title.level
    )


def _side_by_side(layout: Layout, quoted: QuotesByLine) -> Iterator[ProductListing]:
    """Products from a column of names that stands beside a column of as many prices."""
    run: list[tuple[Line, PriceQuote]] = []
    for line in [*layout.lines, None]:
        if line in quoted and len(quotes := quoted[line]) == 1 and not (quotes[0].name or quotes[0].variant):
            run.append((line, quotes[0]))
            continue
        if 3 <= len(run) <= (start := run[0][0].at if run else 0):
            names = layout.lines[start - len(run) : start]
            column = common_box(names[0], names[-1])
            is_column = column.end == start and names[0].at - column.start <= 1
            if is_column and all(name.level == names[0].level and name not in quoted for name in names):
                for name, (price, quote) in zip(names, run, strict=True):
                    yield ProductListing(
                        trimmed(name.text), price=quote.price, amount=quote.amount, lines=[name, price]
                    )
        run = []


def _label_columns(layout: Layout, groups: list[PriceGroup]) -> None:
    """Give the prices in each row of a matrix their variants, from the labels above its first row."""
    labels: list[str] = []
    for group in groups:
        count = len(group.quotes)
        if count < 2 or any(quote.variant for quote in group.quotes) or len({one.name for one in group.quotes}) > 1:
            continue
        above = layout.lines[max(group.free_lines.start, group.first.at - count - 6) : group.lines[0].at]
        labels = _column_labels([line for line in above if line is not group.title], count) or labels
        if len(labels) == count:
            group.quotes = [replace(quote, variant=label) for quote, label in zip(group.quotes, labels, strict=True)]


def _column_labels(above: list[Line], count: int) -> list[str]:
    """`count` labels, written on one line ("S / M / L") or in a row of boxes."""
    for end in range(len(above), 0, -1):
        for separator in (r"\s*[/|]\s*", r"\s+"):
            parts = re.split(separator, trimmed(above[end - 1].text).strip("()"))[-count:]
            if len(parts) == count and all(map(is_variant, parts)):
                return parts
        row = above[max(end - count, 0) : end]
        texts = [trimmed(line.text) for line in row]
        if len(row) == count and all(0 < word_count(text) <= 5 for text in texts):
            box = common_box(row[0], row[-1])
            are_alike = len({line.style for line in row}) == 1 and not (row[0].is_item or row[0].is_control)
            if (are_alike and box.end - box.start <= count + 1) or all(map(is_variant, texts)):
                return texts
    return []


def _listings(layout: Layout, group: PriceGroup, stop: int) -> Iterator[ProductListing]:
    title = group.title or group.lines[0]
    card = next((box for box in reversed(list(group.own_boxes())) if _is_card(layout, box, group)), None)
    details = _details(layout, group, card, stop)
    is_sold_out = any(map(_says_sold_out, layout.inside(card)[:15] if card else group.lines))
    lines = sorted({title, *group.lines, *details}, key=lambda line: line.at)
    for quote in current_quotes(group.quotes):
        name = quote.name or (
            trimmed(title.text) if group.title else "" if quote.variant else _first_clause(quote.note)
        )
        if name or not quote.note or quote.variant:
            yield ProductListing(
                name,
                quote.variant,
                quote.price,
                quote.amount if quote.price else None,
                description=as_one_text([quote.note, *(trimmed(line.text) for line in details)]),
                link=title.link or (card.link if card else ""),
                picture=card.picture if card else "",
                is_sold_out=is_sold_out,
                lines=lines,
            )


def _says_sold_out(line: Line) -> bool:
    """A badge or a button does not count, as themes put them on every card and hide them with CSS."""
    return not line.is_control and "badge" not in line.hints and WORDS.is_all("sold_out", trimmed(line.text))


def _first_clause(description: str) -> str:
    """A name for a dish that has only a description: its first clause."""
    clause, *rest = re.split(r",| with ", description)
    return clause if rest and is_name(clause) and clause[0].isupper() else ""


def _is_card(layout: Layout, box: Box, group: PriceGroup) -> bool:
    """Whether the box holds the product's name and no heading above that."""
    title = group.title or group.lines[0]
    if not box.holds(title) or group.first.at - box.start > 5:
        return False
    return not any(line.level <= min(title.level, 6) for line in layout.lines[box.start : group.first.at])


def _details(layout: Layout, group: PriceGroup, card: Box | None, stop: int) -> list[Line]:
    """The lines that describe a product: the rest of its card, or those before the next name if it has no card."""
    title = group.title or group.lines[0]
    last = max(title.at, group.lines[-1].at)
    if card and card.end - card.start > len({title, *group.lines}):
        end, heading_level = card.end, min(title.level, PLAIN - 1)
    else:
        around = (card or common_box(title, group.lines[-1])).outwards()
        end = next((box.end for box, _ in zip(around, range(2), strict=False) if box.end > last + 1), last + 1)
        heading_level = PLAIN - 1
    found: list[Line] = []
    room = LONGEST_DESCRIPTION
    for line in layout.lines[title.at + 1 : min(end, stop, group.free_lines.stop)]:
        is_label = is_interface_text(line.text) or WORDS.is_all("price_label", trimmed(line.text))
        if line in group.lines or line.zone or is_label or line.text == title.text:
            continue
        is_next_heading = (
            line.at > last and line.is_title and line.level <= heading_level and line.text[-1] not in ":："
        )
        if is_next_heading or ((room := room - len(line.text)) < 0 and found):
            break
        is_button = line.is_control and ("button" in line.hints or not line.link or line.link != title.link)
        if (
            not is_button
            and "badge" not in line.hints
            and re.search(r"[^\W\d]{2}", line.text)
            and not WORDS.has("filler", line.text)
        ):
            found.append(line)
    return found
