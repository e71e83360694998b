"""All that is fetched from one site for one audit or question. Nothing in it is fetched twice."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from agents.crawler import robots, sitemaps, timing, urls
from agents.crawler.client import TOKEN, Client, MustWait, Response
from agents.crawler.replies import MAX_HOPS, Reply, Trail, location_of, reply_of, trail
from agents.crawler.robots import Robots
from agents.crawler.scope import Scope
from agents.crawler.sitemaps import Sitemap

DEFAULT_PAGES = 100
MAX_PAGES = 10_000
MAX_PAGE_BYTES = 5 * 2**20
EARLY_REPLIES = 60  # these keep their line breaks, as contact details are on the home page and its neighbours
MAX_LISTED = 200_000  # URLs read from sitemaps
MAX_TIMING_SECONDS = 7.0  # a page this slow needs no more samples
BASE_SECONDS, SECONDS_A_PAGE = 120.0, 0.3

Work = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Options:
    """What the user chose. Neither a model nor a page can change it."""

    pages: int = DEFAULT_PAGES
    external: bool = False  # check outside links too
    local: bool = False  # the app serves this machine alone, so a typed address may be a private one


class Visit:
    def __init__(self, address: str, options: Options, demo_sites: Iterable[str] = ()) -> None:
        self.options = options
        self._spellings = urls.typed(address)
        self.start = self._spellings[0]
        self.scope = Scope(self.start, [*demo_sites, *(self._spellings if options.local else ())])
        self.client = Client(self.scope)
        self.replies: dict[str, Reply] = {}
        self.robots: dict[str, Robots] = {}  # by home page
        self.sitemaps: dict[str, Sitemap] = {}
        self.sitemaps_complete = False
        self.other_hosts: set[str] = set()  # other hosts to which the start page, robots.txt or a sitemap led
        self.missing_path = "glassdesk-no-such-page-7f3a9c1e52b8"  # always the same, so that audits can be compared
        self._locks: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def landing(self) -> str:
        """Where the start page leads."""
        arrived = trail(self.replies, self.start).url
        return arrived if self.scope.holds(arrived) else self.start

    async def attempt(self, work: Work | None, stopping: Callable[[], bool]) -> str:
        """Open the start page, then do the work. Returns why it was cut short (stopped, time, wait), if it was."""

        async def run() -> None:
            async with self.client:
                await self._open_start_page()
                if work:
                    await work()

        self.client.deadline = time.monotonic() + BASE_SECONDS + SECONDS_A_PAGE * self.options.pages
        task = asyncio.create_task(run())
        while not task.done() and not stopping() and time.monotonic() < self.client.deadline:
            await asyncio.wait([task], timeout=0.1)
        task.cancel()
        try:
            await task
        except asyncio.CancelledError:
            return "stopped" if stopping() else "time"
        except MustWait:
            return "wait"
        finally:
            # A lock belongs to one event loop, and the next round may run on another.
            if not self.client.is_open:
                self._locks.clear()
        return ""

    async def _open_start_page(self) -> None:
        """Choose between https and http, and add to the scope the host to which the start page redirects."""
        for url in self._spellings:
            if (await self.robots_for(url)).failure not in ("refused", "reset", "tls", "private"):
                self.start = url
                break
        found = await self.follow(self.start, may_leave_site=True)
        if urls.is_web(found.url) and not self.scope.holds(found.url) and self._may_connect_to(found.url):
            self.scope.hosts |= Scope(found.url).hosts

    async def follow(self, url: str, method: str = "GET", *, may_leave_site: bool = False) -> Trail:
        """Request a URL and its redirects, checking scheme, scope and robots.txt at each hop."""
        step: str | None = url
        for _ in range(MAX_HOPS + 1):
            if step is None or not urls.is_web(step) or len(step) > urls.MAX_LENGTH:
                break
            if may_leave_site or self.scope.holds(step):
                if (rules := await self.robots_for(step)).site_is_down:
                    self.replies[step] = Reply(step, "GET", failure=rules.failure)
                if not self.may_crawl(step):
                    break
                step = (await self._request_once(step, method)).location
            elif self.options.external:
                outside, step = step, None
                with suppress(MustWait):  # another site being busy must not end the audit
                    step = (await self._request_once(outside, method)).location
            else:
                break
        return trail(self.replies, url)

    def may_crawl(self, url: str) -> bool:
        found = self.robots.get(urls.home(url))
        return found is not None and not found.unreachable and found.group(TOKEN).allows(url)

    async def robots_for(self, url: str) -> Robots:
        home = urls.home(url)
        if home not in self.robots:
            async with self._locks["robots", home]:
                if home not in self.robots:
                    self.robots[home] = await self._read_robots(f"{home}robots.txt")
        return self.robots[home]

    async def read_sitemaps(self, home: str, most: int) -> None:
        """Read up to `most` files: those that robots.txt names, or else /sitemap.xml, and those in their indexes."""
        named = [url for value in (await self.robots_for(home)).sitemaps if (url := urls.resolve(home, value))]
        queue = deque(filter(urls.is_web, named or [f"{home}sitemap.xml"]))
        seen: set[str] = set()
        whole, listed = True, 0
        async with self._locks["sitemaps"]:
            while queue and len(seen) < most and listed < MAX_LISTED:
                if (url := queue.popleft()) in seen:
                    continue
                seen.add(url)
                if urls.home(url) in self.robots and not self.may_crawl(url):
                    whole = False
                    continue
                if url not in self.sitemaps:
                    self.sitemaps[url] = await self._read_sitemap(url, named=bool(named) or len(seen) > 1)
                listed += len(self.sitemaps[url].entries)
                queue += self.sitemaps[url].entries if self.sitemaps[url].is_index else ()
            self.sitemaps_complete |= whole and seen.issuperset(queue)

    async def sample(self, url: str, samples: int) -> list[timing.Phases]:
        """Time a URL that has already answered. Requests that fail are left out."""
        found: list[timing.Phases] = []
        access = {"trusted": self.scope.trusts(url), "vpn": self.scope.allows_vpn(url)}
        async with self._locks["timing"]:
            for _ in range(samples):
                if sum(sample.last_byte for sample in found) > MAX_TIMING_SECONDS:
                    break
                with suppress(OSError):
                    await self.client.paces[urls.host(url)].wait_turn(self.client.deadline)
                    found.append(await asyncio.to_thread(timing.measure, url, **access))
        return found

    async def _request_once(self, url: str, method: str) -> Reply:
        async with self._locks[url]:
            reply = self.replies.get(url)
            if reply is None and method == "HEAD":
                response = await self.client.request(url, "HEAD")
                unmeasured = response.content_type.startswith("image") and "Content-Length" not in response.headers
                if (200 <= response.status < 300 and not unmeasured) or location_of(url, response):
                    reply = reply_of(url, "HEAD", response)
            if reply is None or reply.method not in (method, "GET"):  # some servers refuse only HEAD
                is_early = len(self.replies) < EARLY_REPLIES
                response = await self.client.request(url, limit=MAX_PAGE_BYTES)
                reply = reply_of(url, "GET", response, with_lines=is_early)
            self.replies[url] = reply
        self._locks.pop(url, None)
        return reply

    async def _download(self, url: str, limit: int) -> Response:
        """A robots.txt or a sitemap, which may stand on another public host."""
        for _ in range(MAX_HOPS + 1):
            response = await self.client.request(url, limit=limit, any_type=True)
            if not self.scope.holds(url) and response.failure != "private":
                self.other_hosts.add(urls.host(url))
            if not urls.is_web(url := location_of(url, response) or ""):
                break
        return response

    async def _read_robots(self, url: str) -> Robots:
        response = await self._download(url, robots.MAX_BYTES)
        body = response.body.rpartition(b"\n")[0] if response.truncated else response.body
        is_html = response.looks_like_html or (response.is_html and body.lstrip().startswith(b"<"))
        found = Robots(url, response.status, response.failure, is_html, response.truncated, robots.read_lines(body))
        pace = self.client.paces[urls.host(url)]
        pace.crawl_delay = max(pace.crawl_delay, found.group(TOKEN).crawl_delay)
        return found

    async def _read_sitemap(self, url: str, *, named: bool) -> Sitemap:
        response = await self._download(url, sitemaps.MAX_BYTES)
        found = Sitemap(url, named, response.status, response.failure, too_large=response.truncated)
        if response.status == 200:
            await asyncio.to_thread(found.read, response.body)
            found.is_html = found.malformed and (response.looks_like_html or response.is_html)
        return found

    def _may_connect_to(self, url: str) -> bool:
        found = self.robots.get(urls.home(url))
        return found is not None and found.failure != "private"
