"""Fixes that let search engines in: canonicals, noindex, robots.txt and the sitemap."""

from collections.abc import Iterator
from html import escape

from agents.crawler.page import Page
from agents.crawler.sitemaps import MAX_ENTRIES
from agents.seo.fixes.fix import MAX_PAGES, Faults, Fix
from agents.seo.outline import Outline

_MISLEADING = ("canonical-wrong-page", "canonical-to-home", "canonical-target-bad", "canonical-conflict")
_MISWRITTEN = ("canonical-missing", "canonical-invalid", "canonical-relative", "canonical-chain")
_SITEMAP = ("sitemap-missing", "sitemap-omits-page", "sitemap-url-not-indexable", "sitemap-url-invalid")


def wanted_in_search(outline: Outline, faults: Faults) -> list[Page]:
    """The pages that search engines can list once the fixes are made, the most valuable first."""

    def is_wanted(page: Page) -> bool:
        is_hidden = faults.at(page.url, "noindex", "robots-blocks-page") and not _should_be_found(outline, page.url)
        return not is_hidden and _right_canonical(outline, faults, page) == page.url

    return list(filter(is_wanted, outline.pages))


def fixes(outline: Outline, faults: Faults, wanted: list[Page]) -> Iterator[Fix]:
    site = outline.site
    kept = {page.url for page in outline.pages[:MAX_PAGES]}
    for page in (page for page in site.pages if outline.preferred[page.url] in kept):
        if "noindex" in page.rules and _should_be_found(outline, page.url):
            yield Fix("noindex", page.url, "", ["noindex"], before='<meta name="robots" content="noindex">')
        right = _right_canonical(outline, faults, page)
        clears = faults.at(page.url, *_MISLEADING, *_MISWRITTEN)
        is_unmarked = not page.canonicals and "noindex" in page.rules and _should_be_found(outline, page.url)
        if clears or is_unmarked or right != page.canonical:
            if right != page.url:
                clears += faults.at(page.url, "content-duplicate", "title-duplicate", "description-duplicate")
            before = page.canonicals[0].written if page.canonicals else ""
            yield Fix("canonical", page.url, f'<link rel="canonical" href="{escape(right)}">', clears, before, right)
    for url in dict.fromkeys([site.home, *site.tried]):
        if (line := site.blocking_line(url)) and _should_be_found(outline, url) and site.scope.holds(url):
            clears = faults.at(url, "robots-blocks-site", "robots-blocks-page")
            yield Fix("unblock", url, "", clears, before=line.text)
    sitemap = _sitemap(outline, faults, wanted) if site.budget > 1 and wanted and not site.limits else None
    if sitemap:
        yield sitemap
    robots = site.robots.get(site.home)
    if robots and site.pages and site.budget > 1 and (robots.status in (404, 410) or robots.is_html):
        listed = [sitemap.url] if sitemap else [one.url for one in site.sitemaps[:1] if one.exists]
        code = "User-agent: *\nAllow: /\n" + "".join(f"\nSitemap: {url}\n" for url in listed)
        yield Fix("robots", robots.url, code, faults.anywhere("robots-invalid"))


def _should_be_found(outline: Outline, url: str) -> bool:
    """Only the home page and selling pages. Any other may be hidden on purpose."""
    return outline.role(url) in ("home", "selling")


def _right_canonical(outline: Outline, faults: Faults, page: Page) -> str:
    if faults.at(page.url, *_MISLEADING):
        return outline.preferred[page.url]
    named = outline.site.trail(page.canonical)
    final = named.page.canonical if named.page and page.canonical != page.url else named.url
    return outline.preferred.get(final, final)


def _sitemap(outline: Outline, faults: Faults, wanted: list[Page]) -> Fix | None:
    """A corrected sitemap. A site with an index or several files has software that writes them, and gets none."""
    site = outline.site
    existing = [one for one in site.sitemaps if one.exists]
    reached = {outline.preferred.get(url, url) for url in site.clicks}  # links may lead only to a copy
    linked = [page.url for page in wanted if page.url in reached or page.url in site.listed]
    clears = faults.anywhere(*_SITEMAP, "sitemap-invalid")
    if len(existing) > 1 or any(one.is_index for one in existing) or not (clears or set(linked) - set(site.listed)):
        return None
    unread = [url for url in site.listed if url not in outline.preferred and not site.redirect(url)]
    sound = [
        url
        for url in unread
        if not site.why_not_indexable(url) or (site.blocking_line(url) and _should_be_found(outline, url))
    ]
    entries = "".join(f"  <url><loc>{escape(url)}</loc></url>\n" for url in [*linked, *sound][:MAX_ENTRIES])
    code = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
        f"{entries}</urlset>\n"
    )
    return Fix("sitemap", existing[0].url if existing else f"{site.home}sitemap.xml", code, clears)
