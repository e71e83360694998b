import email
import email.policy
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.locales import Problem, grammar
from agents.marketing import export, merge, style
from agents.marketing.recipients import Recipient, address_for, greeting_for, greeting_template, person, recipient_of
from agents.marketing.state import Email, Manner

FRIENDLY = Manner(tone="friendly")
NOTE = Email(subject="Hi", greeting="Hi there,", body="Hello.", language="en")


def parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def greeting(recipient, language, manner=FRIENDLY):
    address = address_for(recipient, language, manner.tone)
    return greeting_for(recipient, language, grammar("email_frames", language)["greeting"], manner, address)


def read(text, fields=()):
    [recipients], _ = merge.read_lists("list.csv", text.encode())
    rows, left_out = recipients.rows(recipients.guessed(), fields)
    return rows, [(line.key.rpartition(".")[2], line.values["line"]) for line in left_out]


@pytest.mark.parametrize(
    ("text", "language", "wanted"),
    [
        ("Maria Lopez <maria@example.com>", "en", "Hi Maria,"),
        ("Dr. Sam Patel, head of HR", "en", "Hi Dr. Patel,"),
        ("maria.lopez@example.com", "en", "Hi Maria,"),
        *((text, "en", "Hi there,") for text in ("jsmith@example.com", "Coffee Drinkers", "Nurses", "[Name]", "")),
        ("chị Nguyễn Thu Hà", "vi", "Chào chị Hà,"),
        *((text, "vi", "Chào bạn,") for text in ("Sinh viên", "anh em mê phượt")),
        ("王经理", "zh", "王经理，您好！"),
        ("晨光律师事务所 林经理", "zh", "林经理，您好！"),
        ("老顾客", "zh", "您好！"),
    ],
)
def test_greetings(text, language, wanted):
    assert greeting(recipient_of(text), language) == wanted


@pytest.mark.parametrize(
    ("sheet", "language", "wanted"),
    [
        ('Name,Email\n"Lopez, Maria",a@example.com', "en", "Hi Maria,"),
        ("Client,E-mail\nMARIA LOPEZ,a@example.com", "en", "Hi Maria,"),
        ("Company Name,Contact Person,Email\nHarbor Legal,Maria Lopez,a@example.com", "en", "Hi Maria,"),
        ("Company Name,Email\nHarbor Legal,a@example.com", "en", "Hi there,"),
        ("Maria Lopez,a@example.com\nBo Li,b@example.com", "en", "Hi Maria,"),
        ("Title,First name,Last name,Email\nDr,Sam,Patel,a@example.com", "en", "Hi Dr Patel,"),
        ("Họ đệm,Tên,Danh xưng,Email\nNguyễn Văn,An,anh,a@example.com", "vi", "Chào anh An,"),
        ("Họ đệm,Tên,Danh xưng,Email\nNguyễn Văn,An,anh,a@example.com", "en", "Hi An,"),
        ("姓,名,称呼,邮箱\n王,芳,女士,a@example.com", "zh", "王芳女士，您好！"),
        ("Name,Email\n{whom},a@example.com", "en", "Hi there,"),
    ],
)
def test_names_from_lists(sheet, language, wanted):
    assert greeting(read(sheet)[0][0].recipient, language) == wanted


def test_an_address_is_kept_whole_or_its_row_is_named():
    cells = [
        "ed&co@example.com",
        "josé.nunez@example.com",
        "renee@bücher.de",
        "a@example.com; b@example.com",
        "x..y@example.com",
        "nope",
    ]
    rows, left_out = read(
        "Name,Email\n" + "\n".join(f"Al,{cell}" for cell in cells) + "\nJo,a@example.com\nAl,A@example.com"
    )
    addresses = ["ed&co@example.com", "renee@xn--bcher-kva.de", "a@example.com", "b@example.com", "a@example.com"]
    assert [row.recipient.email for row in rows] == addresses
    assert left_out == [("bad_address", 3), ("bad_address", 6), ("bad_address", 7), ("repeated", 9)]
    with pytest.raises(Problem, match="no column of e-mail addresses"):
        read("Name\nAnn")


def test_any_column_is_a_field():
    note = NOTE.model_copy(update={"subject": "Due {{ due date }}", "body": "{{Pet}} is due."})
    sheet = "Name,Email,Due date,Pet\nAl,a@example.com,3 May,{{Name}}\nBo,b@example.com,,Rex"
    [row], left_out = read(sheet, merge.fields_in(note))
    made = merge.personalised(note, FRIENDLY, row)
    assert (made.subject, made.body, left_out) == ("Due 3 May", "{{Name}} is due.", [("empty_field", 3)])
    with pytest.raises(Problem, match="only these columns"):
        read(sheet, ["Town"])


@pytest.mark.parametrize(
    ("typed", "to", "language", "wanted"),
    [
        ("Howdy Maria!", "Maria Lopez", "en", "Howdy An!"),
        ("Dear friends,", "", "en", "Dear friends,"),
        ("Mến chào chị Lan!", "chị Lan", "vi", "Mến chào anh An!"),
        ("Mến chào bạn!", "", "vi", "Mến chào anh An!"),
    ],
)
def test_an_edited_greeting_serves_the_whole_list(typed, to, language, wanted):
    first = recipient_of(to)
    template = greeting_template(typed, first, language, address_for(first, language, "friendly"))
    assert (
        greeting(Recipient("An", "anh" * (language == "vi")), language, Manner(tone="friendly", greeting=template))
        == wanted
    )


def test_each_recipient_gets_both_parts_in_their_own_form_of_address():
    note = Email(subject="Chào chị", body="Chị Hạ Vy mời chị.", language="vi", address="chị")
    rows, _ = read("Danh sách;;\nXưng hô;Họ và tên;Email\nAnh;TRẦN MINH;minh@example.com\n")
    with zipfile.ZipFile(io.BytesIO(merge.zipped(note, FRIENDLY, rows))) as archive:
        [message] = [parsed(archive.read(name)) for name in archive.namelist()]
    assert (message["X-Unsent"], message["To"], message["Subject"]) == ("1", "Trần Minh <minh@example.com>", "Chào anh")
    assert message.get_body(["plain"]).get_content().splitlines() == ["Chào anh Minh,", "", "Chị Hạ Vy mời anh."]
    assert "Chị Hạ Vy mời anh." in message.get_body(["html"]).get_content()


@given(
    st.lists(
        st.sampled_from(["và", "luôn", "Trà", "sữa", "the", "ưu", "đãi", "20%", "春茶", "extraordinary"]),
        min_size=1,
        max_size=25,
    )
)
def test_a_subject_arrives_as_typed(words):
    note = NOTE.model_copy(update={"subject": " ".join(words), "plain": True})
    assert parsed(export.eml(note, Recipient()))["Subject"] == note.subject


@given(st.lists(st.sampled_from([*'a ,;"<>\\\r\n\u2028茶', "<script>", "Bcc: x@y.z", "=?utf-8?q?=0A?="])).map("".join))
def test_a_name_and_a_field_stay_text(text):
    row = merge.MergeRow(person(text, email="a@example.com"), {"note": text})
    note = merge.personalised(NOTE.model_copy(update={"subject": "{{Note}}", "body": "{{Note}}"}), FRIENDLY, row)
    message = parsed(export.eml(note, row.recipient))
    assert [address.addr_spec for address in message["To"].addresses] == ["a@example.com"]
    assert message["Bcc"] is None
    assert "<script" not in message.get_body(["html"]).get_content()


def test_style_is_learned_from_an_eml_file():
    liked = NOTE.model_copy(
        update={"greeting": "Dear Ms Lee,", "body": "We are pleased.", "closing": "Yours sincerely,\nAl"}
    )
    learned = style.learn([style.read_sample("a.eml", export.eml(liked, Recipient()))])
    assert (learned.greeting, learned.sign_off, learned.formal) == ("Dear {whom},", "Yours sincerely,", True)
