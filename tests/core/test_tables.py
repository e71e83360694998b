import csv
import io
import json
import unicodedata
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core import sheets
from agents.core.cells import Cell, from_json, number_cell, to_json
from agents.core.locales import Problem
from agents.core.tables import read_tables, write_table
from agents.core.workbooks import sheet

HEADER = ["id", "date", "message"]
ROWS = [
    ["1", "2027-03-01", "Good, but slow; very slow"],
    ["2", "2027-03-02", 'Two lines\nand a 12" pizza'],
    ["3", "", "Fine"],
]
cells = st.text("ab Z09,;|\t\"'\n=好", max_size=12).map(str.strip)


def saved(rows, encoding="utf-8", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode(encoding)


def windows_1258(text):
    """The code page has vowels with their hats and horns, and the five tones as separate marks."""
    tones = "\u0300\u0301\u0303\u0309\u0323"
    letters = [unicodedata.normalize("NFD", letter) for letter in text]
    return "".join(
        unicodedata.normalize("NFC", letter.translate(dict.fromkeys(map(ord, tones))))
        + "".join(mark for mark in letter if mark in tones)
        for letter in letters
    ).encode("cp1258")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def read_table(name, data, **options):
    return read_tables(name, data, **options).tables[-1]


def refusal(name, data, **options):
    with pytest.raises(Problem) as caught:
        read_table(name, data, **options)
    return caught.value.phrase.key.rpartition(".")[2]


@pytest.mark.parametrize("headings", [(), ["message"]])
@pytest.mark.parametrize(
    "data",
    [
        saved([HEADER, *ROWS]),
        saved([HEADER, *ROWS], delimiter=";"),
        saved([HEADER, *ROWS], "utf-16", delimiter="\t"),
        saved([HEADER, *ROWS], "utf-8-sig", quoting=csv.QUOTE_ALL, lineterminator="\r"),
        saved([["Messages, March"], [], HEADER, [], *ROWS, ["", "", ""]]),
        saved([["Inbox", "", "", ""], ["", "", "", ""], *([*row, ""] for row in [HEADER, *ROWS])], delimiter=";"),
        b"```csv\n" + saved([HEADER, *ROWS]) + b"```\n",
        b"sep=|\r\n" + saved([HEADER, *ROWS], delimiter="|"),
        workbook(notes=[["Read me"]], inbox=[["Inbox"], [], HEADER, *ROWS], hidden=[["secret"]] * 20),
    ],
)
def test_every_way_of_saving_gives_the_same_table(data, headings):
    table = read_table("inbox.csv", data, headings=headings)
    assert (table.header, table.rows) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("text", "encode"),
    [
        ("tên,giá\nPhở bò,45000\n", windows_1258),
        ("id,message\n1,Giao hàng quá chậm\n", windows_1258),
        ("id,message\n1,thầy dạy hay\n", windows_1258),
        ("id,message\n1,送餐太慢\n", lambda text: text.encode("gbk")),
        ("id,message\n1,味道不錯\n", lambda text: text.encode("cp950")),
        ("名称,价格\n饺子,12\n", lambda text: text.encode("gbk")),
        ("id,message\n1,差评\n", lambda text: text.encode("utf-16")),
        ("name,price\nCrème brûlée,£6\n", lambda text: text.encode("cp1252")),
    ],
)
def test_short_files_in_windows_encodings(text, encode):
    assert read_table("a.csv", encode(text)) == read_table("a.csv", text.encode())


@pytest.mark.parametrize(
    "lines",
    [
        ["message", "Good, but slow", "Bad, cold"],
        ["Good food, but it came far too late.", "Bad, cold", "Hi, there"],
        ["Good, but slow", "Bad, cold, wet", "Fine", "Late; again"],
        ["message", '"Great" food', '"never closed', "and this line is still its own"],
    ],
)
def test_in_one_column_commas_and_stray_quotes_are_text(lines):
    table = read_table("a.csv", "\n".join(lines).encode(), headings=["message"])
    assert [table.first, *table.rows] == [[line] for line in lines]


def test_a_stray_quote_does_not_swallow_later_rows():
    table = read_table("a.csv", b'id,message\n1,"so good\n2,"She said "hi", twice"\n3,"a, b"\n')
    assert table.rows == [["1", '"so good'], ["2", 'She said "hi", twice'], ["3", "a, b"]]


def test_known_headings_find_the_header_and_the_sheet():
    assert read_table("a.csv", b"March inbox\nMessage\nHello\n", headings=["message"]).above == ["March inbox"]
    assert read_table("a.csv", b"Exported,today\nid,MESSAGE\n1,Hi\n", headings=["message"]).rows == [["1", "Hi"]]
    book = workbook(totals=[["day", "count"]] * 9, inbox=[HEADER, *ROWS])
    assert read_table("a.xlsx", book, headings=["message"]).rows == ROWS


def test_headings_are_made_distinct_and_found_however_they_are_typed():
    table = read_table("a.csv", "Nội  dung,,x,x\n1,2,3,4\n\n5,6,7,8\n".encode())
    assert (table.header, table.lines) == (["Nội  dung", "(2)", "x", "x (4)"], [2, 4])
    assert (table.find(["message", "NOI_DUNG"]), table.find(["price"])) == (0, None)


def test_workbook_cells_read_as_they_are_shown():
    table = read_table("a.xlsx", workbook(s=[["a", "b", "c"], [45000, 0.1 + 0.2, datetime(2027, 3, 1, 9, 30)]]))
    assert table.rows == [["45000", "0.3", "2027-03-01 09:30:00"]]


def test_bad_files_are_refused_with_their_cause(monkeypatch):
    assert refusal("a.csv", b",,\n,,\n") == refusal("a.csv", b"") == "empty"
    assert refusal("a.png", b"a,b") == refusal("a.csv", b"%PDF-1.7") == "unsupported"
    assert refusal("a.xlsx", workbook(s=ROWS)[:500]) == refusal("a.xls", sheets.OLE + bytes(600)) == "damaged"
    assert refusal("a.csv", b"id,message\n1,Good\n2,Good, but slow\n3,Bad\n") == "ragged"
    assert refusal("a.csv", saved([HEADER, *ROWS]), max_rows=2) == "too_many_rows"
    monkeypatch.setattr(sheet, "MAX_CELLS", 10)
    assert refusal("a.csv", saved([HEADER, *ROWS])) == refusal("a.xlsx", workbook(s=ROWS * 2)) == "too_many_cells"
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    assert refusal("a.xlsx", bomb.getvalue()) == "unpacks_too_large"


def test_exported_cells_never_become_formulas_or_links():
    row = ["=1+1", "+84 90", "@SUM(A1)", "\t-2+3", "{=A1}", "http://example.com", "-5", "x" * 40_000, "kept"]
    [_, written] = openpyxl.load_workbook(io.BytesIO(write_table("a.xlsx", ["=h"], [row]))).active.rows
    assert [cell.value for cell in written] == [cell[:32_767] for cell in row]
    assert all(cell.data_type == "s" and not cell.hyperlink for cell in written)
    header, written = csv.reader(io.StringIO(write_table("a.csv", ["=h"], [row]).decode("utf-8-sig")))
    assert header + written == ["'=h", *(f"'{cell}" for cell in row[:4]), *row[4:]]


@given(st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_whatever_a_spreadsheet_saves_is_read_back(rows, separator):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    assert read_table("a.csv", saved([HEADER, *rows], delimiter=separator), headings=["message"]).rows == rows


@given(st.one_of(st.binary(max_size=60), st.text('a,;"\n\r\t \0', max_size=40).map(str.encode)))
def test_any_bytes_give_a_rectangular_table_or_a_sentence(data):
    try:
        table = read_table("a.csv", data)
    except Problem as problem:
        assert str(problem)
    else:
        assert len(set(table.header)) == len(table.header) and all(table.header)
        assert all(len(row) == len(table.header) and any(row) for row in table.rows)


def changed(data, change):
    book = openpyxl.load_workbook(io.BytesIO(data))
    change(book.active)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (4.125, '"$"0.00', "$4.13"),
        (4.5, "[$£-809]#,##0.00", "£4.50"),
        (55000, r"#,##0\ [$₫-42A]", "55,000 ₫"),
        (55000, '#,##0,"k"', "55k"),
        (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,234.50"),
        (-5, "0.00;[Red](0.00)", "(5.00)"),
        (2134, "00000", "02134"),
        (0.15, "0%", "15%"),
        (1234567890123450, "General", "1234567890123450"),
        (88, 'General"元"', "88元"),
        (2125550100, "(000) 000-0000", "(212) 555-0100"),
        (46447, "m/d/yy", "2027-03-01"),
        (0.375, "h:mm AM/PM", "09:00"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(number, number_format, shown):
    assert number_cell(float(number), number_format) == shown


@given(st.floats(allow_nan=False), st.text('0#?,.;"\\[]$%dhmE+/@_ k', max_size=12))
def test_any_format_shows_any_number(number, number_format):
    cell = number_cell(number, number_format)
    assert from_json(json.loads(json.dumps(to_json(cell)))) == cell


def test_cells_are_exported_as_they_were():
    row = [Cell(2134, "00000"), Cell(0.15, "0%"), Cell(datetime(2027, 3, 1, 9, 30), "d/m/yyyy h:mm"), "007"]
    [read] = read_table("a.xlsx", write_table("a.xlsx", list("abcd"), [row])).rows
    assert list(map(to_json, read)) == list(map(to_json, row))


def test_every_sheet_and_table_is_read():
    stacked = [["Name", "Price"], ["Tart", 4], [], ["Delivery"], ["Zone", "Price", "Minimum"], ["Town", 5, 50]]
    beside = [["Cake", "Price", None, "Drink", "Price"], ["Pie", 5, None, "Tea", 2], [None, None, None, "Cocoa", 3]]
    touching = [["Name", "Price", "Name", "Price"], ["Bun", 1, "Milk", 2]]
    found = read_tables("a.xlsx", workbook(a=stacked, b=beside, c=touching), headings=["name", "price"]).tables
    assert [(table.sheet, table.header[0], [row[0] for row in table.rows]) for table in found] == [
        ("a", "Name", ["Tart"]),
        ("a", "Zone", ["Town"]),
        ("b", "Cake", ["Pie"]),
        ("b", "Drink", ["Tea", "Cocoa"]),
        ("c", "Name", ["Bun"]),
        ("c", "Name", ["Milk"]),
    ]


def test_what_is_left_out_is_named():
    def hide(page):
        page.row_dimensions[3].hidden = page.column_dimensions["C"].hidden = True
        page["B4"], page["XFD1048576"] = "=B2*2", "stray"
        page["B5"].font = openpyxl.styles.Font(strike=True)

    rows = [["Name", "Price", "Cost"], ["Tart", 4, 1], ["Old pie", 3, 1], ["Cake", 0, 2], ["Bun", 9, 2]]
    found = read_tables("a.xlsx", changed(workbook(menu=rows, hidden=rows), hide))
    assert [table.rows for table in found.tables] == [[["Tart", "4"], ["Cake", ""], ["Bun", ""]]]
    causes = ["hidden_rows", "hidden_columns", "formulas", "struck", "strays", "hidden_sheet"]
    assert [cause.key for cause in found.left_out] == [f"tables.{cause}" for cause in causes]


def test_a_cell_merged_down_belongs_to_each_row():
    book = workbook(s=[["Name", "Price"], ["Tart", 4], ["Pie", None]])
    assert read_table("a.xlsx", changed(book, lambda page: page.merge_cells("B2:B3"))).rows[1] == ["Pie", "4"]


def open_document(table):
    spaces = 'xmlns:o="urn:office" xmlns:t="urn:table" xmlns:x="urn:text"'
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<o:d {spaces}><o:body><o:spreadsheet>{table}</o:spreadsheet></o:body></o:d>")
    return out.getvalue()


def marked_up(row, cell):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in (["Name", "Price"], ["Tart", "$4.50"]))


@pytest.mark.parametrize(
    "data",
    [
        b"Name\tPrice\nTart\t$4.50\n",
        f"<html><table>{marked_up('<tr>{}</tr>', '<td>{}</td>')}<tr hidden><td>Old<td>$1</table>".encode("utf-16"),
        (
            '<?xml version="1.0"?><Workbook xmlns="urn:x"><Worksheet><Table>'
            f"{marked_up('<Row>{}</Row>', '<Cell><Data>{}</Data></Cell>')}</Table></Worksheet></Workbook>"
        ).encode(),
        open_document(
            f"<t:table>{marked_up('<t:table-row>{}</t:table-row>', '<t:table-cell><x:p>{}</x:p></t:table-cell>')}"
            '<t:table-row t:number-rows-repeated="1048000"><t:table-cell/></t:table-row></t:table>'
        ),
    ],
)
def test_a_file_is_read_by_its_content_whatever_its_name(data):
    assert read_table("a.xls", data).rows == [["Tart", "$4.50"]]


def test_a_table_without_a_header_loses_no_row():
    table = read_table("a.csv", b"Help me,,\nCold soup,,\nLovely,Ann,5\nGreat,Bob,4\n").headless()
    assert ([row[0] for row in table.rows], table.lines) == (["Help me", "Cold soup", "Lovely", "Great"], [1, 2, 3, 4])
