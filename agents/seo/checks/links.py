"""Links, and the shape that they give the site."""

import re
from functools import lru_cache, partial
from urllib.parse import unquote

from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.scope import looks_local
from agents.crawler.site import Site
from agents.seo import cues
from agents.seo.checks.rule import Found, FoundAt, is_complete, rule, site_rule, static_pages
from agents.seo.outline import without_ending

MAX_CLICKS = 4
# The top of the page, or a route or command for a script, such as one that opens a pop-up.
_NO_SECTION = re.compile(r"(?:top|0)?$|[!/?]|.*=", re.IGNORECASE)
_is_generic = lru_cache(maxsize=2**15)(partial(cues.is_stock, kind="links"))
_is_local = lru_cache(maxsize=1024)(looks_local)


def is_broken(link: str, site: Site) -> bool:
    """Other sites often refuse robots, so only their 404, 410, 5xx and DNS failures count."""
    trail = site.trail(link)
    if site.scope.holds(link) and (trail.broken or site.scope.holds(trail.url)):
        return trail.is_dead or (trail.status >= 400 and trail.status not in (401, 403, 429))
    return trail.status in (404, 410) or 500 <= trail.status < 600 or bool(trail.end and trail.end.failure == "dns")


def _broken_links(page: Page, site: Site, *, internal: bool) -> Found:
    for link, text in page.links.items():
        if site.trail(link).status != 200 and site.scope.holds(link) == internal and is_broken(link, site):
            yield {"text": text or "…", "target": site.show(link), "why": site.trail(link).outcome}


@rule("error", each=static_pages)
def link_internal_broken(page: Page, site: Site) -> Found:
    return _broken_links(page, site, internal=True)


@rule("warning", each=lambda site: static_pages(site) if site.external else [])
def link_external_broken(page: Page, site: Site) -> Found:
    return _broken_links(page, site, internal=False)


@rule("notice", each=static_pages)
def link_internal_redirect(page: Page, site: Site) -> Found:
    for link in page.links:
        if (why := site.redirect(link)) and site.scope.holds(link):
            yield {"target": site.show(link), "why": why}


@site_rule("notice", when=static_pages)
def link_fragment_missing(site: Site) -> FoundAt:
    @lru_cache(maxsize=512)
    def ids(page: Page) -> frozenset[str]:
        return frozenset(page.ids)

    for page in site.pages:
        for link, fragments in page.fragments.items():
            target = site.trail(link).page
            if target is None or target.needs_javascript or target.truncated:
                continue
            known = ids(target)
            for fragment in (fragment.partition(":~:")[0] for fragment in fragments if fragment not in known):
                if not _NO_SECTION.match(unquote(fragment)) and known.isdisjoint((fragment, unquote(fragment))):
                    yield page.url, {"target": f"{site.show(link)}#{unquote(fragment)[:100]}"}


@rule("warning", each=static_pages)
def link_uncrawlable(page: Page, site: Site) -> Found:
    return ({"link": link} for link in page.uncrawlable_links)


@rule("warning", each=static_pages)
def link_text_missing(page: Page, site: Site) -> Found:
    return ({"target": href} for href in page.unnamed_links)


@rule("notice", each=static_pages)
def link_text_generic(page: Page, site: Site) -> Found:
    return ({"text": text} for text in filter(_is_generic, page.link_texts))


@rule("notice", each=static_pages)
def link_internal_nofollow(page: Page, site: Site) -> Found:
    return ({"target": site.show(link)} for link in page.nofollow_links if site.scope.holds(link))


@rule("warning", each=lambda site: [] if looks_local(site.home) else static_pages(site))
def link_to_local_address(page: Page, site: Site) -> Found:
    return ({"target": site.show(link)} for link in page.links if _is_local(urls.home(link)))


@site_rule("warning", when=lambda site: is_complete(site) and site.listed)
def page_orphan(site: Site) -> FoundAt:
    linked = {site.trail(site.home).url}
    for page in site.pages:
        linked |= {site.trail(link).url for link in page.links} - {page.url}
    copies = (page for page in site.pages if page.url in linked)
    linked |= {page.canonical for page in copies if without_ending(page.url) == without_ending(page.canonical)}
    return ((page.url, {}) for page in site.indexable if page.url in site.listed and page.url not in linked)


def _landing_pages(site: Site) -> list[Page]:
    """The indexable pages, and the selling pages that will be once their noindex is removed."""
    hidden = (page for page in site.pages if "noindex" in page.rules and page.canonical == page.url)
    selling = (page for page in hidden if cues.says(site.show(page.url), "roles.selling"))
    return [page for page in (*site.indexable, *selling) if not page.needs_javascript]


@rule("notice", each=_landing_pages)
def page_dead_end(page: Page, site: Site) -> Found:
    def leads_on(link: str) -> bool:
        trail = site.trail(link)
        is_file = trail.end and trail.status == 200 and not trail.end.is_html
        return site.scope.holds(link) and trail.url != page.url and not is_file

    if not any(map(leads_on, page.links)):
        yield {}


@site_rule("notice", when=is_complete)
def page_too_deep(site: Site) -> FoundAt:
    for page in site.pages:
        if site.clicks.get(page.url, 0) > MAX_CLICKS:
            yield page.url, {"clicks": site.clicks[page.url]}
