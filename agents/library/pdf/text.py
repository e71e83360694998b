"""A PDF page's text as boxes, so that raised cents, mixed fonts and overprinting read as they look."""

import ctypes
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

from agents.core.text import raised
from agents.library.layout.boxes import Box

Area = tuple[float, float, float, float]  # left, bottom, right and top, as the PDF measures them
_BOLD = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_LOOKALIKES = str.maketrans({"\u2010": "-", "\u2011": "-", "\u2212": "-", "\xad": "-", "\x02": "-", "\ufffe": "-"})
_PRESENTATION = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")  # ligatures, and radicals that stand for characters
_RAISED_CENTS = re.compile(r"(^\d+|\d(?=\.))\.?([⁰¹²³⁴⁵⁶⁷⁸⁹]{2})$")  # of a price with no sign, or with its point
_ODD = re.compile(r"[<>[\\\]^`{}¯¬¤\ufffd]")
_ROW = 2**16  # a place on the page is one number, x * _ROW + y
_AROUND = [across * _ROW + up for across in (-1, 0, 1) for up in (-1, 0, 1)]
_COLUMN_GAP = 0.75  # of the letters' size


@dataclass
class _Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    turn: int  # quarter turns; -1 for a slant
    space: str  # before it: "", "typed", or "implied" by a gap
    is_hidden: bool = False


class PageText(NamedTuple):
    boxes: list[Box]  # those that run in the page's main direction
    aside: list[str]  # the text that runs in others, such as a watermark
    hidden: list[Box]


def text_of(text_page: Any, struck: list[Area], hidden: list[Area]) -> PageText:
    """What stands in the `struck` areas is left out."""
    found = list(_words(text_page.raw, struck, hidden))
    words = [word for word in found if not word.is_hidden]
    turns = Counter(word.turn for word in words if word.turn >= 0 for _ in word.text)
    main = max(turns, key=turns.__getitem__, default=0)
    aside = [" ".join(word.text for word in words if word.turn == turn) for turn in range(-1, 4) if turn != main]
    return PageText(
        _runs([word for word in words if word.turn == main]),
        list(filter(None, aside)),
        _runs([word for word in found if word.is_hidden]),
    )


def is_garbled(line: str) -> bool:
    odd = len(_ODD.findall(line))
    if not line.isprintable():
        odd += sum(not (letter.isprintable() or letter.isspace()) for letter in line)
    return odd > 2 and odd * 8 > len(line)


def _words(page: Any, struck: list[Area], hidden: list[Area]) -> Iterator[_Word]:
    area, space = pdfium.FS_RECTF(), ""
    word: _Word | None = None
    seen: dict[str, set[int]] = defaultdict(set)  # where each letter has been drawn
    height, hidden_areas = 0.0, np.array(hidden)
    for index in range(pdfium.FPDFText_CountChars(page)):
        letter = _letter(pdfium.FPDFText_GetUnicode(page, index))
        if letter.isspace():
            space = "implied" if pdfium.FPDFText_IsGenerated(page, index) and space != "typed" else "typed"
            continue
        pdfium.FPDFText_GetLooseCharBox(page, index, area)
        x, y = (area.left + area.right) / 2, (area.top + area.bottom) / 2
        place = int(x) * _ROW + int(y)
        is_ligature = word and not space and word.text[-1] == letter and letter in "ft"  # two letters in one place
        is_repeat = area.right - area.left > 3 and not seen[letter].isdisjoint([place + step for step in _AROUND])
        is_overprint = is_repeat and not is_ligature
        if not letter or is_overprint or (struck and any(a <= x <= c and b <= y <= d for a, b, c, d in struck)):
            continue
        seen[letter].add(place)
        last_height, height = height, area.top - area.bottom
        is_hidden = bool(hidden) and _is_within(page, index, hidden_areas)
        is_alike = word and (word.turn, word.is_hidden) == (0, is_hidden) and abs(height - last_height) < 0.1
        is_next = word and -word.size < area.left - word.right < word.size / 5 and abs(-y - word.baseline) < word.size
        if word and is_alike and is_next and not space:
            word.text, word.right = word.text + letter, area.right
        else:
            if word:
                yield word
            word = _word(page, index, letter, area, space)
            word.is_hidden = is_hidden
        space = ""
    if word:
        yield word


def _is_within(page: Any, index: int, areas: Any) -> bool:
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    pdfium.FPDFText_GetCharBox(page, index, left, right, bottom, top)
    centre = (left.value + right.value) / 2, (bottom.value + top.value) / 2
    return bool(((areas[:, :2] <= centre) & (centre <= areas[:, 2:])).all(axis=1).any())


@lru_cache(maxsize=4096)
def _letter(code: int) -> str:
    if 0xD800 <= code <= 0xF8FF or code > 0x10FFFF:  # half an emoji, or a font's own symbol
        return ""
    letter = chr(code).translate(_LOOKALIKES)
    return letter if letter.isprintable() or letter.isspace() else ""


def _word(page: Any, index: int, letter: str, area: Any, space: str) -> _Word:
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(page, index, x, y)
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(page, index, font, 128, None)
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    turn = round(angle / 90) % 4 if abs(angle - round(angle / 90) * 90) < 8 else -1
    left, right, baseline = [
        (area.left, area.right, -y.value),
        (area.bottom, area.top, x.value),
        (-area.right, -area.left, y.value),
        (-area.top, -area.bottom, -x.value),
    ][max(turn, 0)]
    size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    across = area.right - area.left if turn in (1, 3) else area.top - area.bottom
    size = size if across / 3 < size < across * 3 or not across else across
    return _Word(letter, left, right, baseline, size or 1, bool(_BOLD.search(font.value)), turn, space)


def _runs(words: list[_Word]) -> list[Box]:
    """Where a file types its spaces, a gap without one parts two cells, however narrow it is."""
    spaces = Counter(
        word.space for word, last in zip(words[1:], words, strict=False) if abs(word.baseline - last.baseline) < 1
    )
    types_spaces = spaces["typed"] > spaces["implied"] / 2
    runs: list[_Word] = []
    breaks = [True, *(bool(word.space) for word in words[1:]), True]
    single = {at for at, word in enumerate(words) if len(word.text) == 1 and breaks[at] and breaks[at + 1]}
    for at, word in enumerate(words):
        run = runs[-1] if runs else None
        size = max(run.size, word.size) if run else 0
        gap, rise = (word.left - run.right, run.baseline - word.baseline) if run else (0, 0)
        widest = size * (0.18 if types_spaces and word.space != "typed" else _COLUMN_GAP)
        is_tracked = word.space == "implied" and 0 < gap < size * 0.4 and {at - 1, at} <= single
        if run and is_tracked and abs(rise) < 1:  # letters that are set wide apart
            run.text, run.right = run.text + word.text, word.right
        elif run is None or not (-size / 2 < gap < widest and abs(rise) < size * 0.6):
            runs.append(word)
        elif word.size < run.size * 0.88 and rise > run.size * 0.15 and word.text.isdecimal():
            run.text, run.right = run.text + raised(word.text), word.right
        elif word.space and run.bold and not word.bold and len(run.text) > 3 and not run.text.endswith(":"):
            runs.append(word)  # a name, and then its description
        else:
            is_spaced = (
                gap > size * 0.18
                or word.space == "typed"
                or (bool(word.space) and word.text.isascii() and run.text[-1].isascii())
            )
            if word.size > run.size and len(run.text) == 1:  # after a small currency sign
                run.size, run.baseline = word.size, word.baseline
            run.text, run.right = run.text + " " * is_spaced + word.text, word.right
    return [
        Box(
            _plain(run.text),
            run.left,
            run.baseline - run.size * 0.8,
            run.right,
            run.baseline + run.size * 0.2,
            run.bold,
        )
        for run in runs
    ]


def _plain(text: str) -> str:
    text = _PRESENTATION.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    text = _RAISED_CENTS.sub(lambda cents: f"{cents[1]}.{unicodedata.normalize('NFKC', cents[2])}", text)
    is_letter_spaced = re.fullmatch(r"(?:[^\W\d] ){3,}[^\W\d]", text)
    return unicodedata.normalize("NFC", text.replace(" ", "") if is_letter_spaced else text)
