"""What there is to say on a topic apart from its faults: what the page or the site has."""

from collections.abc import Callable, Iterator

from agents.core.locales import Phrase, phrase
from agents.crawler.page import Page
from agents.seo.checks import structured_data
from agents.seo.fetcher import Audited
from agents.seo.observations import faults, pages
from agents.seo.observations.observation import bullet, bullets, page_name

Facts = Callable[[Audited, Page | None], Iterator[Phrase]]  # of the page asked about, or else of the site


def _head(topic: str) -> Facts:
    def facts(audited: Audited, page: Page | None) -> Iterator[Phrase]:
        shown = page or audited.outline.site.pages[0]
        for said in pages.facts(shown, topic):
            yield bullet(said if page else phrase("seo.seen.evidence", url=page_name(shown.url), evidence=said))

    return facts


def _advice(topic: str) -> Facts:
    def facts(audited: Audited, page: Page | None) -> Iterator[Phrase]:
        given = [one for one in audited.report.advice if one.topic == topic]
        about = [one.text for one in given if not page or one.url == audited.outline.preferred[page.url]]
        yield from bullets(about, 12) or [phrase("seo.answers.not_checked")]

    return facts


def _speeds(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    report = audited.report
    rows = [row for row in report.rows if row.total_ms is not None and (not page or row.url == page.url)]
    slowest, heaviest = (sorted(rows, key=lambda row: -getattr(row, name))[:3] for name in ("total_ms", "total_kb"))
    for name, worst in {"slowest": slowest, "heaviest": heaviest}.items():
        yield phrase(f"seo.seen.{name}")
        for row in worst:
            yield bullet(
                phrase("seo.seen.page_speed", url=report.show(row.url), ms=row.total_ms or 0, kb=row.total_kb or 0)
            )


def _images(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    images = [image for one in ([page] if page else audited.outline.pages) for image in one.images]
    empty = sum(image.labelled and not image.alt for image in images)
    lacking = sum(not image.labelled for image in images)
    yield bullet(phrase("seo.seen.alt_texts", count=len(images), lacking=lacking, empty=empty))


def _lengths(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    shortest = sorted(audited.outline.pages, key=lambda one: one.words)[:5]
    for one in [page] if page else dict.fromkeys([audited.outline.site.pages[0], *shortest]):
        yield bullet(phrase("seo.seen.word_count", url=audited.report.show(one.url), words=one.words))


def _data_types(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    blocks = (str(block) for one in ([page] if page else audited.outline.pages[:100]) for block in one.json_ld)
    kinds = {
        kind[:40]
        for block in blocks
        for item in structured_data.items(block) or ()
        for kind in structured_data.types(item)
    }
    yield bullet(phrase("seo.seen.data_types" if kinds else "seo.seen.no_data", types=", ".join(sorted(kinds)[:12])))


def _robots(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    site = audited.outline.site
    robots = site.robots.get(site.home)
    exists = robots and robots.status == 200 and not robots.is_html
    yield bullet(phrase("seo.seen.has_robots" if exists else "seo.seen.no_robots_file"))


def _sitemaps(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    site = audited.outline.site
    for sitemap in [one for one in site.sitemaps if one.exists and one.status == 200][:1]:
        yield bullet(phrase("seo.seen.has_sitemap", url=site.show(sitemap.url), count=len(site.listed)))


def _platform(audited: Audited, page: Page | None) -> Iterator[Phrase]:
    name = audited.report.platform
    yield (
        phrase("seo.seen.built_with", name=phrase(f"seo.where.{name}.name")) if name else phrase("seo.seen.no_platform")
    )


FACTS: dict[str, Facts] = {
    **{topic: _head(topic) for topic in ("title", "description", "headings")},
    **{topic: _advice(topic) for topic in ("phrases", "competing", "products", "contact")},
    "maps": _advice("contact"),
    "speed": _speeds,
    "images": _images,
    "content": _lengths,
    "structured": _data_types,
    "indexing": _robots,
    "sitemap": _sitemaps,
    "platform": _platform,
    "changes": lambda audited, page: faults.changes(audited.report),
}
