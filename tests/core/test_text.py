import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.language import detect, identify, language_name
from agents.core.text import decode, fold, sentences, stem, unaccent

prose = st.text('Aa đĐ ỞởệÁ好。！.!?"”\n19', max_size=60)


@pytest.mark.parametrize(
    "parts",
    [
        ["It costs $4.50 at lantern.example.com.", "Really?", "Yes!"],
        ["Ask Dr. Lee, e.g. on Monday.", 'He said "no."', "Fine."],
        ["It took 120 ms.", "Ask Ms. Lee."],
        ["Giao tại TP. Huế nhé.", "Giá 1.200.000đ."],
        ["很好吃！！", "他说：“不行。”", "下次再来。"],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == sentences("\n".join(parts)) == parts


@given(prose)
def test_sentences_lose_nothing_and_are_quoted_as_typed(text):
    assert re.sub(r"\s", "", "".join(sentences(text))) == re.sub(r"\s", "", text)
    assert all(sentence in text for sentence in sentences(text))


@given(prose)
def test_folding_is_stable_and_unaccenting_keeps_positions(text):
    assert fold(fold(text)) == fold(text) == fold(f" {text.upper()} ")
    assert len(unaccent(text)) == len(text)


@pytest.mark.parametrize("text", ["😡😡😡\n★★★★★", "éé", "A seat is €38 – or €12.", "Set charset=gb18030 for 好"])
def test_valid_utf_8_is_read_as_utf_8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp932", "商品,価格,産地\nりんご,300,青森\nお茶,450,静岡"),
        ("gbk", "商品,价格,产地\n苹果,30,山东\n绿茶,45,杭州"),
        ("cp950", "品名,價格\n珍珠奶茶,50\n紅茶,30"),
    ],
)
def test_japanese_and_chinese_code_pages_are_told_apart(encoding, text):
    assert decode(text.encode(encoding)) == text


def test_folding_keeps_accents_and_unaccenting_drops_them():
    assert fold("ＰＨỞ  Bò") == "phở bò"
    assert unaccent("Đường phở 好") == "Duong pho 好"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Two phở bò to 14 Nguyễn Huệ Street please"),
        ("en", "I really loved the 宫保鸡丁 today"),
        ("en", "Absolutely disgusting"),
        ("en", "Oak & Co: oak desk, brass lamp"),
        ("en", "Can I get a crème brûlée?"),
        ("vi", "Giao hàng chậm quá"),
        ("vi", "giao hang cham qua shop oi"),
        ("vi", "pizza ngon"),
        ("zh", "这个 pizza 太好吃了"),
        ("zh", "app打不开"),
    ],
)
def test_language(language, text):
    assert {detect(text, default) for default in ("en", "vi", "zh")} == {language}


def test_a_text_that_tells_nothing_takes_the_default():
    assert [detect(text, "vi") for text in ("", "123", "👍", "ok")] == ["vi"] * 4


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Do you sell cà phê sữa đá?"),
        ("en", "Excellent!"),
        ("en", "Cold pizza, rude driver"),
        ("en", "2 burritos al pastor please"),
        ("vi", "cho minh 1 ly coffee nhe"),
        ("zh", "請問幾點開門"),
        ("en", "Lovely soup"),
        ("es", "Mi pedido no ha llegado"),
        ("fr", "La livraison est en retard"),
        ("de", "Das Essen war kalt"),
        ("th", "อาหารอร่อยมาก"),
        ("ja", "料理はとても美味しかった"),
        ("ru", "Спасибо, очень вкусно"),
        ("", "👍 10/10"),
    ],
)
def test_any_language_is_identified(language, text):
    assert identify(text) == language


def test_a_language_is_named_in_the_readers_own():
    assert [language_name("es", language) for language in ("en", "zh")] == ["Spanish", "西班牙语"]


def test_traditional_chinese_matches_simplified():
    assert fold("珍珠奶茶的價格") == "珍珠奶茶的价格"


def test_a_words_forms_have_one_stem():
    assert (stem("cakes"), stem("booking"), stem("phở")) == (stem("cake"), stem("booked"), "phở")
