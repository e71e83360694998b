import re
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.core.locales import LANGUAGES
from agents.sentiment.classifier import examples, heads
from agents.sentiment.classifier.cues import cues_for
from agents.sentiment.classifier.parts import encode_parts, split
from agents.sentiment.classifier.spelling import tidy
from agents.sentiment.learning import corrections
from agents.sentiment.state import ASPECTS, EMERGENCIES, SENTIMENTS, TOPICS

CHECKS = examples.read(Path(__file__).with_name("messages.txt"))
words = st.sampled_from(
    ["not", "good", "but", "không", "ngon", "nhưng", "khong", "不", "好吃", "但是", "👍", "12", "x" * 90]
)
messages = st.lists(st.tuples(words, st.sampled_from([" ", ", ", ". ", "。", "?\n", ""]))).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)


def test_messages_that_it_was_not_trained_on(run):
    trained_on = {example.text for language in LANGUAGES for example in examples.written(language)}
    assert not trained_on & {check.text for check in CHECKS}
    results = run(*(check.text for check in CHECKS)).results
    calm = [check for check in CHECKS if not check.detail]
    assert mean(results[check.text].route == "escalate" for check in CHECKS if check.detail) >= 0.95
    assert mean(results[check.text].route != "escalate" for check in calm) >= 0.95
    assert mean(results[check.text].reading.sentiment == check.label for check in calm) >= 0.9
    assert mean(results[check.text].reading.topic == check.topic for check in calm) >= 0.8
    assert mean(results[check.text].route != "thank" for check in CHECKS if check.label == "negative") >= 0.98
    assert mean(result.route == "review" for result in results.values()) <= 0.15


@pytest.mark.parametrize(
    "text",
    [
        "Delicious food, but the waiter sighed at us.",
        "I can't say the new recipe is any good.",
        "Đồ ăn ổn nhưng bàn dính nhớp.",
        "菜很好吃，但是桌子黏糊糊的。",
        "说句实在话，包间的卫生还可以再用点心。",
    ],
)
def test_a_gentle_complaint_is_not_thanked(run, text):
    assert run(text).results[text].route in ("apologise", "review")


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("I asked for no nuts and there were cashews in it. I'm at the walk-in centre now.", "escalate"),
        ("Why was I charged twice?", "escalate"),
        ("cuc sac moi mua cam vao thi nong chay ca vo, co mui khet", "escalate"),
        ("您好，买的电水壶底座今天冒火星了，跟你们说一下。", "escalate"),
        ("你们发的表格里有全班家长的身份证号，是不是发错了？", "escalate"),
        ("The suitcase wheel snapped off on its first trip.", "apologise"),
        ("My order is a week late and nobody can tell me where it is.", "apologise"),
        ("孩子说这个书包拉链老是卡。", "apologise"),
        ("麻烦送到人民医院住院部一楼。", "answer"),
        ("有没有治烫伤的药膏？", "answer"),
        ("Those dumplings are to die for 🥟", "thank"),
        ("Have you got a carbon monoxide alarm in stock?", "answer"),
        ("con hang mau trang khong shop", "answer"),
        ("vi cua em mat 500k ma em khong giao dich gi", "escalate"),
    ],
)
def test_a_calm_emergency_is_told_from_a_message_that_only_sounds_like_one(one, text, route):
    assert one(text).route == route


def test_codes_and_addresses_are_not_encoded_but_small_numbers_are():
    texts = "my order is late", "my order #ab-20931 is late jo@x.example.", "my order is 2 late"
    bare, coded, counted = encode_parts([split(text, "en")[0] for text in texts])
    assert bare @ coded > 0.999 > bare @ counted


def test_the_weights_are_plain_arrays_and_the_examples_have_known_labels():
    with np.load(heads.WEIGHTS, allow_pickle=False) as arrays:
        assert all(arrays[name].dtype.kind in "fU" for name in arrays)
    for example in (example for language in LANGUAGES for example in examples.written(language)):
        is_customer = example.label in SENTIMENTS and example.topic in TOPICS
        assert is_customer or example.label in ("automatic", "spam", "footer")
        assert example.detail in ("", *EMERGENCIES, *ASPECTS)


@pytest.mark.parametrize(
    ("typed", "language", "tidied"),
    [
        ("Giao hang qua cham, ko ngon", "vi", "giao hàng quá chậm, không ngon"),
        ("con hang mau trang khong shop", "vi", "còn hàng màu trắng không shop"),
        ("Phí ship 20 k hả?", "vi", "phí giao hàng 20 k hả?"),
        ("@shop thx u, SOOOO gooddd https://x.example", "en", "thanks you, so good"),
        ("奶茶yyds", "zh", "奶茶太棒了"),
    ],
)
def test_tidying(typed, language, tidied):
    assert tidy(typed, language) == tidied


@pytest.mark.parametrize(
    ("text", "language", "alarms"),
    [
        ("i was charged twice", "en", ["money"]),
        ("nobody got sick, and i'm sick of asking", "en", []),
        ("the issue is with sushi", "en", []),
        ("you have taken £1,450.00 from my card twice", "en", ["money"]),
        ("tôi sẽ kiện", "vi", ["legal"]),
        ("điều kiện của sự kiện", "vi", []),
        ("i did not expect to be charged twice", "en", ["money"]),
        ("không hiểu sao trừ hai lần", "vi", ["money"]),
        ("你们不小心泄露了", "zh", ["privacy"]),
        ("吃完没有拉肚子", "zh", []),
        ("they gave her the wrong tablets", "en", ["safety"]),
        ("the app crashed once", "en", []),
        ("cửa thoát hiểm bị khóa", "vi", ["safety"]),
        ("孩子发烧了,请假一天", "zh", []),
    ],
)
def test_alarming_words(text, language, alarms):
    assert cues_for(language).alarms(text) == alarms


@given(messages, st.sampled_from(LANGUAGES))
def test_parts_are_quoted_as_typed_and_leave_out_no_word(text, language):
    parts = [part.typed for part in split(text, language)]
    assert all(part in text and len(part.encode()) <= 330 for part in parts)
    assert re.sub(r"[\W\d]", "", "".join(parts)) == re.sub(r"[\W\d]", "", text)


@given(messages, st.sampled_from([" ", "!", "…", "，", "\n", "“"]))
def test_case_spaces_and_punctuation_never_change_a_corrections_key_but_a_word_does(text, mark):
    text += "ok"
    assert corrections.digest(mark.join(text.upper())) == corrections.digest(text) != corrections.digest(f"not {text}")
