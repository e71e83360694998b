"""Reads the text of a photo or a scan, on this machine. What cannot be read is refused, never stored garbled."""

import io
import math
import re
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from agents.core.language import detect, identify
from agents.core.locales import Problem
from agents.core.prices import parse_price
from agents.core.text import CHINESE
from agents.library import tesseract
from agents.library.blocks import Block
from agents.library.layout.boxes import Box
from agents.library.layout.page import blocks_of

MAX_PIXELS = 110_000_000
_SIDE = 2000  # pixels: a larger picture is no better read
_LEGIBLE = 0.8  # the reader's confidence in a run of text
_SURE = 0.9  # and in a price
_UPRIGHT = 0.9  # and, on average, in a picture that is the right way up
_CELL_GAP = 0.5  # of a run's height
_FEWEST_LETTERS = 8
_UNSUPPORTED = ("ko", "th", "ru", "uk", "ar", "he", "el", "hi")
_ocr_lock = threading.Lock()


class _Run(NamedTuple):
    text: str
    corners: Any  # four points, clockwise from the top left
    confidence: float


def open_picture(name: str, data: bytes) -> Image.Image:
    if data[4:8] == b"ftyp":
        try:
            from pi_heif import register_heif_opener
        except ImportError:
            raise Problem("library.refused.no_heic", name=name) from None
        register_heif_opener()
    try:
        picture = Image.open(io.BytesIO(data), formats=None if data[4:8] == b"ftyp" else ["JPEG", "PNG", "WEBP"])
        if picture.width * picture.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        picture.thumbnail((_SIDE, _SIDE * 2) if picture.height > picture.width * 2 else (_SIDE, _SIDE))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise Problem("library.refused.too_many_pixels", name=name, limit=MAX_PIXELS // 10**6) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Problem("core.tables.damaged", name=name) from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)


def read_picture(name: str, picture: Image.Image, page: int | None = None) -> tuple[list[Block], int]:
    """Its blocks, and how many runs of text were left out as illegible."""
    picture, runs = _upright(name, picture.convert("RGB"))
    runs = [part for run in runs for part in _split_at_gaps(name, picture, run)]
    is_vietnamese = detect(" ".join(run.text for run in runs)) == "vi"
    legible = [run for run in runs if run.confidence >= (0.5 if is_vietnamese or parse_price(run.text) else _LEGIBLE)]
    letters, all_letters = (sum(len(run.text.encode()) for run in some) for some in (legible, runs))
    if all_letters < _FEWEST_LETTERS:
        raise Problem("library.refused.no_text", name=name)
    if letters < all_letters * 0.6 or identify(" ".join(run.text for run in legible)) in _UNSUPPORTED:
        raise Problem("library.refused.illegible", name=name)
    boxes = _straightened(legible)
    if is_vietnamese:
        boxes = _with_accents(name, boxes, [_cut_out(picture, run) for run in legible])
    illegible = sum(len(run.text) > 3 for run in runs) - sum(len(run.text) > 3 for run in legible)
    return blocks_of(boxes, page), illegible + sum(not box.text for box in boxes)


def _upright(name: str, picture: Image.Image) -> tuple[Image.Image, list[_Run]]:
    """Turns the picture if its runs of text are tall, or if they are read with more confidence upside down."""
    runs = _runs(name, picture)
    if sum(len(run.text) for run in runs if _height(run) > _width(run) * 1.5) * 2 > sum(len(run.text) for run in runs):
        picture = picture.transpose(Image.Transpose.ROTATE_90)
        runs = _runs(name, picture)
    if runs and _confidence(runs) < _UPRIGHT:
        turned = picture.transpose(Image.Transpose.ROTATE_180)
        if _confidence(other := _runs(name, turned)) > _confidence(runs):
            return turned, other
    return picture, runs


def _split_at_gaps(name: str, picture: Image.Image, run: _Run) -> list[_Run]:
    """The reader takes narrow columns for one run, and 30 and 35 for 3035. So a run is parted at its wide gaps."""
    strip = _cut_out(picture, run)
    middle = np.asarray(ImageOps.autocontrast(strip.convert("L")), float)[strip.height // 5 : -strip.height // 5]
    inked = np.flatnonzero(np.abs(middle - np.median(middle)).max(axis=0) > 80)
    words = len(re.sub(r"[\d .,]{3,}$|^[A-Z ]{2,6}$", "", run.text)) - 1  # among these, a gap is just a space
    is_among_words = inked[:-1] < strip.width * words / len(run.text)
    gaps = np.flatnonzero(np.diff(inked) > strip.height * _CELL_GAP * (1 + 1.5 * is_among_words))
    if not len(gaps) or (CHINESE.search(run.text) and not re.search(r"\d", run.text)):
        return [run]
    margin = strip.height // 5
    parts = []
    for left, right in zip(inked[[0, *(gaps + 1)]] - margin, inked[[*gaps, -1]] + margin, strict=True):
        left, right = max(left, 0), min(right, strip.width)
        a, b, c, d = run.corners
        start, end = left / strip.width, right / strip.width
        corners = np.array([a + (b - a) * start, a + (b - a) * end, d + (c - d) * end, d + (c - d) * start])
        read = _runs(name, strip.crop((left, 0, right, strip.height)), is_one_run=True)
        parts += [part._replace(corners=corners) for part in read]
    is_whole = sum(len(part.text.replace(" ", "")) for part in parts) >= len(run.text.replace(" ", ""))
    return parts if is_whole and all(part.confidence > 0.5 for part in parts) else [run]


def _runs(name: str, picture: Image.Image, *, is_one_run: bool = False) -> list[_Run]:
    with _ocr_lock:
        try:
            found = _ocr()(picture, use_det=not is_one_run)
        except (ImportError, OSError):
            raise Problem("library.refused.no_ocr", name=name) from None
    texts = getattr(found, "txts", None) or ()
    runs = (
        _Run(text.strip(), None if is_one_run else found.boxes[at], found.scores[at]) for at, text in enumerate(texts)
    )
    return [run for run in runs if run.text]


@cache
def _ocr() -> Any:
    import rapidocr

    # Given its files by their paths, the library never looks for them on the web.
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.max_side_len": _SIDE * 2,
            "Global.log_level": "critical",
        }
    )


def _confidence(runs: list[_Run]) -> float:
    return sum(run.confidence * len(run.text) for run in runs) / max(sum(len(run.text) for run in runs), 1)


def _width(run: _Run) -> float:
    return math.dist(run.corners[0], run.corners[1])


def _height(run: _Run) -> float:
    return math.dist(run.corners[0], run.corners[3])


def _straightened(runs: list[_Run]) -> list[Box]:
    """Turned back by the slant of the longest runs, so that a name and its far price stand on one line."""
    longest = sorted(runs, key=_width, reverse=True)[: max(len(runs) // 3, 3)]
    slant = median(math.atan2(*(run.corners[1] - run.corners[0])[::-1]) for run in longest)
    turn = np.array([[math.cos(slant), -math.sin(slant)], [math.sin(slant), math.cos(slant)]])
    usual = median(map(_height, runs))
    boxes = []
    for run in runs:
        x, y = run.corners.mean(axis=0) @ turn
        # A run's height varies with its letters' tails, so only a clear difference counts as another size.
        height = usual if 0.75 < _height(run) / usual < 1.3 else _height(run)
        across, up = _width(run) / 2 - height / 8, height * 0.4
        boxes.append(Box(run.text, x - across, y - up, x + across, y + up, unsure=run.confidence < _SURE))
    return boxes


def _cut_out(picture: Image.Image, run: _Run) -> Image.Image:
    quad = [float(value) for corner in (0, 3, 2, 1) for value in run.corners[corner]]
    size = max(round(_width(run) * tesseract.HEIGHT / _height(run)), 1), tesseract.HEIGHT
    return picture.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)


def _with_accents(name: str, boxes: list[Box], pictures: list[Image.Image]) -> list[Box]:
    """The first reader drops most Vietnamese accents, but is the better at digits. So words come from Tesseract."""
    worded = [at for at, box in enumerate(boxes) if not re.fullmatch(r"[\d\W]+(?i:k|đ|d|vn[dđ])?\W*", box.text)]
    read = dict(zip(worded, tesseract.read_lines(name, [pictures[at] for at in worded]), strict=True))
    merged = []
    for at, box in enumerate(boxes):
        text = read.get(at, box.text)
        own, theirs = re.findall(r"\d+", box.text), re.findall(r"\d+", text)
        if own != theirs and (price := re.search(r" ?[+(]?\d[\d., ]*(?i:k|đ|d)?\)?$", box.text)):
            words = text.split()[: len(box.text[: price.start()].split())]
            text = f"{' '.join(words)} {price[0].strip()}".strip()
            theirs = re.findall(r"\d+", text)
        merged.append(replace(box, text=text, unsure=own != theirs or (box.unsure and at not in read)))
    return merged
