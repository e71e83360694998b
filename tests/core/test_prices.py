from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.cells import Cell
from agents.core.locales import LANGUAGES
from agents.core.prices import Price, currency_in, format_price, parse_price, prices_in


@pytest.mark.parametrize(
    ("text", "amount", "up_to", "currency", "shown"),
    [
        ("4.5", "4.5", None, "", "4.5"),
        (".75", "0.75", None, "", ".75"),
        ("75¢", "0.75", None, "USD", "$0.75"),
        ("75p", "0.75", None, "GBP", "75p"),
        ("Free", "0", None, "", "Free"),
        ("from $43 / hour", "43", None, "USD", "from $43/hour"),
        ("$43+", "43", None, "USD", "from $43"),
        ("$10 per person per night", "10", None, "USD", "$10 per person per night"),
        ("between $5 and $10", "5", "10", "USD", "$5–$10"),
        ("$20 AUD", "20", None, "AUD", "$20 AUD"),
        ("$89⁹⁹", "89.99", None, "USD", "$89.99"),
        ("$410¹", "410", None, "USD", "$410"),
        ("$15 - 30 minutes", "15", None, "USD", "$15"),
        ("Combo 2 - $15", "15", None, "USD", "$15"),
        ("$5 100 ml", "5", None, "USD", "$5"),
        ("1 200,50 €", "1200.50", None, "EUR", "1 200,50 €"),
        ("Rs. 1,20,000", "120000", None, "INR", "Rs. 1,20,000"),
        ("R600", "600", None, "ZAR", "R600"),
        ("80-120k", "80000", "120000", "", "80-120k"),
        ("Combo 2 120.000đ", "120000", None, "VND", "120.000đ"),
        ("2 triệu rưỡi", "2500000", None, "", "2 triệu rưỡi"),
        ("từ 120.000đ/ngày", "120000", None, "VND", "from 120.000đ/ngày"),
        ("每位88元", "88", None, "CNY", "88元/位"),
        ("NT$ 2,800元 起", "2800", None, "TWD", "from NT$ 2,800元"),
        ("價格：120", "120", None, "", "120"),
        (Cell(4.125), "4.13", None, "", "4.13"),
        ("1.4105E+03", "1410.50", None, "", "1410.50"),
        ("4.125", "4125", None, "", "4.125"),
    ],
)
def test_a_cells_price(text, amount, up_to, currency, shown):
    price = parse_price(text)
    assert (price.amount, price.up_to, price.currency) == (Decimal(amount), up_to and Decimal(up_to), currency)
    assert format_price(price, "en") == shown


@pytest.mark.parametrize(
    "text", ["", "30 min", "10%", "2027-01-02", "B2B", "$3 or $4", "Call us", "Camera 4K", "(568ml)"]
)
def test_what_is_not_one_price(text):
    assert parse_price(text) is None


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("A cut is from $43 a visit, and takes 45 minutes.", ["from $43 a visit"]),
        ("Địa chỉ: 01 Đồng Nai, 12 Đ. Lê Lợi. Phở 45.000 Đồng Một Tô.", ["45.000 Đồng Một Tô"]),
        ("500 元／來回, $9 per extra hour", ["500 元／來回", "$9 per extra hour"]),
        ("S $3 / L $4", ["$3", "$4"]),
        ("We have 10k followers, a 4K screen and 2 shops.", []),
        ("Vượt tính 4k/km, thêm 2k/ly. Quay phim 4K/HD.", ["4k/km", "2k/ly"]),
        ("Giá từ 100.000 đến 200.000đ một buổi, gọi 0900 000 111.", ["từ 100.000 đến 200.000đ một buổi"]),
        ("套餐88元起，满200元包邮。", ["88元起", "200元"]),
    ],
)
def test_prices_in_prose(text, spans):
    assert [text[span.start : span.end] for span in prices_in(text)] == spans


def test_a_price_is_worded_in_the_customers_language():
    price = Price(amount=Decimal(120000), is_from=True, currency="VND", unit="/ngày", figure="120000")
    assert format_price(price, "vi") == "từ 120.000đ/ngày"
    assert format_price(Price(amount=Decimal(88), is_from=True, currency="CNY"), "zh") == "88元起"
    assert [currency_in(text) for text in ("Price (A$)", "Giá (đồng)", "Price")] == ["AUD", "VND", ""]


@given(
    st.integers(1, 10**9),
    st.sampled_from(["USD", "EUR", "GBP", "CNY", "VND"]),
    st.sampled_from(LANGUAGES),
    st.booleans(),
)
def test_what_is_shown_is_read_back(cents, currency, language, is_from):
    amount = Decimal(cents) if currency == "VND" else Decimal(cents).scaleb(-2)
    read = parse_price(format_price(Price(amount=amount, currency=currency, is_from=is_from), language))
    assert (read.amount, read.currency, read.is_from) == (amount, currency, is_from)


@given(st.lists(st.sampled_from([*"0159 .,-/$€k元起đ+⁹", "from ", " to ", "per ", "triệu", "price: "])).map("".join))
def test_any_text_gives_spans_that_do_not_overlap_their_figures(text):
    parse_price(text)
    for span in prices_in(text):
        assert 0 <= span.start < span.end <= len(text)
        assert span.price.up_to is None or span.price.up_to > span.price.amount
