"""A page's tables: as grids of cells, and the products in those that hold prices."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from agents.core.lexicon import lower
from agents.core.prices import WORDS as PRICE_WORDS
from agents.library.columns import role_of, variant_in
from agents.library.web.layout import PLAIN, Box, Layout, Line
from agents.library.web.listing import ProductListing, as_one_text
from agents.library.web.price_quotes import PriceQuote, current_quotes, quotes_in, unpriced_quote
from agents.library.web.short_texts import WORDS, is_interface_text, is_name, is_variant, trimmed

_LONGEST_CELL = 12  # lines; a table with longer cells lays out the page
_PRICE_ROLES = ("price", "sale_price", "old_price", "cost")
_AS_MONEY = re.compile(r"(?:^|\s)(?:\d+\.\d\d|\d{1,3}(?:[.,]\d00)+)(?![\d%]| ?[a-z]{2})")
_ROW_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d)?|[IVX]{1,4}|[A-Z]\d{0,2})\.?")


@dataclass(eq=False)
class TableCell:
    lines: list[Line] = field(default_factory=list)
    is_heading: bool = False
    picture: str = ""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


class _FilledCell(NamedTuple):
    """A filled cell of a row, under its column's heading."""

    cell: TableCell
    head: str
    quotes: tuple[PriceQuote, ...]

    @property
    def role(self) -> str:
        return role_of(self.head)

    @property
    def text(self) -> str:
        return trimmed(self.cell.text)


Grid = list[list[TableCell]]


def grids_in(layout: Layout) -> Iterator[Grid]:
    """The tables that hold data and are not for layout. A merged cell is repeated in each place that it covers."""
    for table, following in zip(layout.tables, [*layout.tables[1:], None], strict=False):
        cells = [box for row in table.rows for box in row]
        holds_table = following and following.start < table.end
        is_grid = len(cells) > len(table.rows) > 1 and table.end > table.start
        if is_grid and not holds_table and all(box.end - box.start <= _LONGEST_CELL for box in cells):
            yield _grid(layout, table.rows)


def lines_of(grid: Grid) -> list[Line]:
    return [line for row in grid for cell in row for line in cell.lines]


def _grid(layout: Layout, rows: list[list[Box]]) -> Grid:
    places: defaultdict[int, dict[int, TableCell]] = defaultdict(dict)
    for y, row in enumerate(rows):
        x = 0
        for box in row:
            while x in places[y]:
                x += 1
            cell = TableCell(layout.inside(box), box.tag == "th", box.picture)
            for down in range(min(box.spans[0], len(rows) - y)):
                places[y + down] |= dict.fromkeys(range(x, x + box.spans[1]), cell)
    width = min(max(max(row, default=0) for row in places.values()) + 1, 60)
    grid = [[places[y].get(x) or TableCell() for x in range(width)] for y in range(len(rows))]
    return [row for row in grid if any(cell.lines for cell in row)]


def listings_in(grid: Grid, *, is_price_list: bool) -> list[ProductListing]:
    grid = _with_products_in_rows(grid)
    repeated = Counter(next((cell.text for cell in row if is_name(cell.text)), "") for row in grid)
    found: list[ProductListing] = []
    heads, section = [""] * max(map(len, grid), default=0), ""
    header: list[Line] = []  # of the rows of headings since the last product
    priced_columns: set[int] = set()
    for number, row in enumerate(grid):
        cells = list(_filled_cells(row, heads, priced_columns, is_price_list))
        if any(filled.quotes for filled in cells):
            priced_columns |= {row.index(filled.cell) for filled in cells if filled.quotes}
            for listing in _listings(cells, repeated):
                found.append(replace(listing, headings=[*listing.headings, section], lines=listing.lines + header))
            header = []
        elif len(cells) == 1:
            section = cells[0].text if is_name(cells[0].text) else section
        elif _is_header(cells, is_first=not any(heads) and not found and number < 3, is_second=bool(header)):
            above = heads if header else [""] * len(row)
            heads = [
                top if top == cell.text else f"{top} {cell.text}".strip() for top, cell in zip(above, row, strict=True)
            ]
            header += lines_of([row])
            if (
                role_of(heads[0]) == "unknown"
                and is_name(heads[0])
                and all(_is_label(one) or one.text[:1].isdigit() for one in cells[1:])
            ):
                section = trimmed(heads[0])
    return found if any(listing.amount for listing in found) else []


def _with_products_in_rows(grid: Grid) -> Grid:
    """Transpose a comparison of plans, which has a product in each column and their prices in one row."""
    for label, *cells in grid[1:]:
        is_price_row = role_of(label.text) in _PRICE_ROLES and not variant_in(label.text)
        if is_price_row and all(quotes_in(cell.text, bare=True) for cell in cells):
            return [list(column) for column in zip(*grid, strict=True)]
    return grid


def _filled_cells(
    row: list[TableCell], heads: list[str], priced_columns: set[int], is_price_list: bool
) -> Iterator[_FilledCell]:
    has_price_column = any(role_of(head) in _PRICE_ROLES for head in heads)
    for x, (cell, head) in enumerate(zip(row, heads, strict=True)):
        role = role_of(head)
        is_index = role in ("number", "code") or (
            not x and _ROW_NUMBER.fullmatch(cell.text) and not is_variant(cell.text)
        )
        if not cell.lines or is_index or cell in row[:x]:
            continue
        if role in ("description", "unit") or WORDS.has("sum_named", head):
            yield _FilledCell(cell, head, ())
            continue
        is_amount = _AS_MONEY.search(cell.text) or (
            is_price_list and not has_price_column and (not head or is_variant(head))
        )
        is_price_column = role in _PRICE_ROLES or "price" in cell.lines[0].hints or (x and x in priced_columns)
        bare = bool(is_price_column or (x and is_amount and role != "detail"))
        yield _FilledCell(
            cell, head, _quotes(cell, head, bare=bare, may_be_price=bare or bool(x and role == "unknown"))
        )


def _quotes(cell: TableCell, head: str, *, bare: bool, may_be_price: bool) -> tuple[PriceQuote, ...]:
    quotes: list[PriceQuote] = []
    for before, line in zip([None, *cell.lines], cell.lines, strict=False):
        label = trimmed(before.text) if before and is_variant(trimmed(before.text)) else ""
        found = quotes_in(line.text) or [one for one in quotes_in(line.text, bare=bare) if not one.name]
        quotes += [replace(quote, variant=quote.variant or label) for quote in found]
    if not quotes and may_be_price and (unpriced := unpriced_quote(cell.text)):
        return (unpriced,)
    if WORDS.has("in_thousands", head):
        quotes = [
            replace(one, price=f"{one.price}k", amount=one.amount * 1000) if one.price[-1].isdigit() else one
            for one in quotes
        ]
    if role_of(head) == "price" and (opening := PRICE_WORDS.pattern("from").search(lower(head))):  # "Price from"
        quotes = [
            one if PRICE_WORDS.opens("from", one.price) else replace(one, price=f"{opening[0].split()[-1]} {one.price}")
            for one in quotes
        ]
    return tuple(current_quotes(quotes))


def _is_label(filled: _FilledCell) -> bool:
    return is_variant(filled.text) or role_of(filled.text) in _PRICE_ROLES


def _is_header(cells: list[_FilledCell], *, is_first: bool, is_second: bool) -> bool:
    if not cells or any(len(filled.text) > 70 for filled in cells):
        return False
    stands_out = all(filled.cell.is_heading or filled.cell.lines[0].level < PLAIN for filled in cells)
    return is_first or stands_out or (any if is_second else all)(map(_is_label, cells[1:]))


def _listings(cells: list[_FilledCell], repeated: Counter[str]) -> Iterator[ProductListing]:
    for part in _side_by_side(cells):
        product = _product([filled for filled in part if not filled.quotes], repeated)
        product.picture = next(filter(None, (filled.cell.picture for filled in part)), "")
        product.lines = [line for filled in part for line in filled.cell.lines]
        unit = next((filled.cell.text.lower() for filled in part if filled.role == "unit"), "")
        prices = [filled for filled in part if filled.quotes]
        prices = (
            [one for one in prices if one.role == "sale_price"]
            or [one for one in prices if one.role != "old_price"]
            or prices
        )
        for filled in prices:
            column = (variant_in(filled.head) or filled.head) if len(prices) > 1 or is_variant(filled.head) else ""
            for quote in filled.quotes:
                yield _with_price(
                    product, quote, column, unit or "".join(re.findall(r"/ ?([^\W\d]+)\W*$", filled.head))
                )


def _side_by_side(cells: list[_FilledCell]) -> list[list[_FilledCell]]:
    """Split a row that two lists share: a name between two prices begins a new product."""
    parts: list[list[_FilledCell]] = [[]]
    for at, filled in enumerate(cells):
        part = parts[-1]
        is_between = len(part) > 1 and part[-1].quotes and any(later.quotes for later in cells[at + 1 :])
        is_next_name = not filled.quotes and is_name(filled.text) and filled.head in ("", *(one.head for one in part))
        if is_between and is_next_name and not is_variant(filled.text):
            parts.append([])
        parts[-1].append(filled)
    return parts


def _product(cells: list[_FilledCell], repeated: Counter[str]) -> ProductListing:
    """The name, variant and description that the unpriced cells of a row give."""
    cells = [filled for filled in cells if filled.role != "unit" and not is_interface_text(filled.text)]
    names = [filled for filled in cells if filled.role in ("name", "thing")]
    names = names or [filled for filled in cells if filled.role not in ("description", "category")]
    if (named := next((filled for filled in names if not is_variant(filled.text)), None)) is None:
        return ProductListing("", ", ".join(filled.text for filled in cells if is_variant(filled.text)))
    title, *more = named.cell.lines
    name, details = trimmed(title.text), [trimmed(line.text) for line in more]
    if title.lead and len(title.text) - len(title.lead) > 25:
        name, details = trimmed(title.lead), [trimmed(title.text[len(title.lead) :]), *details]
    product = ProductListing(name, link=title.link)
    for filled in (filled for filled in cells if filled is not named):
        is_above = filled.cell.lines[0].at < title.at and is_name(filled.text) and not is_variant(filled.text)
        tells_apart = repeated[named.cell.text] > 1 and (is_name(filled.text) or is_variant(filled.text))
        if filled.role == "category" or is_above:
            product.headings = [filled.text]
        elif not product.variant and (
            filled.role == "variant" or tells_apart or (is_variant(filled.text) and not filled.head)
        ):
            product.variant = filled.text
        else:
            details.append(
                f"{filled.head}: {filled.text}" if filled.head and filled.role != "description" else filled.text
            )
    return replace(product, description=as_one_text(details))


def _with_price(product: ProductListing, quote: PriceQuote, column: str, unit: str) -> ProductListing:
    name, labels = product.name, [product.variant, column, quote.variant]
    if not name and is_name(column) and not is_variant(column) and not column[0].isdigit():
        name, labels = column, [product.variant, quote.variant]
    if name:
        labels.append(quote.name)
    lacks_unit = quote.amount and "/" not in quote.price and 0 < len(unit) < 15
    return replace(
        product,
        name=name or quote.name,
        variant=", ".join(dict.fromkeys(filter(None, labels))),
        price=f"{quote.price}/{re.sub(r'^(?:0?1|per|/) ?', '', unit)}" if lacks_unit else quote.price,
        amount=quote.amount if quote.price else None,
        description=as_one_text([quote.note, product.description]),
    )
