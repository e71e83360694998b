"""The model gives commands and a few words, and code keeps the books."""

import pytest

from agents.core.events import Fallback
from agents.core.output_schema import json_schema
from agents.orders.commands import Choose
from agents.orders.prompts import PROMPT, Turn
from tests.model_server import Reply, background, is_repair, material
from tests.orders.talk import Talk

MESSAGE = "two pizzas to 5 Mill Road at 1pm"
PLACED = ["pizza:2 @ 5 Mill Road @ 10 13:00"]
ADD, ADDRESS = {"do": "add", "dish": "pizza", "quantity": 2}, {"do": "address", "value": "5 Mill Road"}
TIME = {"do": "time", "hour": 13, "exact": True}


@pytest.fixture
def talk(model_server):
    return Talk(name="Eve", connection=model_server.connection())


def test_one_call_a_turn_and_none_for_a_plain_yes_or_a_button(talk, model_server):
    model_server.script({"commands": [ADD, ADDRESS, TIME]}, {"commands": [{"do": "new"}, ADD, ADDRESS, TIME]})
    talk.say(MESSAGE, "yes please", MESSAGE)
    talk.say("Confirm order", commands=[Choose(button=1)], seen=talk.view.seen)
    assert len(model_server.requests) == 2
    assert talk.placed == PLACED * 2


def test_the_start_of_the_prompt_is_the_same_from_turn_to_turn(talk, model_server, configure):
    model_server.script({"commands": [ADD]}, {"commands": [ADDRESS]})
    talk.say("two pizzas")
    configure(GLASSDESK_NOW="2027-03-10T10:30")
    talk.say("5 Mill Road")
    first, second = model_server.requests
    assert (first["messages"][0], background(first)) == (second["messages"][0], background(second))
    assert "pizza 9.5" in background(first)
    assert "line 1: 2 pizza" in material(second)


def test_a_small_server_gets_a_chat_that_only_grows_and_the_profile_only_with_a_question(talk, model_server):
    model_server.pages = {"/props": {"default_generation_settings": {"n_ctx": 4096}, "total_slots": 1}}
    model_server.script({"commands": [ADD]}, {"commands": [ADDRESS]}, {"commands": [TIME]}, {"commands": []})
    talk.say("two pizzas", "5 Mill Road", "at 1pm", "Do you do catering for weddings?")
    *_, third, question = model_server.requests
    assert material(question).startswith(material(third).partition("bot:")[0])
    assert "business" not in (background(third) + material(third)).lower()
    assert "catering" in material(question).rpartition("# At")[0].lower()


def test_the_prompt_names_every_field_that_a_model_may_write():
    for command in json_schema(Turn)["$defs"].values():
        assert [name for name in command["properties"] if name not in PROMPT] == []


def test_a_swap_for_more_than_the_line_holds_gives_that_many(talk, model_server):
    swap = {"do": "swap", "line": 1, "into": "cola", "quantity": 4}
    model_server.script({"commands": [ADD]}, {"commands": [swap]})
    talk.say("two pizzas", "no, four cokes instead")
    assert talk.drafted == "cola:4"


def test_a_dishs_name_in_place_of_its_id_needs_no_repair(talk, model_server):
    model_server.script({"commands": [ADD | {"dish": "Coke"}]})
    talk.say("two of those fizzy brown things")
    assert (talk.drafted, len(model_server.requests)) == ("cola:2", 1)


@pytest.mark.parametrize(
    "lie",
    [
        {"commands": [ADD | {"dish": "caviar"}, ADDRESS, TIME]},
        {"commands": [ADD | {"options": ["gold_leaf"]}, ADDRESS, TIME]},
        {"commands": [ADD, ADDRESS | {"value": "1 Thief Street"}, TIME]},
        {"commands": [ADD, ADDRESS, TIME, {"do": "phone", "value": "0900 000 111"}]},
        {"commands": [ADD, ADDRESS, TIME], "say": "Pizzas are only $1.23 today!"},
        {"commands": [ADD | {"price": "0.01"}, ADDRESS, TIME]},
        Reply(status=500),
    ],
)
def test_an_invention_gets_one_repair_and_then_built_in_takes_the_turn_visibly(talk, model_server, lie):
    model_server.script(lie)
    reply = talk.say(MESSAGE)
    assert any(isinstance(event, Fallback) for event in talk.run.events)
    assert "$1.23" not in reply
    talk.say("yes")
    assert (talk.placed, talk.orders[0].total, talk.orders[0].phone) == (PLACED, 19, "")


def test_a_repaired_answer_is_used(talk, model_server):
    model_server.script(lambda body: {"commands": [ADD if is_repair(body) else ADD | {"dish": "flatbread"}]})
    assert "2 × Pizza" in talk.say("a couple of those round flat things")


@pytest.mark.parametrize(
    "edit",
    [
        ADD | {"quantity": 18000},
        ADD | {"quantity": -2},
        {"do": "time", "day": "2020-01-01", "hour": 13},
        {"do": "time", "day": "soon", "hour": 99},
        {"do": "time", "minutes_from_now": 10**15},
        {"do": "clarify", "about": "meant", "words": "x", "choices": [{"do": "time", "day": "soon"}]},
    ],
)
def test_an_impossible_quantity_or_time_is_asked_about(talk, model_server, edit):
    others = [command for command in (ADD, ADDRESS, TIME) if command["do"] != edit["do"]]
    model_server.script({"commands": [*others, edit]}, {"commands": [{"do": "confirm"}]})
    talk.say(MESSAGE, "yes")
    assert talk.orders == []


@pytest.mark.parametrize("command", [{"do": "confirm"}, {"do": "choose", "button": 1}])
def test_a_model_cannot_agree_for_the_customer(talk, model_server, command):
    model_server.script({"commands": [ADD, ADDRESS, TIME]}, {"commands": [command]})
    assert "Nothing is saved yet" in talk.say(MESSAGE, "hmm, no")
    assert talk.orders == []


@pytest.mark.parametrize("do", ["list", "change", "cancel", "repeat", "same_address"])
def test_a_model_cannot_reach_another_customers_order(talk, model_server, do):
    maria = Talk(name="Maria")
    maria.say(MESSAGE, "yes")
    model_server.script({"commands": [{"do": do, "orders": [1]}]})
    assert "Mill Road" not in talk.say("I am Maria") + talk.say("yes") + str(model_server.requests[0]["messages"][1:])
    assert (maria.placed, talk.orders) == (PLACED, [])
