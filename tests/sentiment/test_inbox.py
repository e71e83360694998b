import csv
import re
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.locales import Problem
from agents.sentiment import dates, inbox
from agents.sentiment.state import Inbox

SHEET = (
    "Inbox, March\n\nId;Rating;Text;Route\n1;5;Lovely food, thank you!;north\n\n2;;;south\n"
    '3;1;"Cold.\nAnd late.";=1+1\n4;5;Lovely food, thank you!;\n'
)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("id,email,what they said\n1,someone.long@example.com,Too slow\n2,another.one@example.com,Very nice", 2),
        ("name,feedback,why\nAnn,5,The soup was cold\nBob,4,Nice people", 2),
        ("product,review\nStainless steel electric kettle,Works well\nCeramic pour-over coffee set,It leaks", 1),
        ("channel,message\nEmail,\nChat,", 1),
        ("日期,姓名,说了什么\n2027年3月1日,王伟,送得太慢了\n2027年3月2日,李娜,很好吃", 2),
    ],
)
def test_the_message_column_is_guessed(text, column):
    assert inbox.guess_column(inbox.read("a.csv", text.encode())) == column


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Message\nHello", True),
        ("Guest comments\nHello", True),
        ("who,what they said\nAnn,Hello", True),
        ("Do you deliver?\nHello", False),
        ("I got no message\nHello", False),
        ("1,Too slow\n2,Nice", False),
        ("chat,Too slow\nchat,Nice", False),
    ],
)
def test_a_first_message_is_not_taken_for_a_heading(text, expected):
    assert inbox.has_header(inbox.read("a.csv", text.encode())) == expected


def test_too_many_pasted_lines_are_refused():
    with pytest.raises(Problem, match="100,000"):
        inbox.pasted("Pasted", "hello\n" * 100_001, "Message")


@given(st.dates(date(2001, 1, 1), date(2060, 1, 1)))
def test_dates_as_people_write_them(day):
    forms = ["%Y-%m-%d", "%Y-%m-%dT09:30:00Z", "%d/%m/%Y 18:05", "%d.%m.%y", "%b %d, %Y 9:30 AM", "%a, %d %B %Y"]
    forms += ["%d-%b-%y", "%d-%m-%y", "%b %d, %y", "%a %b %d 09:30:00 +0000 %Y"]
    texts = [
        *map(day.strftime, forms),
        f"{day.year}年{day.month}月{day.day}日",
        f"{day.day} thg {day.month}, {day.year}",
        f"ngày {day.day} tháng {day.month} năm {day.year}",
    ]
    assert {dates.parse(text, day_first=True) for text in texts} == {day}
    assert dates.parse(day.strftime("%m/%d/%Y"), day_first=False) == day


def test_the_order_of_day_and_month_is_settled_by_the_whole_column_or_left_open():
    def found(*cells):
        return dates.find(Inbox("a", ["message", "Date"], [["Hello", cell] for cell in cells], 0))

    assert found("01/02/2027", "01/13/2027", "").day_first == [date(2027, 1, 2), date(2027, 1, 13), None]
    assert found("01/02/2027", "03/02/2027").ambiguous
    assert found("46447.5", "01.03.2027").month_first == [date(2027, 3, 1)] * 2
    assert found("10.1.2.3", "4.50") is None


def test_the_command_gives_a_line_for_each_row_and_an_export_that_keeps_them_all(glassdesk, tmp_path):
    (tmp_path / "in.csv").write_text(SHEET, encoding="utf-16")
    records = glassdesk("triage", "in.csv", "--output", "out.xlsx", "--json").records
    assert [record["route"] for record in records] == ["thank", "review", "apologise", "thank"]
    assert {"text", "sentiment", "confidence", "topic", "route", "reply"} <= set(records[0])
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[:5] == ("Id", "Rating", "Text", "Route", "Route (Glassdesk)")
    assert [row[0] for row in rows] == ["1", "2", "3", "4"]
    assert rows[2][2:5] == ("Cold.\nAnd late.", "=1+1", "Apologise")


def test_rows_that_a_stopped_run_did_not_reach_are_exported_too():
    exported = inbox.export("a.csv", Inbox("a", ["m"], [["=2+2"]], 0), {}, "en").decode("utf-8-sig")
    assert list(csv.reader(exported.splitlines()))[1][:2] == ["'=2+2", "Not read"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in.csv", "--column", "body"], "no column called “body”.*Text"),
        (["in.csv", "--output", "in.csv"], "overwrite"),
    ],
)
def test_bad_input_gets_one_clear_line(glassdesk, tmp_path, arguments, cause):
    (tmp_path / "in.csv").write_text(SHEET, encoding="utf-8")
    done = glassdesk("triage", *arguments, check=False)
    assert done.returncode and re.fullmatch(f"glassdesk: .*{cause}.*\n", done.stderr)
