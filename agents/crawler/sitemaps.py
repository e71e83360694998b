"""Sitemaps in every form that Google reads: XML, an index, RSS, Atom or a list of URLs, plain or gzipped."""

import re
import zlib
from dataclasses import dataclass, field
from xml.parsers import expat

from agents.crawler import urls

MAX_BYTES = 50 * 2**20
MAX_ENTRIES = 50_000
_LEADING_SPACE = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+")
_ROOTS = ("urlset", "sitemapindex", "rss", "feed")
_ENTRY_PATHS = (["urlset", "url", "loc"], ["sitemapindex", "sitemap", "loc"], ["rss", "channel", "item", "link"])


@dataclass
class Sitemap:
    url: str
    named: bool  # by robots.txt or an index, rather than guessed
    status: int = 0
    failure: str = ""
    malformed: bool = False
    is_html: bool = False
    too_large: bool = False
    is_index: bool = False
    entries: list[str] = field(default_factory=list)
    bad_entries: list[str] = field(default_factory=list)
    alternates: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # a page's hreflang codes and URLs

    @property
    def exists(self) -> bool:
        """Many sites answer any address with an HTML page, so a guessed sitemap must be something else."""
        return self.named or (self.status == 200 and not self.is_html)

    def read(self, body: bytes) -> None:
        try:
            if body.startswith(b"\x1f\x8b"):
                body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
            self.too_large = self.too_large or len(body) > MAX_BYTES
            if body[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
                # PHP often prints a blank line before the XML declaration, which search engines forgive.
                _XmlReader(self).parser.Parse(_LEADING_SPACE.sub(b"", body), not self.too_large)
            else:
                self._read_list(body)
        except (expat.ExpatError, zlib.error, ValueError, LookupError):
            self.malformed = True

    def add(self, location: str) -> str | None:
        if len(self.entries) + len(self.bad_entries) >= MAX_ENTRIES:
            self.too_large = True
        elif urls.is_absolute(location) and (url := urls.resolve(self.url, location)):
            self.entries.append(url)
            return url
        else:
            self.bad_entries.append(location.strip()[:200])
        return None

    def _read_list(self, body: bytes) -> None:
        for line in body.decode("utf-8-sig", "replace").replace("\r", "\n").split("\n", MAX_ENTRIES * 4):
            if line.strip():
                self.add(line)
        if not self.entries:
            self.malformed, self.bad_entries = True, []


class _XmlReader:
    def __init__(self, sitemap: Sitemap) -> None:
        self.sitemap = sitemap
        self.path: list[str] = []
        self.text: list[str] = []
        self.namespace = ""
        self.entry: str | None = None
        self.alternates: list[tuple[str, str]] = []
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = self.open
        self.parser.EndElementHandler = self.close
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = self.refuse

    def refuse(self, *_: object) -> None:
        raise ValueError("not a sitemap")

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        namespace, _, name = tag.rpartition(" ")
        if not self.path:
            self.namespace, self.sitemap.is_index = namespace, name == "sitemapindex"
        self.path.append(name if namespace == self.namespace else tag)  # <image:loc> is not <loc>
        if self.path[0] not in _ROOTS or len(self.path) > 50:
            self.refuse()
        self.text.clear()
        if name == "link" and (href := attributes.get("href")):
            if self.path == ["feed", "entry", "link"] and attributes.get("rel", "alternate") == "alternate":
                self.sitemap.add(href)
            elif "hreflang" in attributes and len(self.path) == 3:
                self.alternates.append((attributes["hreflang"], href))

    def close(self, _tag: str) -> None:
        if self.path in _ENTRY_PATHS:
            self.entry = self.sitemap.add("".join(self.text))
        elif len(self.path) == 2:
            if self.entry and self.alternates:
                self.sitemap.alternates[self.entry] = self.alternates
            self.entry, self.alternates = None, []
        self.path.pop()
