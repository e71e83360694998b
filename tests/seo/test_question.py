from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.encoder_files import download
from agents.seo import keywords, meaning, question

CASES = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()[2:]
START = question.opening("shop.example", "en")


@pytest.mark.parametrize(("texts", "expected"), [case.split(" =>") for case in CASES])
def test_questions(texts, expected):
    download.wait()
    read = START
    for text in texts.split(" ~ "):
        read = question.read(text, read)
    pages = [f"@{read.page}"] * (read.page != START.page) + [f"vs={read.rival}"] * bool(read.rival)
    got = [*read.wants, *read.topics, *(f"kw={keyword}" for keyword in read.keywords), *pages, read.recalls]
    assert sorted(" ".join(got).split()) == sorted(expected.split())


def test_files_and_mail_addresses_are_no_targets():
    read = question.read("Check robots.txt, app.js and index.html, then mail me@other.com.Thanks", START)
    assert read.named == ("shop.example",)


@given(
    st.text() | st.lists(st.sampled_from(["a.com", "/", "http://", "'", "“", " ", "比", "keyword ", "呢"])).map("".join)
)
def test_only_what_the_user_typed_becomes_a_target(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(meaning, "nearest", lambda text: "")
        read = question.read(text, question.read("Is it optimised for 'tea'?", START))
    assert all(address in text for address in read.named[1:])


@pytest.mark.parametrize(
    ("keyword", "text", "count"),
    [
        ("marketing", "MARKETING, remarketing and e-marketing", 2),
        ("dumpling", "Dumplings", 1),
        ("green tea", "green-tea, green\xa0tea, evergreen tea", 2),
        ("c++", "C++ or C", 1),
        ("phở", "Phở, phố, PHỞ, pho\u031b\u0309", 3),
        ("pho bo", "Phở bò, phong bò", 1),
        ("hoà bình", "Hòa Bình", 1),
        ("咖啡", "越南冰咖啡和咖 啡豆", 2),
        ("SEO", "网站SEO优化", 1),
        ("?", "What?", 0),
    ],
)
def test_counting_a_keyword(keyword, text, count):
    assert keywords.count(keyword, text) == count
