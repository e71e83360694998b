"""Which address stands for a page: canonicals, and tidy URLs."""

import re
from collections import Counter

from agents.core.locales import phrase
from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.site import Site
from agents.seo.checks.rule import Found, indexable, pages, rule
from agents.seo.checks.similarity import overlap
from agents.seo.outline import without_ending

_SESSION_ID = re.compile(
    r"[?&;](?:(?:jsessionid|phpsessid|aspsessionid\w*|session_?id|sessid|oscsid|zenid|cftoken)=|sid=\w{16})", re.I
)


@rule("notice", each=indexable)
def canonical_missing(page: Page, site: Site) -> Found:
    if not page.canonicals:
        yield {}


@rule("error", each=pages)
def canonical_conflict(page: Page, site: Site) -> Found:
    if len(named := {link.url for link in page.canonicals if link.url}) > 1:
        yield {"addresses": ", ".join(map(site.show, sorted(named)[:5]))}


@rule("warning", each=pages)
def canonical_invalid(page: Page, site: Site) -> Found:
    return ({"written": link.written[:200]} for link in page.canonicals if not link.url or "#" in link.written)


@rule("notice", each=pages)
def canonical_relative(page: Page, site: Site) -> Found:
    for link in page.canonicals:
        if link.url and not urls.is_absolute(link.written):
            yield {"written": link.written[:200]}


@rule("error", each=pages)
def canonical_target_bad(page: Page, site: Site) -> Found:
    if page.canonical != page.url and (why := site.why_not_indexable(page.canonical)):
        yield {"target": site.show(page.canonical), "why": why}


@rule("warning", each=pages)
def canonical_chain(page: Page, site: Site) -> Found:
    if page.canonical != page.url and (why := site.why_not_canonical(page.canonical)):
        yield {"target": site.show(page.canonical), "why": why}


@rule("warning", each=pages)
def canonical_to_home(page: Page, site: Site) -> Found:
    home = site.trail(site.home).page
    names_home = home and page.canonical != page.url and page.canonical in (site.home, home.url)
    if home and names_home and page.main_text.packed != home.main_text.packed:
        yield {}


@rule("error", each=pages)
def canonical_wrong_page(page: Page, site: Site) -> Found:
    """A canonical that only drops a query (a filter, a page number), or leads to a near copy, is intended."""
    other = site.trail(page.canonical).page
    if other and other is not site.trail(site.home).page and other.url.partition("?")[0] != page.url.partition("?")[0]:
        retitled = page.main_headings != other.main_headings and page.main_text.packed != other.main_text.packed
        if retitled or overlap(page.main_text, other.main_text) < 0.5:
            yield {"target": site.show(page.canonical)}


@rule("notice", each=pages)
def canonical_elsewhere(page: Page, site: Site) -> Found:
    if page.canonical != page.url:
        other = site.trail(page.canonical).page
        is_copy = other and other is not page and other.main_text.packed == page.main_text.packed
        if not (is_copy and without_ending(page.url) == without_ending(page.canonical)):  # /index.html names /
            yield {"target": site.show(page.canonical)}


@rule("notice", each=pages)
def url_untidy(page: Page, site: Site) -> Found:
    path = urls.path(page.url).partition("?")[0]
    faults = {
        "space": "%20" in path,
        "double_slash": "//" in path,
        "repeats": any(count >= 3 for count in Counter(filter(None, path.split("/"))).values()),
        "session": _SESSION_ID.search(page.url),
    }
    return ({"why": phrase(f"checks.reasons.{fault}")} for fault, found in faults.items() if found)
