"""Reads an HTML response into a `Page`, as a browser would before running any script."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from agents.core.text import CHINESE, HAN, words_of
from agents.crawler import markup, syntax, urls
from agents.crawler.client import Response
from agents.crawler.page import CompressedText, Image, Page, Reference

Attributes = Mapping[str, str | None]
MAX_TEXT = 1000  # characters kept of a title, description, heading or alt text
MAX_HEADINGS = 2000
MAX_LINES = 12_000  # characters of raw text at each end of a page
MAX_PARAGRAPHS = 12
MAX_PLACEHOLDER = 80  # characters: "Loading…" or "Please turn on JavaScript", where a script will draw the page
_METADATA = "title:not(svg title), meta, link"
_EMBEDS = "iframe, frame, embed, object, video, audio, source, track"
_SURROUNDINGS = "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo]"
_END_OF_HEAD = re.compile(r"</head\s*>|<body[\s>]", re.IGNORECASE)
_INLINE_SIZE = re.compile(r"(?<![\w-])(width|height|aspect-ratio)\s*:")
_CLOUDFLARE = "/cdn-cgi/"  # no page of the site: a script turns such links back into mail addresses
_QUOTATION = re.compile("testimonial|review|comment|cookie", re.IGNORECASE)
_NEEDLESS_SPACE = re.compile(f" (?:(?=[,.;:!?)，。])|(?<=[{HAN}，。] )(?=[{HAN}]))")
_CLICK_HANDLERS = ("onclick", "onmousedown", "onmouseup")
_in_folder = lru_cache(maxsize=4096)(urls.resolve)  # the pages of a folder mostly link to the same paths


def parse(url: str, response: Response, *, with_lines: bool = False) -> Page:
    html, truncated, charset_fault = markup.decode(response)
    parser = _PageParser(Page(url, truncated, charset_fault), html)
    parser.read_headers(response)
    parser.read_metadata()
    parser.read_scripts()
    parser.read_media()
    parser.read_links()
    parser.read_text(with_lines)
    return parser.page


def clean(text: str | None, limit: int | None = MAX_TEXT) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))[:limit] if text else ""


class _PageParser:
    def __init__(self, page: Page, html: str) -> None:
        self.page = page
        self.html = html
        self.tree = LexborHTMLParser(html, scripting=True)  # as in Google's renderer, <noscript> is inert
        base = self.tree.css_first("base[href]")
        named = base and urls.resolve(page.url, base.attributes["href"] or "")
        self.base = named if named and urls.is_web(named) else page.url
        self.folder = self.base.partition("?")[0].rpartition("/")[0] + "/"
        self.page.lang = self.tree.root.attributes.get("lang") if self.tree.root else None

    def read_headers(self, response: Response) -> None:
        for header in response.headers.getall("Link", ()):
            for link in syntax.link_header(header.encode(errors="replace").decode()):
                self._relation(link, self.page.url)
        self._refresh(response.headers.get("Refresh", ""))

    def read_metadata(self) -> None:
        page = self.page
        in_head = {node.mem_id for node in self.tree.head.iter()} if self.tree.head else set()
        has_misplaced = False
        for node in self.tree.css(_METADATA):
            attributes, placed = node.attributes, node.mem_id in in_head
            if node.tag == "title":
                page.titles.append(clean(node.text()))
                kind = "title"
            elif node.tag == "meta":
                kind = self._meta(attributes)
            else:
                self._linked_file(attributes)
                kind = self._relation(attributes, self.base) if placed else _relation_kind(attributes)
            has_misplaced = has_misplaced or not placed
            if kind and not placed:
                page.misplaced.append(kind)
        if has_misplaced and (end := _END_OF_HEAD.search(self.html)):
            # Parse the written head alone. If that gives a body, its first element ended the head early.
            spilled = LexborHTMLParser(self.html[: end.start()], scripting=True).body
            if spilled and spilled.first_child and spilled.css_first(_METADATA):
                first = spilled.first_child
                page.head_ended_by = f"<{first.tag}>" if first.is_element_node else clean(first.text(), 40) or "?"

    def read_scripts(self) -> None:
        for node in self.tree.tags("script"):
            attributes = node.attributes
            if _lower(attributes, "type").startswith("application/ld+json"):
                self.page.json_ld.append(CompressedText(node.text()))
            else:
                self.page.has_scripts = True
                self._resource(attributes.get("src"), "script")
        self.tree.strip_tags(["script", "style", "noscript"], recursive=True)
        for line_break in self.tree.tags("br"):
            line_break.insert_before(" ")

    def read_media(self) -> None:
        for node in self.tree.css(f"img, {_EMBEDS}"):
            attributes = node.attributes
            self._resource(attributes.get("poster"), "image")
            self._resource(attributes.get("src") or attributes.get("data"), "image" if node.tag == "img" else "embed")
            for candidate in syntax.srcset(attributes.get("srcset") or ""):
                self._resource(candidate, "srcset")
            if node.tag == "img":
                self.page.images.append(_image(attributes))

    def read_links(self) -> None:
        page = self.page
        ids = [node.id or "" for node in self.tree.css("[id]")]
        anchors: dict[tuple[str, str], None] = {}  # each href and text once: long pages repeat them a great deal
        for node in self.tree.tags("a") + self.tree.tags("area"):
            attributes = node.attributes
            if "name" in attributes:
                ids.append(attributes["name"] or "")
            if "href" in attributes:
                href = attributes["href"] or ""
                anchors[href, node.text().strip()[:400] or _name(node)] = None
                if "rel" in attributes and "nofollow" in _lower(attributes, "rel"):
                    page.nofollow_links.append(urls.resolve(self.base, href) or "")
            elif any(handler in attributes for handler in _CLICK_HANDLERS):
                page.uncrawlable_links.append(clean(node.text(), 80) or "<a onclick>")
        page.ids = tuple(map(sys.intern, ids))
        self._classify_links(anchors)

    def read_text(self, with_lines: bool) -> None:
        page, body = self.page, self.tree.body
        if body is None:  # a frameset
            return
        for node in body.css("h1 * + *, h2 * + *, h3 * + *"):
            # Adjacent elements in a heading are usually drawn apart, unless each is one letter of an animation.
            if node.prev and node.prev.is_element_node and len(node.text()) > 1:
                node.insert_before(" ")
        for node in body.css("h1, h2, h3, h4, h5, h6")[:MAX_HEADINGS]:
            page.headings.append((int(str(node.tag)[1]), clean(node.text()) or clean(_alt_inside(node))))
        has_media = body.css_first(f"img, svg, canvas, {_EMBEDS}") is not None
        if main := body.css_first("main, [role=main]"):
            page.paragraphs = CompressedText(_paragraphs(main))
            main_text, other_text = _take_text(main), body.text(separator="\n")
        else:
            other_text = "\n".join(_take_text(node) for node in reversed(body.css(_SURROUNDINGS)))
            main_text, page.paragraphs = body.text(separator="\n"), CompressedText(_paragraphs(body))
        if with_lines:
            ends = main_text if len(main_text) < 2 * MAX_LINES else f"{main_text[:MAX_LINES]}\n{main_text[-MAX_LINES:]}"
            lines = map(clean, f"{other_text[:MAX_LINES]}\n{ends}".split("\n"))
            page.lines = CompressedText("\n".join(filter(None, lines)))
        main_text, other_text = clean(main_text, None), clean(other_text, None)
        page.main_text, page.other_text = CompressedText(main_text), CompressedText(other_text)
        page.words = _word_count(main_text)
        says_little = len(main_text) + len(other_text) <= MAX_PLACEHOLDER and not (page.links or page.headings)
        page.is_empty = not (main_text or other_text or has_media) or (says_little and page.has_scripts)

    def _classify_links(self, anchors: Iterable[tuple[str, str]]) -> None:
        page = self.page
        targets: dict[str, str | None] = {}
        fragments = defaultdict(list)
        for href, written in anchors:
            address, _, fragment = href.partition("#")
            if address not in targets:
                targets[address] = self._target(address)
            if (url := targets[address]) is None:
                page.uncrawlable_links.append(clean(href, 80))
                continue
            if text := _link_text(written):
                page.link_texts.append(text)
            else:
                page.unnamed_links.append(clean(href, 200))
            if url:
                page.links[url] = page.links.get(url) or text
                if fragment:
                    fragments[url].append(sys.intern(fragment.rstrip()))
        page.fragments = {url: tuple(dict.fromkeys(found)) for url, found in fragments.items()}

    def _target(self, address: str) -> str | None:
        """The URL of a link to a page or file. Empty for another kind (mailto:, tel:), and None if it is unusable."""
        is_path = address.startswith(("/", ".")) or (address[:1].isalnum() and ":" not in address)
        url = _in_folder(self.folder, address) if is_path else urls.resolve(self.base, address)
        if url is None or url.startswith("javascript:"):
            return None
        if url.startswith("tel:"):
            self.page.phones += (clean(unquote(url[4:]), 40),)
        return url if urls.is_web(url) and _CLOUDFLARE not in url else ""

    def _meta(self, attributes: Attributes) -> str:
        """Read a meta tag, and return its kind if it counts only in the head."""
        page, content = self.page, attributes.get("content") or ""
        name = _lower(attributes, "name")
        if (shared := _lower(attributes, "property") or name).startswith("og:") and content.strip():
            page.open_graph.setdefault(sys.intern(shared), clean(content, 80))
            if shared == "og:site_name":
                page.site_name = sys.intern(clean(content, 80))
        if name == "description":
            page.descriptions.append(clean(content))
            return name
        if name in ("robots", "googlebot"):
            page.rules |= syntax.robots_rules(content)
        elif name == "generator":
            page.generator = sys.intern(f"{page.generator} {clean(content, 80)}".strip())
        elif name == "viewport":
            page.viewport = sys.intern(page.viewport + content.lower())
        elif _lower(attributes, "http-equiv") == "refresh":
            self._refresh(content)
        return ""

    def _relation(self, attributes: Attributes, base: str) -> str:
        if kind := _relation_kind(attributes):
            found = self.page.canonicals if kind == "canonical" else self.page.alternates
            found.append(reference(base, attributes.get("href") or "", attributes.get("hreflang") or ""))
        return kind

    def _linked_file(self, attributes: Attributes) -> None:
        relations, href = _lower(attributes, "rel").split(), attributes.get("href")
        if "stylesheet" in relations:
            self._resource(href, "style")
        elif href and any(name.endswith("icon") for name in relations) and (url := urls.resolve(self.base, href)):
            self.page.icons.append(url if urls.is_web(url) else "data:")

    def _refresh(self, value: str) -> None:
        instant, target = syntax.refresh(value)
        if target and (url := urls.resolve(self.base, target)) and urls.is_web(url) and url != self.page.url:
            self.page.refresh, self.page.refresh_is_instant = url, instant

    def _resource(self, address: str | None, kind: str) -> None:
        if address and address.strip() and (url := urls.resolve(self.base, address)) and urls.is_web(url):
            self.page.resources.setdefault(url, kind)


def reference(base: str, written: str, code: str = "") -> Reference:
    url = urls.resolve(base, written) if written.strip() else None
    return Reference(sys.intern(written.strip()), url if url and urls.is_web(url) else None, code.strip())


@lru_cache(maxsize=4096)  # menus repeat on every page
def _link_text(written: str) -> str:
    return sys.intern(clean(written, 80))


def _lower(attributes: Attributes, name: str) -> str:
    return (attributes.get(name) or "").strip().lower()


def _relation_kind(attributes: Attributes) -> str:
    relations = _lower(attributes, "rel").split()
    if "canonical" in relations:
        return "canonical"
    return "hreflang" if "alternate" in relations and "hreflang" in attributes else ""


def _label(attributes: Attributes) -> str:
    labels = (attributes.get(name) or "" for name in ("alt", "aria-label", "title", "aria-labelledby"))
    return next(filter(None, map(str.strip, labels)), "")


def _alt_inside(node: LexborNode) -> str:
    return next(filter(None, (_label(image.attributes) for image in node.css("img, svg, [role=img]"))), "")


def _name(link: LexborNode) -> str:
    """What a screen parser calls a link that has no text."""
    return _alt_inside(link) or _label(link.attributes) or ("…" if link.css_first("[aria-label]:not(a)") else "")


def _image(attributes: Attributes) -> Image:
    decorative = _lower(attributes, "role") in ("presentation", "none") or _lower(attributes, "aria-hidden") == "true"
    sizes = {name for name in ("width", "height") if attributes.get(name)}
    sizes.update(_INLINE_SIZE.findall(_lower(attributes, "style")))
    return Image(
        source=sys.intern(clean(attributes.get("src") or attributes.get("srcset"), 200) or "<img>"),
        alt=sys.intern(clean(attributes.get("alt"))),
        labelled="alt" in attributes or decorative or bool(_label(attributes)),
        sized="aspect-ratio" in sizes or sizes >= {"width", "height"},
    )


def _word_count(text: str) -> int:
    """The text's white space must already be collapsed."""
    return len(words_of(text)) if CHINESE.search(text, 0, 2000) else text.count(" ") + bool(text)


def _paragraphs(content: LexborNode) -> str:
    kept: list[str] = []
    asides: dict[int, bool] = {}  # by parent, as most paragraphs share one
    for node in content.css("p")[: 3 * MAX_PARAGRAPHS]:
        parent = node.parent or content
        if parent.mem_id not in asides:
            asides[parent.mem_id] = _is_aside(parent)
        if not asides[parent.mem_id] and len(text := clean(node.text(separator=" ")[:MAX_TEXT])) >= 20:
            kept.append(text)
            if len(kept) == MAX_PARAGRAPHS:
                break
    return _NEEDLESS_SPACE.sub("", "\n".join(kept))


def _is_aside(node: LexborNode | None, levels: int = 3) -> bool:
    """Whether the element or a near ancestor is a testimonial, a cookie notice or a form."""
    if node is None or not levels:
        return False
    is_marked = node.tag in ("blockquote", "form") or _QUOTATION.search(node.attributes.get("class") or "")
    return bool(is_marked) or _is_aside(node.parent, levels - 1)


def _take_text(node: LexborNode) -> str:
    text = node.text(separator="\n")
    node.decompose(recursive=False)
    return text
