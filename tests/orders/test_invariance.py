"""What must not depend on small talk, or on which dishes a menu has."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as some

from agents.core.locales import LANGUAGES
from agents.core.text import unaccent
from agents.orders.checks import check
from agents.orders.draft import apply, new_draft
from agents.orders.grammar.dishes import DishIndex
from agents.orders.grammar.message import read
from agents.orders.heard import Heard
from agents.orders.menu import Menu
from agents.orders.menu_file import read_menu
from agents.orders.voice import Voice
from tests.orders.talk import HERE
from tests.orders.test_grammar import NOW, menu

# Each orders two of `a` and one of `b` in two messages, then takes `b` off.
SCRIPTS = {
    "en": ("could I get a {b} to 5 Mill Road at 7pm", "oh and add two {a}", "drop the {b}"),
    "vi": ("cho mình 1 {b} giao 5 Lê Lợi lúc 7h tối", "thêm hai {a} nữa", "bỏ {b} đi"),
    "zh": ("来一份{b}，晚上七点送到建设路5号", "再加两份{a}", "{b}不要了"),
}


@cache
def small_talk(language):
    text = (HERE / "small_talk.txt").read_text(encoding="utf-8")
    return text.split(f"[{language}]\n")[1].split("\n[")[0].splitlines()


def outcome(texts, language, shop):
    """The order that the messages make, or None if the bot asks anything on the way."""
    voice, draft = Voice(language, shop), new_draft("USD")
    for text in texts:
        edited = apply(read(Heard(text, language, shop, NOW, draft if draft["lines"] else None)), draft, voice, NOW)
        draft, questions = check(edited.draft, voice, NOW)
        if questions or edited.doubts:
            return None
    return (
        [(line["skus"], line["quantity"]) for line in draft["lines"]],
        unaccent(draft["address"]),
        draft["time"]["at"],
    )


@given(some.data(), some.sampled_from(LANGUAGES), some.integers(0, 2), some.booleans())
def test_small_talk_may_cause_a_question_but_never_another_order(data, language, turn, first):
    names = {"a": menu().name("burger", language), "b": menu().name("cola", language)}
    texts = [text.format(**names) for text in SCRIPTS[language]]
    meant = outcome(texts, language, menu())
    assert meant[0] == [(["burger"], 2)]
    remark = data.draw(some.sampled_from(small_talk(language)))
    texts[turn] = f"{remark}, {texts[turn]}" if first else f"{texts[turn]}, {remark}"
    assert outcome(texts, language, menu()) in (meant, None)


def test_dishes_of_one_size_are_not_kinds_of_each_other():
    index = DishIndex({"latte": ["Latte (Large)"], "small": ["Latte (Small)"], "fries": ["Fries (Large)"]})
    assert index.siblings(["small", "fries"], ["latte"]) == ["small"]


@pytest.mark.parametrize(
    ("name", "language"),
    [("bistro", "en"), ("bistro", "vi"), ("bistro", "zh"), ("diner", "en"), ("tiem", "vi"), ("xiaochi", "zh")],
)
def test_every_dish_of_a_menu_can_be_ordered_added_and_dropped(name, language):
    dishes = read_menu("menu.csv", (HERE / "menus" / f"{name}.csv").read_bytes()).dishes
    shop = Menu({dish.sku: dish for dish in dishes})
    for a, b in zip(shop.dishes, [*shop.dishes][1:], strict=False):
        texts = [text.format(a=shop.name(a, language), b=shop.name(b, language)) for text in SCRIPTS[language]]
        for typed in texts, [unaccent(text.lower()) for text in texts]:
            assert (outcome(typed, language, shop) or [None])[0] == [([a], 2)], typed
