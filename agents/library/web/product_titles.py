"""Finds the name that goes with a price.

It is sought in the boxes that hold that price alone, and else since the last price. Where several lines could be the
name, the other cards of the same template decide: it is the line that all of them have, and that differs in each.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from agents.library.columns import role_of
from agents.library.web.layout import BOLD, NAMED, PLAIN, Layout, Line, common_box
from agents.library.web.price_groups import PriceGroup
from agents.library.web.price_quotes import quotes_in
from agents.library.web.short_texts import WORDS, is_name, is_variant, reads_as_description, trimmed, word_count

_BEFORE, _AFTER = 40, 8  # lines between a price and its name, at most


def find_titles(layout: Layout, groups: list[PriceGroup]) -> None:
    _demote_descriptions(layout, groups)
    templates = defaultdict(list)
    for group in groups:
        if not group.quotes[0].name:
            templates[group.lines[-1].box.style].append(group)
    for alike in templates.values():
        price_comes_first = _price_comes_first(alike)
        candidates = [_candidates(layout, group, price_comes_first) for group in alike]
        styles = Counter(style for lines in candidates for style in {line.style for line in lines})
        wordings = Counter(text for lines in candidates for text in {line.text for line in lines})
        for group, lines in zip(alike, candidates, strict=True):
            if len(alike) >= 3:
                commonest = max((styles[line.style] for line in lines), default=0)
                varied = [line for line in lines if wordings[line.text] <= max(len(alike) / 2, 2)] or lines
                lines = [
                    line for line in varied if styles[line.style] >= commonest * 0.6 or _is_marked_title(line)
                ] or varied
            elif len(alike) == 1:  # with no card to compare, what follows a price is its details
                lines = [
                    line for line in lines if line.at < group.lines[0].at or line.level <= 3 or "name" in line.hints
                ]
            group.title = _likeliest_title(group, lines)
    lone = [alike[0] for alike in templates.values() if len(alike) == 1]
    for heading in (line for line in layout.lines if line.level == 1 and not line.link and _could_be_name(line)):
        if headed := next((group for group in lone if _is_headed_by(group, heading)), None):
            headed.title = heading


def _demote_descriptions(layout: Layout, groups: list[PriceGroup]) -> None:
    """Treat a long "name" before a price as a description, if a title stands above it and heads no list."""

    def has_title(group: PriceGroup) -> bool:
        line = group.lines[0]
        above = layout.lines[max(group.free_lines.start, line.at - 4) : line.at]
        opens_box = layout.lines[line.box.start] if group.is_alone_in(line.box) else None  # as in <p>Name<br>words</p>
        return any((one.level < line.level or one is opens_box) and _could_be_name(one) for one in above)

    for group, following in zip(groups, [*groups[1:], None], strict=False):
        words, line = group.quotes[0].name, group.lines[0]
        heads_a_list = (
            following and following.lines[0].box.style == line.box.style and following.lines[0].at == line.at + 1
        )
        is_sentence_case = sum(word.islower() for word in words.split()) > len(words.split()) / 2
        if (
            word_count(words) > 5
            and is_sentence_case
            and not (line.lead or line.link or heads_a_list)
            and has_title(group)
        ):
            group.quotes = [replace(one, name="", note=words) if one.name == words else one for one in group.quotes]


def _is_headed_by(group: PriceGroup, heading: Line) -> bool:
    """Whether this is a product's own page, where the main heading names the price despite labels between them."""
    price, title = group.lines[0], group.title
    has_own = title and title.level <= NAMED and heading.at < title.at < price.at and not title.is_control
    return heading.at in group.free_lines and abs(price.at - heading.at) < _BEFORE / 2 and not has_own


def _price_comes_first(alike: list[PriceGroup]) -> bool:
    """Whether a list without boxes puts each price before its name: nothing stands before its first price."""
    first, last = alike[0].lines[0], alike[-1].lines[-1]
    outer = common_box(first, last)
    return len(alike) > 1 and outer.start == first.at and outer.end > last.at + 1


def _candidates(layout: Layout, group: PriceGroup, price_comes_first: bool) -> list[Line]:
    """The lines that could be the group's name, from the smallest box that has a prominent one."""

    def names(start: int, stop: int) -> list[Line]:
        return list(filter(_could_be_name, layout.lines[start:stop]))

    first, after = group.lines[0].at, group.lines[-1].at + 1
    is_labelled = bool(group.quotes[0].variant) and group.lines[0].is_title  # a card for "Adults" needs no other name
    found: list[Line] = []
    for box in group.own_boxes():
        found = names(max(box.start, first - _BEFORE), first)
        if not is_labelled and (not found or box.end - after < _AFTER):
            found += names(after, min(box.end, after + _AFTER))
        if any(line.level <= NAMED for line in found):
            return found
    if found and (found[0].at < first or price_comes_first or group.lines[0].level == PLAIN):
        return found
    if is_labelled and any(box.end > after for box in group.own_boxes()):
        return []
    if price_comes_first:
        return names(after, min(group.free_lines.stop, after + 2))
    return names(max(group.free_lines.start, first - _BEFORE), first) or found


def _is_marked_title(line: Line) -> bool:
    return 2 < line.level < NAMED and "name" in line.hints


def _could_be_name(line: Line) -> bool:
    text = trimmed(line.text)
    if line.zone or ("badge" in line.hints and line.level > NAMED) or not is_name(text) or is_variant(text):
        return False
    return not (quotes_in(line.text) or WORDS.has("sum_named", text))


def _likeliest_title(group: PriceGroup, candidates: list[Line]) -> Line | None:
    price, quote = group.lines[0], group.quotes[0]

    def unlikeliness(line: Line) -> tuple[int, ...]:
        shared = common_box(line, price)
        in_card = group.is_alone_in(shared)
        is_detail = "description" in line.hints or (
            (line.level == PLAIN or line.at > price.at) and reads_as_description(line.text)
        )
        later = (other for other in candidates if line.at < other.at < price.at)
        heads_a_list = not in_card and any(other.level <= min(line.level, BOLD) for other in later)
        return (
            is_detail,
            heads_a_list,
            line.level > NAMED,
            role_of(line.text) in ("detail", "variant"),  # "Colour", "Size"
            line.at > price.at,
            0 if line.level > NAMED else -shared.depth if line.level > 1 else -99,
            line.level,
            not line.link,
            line.at if in_card else -line.at,
        )

    best = min(candidates, key=unlikeliness, default=None)
    if best and best.at > price.at and reads_as_description(best.text) and not best.link:
        return None
    is_remark = quote.note and not quote.variant and re.search(r"\w", price.text[: price.text.find(quote.price)])
    return None if best and is_remark and best.level == PLAIN and price.at - best.at > 1 else best
