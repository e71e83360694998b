"""How the server answers: errors, redirects, speed and HTTPS."""

import re

from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.replies import Reply
from agents.crawler.site import Site
from agents.seo.checks.rule import Found, FoundAt, answers, pages, rule, site_rule, successes

SLOW_SECONDS = 0.8
SLOW_HTML_SECONDS = 1.5  # from its first byte to its last
HEAVY_PAGE = 3 * 2**20
GOOGLEBOT_READS = 2 * 2**20
WORTH_COMPRESSING = 10 * 1024


def _with_status(site: Site) -> list[Reply]:
    return [reply for reply in site.answers if reply.status]


def _has_answered(site: Site) -> bool:
    return bool(_with_status(site) or site.trail(site.start).hops)


def _https_failures(site: Site) -> dict[str, str]:
    """For the https home page of each of the site's hosts: "tls" if its certificate failed, and "" if it worked."""
    homes = {f"https://{urls.host(reply.url)}/" for reply in site.answers}
    failures = {home: site.robots[home].failure for home in sorted(homes) if home in site.robots}
    return {home: failure for home, failure in failures.items() if failure in ("", "tls")}


@rule("error", each=answers)
def fetch_failed(reply: Reply, site: Site) -> Found:
    if reply.failure not in ("", "tls", "private"):
        yield {"why": reply.outcome}


@rule("error", each=_with_status)
def http_client_error(reply: Reply, site: Site) -> Found:
    if 400 <= reply.status < 500 and reply.status != 429:
        yield {"status": reply.status}


@rule("error", each=_with_status)
def http_server_error(reply: Reply, site: Site) -> Found:
    if reply.status >= 500 or reply.status == 429:
        yield {"status": reply.status}


@site_rule("warning", when=lambda site: site.trail(site.missing_url).status)
def soft_404(site: Site) -> FoundAt:
    if site.trail(site.missing_url).status == 200:
        yield site.home, {"address": site.show(site.missing_url)}


@site_rule("error", when=_has_answered)
def redirect_broken(site: Site) -> FoundAt:
    for url in site.tried:
        if site.trail(url).broken:
            yield url, {"why": site.trail(url).outcome}


@site_rule("warning", when=_has_answered)
def redirect_chain(site: Site) -> FoundAt:
    for url in site.tried:
        if len((trail := site.trail(url)).hops) >= 2 and not trail.broken:
            yield url, {"path": " → ".join(map(site.show, [*(hop.url for hop in trail.hops), trail.url]))}


@site_rule("notice", when=_has_answered)
def redirect_temporary(site: Site) -> FoundAt:
    def bare_address(url: str) -> str:
        return re.sub(r"^https?://(www\.)?|/(?=\?|$)", "", url)

    hops = {hop.url: hop for url in site.tried + site.variants for hop in site.trail(url).hops}
    for url, hop in hops.items():
        if hop.status in (302, 303, 307) and hop.location not in (None, url):
            target = str(hop.location)
            if bare_address(target) == bare_address(url):
                yield url, {"status": hop.status, "target": site.show(target)}


@rule("notice", each=pages)
def meta_refresh(page: Page, site: Site) -> Found:
    if page.refresh:
        yield {"target": site.show(page.refresh)}


@rule("warning", each=pages)
def response_slow(page: Page, site: Site) -> Found:
    if (seconds := site.replies[page.url].seconds) > SLOW_SECONDS:
        yield {"ms": round(seconds * 1000)}


@rule("warning", each=pages)
def html_slow(page: Page, site: Site) -> Found:
    if (reply := site.replies[page.url]).body_seconds > SLOW_HTML_SECONDS:
        yield {"ms": round((reply.seconds + reply.body_seconds) * 1000)}


@rule("warning", each=pages)
def page_heavy(page: Page, site: Site) -> Found:
    if (size := site.weight(page)) > HEAVY_PAGE:
        yield {"mb": round(size / 2**20, 1)}


@rule("error", each=pages)
def html_too_large(page: Page, site: Site) -> Found:
    if (size := site.replies[page.url].size) > GOOGLEBOT_READS:
        yield {"mb": round(size / 2**20, 1)}


@rule("notice", each=pages)
def html_uncompressed(page: Page, site: Site) -> Found:
    if (reply := site.replies[page.url]).size > WORTH_COMPRESSING and not reply.compressed:
        yield {"kb": round(reply.size / 1024)}


@rule("warning", each=successes)
def content_type_wrong(reply: Reply, site: Site) -> Found:
    if reply.looks_like_html and not (reply.is_html and reply.content_type):
        yield {"type": reply.content_type or "—"}


@rule("warning", each=pages)
def https_missing(page: Page, site: Site) -> Found:
    if page.url.startswith("http:"):
        yield {}


@site_rule("error", when=_https_failures)
def tls_invalid(site: Site) -> FoundAt:
    return ((home, {"host": urls.host(home)}) for home, failure in _https_failures(site).items() if failure)


@rule("warning", each=lambda site: [page for page in site.pages if page.url.startswith("https:")])
def mixed_content(page: Page, site: Site) -> Found:
    return ({"address": urls.readable(url)} for url in page.resources if url.startswith("http:"))


@site_rule("warning", when=lambda site: site.variants)
def host_variants_split(site: Site) -> FoundAt:
    homes = {page.canonical for url in site.variants if (page := site.trail(url).page)}
    if len({urls.home(home) for home in homes}) > 1:
        yield site.home, {"addresses": ", ".join(sorted(homes))}
