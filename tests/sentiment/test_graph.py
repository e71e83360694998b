from pathlib import Path
from statistics import mean
from urllib.parse import parse_qs, urlsplit

import pytest

from agents.core import companies
from agents.core.events import Note, StepStarted
from agents.core.language import detect
from agents.core.locales import LANGUAGES, Problem, wording
from agents.library import documents
from agents.sentiment import replies
from agents.sentiment.classifier import examples
from agents.sentiment.mail import sheets
from agents.sentiment.state import Message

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
        ("whats your phone", "answer", "other", "en"),
        ("mấy giờ đóng cửa", "answer", "other", "vi"),
        ("giao hang cham qua, doi mai khong thay", "apologise", "delivery", "vi"),
        ("Nhân viên dễ thương lắm", "thank", "service", "vi"),
        ("你好，这笔订单好像扣了两次款。", "escalate", "billing", "zh"),
    ],
)
def test_a_message_takes_one_route_and_is_answered_in_its_language(run, message, route, topic, language):
    done = run(message)
    result = done.results[message]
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
        results = run(*messages, given={"threshold": threshold}).results
        assert [results[message].route for message in messages] == routes


def test_a_message_without_words_is_left_for_review_and_none_or_too_much_is_refused(run, one):
    assert (one("12345", given={"threshold": 0}).route, one("???").reply) == ("review", "")
    with pytest.raises(Problem, match="no message"):
        run("", "  ")
    with pytest.raises(Problem, match="Message 2 is over"):
        run("Hello", "very " * 6001)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_and_the_sample_inbox_show_what_they_are_meant_to(run, language):
    company_id = companies.sample(language).id
    texts = [
        one["text"] for kind in ("examples", "any_trade") for one in wording(f"sentiment.{kind}", language).values()
    ]
    results = run(*texts, company_id=company_id).results
    routes = ["apologise", "answer", "escalate", "thank", "apologise", "escalate", "ignore"]
    assert [results[text].route for text in texts] == routes and results[texts[1]].sources

    done = run(*sheets.sample(language).messages, company_id=company_id)
    routes = [result.route for result in done.results.values()]
    assert (routes.count("escalate"), routes.count("ignore")) == (3, 2)
    replayed = {event.step: event.detail for event in done.events if isinstance(event, Note)}
    assert set(replayed) == set(steps(done)) and wording("sentiment.replies.escalate.money", language) in str(
        done.events
    )


def test_mail_as_it_arrives(run):
    cases = [(one.text.replace("¶", "\n"), one.label) for one in examples.read(Path(__file__).with_name("mail.txt"))]
    results = run(*(text for text, _ in cases)).results
    assert mean(results[text].route == route for text, route in cases) >= 0.88
    assert mean(results[text].route == route for text, route in cases if route == "escalate") >= 0.92
    assert not [text for text, route in cases if results[text].route == "ignore" != route]


def test_a_plain_call_for_help_or_a_quiet_emergency_is_escalated_in_words_that_fit_any_trade(run):
    results = run(
        "I need an ambulance",
        "This is an emergency, call me now",
        "There is a fire in the restaurant",
        "Khẩn cấp! Gọi lại cho tôi ngay",
        "这是紧急情况，请马上联系我",
        "¡Necesito una ambulancia, por favor!",
        "After the satay my daughter's lips went blue and she is very sleepy. Is that normal?",
        "Grandad has not woken up properly since he had your mushroom soup.",
        "My son's tooth has been knocked out",
        "Your driver threatened me",
        "My cheek is swollen after the surgery",
    ).results
    assert [text for text, result in results.items() if result.route != "escalate" or " eat " in result.reply] == []


@pytest.mark.parametrize(
    ("message", "route", "remark"),
    [
        (Message("Hola, ¿a qué hora abren los domingos?"), "review", "Spanish"),
        (Message("อาหารอร่อยมาก"), "review", "Thai"),
        (Message("此用户没有填写评论。"), "ignore", "automatic"),
        (Message("Back on Monday, call Sam if there is a fire.", automatic=True), "ignore", "automatic"),
        (Message("", stars=5), "ignore", "empty"),
        (Message("", stars=1), "review", "no words"),
        (Message("Sent from my iPhone", attached=True), "review", "no words"),
    ],
)
def test_what_gets_no_reply_says_why(one, message, route, remark):
    result = one(message)
    assert (result.route, result.reply) == (route, "") and remark in result.reading.remarks("en")[0].text("en")


def test_stars_settle_an_unclear_review_but_do_not_outweigh_plain_words(one):
    assert [one(Message("Same as last time.", stars=stars)).reading.sentiment for stars in (1, 5)] == [
        "negative",
        "positive",
    ]
    assert one(Message("Rude staff and a filthy room.", stars=5)).route != "thank"


def test_a_subject_counts_unless_it_is_a_replys(one):
    assert one(Message("See above.", subject="Charged twice for my order")).route == "escalate"
    assert one(Message("All sorted, thank you!", subject="Re: Charged twice for my order")).route == "thank"


def test_a_reply_greets_by_name_and_speaks_of_what_was_written(one):
    assert one(Message("I waited an hour past my appointment.", sender="Ana Reyes")).reply.startswith("Hello Ana,")
    reply = one("I ordered beef and got chicken.\n\nThanks,\nIngrid").reply
    assert reply.startswith("Hello Ingrid,") and "did not get what you asked for" in reply
    assert wording("sentiment.replies.thank.food", "zh") in one("饺子太好吃了").reply


def test_questions_and_complaints_are_answered_from_the_companys_own_material(company, run):
    policy = "Delivery costs $4 within the city.\n\nA scone costs $3.\n\nINTERNAL: a scone costs us $0.70 to make."
    documents.add(company.id, "policy.txt", policy.encode())
    texts = "How much is delivery?", "Terrible service, an hour late. How much is delivery?", "Is there parking?"
    asked, complaint, unknown = map(run(*texts).results.get, texts)
    assert "$4" in asked.reply and "$4" in complaint.reply and "sorry" in complaint.reply
    assert asked.sources[0].document == "policy.txt" and "policy.txt" not in asked.reply
    assert not unknown.sources and "$" not in unknown.reply and "0.70" not in str([asked, complaint, unknown])
    assert "$4" not in run(texts[0], company_id=companies.named("Other", create=True).id).results[texts[0]].reply


def test_a_customer_who_writes_traditional_chinese_is_answered_in_it(one):
    reply = one("請問你們有賣二手輪胎嗎？").reply
    assert "感謝" in reply and "感谢" not in reply and "核實" not in replies.with_answer(reply, "有的。")


def test_a_quotation_in_an_apology_does_not_open_with_but(one):
    assert "“but" not in one("It looked nice but you spelled my mother's name wrong, and it was dry.").reply


def test_an_emergency_gets_no_line_from_a_brochure(company, one):
    documents.add(company.id, "menu.txt", b"Our carrot cake is made with walnuts, cinnamon and cream cheese.")
    result = one("My son's lips swelled up after the carrot cake. What is it made with?")
    assert result.route == "escalate" and "walnuts" not in result.reply and "walnuts" in result.nearest[0].text


def test_a_saved_reply_answers_such_messages_from_then_on(company, one):
    first = one(Message("Is there anywhere to park near you?", sender="Ana"))
    edited = replies.with_answer(first.reply, "Yes, there are six free spaces behind the shop.")
    assert "we will check" in first.reply and "we will check" not in edited
    replies.save_as_answer(company.id, first.reading, edited)
    reply = one(Message("Where can I park?", sender="Bo")).reply
    assert (
        "six free spaces" in reply and "Ana" not in reply and reply.count("Kind regards") == reply.count("Hello") == 1
    )


def test_a_mail_link_keeps_users_text_in_its_own_field(one):
    message = Message("Thanks!", subject="Hi&bcc=x@y.example\nBcc: z")
    link = urlsplit(replies.mail_link("a?cc=b@example.com", message, one(message).reading, "1 + 1\n& more"))
    assert link.path == "a%3Fcc%3Db@example.com"
    assert parse_qs(link.query) == {"subject": ["Re: Hi&bcc=x@y.example Bcc: z"], "body": ["1 + 1\r\n& more"]}
