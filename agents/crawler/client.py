"""Sends single HTTP requests, within the address rule, size limits and each host's pace."""

import asyncio
import re
import ssl
import time
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product

import aiohttp
import certifi
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from agents.core.http import retry_after
from agents.crawler import urls
from agents.crawler.scope import Forbidden, Scope, guarded_socket, looks_local

TOKEN = "GlassdeskBot"
HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; {TOKEN}/1.0)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
CONNECTIONS_PER_HOST = 6
REQUEST_SECONDS = 15.0
MEASURED_BYTES = 600_000  # of a file that does not state its size: enough to tell a heavy image
_BUSY = (429, 503)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|<!--.*?-->|<\?xml[^>]*>)*+<(?:!doctype\s+html|html)", re.I | re.S)


class MustWait(Exception):
    """The host wants a longer pause than we have time for."""


@dataclass
class Response:
    status: int = 0
    failure: str = ""  # why there is no status: dns, refused, tls, timeout, reset, drip or private
    headers: CIMultiDict[str] | CIMultiDictProxy[str] = field(default_factory=CIMultiDict)
    seconds: float = 0.0  # to the first byte
    body: bytes = b""
    truncated: bool = False
    body_seconds: float = 0.0  # from the first byte to the last

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def looks_like_html(self) -> bool:
        return bool(_HTML_START.match(self.body[:2048]))

    @property
    def is_html(self) -> bool:
        return self.content_type in _HTML_TYPES or (not self.content_type and self.looks_like_html)


@dataclass
class Pace:
    """How soon a host may be asked again."""

    crawl_delay: float = 0.0
    backoff: float = 0.0  # between requests, since the host said that it is busy
    not_before: float = 0.0

    async def wait_turn(self, deadline: float) -> None:
        while (pause := self.not_before - time.monotonic()) > 0:
            if self.not_before > deadline:
                raise MustWait
            await asyncio.sleep(pause)
        self.not_before = time.monotonic() + max(self.crawl_delay, self.backoff)

    def adapt(self, response: Response) -> None:
        if response.status in _BUSY:
            self.backoff = min(max(self.backoff * 2, 0.25), 1.0)
            self.not_before = max(self.not_before, time.monotonic() + max(retry_after(response.headers), self.backoff))
        else:
            self.backoff = self.backoff * 0.7 if self.backoff > 0.02 else 0.0


class Client:
    """Open it with `async with`; several tasks may do so at once, and share its connections."""

    def __init__(self, scope: Scope) -> None:
        self.paces: defaultdict[str, Pace] = defaultdict(Pace)
        self.deadline = 0.0  # a pause that would end after it raises `MustWait`
        self._scope = scope
        self._users = 0

    @property
    def is_open(self) -> bool:
        return self._users > 0

    async def __aenter__(self) -> None:
        if not self._users:
            self._sessions = {access: _session(*access) for access in product((False, True), repeat=2)}
            self._slots: defaultdict[str, asyncio.Semaphore] = defaultdict(
                partial(asyncio.Semaphore, CONNECTIONS_PER_HOST)
            )
        self._users += 1

    async def __aexit__(self, *_: object) -> None:
        self._users -= 1
        if not self._users:
            for session in list(self._sessions.values()):
                await session.close()

    async def request(self, url: str, method: str = "GET", *, limit: int = 0, any_type: bool = False) -> Response:
        """Read up to `limit` decompressed bytes of HTML, or of `any_type`. Redirects are left to the caller."""
        trusted, pace = self._scope.trusts(url), self.paces[urls.host(url)]
        if not trusted and looks_local(url):
            return Response(failure="private")
        response = None
        async with self._slots[urls.host(url)]:
            for attempt in range(3):
                try:
                    await pace.wait_turn(self.deadline)
                except MustWait:
                    if response is None:
                        raise
                    return response
                response = await _send(
                    self._sessions[trusted, self._scope.allows_vpn(url)], method, url, limit, any_type
                )
                pace.adapt(response)
                transient = response.status >= 500 or response.failure in ("dns", "refused", "timeout", "reset")
                # A failed HEAD needs no retry of its own, as a GET follows it.
                if method == "HEAD" or not (response.status in _BUSY or (transient and not attempt)):
                    break
        assert response is not None
        return response


@cache
def tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # python.org's macOS build has no certificates of its own
    return context


def _session(trusted: bool, vpn: bool) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=partial(guarded_socket, trusted=trusted, vpn=vpn), limit=0),
        headers=HEADERS,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS, sock_connect=REQUEST_SECONDS * 0.6),
        max_headers=1024,
        max_field_size=65536,  # real Content-Security-Policy headers outgrow the default
    )


async def _send(session: aiohttp.ClientSession, method: str, url: str, limit: int, any_type: bool) -> Response:
    began, response = time.perf_counter(), Response()
    try:
        secure = tls() if url.startswith("https") else True
        async with session.request(method, URL(url, encoded=True), allow_redirects=False, ssl=secure) as raw:
            response = Response(raw.status, headers=raw.headers, seconds=time.perf_counter() - began)
            if raw.status != 200 or method == "HEAD":
                return response
            if not (any_type or response.is_html or not response.content_type):
                limit = 2048 if "Content-Length" in raw.headers else MEASURED_BYTES
            body = bytearray()
            while len(body) <= limit and (chunk := await raw.content.read(2**18)):
                body += chunk
            response.body, response.truncated = bytes(body[:limit]), len(body) > limit
            response.body_seconds = time.perf_counter() - began - response.seconds
            return response
    except (aiohttp.ClientError, OSError, ValueError) as error:
        return Response(failure="drip" if response.status and isinstance(error, TimeoutError) else failure_of(error))


def failure_of(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "tls"
    if isinstance(error, aiohttp.ClientConnectorDNSError | ValueError):  # a name too long to look up is a ValueError
        return "dns"
    if isinstance(error, aiohttp.ClientConnectorError):
        return "private" if isinstance(error.os_error, Forbidden) else "refused"
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return "refused"
    return "timeout" if isinstance(error, TimeoutError) else "reset"
