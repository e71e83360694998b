"""Learns from labelled messages, and keeps what was learnt only if it does better on held-back ones."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete, select

from agents.core.database import reading, wipe_deleted, writing
from agents.core.language import detect
from agents.core.locales import DEFAULT_LANGUAGE, Phrase, Problem, phrase
from agents.core.settings import now
from agents.sentiment.classifier import examples
from agents.sentiment.classifier.readings import classify
from agents.sentiment.classifier.vectors import WHOLE, packed_at, unpack
from agents.sentiment.learning import adapter, corrections
from agents.sentiment.learning.adapter import FEWEST_ROWS, Adapter, Labels, Sample, macro_f1
from agents.sentiment.mail.columns import headings, stars_in
from agents.sentiment.mail.new_words import WORDS
from agents.sentiment.mail.sheets import MessageSheet
from agents.sentiment.schema import Lesson, StoredAdapter
from agents.sentiment.state import SENTIMENTS, Message, Sentiment

MOST_ROWS = 2000  # beyond these the gain is small, and the time grows with their square
_REQUESTS = 20  # neutral examples that join every lesson
_FIELDS = Lesson.__table__.columns.keys()
_NOISE = 0.02  # a change in the score that another split of the rows could have given


class LessonOutcome(NamedTuple):
    rows: int  # that were learnt from and tested on, earlier lessons included
    before: float  # macro-F1 on held-back rows
    after: float
    taken: bool

    @property
    def phrase(self) -> Phrase:
        key = "sentiment.teach.taken" if self.taken else "sentiment.teach.not_taken"
        return phrase(key, count=self.rows, before=self.before, after=self.after)


def label_column(sheet: MessageSheet) -> int | None:
    named = sheet.table.find(headings("label"))
    return sheet.columns.get("stars") if named is None else named


def labelled(sheet: MessageSheet, column: int) -> tuple[dict[Message, Sentiment], int]:
    """The messages whose cell in `column` is a sentiment or a rating, and how many others there are."""
    cells = [row.cells[column] for row in sheet.rows]
    if {cell for cell in cells if cell} <= {"-1", "0", "1", "2"} and "0" in cells:  # codes, which no two sets share
        raise Problem("sentiment.problems.coded_labels", column=sheet.table.header[column])
    found: dict[Message, Sentiment] = {}
    skipped = 0
    for row, cell, stars in zip(sheet.rows, cells, stars_in(cells), strict=True):
        named = next((name for name in SENTIMENTS if WORDS.is_all(f"labels.{name}", cell)), None)
        label = named or (stars and SENTIMENTS[0 if stars >= 3.75 else 1 if stars > 2.5 else 2])
        if row.message and row.message.words and label:
            found[Message(row.message.text, row.message.subject)] = label
        else:
            skipped += 1
    return found, skipped


def teach(company_id: str, labels: Mapping[Message, Sentiment]) -> LessonOutcome:
    """Nothing is stored of a file that makes the classifier worse."""
    chosen = list(labels)[:: -(-len(labels) // MOST_ROWS) or 1]
    new = _lessons(company_id, {message: labels[message] for message in chosen})
    earlier = _stored(company_id)
    kept = dict(list({**{key: one for key, one in earlier.items() if key not in new}, **new}.items())[-MOST_ROWS:])
    if len(kept) < FEWEST_ROWS:
        raise Problem("sentiment.problems.few_lessons", count=len(kept), limit=FEWEST_ROWS)
    if len({lesson.sentiment for lesson in kept.values()}) < 2:
        raise Problem("sentiment.problems.one_label")
    outcome = _learn(company_id, kept, new)
    if outcome.taken:
        with writing() as session:
            session.execute(delete(Lesson).filter_by(company_id=company_id))
            session.add_all(Lesson(**{name: getattr(one, name) for name in _FIELDS}) for one in kept.values())
    return outcome


def learn_from_corrections(company_id: str) -> bool:
    """Train again once enough corrections have been made or removed since the last time. True if anything changed."""
    count, stored = len(corrections.listed(company_id)), progress(company_id)
    rows, tried = (stored.rows, stored.corrections_tried) if stored else (0, 0)
    if abs(count - tried) < max(rows // 20, 5) or not (rows or count >= FEWEST_ROWS):
        return False
    if rows - tried + count < FEWEST_ROWS:
        forget(company_id)
        return True
    return _learn(company_id, _stored(company_id), {}).taken or bool(stored and stored.weights)


def progress(company_id: str) -> StoredAdapter | None:
    with reading() as session:
        return session.get(StoredAdapter, company_id)


def forget(company_id: str) -> None:
    with writing() as session:
        session.execute(delete(Lesson).filter_by(company_id=company_id))
        session.execute(delete(StoredAdapter).filter_by(company_id=company_id))
    wipe_deleted()


def _learn(company_id: str, taught: dict[str, Lesson], new: Mapping[str, Lesson]) -> LessonOutcome:
    made = corrections.listed(company_id)
    corrected = {Message(one.text): one.sentiment for one in made[:500] if not (one.urgent or one.ignored)}
    lessons = list((taught | _lessons(company_id, corrected)).values())
    if len(lessons) < FEWEST_ROWS:
        return LessonOutcome(len(lessons), 0, 0, taken=False)
    samples = [Sample(lesson.text, lesson.chances, unpack(lesson.vector)[0]) for lesson in lessons]
    labels: Labels = np.array([SENTIMENTS.index(lesson.sentiment) for lesson in lessons])
    learnt, guesses = adapter.train(samples, labels, _requests(detect(" ".join(one.text[:40] for one in lessons[:50]))))
    shipped: Labels = np.array([np.argmax(sample.chances) for sample in samples])
    shipped_score, score = macro_f1(labels, shipped), macro_f1(labels, guesses)
    taken = score > shipped_score and _beats_chance(labels, guesses)

    is_new = np.array([lesson.digest in new for lesson in lessons])
    if new and (current := progress(company_id)) and current.weights and not is_new.all():
        # It must do no worse than what is in force: on the earlier rows, and on its own, which that never saw.
        in_force = Adapter.from_bytes(current.weights)
        before = np.array([in_force.log_odds(one).argmax() for one in samples])
        taken &= macro_f1(labels[~is_new], guesses[~is_new]) >= current.score - _NOISE
        taken &= macro_f1(labels[is_new], guesses[is_new]) >= macro_f1(labels[is_new], before[is_new]) - _NOISE
        outcome = LessonOutcome(len(lessons), current.score, score, taken)
    else:
        outcome = LessonOutcome(len(lessons), shipped_score, score, taken)
    if taken or not new:
        stored = StoredAdapter(company_id=company_id, rows=len(lessons), corrections_tried=len(made))
        stored.shipped_score, stored.score = shipped_score, score if taken else shipped_score
        stored.weights = learnt.to_bytes() if taken else None
        with writing() as session:
            session.merge(stored)
    return outcome


@cache
def _requests(language: str) -> list[Sample]:
    """Some of our own questions and requests, spread over the topics."""
    neutral = [Message(one.text) for one in examples.written(language) if one.label == "neutral"]
    messages = neutral[:: len(neutral) // _REQUESTS]
    readings = zip(messages, classify(messages, language), strict=True)
    return [Sample(one.text, read.chances, unpack(read.vectors)[WHOLE]) for one, read in readings if read.chances]


def _beats_chance(labels: Labels, guesses: Labels) -> bool:
    """With labels that have nothing to do with the words, mere guessing can beat the shipped classifier."""
    return macro_f1(labels, guesses) > 1 / len(np.unique(labels)) + 0.12


def _lessons(company_id: str, labels: Mapping[Message, str]) -> dict[str, Lesson]:
    lessons = {}
    for (message, label), read in zip(labels.items(), classify(list(labels), DEFAULT_LANGUAGE), strict=True):
        if read.chances:
            key = corrections.digest(message.words)
            seen = {"chances": list(read.chances), "vector": packed_at(read.vectors, WHOLE), "taught_at": now()}
            lessons[key] = Lesson(company_id=company_id, digest=key, text=message.words, sentiment=label, **seen)
    return lessons


def _stored(company_id: str) -> dict[str, Lesson]:
    """Oldest first."""
    with reading() as session:
        query = select(Lesson).filter_by(company_id=company_id).order_by(Lesson.taught_at, Lesson.digest)
        return {lesson.digest: lesson for lesson in session.scalars(query)}
