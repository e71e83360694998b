"""Fetches a site's pages, the most useful first."""

import asyncio
import heapq
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256
from itertools import islice

from agents.crawler import markup, urls
from agents.crawler.client import Response
from agents.crawler.download import Download, download
from agents.crawler.visit import MAX_PAGE_BYTES, Visit
from agents.library.web import links
from agents.library.web.details import colours_in
from agents.library.web.links import Link
from agents.library.web.page import WebPage, read_page
from agents.library.web.styles import SheetRules, rules_in

log = logging.getLogger(__name__)
_BATCH = 12
_MOST_SHEETS = 6
_SHEET_BYTES = 2**20
_MOST_SITEMAPS = 6
_SITEMAP_DEPTH = 3  # a page that only a sitemap names waits behind those that are linked
_FOLDER_PENALTY = 0.1  # added to the rank for each page of a folder, so that one folder does not use up the limit


class Crawl:
    def __init__(self, visit: Visit, limit: int, progress: Callable[[int, int], None]) -> None:
        self.visit, self.limit, self.progress = visit, limit, progress
        self.pages: list[WebPage] = []
        self.files: dict[str, Link] = {}  # the PDFs and pictures that the pages show or link
        self.left_out: dict[str, str] = {}  # the reason for each address
        self.first: Download | None = None
        self._queue: list[tuple[float, int, int, str]] = []  # rank, order of discovery, depth, address
        self._known: set[str] = set()
        self._folders: Counter[str] = Counter()
        self._bodies: set[bytes] = set()
        self._sheets: dict[str, SheetRules] = {}

    @property
    def waiting(self) -> list[str]:
        return [url for *_, url in sorted(self._queue)]

    async def run(self) -> None:
        self.first = await download(self.visit, self.visit.landing, MAX_PAGE_BYTES)
        if not self.first.is_page:
            return
        self._known |= {_canonical(self.visit.start), _canonical(self.first.url)}
        colours = await self._read_sheets(self.first)
        self._read_page(self.first, depth=0)
        self.pages[0].details.setdefault("colours", []).extend(colours)
        self._enqueue([Link(urls.home(self.first.url))], depth=1)
        await self.visit.read_sitemaps(urls.home(self.first.url), most=_MOST_SITEMAPS)
        listed = (url for sitemap in self.visit.sitemaps.values() if not sitemap.is_index for url in sitemap.entries)
        sitemap = [links.link_to(url) for url in islice(listed, self.limit * 20)]
        requests = self.limit * 4 + 40  # errors and repeats use up no pages, so they need a cap of their own
        while (self._queue or sitemap) and len(self.pages) < self.limit and requests > 0:
            requests -= await self._read_batch()
            self._enqueue(sitemap, _SITEMAP_DEPTH)
            sitemap = []

    async def _read_batch(self) -> int:
        """Fetch the next pages together but read them in order, so that a site always gives the same result."""
        batch = heapq.nsmallest(min(_BATCH, self.limit - len(self.pages)), self._queue)
        fetches = [asyncio.create_task(download(self.visit, url, MAX_PAGE_BYTES)) for *_, url in batch]
        try:
            for entry, fetch in zip(batch, fetches, strict=True):
                fetched = await fetch
                self._queue.remove(entry)
                if fetched.is_page:
                    self._read_page(fetched, entry[2])
                elif fetched.response.content_type == "application/pdf":
                    self.files[entry[3]] = Link(entry[3], kind="pdf")
                elif fetched.refusal in ("robots", "failed"):
                    self.left_out[entry[3]] = fetched.refusal
        finally:
            for fetch in fetches:
                fetch.cancel()
        return len(batch)

    def _read_page(self, fetched: Download, depth: int) -> None:
        if (digest := sha256(fetched.response.body).digest()) in self._bodies:
            return
        self._bodies.add(digest)
        self._known.add(_canonical(fetched.url))
        html, truncated, _ = markup.decode(fetched.response)
        try:
            page = read_page(html, fetched.url, self._sheets.values())
        except Exception:  # a fault in reading one page must not lose the others
            log.exception("A page could not be read")
            page, self.left_out[fetched.url] = WebPage(fetched.url), "failed"
        if truncated or page.needs_javascript:
            self.left_out[page.url] = "too_large" if truncated else "javascript"
        self.pages.append(page)
        for link in page.links:
            if link.kind == "translation" and link.text[:2].lower() not in (page.language, "x-") and page.language:
                self._skip_translation(link.url)
            elif link.kind in ("pdf", "picture"):
                # A picture's page, such as /menu, helps to tell whether it shows prices.
                place = urls.path(page.url) if link.kind == "picture" else ""
                self.files.setdefault(link.url, link._replace(text=f"{link.text} {place}"))
        self._enqueue(page.links, depth + 1)
        page.links = []
        self.progress(len(self.pages), min(self.limit, len(self.pages) + len(self._queue)))

    def _enqueue(self, found: Iterable[Link], depth: int) -> None:
        home = self.pages[0]
        for link in found:
            if link.kind != "page" or not self.visit.scope.holds(link.url) or _canonical(link.url) in self._known:
                continue
            own = ("", home.language, links.language_of(home.url))
            if links.language_of(link.url) not in own and not home.needs_javascript and len(home.content) > 5:
                self._skip_translation(link.url)
                continue
            self._known.add(_canonical(link.url))
            folder = urls.path(link.url).rstrip("/").rpartition("/")[0]
            self._folders[folder] += 1
            penalty = min(self._folders[folder] * _FOLDER_PENALTY, 3) if folder else 0
            self._queue.append((links.rank(link) + min(depth, 4) / 2 + penalty, len(self._known), depth, link.url))

    def _skip_translation(self, url: str) -> None:
        if self.visit.scope.holds(url) and _canonical(url) not in self._known:
            self._known.add(_canonical(url))
            self.left_out[url] = "translation"

    async def _read_sheets(self, home: Download) -> list[str]:
        """Load the home page's style sheets, which say what is hidden or struck out. Returns their brand colours."""
        written = re.findall(rb"<link[^<>]*?href=[\"']?([^\"'<> ]+\.css[^\"'<> ]*)", home.response.body)
        found = dict.fromkeys(links.absolute(home.url, address.decode(errors="ignore")) for address in written)
        own = [
            url
            for url in found
            if self.visit.scope.holds(url) and not re.search("bootstrap|font|icon|animate|/plugins/|/wp-includes/", url)
        ]
        sheets = await asyncio.gather(
            *(download(self.visit, url, _SHEET_BYTES, any_type=True) for url in own[-_MOST_SHEETS:])
        )
        texts = {sheet.url: _text(sheet.response) for sheet in sheets if not sheet.refusal}
        self._sheets = {url: rules_in(css) for url, css in texts.items()}
        return [colour for css in reversed(texts.values()) for colour in colours_in(css)]


def _text(response: Response) -> str:
    return "" if response.looks_like_html else response.body.decode(errors="replace")


def _canonical(url: str) -> str:
    """The address without its scheme, "www.", "index.html" or closing slash."""
    return re.sub(r"^https?://(?:www\.)?|(?:/index\.\w+|/)$", "", url)
