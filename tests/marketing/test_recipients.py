import email
import email.policy
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.locales import Problem
from agents.marketing import export, style
from agents.marketing.recipients import Recipient, address_for, greeting_for, read_recipients, recipient_of
from agents.marketing.state import Email, Manner

EMAIL = Email(
    "Chào chị", (), "Xem", "Chào chị Lan,", "Chị Hạ Vy mời chị.\n\n• a.example.com\n• <b>", "Bếp", "vi", "chị"
)


def parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


@pytest.mark.parametrize(
    ("text", "language", "greeting"),
    [
        ("Maria Lopez <maria@example.com>", "en", "Hi Maria,"),
        ("Dr. Sam Patel, head of HR", "en", "Hi Dr. Patel,"),
        ("James", "en", "Hi James,"),
        ("maria.lopez@example.com", "en", "Hi Maria,"),
        *((text, "en", "Hi there,") for text in ("jsmith@example.com", "Coffee Drinkers", "Nurses", "[Name]", "")),
        ("chị Nguyễn Thu Hà", "vi", "Chào chị Hà,"),
        ("Sinh viên", "vi", "Chào bạn,"),
        ("王经理", "zh", "王经理，您好！"),
        ("老顾客", "zh", "您好！"),
    ],
)
def test_greetings(text, language, greeting):
    recipient = recipient_of(text)
    assert greeting_for(recipient, language, "friendly", address_for(recipient, language, "friendly")) == greeting


def test_each_recipient_gets_a_draft_in_their_own_form_of_address():
    sheet = "Danh sách;;\nXưng hô;Họ và tên;Email\nAnh;TRẦN MINH;minh@example.com\n;Hoa;none\n;;MINH@example.com\n"
    people, skipped = read_recipients("list.csv", sheet.encode("utf-16"))
    assert (people, skipped) == ([Recipient("Trần Minh", "Anh", "minh@example.com")], [4])
    with zipfile.ZipFile(io.BytesIO(export.merged_zip(EMAIL, Manner("friendly"), people))) as archive:
        [message] = [parsed(archive.read(name)) for name in archive.namelist()]
    assert (message["X-Unsent"], message["To"]) == ("1", "Trần Minh <minh@example.com>")
    assert message.get_body(["plain"]).get_content().splitlines()[:3] == ["Chào anh Minh,", "", "Chị Hạ Vy mời anh."]
    page = message.get_body(["html"]).get_content()
    assert '<li><a href="https://a.example.com">a.example.com</a></li><li>&lt;b&gt;</li>' in page


def test_a_list_needs_addresses_but_no_header():
    assert read_recipients("a.csv", b"Ann Lee,ann@example.com\nBo,bo@example.com")[0][0].name == "Ann Lee"
    with pytest.raises(Problem, match="no column of e-mail addresses"):
        read_recipients("a.csv", b"Name\nAnn")


@given(st.lists(st.sampled_from([*'a ,;"<>\\\r\n\u2028茶', "<script>", "Bcc: x@y.z", "=?utf-8?q?=0A?="])).map("".join))
def test_a_name_stays_text(name):
    person = Recipient(name, "", "a@example.com")
    message = parsed(export.eml(export.personalised(EMAIL, Manner("friendly"), person), person))
    assert [address.addr_spec for address in message["To"].addresses] == ["a@example.com"]
    assert message["Bcc"] is None
    assert "<script" not in message.get_body(["html"]).get_content()


def test_style_is_learned_from_an_eml_file():
    liked = Email("Offer", (), "", "Dear Ms Lee,", "We are pleased to write.", "Yours sincerely,\nAl", "en", "")
    learned = style.learn([style.read_sample("a.eml", export.eml(liked, Recipient()))])
    assert (learned.greeting, learned.sign_off, learned.formal) == ("Dear {whom},", "Yours sincerely,", True)
