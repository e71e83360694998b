"""Options, the shop's rules, questions and taps, in the conversation."""

from datetime import time
from decimal import Decimal

import pytest

from agents.orders import shop, store
from agents.orders.commands import Add, Choose, Remove, SetOptions, SetQuantity, SetSlot
from agents.orders.menu_file import read_menu
from agents.orders.rules import Hours, Rules
from agents.profile import store as profiles
from agents.profile.records import Answer
from tests.orders.talk import Talk

MENU = """sku,name,size,price,options,option group,choose,sold out
tea,Milk tea,M,$3.00,Ice|Toppings,,,
tea,Milk tea,L,$4.00,Ice|Toppings,,,
rolls,Spring rolls,,$5.00,,,,
cake,Cheesecake,,$6.00,,,,yes
no_ice,No ice,,0,,Ice,one,
light_ice,Light ice,,0,,Ice,one,
pearls,Pearls,,$0.50,,Toppings,any,
pudding,Egg pudding,,$0.75,,Toppings,any,
"""


@pytest.fixture
def talk(company):
    given = read_menu("menu.csv", MENU.encode())
    shop.replace(company.id, given.dishes, given.currency, given.groups)
    return Talk(company)


def set_rules(talk, **rules):
    shop.edit_rules(talk.company.id, lambda _: Rules(**rules))


def press(talk, label):
    [button] = [button for button in talk.view.buttons if button.label.startswith(label)]
    return talk.say(button.label, commands=button.commands, seen=talk.view.seen)


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["2 large milk teas with pearls, less ice"], "tea+light_ice+pearls+size_l:2"),
        (["2 milk teas", "large"], "tea+size_l:2"),
        (["3 medium milk teas, one with extra pearls"], "tea+extra-pearls+size_m:1 tea+size_m:2"),
        (["2 ly milk tea M, mỗi ly thêm pudding"], "tea+pudding+size_m:2"),
        (["a large milk tea, no pearls", "actually pearls are fine"], "tea+size_l:1"),
        (["2 large milk teas", "make one of them medium"], "tea+size_l:1 tea+size_m:1"),
        (["a cheesecake and spring rolls"], "rolls:1"),
    ],
)
def test_options_are_read_and_changed(talk, messages, lines):
    talk.say(*messages)
    assert talk.drafted == lines


def test_an_order_can_be_made_by_taps_alone(talk):
    assert "M or L (+$1.00)?" in talk.say("Milk tea", commands=[Add(dish="tea", quantity=2, options=["pearls"])])
    press(talk, "L")
    assert "Total: $9.00" in press(talk, "Pickup, as soon")
    assert "for pickup" in press(talk, "Confirm order")
    assert talk.placed == ["tea+pearls+size_l:2 @ pickup @ 10 09:15"]


def test_a_tap_on_an_old_screen_does_nothing(talk):
    talk.say("spring rolls for pickup at 1pm")
    old = talk.view
    talk.say("make that three")
    for button in old.buttons:
        talk.say(button.label, commands=button.commands, seen=old.seen)
    assert (talk.orders, talk.drafted) == ([], "rolls:3")


@pytest.mark.parametrize(
    "command",
    [
        Add(dish="caviar"),
        Add(dish="rolls", quantity=-3),
        Add(dish="rolls", quantity=10**9),
        Add(dish="rolls", options=["pearls"], note="x" * 999),
        SetQuantity(line=7, quantity=2),
        SetOptions(line=1, options=["gold"]),
        Remove(line=9),
        SetSlot(do="phone", value="1" * 999),
        Choose(button=-1),
    ],
)
def test_a_forged_tap_breaks_nothing(talk, command):
    talk.say("spring rolls for pickup at 1pm")
    talk.say("tap", commands=[command])
    card = talk.view.card
    assert talk.orders == []
    assert all(line.sku == "rolls" and 0 < line.quantity <= 50 and not line.details for line in card.lines)
    assert card.phone == ""


def test_a_delivery_has_a_fee_and_a_minimum_and_a_pickup_neither(talk):
    set_rules(talk, fee=Decimal("2.50"), minimum=Decimal(10))
    assert "$5.00 short" in talk.say("spring rolls to 5 Mill Road at 1pm")
    assert "Delivery: $2.50\nTotal: $12.50" in talk.say("make that two")
    assert "Total: $10.00" in talk.say("I'll pick it up instead")
    talk.say("yes")
    assert (talk.placed, talk.orders[0].fee) == (["rolls:2 @ pickup @ 10 13:00"], 0)


def test_a_shop_that_does_not_deliver_says_so_and_asks_for_a_phone_number(talk):
    set_rules(talk, delivery=False, needs_phone=True)
    assert "do not deliver" in talk.say("spring rolls to 5 Mill Road at 1pm")
    assert "phone number" in talk.say("ok")
    talk.say("555 0134", "yes")
    assert (talk.placed, talk.orders[0].phone) == (["rolls:1 @ pickup @ 10 13:00"], "555 0134")


def test_hours_are_by_weekday(talk):
    lunch = ((time(11), time(14)),)
    set_rules(talk, hours=Hours((lunch, lunch, lunch, (), lunch, lunch, lunch)))
    assert "Thu closed" in talk.say("when are you open?")
    assert "Friday, March 12 at 11:00" in talk.say("spring rolls for pickup tomorrow at 1pm")


def test_a_question_is_answered_from_the_profile_and_the_order_goes_on(talk):
    profiles.save(talk.company.id, Answer(question="Can I pay by card?", text="We take cards and cash."))
    reply = talk.say("spring rolls for pickup at 1pm", "do you take cards?")
    assert "We take cards and cash." in reply
    assert "Shall I place it?" in reply


@pytest.mark.parametrize(
    ("question", "is_settled"),
    [("Do the spring rolls contain shrimp? I am allergic", True), ("Do the spring rolls contain peanuts?", False)],
)
def test_an_allergy_question_gets_the_sources_words_or_goes_to_staff(talk, question, is_settled):
    said = "Our spring rolls contain shrimp and egg."
    profiles.save(talk.company.id, Answer(question="Do the spring rolls contain shrimp?", text=said))
    reply = talk.say(question)
    assert (said in reply, [call.reason for call in store.calls_of(talk.customer, 5)]) == (
        is_settled,
        ["allergy"] * (not is_settled),
    )
    assert talk.drafted == ""


@pytest.mark.parametrize(
    ("message", "reason"), [("春卷里有虾吗？我过敏", "allergy"), ("let me talk to someone", "person")]
)
def test_staff_are_called(message, reason):
    talk = Talk()
    assert "菜单上没有" not in talk.say(message)
    assert [(call.reason, call.text) for call in store.calls_of(talk.customer, 5)] == [(reason, message)]
