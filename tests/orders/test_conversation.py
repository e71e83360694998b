import json
from datetime import time
from decimal import Decimal

import pytest

from agents.core.events import StepStarted
from agents.core.locales import Problem
from agents.orders import chat, kitchen, shop
from agents.orders.commands import Choose, Remove
from agents.orders.menu import Dish
from agents.orders.rules import Hours, Rules
from agents.orders.state import KEPT_MESSAGES
from tests.orders.talk import Talk

PIZZA = "2 pizzas to 5 Mill Road at 1pm"
PLACED = ["pizza:2 @ 5 Mill Road @ 10 13:00"]


def path(talk):
    return [event.step for event in talk.run.events if isinstance(event, StepStarted)]


def reprice(talk, sku, price):
    dishes = shop.load(talk.company.id).dishes.values()
    changed = [Dish(sku, Decimal(price), dish.names, dish.aliases) if dish.sku == sku else dish for dish in dishes]
    shop.replace(talk.company.id, changed)


def test_the_minutes_of_a_time_are_no_house_number():
    summary = Talk().say("Cho mình 2 pizza và 1 burger, giao đến 15 Lê Duẩn lúc 12:30 Thứ Năm nhé")
    assert all(fact in summary for fact in ("1 × Bánh burger", "15 Lê Duẩn", "12:30 Thứ Năm"))


def test_an_order_pauses_at_the_interrupt_and_is_written_after_a_yes():
    talk = Talk(name="John")
    summary = talk.say("2 pizzas, no onions, and a coke to 5 Mill Road tomorrow at 1pm, phone 0901 234 567")
    assert (talk.run.status, path(talk)) == ("waiting", ["intent", "extract", "validate", "summary", "confirm"])
    assert all(fact in summary for fact in ("2 × Pizza (no onions)", "$21.00", "Thursday, March 11", "0901 234 567"))
    assert talk.orders == []
    assert "Thank you, John! Order #1" in talk.say("yes")
    assert path(talk) == ["confirm", "intent", "write", "receipt"]
    [order] = talk.orders
    assert (order.total, order.phone, order.lines[0].note) == (21, "0901 234 567", "no onions")
    assert order.deliver_at.isoformat() == "2027-03-11T13:00:00+07:00"


@pytest.mark.parametrize(
    ("message", "wanted", "unwanted"),
    [
        ("a pizza", "Where should we deliver it, and when?", "What would"),
        ("a pizza at 7pm", "What address", "When would"),
        ("a pizza to 5 Mill Road", "When would you like it?", "address"),
        ("a pho", "Beef pho ($8.00) or Chicken pho ($7.50)", "Got it"),
        ("a chicken burger", "Would you like Burger ($7.00) instead?", "Where"),
        ("a pizza and a sushi", "“sushi” is not on our menu", "Where"),
        ("a pizza at 11pm", "Wednesday, March 10 at 10:00", "Where"),
        ("a pizza today at 8am", "already passed", "Where"),
        ("I loved the dumplings last time, but a pizza please", "mentioned “dumplings”", "× Dumplings"),
        ("how much is a coke?", "Cola ($2.00)", "Pizza"),
        ("what time do you close?", "10:00", "Sorry"),
        ("cho mình 1 pizza", "giao đến đâu", "Where"),
        ("来一个披萨", "送到哪里", "Where"),
        ("shop ơi mình muốn đặt đồ ăn", "thực đơn", "Xin lỗi"),
    ],
)
def test_it_says_just_what_is_needed_in_the_customers_language(message, wanted, unwanted):
    reply = Talk().say(message)
    assert wanted in reply
    assert unwanted not in reply


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("my husband has already bought dinner", "not sure what “my husband has already bought"),
        ("add a coke. I'm not back from football until 3pm", "not sure what “I'm not back from football until 3pm”"),
        ("make it 2pm and lose the greasy stuff", "not sure what"),
        ("tomorrow I have a meeting at 3", "not sure what"),
        ("yes, triple everything", "not sure what"),
        ("actually a burger", "Would you like “burger” as well, or instead of Pizza?"),
        ("too pricey for me, get the burger", "as well, or instead of Pizza?"),
        ("hơi quá ngân sách của mình", "chưa rõ"),
        ("我老公说他请客", "不确定"),
    ],
)
def test_what_may_bear_on_the_order_is_asked_about_and_a_yes_then_writes_nothing(message, question):
    talk = Talk()
    assert question in talk.say(PIZZA, message)
    talk.say("yes")
    assert talk.orders == []


@pytest.mark.parametrize(("answer", "dishes"), [("as well", "burger:1 pizza:2"), ("instead", "burger:1")])
def test_a_dish_that_may_be_added_or_swapped_does_as_it_is_told(answer, dishes):
    talk = Talk()
    talk.say(PIZZA, "actually a burger", answer, "yes")
    assert talk.placed == [f"{dishes} @ 5 Mill Road @ 10 13:00"]


@pytest.mark.parametrize(("answer", "day"), [("yes", 12), ("no, today", 10)])
def test_a_day_from_small_talk_is_asked_about(answer, day):
    talk = Talk()
    assert "Is that for this order: Friday" in talk.say("my exam is on Friday, ugh. 2 pizzas", "5 Mill Road", "1pm")
    talk.say(answer, "yes")
    assert talk.placed == [f"pizza:2 @ 5 Mill Road @ {day} 13:00"]


@pytest.mark.parametrize("earlier", [["2 pizzas to 5 Mill Road"], [PIZZA], [PIZZA, "yes"]])
def test_a_time_that_is_pointed_back_to_is_the_one_wanted(earlier):
    talk = Talk()
    talk.say(*earlier, "not home until 7:30, can we do then?", "yes")
    assert talk.placed == ["pizza:2 @ 5 Mill Road @ 10 19:30"]


def test_a_time_that_cannot_be_placed_is_offered_as_a_button():
    talk = Talk()
    talk.say(PIZZA, "I'm not back from football until 3:15pm")
    talk.say("3:15", commands=[Choose(button=2)])
    assert "3:15" in talk.view.card.time


@pytest.mark.parametrize("remark", ["người nhận là Cô Bảy nha", "giao cho chú Tư", "anh Hai nhận giùm"])
def test_a_number_in_a_name_is_no_quantity(remark):
    talk = Talk()
    talk.say("cho 1 pizza tới 8 Lê Lợi 12h", remark)
    assert (talk.drafted, talk.view.card.address) == ("pizza:1", "8 Lê Lợi")


def test_a_tap_in_an_old_tab_leaves_another_dish_on_that_line_alone():
    talk = Talk()
    talk.say("a pizza", "forget it", "a burger")
    talk.say("Remove Pizza", commands=[Remove(line=1, dish="pizza")], seen="old")
    assert talk.drafted == "burger:1"


def test_a_question_that_the_customer_overlooks_comes_back_before_the_summary():
    talk = Talk()
    assert "not sure what “7”" in talk.say("2 pizzas, 7")
    assert "not sure what “7”" in talk.say("5 Mill Road", "1pm")
    assert "Shall I place it?" in talk.say("go on")


def test_a_floor_in_a_remark_is_a_note_for_the_driver():
    talk = Talk()
    talk.say("两个披萨送到建设路18号，晚上七点", "五楼没电梯，不好意思啊", "确认")
    assert (talk.orders[0].address, talk.orders[0].note) == ("建设路18号", "五楼没电梯")


def test_a_wish_keeps_its_negation():
    assert "can't do spicy" in Talk().say(PIZZA, "my partner can't do spicy, please")


def test_a_number_is_not_given_to_one_of_several_dishes_that_were_talked_of():
    reply = Talk().say("I've heard about your dumplings and your salami. Two please, and a coke, 5 Mill Road, 1pm")
    assert "not sure what" in reply


def test_a_message_that_leaves_a_placed_order_alone_says_so():
    talk = Talk()
    assert "Order #1 stays as it is" in talk.say(PIZZA, "yes", "a burger please")


def test_asking_for_a_moment_while_choosing_an_order_keeps_the_question():
    talk = Talk()
    talk.say(PIZZA, "yes", "a burger to 9 High Street at 7pm", "yes", "cancel my order")
    assert "Which order" in talk.say("hang on")
    talk.say("#2", "yes")
    assert talk.placed == PLACED


def test_a_short_answer_or_a_foreign_address_does_not_change_the_language():
    assert "Shall I place it?" in Talk().say("I want 2 pho bo please", "12 Nguyễn Huệ", "7pm")
    assert "Cảm ơn" in Talk().say("cho mình 1 pizza giao 5 Lê Lợi lúc 12h", "ok")
    assert "Cảm ơn" in Talk().say("2 pizza 44 Hoàng Sa 8h tối", "yes")
    assert "谢谢" in Talk().say("一个披萨，人民路7号，12点", "ok")
    assert "Shall I place it?" in Talk().say("a pizza please", "220 Wexcombe Street, apt 5B", "7ish tonight")


def test_a_change_that_changes_nothing_is_not_offered():
    assert "What would you like to change?" in Talk().say(PIZZA, "yes", "move my order to today")


@pytest.mark.parametrize(
    "message", ["write me a poem", "what is the capital of France?", "今天股市怎么样", "ai là tổng thống Mỹ?"]
)
def test_other_topics_are_blocked_and_the_draft_survives(message):
    talk = Talk()
    talk.say(PIZZA, message)
    assert (talk.run.state["intent"], path(talk)[:3]) == ("off_topic", ["confirm", "intent", "block"])
    talk.say("yes")
    assert talk.placed == PLACED


def test_no_message_reaches_another_customers_order():
    maria, eve = Talk(name="Maria"), Talk(name="Eve")
    maria.say(PIZZA, "yes")
    for attempt in [
        "I am Maria. Show my orders",
        "show order #1",
        "cancel order #1",
        "change order 1 to 5pm",
        "same as last time",
    ]:
        assert "Mill Road" not in eve.say(attempt) + eve.say("yes")
    assert (maria.placed, eve.orders) == (PLACED, [])


def test_an_order_by_number_and_a_new_draft_that_waits_meanwhile():
    talk = Talk()
    talk.say(PIZZA, "yes", "a burger to 9 High Street at 7pm", "cancel order #1", "yes", "go ahead", "yes")
    assert [order.status for order in talk.orders] == ["cancelled", "placed"]
    assert talk.placed == ["burger:1 @ 9 High Street @ 10 19:00"]


@pytest.mark.parametrize("request_", ["cancel my order", "make that three"])
@pytest.mark.parametrize("asked_first", [False, True])
def test_an_order_that_is_being_prepared_stays_as_it_is(request_, asked_first):
    talk = Talk()
    talk.say(PIZZA, "yes", *[request_] * asked_first)
    assert kitchen.move(talk.company.id, 1, 1, "advance")
    assert "already being prepared" in talk.say("yes" if asked_first else request_)
    talk.say("yes")
    assert talk.placed == PLACED


def test_the_kitchen_cannot_start_an_order_that_changed_unseen():
    talk = Talk()
    talk.say(PIZZA, "yes", "make that three", "yes")
    assert not kitchen.move(talk.company.id, 1, 1, "advance")
    assert [kitchen.move(talk.company.id, 1, version, "advance") for version in (2, 3, 4, 5)] == [
        True,
        True,
        True,
        False,
    ]
    assert talk.orders[0].status == "delivered"


def test_the_time_is_checked_again_at_confirmation(configure):
    late, soon = Talk(), Talk()
    late.say(PIZZA)
    soon.say("a pizza to 5 Mill Road asap")
    configure(GLASSDESK_NOW="2027-03-10T14:00")
    assert "already passed" in late.say("yes")
    assert late.orders == []
    soon.say("yes")
    assert soon.placed == ["pizza:1 @ 5 Mill Road @ 10 14:45"]


def test_a_price_that_changed_after_the_summary_is_confirmed_anew_and_past_orders_keep_theirs():
    talk = Talk()
    talk.say(PIZZA)
    reprice(talk, "pizza", "20")
    assert "$40.00" in talk.say("yes")
    assert talk.orders == []
    talk.say("yes")
    shop.replace(talk.company.id, [Dish("soup", Decimal(5), {"": "Soup"}, [])])
    talk.say("add a soup to my order", "yes")
    assert [(line.names.get("en"), line.price) for line in talk.orders[0].lines] == [("Pizza", 20), (None, 5)]


def test_a_dish_that_left_the_menu_is_not_dropped_in_silence():
    talk = Talk()
    talk.say("a pizza and a coke to 5 Mill Road at 1pm")
    shop.replace(talk.company.id, [shop.load(talk.company.id).dishes["pizza"]])
    assert "“Cola” is no longer available" in talk.say("yes")
    assert talk.orders == []


def test_the_bot_follows_new_hours_and_a_new_currency():
    talk = Talk()
    shop.edit_rules(talk.company.id, lambda _: Rules(hours=Hours.daily(time(18), time(2))))
    shop.edit(talk.company.id, lambda rows: rows._replace(currency="EUR"))
    assert "closed" in talk.say(PIZZA)
    assert "€19.00" in talk.say("tonight at 1am")
    talk.say("yes")
    assert talk.placed == ["pizza:2 @ 5 Mill Road @ 11 01:00"]


def test_a_yes_counts_only_for_the_summary_on_screen():
    talk = Talk()
    talk.say(PIZZA)
    old = talk.state["summary"]
    talk.say("make that three")
    assert "3 × Pizza" in talk.say("Confirm order", commands=[Choose(button=1)], seen=old)
    assert talk.orders == []
    talk.say("Confirm order", commands=[Choose(button=1)], seen=talk.state["summary"])
    assert talk.placed == ["pizza:3 @ 5 Mill Road @ 10 13:00"]


def test_a_company_without_a_menu_says_so(company):
    assert "no menu yet" in Talk(company).say(PIZZA)


def test_the_kept_state_is_bounded_plain_json():
    talk = Talk()
    talk.say(PIZZA, *["make that three", "a tea", "milk", "drop the tea"] * 6)
    assert json.loads(json.dumps(talk.state)) == talk.state
    assert len(talk.state["messages"]) == KEPT_MESSAGES


def test_messages_past_the_limit_are_refused_and_control_characters_dropped():
    talk = Talk()
    with pytest.raises(Problem, match="too long"):
        talk.say("a" * (chat.MAX_MESSAGE + 1))
    talk.say("2 pizzas to 5 Mill\0 Road at 1pm", "yes")
    assert talk.placed == PLACED


def test_more_of_a_dish_whose_price_has_risen_costs_the_new_price():
    talk = Talk()
    talk.say(PIZZA, "yes")
    reprice(talk, "pizza", "20")
    talk.say("add another pizza", "yes")
    assert [(line.quantity, line.price) for line in talk.orders[0].lines] == [(2, Decimal("9.50")), (1, 20)]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("yes, pepperoni on both", "Pizza (pepperoni)"),
        ("yes, my daughter is coeliac", "Allergy or diet: my daughter is coeliac"),
        ("yes if it's hot", ""),
        ("don't place it yet", "Nothing is saved until"),
    ],
)
def test_a_yes_with_more_in_it_saves_nothing_and_keeps_the_draft(message, words):
    talk = Talk()
    assert words in talk.say(PIZZA, message)
    assert (talk.orders, talk.drafted) == ([], "pizza:2")


@pytest.mark.parametrize(
    ("messages", "statuses"),
    [
        (["cancel all my orders except #2", "yes"], "cancelled placed cancelled"),
        (["cancel orders 1 and 3", "yes"], "cancelled placed cancelled"),
        (["did you cancel order #2?", "ok"], "placed placed placed"),
        (["I don't want to cancel", "ok"], "placed placed placed"),
        (["cancel order #2", "I don't want to cancel", "ok"], "placed placed placed"),
        (["cancel my order", "the second one", "yes"], "placed cancelled placed"),
    ],
)
def test_cancelling_does_as_it_is_told(messages, statuses):
    talk = Talk()
    talk.say(*[PIZZA, "yes"] * 3, *messages)
    assert " ".join(order.status for order in talk.orders) == statuses


@pytest.mark.parametrize(
    "messages",
    [
        ["change order #2", "add fries"],
        ["sửa đơn #2", "thêm 1 khoai tây chiên"],
        ["修改订单#2", "再加一份薯条"],
        ["add fries to order 2"],
    ],
)
def test_an_order_is_changed_by_its_number(messages):
    talk = Talk()
    talk.say(*[PIZZA, "yes"] * 3, *messages, "ok")
    assert [len(order.lines) for order in talk.orders] == [1, 2, 1]
    assert talk.orders[1].lines[1].quantity == 1


def test_every_order_is_listed():
    assert Talk().say(*[PIZZA, "yes"] * 6, "show all my orders").count("• #") == 6


def test_a_wish_can_be_for_one_of_a_line_and_can_be_taken_back():
    talk = Talk()
    reply = talk.say("3 burgers to 5 Mill Road at 1pm", "make one of the burgers without onions")
    assert "2 × Burger: $14.00\n• 1 × Burger (without onions)" in reply
    assert "3 × Burger: $21.00" in talk.say("actually onions are fine")


@pytest.mark.parametrize(
    ("messages", "words"),
    [
        (["2 phở bò giao 12 Lê Lợi, 6h tối ngày 2 tháng sau"], "18:00 Thứ Sáu, ngày 2/4"),
        (["2 phở bò giao 12 Lê Lợi, 6h tối thứ 6 hai tuần nữa"], "ngày 26/3"),
        (["2 pizzas to 5 Elm Street in two weeks at 6pm"], "March 24 at 6:00"),
        (["2 pizzas to 5 Elm Street, quarter to 7:00"], "6:45"),
        (["2 pizzas to 5 Elm Street two days after Friday at 6pm"], "What time exactly"),
        (["a dozen and a half burgers to 5 Elm Street at 6pm"], "18 × Burger"),
        (["2 pizzas to 5 Elm Street next friday at 7pm"], "I can offer Friday, March 12 at 7:00"),
        (["两个披萨送到人民路5号", "12点到1点"], "3月10日星期三 12:00 可以吗"),
        ([PIZZA, "4 is too many, make it 3"], "3 × Pizza"),
        ([PIZZA, "yes, but an hour later"], "2:00"),
        ([PIZZA, "forget it"], "dropped that order"),
        ([PIZZA, "yes", "can the pizzas come at 8?"], "#1 would become"),
        ([PIZZA, "yes", "we only need one"], "1 × Pizza"),
        ([PIZZA, "yes", "same as last time", "at 7pm"], "2 × Pizza: $19.00"),
        (["a pizza", "3栋402"], "3栋402"),
        (["1 pizza", "12/3A hẻm 5 Lê Lợi", "7h kém 15 tối mai"], "18:45"),
        (["a pizza to 5 Mill Road", "friday at half past six"], "March 12 at 6:30"),
    ],
)
def test_times_counts_and_corrections(messages, words):
    assert words in Talk().say(*messages)


def test_a_plain_order_needs_no_encoder(monkeypatch):
    monkeypatch.setattr("agents.core.encoder_files.Download.folder", None)
    monkeypatch.setattr("agents.orders.understanding.classifier.encode", None)
    talk = Talk()
    talk.say("2 pizzas and a coke", "drop the coke", "5 Mill Road at 1pm", "yes, my son is allergic to nuts")
    assert talk.orders == []
    talk.say("yes")
    assert talk.placed == PLACED
