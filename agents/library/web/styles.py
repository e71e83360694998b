"""What a page's CSS and class names say of an element: whether it is hidden, struck out, or clutter."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from agents.core.colours import WHITE, blends_in

_MOST_RULES = 400  # each is one search of the page
_LONGEST_CLUTTER = 150  # words
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])font-size\s*:\s*0(?:px)?\s*(?:[;!]|$)", re.I)
_SHOWS = re.compile(r"display\s*:\s*(?!none|\s)|visibility\s*:\s*visible", re.IGNORECASE)
_STRIKES = re.compile(r"text-decoration[^;]*line-through", re.IGNORECASE)
_NAME = re.compile(r"[.#]([\w-]+)")
_HINTS = {
    "name": r"name|title|heading|headline|question",
    "price": r"prices?|cost|amount|money|gia|fee",
    "description": r"desc|description|ingredients?|details?|excerpt|subtitle|summary",
    "cents": r"cents?|decimals?|fraction(?:al)?",
    "old": r"line through|strike\w*|(?:old|was|compare|before|del|rrp)(?: at)? ?price|"
    r"price ?(?:old|was|compare|before|del)",
    "badge": r"badges?|ribbon|onsale|tag|vendor|rating|stars?|sku|eyebrow|kicker",
    "button": r"btn|button",
    "footer": r"footer|colophon",
    "nav": r"navbar|navigation|main ?(?:nav|menu)|mega ?menu|mobile ?(?:nav|menu)|dropdown menu|sub ?menu",
    "notice": r"cookies? (?:bar|banner|notice|law|popup|consent)|gdpr|breadcrumbs?|pagination|newsletter|skip link|"
    r"social shar\w+|share (?:buttons?|icons|links|this)|comments? (?:area|list|form|respond)|countdown|localization",
    "widget": r"mini ?cart|cart (?:drawer|popup|notification|sidebar|total|count|summary|modal|dropdown)|facets?|"
    r"(?:header|drawer|shopping|ajax|site|top|menu|dropdown) cart|price filter|filter (?:by )?price|sr only|"
    r"visually ?hidden|screen reader text|material (?:icons|symbols)|currency (?:selector|switcher|picker)",
    "panel": r"tabs?|pane|panel|accordion|collaps\w+|toggle|slides?|slider|carousel|swiper|slick|owl|faqs?|answer|"
    r"modal|popup|dropdown|more|expand\w*|reveal|animat\w+|wow|fade\w*|spoiler|menu|category",
}
_HINT_PATTERNS = {hint: re.compile(rf"\b(?:{words})\b") for hint, words in _HINTS.items()}


@lru_cache(maxsize=8192)
def hints_in(names: str) -> frozenset[str]:
    """What an element's classes and id suggest that it is."""
    # Classes such as "has-price" describe the element's contents, not the element.
    own = re.sub(r"\S*(?:\b(?:has|no|with|product_(?:cat|tag))-|^tag-| tag-)\S*", " ", names)
    words = re.sub(r"[\W_\d]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", own)).lower()
    return frozenset(hint for hint, pattern in _HINT_PATTERNS.items() if pattern.search(words))


def is_clutter(node: LexborNode, hints: frozenset[str]) -> bool:
    """Whether it is a cart, a cookie notice or the like. A wrapper of the page, or a priced "cookie-bar", is not."""
    if hints.isdisjoint(("notice", "widget")) or node.css_first("main, h1"):
        return False
    text = node.text(separator=" ")
    return len(text.split()) < _LONGEST_CLUTTER and ("widget" in hints or not re.search(r"[$£€]\d|\d{3}\D?\d{3}", text))


@dataclass
class SheetRules:
    """The selectors of a style sheet that hide or strike out text."""

    hiding: list[str] = field(default_factory=list)
    striking: list[str] = field(default_factory=list)
    revealed: set[str] = field(default_factory=set)  # classes and ids that some state or screen size shows


@lru_cache(maxsize=64)
def rules_in(css: str) -> SheetRules:
    rules = SheetRules()
    for selectors, declarations, conditional in _rule_sets(css):
        hides, shows, strikes = (pattern.search(declarations) for pattern in (_HIDES, _SHOWS, _STRIKES))
        for selector in map(str.strip, selectors.split(",")) if hides or shows or strikes else ():
            names = _NAME.findall(selector)
            if shows and (conditional or len(names) > 1 or ":" in selector or "[" in selector):
                rules.revealed.update(_NAME.findall(re.split(r"[\s>+~]", selector)[-1]))
            if names and not conditional and ":" not in selector:
                rules.hiding += [selector] if hides else []
                rules.striking += [selector] if strikes else []
    return rules


def _rule_sets(css: str) -> Iterator[tuple[str, str, bool]]:
    """Selectors, their declarations, and whether they stand inside a condition such as @media."""
    opened: list[str] = []
    parts = re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|\Z)", "", css, flags=re.DOTALL))
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            yield opened.pop(), text, bool(opened)


class PageStyles:
    """Applies a page's styles to its elements. Text that a tab, an accordion or a slider can show is not hidden."""

    def __init__(self, tree: LexborHTMLParser, sheets: Iterable[SheetRules] = ()) -> None:
        self._tree = tree
        rules = [*sheets, *(rules_in(node.text()) for node in tree.tags("style"))]
        self._revealed = {name for sheet in rules for name in sheet.revealed}
        hiding = self._matching(selector for sheet in rules for selector in sheet.hiding)
        self._hidden = {node.mem_id for node in (*hiding, *tree.css("[hidden], .d-none, .hidden"))}
        striking = self._matching(selector for sheet in rules for selector in sheet.striking)
        self._struck = {node.mem_id for node in (*striking, *tree.css("del, s, strike"))}
        for node in tree.css("[style]"):
            style = node.attributes["style"] or ""
            if _HIDES.search(style) or self._blends_in(style):
                self._hidden.add(node.mem_id)
            elif _STRIKES.search(style):
                self._struck.add(node.mem_id)

    def is_struck(self, node: LexborNode, hints: frozenset[str]) -> bool:
        return node.mem_id in self._struck or ("old" in hints and len(re.findall(r"\d[\d.,]*", node.text())) == 1)

    def is_hidden(self, node: LexborNode) -> bool:
        return node.mem_id in self._hidden and not self._can_be_shown(node)

    @cached_property
    def tab_titles(self) -> dict[str, str]:
        """The words on each tab, by the id of the panel that it opens."""
        titles = {}
        for tab in self._tree.css(
            "[role=tab], [data-toggle=tab], [data-toggle=pill], [data-bs-toggle=tab], [data-tab]"
        ):
            targets = (tab.attributes.get(name) for name in ("aria-controls", "data-bs-target", "href", "data-tab"))
            if len(title := " ".join(tab.text().split())) < 50:
                titles[next(filter(None, targets), "").rpartition("#")[2]] = title
        return titles

    def _blends_in(self, style: str) -> bool:
        """Whether an inline style gives text its background's colour. A background from elsewhere is not known."""
        if not (colour := _colour(style, "color")):
            return False
        return blends_in(colour, _colour(style, "background(?:-color)?") or (WHITE if self._is_unpainted else ""))

    @cached_property
    def _is_unpainted(self) -> bool:
        """Whether nothing on the page could put a colour or a picture behind its text."""
        return not re.search(
            r"background|bgcolor|stylesheet|@import|<(?:script|img|video)", self._tree.html or "", re.I
        )

    def _can_be_shown(self, node: LexborNode) -> bool:
        classes = (node.attributes.get("class") or "").split()
        names = {*classes, node.id or ""} - {"", "hidden", "d-none", "hide"}
        if names & self._revealed or any(re.match(r"(?:sm|md|lg|\d?xl):|d-(?:sm|md|lg|x+l)-", name) for name in names):
            return True
        if (
            node.attributes.keys() & {"x-show", "v-show", "aria-labelledby"}
            or _is_panel(node)
            or _is_panel(node.parent)
        ):
            return True
        if node.prev and (before := _element_before(node)) and (before.tag in ("button", "dt") or _is_panel(before)):
            return True
        holds_page = node.css_first("main, h1") is not None  # hidden until it has loaded
        return holds_page or bool(names & self._named_by_scripts) or (node.id or "") in self._named_by_controls

    @cached_property
    def _named_by_scripts(self) -> set[str]:
        """Classes and ids that the page's own scripts name."""
        code = " ".join(node.text()[:100_000] for node in self._tree.tags("script"))
        return set(re.findall(r"""(?:["'][.#]|(?:ById|ByClassName)\(["'])([\w-]+)""", code))

    @cached_property
    def _named_by_controls(self) -> set[str]:
        """Ids that a link or a button may open."""
        controls = self._tree.css("a, button, li, [onclick], [aria-controls]")
        values = (value for node in controls for name, value in node.attributes.items() if name not in ("id", "class"))
        return {word for value in values if value and "/" not in value for word in re.findall(r"[\w-]+", value)}

    def _matching(self, selectors: Iterable[str]) -> list[LexborNode]:
        found: list[LexborNode] = []
        applicable = (selector for selector in selectors if self._names_in_page.issuperset(_NAME.findall(selector)))
        for selector in islice(applicable, _MOST_RULES):
            with suppress(SelectolaxError):
                found += self._tree.css(selector)
        return found

    @cached_property
    def _names_in_page(self) -> set[str]:
        written = re.findall(r' (?:class|id)="([^"]*)', self._tree.html or "")
        return set(" ".join(written).split())


def _colour(style: str, name: str) -> str:
    """The six hexadecimal digits of a property's colour, if it is given in hexadecimal or as "white"."""
    found = re.search(rf"(?<![\w-]){name}\s*:\s*(white|#(?:[0-9a-f]{{3}}){{1,2}})\s*(?:[;!]|$)", style.lower())
    digits = found[1].replace("white", WHITE).lstrip("#") if found else ""
    return digits if len(digits) != 3 else "".join(digit * 2 for digit in digits)


def _is_panel(node: LexborNode | None) -> bool:
    if node is None or node.tag == "body":
        return False
    return "panel" in hints_in(" ".join(node.attributes.get(name) or "" for name in ("class", "id", "role")))


def _element_before(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before and not before.is_element_node:
        before = before.prev
    return before
