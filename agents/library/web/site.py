"""Reads a whole site, with the PDFs that it links."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable

from agents.core.context import Context
from agents.core.locales import Phrase, Problem, phrase
from agents.crawler import urls
from agents.crawler.client import TOKEN
from agents.crawler.replies import trail
from agents.crawler.visit import Options, Visit
from agents.library.parsed import ParsedSource
from agents.library.web import DEFAULT_PAGES, MAX_PAGES
from agents.library.web.crawl import Crawl
from agents.library.web.linked_files import linked_blocks
from agents.library.web.merging import blocks_of, details_of

_BASE_SECONDS, _SECONDS_A_PAGE = 15.0, 0.4  # a slow site gives what it can in this time
_MOST_NAMED = 3  # addresses for each reason
_LONGEST_NAMED = 50  # characters


def read_site(
    url: str, context: Context, *, pages: int = DEFAULT_PAGES, local: bool = False, trusted: Iterable[str] = ()
) -> ParsedSource:
    """Crawl a site and read it.

    `local` lets the typed address be a private one; `trusted` names other private addresses that are allowed, such as
    the demo site.
    """
    if not 1 <= pages <= MAX_PAGES:
        raise Problem("web.refused.page_limit", limit=MAX_PAGES)
    visit = Visit(url, Options(pages=pages, local=local), trusted)
    crawl = Crawl(visit, pages, lambda done, total: context.progress("web.progress.pages", done, total))
    deadline = time.monotonic() + _BASE_SECONDS + _SECONDS_A_PAGE * pages
    cut = asyncio.run(visit.attempt(crawl.run, lambda: context.stopping or time.monotonic() > deadline))
    context.check_stop()
    if not crawl.pages:
        raise _why_unread(crawl)
    blocks = blocks_of(crawl.pages) + linked_blocks(crawl, context)
    left_out = dict.fromkeys(crawl.waiting, "time" if cut else "limit") | crawl.left_out
    home = crawl.pages[0].url
    if (
        all(page.needs_javascript for page in crawl.pages)
        and sum(len(block.text) for block in blocks if not block.level) < 200
    ):
        raise Problem("web.refused.javascript", url=urls.readable(home))
    if all(block.level or block.hold for block in blocks):
        raise Problem("web.refused.empty", url=urls.readable(home))
    context.note("web.notes.read", detail="\n".join(page.url for page in crawl.pages))
    details = details_of(crawl.pages) | {
        "site": home,
        "articles": [page.url for page in crawl.pages[1:] if page.is_article],
    }
    return ParsedSource(blocks, pages=len(crawl.pages), details=details, left_out=_by_reason(left_out, home))


def _why_unread(crawl: Crawl) -> Problem:
    """The refusal that explains why not even the first page was read."""
    visit, first = crawl.visit, crawl.first
    arrived = trail(visit.replies, visit.start)
    url = urls.readable(visit.start)
    robots = visit.robots.get(urls.home(arrived.url)) if urls.is_web(arrived.url) else None
    if robots and robots.unreachable:
        return Problem("web.refused.unreachable", url=url, why=robots.outcome)
    if robots and not robots.group(TOKEN).allows(arrived.url):
        return Problem("web.refused.robots", url=url)
    if first and not first.refusal:
        return Problem("web.refused.not_a_page", url=url)
    if arrived.status in (401, 403):
        return Problem("web.refused.forbidden", url=url)
    is_known = arrived.status != 200 and (arrived.end or arrived.broken)
    return Problem(
        "web.refused.unreachable", url=url, why=arrived.outcome if is_known else phrase("checks.reasons.timeout")
    )


def _by_reason(left_out: dict[str, str], home: str) -> list[Phrase]:
    """One note for each reason that addresses were left out."""
    found = defaultdict(list)
    for url, reason in left_out.items():
        found[reason].append(_shortened(urls.readable(url, home)))
    return [
        phrase(
            f"web.left_out.{reason}",
            count=len(listed),
            urls=", ".join(listed[:_MOST_NAMED]) + ", …" * (len(listed) > _MOST_NAMED),
        )
        for reason, listed in found.items()
    ]


def _shortened(address: str) -> str:
    return address if len(address) <= _LONGEST_NAMED else f"{address[:_LONGEST_NAMED]}…"
