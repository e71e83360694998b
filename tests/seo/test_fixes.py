"""The fixes to paste, and the advice."""

import json
from datetime import time
from decimal import Decimal
from urllib.request import urlopen

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from agents.core.locales import LANGUAGES
from agents.core.prices import Price
from agents.profile.records import Answer, Business, Product, Profile
from agents.seo import demo, export
from agents.seo.fixes import Fix, snippets
from agents.seo.fixes.platforms import where
from agents.seo.text import display_width
from tests.seo.mending import outcome
from tests.seo.sites import Route, audit, links, moved, page

BUSINESS = Business(
    name="Plum Bakery",
    summary="Bread and cakes, baked every morning in Leeds",
    phones=("0113 496 0000",),
    addresses=("12 Mill Lane, Leeds LS1 4AB",),
    hours={day: ((time(8), time(17)),) for day in range(5)},
)
PROFILE = Profile(
    company_id="plum",
    revision="1",
    language="en",
    business=BUSINESS,
    products=(
        Product(name="Wedding cakes", price=Price(amount=Decimal(120), is_from=True, currency="GBP")),
        Product(name="Sourdough", price=Price(amount=Decimal("4.50"), currency="GBP")),
        Product(name="Baking class"),
    ),
    answers=(
        Answer(question="Do you deliver?", text="Yes, within Leeds </script>."),
        Answer(question="Can I pay by card?", text="We take all cards."),
    ),
)
FOOTER = "<footer>Plum Bakery, 12 Mill Lane, Leeds LS1 4AB. Call 0113 496 0000. Open Mon-Fri 8am-5pm.</footer>"
CAKES = "Our wedding cakes are baked to order, with flowers of sugar and up to five tiers."


def bakery():
    menu = '<nav><a href="/">Home</a> <a href="/wedding-cakes">Wedding cakes</a> <a href="/faq">Questions</a></nav>'
    questions = "<h2>Do you deliver?</h2><p>Yes, within Leeds &lt;/script&gt;.</p>"
    questions += "<h2>Can I pay by card?</h2><p>We take all cards.</p>"
    bodies = {
        "/": "<h1>Welcome</h1><p>We bake sourdough every morning.</p>"
        + links("/weding-cakes", "/old/faq.html", "/jobs"),
        "/wedding-cakes": f"<h1>Wedding cakes</h1><p>Send us a note.</p><p>{CAKES}</p>",
        "/faq": f"<h1>Questions</h1>{questions}",
    }
    return {
        path: page(f"{menu}<main>{body}</main>{FOOTER}", title="Plum Bakery", h1="") for path, body in bodies.items()
    }


def written(report, kind):
    return {report.show(fix.url): fix.after or fix.code for fix in report.fixes if fix.kind == kind}


def advice(report, topic):
    return [one.text.text("en") for one in report.advice if one.topic == topic]


@pytest.mark.parametrize("language", LANGUAGES)
def test_pasting_the_fixes_into_the_demo_site_clears_them_and_adds_none(serve, language):
    home = demo.address(language)
    paths = ["", "menu", "catering", "classes", "about", "contact", "offer", "robots.txt", "sitemap.xml", "style.css"]
    copy = {f"/{path}": urlopen(home + path).read().decode().replace(home[:-1], "{origin}") for path in paths}
    web = serve(copy | {"/our-story": moved("/story"), "/story": moved("/about"), "/images/lanterns.svg": Route()})
    before, after, left, added = outcome(web)
    assert (left, added) == (set(), set())
    assert after.score >= before.score + 10
    assert "kept_out" not in {cause.harm for cause in after.causes}


def test_fixes_are_made_of_the_page_and_the_profile(serve):
    report, _, left, added = outcome(serve(bakery()), PROFILE)
    assert (left, added) == (set(), set())
    assert written(report, "title") == {
        "/wedding-cakes": "Wedding cakes | Plum Bakery",
        "/faq": "Questions | Plum Bakery",
    }
    assert written(report, "description")["/wedding-cakes"] == CAKES
    assert written(report, "link") == {"/weding-cakes": "/wedding-cakes", "/old/faq.html": "/faq", "/jobs": ""}
    assert f"Sitemap: {report.url}sitemap.xml" in written(report, "robots")["/robots.txt"]

    def data(kind, path):
        [script] = LexborHTMLParser(written(report, kind)[path]).css("script")
        return json.loads(script.text())

    business = data("business", "/")
    assert (business["@type"], business["telephone"]) == ("LocalBusiness", "0113 496 0000")
    assert [(len(one["dayOfWeek"]), one["closes"]) for one in business["openingHoursSpecification"]] == [(5, "17:00")]
    [product] = data("product", "/wedding-cakes")["@graph"]
    assert (product["offers"]["lowPrice"], product["offers"]["priceCurrency"]) == ("120", "GBP")
    assert data("faq", "/faq")["mainEntity"][0]["acceptedAnswer"]["text"] == "Yes, within Leeds </script>."


def test_a_rivals_site_is_not_given_our_name(serve):
    report = audit(serve({"/": page(title="Pear Patisserie")}).url, profile=PROFILE)
    assert "Plum" not in export.as_html(report, "en").decode()


def test_copies_name_one_address_and_only_that_is_in_the_sitemap(serve):
    home = page(links("/index.html", "/a", "/a.html"), title="The home page here")
    before, _, left, added = outcome(
        serve({"/": home, "/index.html": home, "/a": page(links("/")), "/a.html": page(links("/"))})
    )
    assert (left, added) == (set(), set())
    assert {path: before.show(url) for path, url in written(before, "canonical").items()} == {
        "/": "/", "/index.html": "/", "/a": "/a", "/a.html": "/a"
    }  # fmt: skip
    assert written(before, "sitemap")["/sitemap.xml"].count("<loc>") == 2


def test_a_partial_crawl_writes_no_sitemap(serve):
    assert written(audit(serve(bakery()).url, pages=2), "sitemap") == {}


@pytest.mark.parametrize(
    ("head", "platform"),
    [
        ('<meta name="generator" content="WordPress 6.8">', "WordPress"),
        ('<script src="/cdn/shop/t/1/assets/theme.js"></script>', "Shopify"),
        ('<meta name="generator" content="Wix.com Website Builder">', "Wix"),
        ('<link rel="stylesheet" href="https://static1.squarespace.com/static/site.css">', "Squarespace"),
    ],
)
def test_it_says_where_a_fix_goes_in_the_sites_builder(serve, head, platform):
    routes = {path: html.replace("<head>", f"<head>{head}") for path, html in bakery().items()}
    report = audit(serve(routes).url, profile=PROFILE)
    assert all(platform in where(fix, report.platform).text(language) for fix in report.fixes for language in LANGUAGES)


def test_advice_on_phrases_and_products(serve):
    routes = bakery()
    routes["/wedding-cakes"] = routes["/wedding-cakes"].replace("<title>", "<title>Wedding cakes | ")
    routes["/faq"] = routes["/wedding-cakes"].replace("Send us a note.", "See them all.")
    routes |= {f"/{n}": page(title=f"Page number {n}", h1=f"<h1>Story {n}</h1>") for n in range(8)}
    routes["/"] += links(*routes)
    report = audit(serve(routes).url, profile=PROFILE)
    assert "/wedding-cakes is about “wedding cakes”." in advice(report, "phrases")
    assert "“wedding cakes”: /wedding-cakes, /faq." in advice(report, "competing")[0]
    unnamed, pageless = advice(report, "products")
    assert ("(1): Baking class." in unnamed, "(1): Sourdough." in pageless) == (True, True)


def test_name_address_phone_and_hours_must_be_there_and_agree(serve):
    routes = bakery()
    assert {one.state for one in audit(serve(routes).url, profile=PROFILE).advice if one.topic == "contact"} == {"good"}
    assert '"telephone": "0113 496 0000"' in written(audit(serve(routes).url), "business")["/"]  # with no profile
    routes["/faq"] = (
        routes["/faq"].replace("496 0000", "496 0999").replace("8am-5pm", "9am-5pm").replace("12 Mill", "14 Mill")
    )
    report = audit(serve(routes).url, profile=PROFILE)
    differing = [said for said in advice(report, "contact") if "but /faq says" in said]
    assert [said.partition(":")[0] for said in differing] == ["Phone", "Address", "Opening hours"]
    bare = advice(audit(serve({"/": page(title="Plum Bakery")}).url, profile=PROFILE), "contact")
    assert ["did not find it on the site" in said for said in bare] == [False, True, True, True]


@given(st.lists(st.text("ab ,.。越", min_size=1, max_size=120).map(str.strip).filter(bool), max_size=5))
def test_a_description_is_never_too_long(pieces):
    assert display_width(snippets._joined(pieces)) <= 160


def test_drafts_take_no_instruction_for_a_name_and_leave_a_title_to_the_page_that_it_names(serve):
    menu = '<a href="/gallery">Gallery</a> <a href="/contact">Contact</a> <a href="/prices">Click here for 2015</a>'
    slogan = "Plum Bakery - Sourdough, Wedding Cakes, Baking Classes and Afternoon Tea in Leeds"
    titles = {"/": slogan, "/gallery": "Contact - Plum Bakery", "/contact": "Contact - Plum Bakery", "/prices": ""}
    report = audit(serve({path: page(menu, title=title, h1="") for path, title in titles.items()}).url, profile=PROFILE)
    assert {report.show(fix.url): fix.after for fix in report.fixes if fix.kind == "title"} == {
        "/": "Plum Bakery | Sourdough, Wedding Cakes",
        "/gallery": "Gallery | Plum Bakery",
        "/prices": "Prices | Plum Bakery",
    }


@pytest.mark.parametrize(("platform", "setting"), [("shopify", "Preferences"), ("squarespace", "SEO Appearance")])
def test_some_builders_keep_the_home_pages_title_apart(platform, setting):
    home, inner = (where(Fix("title", f"https://plum.example/{path}", ""), platform) for path in ("", "cakes"))
    assert setting in home.text("en")
    assert setting not in inner.text("en")
