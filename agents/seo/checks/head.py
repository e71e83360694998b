"""The head of a page: what a search result is made from."""

import re
from collections import defaultdict
from collections.abc import Callable

from agents.core.text import fold
from agents.crawler.page import Page
from agents.crawler.site import Site
from agents.seo import cues
from agents.seo.checks.rule import Found, FoundAt, has_pages_to_compare, pages, rule, site_rule
from agents.seo.text import display_width

TITLE_WIDTHS = range(10, 61)
DESCRIPTION_WIDTHS = range(50, 161)


@rule("warning", each=pages)
def head_ended_early(page: Page, site: Site) -> Found:
    if page.head_ended_by:
        yield {"element": page.head_ended_by}


@rule("warning", each=pages)
def metadata_outside_head(page: Page, site: Site) -> Found:
    if page.misplaced:
        yield {"tags": ", ".join(dict.fromkeys(page.misplaced))}


@rule("error", each=pages)
def title_missing(page: Page, site: Site) -> Found:
    if not page.title:
        yield {}


@rule("warning", each=pages)
def title_multiple(page: Page, site: Site) -> Found:
    if len(page.titles) > 1:
        yield {"number": len(page.titles)}


@rule("notice", each=pages)
def title_long(page: Page, site: Site) -> Found:
    if display_width(page.title) > TITLE_WIDTHS[-1]:
        yield {"width": display_width(page.title), "title": page.title[:200]}


@rule("notice", each=pages)
def title_vague(page: Page, site: Site) -> Found:
    if page.title and (display_width(page.title) < TITLE_WIDTHS[0] or cues.is_stock(page.title, "titles")):
        yield {"title": page.title}


@site_rule("warning", when=has_pages_to_compare)
def title_duplicate(site: Site) -> FoundAt:
    return _shared(site, lambda page: page.title)


@rule("warning", each=pages)
def description_missing(page: Page, site: Site) -> Found:
    if not page.description:
        yield {}


@rule("warning", each=pages)
def description_multiple(page: Page, site: Site) -> Found:
    if len(page.descriptions) > 1:
        yield {"number": len(page.descriptions)}


@rule("notice", each=pages)
def description_length(page: Page, site: Site) -> Found:
    if page.description and display_width(page.description) not in DESCRIPTION_WIDTHS:
        yield {"width": display_width(page.description)}


@site_rule("warning", when=has_pages_to_compare)
def description_duplicate(site: Site) -> FoundAt:
    return _shared(site, lambda page: page.description)


@rule("warning", each=pages)
def viewport_missing(page: Page, site: Site) -> Found:
    if not re.search(r"width\s*=\s*device-width|initial-scale", page.viewport):
        yield {}


@rule("warning", each=pages)
def charset_problem(page: Page, site: Site) -> Found:
    if page.charset_fault:
        yield {"why": page.charset_fault}


def _shared(site: Site, text_of: Callable[[Page], str]) -> FoundAt:
    """Indexable pages with the same text as another that is not their translation."""
    groups = defaultdict(list)
    for page in site.indexable:
        if not page.refresh_is_instant:
            groups[fold(text_of(page))].append(page)
    for group in (group for text, group in groups.items() if text and len(group) > 1):
        kin = {page.url: {page.url, *(link.url for link in site.alternates(page))} for page in group}
        for page in group:
            others = (other for other in group if other.url not in kin[page.url] and page.url not in kin[other.url])
            if other := next(others, None):
                yield page.url, {"text": text_of(page)[:120], "other": site.show(other.url)}
