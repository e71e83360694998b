"""The user's own labels, which from then on decide a message however it is cased, spaced or punctuated."""

import hashlib
import unicodedata
from dataclasses import replace
from typing import cast

from sqlalchemy import delete, select

from agents.core.database import reading, scrub, writing
from agents.core.schema import Company
from agents.core.settings import now
from agents.core.text import fold
from agents.sentiment.schema import Correction
from agents.sentiment.state import Reading, Sentiment, Topic


def digest(text: str) -> str:
    """Letters, accents and emoji all count: "tốt" is not "không tốt", however near their vectors are."""
    folded = fold(text).replace("\ufe0f", "")
    kept = "".join(c for c in folded if unicodedata.category(c)[0] not in "PZC" and c not in "~`^|")
    return hashlib.sha256((kept or folded.replace(" ", "")).encode(errors="replace")).hexdigest()


def save(company_id: str, text: str, sentiment: Sentiment, topic: Topic, *, urgent: bool) -> None:
    labels = {"sentiment": sentiment, "topic": topic, "urgent": urgent, "made_at": now()}
    with writing() as session:
        session.get(Company, company_id, with_for_update=True)  # two saves of one message take turns
        session.merge(Correction(company_id=company_id, digest=digest(text), text=text.replace("\0", ""), **labels))


def remove(company_id: str, text: str) -> None:
    with writing() as session:
        session.execute(delete(Correction).filter_by(company_id=company_id, digest=digest(text)))
    scrub()


def listed(company_id: str) -> list[Correction]:
    """Newest first."""
    with reading() as session:
        return list(
            session.scalars(select(Correction).filter_by(company_id=company_id).order_by(Correction.made_at.desc()))
        )


def stamp(company_id: str) -> str:
    """Changes whenever the corrections do, so that a page can tell that its results are out of date."""
    made = sorted((made.digest, made.sentiment, made.topic, made.urgent) for made in listed(company_id))
    return hashlib.sha256(repr(made).encode()).hexdigest()


def applied(company_id: str, readings: dict[str, Reading]) -> dict[str, Reading]:
    made = {correction.digest: correction for correction in listed(company_id)}
    if not made:
        return readings
    return {
        text: _corrected(text, read, correction) if (correction := made.get(digest(text))) else read
        for text, read in readings.items()
    }


def _corrected(text: str, read: Reading, correction: Correction) -> Reading:
    return replace(
        read,
        sentiment=cast(Sentiment, correction.sentiment),
        topic=cast(Topic, correction.topic),
        emergency="none" if not correction.urgent else "other" if read.emergency == "none" else read.emergency,
        confidence=1.0,
        evidence=read.evidence or text,
        read_by="user",
        draft="",  # it was written for other labels
    )
