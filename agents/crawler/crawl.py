"""Walks a site breadth first, then looks up whatever its pages refer to."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from statistics import median

from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.replies import Reply, trail
from agents.crawler.scope import www_variants
from agents.crawler.site import Site
from agents.crawler.visit import Visit

MAX_DEPTH = 100  # clicks: ends calendars and other endless chains
SITEMAP_DEPTH = 6  # pages that only a sitemap names wait behind those a few clicks away
BATCH = 48
WORKERS = 16  # each host has a lower cap of its own

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and of how much


async def crawl(
    visit: Visit,
    url: str | None = None,
    pages: int | None = None,
    *,
    references: bool = True,
    stopping: Callable[[], bool] = lambda: False,
    progress: Progress = lambda stage, done, total: None,
) -> Site:
    """Read up to `pages` pages from `url`; by default, what the user asked for. A crawl cut short keeps its pages.

    Without `references`, the files and other links that the pages refer to are not looked up.
    """
    walk = _Walk(visit, url, pages or visit.options.pages, progress)
    if cut := await visit.attempt(partial(walk.run, references), stopping):
        walk.limits.insert(0, cut)
    return walk.site()


class _Walk:
    def __init__(self, visit: Visit, url: str | None, budget: int, progress: Progress) -> None:
        self.visit, self.url, self.budget, self.progress = visit, url, budget, progress
        self.levels: defaultdict[int, deque[str]] = defaultdict(deque)
        self.depths: dict[str, int] = {}
        self.tried: dict[str, None] = {}
        self.pages: dict[str, Page] = {}
        self.variants: list[str] = []
        self.limits: list[str] = []
        self.retimed: dict[str, Reply] = {}

    @property
    def start(self) -> str:
        return self.url or self.visit.start

    @property
    def home(self) -> str:
        arrived = trail(self.visit.replies, self.start).url
        return urls.home(arrived if self.visit.scope.holds(arrived) else self.start)

    async def run(self, references: bool) -> None:
        await self._read([self.start], depth=0)
        if not self.pages and (self.budget == 1 or not self.visit.may_crawl(self.home)):
            return
        await self._probe_site()
        self._queue([self.home], depth=1)
        for sitemap in list(self.visit.sitemaps.values()):
            self._queue(() if sitemap.is_index else sitemap.entries, SITEMAP_DEPTH)
        await self._walk()
        if not references:
            return
        await self._look_up_references()
        if self.budget == 1 and self.pages:
            await self._time_again(next(iter(self.pages)))

    def site(self) -> Site:
        visit = self.visit
        waiting = [url for url in self.depths if url not in self.tried and self._may_be_a_page(url)]
        if waiting and not self.limits:
            self.limits.append("depth" if all(self.depths[url] > MAX_DEPTH for url in waiting) else "pages")
        return Site(
            start=self.start,
            home=self.home,
            budget=self.budget,
            pages=list(self.pages.values()),
            tried=list(self.tried) or [self.start],
            waiting=waiting,
            replies=visit.replies | self.retimed,
            robots=dict(visit.robots),
            sitemaps=list(visit.sitemaps.values()),
            sitemaps_complete=visit.sitemaps_complete,
            missing_url=self.home + visit.missing_path,
            variants=self.variants,
            scope=visit.scope,
            other_hosts=sorted(visit.other_hosts),
            external=visit.options.external,
            limits=self.limits,
        )

    async def _walk(self) -> None:
        most_requests = self.budget * 5 + 200  # errors and files use up no pages, so they need a cap of their own
        while self.levels and len(self.pages) < self.budget and len(self.tried) < most_requests:
            if (depth := min(self.levels)) > MAX_DEPTH:
                return
            level = self.levels[depth]
            batch = [level.popleft() for _ in range(min(len(level), BATCH, self.budget - len(self.pages)))]
            if not level:
                del self.levels[depth]
            await self._read([url for url in batch if url not in self.tried], depth)

    async def _read(self, batch: list[str], depth: int) -> None:
        """Fetch in parallel but record in order, so that the same site always gives the same pages."""

        def report_progress(done: int, _total: int) -> None:
            self.progress("pages", len(self.pages) + done, min(self.budget, max(len(self.depths), 1)))

        try:
            await self._fetch(batch, "GET", report_progress)
        finally:
            for url in batch:
                if url in self.visit.replies or not self.visit.may_crawl(url):
                    self._record(url, depth)

    def _record(self, url: str, depth: int) -> None:
        self.tried[url] = None
        page = trail(self.visit.replies, url).page
        if page and page.url not in self.pages and self.visit.scope.holds(page.url):
            self.pages[page.url] = page
            self._queue([*page.links, *_named_pages(page)], depth + 1)

    def _queue(self, found: Iterable[str], depth: int) -> None:
        for url in found:
            if (
                depth < self.depths.get(url, MAX_DEPTH + 2)
                and self.visit.scope.holds(url)
                and len(url) <= urls.MAX_LENGTH
            ):
                self.depths[url] = depth
                self.levels[depth].append(url)

    async def _probe_site(self) -> None:
        """Request the sitemaps, a page that cannot exist, the icon, and the other spellings of the home page."""
        visit, home = self.visit, self.home
        page = (await visit.follow(home)).page
        await visit.read_sitemaps(home, most=min(5 + self.budget // 4, 200))
        await self._fetch([home + visit.missing_path], "GET")
        icons = page.icons[:5] if page else []
        await self._fetch(icons, "HEAD")
        if not any(trail(visit.replies, icon).status == 200 for icon in icons):
            await self._fetch([f"{home}favicon.ico"], "HEAD")
        if len(www_variants(home)) > 1 and ":" not in urls.host(home):
            variants = [f"{scheme}://{host}/" for scheme in ("https", "http") for host in www_variants(home)]
            await self._fetch(variants, "GET")
            self.variants = variants

    async def _look_up_references(self) -> None:
        pages = self.pages.values()
        links = [url for page in pages for url in page.links if url not in self.visit.replies]
        inside = list(filter(self.visit.scope.holds, links))
        stages = [
            ("GET", [url for page in pages for url in _named_pages(page)], self.budget + 50),
            # One page's links are read in full: their fragments can be checked, and a crawl may want them next.
            ("GET" if self.budget == 1 else "HEAD", inside, self.budget + 150),
            ("HEAD", [url for page in pages for url in page.files], self.budget * 10 + 150),
            ("HEAD", [url for url in links if not self.visit.scope.holds(url)], self.budget * 10 + 150),
        ]
        for method, found, most in stages:
            fresh = [url for url in dict.fromkeys(found) if self._is_wanted(url, method)]
            await self._fetch(fresh[:most], method, partial(self.progress, "references"))

    def _is_wanted(self, url: str, method: str) -> bool:
        known = self.visit.replies.get(url)
        allowed = self.visit.options.external or self.visit.scope.holds(url)
        return allowed and (known is None or known.method not in (method, "GET"))

    async def _time_again(self, url: str) -> None:
        """Time the page twice more, so that its speed is the median of three requests."""
        reply, samples = self.visit.replies[url], await self.visit.sample(url, 2)
        self.retimed[url] = replace(reply, seconds=median([reply.seconds, *(one.first_byte for one in samples)]))

    async def _fetch(
        self, found: list[str], method: str, report_progress: Callable[[int, int], None] = lambda *_: None
    ) -> None:
        queue, done = iter(found), 0

        async def work() -> None:
            nonlocal done
            for url in queue:
                await self.visit.follow(url, method)
                report_progress(done := done + 1, len(found))

        workers = [asyncio.create_task(work()) for _ in found[:WORKERS]]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    def _may_be_a_page(self, url: str) -> bool:
        """Whether an address that the crawl has not read could still turn out to be a new page."""
        found = trail(self.visit.replies, url)
        if found.end:
            return found.status == 200 and found.end.is_html and found.url not in self.pages
        unasked = urls.home(url) not in self.visit.robots
        return not found.hops and (unasked or self.visit.may_crawl(url))


def _named_pages(page: Page) -> list[str]:
    """Its canonical, its alternates and the page to which it forwards."""
    return list(filter(None, [*(link.url for link in page.canonicals + page.alternates), page.refresh]))
