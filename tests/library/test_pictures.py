import io
import shutil
import socket
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from agents.core.locales import Problem
from agents.library import pictures, tesseract
from agents.library.blocks import Block
from agents.library.layout.boxes import Box
from agents.library.layout.page import blocks_of
from agents.library.readers import read
from agents.profile.finding.rows import products_in_file

pytest.importorskip("rapidocr")
VIETNAMESE = Path(__file__).with_name("files") / "trasua-menu-photo.jpg"
MENU = {"Flat white": "$4.20", "Lemon tart": "$5.50", "Toasted sandwich": "$8.90", "Mint tea": "$3.10"}


def photo(menu, angle=0, kind="PNG"):
    picture = Image.new("RGB", (640, 300), "ivory")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(28)
    for row, (name, price) in enumerate(menu.items()):
        draw.text((40, 40 + 55 * row), name, "black", font)
        draw.text((500, 40 + 55 * row), price, "black", font)
    picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="grey").save(out := io.BytesIO(), kind)
    return out.getvalue()


def refusal(name, data):
    with pytest.raises(Problem, match=name) as caught:
        read(name, data)
    return caught.value.phrase.key.rpartition(".")[2]


@pytest.mark.parametrize(("name", "angle", "kind"), [("a.jpg", 6, "JPEG"), ("a.png", 92, "PNG"), ("a.pdf", 180, "PDF")])
def test_a_turned_or_slanted_price_list_is_read_with_no_network(name, angle, kind, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The reader went to the network"))
    found, _ = products_in_file(name, photo(MENU, angle, kind))
    assert {one.name: one.price.figure for one in found} == MENU


def test_an_iphones_picture():
    pytest.importorskip("pi_heif")
    found, _ = products_in_file("a.HEIC", VIETNAMESE.with_name("menu.heic").read_bytes())
    assert {one.name: one.price.figure for one in found} == MENU


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract with Vietnamese")
def test_vietnamese_keeps_its_accents_and_narrow_columns_stay_apart():
    found = {one.title: one.price.amount for one in products_in_file("a.jpg", VIETNAMESE.read_bytes())[0]}
    assert {
        "Trà sữa trân châu đường đen (L)": 45000,
        "Trà sữa dâu (M)": 35000,
        "Pudding trứng": 7000,
    }.items() <= found.items()
    assert len(found) == 26


def test_without_tesseract_vietnamese_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr(tesseract.shutil, "which", lambda *_, **__: None)
    top = Image.open(VIETNAMESE).crop((0, 0, 700, 300))
    top.save(out := io.BytesIO(), "PNG")
    assert refusal("a.png", out.getvalue()) == "no_tesseract"


def test_a_picture_with_no_text_and_a_computer_with_no_reader(monkeypatch):
    assert refusal("a.png", photo({})) == "no_text"
    pictures._ocr.cache_clear()
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    assert refusal("a.png", photo(MENU)) == "no_ocr"


def test_an_unsure_figure_is_marked_on_its_product_alone(monkeypatch):
    boxes = [
        Box("Tea", 0, 0, 30, 10),
        Box("$3", 90, 0, 99, 10, unsure=True),
        Box("Pie", 0, 20, 30, 30),
        Box("$4", 90, 20, 99, 30),
    ]
    monkeypatch.setattr(pictures, "read_picture", lambda *_: ([Block("Menu", level=1), *blocks_of(boxes, None)], 0))
    assert [(one.price.figure, one.unsure) for one in products_in_file("a.png", photo({}))[0]] == [
        ("$3", True),
        ("$4", False),
    ]
