"""A document as headings, paragraphs and table rows. Every format comes here by way of Markdown."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from agents.core.prices import currency_in
from agents.core.text import CHINESE, HAN

# The levels of a line that only looks like a heading: in bold or capitals, merely short, or listed above details.
STYLED, PLAIN, LISTED = 7, 8, 9
UNSURE = " (?)"  # follows a figure that could not be read with certainty
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
_NOISE = re.compile(
    r"<s>[^<]*</s> ?|</?(?:u|b|i|sup|sub|span)>|<!--.*?-->|\x1b\[[\d;]*m|[\0\xad\u200b\ufeff]", re.DOTALL
)
_SPACE_IN_CHINESE = re.compile(rf"(?<=[{HAN}，。；、]) (?=[{HAN}])")
_WRAPPED = re.compile(
    rf"(?:(?<=[^\n]{{50}}[^\n.!?:。！？：])|(?<=[{HAN}，、]{{24}})|(?<=,))\n(?![^\n:：]{{1,30}}[:：])"
)
_NUMBER_IN_TITLE = re.compile(r"^\d+[.)、]|\b20\d\d\b|(?<=\w) ?[(（]\d\d?\D[^)）$€£¥]*[)）]$")
_BULLET = re.compile(r"^[ \t]*[•●▪◦‣·–+][ \t]+", re.MULTILINE)
_TABBED = re.compile(r"(?:^ *+[^\t\n]++\t.*+(?:\n|\Z)){2,}", re.MULTILINE)


@dataclass
class Block:
    text: str = ""
    page: int | None = None
    level: int = 0  # a heading's; 0 for anything else
    item: bool = False  # of a list
    grid: list[list[str]] = field(default_factory=list)  # a table, until `tables.rows` takes it apart
    cells: list[tuple[str, str]] = field(default_factory=list)  # a row's headings and values, its name first
    hold: str = ""  # why it is held back, where the file's format tells
    url: str = ""  # the page of a site that it stands on

    @property
    def opens_section(self) -> bool:
        """Whether it is a heading that ends the section before it. The title of a list's entry does not."""
        return 0 < self.level < LISTED


def parse(markdown: str, page: int | None = None, *, quotes: str = "") -> Iterator[Block]:
    """`quotes` is the reason to hold quoted blocks back: that is how a presentation's speaker notes arrive."""
    markdown = _BULLET.sub("- ", _NOISE.sub("", re.sub(r"\r\n?", "\n", markdown).replace("\xa0", " ")))
    if "\t" in markdown:  # pasted from a spreadsheet
        markdown = _TABBED.sub(lambda rows: as_table(row.split("\t") for row in rows[0].splitlines()), markdown)
    inside: list[Token] = []
    grid: list[list[str]] = []
    tokens = _MARKDOWN.parse(markdown)
    for at, token in enumerate(tokens):
        if token.nesting > 0:
            inside.append(token)
        elif token.nesting < 0:
            inside.pop()
        tags = {parent.tag for parent in inside}
        hold = quotes if "blockquote" in tags else ""
        if token.type == "tr_open":
            grid.append([])
        elif token.type == "table_close":
            yield Block(page=page, grid=grid, hold=hold)
            grid = []
        elif token.type == "inline" and "tr" in tags:
            grid[-1].append(re.sub(r"\s*<br>\s*", "\n", _text(token, page)).strip())
        elif token.type in ("inline", "fence") and (text := _text(token, page)):
            is_sentence = page and text[-1] in ".。"  # a PDF's headings are guessed from the size of their letters
            if inside and inside[-1].type == "heading_open" and not is_sentence:
                yield Block(text, page, level=int(inside[-1].tag[1]), hold=hold)
            elif "li" in tags:
                yield from _list_entry(Block(text, page, item=True, hold=hold), tokens[at + 2 : at + 5])
            elif hold:
                yield Block(text, page, hold=hold)
            else:
                yield from _paragraph(text, page, bold=bool(re.match(r"\*\*[^*\n]+\*\*\s*(\n|$)", token.content)))


def as_table(rows: Iterable[list[str]]) -> str:
    """Rows of cells as a Markdown table."""
    grid = [[re.sub(r"([\\|*_`~\[<&])", r"\\\1", " ".join(cell.split())) for cell in row] for row in rows]
    width = max(map(len, grid))
    lines = ["|" + "|".join(row + [""] * (width - len(row))) + "|" for row in grid]
    return "\n".join(["", lines[0], "|---" * width + "|", *lines[1:], "", ""])


def _paragraph(text: str, page: int | None, *, bold: bool) -> Iterator[Block]:
    """A paragraph, with its first line as a heading if that looks like one."""
    first, _, rest = text.partition("\n")
    if _is_title(first):
        yield Block(first, page, level=STYLED if bold or first.isupper() else PLAIN)
        text = rest
    if text:
        yield Block(text, page)


def _list_entry(entry: Block, following: list[Token]) -> Iterator[Block]:
    """An entry that has a title and details, such as a product's name and its price, becomes a heading and text."""
    title, _, details = entry.text.partition("\n")
    if not (_is_title(title) and (details or _has_own_list(following))):
        yield entry
        return
    yield replace(entry, text=title, level=LISTED)
    if details:
        yield replace(entry, text=details)


def _is_title(line: str) -> bool:
    """A short line that is no sentence, and has no figure but its own number, a year or a length in brackets."""
    short = len(line) <= (20 if CHINESE.search(line) else 60)
    figure = re.search(r"\d", _NUMBER_IN_TITLE.sub("", line))
    return short and not figure and not re.search(r"[.!?,;。！？，；\"”]$|[:：]|@|//", line)


def _has_own_list(following: list[Token]) -> bool:
    """Whether bullets follow a list's entry: inside it, or after a numbered one, as people seldom indent them."""
    types = [token.type for token in following]
    return types[0] == "bullet_list_open" or types == ["list_item_close", "ordered_list_close", "bullet_list_open"]


def _text(token: Token, page: int | None) -> str:
    parts: list[str] = []
    link, struck = "", False
    for child in token.children or [token]:
        if child.tag == "s":  # an old price, crossed out
            struck = child.nesting > 0
        elif child.type == "link_open":
            link = str(child.attrs["href"]).removeprefix("mailto:")
        elif child.type == "link_close":
            if re.match(r"https?://|[^/]+@", link) and link.rstrip("/") not in "".join(parts[-1:]):
                parts.append(f" ({link})")
        elif child.type != "image" and not struck:
            parts.append("\n" if child.type.endswith("break") else child.content)
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"\.{4,}|…{2,}", " – ", "".join(parts))).strip()
    text = _WRAPPED.sub(lambda cut: "\n" if _ends_with_price(text, cut.start()) else " ", text)
    return _SPACE_IN_CHINESE.sub("", text) if page else text  # a PDF's line ends arrive as spaces


def _ends_with_price(text: str, end: int) -> bool:
    """A long line of a price list is not a wrapped one."""
    last = text[max(end - 12, 0) : end].split()[-1:]
    return bool(last and currency_in(last[0])) and not text[end + 1 : end + 2].islower()
