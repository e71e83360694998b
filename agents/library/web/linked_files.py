"""Reads the files that a site's pages link: PDFs, and pictures of a menu where the pages give no prices."""

import asyncio
import time
from dataclasses import replace

from agents.core.context import Context
from agents.core.locales import Problem
from agents.core.prices import prices_in
from agents.core.tables import MAX_BYTES
from agents.crawler import urls
from agents.crawler.download import download
from agents.library import readers
from agents.library.blocks import Block
from agents.library.web import links
from agents.library.web.crawl import Crawl
from agents.library.web.links import Link
from agents.library.web.short_texts import WORDS

_MOST_PDFS, _MOST_PICTURES = 8, 4
_MOST_PDF_PAGES = 40  # a longer one is a manual or a report, unless its link says that it holds prices
_FETCH_SECONDS, _READ_SECONDS = 15.0, 30.0


def linked_blocks(crawl: Crawl, context: Context) -> list[Block]:
    """The blocks of the linked files. Files that cannot be read are added to the crawl's `left_out`."""
    pdfs = sorted((link for link in crawl.files.values() if link.kind == "pdf"), key=links.rank)
    blocks = _read(crawl, pdfs, _MOST_PDFS, context)
    has_prices = any(listing.price for page in crawl.pages for listing in page.listings)
    if has_prices or _is_price_list(blocks):
        return blocks
    pictures = [link for link in crawl.files.values() if link.kind == "picture" and _may_show_prices(link)]
    named_first = sorted(pictures, key=lambda link: not WORDS.has("price_page", links.as_words(_name(link))))
    return blocks + _read(crawl, named_first, _MOST_PICTURES, context)


def _may_show_prices(picture: Link) -> bool:
    """Judged by the picture's file name, its alt text and the address of its page."""
    words = links.as_words(f"{picture.text} {_name(picture)}")
    return WORDS.has("price_page", words) and not WORDS.has("decoration", words)


def _is_price_list(blocks: list[Block]) -> bool:
    return sum(bool(block.cells or prices_in(block.text)) for block in blocks) > 1


def _name(link: Link) -> str:
    return urls.readable(link.url).partition("?")[0].rpartition("/")[2]


def _read(crawl: Crawl, files: list[Link], most: int, context: Context) -> list[Block]:
    own = [link for link in files if crawl.visit.scope.holds(link.url)]
    crawl.left_out |= {link.url: "elsewhere" for link in files} | {link.url: "limit" for link in own}
    bodies = _fetch(crawl, own[:most], context)
    deadline = time.monotonic() + _READ_SECONDS

    def keep_going(*_: int) -> None:
        context.check_stop()
        if time.monotonic() > deadline:
            raise TimeoutError

    blocks: list[Block] = []
    for done, link in enumerate(link for link in own if link.url in bodies):
        context.progress("web.progress.files", done, len(bodies))
        try:
            keep_going()
            reading = readers.read(
                _name(link) if link.kind == "picture" else "linked.pdf", bodies[link.url], keep_going
            )
        except (Problem, TimeoutError) as error:
            crawl.left_out[link.url] = "unreadable" if isinstance(error, Problem) else "time"
            continue
        if link.kind == "picture" and not _is_price_list(reading.blocks):
            crawl.left_out[link.url] = "unreadable"
        elif (reading.pages or 0) > _MOST_PDF_PAGES and links.rank(link):
            crawl.left_out[link.url] = "too_large"
        else:
            del crawl.left_out[link.url]
            title = Block((link.text.strip() if link.kind == "pdf" else "") or _name(link), level=1)
            blocks += [replace(block, url=link.url) for block in [title, *reading.blocks]]
    return blocks


def _fetch(crawl: Crawl, files: list[Link], context: Context) -> dict[str, bytes]:
    bodies: dict[str, bytes] = {}

    async def fetch(url: str) -> None:
        crawl.left_out[url] = "time"
        _, response, refusal = await download(crawl.visit, url, MAX_BYTES, any_type=True)
        if refusal or response.truncated or response.looks_like_html:
            crawl.left_out[url] = refusal or ("too_large" if response.truncated else "failed")
        else:
            bodies[url] = response.body

    async def fetch_all() -> None:
        await asyncio.gather(*(fetch(link.url) for link in files))

    if files:
        deadline = time.monotonic() + _FETCH_SECONDS
        asyncio.run(crawl.visit.attempt(fetch_all, lambda: context.stopping or time.monotonic() > deadline))
        context.check_stop()
    return bodies
