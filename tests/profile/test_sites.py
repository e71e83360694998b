"""A site's profile, as its owner would read it."""

from contextlib import closing
from decimal import Decimal

import pytest

from agents.core.runs import Run
from agents.profile import store
from agents.profile.graph import AGENT
from agents.profile.state import ReadingContext, SiteAddress
from tests.library.web.pages import table
from tests.seo.sites import Web


@pytest.fixture
def profile_of(company):
    def read(home, **pages):
        links = "".join(f'<a href="/{path}">More</a>' for path in pages)
        bodies = {"": home + links, **pages}
        routes = {f"/{path}": f"<title>Oak Barn Joinery</title>{body}" for path, body in bodies.items()}
        with closing(Web(routes)) as web:
            context = ReadingContext(company_id=company.id, local=True)
            Run(AGENT, {"sources": [SiteAddress(web.url)]}, context, title="site").execute()
        return store.load(company.id)

    return read


def test_the_summary_is_the_sentence_that_introduces_the_business(profile_of):
    profile = profile_of(
        "<p>Come to Oak Barn on Friday and win a hamper for the holidays!</p>",
        about="<p>The river runs past our door, and the kettle is always on.</p>"
        "<p>Oak Barn is a family workshop that has made desks since 1975.</p>",
    )
    assert profile.business.summary == "Oak Barn is a family workshop that has made desks since 1975."


def test_contact_details_are_whole_and_stand_once(profile_of):
    profile = profile_of(
        "<p>Hotline: 0912 000 111</p><p>Địa chỉ: 144 Hoa Mộc Lam</p>",
        contact="<p>Zalo: 0912 000 111 144 Hoa Mộc Lam</p><p>144 Hoa Mộc Lam · Ba Đình · Hà Nội</p>",
    )
    assert profile.business.phones == ("0912 000 111",)
    assert profile.business.addresses == ("144 Hoa Mộc Lam, Ba Đình, Hà Nội",)


def test_an_article_at_any_address_gives_no_records(profile_of):
    post = "<h1>Rivals</h1><p>The Elm Desk costs $900. Call (415) 555-0199.</p><h2>What is elm?</h2><p>A hard wood.</p>"
    profile = profile_of("<p>We make desks.</p>", rivals=f'<body class="single single-post">{post}</body>')
    assert (profile.products, profile.answers, profile.business.phones) == ((), (), ())


def test_rhetorical_questions_and_a_forms_labels_are_no_answers(profile_of):
    form = "".join(
        f"<fieldset><legend>Which {thing}?</legend>Any will do.</fieldset>" for thing in ("wood", "oil", "day")
    )
    profile = profile_of(
        "<h2>Moving house?</h2><p>Our desks come apart.</p><h2>Do you deliver?</h2><p>Yes, on Fridays.</p>"
        f"<h2>Garden</h2><p>Prefer to sit outside? Then try our benches.</p><form>{form}</form>"
    )
    assert [answer.question for answer in profile.answers] == ["Do you deliver?"]


def test_many_clashing_prices_on_one_page_are_ranges_and_one_is_a_question(profile_of):
    rates = table("Area|Price|Price", "Harbour|$40|$60", "Airport|$70|$95", "Old Town|$30|$45")
    profile = profile_of("<p>Ash Stool - $80</p><p>Elm Desk - $400</p><p>Ash Stool - $85</p>", rates=rates)
    prices = {one.name: (one.price.amount, one.price.up_to) for one in profile.products if one.price}
    assert prices["Airport"] == (Decimal(70), Decimal(95))
    assert [doubt.question.text("en") for doubt in profile.doubts] == ["Which is the right price for Ash Stool?"]


def test_a_free_service_raises_no_question_about_its_currency(profile_of):
    profile = profile_of(table("Dịch vụ|Giá", "Khám|Miễn phí", "Trám răng|300.000đ", "Nhổ răng|500.000đ"))
    assert (len(profile.products), profile.doubts) == (3, ())
