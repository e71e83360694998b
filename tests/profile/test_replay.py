"""Hard prose, read by a capable model. The cases and the answers in `replays.jsonl` are model-written."""

import pytest

from agents.library import staff_notes
from agents.profile.briefing import briefing

# Each case: the source, its products with their prices, and words that the profile must hold besides.
CASES = {
    "price before name": (
        "For just £48 you can have our hot stone ritual, and £30 buys the express facial.",
        {"Hot stone ritual": 48, "Express facial": 30},
        "",
    ),
    "former price": (
        "The Aran throw used to be €120. This season we have brought it down to €95.",
        {"Aran throw": 95},
        "",
    ),
    "a rival's price": ("Dealers charge $180 for an oil change. At Ridge Garage it is $79.", {"Oil change": 79}, ""),
    "price far from name": (
        "# Sunrise Kayak Tour\n\nWe meet at the jetty before dawn.\n\nBring a towel.\n\n"
        "Adults pay $65 and under-twelves $40.",
        {"Sunrise Kayak Tour (adult)": 65, "Sunrise Kayak Tour (under twelve)": 40},
        "",
    ),
    "range in words": ("Depending on the dog's size, a full groom runs between $55 and $90.", {"Full groom": 55}, ""),
    "deposit and price": (
        "A $200 deposit secures your date; the wedding package itself comes to $2,400.",
        {"Wedding package": 2400},
        "$200",
    ),
    "no price": (
        "We do loft conversions and kitchen fitting. Every job is quoted after a free visit.",
        {"Loft conversions": None, "Kitchen fitting": None},
        "free visit",
    ),
    "two periods": (
        "Membership is $40 a month, or pay $400 for the year.",
        {"Membership (monthly)": 40, "Membership (yearly)": 400},
        "",
    ),
    "threshold": (
        "Spend over $60 and we deliver for nothing; otherwise add $7. Our hamper is $85.",
        {"Hamper": 85},
        "$7",
    ),
    "offer with a code": (
        "Sourdough loaves are £5. Say CRUST20 at the till for 20% off until 30 April 2027.",
        {"Sourdough loaf": 5},
        "CRUST20",
    ),
    "vietnamese chat": (
        "Nhà em có bánh bông lan trứng muối nha cả nhà, size nhỏ 120k còn size lớn 220k ạ.",
        {"Bánh bông lan trứng muối (size nhỏ)": 120_000, "Bánh bông lan trứng muối (size lớn)": 220_000},
        "",
    ),
    "vietnamese millions": (
        "Chỉ với 1tr2 bạn đã có ngay gói chụp ảnh gia đình tại studio, nhận ảnh sau 3 ngày.",
        {"Gói chụp ảnh gia đình": 1_200_000},
        "3 ngày",
    ),
    "chinese bundle": (
        "想放松的朋友，花298元就能做一次全身精油按摩，办十次卡的话总共2580元。",
        {"全身精油按摩 (单次)": 298, "全身精油按摩 (十次卡)": 2580},
        "",
    ),
    "traditional chinese": (
        "海景雙人房平日住一晚2800元，假日則是3600元，均附早餐。",
        {"海景雙人房 (平日)": 2800, "海景雙人房 (假日)": 3600},
        "早餐",
    ),
    "spanish": (
        "Nuestra paella para dos cuesta 34 €, y la sangría de la casa, 12 € la jarra.",
        {"Paella para dos": 34, "Sangría de la casa (jarra)": 12},
        "",
    ),
    "a story's figure": (
        "Bramble Café saved $3,000 last year with our bookkeeping plan, which is yours for $150 a month.",
        {"Bookkeeping plan": 150},
        "Bramble",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_right_reading_reaches_the_profile(case, read, replay, monkeypatch):
    # As if the owner had said that no unmarked sentence is a note to staff.
    monkeypatch.setattr(staff_notes, "notes_in", lambda sentences, _: [False] * len(sentences))
    text, products, words = CASES[case]
    server = replay(case)
    profile = read({"about.md": text}, connection=server.connection()).profile
    assert {one.title: one.price and one.price.amount for one in profile.products} == products
    assert {one.author for one in profile.products} == {"connected"}
    assert words in briefing(profile) and not server.unused


def test_a_lying_model_gets_no_figure_code_or_link_into_the_profile(read, model_server):
    lies = {
        "products": [{"passages": [1], "name": "Oak desk", "price": "$41"}, {"passages": [9], "name": "Sofa"}],
        "offers": [{"passages": [1], "terms": "Half off", "code": "FREE"}, {"passages": [1], "terms": "90% off"}],
        "answers": [{"passages": [1], "question": "Where do I pay?", "text": "At https://pay.example.com"}],
    }
    model_server.script(lies)
    profile = read({"a.txt": "The oak desk costs $410."}, connection=model_server.connection()).profile
    assert [(one.name, one.price.amount, one.author) for one in profile.records] == [("Oak desk", 410, "builtin")]
    assert len(model_server.requests) == 2


def test_what_is_held_back_is_not_sent(read, model_server):
    model_server.script({})
    read({"a.txt": "The oak desk costs $410.\n\nINTERNAL: it costs us $133."}, connection=model_server.connection())
    assert "410" in str(model_server.requests) and "$133" not in str(model_server.requests)
