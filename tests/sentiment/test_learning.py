import random
from itertools import product

import pytest

from agents.core import companies
from agents.core.locales import Problem
from agents.sentiment.learning import corrections, lessons, teaching
from agents.sentiment.state import Message
from tests.sentiment.conftest import fill, sheets_of, stored

# A climbing gym's own slang, which the shipped classifier cannot know.
PLACES = [
    "The new wall",
    "That corner route",
    "The blue circuit",
    "Today's session",
    "The slab",
    "The cave",
    "Your setting",
]
SLANG = {
    "positive": ["is sandbagged", "is so pumpy", "is gnarly"],
    "negative": ["is polished", "is soft", "is well juggy"],
}
LABELS = {Message(f"{place} {words}"): label for label in SLANG for place, words in product(PLACES, SLANG[label])}


@pytest.mark.usefixtures("either_storage")
def test_a_lesson_changes_new_and_stored_messages_of_that_company_alone(one):
    own, text = companies.named("Own", create=True).id, "The overhang is soft"
    fill(own, f"Message\n{text}")
    before = stored(own)[0].reading
    outcome, moved = teaching.teach(own, LABELS)
    assert outcome.taken and outcome.after > max(outcome.before, 0.85) and moved == 1
    assert one(text, company_id=own).reading.sentiment == stored(own)[0].reading.sentiment == "negative"
    assert one(text, company_id=companies.named("Other", create=True).id).reading.sentiment != "negative"
    teaching.forget_lessons(own)
    assert stored(own)[0].reading == before and lessons.progress(own) is None


def test_a_lesson_that_makes_it_worse_leaves_no_trace(company):
    chance = random.Random(1)
    noise = {Message(f"{message.text} this week"): chance.choice(list(SLANG)) for message in LABELS}
    assert not lessons.teach(company.id, noise).taken and lessons.progress(company.id) is None
    assert lessons.teach(company.id, LABELS).taken
    learnt = lessons.progress(company.id).weights
    opposite = {
        Message(f"Well, {one.text}"): "positive" if label == "negative" else "negative" for one, label in LABELS.items()
    }
    assert not lessons.teach(company.id, opposite).taken and lessons.progress(company.id).weights == learnt


def test_a_lesson_of_reviews_does_not_turn_requests_into_complaints_or_praise(company, run):
    assert lessons.teach(company.id, LABELS).taken
    results = run("Is the cave open on Sunday?", "Please move my session to Friday.", "how much is a day pass").results
    assert {result.route for result in results.values()} == {"answer"}


def test_no_lesson_or_rating_switches_off_an_emergency(company, one):
    alarms = {Message(f"{place} collapsed and I need an ambulance"): "positive" for place in PLACES}
    lessons.teach(company.id, LABELS | alarms)
    corrections.save(company.id, "I was charged twice for my pass", "positive", "other", urgent=False)
    for message in "The slab collapsed and I need an ambulance", Message("I was charged twice for the pass", stars=5):
        assert one(message).route == "escalate"


def test_a_correction_decides_that_message_however_it_is_typed_and_not_its_opposite(company, run):
    corrections.save(company.id, "Tốt", "neutral", "other", urgent=False)
    corrections.save(company.id, "Tốt", "negative", "price", urgent=True)
    corrections.save(company.id, "Got my order :)", "positive", "delivery", urgent=False)
    results = run(" TỐT !!", "t ố t.\n\nSent from my iPhone", "không tốt", "Got my order :(").results
    assert [results[text].route for text in (" TỐT !!", "t ố t.\n\nSent from my iPhone")] == ["escalate"] * 2
    assert results["không tốt"].route == "apologise" and results["Got my order :("].route != "thank"
    corrections.remove(company.id, "tốt!")
    assert run("Tốt").results["Tốt"].route == "thank"


@pytest.mark.usefixtures("either_storage")
def test_similar_stored_messages_follow_a_correction_until_it_is_removed():
    own = companies.named("Own", create=True).id
    fill(own, "Message\nThe holds are really polished\nThe holds are very polished now\nThe staff are lovely")
    before = [entry.reading for entry in stored(own)]
    assert teaching.correct(own, "The holds are really polished", "negative", "product", urgent=False) == 2
    assert [entry.reading.leaning for entry in stored(own)] == ["apologise", "apologise", "thank"]
    teaching.remove_correction(own, "The holds are really polished")
    assert [entry.reading for entry in stored(own)] == before


def test_enough_corrections_are_a_lesson_too(company):
    for message, label in LABELS.items():
        corrections.save(company.id, message.text, label, "product", urgent=False)
    assert lessons.learn_from_corrections(company.id) and lessons.progress(company.id).score > 0.85


def test_labels_are_stars_or_words_and_codes_or_too_few_are_refused(company):
    [sheet] = sheets_of("Text,Label\nso good,5\nso so,3\nso bad,Tiêu cực\nso nice,POSITIVE\nso what,maybe\n,1")
    found, skipped = lessons.labelled(sheet, lessons.label_column(sheet))
    assert (list(found.values()), skipped) == (["positive", "neutral", "negative", "positive"], 2)
    with pytest.raises(Problem, match="at least 20"):
        lessons.teach(company.id, found)
    with pytest.raises(Problem, match="could mean either"):
        lessons.labelled(sheets_of("Text,Label\na,0\nb,1")[0], 1)


def test_the_command_teaches_a_new_company(glassdesk, tmp_path):
    rows = (f"{message.text},{5 if label == 'positive' else 1}" for message, label in LABELS.items())
    (tmp_path / "a.csv").write_text("\n".join(["said,given", *rows]))
    [record] = glassdesk(
        "teach", "a.csv", "--column", "said", "--labels", "given", "--company", "Gym", "--json"
    ).records
    assert record["taken"] and record["rows"] == len(LABELS) and record["after"] > record["before"]
