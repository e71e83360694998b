import json
import re
from pathlib import Path

import pytest

from agents.core import companies
from agents.core.locales import LANGUAGES, Problem, grammar, wording
from agents.core.prices import Price
from agents.marketing import graph, sender, style, suggested_topics
from agents.marketing.listing import tidy
from agents.marketing.state import PURPOSES, Brief
from agents.marketing.topic import Topic
from agents.profile import store
from agents.profile.records import Business, Point, Product, Source

BRIEFS = [json.loads(line) for line in Path(__file__).with_name("briefs.jsonl").read_text("utf-8").splitlines()]
SHOP = """# Oak & Co

|Product|Size|Category|Price|
|-|-|-|-|
|Pine desk||Desks|$899|
|Birch desk||Desks|$410|
|Walnut bookshelf||Storage|$260|
|Wool rug|Small|Rugs|$90|
|Wool rug|Large|Rugs|$520|
"""


def faults(version):
    return [claim.text for claim in version.claims if claim.verdict == "unsupported"]


@pytest.mark.parametrize("name", sorted({brief["company"] for brief in BRIEFS}))
def test_briefs_get_their_facts_and_suggested_topics_get_an_email(name, stocked, run, write):
    company = stocked(name)
    for brief in (brief for brief in BRIEFS if brief["company"] == name):
        state = run(company, brief["topic"], brief["recipient"], brief.get("details", ""))
        version = state.get("version")
        if "nearest" in brief:  # a mere hint is declined, with its product one press away
            offered = [one.title for one in store.load(company.id).products if one.id in state["selection"].others]
            assert brief["nearest"] in offered
        assert (version is None) == bool(brief.get("uncovered")), brief
        if version:
            text = f"{version.email.subject}\n{version.email.text}".lower()
            assert all(word.lower() in text for word in brief["must"]), text
            assert not any(word.lower() in text for word in brief["must_not"]), text
            assert not faults(version)
    for number, topic in enumerate(suggested_topics.for_profile(store.load(company.id), "en")):
        assert number > 1 or not faults(write(company, topic)), topic


def test_all_my_courses(stocked, write):
    body = write(stocked("lop-nhac-may-xanh"), "introduce all my courses", "chị Lan").email.body
    order = (
        r"Guitar\D+15\$\D+20\$.*Piano\D+25\$\D+30\$.*Thanh nhạc\D+35\$\D+40\$.*bài hoàn chỉnh.*Chị có thể trả.*đăng ký"
    )
    assert re.search(order, body, re.DOTALL), body
    assert "Thế mạnh" not in body


@pytest.mark.parametrize(
    ("topic", "details", "purpose"),
    [
        ("Our autumn menu", "", "introduce"),
        ("Spring special", "Tune-ups are $45", "offer"),
        ("Pizza night", "20% off on Fridays", "offer"),
        ("Tell customers we are closed for Easter", "", "notice"),
        ("Prices are going up", "", "notice"),
        ("Remind patients that a check-up is due", "", "reminder"),
        ("Ask diners for a Google review", "", "review"),
        ("Welcome new subscribers", "", "welcome"),
        ("People who haven't been in for a while", "", "winback"),
        ("Thông báo nghỉ Tết", "", "notice"),
        ("Giới thiệu khu nghỉ dưỡng", "", "introduce"),
        ("Nhắc học viên gia hạn", "", "reminder"),
        ("Nhờ khách để lại đánh giá", "", "review"),
        ("端午節公休", "", "notice"),
        ("提醒客人該回來做保養了", "", "reminder"),
        ("很久沒來的客人", "", "winback"),
    ],
)
def test_the_purpose_is_guessed(topic, details, purpose):
    assert Topic(Brief(topic, details=details)).purpose == purpose


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_purpose_has_its_own_wording_and_passes_its_own_check(language, write):
    sample, topic = companies.sample(language), wording("marketing.examples.topics", language)[0]
    details = {"en": "10% off until 30 April.", "vi": "Giảm 10% đến hết 30/4.", "zh": "4月30日前九折。"}[language]
    versions = [write(sample, topic, details=details * (one in ("offer", "notice")), purpose=one) for one in PURPOSES]
    assert len({version.email.subject for version in versions}) == len(PURPOSES)
    assert len({version.parts["opening"] for version in versions}) == len(PURPOSES)
    for version in versions:
        assert not faults(version)
        assert not re.search(r"MOON25|6\.35|[{}\[\]\u2063]", version.email.subject + version.email.text)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_samples_examples_in_every_tone(language, write):
    sample = companies.sample(language)
    for brief in zip(
        *(wording(f"marketing.examples.{part}", language) for part in ("topics", "recipients")), strict=True
    ):
        first = write(sample, *brief)
        shorter, warmer = (write(sample, graph.revision(first, request)) for request in ("shorter", "warmer"))
        assert len(shorter.email.body) < len(first.email.body) < len(warmer.email.body) + 40
        assert first.email.design.cards[0].name.lower() in shorter.email.body.lower()
        assert not faults(first) + faults(shorter) + faults(warmer)


def test_every_language_has_every_frame():
    def keys(table):
        own = "kind", "overview"  # a language adds these to a trade where it needs them
        return {key: keys(value) if isinstance(value, dict) else None for key, value in table.items() if key not in own}

    assert all(keys(grammar("email_frames", code)) == keys(grammar("email_frames", "en")) for code in LANGUAGES)


@pytest.mark.parametrize(
    ("topic", "prices"),
    [
        ("bookshelves", ["$260"]),
        ("products under $500", ["$410", "$260", "$90"]),
        ("Our desks", ["$899", "$410"]),
        ("Our large rug", ["$520"]),
        ("all products", ["$899", "$410", "$260", "$90", "$520"]),
    ],
)
def test_a_kind_a_size_a_limit_and_all(topic, prices, furnished, write):
    assert re.findall(r"\$\d+", write(furnished(SHOP), topic).email.body) == prices


def test_a_product_that_is_not_on_offer_gets_the_nearest_to_choose_from(furnished, run):
    state = run(company := furnished(SHOP), "The oak desk")
    [pine] = (product for product in store.load(company.id).products if product.name == "Pine desk")
    assert "version" not in state
    assert pine.id in state["selection"].others[:2]
    assert "$899" in run(company, {"brief": state["brief"], "ticked": (pine.id,)})["version"].email.body


def test_a_name_that_only_resembles_a_products_is_declined_and_a_hint_is_pointed_out(furnished, write):
    company = furnished(SHOP)
    assert write(company, "Tell everyone about the Walnut Wardrobe this autumn") is None
    assert (
        write(company, "Push the walnut piece for people with many books").selection.notices[0].key.endswith("guessed")
    )


@pytest.mark.parametrize("topic", ["Home broadband deals", "Wedding photos"])
def test_a_shared_word_does_not_make_it_our_offer_or_product(topic, furnished, write):
    text = "# Snap\n\n|Service|Price|\n|-|-|\n|Passport photos|$12|\n|Canvas print|$40|\n\n"
    assert write(furnished(text + "Get 10% off home delivery with code SNAP10 until 30 April 2027."), topic) is None


@pytest.mark.parametrize(
    ("language", "topic"),
    [("en", "Introduce ourselves to the neighbours"), ("vi", "Giới thiệu nhà hàng"), ("zh", "介紹我們的小餐廳")],
)
def test_the_company_itself_can_be_introduced(language, topic, write):
    sample = companies.sample(language)
    version = write(sample, topic)
    subject = grammar("email_frames", language)["shapes"]["about"]["subject"][0]
    assert version.email.subject == subject.format(company=version.email.design.company, you=version.email.address)
    assert len(version.email.design.cards) >= 3
    assert not faults(version)


def test_a_hotel_with_a_page_for_each_room_and_a_name_in_two_scripts(company, write, monkeypatch):
    rooms = tuple(
        Product(
            id=f"p{at}",
            name=name,
            description=f"{at + 1}人‧附早餐‧獨立衛浴；・這間客房備有毛巾與吹風機。；電話；冰箱",
            picture=f"https://inn.example/{at}.jpg",
            price=Price(amount=1000 + at, currency="TWD"),
            source=Source(document="inn.example", url=f"https://inn.example/room{at}"),
        )
        for at, name in enumerate(("Garden Room", "Sea Suite", "Loft"))
    )
    given = {"business": Business(name="山海小旅店 HILL INN"), "products": rooms, "language": "zh"}
    profile = store.load(company.id).model_copy(update=given)
    profile.__dict__.pop("derived", None)
    monkeypatch.setattr(store, "load", lambda _: profile)
    email = write(company, "介紹 Sea Suite").email
    assert email.subject == "山海小旅店為您推薦：Sea Suite"
    assert "\n2人‧附早餐‧獨立衛浴。\n\n" in email.body
    for topic in "所有房型", "介紹我們":
        body = write(company, topic).email.body
        assert all(room.name in body for room in rooms)


def test_variants_with_commas_pass_the_check(furnished, write):
    rows = "|Dog boarding|Leeds, 1 dog|£45|\n|Dog boarding|York, Hull, 1 dog|£40|"
    version = write(furnished(f"# Paws\n\n|Service|Size|Price|\n|-|-|-|\n{rows}"), "Dog boarding")
    assert ("1 dog – £40" in version.email.body, faults(version)) == (True, [])


def test_a_reminder_uses_the_owners_words(furnished, write):
    company = furnished("# Nails\n\n|Service|Price|\n|-|-|\n|Acrylic Fill-In|$30|\n|Gel Manicure|$35|")
    assert write(company, "Remind clients they are due for an acrylic fill-in").email.subject.endswith(
        "acrylic fill-in?"
    )
    assert write(company, "Remind clients they are due for a check-up").email.subject == "Time for your next check-up?"
    assert "Gel Manicure" not in write(company, "Remind clients to rebook their manicure").email.text
    assert "to book early for 4 July" in write(company, "Remind clients to book early for 4 July").email.body


def test_a_notice_needs_only_its_details(company, furnished, run, write):
    email = write(company, "Holiday closure", details="closed from 24 to 26 December").email
    assert email.subject.startswith("Holiday closure")
    assert "We will be closed from 24 to 26 December." in email.body
    assert run(furnished(SHOP), "Holiday closure")["selection"].notices[0].key.endswith("needs_details")
    assert (
        "\n\nWe are closed on 2 April.\n\n" in write(company, "Tell customers that we are closed on 2 April").email.body
    )


def test_offer_details_are_a_source_unless_they_have_expired(stocked, write):
    company = stocked()
    version = write(company, "Quiet Hours", details="20% off Quiet Hours with code CALM20 until March 31")
    assert {(one.verdict, one.sources) for one in version.claims if "CALM20" in one.text} == {
        ("verified", ("details",))
    }
    assert (version.email.subject, "usually $18" in version.email.body) == ("20% off Quiet Hours", True)
    with pytest.raises(Problem, match="has passed"):
        write(company, "Quiet Hours", details="20% off until March 1, 2027")


def test_a_review_link_becomes_the_button(furnished, write):
    body = write(furnished(SHOP), "Ask for a review", details="https://reviews.example/oak").email.body
    assert body.count("https://reviews.example/oak") == body.count("Leave a review: https://") == 1
    assert "$" not in body


def test_a_business_that_writes_traditional_chinese_gets_it(furnished, write):
    text = "# 美肌工作室\n\n|項目|價格|\n|-|-|\n|基礎護理|800元|\n|進階護理|1200元|"
    email = write(furnished(text), "介紹基礎護理", "陳小姐").email
    assert (email.greeting, "「基礎護理」" in email.body, "回覆這封信" in email.body) == ("陳小姐，您好！", True, True)
    assert not set("这邮复为们") & set(email.text)


def test_what_does_not_read_well_on_a_site_is_left_out(company, write, monkeypatch):
    def on(page):
        return Source(document="oak.example", url=f"https://oak.example/{page}")

    points = {
        "We take pride in careful work and fair prices, as we have since 1998.": "about",
        "Has ten years of experience, and is known for a gentle and careful touch.": "about",
        "We believe that quality matters, as the ten tips of this article show.": "blog/tips",
        "Our Birch desk is made with great care from the finest materials.": "",
    }
    desk = Product(id="p1", name="PINE DESK XL", description="Oiled by hand.; ADD TO CART; Free", source=on("desks"))
    records = {
        "products": (desk, Product(id="p2", name="Birch desk", source=on("desks"))),
        "points": tuple(Point(id=f"s{at}", text=text, source=on(points[text])) for at, text in enumerate(points)),
    }
    profile = store.load(company.id).model_copy(update=records)
    profile.__dict__.pop("derived", None)
    monkeypatch.setattr(store, "load", lambda _: profile)
    body = write(company, "The pine desk").email.body
    assert "Pine Desk XL\nOiled by hand.\n\n" in body
    assert [text in body for text in points] == [False] * 4
    body = write(company, "Welcome new customers").email.body
    assert [text in body for text in points] == [True, False, False, False]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("ÁO SƠ MI ANTI-UV", "Áo Sơ Mi Anti-UV"),
        ("BBQ RIBS AND CHIPS", "BBQ Ribs and Chips"),
        ("iPad case", "iPad case"),
    ],
)
def test_shouted_names_are_recased(name, shown):
    assert tidy(name) == shown


def test_it_says_that_it_cannot_translate(stocked, write):
    version = write(stocked(), "Quiet Hours", language="vi")
    assert (version.email.language, "cannot translate" in version.notices[0].text("en")) == ("en", True)


@pytest.mark.usefixtures("either_storage")
def test_style_lends_its_manner_and_none_of_its_facts(stocked, write):
    company = stocked()
    sender.save_signature(company.id, "Nora Quill\r\n555-010-4477")
    sender.save_style(company.id, style.learn(["Hey Bob, 70% off!\n\nMugs are $3 🎉\n\nCheers,\nAl"]))
    first = write(company, "Quiet Hours", "Maria Lopez")
    for email in first.email, write(company, graph.revision(first, "warmer")).email:
        assert (email.greeting, email.closing) == ("Hey Maria!", "Cheers,\nNora Quill\n555-010-4477")
        assert "✨" in email.subject
        assert not re.search(r"Bob|70|Mugs|\$3\b", email.text)


def test_a_company_of_which_nothing_is_known_is_told_so(company, write):
    with pytest.raises(Problem, match="Nothing is known"):
        write(company, "Our desks")


def test_the_commands(glassdesk):
    [email] = glassdesk("email", "--topic", "Wedding Banquet", "--recipient", "lan@example.com", "--json").records
    assert (email["status"], email["purpose"], email["products"]) == ("written", "introduce", ["Wedding Banquet"])
    assert "catering.md" in {source["document"] for source in email["sources"]}
    lines = ["The Party Platter is 85 dollars.", "The Party Platter is $32."]
    assert [record["supported"] for record in glassdesk("check", "--json", lines=lines).records] == [True, False]
