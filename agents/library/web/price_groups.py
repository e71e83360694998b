"""Finds the lines of a page that hold prices, and groups those of one product, such as a drink's sizes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from agents.library.web.layout import Box, Line, common_box
from agents.library.web.price_quotes import PriceQuote, ends_in_figure, quotes_in, unpriced_quote
from agents.library.web.short_texts import WORDS, is_interface_text, is_variant, trimmed

QuotesByLine = dict[Line, tuple[PriceQuote, ...]]
_FEWEST_BARE = 4  # lines of one style that end in a plain figure, before those are taken for prices
_MOST_VARIANTS = 40
_AS_MONEY = re.compile(r"\d(?:\.\d\d|[.,]\d00)\b")


@dataclass(eq=False)
class PriceGroup:
    """The prices of one product."""

    lines: list[Line]
    quotes: list[PriceQuote]
    free_lines: range = range(0)  # from the previous group's prices to the next's
    title: Line | None = None  # the line with its name, if its own lines have none

    @property
    def first(self) -> Line:
        return min(self.lines[0], self.title or self.lines[0], key=lambda line: line.at)

    def is_alone_in(self, box: Box) -> bool:
        return self.free_lines.start <= box.start and box.end <= self.free_lines.stop

    def own_boxes(self) -> Iterator[Box]:
        """The boxes that hold this group and no other, from the inside out."""
        return filter(self.is_alone_in, common_box(self.lines[0], self.lines[-1]).outwards())


def quoted_lines(lines: list[Line], *, is_price_list: bool) -> QuotesByLine:
    """The lines with a price.

    A bare figure counts if its class says "price" or it is one of several alike, and "On request" counts if it stands
    among prices.
    """
    lines = [line for line in lines if not re.search(r"/(?:cart|checkout|basket)\b(?!/add|.*add-to)", line.link)]
    quoted = {line: quotes for line in lines if (quotes := quotes_in(line.text, line.lead))}
    if not (is_price_list or any("đ" in line.text.lower() for line in lines)):  # elsewhere "15k" counts customers
        quoted = {
            line: quotes for line, quotes in quoted.items() if not re.fullmatch(r"[\d.,-]+[kK]\+?", quotes[0].price)
        }
    signed = len(quoted)
    by_style: defaultdict[int, QuotesByLine] = defaultdict(dict)
    for line in lines:
        if line not in quoted and ends_in_figure(line.text) and (quotes := quotes_in(line.text, line.lead, bare=True)):
            by_style[line.box.style][line] = quotes
    for bare in by_style.values():
        is_expected = len(bare) > 2 * signed
        if len(bare) >= _FEWEST_BARE and _look_like_prices(bare, is_expected and is_price_list):
            quoted |= bare
        else:
            marked = (line for line in bare if "price" in line.hints and (is_expected or _AS_MONEY.search(line.text)))
            quoted |= {line: bare[line] for line in marked}
    styles = {line.box.style for line in quoted}
    beside_prices = (
        line
        for line in lines
        if line.box.style in styles and line not in quoted and not line.is_control and len(line.text) < 80
    )
    near = {line.at + step for line in quoted for step in range(-3, 4)}
    return quoted | {
        line: (quote,) for line in beside_prices if line.at in near and (quote := unpriced_quote(line.text))
    }


def _look_like_prices(bare: QuotesByLine, is_expected: bool) -> bool:
    """Whether bare figures look like prices, and not like steps, years, ratings, times or statistics."""
    quotes = [found[0] for found in bare.values()]
    counting = sum(second.amount - first.amount == 1 for first, second in pairwise(quotes))
    unlikely = sum(bool(re.fullmatch(r"(?:19|20)\d\d|0\d+|[45]\.\d|.*\d\+", quote.price)) for quote in quotes)
    if max(counting, unlikely) > len(quotes) * 0.6 or any(WORDS.has("weekday", quote.name) for quote in quotes[:2]):
        return False
    as_money = sum(bool(_AS_MONEY.search(quote.price)) for quote in quotes)
    return as_money * 2 > len(quotes) or (is_expected and not any(line.link for line in bare))


def groups_in(lines: list[Line], quoted: QuotesByLine, taken: set[Line], line_count: int) -> list[PriceGroup]:
    groups: list[PriceGroup] = []
    between: list[Line] = []  # worded lines since the last price
    for line in lines:
        if line not in quoted:
            if not (is_interface_text(line.text) or WORDS.is_all("price_label", trimmed(line.text))):
                between.append(line)
            continue
        own, quotes = [line], list(quoted[line])
        label = trimmed(between[-1].text) if between and line.at - between[-1].at <= 2 else ""
        if not quotes[0].name and WORDS.is_all("sum_named", label):  # "Subtotal", above its figure
            continue
        if label and not (quotes[0].name or quotes[0].variant) and is_variant(label):
            own.insert(0, between.pop())
            quotes = [replace(quote, variant=label) for quote in quotes]
        if groups and not between and _adds_variant_to(groups[-1], own[0], quotes[0]):
            name = groups[-1].quotes[-1].name
            groups[-1].lines += own
            groups[-1].quotes += [replace(one, name=name, variant=one.name or one.variant) for one in quotes]
        else:
            groups.append(PriceGroup(own, quotes))
        between = []
    boundaries = sorted(
        [-1, *(line.at for line in taken), *(line.at for one in groups for line in one.lines), line_count]
    )
    for group in groups:
        before, after = bisect_left(boundaries, group.lines[0].at), bisect_left(boundaries, group.lines[-1].at + 1)
        group.free_lines = range(boundaries[before - 1] + 1, boundaries[after])
    return groups


def _adds_variant_to(group: PriceGroup, line: Line, quote: PriceQuote) -> bool:
    """Whether a price that directly follows a group is one more of its variants."""
    last, opening = group.lines[-1], group.quotes[0]
    if len(group.quotes) >= _MOST_VARIANTS:
        return False
    if quote.name:  # "Adult $30", then "Child with an adult $10"
        are_alike = line.box.style == last.box.style and common_box(line, last).depth >= line.box.depth - 1
        return are_alike and bool(opening.variant) and not opening.name and len(group.quotes) < 6
    if quote.note and not quote.variant:
        return False
    outer = common_box(line, last)
    own, previous = ([box for box in one.box.outwards() if box.depth > outer.depth] for one in (line, last))
    is_next_card = own and previous and own[-1].style == previous[-1].style and own[-1].end - line.at > 1
    return not (is_next_card and previous[-1].end - previous[-1].start > len(group.lines))
