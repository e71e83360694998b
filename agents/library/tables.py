"""Takes tables apart into rows, so that a price stays with its product, its column heading and the table's unit."""

import re
from collections.abc import Iterator
from dataclasses import replace

from agents.core.amounts import AMOUNT, SCALES, value_of
from agents.core.lexicon import lower
from agents.library.blocks import PLAIN, Block
from agents.library.words import WORDS

Grid = list[list[str]]
_SCALE = "|".join(sorted(SCALES, key=len, reverse=True))
_CURRENCY = "|".join(unit.pattern for unit in WORDS.concepts("currencies").values())
_MONEY_UNIT = rf"(?:(?:{_SCALE}|1[.,]?000)s? ?(?:of )?)?(?:{_CURRENCY})|(?:{_SCALE})s?(?!\w)"
_STATED_UNIT = re.compile(rf"{WORDS.source('unit')}[ :：]*((?:{_MONEY_UNIT})(?:/\w+)?)")
_HEADING_UNIT = re.compile(rf"[(（,/ ]\s*(?:{WORDS.source('unit')}[ :：]*)?({_MONEY_UNIT})(?:/[^)）]*)?\s*(?:[)）]|$)")
_NUMERIC = re.compile(rf"(?:\W{{0,3}}|{WORDS.source('currency_first')} ?)\d[\d.,/ -]*\D{{0,12}}", re.IGNORECASE)


def rows(blocks: list[Block]) -> Iterator[Block]:
    """The same blocks, with each table replaced by its rows."""
    header: list[str] = []
    unit = ""
    for at, block in enumerate(blocks):
        if not block.grid:
            unit = _stated_unit(block.text) or unit
            yield block
            continue
        grid = _upright([row for row in block.grid if any(row)])
        notes = [" ".join(row) for row in grid if sum(map(bool, row)) <= 2] + [b.text for b in blocks[at + 1 : at + 2]]
        unit = next(filter(None, map(_stated_unit, notes)), unit)
        # Only a table that runs on from the last page shares its header.
        runs_on = at and block.page != blocks[max(at - 2, 0)].page and grid and len(grid[0]) == len(header)
        header = header if runs_on else []
        above: list[str] = []
        for number, row in enumerate(grid):
            filled = [cell for cell in row if cell]
            text = " ".join(filled)
            stated = _stated_unit(text) if len(filled) <= 2 and not any(map(_is_number, filled)) else ""
            if header and not above and not row[0] and any(re.fullmatch(_MONEY_UNIT, lower(cell)) for cell in row):
                header = [f"{top} ({cell})" if cell else top for top, cell in zip(header, row, strict=True)]
            elif len(filled) == 1 or (stated and not WORDS.has("name_column", row[0])):
                is_title = len(text) <= 60 and len(row) > 1 and not re.search(r"[:：.。]", text)
                yield replace(block, text=text, grid=[], level=PLAIN if is_title else 0)
                unit, above = stated or unit, []
            elif header and not above and number and _is_subheader(row, header):
                header = [f"{top} {cell}".strip() for top, cell in zip(_spread(header, row), row, strict=True)]
            elif _is_header(row, header, grid[number + 1 : number + 4], first=not number):
                header, above = row, []
            else:
                above = _filled_down(row, above, header)
                cells = _cells(header or [""] * len(row), above, unit)
                yield replace(block, text=row_text(cells), grid=[], cells=cells)


def row_text(cells: list[tuple[str, str]]) -> str:
    (_, name), *rest = cells
    return " – ".join(filter(None, [name, "; ".join(f"{head}: {value}" if head else value for head, value in rest)]))


def _upright(grid: Grid) -> Grid:
    """A comparison of plans has one in each column, and their prices in a row."""
    sideways = len(grid) > 1 and len(grid[0]) > 2 and not any(WORDS.has("price", cell) for cell in grid[0][1:])
    if sideways and any(WORDS.is_all("price_row", row[0]) and all(map(_is_number, row[1:])) for row in grid[1:]):
        return [list(column) for column in zip(*grid, strict=True)]
    return grid


def _is_number(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def _is_header(row: list[str], header: list[str], below: Grid, *, first: bool) -> bool:
    known = sum(any(WORDS.has(kind, cell) for kind in ("price", "name_column")) for cell in row if len(cell) < 30)
    priced = any(_is_number(cell) and (WORDS.found("currencies", cell) or AMOUNT.fullmatch(cell)) for cell in row)
    if not below or priced:
        return False
    if header and not first:  # a second table on the same sheet
        return known >= 2
    widest = max(sum(map(bool, other)) for other in below)
    return bool(known) or sum(map(bool, row)) >= widest * 0.7


def _is_subheader(row: list[str], header: list[str]) -> bool:
    return not row[0] and not all(header) and not any(map(_is_number, row))


def _spread(header: list[str], below: list[str]) -> list[str]:
    """A heading merged across several columns belongs to each."""
    spread: list[str] = []
    for top, cell in zip(header, below, strict=True):
        spread.append(top or (spread[-1] if spread and cell else ""))
    return spread


def _filled_down(row: list[str], above: list[str], header: list[str]) -> list[str]:
    """Leading cells merged down several rows belong to each."""
    if not above or not header:
        return row
    first = next(at for at, cell in enumerate(row) if cell)
    return above[:first] + row[first:] if first <= 2 else row


def _cells(header: list[str], row: list[str], unit: str) -> list[tuple[str, str]]:
    priced = [WORDS.has("price", head) for head in header]
    if not any(priced):  # columns such as S, M and L
        priced = [not WORDS.has("count_column", head) for head in header]
    filled = (column for column in zip(header, row, priced, strict=True) if column[1])
    cells = [_with_unit(head, cell, unit if money else "") for head, cell, money in filled]
    cells = [cell for cell in cells if cell[1] not in "-–—" and not WORDS.is_all("row_number", cell[0])] or cells

    def unlike_a_name(cell: tuple[str, str]) -> tuple[bool, ...]:
        head, value = cell
        coded = WORDS.has("code_column", head)
        return _is_number(value), coded or not WORDS.has("name_column", head), coded or len(value) > 80

    name = min(cells, key=unlike_a_name)
    return [name, *(cell for cell in cells if cell is not name)]


def _with_unit(head: str, cell: str, unit: str) -> tuple[str, str]:
    amount = AMOUNT.fullmatch(cell)
    if not amount or amount["scale"]:
        return head, cell
    if own := _HEADING_UNIT.search(lower(head)):
        unit, head = head[own.start(1) : own.end(1)], head if "/" in own[0] else head[: own.start()].strip()
    elif not unit:
        return head, cell
    if thousands := re.match(r"1([.,]?)000 ?", unit):
        cell, unit = f"{value_of(amount) * 1000:,.0f}".replace(",", thousands[1]), unit[thousands.end() :]
    unit = unit.replace("s of ", " ")
    if WORDS.is_all("currency_first", unit) and not unit.isalpha():
        return head, f"{unit}{cell if '.' not in cell[-2:] else cell + '0'}"
    return head, f"{cell}{' ' * bool(re.match('[A-Za-zĐđ].', unit))}{unit}"


def _stated_unit(text: str) -> str:
    stated = _STATED_UNIT.search(lower(text))
    return text[stated.start(1) : stated.end(1)] if stated else ""
