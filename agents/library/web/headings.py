"""Places a page's products under its headings, which give them their category, and sometimes their name."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import pairwise

from agents.library.web.layout import PLAIN, Layout, Line, common_box
from agents.library.web.listing import ProductListing
from agents.library.web.short_texts import (
    WORDS,
    is_interface_text,
    is_name,
    is_variant,
    match_key,
    reads_as_description,
    trimmed,
    word_count,
)

_MOST_BESIDE_HEADING = 7  # lines: a subtitle, or a row of tabs


def with_headings(layout: Layout, listings: list[ProductListing], page_title: str) -> list[ProductListing]:
    """The listings in the page's order, each with its category. Those that have no name are dropped."""
    listings = sorted(listings, key=lambda listing: listing.lines[0].at)
    headings = _headings_above(layout, listings)
    in_cards = _under_card_titles(headings)
    for listing in listings:
        above = [*listing.headings, *(trimmed(line.text) for line in headings[listing])]
        listing.headings = [heading for heading in above if heading and match_key(heading) != match_key(listing.name)]
    variants = _repeated_labels(listings)
    for listing in listings:
        above, listing.headings = listing.headings, [*listing.headings, page_title]
        if not listing.name and not listing.variant:
            listing.name = page_title if len(listings) == 1 and listing.lines[0].level <= 3 else ""
        elif not listing.name or match_key(listing.name) in variants or listing in in_cards:
            label = ", ".join(filter(None, [listing.name, listing.variant]))
            name = next((heading for heading in above if is_name(heading) and not is_variant(heading)), "")
            listing.name, listing.variant = (name, label) if name else (label, "")
            above = above[above.index(name) + 1 :] if name else above
        listing.category = _category(above)
    named = (listing for listing in listings if is_name(listing.name))
    return [one for one in named if not (WORDS.has("promotion", one.name) or WORDS.has("filler", one.name))]


def _title_of(listing: ProductListing) -> Line | None:
    """The line of the listing's name, if that line is prominent and holds nothing else."""
    return next((line for line in listing.lines if line.level < PLAIN and trimmed(line.text) == listing.name), None)


def _under_card_titles(headings: dict[ProductListing, list[Line]]) -> set[ProductListing]:
    """The listings that are really variants ("Bride $150"), as their heading is styled like other cards' titles."""
    titles = Counter(title.style for listing in headings if not listing.variant and (title := _title_of(listing)))
    under = defaultdict(list)
    for listing, above in headings.items():
        if above and titles[above[0].style] >= 2 and not _title_of(listing) and not listing.headings:
            under[above[0]].append(listing)
    return {listing for listings in under.values() if len(listings) <= 4 for listing in listings}


def _category(headings: list[str]) -> str:
    """The nearest heading that says more than "Prices", unless it is a slogan."""
    for heading in headings:
        is_amount = is_variant(heading) and any(map(str.isdigit, heading))
        if not (is_amount or WORDS.is_all("generic", heading) or WORDS.is_all("price_label", heading)):
            is_slogan = heading[-1] in ".!。！" or WORDS.has("sentence", heading) or WORDS.has("promotion", heading)
            return heading if is_name(heading) and word_count(heading) <= 7 and not is_slogan else ""
    return ""


def _is_heading(line: Line, following: Line | None) -> bool:
    """A line in plain type is a heading if it is in capitals, ends in a colon, or directly precedes `following`."""
    if (
        line.zone
        or (line.is_control and line.level > 6)
        or is_interface_text(line.text)
        or WORDS.is_all("price_label", trimmed(line.text))
    ):
        return False
    if line.level < PLAIN:
        return line.is_title
    if line.is_item or word_count(line.text) > 8 or not is_name(trimmed(line.text)):
        return False
    opens_list = following and not reads_as_description(line.text) and common_box(line, following).end - line.at > 3
    return line.text.isupper() or line.text.endswith((":", "：")) or bool(opens_list)


def _heads_other_text(heading: Line, product: Line) -> bool:
    """Whether the heading shares a box with much other text and not with the product, as in a row of features."""
    own = [box for box in heading.box.outwards() if not box.holds(product)]
    return bool(own) and own[-1].end - own[-1].start > _MOST_BESIDE_HEADING and heading.level > 1


def _headings_above(layout: Layout, listings: list[ProductListing]) -> dict[ProductListing, list[Line]]:
    """The headings over each listing, nearest first.

    A heading ends at the next one of its level, or with the box that it shares with its first product.
    """
    starts = [listing.lines[0].at for listing in listings]
    used = {line for listing in listings for line in listing.lines}
    beginning = defaultdict(list)
    for listing in listings:
        beginning[listing.lines[0]].append(listing)
    found: dict[ProductListing, list[Line]] = {}
    above: list[tuple[Line, int]] = []  # each with the end of its reach
    for line in layout.lines[: starts[-1] + 1] if starts else ():
        above = [(heading, end) for heading, end in above if line.at < end]
        for listing in beginning.get(line, ()):
            if title := _title_of(listing):
                above = [(heading, end) for heading, end in above if heading.style != title.style]
            found[listing] = [heading for heading, _ in reversed(above)]
        if line in used or line.at == starts[-1]:
            continue
        first = layout.lines[starts[bisect_right(starts, line.at)]]
        if not _is_heading(line, first if first.at == line.at + 1 else None):
            continue
        if not _heads_other_text(line, first):
            end = common_box(line, first).end
            above = [*((heading, end) for heading, end in above if heading.level < line.level), (line, end)]
        elif line.level <= 2:  # another section of the page has begun
            above = [(heading, end) for heading, end in above if heading.level < line.level]
    reach = Counter(heading for headings in found.values() for heading in headings)
    on_each_card = Counter(heading.text for heading, products in reach.items() if products == 1)  # a brand, say
    subtitles = {
        line
        for headings in found.values()
        for line, outer in pairwise(headings)
        if line.at == outer.at + 1 and reach[line] == reach[outer] and outer.level > 1 and is_name(trimmed(outer.text))
    }
    return {
        listing: [line for line in headings if on_each_card[line.text] < 3 and line not in subtitles]
        for listing, headings in found.items()
    }


def _repeated_labels(listings: list[ProductListing]) -> set[str]:
    """Names that recur under several headings at several prices, and so are variants: "Chicken", "With tofu"."""
    headings, amounts = defaultdict(set), defaultdict(set)
    for listing in (listing for listing in listings if not (listing.link or listing.picture)):
        headings[match_key(listing.name)].add(next(filter(None, listing.headings), ""))
        amounts[match_key(listing.name), listing.variant].add(listing.amount)
    return {name for (name, _), found in amounts.items() if len(found) >= 2 and len(headings[name]) >= 3}
