"""Saves a correction or a lesson, and applies it to the stored messages. No model is called."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import func, select

from agents.core.database import reading
from agents.core.encoder import DIMENSIONS
from agents.core.locales import DEFAULT_LANGUAGE
from agents.sentiment import listing, store
from agents.sentiment.classifier.readings import classify
from agents.sentiment.classifier.vectors import WHOLE, unpack
from agents.sentiment.learning import corrections, lessons
from agents.sentiment.learning.adjustments import ALIKE, Adjustments
from agents.sentiment.learning.lessons import LessonOutcome
from agents.sentiment.schema import MessageContent, StoredMessage
from agents.sentiment.state import Message, Sentiment, Topic


def correct(
    company_id: str, text: str, sentiment: Sentiment, topic: Topic, *, urgent: bool, ignored: bool = False
) -> int:
    """Returns how many stored messages have changed route."""
    corrections.save(company_id, text, sentiment, topic, urgent=urgent, ignored=ignored)
    return _after_correction(company_id, text)


def remove_correction(company_id: str, text: str) -> None:
    corrections.remove(company_id, text)
    _after_correction(company_id, text)


def teach(company_id: str, labels: Mapping[Message, Sentiment]) -> tuple[LessonOutcome, int]:
    outcome = lessons.teach(company_id, labels)
    return outcome, _sort_again(company_id) if outcome.taken else 0


def forget_lessons(company_id: str) -> None:
    lessons.forget(company_id)
    _sort_again(company_id)


def _after_correction(company_id: str, text: str) -> int:
    return _sort_again(company_id, None if lessons.learn_from_corrections(company_id) else _near(company_id, text))


def _near(company_id: str, text: str) -> list[int]:
    """The messages that one correction can reach: those like it, and those with no words to compare."""
    [read] = classify([Message(text)], DEFAULT_LANGUAGE)
    query = select(StoredMessage.id, func.substr(MessageContent.vectors, 1, DIMENSIONS)).join(MessageContent)
    with reading() as session:
        rows = session.connection().execute(query.where(StoredMessage.company_id == company_id)).all()
    worded = [(number, vector) for number, vector in rows if vector]
    if not (read.vectors and worded):
        return [number for number, vector in rows if not vector]
    nearness = unpack(b"".join(vector for _, vector in worded)) @ unpack(read.vectors)[WHOLE]
    return [worded[at][0] for at in np.flatnonzero(nearness >= ALIKE - 0.1)]


def _sort_again(company_id: str, numbers: Sequence[int] | None = None) -> int:
    adjustments, changed = Adjustments(company_id), 0
    for batch in listing.in_batches(company_id, numbers):
        readings = {}
        for entry in batch:
            if entry.first_reading and entry.reading:
                settled = adjustments.applied(entry.message, entry.first_reading)
                if settled != entry.reading:
                    readings[entry.id] = entry.first_reading, settled
                    changed += settled.leaning != entry.reading.leaning
        store.save_readings(company_id, readings)
    return changed
