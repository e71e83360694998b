"""The headings and text of a page."""

from collections import Counter, defaultdict
from itertools import pairwise

from agents.core.locales import phrase
from agents.core.text import CHINESE, words_of
from agents.crawler.page import Page
from agents.crawler.site import Site
from agents.seo import cues
from agents.seo.checks.rule import Found, FoundAt, has_pages_to_compare, pages, rule, site_rule, static_pages
from agents.seo.checks.similarity import near_duplicates

STUFFED = 3  # repeats


@rule("warning", each=static_pages)
def h1_missing(page: Page, site: Site) -> Found:
    if not page.main_headings:
        yield {}


@rule("notice", each=static_pages)
def heading_empty(page: Page, site: Site) -> Found:
    return ({"level": level} for level, text in page.headings if not text)


@rule("notice", each=static_pages)
def heading_level_skipped(page: Page, site: Site) -> Found:
    for (before, _), (level, text) in pairwise(page.headings):
        if level >= before + 2:
            yield {"before": before, "level": level, "text": text[:80]}


@rule("warning", each=pages)
def content_empty(page: Page, site: Site) -> Found:
    if page.is_empty:
        yield {"why": phrase("checks.reasons.needs_javascript" if page.has_scripts else "checks.reasons.blank")}


@site_rule("warning", when=has_pages_to_compare)
def content_duplicate(site: Site) -> FoundAt:
    for first, *copies in _by_text(site):
        if copies:
            yield first.url, {"other": site.show(copies[0].url)}
        for page in copies:
            yield page.url, {"other": site.show(first.url)}


@site_rule("notice", when=has_pages_to_compare)
def content_near_duplicate(site: Site) -> FoundAt:
    distinct = _by_text(site)
    for one, (other, overlap) in near_duplicates([copies[0].main_text for copies in distinct]).items():
        for page in distinct[one]:
            yield page.url, {"other": site.show(distinct[other][0].url), "percent": int(overlap * 100)}


@rule("notice", each=pages)
def keyword_stuffing(page: Page, site: Site) -> Found:
    for text in dict.fromkeys([page.title, *(image.alt for image in page.images)]):
        if repeated := repeated_phrase(text):
            yield {"phrase": repeated, "text": text[:160]}


def _by_text(site: Site) -> list[list[Page]]:
    groups = defaultdict(list)
    for page in site.indexable:
        if page.words:
            groups[page.main_text.packed].append(page)
    return list(groups.values())


def repeated_phrase(text: str) -> str:
    """Two words, or three Chinese characters, that come three times without overlapping."""
    tokens = words_of(text.casefold())
    counts: Counter[str] = Counter()
    free_from: dict[str, int] = {}
    for at, token in enumerate(tokens if len(tokens) >= 2 * STUFFED else ()):
        size, joint = (3, "") if CHINESE.match(token) else (2, " ")
        parts = tokens[at : at + size]
        telling = len(parts) == size and not all(cues.is_small(part) or part.isdigit() for part in parts)
        if telling and at >= free_from.get(found := joint.join(parts), 0):
            counts[found] += 1
            free_from[found] = at + size
    return next((found for found, count in counts.items() if count >= STUFFED), "")
