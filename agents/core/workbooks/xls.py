"""Reads the workbooks of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from agents.core.cells import GENERAL, Cell, number_cell, shows_nothing
from agents.core.colours import WHITE, blends_in
from agents.core.workbooks.sheet import Merge, Sheet


def sheets(data: bytes) -> Iterator[Sheet]:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    invisible = {at for at, style in enumerate(book.xf_list) if _is_invisible(book, style)}
    for source in book.sheets():
        sheet = Sheet(source.name, is_hidden=bool(source.visibility))
        sheet.hidden_rows = {row for row, info in source.rowinfo_map.items() if info.hidden}
        sheet.hidden_columns = {column for column, info in source.colinfo_map.items() if info.hidden}
        sheet.merges = [Merge(top, bottom - 1, left) for top, bottom, left, _ in source.merged_cells]
        for row, cells in enumerate(source.get_rows()):
            for column, cell in enumerate(cells):
                if cell.value == "":
                    continue
                style = book.xf_list[cell.xf_index]
                if cell.xf_index in invisible:
                    sheet.invisible.add((row, column))
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    sheet.without_value += 1
                elif book.font_list[style.font_index].struck_out:
                    sheet.struck += 1
                elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    usual = "yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else GENERAL
                    number_format = _number_format(book, style) or usual
                    sheet.put(row, column, number_cell(cell.value, number_format, bool(book.datemode)))
                else:
                    sheet.put(row, column, cell.value if cell.ctype == xlrd.XL_CELL_TEXT else Cell(bool(cell.value)))
        yield sheet


def _number_format(book: Any, style: Any) -> str:
    return getattr(book.format_map.get(style.format_key), "format_str", None) or ""


def _is_invisible(book: Any, style: Any) -> bool:
    def colour(number: int) -> str:
        return bytes(book.colour_map.get(number) or ()).hex()

    fill = {0: WHITE, 1: colour(style.background.pattern_colour_index)}.get(style.background.fill_pattern)
    letters = colour(book.font_list[style.font_index].colour_index)
    return shows_nothing(_number_format(book, style)) or blends_in(letters, fill)
