"""Loosely worded questions to one business. The questions and their labels are model-written."""

import pytest

from agents.core import companies
from agents.core.language import detect
from agents.profile import store, suggestions
from agents.profile.answerer import answer
from agents.profile.finder import find_products
from agents.profile.records import Answer

SALON = """# Juniper Nail Studio

Address: 4 Orchard Lane, Portland, OR 97205
Phone: (503) 555-0142

## Hours

Tuesday to Saturday: 10am - 6pm
Sunday: closed

## Nails

| Service | Description | Price |
| --- | --- | --- |
| Shellac manicure | Chip-free colour for two weeks | from $43 |
| Spa pedicure | A soak, a scrub and a foot massage | $55 |
| Kids' polish | For children under 12 | $15 |

## Good to know

Please give us 24 hours' notice if you need to cancel. There is free parking behind the building.

We accept credit cards and cash.
"""


@pytest.fixture
def ask(read, company):
    read({"salon.md": SALON})
    return lambda question: answer(store.load(company.id), [question], [detect(question)])[0]


def test_a_loose_question_finds_its_answer_in_any_language(ask):
    expected = {
        "what do u charge for shellac": "The price of Shellac manicure is from $43.",
        "My daughter is 7, how much would hers be?": "$15",
        "what's included in the pedicure?": "foot massage",
        "What time do you close on Saturday?": "Tuesday–Saturday 10:00 am–6:00 pm",
        "Where are you exactly?": "4 Orchard Lane",
        "what number do I ring": "555-0142",
        "Something came up, how late can I call it off?": "24 hours",
        "Where do I park?": "behind the building",
        "do you take visa": "credit cards",
        "Làm móng shellac giá bao nhiêu?": "có giá từ $43",
        "你們星期六幾點開門？": "我們的營業時間是",
        "請問有地方停車嗎？": "free parking",
    }
    replies = {question: ask(question) for question in expected}
    assert not {question: reply.text for question, reply in replies.items() if expected[question] not in reply.text}
    assert all(reply.sources for reply in replies.values())
    assert "Orchard" not in replies["Where do I park?"].text


def test_what_no_source_says_is_left_to_staff(ask):
    unknown = "Do you sell gift cards?", "How much is a haircut?", "有无线网络吗？", "The place was cold and noisy."
    assert [ask(question)[:2] for question in unknown] == [("", ())] * len(unknown)


def test_a_price_in_doubt_is_not_replaced_by_a_neighbours(ask, read):
    read({"flyer.txt": "The spa pedicure costs $60."})
    assert ask("How much is the spa pedicure?").text == ""


def test_an_address_is_given_without_other_talk_of_places(ask, read):
    read({"tips.txt": "Wherever a nail studio is located, always check its address and its reviews before you book."})
    assert ask("What is the address of the studio?").text.endswith("4 Orchard Lane, Portland, OR 97205.")


def test_a_question_for_a_time_takes_no_other_kind_of_figure(ask, read):
    read({"stay.txt": "旅客於入住日前1日取消者，訂金須扣款99%。"})
    assert ask("幾點可以入住？").text == ""


def test_a_sources_yes_or_no_is_left_out_as_the_question_may_be_the_opposite(ask, read):
    read({"faq.md": "## Is the deposit refundable?\n\nNo. We keep the deposit if you change your mind."})
    assert ask("Will I lose my deposit if I change my mind?").text == "We keep the deposit if you change your mind."


def test_an_item_keeps_a_heading_that_negates_it(ask, read):
    read({"care.md": "## Avoid this\n\n- Swimming or soaking your nails for two days\n- Harsh cleaning products"})
    assert ask("When can I go swimming?").text.startswith("Avoid this: Swimming")


def test_the_owners_details_and_saved_replies_come_first(ask, company):
    store.save_business(company.id, phones=("503 555 0199",))
    store.save(company.id, Answer(question="My polish chipped after two days", text="We will redo it for free."))
    assert ask("What is your phone number?").text == "You can reach us on 503 555 0199."
    assert ask("my polish has chipped after three days").text == "We will redo it for free."


def test_the_finder_is_sure_only_of_what_is_on_offer(read):
    profile = read({"salon.md": SALON}).profile
    best = find_products(profile, "push our pedicures for summer")[0]
    assert (best.product.name, best.sure) == ("Spa pedicure", True)
    assert not any(match.sure for match in find_products(profile, "teeth whitening"))
    assert not suggestions.sells_food(profile)


@pytest.mark.parametrize("language", ["en", "vi", "zh"])
def test_each_sample_sells_food_and_answers_its_suggested_question(language):
    profile = store.load(companies.sample(language).id)
    assert suggestions.sells_food(profile) and not profile.doubts
    assert answer(profile, [suggestions.question(profile, language)], [language])[0].text
