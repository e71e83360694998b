"""Walks a page's elements, and lays them out as lines in boxes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from agents.library.web.layout import BOLD, NAMED, Box, Layout, Line
from agents.library.web.lines import SEAM, Inherited, LineWriter, clean_text
from agents.library.web.links import picture_in
from agents.library.web.styles import PageStyles, hints_in, is_clutter

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | dict.fromkeys(("dt", "summary", "caption", "legend"), NAMED)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data em font i ins label mark nobr q small span strong sub sup time u wbr".split()  # noqa: SIM905
)
_UNREAD = frozenset(
    "script style noscript template svg select textarea input iframe canvas video audio object title head rt".split()  # noqa: SIM905
)
_ROLES = frozenset(("name", "price", "description", "badge"))
_DEEPEST = 60  # deeper elements get no box of their own
_BOLD = re.compile(r"font-weight: ?(?:bold|[6-9])|\b(?:font|fw|weight)-(?:semi|extra)?bold")
_CONTACT = re.compile(
    r"^(?:tel|mailto):|/maps?\b|maps\.|goo\.gl|g\.page"
)  # such a link's text is content, not navigation
_ADDRESS = re.compile(r",[^,]{2,60},[^,]{0,60}(?:\d{5}|\d[A-Z]{2})\b")
_CARD_FOOTER = re.compile(r"(?:card|panel|item|product|plan|pric\w+|modal|box|entry|table)[-_]*footer")


class _Element(NamedTuple):
    node: LexborNode
    tag: str
    attributes: Mapping[str, str | None]
    hints: frozenset[str]

    def get(self, name: str) -> str:
        return (self.attributes.get(name) or "").strip()


def lay_out(body: LexborNode, styles: PageStyles) -> Layout:
    return _Walker(styles).through(body)


class _Walker:
    def __init__(self, styles: PageStyles) -> None:
        self.styles = styles
        self.layout = Layout()
        self.writer = LineWriter(self.layout.lines)
        # Pages nest too deep for recursion. The stack holds nodes to visit, boxes to close and seams to write.
        self.waiting: list[tuple[LexborNode, Inherited, bool] | Box | str] = []

    def through(self, body: LexborNode) -> Layout:
        self._open(_Element(body, "body", {}, frozenset()), Inherited(Box("html", None, 0, end=2**31)), starts_box=True)
        while self.waiting:
            step = self.waiting.pop()
            if isinstance(step, tuple):
                self._visit(*step)
            elif isinstance(step, Box):
                self.writer.end_line()
                step.end = len(self.layout.lines)
            else:
                self.writer.append(step)
        return self.layout

    def _visit(self, node: LexborNode, style: Inherited, among_elements: bool) -> None:
        """`among_elements` says that the node has no bare text beside it, so CSS may well show it as a block."""
        tag = node.tag or "-"
        if tag == "-text":
            self.writer.write(node.text_content or "", style)
        elif tag in ("br", "hr"):
            self.writer.end_line()
        elif tag == "img":
            _record_first(style.box, "picture", picture_in(node.attributes))
        elif node.first_child is None and tag not in ("td", "th"):
            self.writer.append(" " if tag in _INLINE else "")
        elif node.is_element_node and tag not in _UNREAD:
            attributes = node.attributes
            hints = hints_in(f"{attributes.get('class') or ''} {attributes.get('id') or ''}")
            self._read(_Element(node, tag, attributes, hints), style, among_elements)

    def _read(self, element: _Element, style: Inherited, among_elements: bool) -> None:
        node, tag, attributes, hints = element
        if self.styles.is_struck(node, hints) or is_clutter(node, hints):
            self.writer.append(" ")
        elif self.styles.is_hidden(node):
            self.layout.hidden.append(clean_text(node.text(separator=" ")))
        elif not ((tag == "sup" or "cents" in hints) and self.writer.write_raised(node.text().strip())):
            looks_like_block = bool(hints & _ROLES) or ("class" in attributes and not style.in_paragraph)
            self._open(
                element,
                style,
                starts_box=tag not in _INLINE or (among_elements and looks_like_block and not style.in_price),
            )

    def _open(self, element: _Element, above: Inherited, *, starts_box: bool) -> None:
        box = above.box
        if starts_box:
            self.writer.end_line()
            box = self._new_box(element, box) if box.depth < _DEEPEST else box
        else:
            self.writer.append(" " if element.get("href").startswith(("tel:", "mailto:")) else SEAM)
        self.waiting.append(box if starts_box else SEAM)
        style = _inherited_from(element, above, box)
        if element.tag == "a":
            _record_first(box, "link", style.link)
        if starts_box and (title := self.styles.tab_titles.get(element.get("id") or " ")):
            self.layout.lines.append(Line(clean_text(title), len(self.layout.lines), box, level=2))
        children = [child for child in element.node.iter(include_text=True) if not child.is_comment_node]
        has_words = any(child.is_text_node and (child.text_content or "").strip() for child in children)
        among_elements = not has_words and (starts_box or len(children) > 1)
        self.waiting += [(child, style, among_elements) for child in reversed(children)]

    def _new_box(self, element: _Element, parent: Box) -> Box:
        tag, first_class = element.tag, re.split(r"[^a-zA-Z_-]", element.get("class"), maxsplit=1)[0]
        box = Box(tag, parent, len(self.layout.lines), depth=parent.depth + 1)
        box.style = hash((parent.depth, parent.tag, tag, first_class))
        if tag == "table":
            self.layout.tables.append(box)
        elif tag in ("tr", "td", "th") and (
            table := next((one for one in parent.outwards() if one.tag == "table"), None)
        ):
            if tag == "tr":
                table.rows.append([])
            elif table.rows:
                box.spans = _span(element.get("rowspan")), _span(element.get("colspan"))
                table.rows[-1].append(box)
        return box


def _inherited_from(element: _Element, above: Inherited, box: Box) -> Inherited:
    node, tag, _, hints = element
    # A class such as "price-list" or "title-bar" on a wrapper says nothing of each line in it.
    own = hints if hints and (tag in _INLINE or tag in _HEADINGS or _is_one_line(node)) else frozenset()
    href = element.get("href") if tag == "a" else ""
    leads_away = bool(href) and not _CONTACT.search(href) and not _ADDRESS.search(node.text()[:300])
    return Inherited(
        box,
        level=_HEADINGS.get(tag) or _level(element, own, above.level),
        link=href or above.link,
        is_control=above.is_control or leads_away or tag in ("button", "label") or "button" in own,
        is_item=above.is_item or tag == "li",
        zone=above.zone or _zone(element, box),
        hints=above.hints | own,
        in_paragraph=tag in _HEADINGS or tag in ("p", "td", "th") or (above.in_paragraph and tag in _INLINE),
        in_price=above.in_price or ("price" in own and tag in _INLINE and len(node.text()) < 30),
    )


def _level(element: _Element, hints: frozenset[str], above: int) -> int:
    if "name" in hints and "description" not in hints:
        return min(above, NAMED)
    is_bold = element.tag in ("b", "strong", "th") or _BOLD.search(f"{element.get('style')} {element.get('class')}")
    return min(above, BOLD) if is_bold else above


def _is_one_line(node: LexborNode) -> bool:
    text = node.text()
    is_short = len(text) < 2000 and len(" ".join(text.split())) < 120
    return is_short and len(node.css("p, li, br, div, h1, h2, h3, h4, h5")) <= 2


def _zone(element: _Element, box: Box) -> str:
    """ "nav" only if it is mostly links, and "footer" only if it is the page's and not a card's."""
    node, tag, _, hints = element
    if tag == "nav" or "nav" in hints or element.get("role") == "navigation":
        linked = sum(len(link.text(strip=True)) for link in node.css("a"))
        return "nav" if linked * 2 > len(node.text(strip=True)) else ""
    if tag == "footer" or "footer" in hints or element.get("role") == "contentinfo":
        in_card = _CARD_FOOTER.search(element.get("class")) or any(
            one.tag in ("article", "li", "blockquote") for one in box.outwards()
        )
        return "" if in_card or node.css_first("main, h1") else "footer"
    return ""


def _record_first(box: Box, name: str, address: str) -> None:
    """Set the `link` or `picture` of this box and those around it, where they have none yet."""
    if address and not address.startswith(("#", "javascript:")):
        for outer in box.outwards():
            if getattr(outer, name):
                return
            setattr(outer, name, address)


def _span(written: str) -> int:
    return min(max(int(written), 1), 50) if written.isdecimal() and len(written) < 5 else 1
