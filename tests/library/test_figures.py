from datetime import date
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.dates import Day
from agents.library.figures import figures_in


@pytest.mark.parametrize(
    ("text", "kind", "value", "unit"),
    [
        ("only 16.50 USD", "money", Decimal("16.5"), "USD"),
        ("chỉ 3tr8", "money", 3_800_000, ""),
        ("1,2 triệu đồng", "money", 1_200_000, "VND"),
        ("只需1.2万元", "money", 12_000, "CNY"),
        ("twenty-five dollars", "money", 25, "USD"),
        ("享八五折", "percent", 15, ""),
        ("百分之三十", "percent", 30, ""),
        ("加收两成", "percent", 20, ""),
        ("一千八", "quantity", 1800, ""),
        ("một triệu rưỡi", "quantity", 1_500_000, ""),
        ("十五天", "quantity", 15, "day"),
        ("bảo hành hai năm", "quantity", 2, "year"),
        ("at 5:30 pm", "time", 17 * 60 + 30, ""),
        ("gọi 0912.345.678", "phone", "912345678", ""),
        ("优惠码 XINCHA，", "code", "xincha", ""),
        ("请访问https://www.a.example.com/shop/下单", "link", "a.example.com/shop", ""),
    ],
)
def test_spellings(text, kind, value, unit):
    assert [(figure.kind, figure.value, figure.unit) for figure in figures_in(text)] == [(kind, value, unit)]


@given(st.dates(date(2000, 1, 1), date(2099, 1, 1)))
def test_a_date_is_one_date_in_every_spelling(day):
    d, m, y = day.day, day.month, day.year
    spellings = [f"{day}", f"{day:%B} {d}, {y}", f"{d} {day:%b} {y}", f"{y}年{m}月{d}日"]
    for text in *spellings, f"đến hết ngày {d:02}/{m:02}/{y}", f"ngày {d} tháng {m} năm {y}", f"{d} thg {m}, {y}":
        assert [figure.value for figure in figures_in(text)] == [(Day(y, m, d),)], text


@given(
    st.lists(st.sampled_from([*"0123456789 .,/-:%$đ元折八十万kİ", "May ", "code ", "năm", "a.com", "one "])).map(
        "".join
    )
)
def test_figures_never_overlap_and_quote_their_own_span(text):
    found = figures_in(text)
    assert all(figure.text == text[figure.start : figure.end] != "" for figure in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
