"""Takes tables apart into rows, so that a price stays with its product, its column heading and the table's unit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from agents.core import grids
from agents.core.amounts import AMOUNT, SCALES, value_of
from agents.core.cells import Cell
from agents.core.dates import from_serial
from agents.core.lexicon import lower
from agents.core.prices import SIGN, currency_in, format_amount, parse_price, to_the_cent
from agents.library import columns
from agents.library.blocks import PLAIN, UNSURE, Block
from agents.library.columns import WORDS, role_of
from agents.library.vocabulary import WORDS as LIBRARY_WORDS

Grid = list[list[str]]
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_MONEY_UNIT = rf"(?:(?:{_SCALE}|x? ?1[.,]?000|'?000)s? ?(?:of )?)?{SIGN}|(?:{_SCALE})s?(?!\w)"
# These two are slow to compile, and so are left until they are used.
_STATED_UNIT = rf"{WORDS.source('stated_unit')}[ :：]*((?:{_MONEY_UNIT})(?:/\w+)?)"
_HEADING_UNIT = (
    rf"(?:^|[(（\[,/ ])\s*(?:{WORDS.source('stated_unit')}[ :：]*)?({_MONEY_UNIT})(?:/[^)）]*)?\s*(?:[)）\]]|$)"
)
_NAME_FIRST = ("name", "question", "thing", "unknown", "variant", "detail", "category", "offer", "description", "code")
_NOT_IN_TEXT = ("picture", "link", "currency")
_LONGEST_TITLE = 60


def rows(blocks: list[Block], *, from_sheet: bool = False) -> Iterator[Block]:
    """The same blocks, with each table replaced by its rows."""
    reader = _TableReader(from_sheet)
    last_table_page = None
    for at, block in enumerate(blocks):
        if not block.grid:
            reader.unit = stated_unit(block.text) or reader.unit
            yield block
            continue
        notes = [" ".join(row) for row in block.grid if sum(map(bool, row)) <= 2]
        notes += [following.text for following in blocks[at + 1 : at + 2]]
        reader.unit = next(filter(None, map(stated_unit, notes)), reader.unit)
        width = max(map(len, block.grid))
        filled = [grids.Row(line, row + [""] * (width - len(row))) for line, row in enumerate(block.grid) if any(row)]
        # Only a table that runs on from the last page shares its header.
        runs_on = bool(block.page and last_table_page == block.page - 1 and width == len(reader.header))
        for table in grids.tables_in(filled, columns.meaning):
            reader.header, runs_on = reader.header if runs_on else [], False
            yield from reader.read(_one_product_per_row([row.cells for row in table]), replace(block, grid=[]))
        last_table_page = block.page


def row_text(cells: columns.Cells) -> str:
    (_, name), *rest = cells
    shown = ((columns.as_written(head), value) for head, value in rest if role_of(head) not in _NOT_IN_TEXT)
    return " – ".join(filter(None, [name, "; ".join(f"{head}: {value}" if head else value for head, value in shown)]))


def with_unit(heading: str, cell: str, unit: str = "") -> str:
    """Adds to a bare number the currency and the scale that its heading, or else its table, states."""
    unit = _heading_unit(heading)[1] or unit
    figure = cell.removesuffix(UNSURE) if cell.endswith(UNSURE) else cell
    if not unit or not (amount := AMOUNT.fullmatch(figure)) or amount["scale"]:
        return to_the_cent(cell)
    unit, slash, per = unit.partition("/")
    scale = re.match(rf"({_SCALE})s?(?: of)? ?|(?:x? ?1[.,]?|')?000s? ?", lower(unit))
    currency = currency_in(unit)
    if scale and (currency == "VND" or not (currency or unit.isascii() or unit[0] > "\u3400")):
        number = Decimal(str(cell.value)) if isinstance(cell, Cell) else value_of(amount)
        shown = format_amount(number * SCALES.get(scale[1], 1000), "VND", "vi")
    elif scale and not scale[1]:
        shown = format_amount(value_of(amount) * 1000, currency, "en")
    elif re.fullmatch(r"[A-Z]{0,2}[$£€¥]", unit):
        shown = unit + re.sub(r"(\.\d)$", r"\g<1>0", to_the_cent(figure))
    else:
        unit = unit.replace("s of ", " ")
        shown = f"{to_the_cent(figure)}{' ' * bool(re.match('[A-Za-zĐđ].', unit))}{unit}"
    return f"{shown}{slash}{per}{cell[len(figure) :]}"


class _TableReader:
    """Reads tables from the top, remembering the header and the unit that are in force."""

    def __init__(self, from_sheet: bool) -> None:
        self.from_sheet = from_sheet
        self.header: list[str] = []
        self.unit = ""

    def read(self, grid: Grid, like: Block) -> Iterator[Block]:
        above: list[str] = []
        for number, row in enumerate(grid):
            header = self.header
            if header and not above and _is_row_of_units(row):
                self.header = [f"{top} ({cell})" if cell else top for top, cell in zip(header, row, strict=True)]
            elif header and not above and number and _is_subheader(row, header):
                self.header = _with_subheader(header, row)
            elif text := _remark_in(row, header):
                is_title = len(text) <= _LONGEST_TITLE and len(row) > 1 and not re.search(r"[:：。]|\.$", text)
                yield replace(like, text=text, level=PLAIN if is_title else 0)
                self.unit, above = stated_unit(text) or self.unit, []
            elif _is_header(row, grid[number + 1 : number + 4], is_second=bool(header) or bool(above)):
                self.header, above = [" ".join(cell.split()) for cell in row], []
            else:
                above = _filled_down(row, above) if header else row
                for part in _split_row(above, has_header=bool(header)):
                    cells = self._cells(part)
                    yield Block(row_text(cells), like.page, cells=cells, hold=like.hold, url=like.url)

    def _cells(self, row: list[str]) -> list[tuple[str, str]]:
        header = self.header or [""] * len(row)
        if self.from_sheet and not all(header):
            header = _with_column_numbers(header, row)
        cells = []
        for head, cell, is_money in zip(header, row, _money_columns(tuple(header)), strict=True):
            if cell not in "-–—" and role_of(head) != "number":
                cell = from_serial(cell) if role_of(head) == "offer" and LIBRARY_WORDS.has("until", head) else cell
                priced = with_unit(head, cell, self.unit) if is_money else cell
                cells.append((_heading_unit(head)[0] if priced != cell else head, " ".join(priced.split())))
        cells = cells or [("", " ".join(filter(None, row)))]
        name = min(cells, key=_name_rank)
        return [name, *(cell for cell in cells if cell is not name)]


def _name_rank(cell: tuple[str, str]) -> tuple[bool, int]:
    head, value = cell
    role = role_of(head)
    rank = _NAME_FIRST.index(role) if role in _NAME_FIRST else len(_NAME_FIRST)
    return role != "name" and (_is_amount(value) or (len(value) > 120 and role != "question")), rank


@lru_cache(maxsize=256)
def _money_columns(header: tuple[str, ...]) -> list[bool]:
    """Those that name a price; or, where none does, columns such as S, M and L."""
    roles = list(map(role_of, header))
    if any(role in columns.PRICES for role in roles):
        return [
            role.endswith("price") or bool(_heading_unit(head)[1]) for role, head in zip(roles, header, strict=True)
        ]
    return [role in ("unknown", "cost") for role in roles]


@lru_cache(maxsize=1024)
def _heading_unit(heading: str) -> tuple[str, str]:
    """The heading less its unit of money, and that unit."""
    if not (own := re.search(_HEADING_UNIT, lower(heading))):
        return heading, ""
    return heading if "/" in own[0] or not own.start() else heading[: own.start()].strip(), heading[slice(*own.span(1))]


def _one_product_per_row(grid: Grid) -> Grid:
    """Transposes a comparison of plans, which has a plan in each column and their prices in a row."""
    is_wide = 1 < len(grid) < grids.HEAD * 2 and sum(map(bool, grid[0])) >= 2
    if not is_wide or any(role_of(cell) in columns.PRICES for cell in grid[0][1:]) or any(map(_is_amount, grid[0])):
        return grid
    if any(columns.is_plain_price(row[0]) and sum(map(_is_amount, row[1:])) >= 2 for row in grid[1:]):
        return [list(column) for column in zip(*grid, strict=True)]
    return grid


def _is_amount(cell: str) -> bool:
    return 0 < len(cell) <= 40 and any(map(str.isdigit, cell)) and parse_price(cell.removesuffix(UNSURE)) is not None


def _remark_in(row: list[str], header: list[str]) -> str:
    """The text of a row that is a title or a remark, and no part of the table."""
    filled = [cell for cell in row if cell]
    if len(filled) > 2:
        return ""
    if len(filled) == 2 and header and role_of(header[0]) == "number" and re.fullmatch(r"[IVX]+|[A-H]", row[0]):
        return filled[1]
    text = " ".join(filled)
    is_unit = stated_unit(text) and not any(map(_is_amount, filled)) and role_of(row[0]) not in ("name", "thing")
    return text if len(filled) == 1 or is_unit else ""


def _is_header(row: list[str], below: Grid, *, is_second: bool) -> bool:
    if not below or any(_is_amount(cell) and not re.fullmatch(r"20\d\d", cell) for cell in reversed(row)):
        return False
    known = sum(bool(columns.meaning(cell)) for cell in row)
    if is_second:
        return (known >= 2 and known * 2 > sum(map(bool, row))) or any(map(columns.is_plain_price, row[1:]))
    if known:
        return True
    has_figures = any(re.search(r"\d", cell) or len(cell) > _LONGEST_TITLE for cell in row)
    return not has_figures and sum(map(bool, row)) >= max(sum(map(bool, other)) for other in below) * 0.7


def _is_row_of_units(row: list[str]) -> bool:
    return not row[0] and any(re.fullmatch(rf"[(（]?(?:{_MONEY_UNIT})[)）]?", lower(cell)) for cell in row)


def _is_subheader(row: list[str], header: list[str]) -> bool:
    is_under_gap = any(cell and not top for top, cell in zip(header, row, strict=True))
    return row[0] in ("", header[0]) and is_under_gap and not any(map(_is_amount, row))


def _with_subheader(header: list[str], below: list[str]) -> list[str]:
    """A heading that is merged across several columns belongs to each."""
    joined, spanning = [], ""
    for top, cell in zip(header, below, strict=True):
        spanning = top or (spanning if cell else "")
        joined.append(top if top == cell else f"{spanning} {cell}".strip())
    return joined


def _filled_down(row: list[str], above: list[str]) -> list[str]:
    """Leading cells that are left empty, or merged down, repeat the row above."""
    first = next(at for at, cell in enumerate(row) if cell)
    return above[:first] + row[first:] if above and first <= 2 else row


def _split_row(row: list[str], *, has_header: bool) -> Iterator[list[str]]:
    """One row may hold several things: each on its own line of the cells, or in pairs of name and price."""
    filled = [cell for cell in row if cell]
    lines = [cell.split("\n") for cell in row]
    count = len(filled[0].split("\n"))
    if count > 1 and any(len(cell) == count and all(map(_is_amount, cell)) for cell in lines):
        yield from ([cell[at] if len(cell) == count else " ".join(cell) for cell in lines] for at in range(count))
    elif not has_header and len(filled) > 2 and list(map(_is_amount, filled)) == [False, True] * (len(filled) // 2):
        yield from (filled[at : at + 2] for at in range(0, len(filled), 2))
    else:
        yield row


def _with_column_numbers(header: list[str], row: list[str]) -> list[str]:
    """Numbers the columns that have no heading, so that the owner is asked. A lone value beside a name is public."""
    amounts = [at for at, cell in enumerate(row) if _is_amount(cell)]
    name = next((at for at, cell in enumerate(row) if cell and at not in amounts), 0)
    plain = {name}
    if not any(header):
        plain.update(range(len(row)) if sum(map(bool, row)) <= 2 else amounts[:1] if len(amounts) == 1 else ())
    return [head or ("" if at in plain else f"({at + 1})") for at, head in enumerate(header)]


def stated_unit(text: str) -> str:
    stated = WORDS.has("stated_unit", text[:500]) and re.search(_STATED_UNIT, lower(text[:500]))
    return text[stated.start(1) : stated.end(1)] if stated else ""
