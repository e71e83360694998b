import json
import random
from datetime import time

import pytest

from agents.library import documents
from agents.profile.finding.business import business_in
from agents.profile.finding.business_name import name_from
from agents.profile.finding.contacts import addresses_in, emails_in, phones_in
from agents.profile.finding.hours import hours_in


def shown(hours):
    """The week from Monday, with "?" for a day that is not spoken of."""
    days = (hours.get(day) for day in range(7))
    return " ".join("?" if spans is None else "+".join(f"{a:%H%M}-{b:%H%M}" for a, b in spans) or "x" for spans in days)


@pytest.mark.parametrize(
    ("text", "week"),
    [
        ("Mon-Fri 9-5, Sat 10am to 2:30pm, Sunday closed", "0900-1700 " * 5 + "1000-1430 x"),
        ("Tues – Thurs: 5-9pm", "? 1700-2100 1700-2100 1700-2100 ? ? ?"),
        ("Fri - Mon\nLunch 11:30 - 3pm\nDinner 5 - 10pm", "1130-1500+1700-2200 ? ? ?" + " 1130-1500+1700-2200" * 3),
        ("9am - 6pm (Mon & Wed)", "0900-1800 ? 0900-1800 ? ? ? ?"),
        ("Tuesday to Sunday noon till midnight, closed Mondays", "x" + " 1200-2359" * 6),
        ("Thứ 2 - Thứ 7: 8h - 21h30, Chủ nhật nghỉ", "0800-2130 " * 6 + "x"),
        ("T2-CN: 7 giờ sáng đến 9 giờ tối", " ".join(["0700-2100"] * 7)),
        ("週一至週五 09:00～18:00，週日公休", "0900-1800 " * 5 + "? x"),
        ("周二至日 上午10点到晚上8点半", "?" + " 1000-2030" * 6),
        ("週一至週五 9:30~17:30\n中午12:00~13:30休息", "0930-1730 " * 5 + "? ?"),
        ("Orders placed Monday take 2-3 days", "? ? ? ? ? ? ?"),
        ("Mon 12am-8pm", "1200-2000 ? ? ? ? ? ?"),
        ("9:00 - 17:00", "? ? ? ? ? ? ?"),
    ],
)
def test_hours(text, week):
    assert shown(hours_in(text)) == week


@pytest.mark.parametrize("seed", range(30))
def test_hours_are_read_back_however_they_are_written(seed):
    chance = random.Random(seed)
    names, to, clock = chance.choice(
        [
            (
                ["Mon", "Tues", "Wednesday", "Thu", "Friday", "Sat", "Sun"],
                " to ",
                lambda t: f"{t:%I:%M %p}".lstrip("0"),
            ),
            ([*(f"Thứ {n}" for n in range(2, 8)), "Chủ nhật"], " đến ", lambda t: f"{t.hour}h{t:%M}"),
            ([f"星期{n}" for n in "一二三四五六日"], "至", lambda t: f"{t:%H:%M}"),
        ]
    )
    to, first, last = chance.choice([to, "-", " – "]), chance.randint(0, 2), chance.randint(3, 6)
    span = time(chance.randint(5, 12), chance.choice([0, 30])), time(chance.randint(13, 23), chance.choice([0, 45]))
    text = f"{names[first]}{to}{names[last]}{chance.choice([': ', ' ', chr(10)])}{clock(span[0])}{to}{clock(span[1])}"
    assert hours_in(text) == dict.fromkeys(range(first, last + 1), (span,)), text


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("Call (415) 555-0142 200 Pier Road", ["(415) 555-0142"]),
        ("Hotline: 0912.000.111 - 0903 000 222", ["0912.000.111", "0903 000 222"]),
        ("1900 63 63 01 (8:30 - 17:00)", ["1900 63 63 01"]),
        ("電話（02）2700-0123，傳真 02-2700-0124", ["(02)2700-0123"]),
        ("+44 20 7946 0958", ["+44 20 7946 0958"]),
        ("MST: 0312000335, liên hệ 30.000–80.000 đ, 12.03.2027", []),
        ("Phone: 123-456-7890", []),
    ],
)
def test_phones(text, phones):
    assert phones_in(text) == phones


def test_emails():
    assert emails_in("Write to Ed&Co@barn.example. logo@2x.png you@yourdomain.com") == ["ed&co@barn.example"]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Find us at 12 Larkmoor Road, Tern Bay, OR 97000 any day.", "12 Larkmoor Road, Tern Bay, OR 97000"),
        ("12 Larkmoor Rd\nTern Bay, OR 97000", "12 Larkmoor Rd, Tern Bay, OR 97000"),
        ("Address:\nMill House,\nTern Bay,\nTB8 7NU\nPhone: 0191 000 2635", "Mill House, Tern Bay, TB8 7NU"),
        ("36 East 20th Street\n8th Floor\nTern Bay, NY 10000", "36 East 20th Street, 8th Floor, Tern Bay, NY 10000"),
        ("Địa chỉ: 5/2 Hoa Mộc Lam, Quận 3 | ĐT: 0912000111", "5/2 Hoa Mộc Lam, Quận 3"),
        ("我們在新竹市東區霽川路24巷11號，歡迎光臨", "新竹市東區霽川路24巷11號"),
        ("Chúng tôi có 3 cửa hàng tại Thành phố Hồ Chí Minh", None),
        ("A 5 minute drive, and 20 years on the road.", None),
    ],
)
def test_addresses(text, address):
    assert next(addresses_in(text), None) == address


@pytest.mark.parametrize(
    ("places", "name"),
    [
        ({"titles": ["Home | Oak Barn", "Contact | Oak Barn"]}, "Oak Barn"),
        (
            {
                "titles": ["Best Desks in Oregon - Oak Barn"],
                "copyrights": ["© 2019-2027 Oak Barn. All rights reserved."],
            },
            "Oak Barn",
        ),
        (
            {
                "titles": ["Mario's Pizza & Tap House"],
                "logo_texts": ["mario's pizza logo"],
                "headings": ["Mario's Pizza"],
            },
            "Mario's Pizza & Tap House",
        ),
        ({"titles": ["XEVUI Dịch vụ cho thuê xe máy"], "logo_texts": ["Xevui"]}, "Xevui"),
        ({"titles": ["【霽川茶舍】官網｜茶葉｜南投"], "copyrights": ["版權所有 © 霽川茶舍"]}, "霽川茶舍"),
        ({"headings": ["霽川茶舍 2027 年春季产品目录"]}, "霽川茶舍"),
        ({"titles": ["Oakbarn.com"]}, "Oakbarn"),
        ({"titles": ["Home"]}, ""),
    ],
)
def test_names(places, name):
    assert name_from(places, "", "") == name


def business_of(company, name, text):
    documents.add(company.id, name, text.encode())
    [document] = documents.listed(company.id)
    return business_in(document.details, documents.opened(company.id).usable)


def test_a_web_page(company):
    stated = {
        "@type": "Bakery",
        "name": "Oak Barn",
        "telephone": "+1-415-555-0142",
        "openingHours": "Mo-Sa 07:00-15:00",
        "logo": "https://barn.example/l.png",
    }
    head = f'<script type="application/ld+json">{json.dumps(stated)}</script><meta name="theme-color" content="#a31">'
    head += '<meta name="description" content="Sourdough and pastries, baked on the harbour every morning.">'
    body = '<h2>Address</h2><p>3A Station Rd</p><p>Tern Bay</p><p>TB8 7NU</p><a href="mailto:hi@barn.example">Write</a>'
    business = business_of(
        company, "a.html", f'<html><head>{head}</head>{body}<a href="https://book.example/barn">Order online</a>'
    )
    assert business.model_dump(exclude={"sources", "hours", "site", "currency", "edited"}) == {
        "name": "Oak Barn",
        "summary": "Sourdough and pastries, baked on the harbour every morning.",
        "phones": ("+1-415-555-0142",),
        "emails": ("hi@barn.example",),
        "addresses": ("3A Station Rd, Tern Bay, TB8 7NU",),
        "booking_link": "https://book.example/barn",
        "logo": "https://barn.example/l.png",
        "colour": "#aa3311",
    }
    assert shown(business.hours) == "0700-1500 " * 6 + "?"
    assert business.sources["addresses"].document == "a.html"


def test_a_document(company):
    text = (
        "# Oak Barn price list\n\nOak Barn is a bakery on the harbour, open since 1998.\n\n"
        "Tel: 415 555 0142, www.barn.example\n\n## Opening hours\n\n8am - 4pm"
    )
    business = business_of(company, "a.md", text)
    assert (business.name, business.phones, business.site) == (
        "Oak Barn",
        ("415 555 0142",),
        "https://www.barn.example/",
    )
    assert business.summary.startswith("Oak Barn is a bakery")
    assert shown(business.hours) == " ".join(["0800-1600"] * 7)


def test_a_title_or_a_list_of_other_people_says_nothing_of_the_business(company):
    text = "# Returns\n\nWithin 30 days.\n\n| Supplier | Phone |\n|---|---|\n| Mill Lane Flour | 415 555 0199 |"
    business = business_of(company, "a.md", text)
    assert (business.name, business.phones) == ("", ())


def test_a_files_title_is_its_name_and_other_times_are_not_its_hours(company):
    text = (
        "# Oak Barn Co.\n\nUnit 7, Larkmoor Lane, Tern Bay. Phone (415) 555-0142.\n\n"
        "The office is open Monday to Friday 8am to 6pm. Access to the yard runs from 6am to 10pm daily.\n\n"
        "## Hire\n\nHire a van, or hire a trailer. Every hire is insured, and hire is by the day."
    )
    business = business_of(company, "a.md", text)
    assert (business.name, business.addresses) == ("Oak Barn Co", ("Unit 7, Larkmoor Lane, Tern Bay",))
    assert shown(business.hours) == "0800-1800 " * 5 + "? ?"


def test_labelled_hours_outrank_the_times_for_viewings(company):
    viewings = "預約參觀的時段為平日14:00-16:00"
    text = f"# 住宿\n\n{viewings}\n\n# 聯絡\n\n營業時間：週一至週日10:00-22:00\n\n{viewings}"
    business = business_of(company, "a.md", text)
    assert shown(business.hours) == " ".join(["1000-2200"] * 7)
