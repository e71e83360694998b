"""Joins the runs of text between a page's tags into lines, as they would be shown."""

import re
import unicodedata
from typing import NamedTuple

from agents.core.prices import WORDS as PRICE_WORDS
from agents.core.prices import currency_in
from agents.library.web.layout import PLAIN, Box, Line
from agents.library.web.short_texts import without_icons, word_count

SEAM = "\x1f"  # marks where two inline elements meet, as CSS may put a gap there
_GAP_AT_SEAM = re.compile(r"(?<=[^\W\d]{2}|.[):])\x1f+(?=[\d$£€¥])|(?<=[a-zà-ỹ\d.)])\x1f+(?=[A-ZĐ$£€¥])")
_INVISIBLE = re.compile("[\x1f\xad\u200b\u200e\u200f\u2060\ufeff]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Inherited(NamedTuple):
    """What a text inherits from the elements around it."""

    box: Box
    level: int = PLAIN
    link: str = ""
    is_control: bool = False
    is_item: bool = False
    zone: str = ""
    hints: frozenset[str] = frozenset()
    in_paragraph: bool = False  # there, only an element with a class such as "name" or "price" begins a line
    in_price: bool = False  # there, no inline element begins a line


class LineWriter:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self._runs: list[tuple[str, Inherited]] = []  # of the line being written

    def write(self, text: str, style: Inherited) -> None:
        self._runs.append((text, style))

    def append(self, text: str) -> None:
        """Add to the last run of text, if the line has one."""
        if self._runs:
            self._runs[-1] = self._runs[-1][0] + text, self._runs[-1][1]

    def write_raised(self, text: str) -> bool:
        """Write a superscript as a price's cents or a footnote's number. Returns False if it is neither."""
        before = "".join(run for run, _ in self._runs[-3:]).replace(SEAM, "").rstrip()
        if not before and self.lines and re.fullmatch(r"\D{0,3}\d+\.?", self.lines[-1].text):
            if is_cents := bool(re.fullmatch(r"[.,]?\d\d", text)):
                self.lines[-1].text = f"{self.lines[-1].text.rstrip('.')}.{text[-2:]}"
            return is_cents
        if not (text.isdecimal() and before[-1:].isalnum()):
            return False
        is_cents = len(text) == 2 and before[-1].isdigit() and not re.search(r"[.,]\d\d$", before)
        self._runs[-1] = self._runs[-1][0].rstrip(), self._runs[-1][1]
        self.append(f".{text}" if is_cents else text.translate(_RAISED))
        return True

    def end_line(self) -> None:
        runs, self._runs = self._runs, []
        if not runs or not (text := clean_text("".join(run for run, _ in runs))):
            return
        worded = [(run, style) for run, style in runs if re.search(r"[^\W_]", run)] or runs
        line = _line(text, len(self.lines), worded)
        if self.lines and (joined := _as_one_price(self.lines[-1], line) or _as_one_name(self.lines[-1], line)):
            self.lines[-1].text = joined
        else:
            self.lines.append(line)


def clean_text(text: str) -> str:
    if SEAM in text:
        text = _GAP_AT_SEAM.sub(" ", text)
    return without_icons(unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split())))


def _line(text: str, at: int, runs: list[tuple[str, Inherited]]) -> Line:
    first = runs[0][1]
    lead = next((runs[:n] for n, (_, style) in enumerate(runs) if style.level > first.level), [])
    return Line(
        text,
        at,
        first.box,
        level=max(style.level for _, style in runs),
        lead=clean_text(" ".join(run for run, _ in lead)),
        link=first.link,
        is_control=all(style.is_control for _, style in runs),
        is_item=first.is_item,
        zone=first.zone,
        hints=first.hints | (runs[-1][1].hints & {"price"}),
    )


def _as_one_name(last: Line, line: Line) -> str:
    """The two lines joined, if they are one heading or name broken by <br>; else ""."""
    if last.box is not line.box or last.level != line.level or re.search(r"\d", last.text):
        return ""
    is_heading = (
        last.level <= 6
        and word_count(last.text) <= 3
        and word_count(line.text) <= 5
        and not re.search(r"\d", line.text)
    )
    runs_on = last.text.endswith((" +", " &", " with", " and")) or line.text.startswith(("and ", "& "))
    return f"{last.text} {line.text}" if is_heading or runs_on else ""


def _as_one_price(last: Line, line: Line) -> str:
    """The two lines joined, if they are pieces of one price ("From", "$", "29", "/month"); else ""."""
    before, text = last.text, line.text
    if max(len(before), len(text)) > 24 or line.box.tag in ("td", "th") or abs(last.box.depth - line.box.depth) > 2:
        return ""
    if not re.search(r"\d", before):
        sign = before.split()[-1]
        if text[0].isdigit() and len(sign) <= 3 and currency_in(sign):
            return before + text
        return f"{before} {text}" if re.match(r"\D{0,4}\d|\W$", text) and PRICE_WORDS.is_all("from", before) else ""
    if before[-1].isdigit() and re.match(r"[.,]\d\d", text):
        return before + text
    is_sign = len(text) <= 3 and before[-1].isdigit() and currency_in(text) and not currency_in(before)
    is_unit = re.match(r"/ ?\w", text) or PRICE_WORDS.opens("per", text) or PRICE_WORDS.is_all("upwards", text)
    return f"{before} {text}" if is_sign or (is_unit and not re.search(r"\d{3}|[$£€]", text)) else ""
