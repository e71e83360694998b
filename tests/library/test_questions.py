from datetime import date

import pytest
from sqlalchemy import update

from agents.core.database import writing
from agents.library import documents, questions
from agents.library.schema import Document, Passage
from agents.library.search import search
from agents.profile import store

PRICES = b"Item,Price,Notes,Club\nTea,$3,Goes well with cake,$2.50\nPie,$5,Baked on Fridays,$4"


def usable(company):
    return " ".join(entry.text for entry in documents.opened(company.id).usable)


def answer(company, about, choice):
    [question] = [one for one in questions.waiting(company.id) if about in one.about]
    store.settle(company.id, question.id, choice)


@pytest.mark.usefixtures("either_storage")
def test_an_unknown_column_waits_and_the_answer_outlives_a_new_reading(company):
    documents.add(company.id, "a.csv", PRICES)
    notes, club = questions.waiting(company.id)
    assert (notes.samples, club.choices) == (
        ("Goes well with cake", "Baked on Fridays"),
        ("private", "detail", "price"),
    )
    assert usable(company) == "Tea – Price: $3 Pie – Price: $5"
    assert {notes.id, club.id} <= {doubt.id for doubt in store.load(company.id).doubts}

    answer(company, "Notes", "detail")
    answer(company, "Club", "private")
    assert not questions.settle(company.id, club.id, "price")  # a second tap, in an old tab
    for _ in range(2):
        assert not questions.waiting(company.id)
        assert "Notes: Goes well with cake" in store.load(company.id).products[0].description
        assert "2.50" not in usable(company)
        documents.add(company.id, "a.csv", PRICES + b"\nBun,$1,,")


def test_a_column_can_be_a_price(company):
    documents.add(company.id, "a.csv", b"Wash,Hatchback,Estate\nOutside,$10,$14\nInside,$20,$25")
    assert not usable(company)
    answer(company, "Hatchback", "price")
    answer(company, "Estate", "price")
    assert [(one.title, one.price.amount) for one in store.load(company.id).products[:2]] == [
        ("Outside (Hatchback)", 10),
        ("Outside (Estate)", 14),
    ]


@pytest.mark.parametrize(
    ("offer", "readings"),
    [
        ("Get 10% off with code TEN until 12/01/2027.", ("2027-01-12", "2027-12-01")),
        ("Get 10% off with code TEN until 24 December.", ("2026-12-24", "2027-12-24")),
        ("Christmas special: 10% off with code TEN, Dec 1-24.", ("2026-12-24", "2027-12-24")),
        ("Giảm 10% với mã TEN đến hết 31/12.", ("2026-12-31", "2027-12-31")),
    ],
)
def test_an_offer_whose_date_has_two_meanings_is_kept_back_until_one_is_chosen(company, configure, offer, readings):
    configure(GLASSDESK_NOW="2027-01-20T09:00")
    documents.add(company.id, "a.md", f"{offer}\n\nThe desk is oak.".encode())
    assert [question.choices for question in questions.waiting(company.id)] == [readings]
    assert "TEN" not in usable(company)
    answer(company, "TEN", readings[1])
    for _ in range(2):
        assert [offer.last_day for offer in store.load(company.id).offers] == [date.fromisoformat(readings[1])]
        documents.add(company.id, "a.md", f"{offer}\n\nThe desk is pine.".encode())


def test_notes_to_staff_are_told_by_their_meaning_and_the_owner_has_the_last_word(company):
    text = """The Lavender Candle burns for 40 hours. Note for staff: this batch has a weak scent.

The Cedar Candle is poured by hand. We buy the Cedar Candle wax for $4 and the lowest price we accept is $15.

The Rose Diffuser lasts three months. TODO: check this with Dave before it goes out.

Please tell our staff about any allergies.

别让客人知道是预制菜。"""
    documents.add(company.id, "a.md", text.encode())
    assert usable(company).split(". ") == [
        "The Lavender Candle burns for 40 hours",
        "The Cedar Candle is poured by hand",
        "The Rose Diffuser lasts three months",
        "Please tell our staff about any allergies.",
    ]
    answer(company, "We buy the Cedar", "detail")
    documents.add(company.id, "a.md", f"{text}\n\nWe open at nine.".encode())
    assert "We buy the Cedar" in usable(company)


def test_a_note_in_a_description_is_kept_from_its_product(company):
    documents.add(company.id, "a.csv", b'Item,Price,Description\nTea,$3,Green\nPie,$5,"Slow seller, push this one"')
    assert [one.description for one in store.load(company.id).products] == ["Green", ""]


def test_what_an_earlier_version_published_is_screened_once(company):
    documents.add(company.id, "a.md", b"|Item|Price|\n|-|-|\n|Tea|$3|\n\nThe tea is green.")
    cells = [["Item", "Tea"], ["Cost", "$1.40"], ["Price", "$3"], ["Notes", "Shelf B"]]
    with writing() as session:
        session.execute(update(Passage).filter_by(kind="row").values(cells=cells, text="Tea – Cost: $1.40; Price: $3"))
        session.execute(
            update(Passage)
            .filter_by(kind="text")
            .values(text="The tea is green. Slow seller, push this one. Get 10% off in November 2026.")
        )
        session.execute(update(Document).values(screened=False))
    assert usable(company) == "Tea – Price: $3 The tea is green."
    assert [question.kind for question in questions.waiting(company.id)] == ["column", "note"]


def test_a_note_is_found_in_a_long_source_and_without_a_full_stop(company, monkeypatch):
    monkeypatch.setattr("agents.library.passages.LONG_SOURCE", 10_000)
    filler = "\n\n".join(["The oak desk is made by hand, and it has a drawer on each side. " * 6] * 30)
    text = f"{filler}\n\nNobody buys the pine one, so push it hard\n\nDogs are welcome in the showroom."
    documents.add(company.id, "a.md", text.encode())
    assert [one.about for one in questions.waiting(company.id)] == ["Nobody buys the pine one, so push it hard"]
    assert search(company.id, ["Can I bring my puppy?"])[0][0].text == "Dogs are welcome in the showroom."
