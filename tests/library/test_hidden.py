"""The files in files/hidden were saved by LibreOffice. SECRETs cannot be seen in them, and SHOWNs are white on dark."""

import gzip
import re
from pathlib import Path

import pytest

from agents.core.tables import read_tables
from agents.library.readers import read
from tests.library.pdfs import pdf

FILES = Path(__file__).with_name("files") / "hidden"


def texts(name, data=None):
    """What is in use, and what is held back."""
    blocks = read(name, data or (FILES / name).read_bytes()).blocks
    return [" ".join(block.text for block in blocks if bool(block.hold) == held) for held in (False, True)]


def numbers(word, text):
    return "".join(sorted(re.findall(rf"{word}(\d)", text)))


@pytest.mark.parametrize(
    ("name", "secrets", "shown"),
    [
        *((f"white.{suffix}", "1234", "123") for suffix in ("docx", "doc", "rtf", "odt")),
        ("white.pdf", "2", "123"),
        ("slides.pptx", "12345", "123"),
        ("slides.odp", "12345", "123"),
        ("sheet.xlsx", "12", "1"),
        ("sheet.xls", "12", "1"),
        ("sheet.ods", "1", "1"),
    ],
)
def test_what_cannot_be_seen_is_held_back_and_light_text_on_dark_is_not(name, secrets, shown):
    in_use, held = texts(name)
    assert not re.search("SECRET|COMMENT", in_use)
    assert (numbers("SECRET", held), numbers("SHOWN", in_use)) == (secrets, shown)
    assert re.search(r"desk (costs|– Price:) \$410", in_use)


def test_a_hidden_slide_of_an_old_presentation_is_held_back():
    in_use, held = texts("slides.ppt", gzip.decompress((FILES / "slides.ppt.gz").read_bytes()))
    assert held == "SECRET4 is on a hidden slide. SECRET5 giá gốc"
    assert "$410" in in_use
    assert not re.search("SECRET[45]", in_use)


@pytest.mark.parametrize("name", ["stamp.doc", "stamp.rtf", "stamp.odt"])
def test_confidential_in_a_header_covers_the_document(name):
    in_use, held = texts(name)
    assert (in_use, "$410" in held) == ("", True)


@pytest.mark.parametrize(
    "drawn",
    [
        b"BT /F 10 Tf 1 g 60 700 Td (We pay only 77) Tj ET",
        b"BT /F 10 Tf 3 Tr 60 700 Td (We pay only 77) Tj ET",
        b"BT /F 1 Tf 60 700 Td (We pay only 77) Tj ET",
        b"BT /F 10 Tf 700 700 Td (We pay only 77) Tj ET",
        b"BT /F 10 Tf 60 700 Td (We pay only 77) Tj ET 50 690 200 30 re f",
    ],
    ids=["white", "invisible", "tiny", "off the page", "blacked out"],
)
def test_a_pdfs_text_is_held_back_where_the_page_shows_none(drawn):
    data = pdf([["The oak desk is made by hand in our own workshop."]]).replace(b"Tj ET", b"Tj ET " + drawn)
    assert texts("a.pdf", data) == ["The oak desk is made by hand in our own workshop.", "We pay only 77"]


def test_invisible_cells_are_named_as_left_out():
    [cause] = read_tables("sheet.xlsx", (FILES / "sheet.xlsx").read_bytes()).left_out
    assert cause.key == "tables.invisible"
