"""What a crawl found, and the facts about it that several checks share."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property

from agents.core.locales import Phrase, phrase
from agents.crawler import urls
from agents.crawler.client import TOKEN
from agents.crawler.page import Page, Reference
from agents.crawler.parser import reference
from agents.crawler.replies import Reply, Trail, trail
from agents.crawler.robots import GOOGLEBOT, Robots, RobotsLine
from agents.crawler.scope import Scope
from agents.crawler.sitemaps import Sitemap


@dataclass(kw_only=True)
class Site:
    start: str
    home: str
    budget: int
    pages: list[Page]  # the audited pages
    tried: list[str]  # the URLs that were taken for pages, whatever they turned out to be
    waiting: list[str]  # those that the crawl did not get to
    replies: dict[str, Reply]
    robots: dict[str, Robots]  # by home page
    sitemaps: list[Sitemap]
    sitemaps_complete: bool
    missing_url: str  # an address that cannot exist, to find soft 404s
    variants: list[str]  # the home page with http and https, with www and without
    scope: Scope
    other_hosts: list[str]
    external: bool
    limits: list[str]  # what cut the crawl short
    _trails: dict[str, Trail] = field(default_factory=dict)

    def trail(self, url: str) -> Trail:
        if url not in self._trails:
            self._trails[url] = trail(self.replies, url)
        return self._trails[url]

    def show(self, url: str) -> str:
        return urls.readable(url, self.home)[:300]

    def blocking_line(self, url: str) -> RobotsLine | None:
        """The line of robots.txt that keeps Googlebot from a URL."""
        found = self.robots.get(urls.home(url)) if urls.is_web(url) else None
        return found.group(GOOGLEBOT).blocking_line(url) if found else None

    def why_not_indexable(self, url: str) -> Phrase | None:
        """The URL fails, is disallowed or has noindex. None if we know of no such reason."""
        found = self.trail(url)
        if self.blocking_line(url) or self.blocking_line(found.url):
            return phrase("checks.reasons.disallowed")
        if found.is_dead or found.status not in (0, 200):
            return found.outcome
        return phrase("checks.reasons.noindex") if found.end and "noindex" in found.end.rules else None

    def redirect(self, url: str) -> Phrase | None:
        """Where a URL redirects. An instant refresh counts."""
        found = self.trail(url)
        target = found.url if found.hops else found.page.refresh if found.page and found.page.refresh_is_instant else ""
        return phrase("checks.reasons.redirects", target=self.show(target)) if target else None

    def why_not_canonical(self, url: str) -> Phrase | None:
        """The URL redirects, or names another as its canonical. None if it does neither."""
        page = self.trail(url).page
        if page and page.url == url and page.canonical != url:
            return phrase("checks.reasons.canonical", target=self.show(page.canonical))
        return self.redirect(url)

    def weight(self, page: Page) -> int:
        """The bytes of its HTML and of those of its files that we measured. A browser takes one image of a srcset."""
        ends = (self.trail(url).end for url, kind in page.resources.items() if kind not in ("embed", "srcset"))
        return self.replies[page.url].size + sum(end.size for end in ends if end and end.status == 200)

    def alternates(self, page: Page) -> list[Reference]:
        """Its hreflang links: from its head, its headers and the sitemaps."""
        listed = self._listed_alternates.get(page.url, ())
        return [*page.alternates, *(reference(page.url, written, code) for code, written in listed)]

    @cached_property
    def answers(self) -> list[Reply]:
        """The final answer of each URL on the site that was taken for a page."""
        ends = {found.url: found.end for url in self.tried if (found := self.trail(url))}
        return [end for end in ends.values() if end and self.scope.holds(end.url)]

    @cached_property
    def indexable(self) -> list[Page]:
        return [page for page in self.pages if page.canonical == page.url and not self.why_not_indexable(page.url)]

    @cached_property
    def listed(self) -> dict[str, None]:
        """The pages in the sitemaps."""
        return dict.fromkeys(url for sitemap in self.sitemaps if not sitemap.is_index for url in sitemap.entries)

    @cached_property
    def clicks(self) -> dict[str, int]:
        """The shortest path to each URL from the home page."""
        clicks = {self.trail(self.home).url: 0}
        queue = deque(clicks)
        while queue:
            if page := self.trail(queue.popleft()).page:
                for link in filter(None, [*page.links, page.refresh]):
                    if (target := self.trail(link).url) not in clicks:
                        clicks[target] = clicks[page.url] + 1
                        queue.append(target)
        return clicks

    @cached_property
    def gaps(self) -> list[Phrase]:
        """Why the crawl is not the whole site; empty if it is."""
        found = [phrase(f"seo.gaps.{limit}", count=self.budget, left=len(self.waiting)) for limit in self.limits]
        for reply in self.answers:
            if ((reply.page and reply.page.truncated) or reply.failure == "drip") and len(found) < 5:
                found.append(phrase(f"seo.gaps.{reply.failure or 'endless'}", url=self.show(reply.url)))
        start = self.trail(self.start)
        if not (start.page and self.scope.holds(start.url)) and not {"stopped", "time", "wait"} & set(self.limits):
            found.insert(0, why_unread(start, self.robots))
        return found

    @cached_property
    def _listed_alternates(self) -> dict[str, list[tuple[str, str]]]:
        return {url: links for sitemap in self.sitemaps for url, links in sitemap.alternates.items()}


def why_unread(found: Trail, robots: dict[str, Robots]) -> Phrase:
    """Why a trail does not end in a page."""
    url = urls.readable(found.url)[:300]
    rules = robots.get(urls.home(found.url)) if urls.is_web(found.url) else None
    if found.page or (found.hops and not (found.end or found.broken or rules)):
        return phrase("seo.gaps.elsewhere", url=url)
    if found.status == 200:
        return phrase("seo.gaps.not_html", url=url)
    if found.end or found.broken or rules is None:
        return phrase("seo.gaps.unreachable", url=url, why=found.outcome)
    if rules.failure == "private":
        return phrase("seo.gaps.private", url=url)
    if rules.unreachable:
        return phrase("seo.gaps.no_robots", why=rules.outcome)
    if rules.group(TOKEN).allows(found.url):
        return phrase("seo.gaps.unreachable", url=url, why=found.outcome)
    return phrase("seo.gaps.only_google" if rules.group(GOOGLEBOT).allows(found.url) else "seo.gaps.robots", url=url)
