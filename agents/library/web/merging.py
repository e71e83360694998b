"""Joins the pages of a site, so that each product, question and paragraph stands once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from agents.library.blocks import Block
from agents.library.web.listing import ProductListing
from agents.library.web.page import WebPage
from agents.library.web.short_texts import WORDS, is_name, match_key, word_count

_MOST_DETAILS = 12  # values of one kind


def blocks_of(pages: list[WebPage]) -> list[Block]:
    # Pages' subjects are less sure than lists, so they stand in only on a site that lists nothing.
    kept = _distinct_products(pages) or _subjects(pages)
    seen: set[tuple[str, str]] = set()
    blocks: list[Block] = []
    for page in pages:
        parts = [part for part in _parts_of(page) if isinstance(part, Block) or part in kept]
        blocks += _without_empty_headings(_not_yet_seen(parts, seen))
    return blocks


def details_of(pages: list[WebPage]) -> dict[str, Any]:
    """Each kind's values with the first page that has each. The home page's come first, the commonest on top."""
    counts = Counter((kind, value) for page in pages for kind, values in page.details.items() for value in values)
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for page in pages:
        for kind, values in page.details.items():
            for value in sorted(values, key=lambda value: -counts[kind, value]):
                if len(found[kind]) < _MOST_DETAILS:
                    found[kind].setdefault(value, page.url)
    return {kind: [list(pair) for pair in values.items()] for kind, values in found.items() if values}


def _parts_of(page: WebPage) -> list[Block | ProductListing]:
    return [*page.content, *page.marked_up, *filter(None, [page.subject])]


def _subjects(pages: list[WebPage]) -> set[ProductListing]:
    """Without a heading that several pages share, which is the site's name or a section's."""
    subjects = [page.subject for page in pages if page.subject]
    counts = Counter(match_key(subject.name) for subject in subjects)
    return {subject for subject in subjects if counts[match_key(subject.name)] <= 2}


def _not_yet_seen(parts: list[Block | ProductListing], seen: set[tuple[str, str]]) -> Iterator[Block]:
    """The blocks that no earlier page has. A very short item counts as seen only under the same heading."""
    heading = ""
    for part in parts:
        if isinstance(part, ProductListing):
            yield part.as_block()
        elif part.level or part.grid:
            heading = match_key(part.text)
            yield part
        else:
            is_vague = part.item and word_count(part.text) < 4 and not re.search(r"[\d@]", part.text)
            mark = heading if is_vague else part.hold, match_key(part.cells[0][1] if part.cells else part.text)
            if mark not in seen and ("", mark[1]) not in seen:
                seen.add(mark)
                yield part


def _without_empty_headings(blocks: Iterator[Block]) -> list[Block]:
    kept: list[Block] = []
    below = 0  # the level of the next block kept: 0 at the page's end, 99 for text
    for block in reversed(list(blocks)):
        if not block.level or block.level < below or not block.url:
            kept.append(block)
            below = below if block.hold else block.level or 99
    return kept[::-1]


def _distinct_products(pages: list[WebPage]) -> set[ProductListing]:
    """One listing for each product, with its blanks filled in from its other listings."""
    by_name = defaultdict(list)
    first_pages: dict[tuple[str, ...], str] = {}
    for page in pages:
        shown = page.listings
        for listing in shown + [marked_up for marked_up in page.marked_up if _adds_to(marked_up, shown)]:
            # A site with a page for each town repeats one card, which would take each town's name. Keep the first.
            card = listing.variant, listing.price, listing.description
            if not all(card) or listing.picture or first_pages.setdefault(card, page.url) == page.url:
                by_name[match_key(listing.name)].append(listing)
    return _without_shortened_names(
        [kept for listings in by_name.values() for kept in _distinct_variants(listings)], by_name
    )


def _without_shortened_names(
    listings: list[ProductListing], by_name: dict[str, list[ProductListing]]
) -> set[ProductListing]:
    """Drop a home page's "Garden Room" if the price list has "Garden Room (Superior)" at the same price."""
    alike = defaultdict(list)
    for listing in listings:
        alike[match_key(re.split(r" ?[(（]| [-–—|] ", listing.name)[0]).removesuffix("s"), listing.amount].append(
            listing
        )
    kept = set(listings)
    for namesakes in (namesakes for namesakes in alike.values() if 1 < len(namesakes) < 5):
        fullest = max(namesakes, key=lambda listing: len(listing.name))
        pages = {listing.url for listing in by_name[match_key(fullest.name)]}
        for listing in namesakes:
            is_shortened = match_key(fullest.name).startswith(match_key(listing.name))
            if is_shortened and pages.isdisjoint(one.url for one in by_name[match_key(listing.name)]):
                _fill_blanks(fullest, listing)
                kept.remove(listing)
    return kept


def _adds_to(marked_up: ProductListing, shown: list[ProductListing]) -> bool:
    """Whether a product in the markup is new, after filling in the visible listings that match it.

    Those outrank the markup, which is often stale or worded for search engines.
    """
    name = match_key(marked_up.name)
    same = [listing for listing in shown if match_key(listing.name) == name]
    if not same:
        same = [
            one
            for one in shown
            if one.amount == marked_up.amount and (match_key(one.name) in name or name in match_key(one.name))
        ]
    for listing in same:
        _fill_blanks(listing, marked_up)
        listing.description = marked_up.description or listing.description
        listing.is_sold_out = marked_up.is_sold_out and not marked_up.variant
    priced = [listing for listing in same if listing.price]
    return not same or (
        bool(marked_up.price) and (not priced or (bool(marked_up.variant) and not any(one.variant for one in priced)))
    )


def _distinct_variants(listings: list[ProductListing]) -> list[ProductListing]:
    """One listing for each variant and price, from listings that share a name."""
    kept: list[ProductListing] = []
    by_amount: defaultdict[Decimal | None, list[ProductListing]] = defaultdict(list)
    for listing in sorted(listings, key=lambda listing: (not listing.price, not listing.variant)):
        alike = by_amount.get(listing.amount, []) if listing.price else kept
        same = [one for one in alike if _is_covered_by(listing, one)]
        for one in same:
            _fill_blanks(one, listing)
        if not same:
            kept.append(listing)
            by_amount[listing.amount].append(listing)
    if len(kept) > 2 and len(by_amount) == 1:  # variants that all cost the same, such as colours
        kept[0].variant = ""
        return kept[:1]
    by_variant = defaultdict(list)
    for listing in kept:
        by_variant[match_key(listing.variant)].append(listing)
    for namesakes in by_variant.values():
        if len(namesakes) > 1:
            _label_by_heading(namesakes)
    return kept


def _is_covered_by(listing: ProductListing, other: ProductListing) -> bool:
    is_on_request = other.price and not listing.price
    return bool(is_on_request) or not listing.variant or match_key(listing.variant) == match_key(other.variant)


def _fill_blanks(listing: ProductListing, other: ProductListing) -> None:
    listing.description = listing.description or other.description
    listing.link = listing.link or other.link
    listing.picture = listing.picture or other.picture
    listing.category = listing.category or other.category
    listing.currency = listing.currency or (other.currency if listing.price else "")


def _label_by_heading(namesakes: list[ProductListing]) -> None:
    """Make variants of prices under different headings, such as "Lunch" and "Dinner". Others remain in doubt."""
    on_one_page = len({listing.url for listing in namesakes}) == 1
    counts = Counter(heading for listing in namesakes for heading in set(listing.headings))
    for listing in namesakes:
        own = [heading for heading in listing.headings if counts[heading] == 1]
        occasions = [found[0] for heading in own if (found := WORDS.pattern("occasion").search(heading.lower()))]
        label = next(iter(occasions), "").capitalize() or next(
            (name for name in own if on_one_page and is_name(name)), ""
        )
        listing.variant = ", ".join(filter(None, [label, listing.variant]))
