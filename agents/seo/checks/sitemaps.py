"""Sitemaps, and whether they agree with the site."""

from agents.core.locales import phrase
from agents.crawler.replies import outcome
from agents.crawler.site import Site
from agents.crawler.sitemaps import Sitemap
from agents.seo.checks.rule import FoundAt, site_rule


def _existing(site: Site) -> list[Sitemap]:
    return [sitemap for sitemap in site.sitemaps if sitemap.exists and sitemap.failure != "private"]


def _read_in_full(site: Site) -> bool:
    sound = all(one.status == 200 and not (one.malformed or one.too_large) for one in site.sitemaps if one.exists)
    return bool(_existing(site)) and site.sitemaps_complete and sound


@site_rule("notice", when=lambda site: any(one.named or 0 < one.status < 500 for one in site.sitemaps))
def sitemap_missing(site: Site) -> FoundAt:
    if not any(sitemap.exists for sitemap in site.sitemaps):
        yield site.home, {}


@site_rule("error", when=_existing)
def sitemap_invalid(site: Site) -> FoundAt:
    for sitemap in _existing(site):
        if sitemap.status != 200:
            yield sitemap.url, {"why": outcome(sitemap.status, sitemap.failure)}
        elif sitemap.malformed:
            yield sitemap.url, {"why": phrase("checks.reasons.malformed")}


@site_rule("error", when=_existing)
def sitemap_too_large(site: Site) -> FoundAt:
    return ((sitemap.url, {}) for sitemap in _existing(site) if sitemap.too_large)


@site_rule("warning", when=_existing)
def sitemap_url_invalid(site: Site) -> FoundAt:
    return ((sitemap.url, {"written": entry}) for sitemap in _existing(site) for entry in sitemap.bad_entries)


@site_rule("warning", when=lambda site: site.listed)
def sitemap_url_not_indexable(site: Site) -> FoundAt:
    for url in site.listed:
        is_audited = site.budget > 1 or url in site.tried  # one page's report is not blamed for the others
        if is_audited and (why := site.why_not_indexable(url) or site.why_not_canonical(url)):
            yield url, {"why": why}


@site_rule("notice", when=_read_in_full)
def sitemap_omits_page(site: Site) -> FoundAt:
    worth_listing = (page for page in site.indexable if not (page.refresh_is_instant or page.is_empty))
    return ((page.url, {}) for page in worth_listing if page.url not in site.listed)
