"""A company's saved signature and style."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy.orm import Session

from agents.core import companies
from agents.core.database import reading, wipe_deleted, writing
from agents.core.locales import Problem
from agents.core.schema import Company
from agents.marketing.schema import Sender
from agents.marketing.style import Style

MAX_SIGNATURE = 600
MAX_LIKED, MAX_LIKED_LENGTH = 5, 4000


class SenderVoice(NamedTuple):
    signature: str
    style: Style | None
    liked: Sequence[str] = ()  # emails for a model to take its voice from


def voice_of(company_id: str) -> SenderVoice:
    def fill(session: Session, language: str) -> None:
        signature = (companies.sample_folder(language) / "signature.txt").read_text(encoding="utf-8")
        session.add(Sender(company_id=company_id, signature=signature.strip()))

    companies.seed_once(company_id, "marketing", fill)
    with reading() as session:
        saved = session.get(Sender, company_id)
    if saved is None:
        return SenderVoice("", None)
    return SenderVoice(saved.signature, Style(**saved.style) if saved.style else None, saved.liked or ())


def save_signature(company_id: str, signature: str) -> None:
    lines = ("".join(filter(str.isprintable, line)).strip() for line in signature.splitlines())
    if len(signature := "\n".join(lines).strip()) > MAX_SIGNATURE:
        raise Problem("marketing.problems.too_long", limit=MAX_SIGNATURE)
    if blank := re.search(r"\[[^\]]+\]|\{[^}]+\}", signature):
        raise Problem("marketing.check.placeholder", text=blank[0])
    _save(company_id, signature=signature)


def save_style(company_id: str, style: Style | None, liked: Sequence[str] = ()) -> None:
    kept = [text.replace("\0", "").strip()[:MAX_LIKED_LENGTH] for text in liked if text.strip()][:MAX_LIKED]
    _save(company_id, style=style and style.model_dump(), liked=kept)
    wipe_deleted()


def _save(company_id: str, **columns: object) -> None:
    voice_of(company_id)
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True) is None:
            raise Problem("core.companies.gone")
        session.merge(Sender(company_id=company_id, **columns))
