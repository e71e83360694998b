"""The readers of times and quantities, by example and by property, and what must not depend on small talk."""

from datetime import datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from agents.core.locales import LANGUAGES
from agents.core.text import unaccent
from agents.orders import schedule
from agents.orders.checks import check
from agents.orders.commands import Add, Respond, SetTime
from agents.orders.draft import new_draft
from agents.orders.editing import DraftEditor
from agents.orders.menu import Menu
from agents.orders.menu_file import read_menu
from agents.orders.questions import question
from agents.orders.rules import DEFAULT_HOURS, Hours
from agents.orders.shop import sample_dishes
from agents.orders.state import MAX_QUANTITY
from agents.orders.understanding.consent import is_consent
from agents.orders.understanding.examples import common_words
from agents.orders.understanding.message import understand
from agents.orders.understanding.situation import Situation
from agents.orders.voice import Voice
from tests.orders.talk import HERE

NOW = datetime(2027, 3, 10, 9, tzinfo=ZoneInfo("Asia/Ho_Chi_Minh"))
ALL_DAY = Hours.daily(time(0), time(0))
ONES = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    "vi": "không một hai ba bốn năm sáu bảy tám chín",
    "zh": "零 一 二 三 四 五 六 七 八 九",
}


@cache
def menu():
    return Menu({dish.sku: dish for dish in sample_dishes()})


def spelled(number, language):
    """Written apart from the grammar's own tables, so that each checks the other."""
    ones, (ten, unit) = ONES[language].split(), divmod(number, 10)
    if number < len(ones):
        return ones[number]
    if language == "en":
        return ["twenty", "thirty", "forty", "fifty"][ten - 2] + (f"-{ones[unit]}" if unit else "")
    if language == "zh":
        return ones[ten] * (ten > 1) + "十" + ones[unit] * (unit > 0)
    last = {0: "", 1: " mốt" if ten > 1 else " một", 5: " lăm"}.get(unit, f" {ones[unit]}")
    return (f"{ones[ten]} mươi" if ten > 1 else "mười") + last


def delivery(text, language, now=NOW, hours=DEFAULT_HOURS):
    """The moment that `text` gives in answer to "when?"; None if the bot would ask again."""
    draft = edited(["1 pizza, 5 Mill Road"], "en", menu()).draft
    commands = understand(Situation(text, language, menu(), now, draft, question=question("time", "")))
    wish = next((command for command in commands if isinstance(command, SetTime)), None)
    slot = schedule.merge({}, wish, now, hours) if wish else {}
    slot, fault = schedule.check(slot, now, hours, timedelta(minutes=45))
    return None if fault else datetime.fromisoformat(slot["at"])


def edited(texts, language, shop):
    editor = DraftEditor(new_draft(shop), Voice(language, shop), NOW)
    for text in texts:
        for command in understand(
            Situation(text, language, shop, NOW, editor.draft if editor.draft["lines"] else None)
        ):
            editor.apply(command)
    return editor


def time_cases():
    for line in (HERE / "times.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line[1:-1]
        elif not line.startswith("#"):
            yield language, *map(str.strip, line.split("=>"))


def test_times_as_people_write_them():
    found = [(text, wanted, delivery(text, language)) for language, text, wanted in time_cases()]
    assert [(text, got) for text, wanted, got in found if (f"{got:%d %H:%M}" if got else "") != wanted] == []


@given(some.integers(0, 2), some.integers(10, 21), some.integers(0, 59), some.booleans(), some.booleans())
def test_any_day_and_clock_time_reads_back_in_every_language(days, hour, minute, in_words, day_first):
    twelve, part = (hour - 1) % 12 + 1, (hour >= 11) + (hour >= 13) + (hour >= 18)

    def number(value, language, unit):
        return f"{spelled(value, language) if in_words else value}{unit}" if value else ""

    clocks = {
        "en": f"{twelve}:{minute:02} {'pm' if hour >= 12 else 'am'}",
        "vi": number(twelve, "vi", " giờ ") + number(minute, "vi", " phút ") + ["sáng", "trưa", "chiều", "tối"][part],
        "zh": ["上午", "中午", "下午", "晚上"][part] + number(twelve, "zh", "点") + number(minute, "zh", "分"),
    }
    names = {
        "en": ["today", "tomorrow", "friday"],
        "vi": ["hôm nay", "ngày mai", "thứ sáu"],
        "zh": ["今天", "明天", "周五"],
    }
    for language, clock in clocks.items():
        text = " ".join([names[language][days], clock][:: 1 if day_first else -1])
        assert delivery(text, language) == NOW.replace(hour=hour, minute=minute) + timedelta(days=days), text


@given(
    some.datetimes(datetime(2027, 3, 13, 20), datetime(2027, 3, 14, 1, 59)), some.integers(1, 9), some.integers(1, 59)
)
def test_a_delay_is_real_time_across_daylight_saving(start, hours, minutes):
    now = start.replace(second=0, microsecond=0, tzinfo=ZoneInfo("America/New_York"))
    texts = {
        "en": f"in {hours} hours {minutes} minutes",
        "vi": f"{hours} tiếng {minutes} phút nữa",
        "zh": f"{hours}小时{minutes}分钟后",
    }
    for language, text in texts.items():
        assert delivery(text, language, now, ALL_DAY).timestamp() - now.timestamp() == hours * 3600 + minutes * 60


def test_a_clock_time_takes_its_own_days_offset_and_a_skipped_one_is_asked_again():
    now = datetime(2027, 3, 13, 12, tzinfo=ZoneInfo("America/New_York"))
    assert delivery("tomorrow at noon", "en", now).isoformat() == "2027-03-14T12:00:00-04:00"
    assert delivery("tomorrow at 2:30am", "en", now, ALL_DAY) is None


@given(some.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1)), some.integers(1, 12), some.times(), some.times())
def test_a_bare_hour_is_its_next_occurrence_within_opening_hours(start, hour, opens, closes):
    now, hours = start.replace(tzinfo=NOW.tzinfo), Hours.daily(opens, closes)
    coming = (now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=step) for step in range(1, 26))
    wanted = next((moment for moment in coming if moment.hour % 12 == hour % 12 and hours.include(moment)), None)
    assert delivery(f"at {hour}", "en", now, hours) == wanted


@given(some.data(), some.sampled_from(LANGUAGES), some.booleans(), some.booleans())
def test_any_list_of_counted_dishes_reads_back(data, language, in_words, count_first):
    wanted = data.draw(
        some.dictionaries(some.sampled_from(sorted(menu().dishes)), some.integers(1, 50), min_size=1, max_size=4)
    )
    shapes = {
        "en": ("{n} {dish}", "{dish} x {n}"),
        "vi": ("{n} phần {dish}", "{dish} {n} phần"),
        "zh": ("{n}份{dish}", "{dish}{n}份"),
    }
    joint = data.draw(
        some.sampled_from({"en": [", ", " and "], "vi": [", ", " với ", " "], "zh": ["，", "和", ""]}[language])
    )
    text = joint.join(
        shapes[language][not count_first].format(
            n=spelled(count, language) if in_words else count, dish=menu().name(sku, language)
        )
        for sku, count in wanted.items()
    )
    commands = understand(Situation(text, language, menu(), NOW))
    assert commands == [Add(dish=sku, quantity=count) for sku, count in wanted.items()], text


@cache
def vocabulary(language):
    dishes = [menu().name(sku, language) for sku in menu().dishes]
    facts = [
        "pho",
        "茶",
        "2",
        "49",
        "0",
        "7pm",
        "7h",
        "七点",
        "5 Mill Road",
        "人民路5号",
        ",",
        "?",
        "-",
        "#",
        "no",
        "不要",
    ]
    return sorted(common_words(language))[::8] + dishes * 3 + facts * 6


@settings(max_examples=150)
@given(some.data(), some.sampled_from(LANGUAGES))
def test_no_jumble_of_words_breaks_a_draft(data, language):
    known = some.sampled_from(vocabulary(language))
    messages = data.draw(
        some.lists(some.lists(some.one_of(known, known, some.text(max_size=3)), min_size=1, max_size=9), max_size=4)
    )
    draft = check(edited(map(" ".join, messages), language, menu()).draft, Voice(language, menu()), NOW).draft
    assert all(0 < line["quantity"] <= MAX_QUANTITY and line["price"] for line in draft["lines"])


@pytest.mark.parametrize(
    "piece", ["1 ", "a ", "pizza ", "at 7 ", "5 Mill Road, ", "一", "路1号", "1-", "no ", "no ice and "]
)
def test_the_longest_message_is_read(piece):
    situation = Situation((piece * 1000)[:1000], "zh" if piece[0] > "z" else "en", menu(), NOW)
    assert understand(situation) != [Respond(do="confirm")]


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
    editor = edited(texts, language, shop)
    draft, warnings, needed = check(editor.draft, Voice(language, shop), NOW)
    if editor.questions or warnings or needed:
        return None
    return [(line["sku"], line["quantity"]) for line in draft["lines"]], unaccent(draft["address"]), draft["time"]["at"]


@given(some.data(), some.sampled_from(LANGUAGES), some.integers(0, 2), some.booleans())
def test_small_talk_may_cause_a_question_but_never_another_order(data, language, turn, first):
    names = {"a": menu().name("burger", language), "b": menu().name("cola", language)}
    texts = [text.format(**names) for text in SCRIPTS[language]]
    meant = outcome(texts, language, menu())
    assert meant[0] == [("burger", 2)]
    remark = data.draw(some.sampled_from(small_talk(language)))
    texts[turn] = f"{remark}, {texts[turn]}" if first else f"{texts[turn]}, {remark}"
    assert outcome(texts, language, menu()) in (meant, None)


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
            assert (outcome(typed, language, shop) or [None])[0] == [(a, 2)], typed


def answers_to_a_summary(mark):
    for line in (HERE / "consent.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line[1:-1]
        elif line.startswith(mark):
            yield from ((language, text) for text in line[2:].split(" | "))


def consents(language, text):
    draft = edited(["2 pizzas and a coke to 5 Mill Road at 7pm"], "en", menu()).draft
    situation = Situation(text, language, menu(), NOW, draft, question=question("summary", ""))
    return understand(situation) == [Respond(do="confirm")]


def test_only_consent_and_nothing_else_is_consent():
    assert [text for language, text in answers_to_a_summary("-") if consents(language, text)] == []
    plain = [consents(language, text) for language, text in answers_to_a_summary("+")]
    assert sum(plain) >= 0.85 * len(plain)


@given(some.data(), some.text(some.characters(categories=["Lo"], max_codepoint=0x6FF), min_size=1, max_size=5))
def test_any_unlisted_word_spoils_a_yes(data, word):
    language, text = data.draw(some.sampled_from(list(answers_to_a_summary("+"))))
    assert not consents(language, f"{text} {word}x")


@pytest.mark.parametrize(("action", "saves"), [("place", "place the order"), ("cancel", "yes, cancel it")])
def test_a_yes_must_be_to_what_was_asked(action, saves):
    draft = new_draft(menu()) | {"action": action}
    answers = "place the order", "yes, cancel it"
    assert [text for text in answers if is_consent(Situation(text, "en", menu(), NOW, draft))] == [saves]
