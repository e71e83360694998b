"""Images and other files, and what a page offers for rich results and sharing."""

from agents.crawler.page import Page
from agents.crawler.site import Site
from agents.seo.checks import structured_data
from agents.seo.checks.rule import Found, FoundAt, pages, rule, site_rule, static_pages

HEAVY_BYTES = 500 * 1024


@rule("warning", each=static_pages)
def image_alt_missing(page: Page, site: Site) -> Found:
    return ({"source": image.source} for image in page.images if not image.labelled)


@rule("warning", each=pages)
def resource_broken(page: Page, site: Site) -> Found:
    for url in page.files:
        trail = site.trail(url)
        if trail.is_dead or trail.status in (404, 410) or 500 <= trail.status < 600:
            yield {"address": site.show(url), "why": trail.outcome}


@rule("notice", each=static_pages)
def image_heavy(page: Page, site: Site) -> Found:
    for url, kind in page.resources.items():
        if (
            kind in ("image", "srcset")
            and (end := site.trail(url).end)
            and end.status == 200
            and end.size > HEAVY_BYTES
        ):
            yield {"address": site.show(url), "kb": round(end.size / 1024)}


@rule("notice", each=static_pages)
def image_size_missing(page: Page, site: Site) -> Found:
    return ({"source": image.source} for image in page.images if not image.sized)


@rule("error", each=pages)
def structured_data_syntax(page: Page, site: Site) -> Found:
    for number, block in enumerate(page.json_ld, 1):
        if structured_data.items(str(block)) is None:
            yield {"number": number}


@rule("warning", each=pages)
def structured_data_incomplete(page: Page, site: Site) -> Found:
    for block in page.json_ld:
        for item in structured_data.items(str(block)) or ():
            if lacking := structured_data.lacking(item):
                yield {"type": ", ".join(structured_data.types(item))[:80] or "?", "lacking": ", ".join(lacking)}


@rule("notice", each=pages)
def open_graph_missing(page: Page, site: Site) -> Found:
    if lacking := [tag for tag in ("og:title", "og:description", "og:image") if tag not in page.open_graph]:
        yield {"tags": ", ".join(lacking)}


@site_rule("notice", when=lambda site: site.trail(site.home).page and _icon_verdict(site) is not None)
def favicon_missing(site: Site) -> FoundAt:
    if not _icon_verdict(site):
        yield site.home, {}


def _icon_verdict(site: Site) -> bool | None:
    """Whether the home page has an icon; None if one was named that we could not ask for."""
    page = site.trail(site.home).page
    icons = page.icons[:5] if page else []
    *linked, default = (site.trail(url) for url in [*icons, f"{site.home}favicon.ico"])
    is_a_page = site.trail(site.missing_url).status == 200 and default.end and default.end.is_html  # a soft 404
    if "data:" in icons or any(icon.status == 200 for icon in linked) or (default.status == 200 and not is_a_page):
        return True
    return False if all(icon.end or icon.broken for icon in [*linked, default]) else None
