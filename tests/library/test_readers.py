import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.locales import Problem
from agents.library.layout.boxes import Box
from agents.library.layout.page import blocks_of
from agents.library.readers import read
from agents.library.tables import rows as rows_of
from tests.library.pdfs import pdf

FILES = Path(__file__).with_name("files")


def rows(name, data=None):
    blocks = read(name, data.encode() if data else (FILES / name).read_bytes()).blocks
    return {block.cells[0][1]: dict(block.cells[1:]) for block in blocks if block.cells and not block.hold}


@pytest.mark.parametrize(
    ("name", "product", "heading", "price"),
    [
        *((name, "Kệ óc chó", "Giá", "2.650.000đ") for name in ("vi-wrap.pdf", "vi.csv", "vi.html", "vi.doc")),
        *((name, "黄铜台灯", "价格", "740元") for name in ("zh-wrap.pdf", "ze-plain.pdf", "zh.csv", "zh.docx")),
        ("en.xlsx", "Wool rug", "Price", "$320"),
        ("drinks.xls", "Trà đào", "Giá bán", "45.000đ"),  # a title, a unit of 1.000đ and row numbers
        ("rooms.xlsx", "Garden", "Price Weekend", "95 EUR"),  # a merged header, and the unit under the table
        ("catalogue.pdf", "Widget S44", "Price", "54.50 USD"),  # the table runs on to a second page
    ],
)
def test_a_price_stays_with_its_product_heading_and_unit(name, product, heading, price):
    assert rows(name)[product][heading] == price


def test_a_tables_unit_goes_on_its_prices_alone():
    table = "BẢNG GIÁ;;\nĐVT: nghìn đồng;;\nDịch vụ;Số buổi;Đơn giá\nTrị mụn;10;4.500\nGội đầu;1;150\n"
    assert rows("a.csv", table)["Trị mụn"] == {"Số buổi": "10", "Đơn giá": "4.500.000đ"}


def test_plans_in_columns_and_cells_pasted_from_a_spreadsheet():
    assert rows("a.md", "||Basic|Pro|\n|-|-|-|\n|Price|$9|$29|\n|Seats|1|5|")["Pro"] == {"Price": "$29", "Seats": "5"}
    assert rows("a.txt", "Our prices.\n\nName\tPrice\nMat\t$20\nBlock\t$8\n")["Block"] == {"Price": "$8"}


def test_a_scanned_page_is_named_and_the_rest_is_read():
    found = read("a.pdf", (FILES / "partly-scanned.pdf").read_bytes())
    assert found.scanned == [2]
    assert {"The Oak desk costs $410.", "Beard trim – $15"} <= {block.text for block in found.blocks}


def test_a_pdf_locked_only_against_editing_is_read():
    assert "410 dollars" in read("a.pdf", (FILES / "owner-lock.pdf").read_bytes()).blocks[0].text


def bomb():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(41):
            archive.writestr(f"word/{number}.xml", bytes(10 * 2**20))
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", (FILES / "scan.pdf").read_bytes, "no_text"),
        ("locked.pdf", (FILES / "locked.pdf").read_bytes, "locked"),
        ("cut.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
        ("cut.docx", lambda: (FILES / "zh.docx").read_bytes()[:900], "damaged"),
        ("blank.txt", lambda: b" \r\n", "empty"),
        ("blank.html", lambda: b"<html><script>let a</script></html>", "empty"),
        ("cut.png", lambda: b"\x89PNG", "damaged"),
        ("song.mp3", lambda: b"ID3", "unsupported"),
        ("large.txt", lambda: bytes(50 * 2**20 + 1), "too_large"),
        ("long.pdf", lambda: pdf([["a"]] * 2001), "too_many_pages"),
        ("long.md", lambda: b"word " * 2_000_000, "too_long"),
        ("bomb.docx", bomb, "unpacks_too_large"),
    ],
)
def test_a_refusal_names_the_file_and_its_cause(name, make, cause):
    with pytest.raises(Problem, match=name) as refusal:
        read(name, make())
    assert refusal.value.phrase.key.endswith(cause)


@given(st.lists(st.sampled_from([*"ab 1|-#*>\t\n\n$:[]()~", "|-|-|\n", "Price", "茶"]), min_size=1).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        assert all(block.text for block in read("a.md", text.encode()).blocks)
    except Problem as problem:
        assert problem.phrase.key.endswith("empty")


def test_a_row_of_units_under_the_header_prices_its_column():
    [block] = read("a.csv", b"Product,Weight,Price\n,,$\nOak desk,-,410").blocks
    assert block.cells == [("Product", "Oak desk"), ("Price", "$410")]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        *((name, "costs $89⁹⁹ in any colour. The oak desk costs $410¹ and") for name in ("raised.pdf", "raised.docx")),
        ("struck.pdf", "The oak desk costs $410."),
        ("vi-fonts.pdf", "Bàn gỗ sồi có giá 2.500.000đ"),
        ("zh-fonts.pdf", "橡木书桌售价1280元"),
        ("any-order.pptx", "Basic clean $60 per visit Deep clean $140 per visit"),
    ],
)
def test_figures_and_words_read_as_they_are_shown(name, shown):
    assert shown in " ".join(block.text for block in read(name, (FILES / name).read_bytes()).blocks)


def test_overprinted_bold_is_read_once():
    twice = pdf([["The desk costs $410."]]).replace(b"Tj ET", b"Tj 0.3 0 Td (The desk costs $410.) Tj ET")
    assert [block.text for block in read("a.pdf", twice).blocks] == ["The desk costs $410."]


boxes = st.builds(
    lambda text, left, top, size: Box(text, left, top, left + size * len(text) / 2, top + size),
    st.sampled_from(
        ["Tea", "$3", "12", "Price", "S", "L", "Pie ... 4.50", "with jam, cream", "茶38元", "30 35", "-", "Item"]
    ),
    st.sampled_from(range(0, 400, 50)),
    st.sampled_from(range(0, 120, 12)),
    st.sampled_from([8, 10, 16]),
)


@given(st.lists(boxes, max_size=25))
def test_any_layout_gives_blocks(boxes):
    assert all(block.text for block in rows_of(blocks_of(boxes, 1)))


def test_a_sales_last_day_is_read_where_its_format_was_lost():
    assert rows("a.csv", "Item,Price,Sale price,Sale ends\nMat,$20,$15,46502")["Mat"]["Sale ends"] == "2027-04-25"


def test_a_price_at_the_end_of_a_wrapped_description_belongs_to_the_name_above():
    lines = ["Garden Fizz", "gin and cucumber with", "elderflower and black", "pepper $13", "", "Sunset"]
    lines += ["rum + lime +", "sugar $10"]
    boxes = [
        Box(text, 0, 14 * at, 6 * len(text), 14 * at + 12 + 2 * text[0].isupper())
        for at, text in enumerate(lines)
        if text
    ]
    assert [block.cells[0][1] for block in rows_of(blocks_of(boxes, 1)) if block.cells] == ["Garden Fizz", "Sunset"]
