"""Fetches one page or file with its body, for the library. The auditor keeps only what it parses."""

from typing import NamedTuple

from agents.crawler.client import Response
from agents.crawler.replies import MAX_HOPS, location_of
from agents.crawler.visit import Visit


class Download(NamedTuple):
    url: str  # after any redirects
    response: Response
    refusal: str = ""  # elsewhere, robots or failed

    @property
    def is_page(self) -> bool:
        return not self.refusal and self.response.is_html


async def download(visit: Visit, url: str, limit: int, *, any_type: bool = False) -> Download:
    """Follow redirects, checking the scope and robots.txt at each hop."""
    response = Response()
    for _ in range(MAX_HOPS + 1):
        if not visit.scope.holds(url):
            return Download(url, response, "elsewhere")
        await visit.robots_for(url)
        if not visit.may_crawl(url):
            return Download(url, response, "robots")
        response = await visit.client.request(url, limit=limit, any_type=any_type)
        if (location := location_of(url, response)) is None:
            break
        url = location
    return Download(url, response, "" if response.status == 200 else "failed")
