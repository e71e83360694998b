import io
import re
import time
from datetime import date
from email.message import EmailMessage

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.locales import Problem
from agents.sentiment.mail import columns, sheets
from agents.sentiment.mail.names import form_of_address
from agents.sentiment.mail.new_words import new_words
from agents.sentiment.state import Message
from tests.sentiment.conftest import sheets_of

SHEET = (
    "Inbox, March\n\nId;Rating;Text;Route\n1;5;Lovely food, thank you!;north\n\n2;;;south\n"
    '3;1;"Cold.\nAnd late.";=1+1\n4;5;Lovely food, thank you!;\n'
)
TAILS = [
    "\n\nSent from my iPhone",
    " Sent from my Samsung Galaxy smartphone.",
    "\n\nĐược gửi từ iPhone của tôi",
    "\n发自我的iPhone",
    "\n\nKind regards,\nAna Reyes\nAttorney at Law | 020 7946 0011",
    "\n-- \nAna Reyes\nReyes & Cole",
    "\n\nOn Mon, 8 Mar 2027 at 10:02, Shop <hi@example.com> wrote:\n> You were charged twice.",
    "\n\nOn Mon, 8 Mar 2027 at 10:02, The Shop\n<hi@example.com> wrote:\n\n> You were charged twice.",
    " On Mon, 8 Mar 2027 at 10:02, Shop <hi@example.com> wrote: You were charged twice.",
    "\n\n-----Original Message-----\nFrom: Shop\n\nWe are sorry.",
    "\n\nFrom: Shop <hi@example.com>\nSent: Monday\nSubject: Sorry\n\nWe are sorry.",
    "\n\nVào Th 2, 8 thg 3, 2027 lúc 10:02 Quán <a@example.com> đã viết:\n> Xin lỗi anh.",
    "\n\n在 2027年3月9日 10:02，张敏 <min@example.com> 写道：\n> 很抱歉。",
]
prose = st.lists(
    st.sampled_from(["the soup was cold.", "is it ready?", "giao hàng chậm.", "太咸了。", "- no spoon!"]), min_size=1
)


def mail(body="Hello there", sender="Ana Reyes <ana@example.com>", to="shop@example.com", subtype="plain", **headers):
    made = EmailMessage()
    for name, value in {"From": sender, "To": to, "Date": "Mon, 08 Mar 2027 22:00:00 +0000", **headers}.items():
        made[name.replace("_", "-")] = value
    made.set_content(body, subtype=subtype)
    return made.as_bytes()


@given(prose, st.sampled_from(["\n", "\n\n", " "]), st.sampled_from(TAILS), st.sampled_from(["\n", "\r\n"]))
def test_whatever_a_mail_program_adds_the_new_words_are_the_same(sentences, gap, tail, line_end):
    typed = gap.join(sentences)
    assert new_words((typed + tail).replace("\n", line_end)).text.split() == typed.split()


@given(st.text(st.sampled_from("a Ab\n>-:<p/&;,。好")))
def test_any_text_can_be_read(text):
    assert len(new_words(text).text) <= 4 * len(text)


@pytest.mark.parametrize(
    ("text", "words", "signed"),
    [
        ("<p>I can&rsquo;t breathe.</p><blockquote>We love you</blockquote>", "I can’t breathe.", ""),
        ("<style>p{color:red}</style><div>Too cold<br><br>Ines</div>", "Too cold", "Ines"),
        ("Fish &amp; chips for 2 < 3 people", "Fish & chips for 2 < 3 people", ""),
        ("Hi,\n\nThanks, but it is mouldy.\nThanks,\nJo", "Hi,\n\nThanks, but it is mouldy.", "Jo"),
        ("It came late.\n\nVery Disappointed", "It came late.\n\nVery Disappointed", ""),
        ("Fine.\n\nBest,\nAna\n\nP.S. My son was sick afterwards", "Fine.\n\nP.S. My son was sick afterwards", "Ana"),
        ("On 8 Mar 2027, Shop <a@b.example> wrote:\n> Was it good?\n\nNo, it was not.", "No, it was not.", ""),
        (
            "Hello\nOn Monday your colleague wrote:\nit is free",
            "Hello\nOn Monday your colleague wrote:\nit is free",
            "",
        ),
        (
            "See below\n\n--- Forwarded message ---\nFrom: A <a@b.example>\n\nIt is on fire.",
            "See below\n\nIt is on fire.",
            "",
        ),
        ("Thanks for the bike, which rides very well. Sadly the front brake has\nfailed.", None, ""),
        ("It came late.\n\nDisgraceful", "It came late.\n\nDisgraceful", ""),
        ("Do you deliver to\nBristol", "Do you deliver to\nBristol", ""),
        ("A taxi\nFrom: Leeds\nTo: York\nHow much?", "A taxi\nFrom: Leeds\nTo: York\nHow much?", ""),
        ("From: Ana <a@b.example>\nSubject: Form\nIt leaks.", "It leaks.", ""),
        ("送得太慢。\n\n此致\n王磊\n恒远公司", "送得太慢。", "王磊"),
    ],
)
def test_new_words(text, words, signed):
    assert new_words(text) == (words or text.replace("\n", " "), signed)


@pytest.mark.parametrize("unit", ["On a ", "From: x\n", "> ", "<div>", "在 2027", "vào 1 ", "\n", "sent from ", "-"])
def test_reading_a_long_odd_message_is_quick(unit):
    began = time.process_time()
    new_words("Hi:\n" + unit * (30_000 // len(unit)))
    assert time.process_time() - began < 3


@pytest.mark.parametrize(
    ("sender", "called"),
    {
        "Ana Reyes": "Ana",
        "REYES, ANA": "Ana",
        "Dr. Sam Okafor": "Dr. Okafor",
        "Nguyễn Văn An": "An",
        "王磊": "王磊",
        **dict.fromkeys(
            ["C-101", "bob123", "Reyes & Cole Ltd", "Anonymous", "A Google user", "匿名用户", "J. Smith"], ""
        ),
    }.items(),
)
def test_only_a_persons_name_is_greeted(sender, called):
    assert form_of_address(sender) == called


def test_a_mailbox_gives_each_customers_mail_and_not_the_owners():
    mails = [
        mail("Is it ready?\n>From now on I can collect.", Subject="Xe đạp của tôi"),
        mail("<p>Too&nbsp;cold</p>", "=?utf-8?b?546L56OK?= <wang@example.com>", subtype="html"),
        mail("Yes, it is.", "Shop <shop@example.com>", "ana@example.com"),
        mail("Hi", "shop@example.com", Reply_To="Bo <bo@example.com>", Auto_Submitted="auto-generated"),
        mail("Back soon.", Auto_Submitted="auto-replied"),
    ]
    [sheet] = sheets_of(b"".join(b"From x Mon Mar  8 10:00:00 2027\n" + one + b"\n" for one in mails), "all.mbox")
    first, second, own, form, away = sheet.rows
    assert first[1:] == (
        Message("Is it ready?\nFrom now on I can collect.", "Xe đạp của tôi", "Ana Reyes"),
        "ana@example.com",
        date(2027, 3, 9),  # in the business's zone
    )
    assert (second.message.sender, second.message.words, own.message) == ("王磊", "Too cold", None)
    assert (form.address, form.message.automatic, away.message.automatic) == ("bo@example.com", False, True)


def test_a_wrong_character_set_is_survived_and_what_is_not_mail_is_refused():
    wrong = "From: a@example.com\nContent-Type: text/plain; charset=nonsense\n\nGiao hàng chậm quá".encode()
    assert sheets_of(wrong, "a.eml")[0].messages[0].words == "Giao hàng chậm quá"
    with pytest.raises(Problem, match="does not hold an email"):
        sheets_of("just some words", "a.eml")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,email,what they said\n1,someone.long@example.com,Too slow\n2,other.one@example.com,Nice", "Too slow|Nice"),
        ("name,feedback,why\nAnn,5,The soup was cold\nBob,4,Nice people", "The soup was cold|Nice people"),
        ("product,review\nStainless steel electric kettle,Works\nCeramic coffee set,It leaks", "Works|It leaks"),
        ("日期,姓名,说了什么\n2027年3月1日,王伟,送得太慢了\n2027年3月2日,李娜,很好吃", "送得太慢了|很好吃"),
        ("Guest comments\nHello", "Hello"),
        ("who,what they said\nAnn,Hello", "Hello"),
        ("Do you deliver?\nHello", "Do you deliver?|Hello"),
        ("1,Too slow\n2,Nice", "Too slow|Nice"),
        (
            "Ann,My son is in hospital after the satay\nBob,Great pizza",
            "My son is in hospital after the satay|Great pizza",
        ),
        (
            "My son is in hospital,,\nCold,,\nLovely soup,Ann,5\nGreat,Bob,4",
            "My son is in hospital|Cold|Lovely soup|Great",
        ),
        (
            "Name,Said,Response from the owner\nAnn,Slow,We are so very sorry to hear this\nBo,Nice,Thanks a lot",
            "Slow|Nice",
        ),
        ("Author type,Body\nend-user,Where is it?\nagent,It is on its way", "Where is it?"),
        (
            'StartDate,Q1\nStart Date,Anything to tell us?\n"{""ImportId"":""a""}",{}\n2027-03-01 10:00,Too cold',
            "Too cold",
        ),
    ],
)
def test_every_customers_row_is_a_message_and_no_heading_is(text, words):
    assert [message.words for message in sheets_of(text)[0].messages] == words.split("|")


def test_the_sender_subject_date_and_stars_come_from_their_columns():
    [sheet] = sheets_of("When,From,Title,Rating,Review\n01/02/2027,Ana Reyes <ana@example.com>,Slow,★★☆☆☆,Far too slow")
    [row] = sheet.rows
    assert (row.message, row.address) == (Message("Far too slow", "Slow", "Ana Reyes", 2), "ana@example.com")
    assert sheet.dates_are_ambiguous and row.day is None
    assert sheets.MessageSheet("a", sheet.table, sheet.columns, day_first=False).rows[0].day == date(2027, 1, 2)


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        (["FIVE", "4/5", "3 stars", "2,5", "0", ""], [5, 4, 3, 2.5, None, None]),
        (["10", "8", "0"], [5, 4, 1]),
        (["5", "4", "9"], [5, 4, None]),
    ],
)
def test_stars_as_exports_write_them(cells, stars):
    assert columns.stars_in(cells) == stars


def test_too_many_pasted_lines_are_refused():
    with pytest.raises(Problem, match="100,000"):
        sheets.typed("Pasted", ["hello"] * 100_001, "Message")


def test_the_command_reads_every_sheet_and_exports_cells_as_they_were(glassdesk, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Zip", "Share", "Route", "Message"])
    book.active.append([2134, 0.15, "=1+1", "Lovely food, thank you!"])
    book.active["A2"].number_format, book.active["B2"].number_format, book.active["C2"].data_type = "00000", "0%", "s"
    for title, rows in {
        "April": [["Comment"], ["I need an ambulance"]],
        "Totals": [["Month", "Sum"], ["May", 3]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    done = glassdesk("triage", "in.xlsx", "--output", "out.xlsx", "--json")
    assert [record["route"] for record in done.records] == ["thank", "escalate"] and "Totals is left out" in done.stderr
    first, second = openpyxl.load_workbook(io.BytesIO((tmp_path / "out.xlsx").read_bytes()))
    assert [(cell.value, cell.number_format) for cell in first[2][:2]] == [(2134, "00000"), (0.15, "0%")]
    assert (first["C2"].data_type, first["E1"].value, second["B2"].value) == ("s", "Route (Glassdesk)", "Escalate")


def test_the_command_gives_a_line_for_each_row(glassdesk, tmp_path):
    (tmp_path / "in.csv").write_text(SHEET, encoding="utf-16")
    records = glassdesk("triage", "in.csv", "--json").records
    assert [record["route"] for record in records] == ["thank", "ignore", "apologise", "thank"]
    assert {"text", "sentiment", "confidence", "topic", "route", "reply", "sources", "read_by"} <= set(records[0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--column", "body"], "no column called “body”.*Text"), (["--output", "in.csv"], "overwrite")],
)
def test_bad_input_gets_one_clear_line(glassdesk, tmp_path, arguments, cause):
    (tmp_path / "in.csv").write_text(SHEET, encoding="utf-8")
    done = glassdesk("triage", "in.csv", *arguments, check=False)
    assert done.returncode and re.fullmatch(f"glassdesk: .*{cause}.*\n", done.stderr)
