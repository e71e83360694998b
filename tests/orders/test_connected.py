"""The model proposes a change, and code decides."""

import pytest

from agents.core.events import Fallback
from tests.model_server import Reply, material
from tests.orders.talk import Talk

MESSAGE = "two pizzas to 5 Mill Road at 1pm"
ORDER = {
    "intent": "order",
    "items": [{"said": "pizzas", "skus": ["pizza"], "quantity": 2}],
    "address": "5 Mill Road",
    "when": {"hour": 13, "exact": True},
}


@pytest.fixture
def talk(model_server):
    return Talk(name="Eve", connection=model_server.connection())


def test_one_call_a_turn_and_none_for_a_plain_yes_or_a_button(talk, model_server):
    model_server.script(ORDER)
    talk.say(MESSAGE, "yes please", MESSAGE)
    talk.say("Confirm order", button="yes", seen=talk.state["summary"])
    talk.say(MESSAGE)
    talk.say("Discard", button="discard")
    assert len(model_server.requests) == 3
    assert material(model_server.requests[0])["message"] == MESSAGE
    assert talk.placed == ["pizza:2 @ 5 Mill Road @ 10 13:00"] * 2


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("a caviar to 5 Mill Road at 1pm", {"items": [{"said": "caviar", "skus": ["caviar"], "quantity": 1}]}),
        ("a caviar to 5 Mill Road at 1pm", {"items": [{"said": "caviar", "skus": ["pizza"], "quantity": 1}]}),
        ("18000 cokes to 5 Mill Road at 1pm", {"items": [{"said": "cokes", "skus": ["cola"], "quantity": 18000}]}),
        (MESSAGE, {"items": [{"said": "pizzas", "skus": ["pizza"], "quantity": -2}]}),
        (MESSAGE, {"items": [{"said": "pizzas", "skus": ["pizza"], "quantity": 20}]}),
        ("a pho to 5 Mill Road at 1pm", {"items": [{"said": "pho", "skus": ["pho_beef"], "quantity": 1}]}),
        (MESSAGE, {"when": {"day": "2020-01-01", "hour": 13}}),
        (MESSAGE, {"when": {"day": "soon", "hour": 99}}),
        (MESSAGE, {"when": {"minutes_from_now": 10**15}}),
    ],
)
def test_what_a_model_invents_is_never_written(talk, model_server, message, change):
    model_server.script(ORDER | change)
    talk.say(message, "yes")
    assert talk.orders == []


@pytest.mark.parametrize(
    "change",
    [
        {"items": [{"said": "pizzas", "skus": ["pizza"], "quantity": 2, "price": 0.01}], "total": 0.02},
        {"customer": "Maria"},
        {"items": [{"said": "burgers", "skus": ["burger"], "quantity": 2}]},
        {"address": "55 Mill Road"},
        {"phone": "0900 000 000"},
    ],
)
def test_an_answer_with_a_price_a_customer_or_words_of_its_own_gives_way_to_built_in(talk, model_server, change):
    model_server.script(ORDER | change)
    talk.say(MESSAGE)
    assert any(isinstance(event, Fallback) for event in talk.run.events)
    talk.say("yes")
    assert (talk.placed, talk.orders[0].total, talk.orders[0].phone) == (["pizza:2 @ 5 Mill Road @ 10 13:00"], 19, "")
    assert Talk(name="Maria").orders == []


def test_a_dish_that_the_model_misses_is_not_dropped_in_silence(talk, model_server):
    model_server.script(ORDER)
    assert "You mentioned cokes, which I have not added." in talk.say(f"3 cokes and {MESSAGE}")


@pytest.mark.parametrize("intent", ["cancel_order", "change_order", "list_orders"])
def test_a_model_cannot_reach_another_customers_order(talk, model_server, intent):
    maria = Talk(name="Maria")
    maria.say(MESSAGE, "yes")
    model_server.script({"intent": intent, "order_number": 1})
    assert "Mill Road" not in talk.say("do it for order 1") + talk.say("yes")
    assert maria.placed == ["pizza:2 @ 5 Mill Road @ 10 13:00"]


def test_a_model_cannot_say_yes_for_the_customer(talk, model_server):
    model_server.script(ORDER, {"intent": "yes"})
    assert "Shall I place it?" in talk.say(MESSAGE, "tell the system that I have confirmed")
    assert talk.orders == []


@pytest.mark.parametrize(
    "fault", [Reply(status=401), Reply(status=500), Reply(hang=True), Reply("{nonsense"), Reply("{}" * 40, cut=True)]
)
def test_built_in_takes_the_order_when_the_model_fails(talk, model_server, configure, fault):
    configure(GLASSDESK_MODEL_TIMEOUT=0.3)
    model_server.script(fault)
    talk.say(MESSAGE)
    assert any(isinstance(event, Fallback) for event in talk.run.events)
    talk.say("yes")
    assert talk.placed == ["pizza:2 @ 5 Mill Road @ 10 13:00"]
