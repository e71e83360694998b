from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.sums import percent_factors, right_sums


@pytest.mark.parametrize(
    ("shown", "result"),
    [
        ("3 nights × £85/night + £10 = £255 + £10 = £265", "265"),
        ("250.000đ x 2 = 500.000đ", "500000"),
        ("200 * 1.075 = 215", "215"),
        ("(480 - 400) / 480 = 17%", "17"),
        ("85 - 85 * 10% = 76.50", "76.5"),
        ("100 / 3 = 33.33", "33.33"),
        ("1000k / 3 ≈ 333k", "333000"),
    ],
)
def test_a_sum_is_read_as_a_model_writes_it(shown, result):
    assert Decimal(result) in [one.result for one in right_sums([shown])]


@pytest.mark.parametrize("shown", ["2 * 3 = 7", "100 / 3 = 33.4", "1 / 0 = 0", "9 ** 9 ** 9 = 1", "12", "= 4", ""])
def test_a_wrong_sum_is_dropped(shown):
    assert list(right_sums([shown])) == []


def test_each_term_needs_an_amount():
    amounts, factors = {Decimal(40)}, {Decimal(2), Decimal(5), *percent_factors([Decimal(10)])}
    sums = right_sums(["40 * 2 * 0.9 = 72", "40 - 5 = 35", "2 * 5 = 10", "40 * 0.5 = 20"])
    assert [one.result for one in sums if one.follows_from(amounts, factors)] == [80, 72]


@given(st.lists(st.sampled_from([*"0123456789.,+-*/()=%≈xk£ ", "万", "²"])).map("".join))
def test_any_text_is_a_right_sum_or_none(shown):
    assert all(one.terms and one.result.is_finite() for one in right_sums([shown]))
