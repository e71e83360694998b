"""Turns the library's open questions (unknown columns, unclear dates, notes to staff) into the profile's doubts."""

from datetime import date

from agents.core.locales import Phrase, phrase
from agents.library.questions import OwnerQuestion, waiting_in
from agents.library.shelf import Shelf
from agents.profile.records import Choice, Doubt, Source

_LONGEST_SAMPLE = 40


def library_doubts(shelf: Shelf) -> list[Doubt]:
    return list(map(_doubt, waiting_in(shelf)))


def _doubt(question: OwnerQuestion) -> Doubt:
    entry = question.entry
    source = Source(document=entry.document, page=entry.page, url=entry.url, quote=entry.text, passage=entry.id)
    samples = "; ".join(one[:_LONGEST_SAMPLE] + "…" * (len(one) > _LONGEST_SAMPLE) for one in question.samples)
    return Doubt(
        id=question.id,
        kind=question.kind,
        question=phrase(
            f"library.questions.{question.kind}", about=question.about, name=entry.document, samples=samples
        ),
        choices=tuple(Choice(label=_label(question, choice), value=choice) for choice in question.choices),
        sources=(source,),
    )


def _label(question: OwnerQuestion, choice: str) -> Phrase:
    if question.kind != "date":
        return phrase(f"library.questions.{choice}")
    day = date.fromisoformat(choice)
    return phrase("library.questions.day", day=day.day, month=phrase(f"library.months.{day.month}"), year=day.year)
