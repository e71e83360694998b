"""Reads one page: its products, its questions, the rest of its text, and its links."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from agents.core.prices import prices_in
from agents.crawler import urls
from agents.library.blocks import Block
from agents.library.web import cards, links, prose, services, structured, tables
from agents.library.web.details import Details, details_in
from agents.library.web.faq import questions_in
from agents.library.web.headings import with_headings
from agents.library.web.layout import Layout, Line
from agents.library.web.links import Link
from agents.library.web.listing import ProductListing
from agents.library.web.short_texts import WORDS, match_key
from agents.library.web.styles import PageStyles, SheetRules
from agents.library.web.walk import lay_out

_LEAST_TEXT = 150  # bytes, below which a page with scripts is taken for an empty shell
_FILLS_IN_PRICES = re.compile(r"""\bprice["']?\s*:|fetch\([^)]*(?:menu|price)|menu[\w-]*\.js""")


@dataclass
class WebPage:
    url: str  # empty for a saved file
    language: str = ""  # as its markup declares
    content: list[Block | ProductListing] = field(default_factory=list)
    marked_up: list[ProductListing] = field(default_factory=list)  # the products in its structured data
    details: Details = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    needs_javascript: bool = False
    is_article: bool = False
    subject: ProductListing | None = None  # what a page under /products/ or /services/ is about, if it has no price

    @property
    def listings(self) -> list[ProductListing]:
        """The products that a visitor sees."""
        return [part for part in self.content if isinstance(part, ProductListing)]


def read_page(html: str, url: str = "", sheets: Iterable[SheetRules] = ()) -> WebPage:
    tree = LexborHTMLParser(html)
    page = WebPage(url, language=((tree.root and tree.root.attributes.get("lang")) or "")[:2].lower())
    base = links.base_of(tree, url)
    page.links = links.links_in(tree, base) if url else []
    if tree.body is None:
        return page
    items, meta = structured.items_in(tree), structured.meta_in(tree)
    _drop_translations(tree, page.language)
    layout = lay_out(tree.body, PageStyles(tree, sheets))
    page.details = details_in(tree, layout, items, meta)
    title, *after_title = map(str.strip, re.split(r" [-–—|] |[|｜]", page.details.get("titles", [""])[0]))
    site_names = [*page.details.get("names", ()), *page.details.get("site_names", ()), *after_title[-1:]]
    page.is_article = _is_article(url, tree, items)
    # The prices in an article are often other people's, and those in a policy are fees and thresholds.
    may_list_products = not (page.is_article or _is_policy(url, title))
    page.content = _content(layout, url, title, may_list_products=may_list_products)
    if may_list_products and not page.listings:
        page.subject = services.subject_of(layout, url, title)
    page.content += [question.as_block(url) for question in structured.questions_in(items)]
    page.marked_up = structured.listings_in(items, meta, site_names)
    if page.marked_up and page.listings:
        # Markup that names nothing visible is there for search engines.
        visible = match_key(" ".join(line.text for line in layout.lines if len(line.text) < 200))
        page.marked_up = [listing for listing in page.marked_up if match_key(listing.name) in visible]
    for listing in [*page.listings, *page.marked_up]:
        listing.category = "" if match_key(listing.category) in map(match_key, site_names) else listing.category
        listing.lines = []  # frees the page's layout
    _resolve_addresses(page, base)
    page.needs_javascript = not page.marked_up and _needs_javascript(tree, layout, page, title)
    return page


def _resolve_addresses(page: WebPage, base: str) -> None:
    for part in [*page.content, *page.marked_up]:
        part.url = page.url
        if isinstance(part, ProductListing):
            part.link, part.picture = links.absolute(base, part.link), links.absolute(base, part.picture)
            if part.link and links.link_to(part.link).kind == "picture":  # a lightbox
                part.link, part.picture = "", part.picture or part.link
    for kind in ("logos", "booking_links"):
        resolved = (links.absolute(base, address) for address in page.details.get(kind, ()))
        page.details[kind] = list(filter(None, resolved))


def _needs_javascript(tree: LexborHTMLParser, layout: Layout, page: WebPage, title: str) -> bool:
    """Whether the page is an empty shell, or a price list whose prices only a script fills in."""
    scripts = tree.css("script:not([type*=json])")
    shown = (
        line.text
        for line in layout.lines
        if "{{" not in line.text and not WORDS.has("asks_for_javascript", line.text[:200])
    )
    if sum(len(text.encode()) for text in shown) < _LEAST_TEXT:
        return bool(scripts) and len(tree.tags("img")) < 3
    if not WORDS.has("price_page", f"{links.as_words(page.url.rstrip('/').rpartition('/')[2])} {title}"):
        return False
    has_prices = any(isinstance(part, ProductListing) or prices_in(part.text) for part in page.content)
    return not has_prices and any(_FILLS_IN_PRICES.search(script.html or "") for script in scripts)


def _is_article(url: str, tree: LexborHTMLParser, items: list[structured.Item]) -> bool:
    """By its address, its structured data or WordPress's classes. A home page or a price list never is one."""
    path = urls.path(url) if url else "/"
    if links.is_article(url):
        return True
    if path == "/" or path.startswith("/index.") or _is_named_price_list(url):
        return False
    is_post = tree.css_first("body.single-post") is not None or len(tree.css("article.type-post")) == 1
    return is_post or any(structured.types_of(item) & {"BlogPosting", "NewsArticle"} for item in items[:8])


def _is_policy(url: str, title: str) -> bool:
    path = urls.path(url) if url else "/"
    return path != "/" and not _is_named_price_list(url) and WORDS.has("policy_page", f"{links.as_words(path)} {title}")


def _is_named_price_list(url: str) -> bool:
    return WORDS.has("price_page", links.as_words(urls.path(url).rstrip("/").rpartition("/")[2]))


def _content(layout: Layout, url: str, title: str, *, may_list_products: bool) -> list[Block | ProductListing]:
    """The page's parts in order. Tables are read first, then questions, then products; the other lines are prose."""
    headings = [url, title, *(line.text for line in layout.lines if line.level <= 2)]
    is_price_list = any(WORDS.has("price_page", links.as_words(text)) for text in headings)
    parts: list[tuple[int, Block | ProductListing]] = []
    listings: list[ProductListing] = []
    taken: set[Line] = set()
    plain_grids = []
    for grid in tables.grids_in(layout):
        if not url:  # a saved file's table may have private columns, so the library screens it whole
            lines = tables.lines_of(grid)
            parts += [(lines[0].at, Block(grid=[[cell.text for cell in row] for row in grid]))] if lines else []
            taken.update(lines)
        elif may_list_products and (found := tables.listings_in(grid, is_price_list=is_price_list)):
            listings += found
            taken.update(line for listing in found for line in listing.lines)
        elif grid:
            plain_grids.append(grid)
    for question in questions_in(layout):
        if taken.isdisjoint(question.lines):
            parts.append((question.lines[0].at, question.as_block(url)))
            taken.update(question.lines)
    if may_list_products:
        listings += cards.listings_in(layout, taken, is_price_list=is_price_list)
        listings += services.listings_in(layout, taken | {line for listing in listings for line in listing.lines})
    listings = [listing for listing in listings if not links.is_article(listing.link)]
    for listing in with_headings(layout, listings, title):
        parts.append((listing.lines[0].at, listing))
        taken.update(listing.lines)
    for grid in plain_grids:
        if taken.isdisjoint(lines := tables.lines_of(grid)):
            parts += prose.table_blocks(grid)
            taken.update(lines)
    if footer := next((line for line in layout.lines if line.zone == "footer"), None):
        parts += [(footer.at, Block(title, level=1))] if match_key(title) and url else []
    parts += prose.blocks_in(layout.lines, taken)
    return [
        *_top_heading(layout, title),
        *(part for _, part in sorted(parts, key=lambda part: part[0])),
        *_hidden_blocks(layout),
    ]


def _top_heading(layout: Layout, title: str) -> list[Block]:
    """The page's title as a heading, if it opens with none, so that its text is not put under the previous page's."""
    first = next((line for line in layout.lines if not line.zone and not line.is_control), None)
    is_there = first is not None and first.level == 1
    return [Block(title, level=1)] if match_key(title) and not is_there else []


def _hidden_blocks(layout: Layout) -> Iterator[Block]:
    return (
        Block(text, hold="hidden")
        for text in layout.hidden
        if re.search(r"\w\W+\w|[^\x00-\x7f]{4}", text) and "{{" not in text
    )


def _drop_translations(tree: LexborHTMLParser, language: str) -> None:
    """Remove the other languages of a page that holds several and shows one at a time."""
    for attribute in ("lang", "data-lang"):
        marked = [node for node in tree.css(f"body [{attribute}]") if node.parent]
        codes = [(node.attributes[attribute] or "")[:2].lower() for node in marked]
        own = language if language in codes else next(iter(codes), "")
        parents = {node.parent.mem_id for node, code in zip(marked, codes, strict=True) if code == own and node.parent}
        for node, code in reversed(list(zip(marked, codes, strict=True))):
            if code != own and node.parent and node.parent.mem_id in parents:
                node.decompose()
