"""Splits CSV-like text into rows: which separator it uses, if any, and what a stray quote means."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\0"
_SAMPLE = 65_536  # characters from which the separator is told
_SENTENCE = re.compile(r"[.!?。！？，]\s*$|(?:\S+\s+){4}\S")

csv.field_size_limit(2**31 - 1)


def split(text: str, is_heading: Callable[[str], bool], *, typed: bool = False) -> Iterator[list[str]]:
    """The rows of `text`. In a file that was `typed`, not exported, a comma is more likely just a comma."""
    text = text.replace("\0", "")
    if text.startswith("```"):  # copied from a chat
        text = re.sub(r"(?m)^```\w*(?=\s*$)", "", text)
    if not text.strip(f"{_SEPARATORS} \r\n"):
        return iter(())
    if declared := re.match(r'"?sep=(.)"?[,;]*\r?\n', text):  # Excel's own hint
        return _rows("\n" + text[declared.end() :], declared[1])
    fits = {separator: _fit(text[:_SAMPLE], separator, is_heading, typed) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    return _rows(text, separator if any(fits[separator]) else _ONE_COLUMN)


def _rows(text: str, separator: str, *, keep_spaces: bool = False) -> Iterator[list[str]]:
    """A quote that does not close its cell is part of the text, and must not swallow the lines after it."""
    lines = io.StringIO(text, newline=None)
    while True:
        start = lines.tell()
        try:
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=not keep_spaces, strict=True):
                yield row
                start = lines.tell()
            return
        except csv.Error:
            lines.seek(start)
            yield _loose_cells(lines.readline().rstrip("\n"), separator)


def _loose_cells(line: str, separator: str) -> list[str]:
    """One badly quoted line. A cell that is wrapped in quotes is still one cell."""
    mark = re.escape(separator)
    cells = re.finditer(rf'(?:^|{mark})(?: *"([^"]*(?:"[^"]*"[^"]*){{0,20}}?)" *(?={mark}|$)|([^{mark}]*))', line)
    return [cell[2] if cell[1] is None else cell[1].replace('""', '"') for cell in cells]


def _fit(sample: str, separator: str, is_heading: Callable[[str], bool], typed: bool) -> tuple[bool, float, int]:
    """Whether a separator reveals a known heading, the share of rows that it splits evenly, and their width."""
    nothing = False, 0, 0
    rows = [row for row in islice(_rows(sample, separator), 200) if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return nothing
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    start = next(number for number, row in enumerate(rows) if len(row) == width)
    table = rows[start:]
    if any(len(row) > 1 and any(map(is_heading, row)) for row in rows[: start + 1]):
        return True, count / len(rows), width
    if sum(len(row) > 1 for row in table) < 0.8 * len(table) or (count == 1 and len(rows) > 1):
        return nothing
    in_prose = separator in ",;" and (typed or _mostly_spaced(sample, separator))
    under_heading = any(is_heading(row[0]) for row in rows[:start])
    if in_prose and (under_heading or count < len(table) - 1 or any(map(_SENTENCE.search, table[0]))):
        return nothing
    return False, count / len(rows), width


def _mostly_spaced(sample: str, separator: str) -> bool:
    """People put a space after a comma, and programs do not."""
    later_cells = [cell for row in islice(_rows(sample, separator, keep_spaces=True), 200) for cell in row[1:]]
    return sum(cell.startswith(" ") for cell in later_cells) > 0.6 * len(later_cells)
