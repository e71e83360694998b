"""What each URL answered, and where its redirects lead."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote

from agents.core.locales import Phrase, phrase
from agents.crawler import syntax, urls
from agents.crawler.client import Response
from agents.crawler.page import Page
from agents.crawler.parser import parse

MAX_HOPS = 10
REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(slots=True)
class Reply:
    """What is kept of a response. Its body is dropped once it is parsed."""

    url: str
    method: str
    status: int = 0
    failure: str = ""
    seconds: float = 0.0
    location: str | None = None
    content_type: str = ""
    is_html: bool = False
    looks_like_html: bool = False
    size: int = 0  # bytes; of HTML, after decompression
    compressed: bool = False
    rules: frozenset[str] = frozenset()  # the robots rules for Googlebot, from headers and meta tags
    page: Page | None = None
    body_seconds: float = 0.0

    @property
    def outcome(self) -> Phrase:
        return outcome(self.status, self.failure)


class Trail(NamedTuple):
    """A URL's redirects, and the reply at their end."""

    hops: list[Reply]  # the redirects on the way
    url: str  # where they lead
    end: Reply | None  # None if that URL was not requested, or the redirects are broken
    broken: str = ""  # loop, hops or no_location

    @property
    def page(self) -> Page | None:
        return self.end.page if self.end else None

    @property
    def status(self) -> int:
        return self.end.status if self.end else 0

    @property
    def is_dead(self) -> bool:
        """Whether the redirects are broken, or the last request got no answer."""
        return bool(self.broken or (self.end and self.end.failure not in ("", "private")))

    @property
    def outcome(self) -> Phrase:
        return outcome(self.status, self.end.failure if self.end else self.broken or "not_requested")


def outcome(status: int, failure: str) -> Phrase:
    return phrase(f"checks.reasons.{failure}") if failure else phrase("checks.reasons.status", status=status)


def location_of(url: str, response: Response) -> str | None:
    # Bytes that are not UTF-8 are passed on as they came, as browsers do.
    written = quote(response.headers.get("Location", "").strip(), safe=punctuation, errors="surrogateescape")
    return urls.resolve(url, written) if written and response.status in REDIRECTS else None


def reply_of(url: str, method: str, response: Response, *, with_lines: bool = False) -> Reply:
    is_page = method == "GET" and response.status == 200 and response.is_html
    page = parse(url, response, with_lines=with_lines) if is_page else None
    stated = response.headers.get("Content-Length", "")
    header_rules = map(syntax.robots_rules, response.headers.getall("X-Robots-Tag", ()))
    return Reply(
        url=url,
        method=method,
        status=response.status,
        failure=response.failure,
        seconds=response.seconds,
        location=location_of(url, response),
        content_type=response.content_type.encode(errors="replace").decode()[:100],
        is_html=response.is_html,
        looks_like_html=response.looks_like_html,
        size=int(stated) if stated.isdecimal() and not page else len(response.body),
        compressed=response.headers.get("Content-Encoding", "identity").lower() != "identity",
        rules=(page.rules if page else frozenset()).union(*header_rules),
        page=page,
        body_seconds=response.body_seconds,
    )


def trail(replies: Mapping[str, Reply], url: str) -> Trail:
    hops: list[Reply] = []
    while (reply := replies.get(url)) and reply.status in REDIRECTS:
        hops.append(reply)
        if reply.location is None:
            return Trail(hops, url, None, "no_location")
        url = reply.location
        if any(hop.url == url for hop in hops):
            return Trail(hops, url, None, "loop")
        if len(hops) > MAX_HOPS:
            return Trail(hops, url, None, "hops")
    return Trail(hops, url, reply)
