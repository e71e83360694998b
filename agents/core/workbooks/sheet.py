"""One sheet's cells by position, and how they become a grid of what its author shows."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from agents.core.grids import Row
from agents.core.locales import Phrase, phrase

MAX_CELLS = 10_000_000
_FAR_ROWS, _FAR_COLUMNS = 1000, 50  # empty ones, past which a few cells are strays
_FEW = 5


class TooManyCellsError(Exception):
    pass


class Merge(NamedTuple):
    top: int
    bottom: int
    left: int


@dataclass
class Sheet:
    """Rows and columns count from 0."""

    name: str
    is_hidden: bool = False
    cells: dict[int, dict[int, str]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    invisible: set[tuple[int, int]] = field(default_factory=set)  # cells in the colour of their background
    merges: list[Merge] = field(default_factory=list)
    without_value: int = 0  # formulas that were never worked out, or that ended in an error
    struck: int = 0  # cells that are crossed out
    count: int = 0

    def put(self, row: int, column: int, cell: str) -> None:
        if type(cell) is str:
            cell = unicodedata.normalize("NFC", cell).replace("\0", "").replace("\r\n", "\n").strip()
        if cell:
            self.cells.setdefault(row, {})[column] = cell
            self.count += 1
            if self.count > MAX_CELLS:
                raise TooManyCellsError


class Grid(NamedTuple):
    sheet: str
    rows: list[Row]
    hidden: list[list[list[str]]]  # what its author hid, as tables, for the owner's eyes
    left_out: list[Phrase]


def grid_of(sheet: Sheet) -> Grid:
    invisible = _take_invisible(sheet)
    _fill_merges(sheet)
    rows = _without_strays(sheet.cells, _FAR_ROWS, {row: len(cells) for row, cells in sheet.cells.items()})
    filled: dict[int, int] = {}
    for row in rows:
        for column in sheet.cells[row]:
            filled[column] = filled.get(column, 0) + 1
    columns = _without_strays(filled, _FAR_COLUMNS, filled)
    if len(rows) * len(columns) > MAX_CELLS:
        raise TooManyCellsError

    def texts(rows: Iterable[int], columns: list[int]) -> list[list[str]]:
        return [[sheet.cells[row].get(column, "") for column in columns] for row in rows]

    if sheet.is_hidden:
        return Grid(
            sheet.name, [], [texts(rows, columns)], [phrase("tables.hidden_sheet", sheet=sheet.name)] if rows else []
        )
    shown_rows = [row for row in rows if row not in sheet.hidden_rows]
    shown_columns = [column for column in columns if column not in sheet.hidden_columns]
    header = max(shown_rows[:10], key=lambda row: len(sheet.cells[row]), default=0)
    hidden = [[[text] for text in invisible]] if invisible else []
    if hidden_rows := [row for row in rows if row in sheet.hidden_rows]:
        hidden.append(texts([header] * bool(shown_rows) + hidden_rows, columns))
    if hidden_columns := [column for column in columns if column in sheet.hidden_columns]:
        hidden.append(texts((row for row in shown_rows if row >= header), shown_columns[:1] + hidden_columns))
    counts = {
        "hidden_rows": len(hidden_rows),
        "hidden_columns": len(hidden_columns),
        "invisible": len(invisible),
        "formulas": sheet.without_value,
        "struck": sheet.struck,
        "strays": sum(map(len, sheet.cells.values())) - sum(filled[column] for column in columns),
    }
    left_out = [phrase(f"tables.{cause}", sheet=sheet.name, count=count) for cause, count in counts.items() if count]
    # One empty column stays where any stood, as it may part two tables.
    spaced = shown_columns[:1]
    for last, column in pairwise(shown_columns):
        spaced += [-1, column] if column > last + 1 and last + 1 not in filled else [column]
    grid = [Row(row + 1, cells) for row, cells in zip(shown_rows, texts(shown_rows, spaced), strict=True) if any(cells)]
    return Grid(sheet.name, grid, hidden, left_out)


def _take_invisible(sheet: Sheet) -> list[str]:
    """Removes the cells that cannot be seen, and returns each with the first cell of its row."""
    taken = []
    for row, column in sorted(sheet.invisible) if not sheet.is_hidden else ():
        if cell := sheet.cells.get(row, {}).pop(column, ""):
            taken.append(" – ".join([*list(sheet.cells[row].values())[:1], cell]))
    return taken


def _fill_merges(sheet: Sheet) -> None:
    """A cell that is merged down several rows belongs to each."""
    last = max(sheet.cells, default=0)
    room = MAX_CELLS
    for top, bottom, left in sheet.merges:
        if cell := sheet.cells.get(top, {}).get(left):
            covered = range(top + 1, min(bottom, last) + 1)
            if (room := room - len(covered)) < 0:
                raise TooManyCellsError
            for row in filter(sheet.cells.__contains__, covered):
                sheet.cells[row][left] = cell


def _without_strays(places: Iterable[int], far: int, counts: dict[int, int]) -> list[int]:
    """The rows or columns in order, less a few cells that stand far beyond the rest."""
    kept = sorted(places)
    beyond = 0
    for at in range(len(kept) - 1, 0, -1):
        if (beyond := beyond + counts[kept[at]]) > _FEW:
            break
        if kept[at] - kept[at - 1] > far:
            del kept[at:]
    return kept
