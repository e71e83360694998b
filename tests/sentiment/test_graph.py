import pytest

from agents.core import companies, history
from agents.core.context import Context, Recorder
from agents.core.events import Progress, StepStarted
from agents.core.language import detect
from agents.core.locales import LANGUAGES, Problem, wording
from agents.library import documents
from agents.sentiment import analysis, corrections, inbox, kept
from agents.sentiment.cues import plain, words_in
from agents.sentiment.graph import triage
from agents.sentiment.state import Inbox

FILLER = "We came on a Tuesday with two colleagues. We sat by the window and ordered from the lunch menu. " * 25


def steps(run):
    return [event.step for event in run.events if isinstance(event, StepStarted)]


@pytest.mark.parametrize(
    ("message", "route", "topic", "language"),
    [
        ("The soup was not good.", "apologise", "product", "en"),
        ("The soup was not bad at all!", "thank", "product", "en"),
        ("Hello. What time do you close today? Thanks!", "answer", "other", "en"),
        ("Could I pay with a debit card?", "answer", "billing", "en"),
        ("giao hang cham qua, doi mai khong thay", "apologise", "delivery", "vi"),
        ("Nhân viên dễ thương lắm", "thank", "service", "vi"),
        ("你好，这笔订单好像扣了两次款。", "escalate", "billing", "zh"),
    ],
)
def test_a_message_takes_one_route_and_is_answered_in_its_language(run, message, route, topic, language):
    done = run(message)
    result = done.state["results"][message]
    assert steps(done) == ["analyse", route, "gather"]
    assert (result.reading.topic, result.reading.language, detect(result.reply)) == (topic, language, language)
    assert result.reading.evidence in message and "Acme" in result.reply


@pytest.mark.parametrize(
    ("ending", "route"),
    [
        ("Afterwards my son was vomiting and had to see a doctor.", "escalate"),
        ("The waiter was very rude.", "apologise"),
    ],
)
def test_a_long_message_is_read_to_its_end(one, ending, route):
    result = one(FILLER + ending)
    assert (result.route, result.reading.evidence) == (route, ending)


def test_what_follows_but_decides(one):
    assert (
        one("The staff were lovely but the rice was cold and hard.").reading.evidence
        == "but the rice was cold and hard."
    )


def test_the_threshold_moves_messages_to_review_but_never_an_urgent_one(run):
    messages = "The soup was quite nice.", "I will be speaking to my lawyer."
    for threshold, routes in (0, ["thank", "escalate"]), (1, ["review", "escalate"]):
        results = run(*messages, given={"threshold": threshold}).state["results"]
        assert [results[message].route for message in messages] == routes


def test_a_message_without_words_is_left_for_review_and_none_or_too_much_is_refused(run, one):
    assert (one("12345", given={"threshold": 0}).route, one("...").reply) == ("review", "")
    with pytest.raises(Problem, match="no message"):
        run("", "  ")
    with pytest.raises(Problem, match="Message 2 is over"):
        run("Hello", "very " * 6001)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_and_the_sample_inbox_show_what_they_are_meant_to(run, language):
    company_id = companies.sample(language).id
    examples = [example["text"] for example in wording("sentiment.examples", language).values()]
    results = run(*examples, company_id=company_id).state["results"]
    assert [results[text].route for text in examples] == ["apologise", "answer", "escalate", "thank"]
    assert len(results[examples[1]].reading.quoted) == 2

    table = inbox.sample(language)
    done = run(*(row[inbox.guess_column(table)] for row in table.rows), company_id=company_id)
    assert [result.route for result in done.state["results"].values()].count("escalate") == 3
    assert len(history.recent(company_id)) == 2


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_template_promises_anything(language):
    def texts(value):
        return [text for inner in value.values() for text in texts(inner)] if isinstance(value, dict) else [value]

    promise = words_in(language).pattern("replies.promise")
    assert [text for text in texts(wording("sentiment.replies", language)) if promise.search(plain(text))] == []


def test_questions_are_answered_from_the_companys_own_documents_only(company, run):
    policy = "Delivery costs $4 within the city.\n\nA scone costs $3.\n\nINTERNAL: a scone costs us $0.70 to make."
    documents.add(company.id, "policy.txt", policy.encode())
    asked = "How much is delivery?", "How much does a scone cost?", "How much is the sushi?", "Is there parking?"
    complaint = "Terrible service, an hour late. How much is delivery?"
    results = run(*asked, complaint).state["results"]
    assert "“Delivery costs $4 within the city.” (source: policy.txt)" in results[asked[0]].reply
    assert "$3" in results[asked[1]].reply and "0.70" not in str(results)
    assert not any("$" in results[text].reply for text in (*asked[2:], complaint))
    other = companies.named("Other", create=True)
    assert "$4" not in run(asked[0], company_id=other.id).state["results"][asked[0]].reply


@pytest.mark.usefixtures("either_storage")
def test_a_correction_decides_that_message_however_it_is_typed_and_no_other(run):
    own, other = companies.named("Own", create=True).id, companies.named("Other", create=True).id
    corrections.save(own, "Tốt", "neutral", "other", urgent=False)
    corrections.save(own, "Tốt", "negative", "price", urgent=True)
    results = run(" TỐT !!", "t ố t.", "không tốt", "Rất tốt", company_id=own).state["results"]
    assert {text: result.route for text, result in results.items()} == {
        " TỐT !!": "escalate",
        "t ố t.": "escalate",
        "không tốt": "apologise",
        "Rất tốt": "thank",
    }
    assert run("Tốt", company_id=other).state["results"]["Tốt"].route == "thank"
    corrections.remove(own, "tốt!")
    assert run("Tốt", company_id=own).state["results"]["Tốt"].route == "thank"


@pytest.mark.usefixtures("either_storage")
def test_stop_keeps_what_was_read_and_the_rest_can_follow(monkeypatch):
    company_id = companies.named("Own", create=True).id
    monkeypatch.setattr(analysis, "BATCH", 2)
    sheet = Inbox("a.csv", ["message"], [[f"Order {number} was late."] for number in range(6)], 0)
    recorder = Recorder(lambda event: isinstance(event, Progress) and event.fraction and recorder.stop.set())
    given = {"messages": sheet.messages, "keep": sheet}
    stopped = triage(given, Context(company_id=company_id, recorder=recorder), "a.csv").execute()
    assert (stopped.status, len(stopped.state["results"])) == ("stopped", 2)

    stored = kept.load(company_id)
    assert (stored["keep"], stored["results"]) == (sheet, stopped.state["results"])
    triage(given | {"readings": stored["readings"]}, Context(company_id=company_id), "a.csv").execute()
    assert len(kept.load(company_id)["results"]) == 6
    companies.erase(company_id)
    assert kept.load(company_id) == {}
