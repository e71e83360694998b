"""Finds a PDF page's hidden text by drawing the page: text is hidden where the page is blank.

That covers text in the colour of its background, transparent text, and text that is covered or off the page. The
invisible text that OCR lays over a scan is kept, as the scan shows through there.
"""

import ctypes
from math import ceil
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfBitmap

from agents.core.colours import LEAST_CONTRAST
from agents.core.text import words_of
from agents.library.pdf.text import Area

_FEWEST_PIXELS, _MOST_PIXELS = 850, 3000  # of the longer side; between these, one to a point
_TINY = 1.5  # points
_LARGE = 16  # pixels
_SMALLEST_PATCH = 5  # pixels each way, so that a lone stroke such as "1" has some background beside it


def hidden_areas(page: Any, text_page: Any) -> list[Area]:
    if not (areas := [text_page.get_rect(at) for at in range(text_page.count_rects())]):
        return []
    side = max(*page.get_size(), 1)
    bitmap = page.render(scale=min(max(side, _FEWEST_PIXELS), _MOST_PIXELS) / side, may_draw_forms=False)
    pixels, position = bitmap.to_numpy(), bitmap.get_posconv(page)

    def is_hidden(area: Area) -> bool:
        left, bottom, right, top = area
        if min(right - left, top - bottom) < _TINY and len(words_of(text_page.get_text_bounded(*area))) > 2:
            return True
        across, down = map(sorted, zip(position.to_bitmap(left, top), position.to_bitmap(right, bottom), strict=True))
        if not _is_blank(pixels[_inner(*down), _inner(*across)]):
            return False
        return bool(text_page.get_text_bounded(*area).strip()) and not _lacks_font(page, text_page, area)

    return list(filter(is_hidden, areas))


def _inner(start: int, end: int) -> slice:
    """A large area loses its edges, where a neighbour's letters may reach in, and a very small one is widened."""
    margin = -1 if end - start > _LARGE else max(ceil((_SMALLEST_PATCH - (end - start)) / 2), 0)
    return slice(max(start - margin, 0), max(end + margin, 0))


def _is_blank(patch: Any) -> bool:
    return not patch.size or all(np.ptp(patch[..., channel]) < LEAST_CONTRAST for channel in range(3))


def _lacks_font(page: Any, text_page: Any, area: Area) -> bool:
    """Whether text that is meant to be seen draws nothing even by itself, as this computer has no font for it."""
    index = text_page.get_index((area[0] + area[2]) / 2, (area[1] + area[3]) / 2, 10, 10)
    if index is None or not (text := pdfium.FPDFText_GetTextObject(text_page, index)):
        return False
    red, green, blue, opacity = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFPageObj_GetFillColor(text, red, green, blue, opacity)
    if not opacity.value or pdfium.FPDFTextObj_GetTextRenderMode(text) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        return False
    alone = pdfium.FPDFTextObj_GetRenderedBitmap(page.pdf, page, text, 1)
    return not alone or not PdfBitmap.from_raw(alone).to_numpy()[..., 3].any()
