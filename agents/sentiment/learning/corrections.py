"""The user's own labels, which from then on decide a message however it is cased, spaced or punctuated."""

import hashlib
import re
import unicodedata

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from agents.core.database import reading, wipe_deleted, writing
from agents.core.schema import Company
from agents.core.settings import now
from agents.core.text import fold
from agents.sentiment.mail.new_words import new_words
from agents.sentiment.schema import Correction
from agents.sentiment.state import Sentiment, Topic

_EMOTICON = re.compile(r"[:;=]['-]?([()/])(?!/)")


def digest(text: str) -> str:
    """Letters, accents, emoji and emoticons all count: "tốt" is not "không tốt", and ":)" is not ":("."""
    folded = fold(text).replace("\ufe0f", "")
    kept = "".join(c for c in folded if unicodedata.category(c)[0] not in "PZC" and c not in "~`^|")
    key = (kept or folded.replace(" ", "")) + "".join(_EMOTICON.findall(folded))
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def key_of(correction: Correction) -> str:
    """Not its stored digest, as those of version 0.2.0 are of a whole mail, and blind to emoticons."""
    return digest(new_words(correction.text).text)


def save(
    company_id: str, text: str, sentiment: Sentiment, topic: Topic, *, urgent: bool, ignored: bool = False
) -> None:
    labels = {"sentiment": sentiment, "topic": topic, "urgent": urgent, "ignored": ignored, "made_at": now()}
    with writing() as session:
        session.get(Company, company_id, with_for_update=True)  # two saves of one message take turns
        _delete(session, company_id, text)
        session.merge(Correction(company_id=company_id, digest=f"2:{digest(text)}", text=text, **labels))


def remove(company_id: str, text: str) -> None:
    with writing() as session:
        _delete(session, company_id, text)
    wipe_deleted()


def listed(company_id: str) -> list[Correction]:
    """Newest first."""
    with reading() as session:
        return list(
            session.scalars(select(Correction).filter_by(company_id=company_id).order_by(Correction.made_at.desc()))
        )


def _delete(session: Session, company_id: str, text: str) -> None:
    key = digest(new_words(text).text)
    same = [
        one.digest for one in session.scalars(select(Correction).filter_by(company_id=company_id)) if key_of(one) == key
    ]
    session.execute(delete(Correction).where(Correction.company_id == company_id, Correction.digest.in_(same)))
