"""What is kept of an HTML page. Ten thousand of them must fit in memory, so the tree is not."""

import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.core.locales import Phrase


class Reference(NamedTuple):
    """A canonical or hreflang link."""

    written: str
    url: str | None  # None if it is empty, unparsable or not http(s)
    code: str = ""


class Image(NamedTuple):
    source: str
    alt: str
    labelled: bool  # it has an alt attribute or another name, or is marked as decoration
    sized: bool


class CompressedText:
    """Text that is seldom read again, kept compressed."""

    __slots__ = ("packed",)

    def __init__(self, text: str = "") -> None:
        self.packed = zlib.compress(text.encode(), 1) if text else b""

    def __str__(self) -> str:
        return zlib.decompress(self.packed).decode() if self.packed else ""


@dataclass(slots=True, eq=False)
class Page:
    url: str
    truncated: bool  # only its start was read
    charset_fault: Phrase | None

    lang: str | None = None
    titles: list[str] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    viewport: str = ""
    open_graph: dict[str, str] = field(default_factory=dict)  # the start of each tag's first value
    site_name: str = ""
    generator: str = ""  # the software that made the page, if it says
    rules: frozenset[str] = frozenset()  # from robots meta tags
    canonicals: list[Reference] = field(default_factory=list)
    alternates: list[Reference] = field(default_factory=list)
    refresh: str = ""  # another URL, to which the page forwards
    refresh_is_instant: bool = False
    misplaced: list[str] = field(default_factory=list)  # metadata that ended up in the body
    head_ended_by: str = ""
    json_ld: list[CompressedText] = field(default_factory=list)

    headings: list[tuple[int, str]] = field(default_factory=list)
    main_text: CompressedText = field(default_factory=CompressedText)
    other_text: CompressedText = field(default_factory=CompressedText)  # navigation, footer and the like
    paragraphs: CompressedText = field(default_factory=CompressedText)  # the first few, one on each line
    lines: CompressedText = field(default_factory=CompressedText)  # with line breaks; of the first pages only
    words: int = 0  # each Chinese character counts as one
    is_empty: bool = False
    has_scripts: bool = False

    links: dict[str, str] = field(default_factory=dict)  # each http(s) target, with its first anchor text
    fragments: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by target
    ids: tuple[str, ...] = ()
    phones: tuple[str, ...] = ()  # of its tel: links
    nofollow_links: list[str] = field(default_factory=list)
    unnamed_links: list[str] = field(default_factory=list)
    link_texts: list[str] = field(default_factory=list)
    uncrawlable_links: list[str] = field(default_factory=list)

    images: list[Image] = field(default_factory=list)
    resources: dict[str, str] = field(default_factory=dict)  # each URL's kind: image, srcset, style, script or embed
    icons: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return next(filter(None, self.titles), "")

    @property
    def description(self) -> str:
        return next(filter(None, self.descriptions), "")

    @property
    def main_headings(self) -> list[str]:
        return [text for level, text in self.headings if level == 1 and text]

    @property
    def canonical(self) -> str:
        """The URL that stands for this page. Canonicals that conflict are all ignored."""
        named = {reference.url for reference in self.canonicals if reference.url}
        return named.pop() if len(named) == 1 else self.url

    @property
    def needs_javascript(self) -> bool:
        return self.is_empty and self.has_scripts

    @property
    def files(self) -> list[str]:
        """The images, style sheets and scripts that it loads."""
        return [url for url, kind in self.resources.items() if kind != "embed"]
