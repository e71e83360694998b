"""A company's saved signature and style, and the name that it goes by."""

import re
from collections import Counter
from typing import NamedTuple

from sqlalchemy.orm import Session

from agents.core import companies
from agents.core.database import reading, writing
from agents.core.lexicon import lower
from agents.core.locales import Problem
from agents.core.schema import Company
from agents.core.text import unaccent
from agents.marketing.schema import Sender
from agents.marketing.sources import Sources
from agents.marketing.style import Style
from agents.marketing.words import WORDS

MAX_SIGNATURE = 600
_TITLE_PARTS = re.compile(rf"[:：|,，]| [-–] | ?\d+|{WORDS.source('generic')}$")


class Voice(NamedTuple):
    signature: str
    style: Style | None


def voice_of(company_id: str) -> Voice:
    def fill(session: Session, language: str) -> None:
        signature = (companies.sample_folder(language) / "signature.txt").read_text(encoding="utf-8")
        session.add(Sender(company_id=company_id, signature=signature.strip()))

    companies.seed_once(company_id, "marketing", fill)
    with reading() as session:
        saved = session.get(Sender, company_id)
    return Voice(saved.signature, Style(**saved.style) if saved.style else None) if saved else Voice("", None)


def save_signature(company_id: str, signature: str) -> None:
    lines = ("".join(filter(str.isprintable, line)).strip() for line in signature.splitlines())
    if len(signature := "\n".join(lines).strip()) > MAX_SIGNATURE:
        raise Problem("marketing.problems.too_long", limit=MAX_SIGNATURE)
    if blank := re.search(r"\[[^\]]+\]|\{[^}]+\}", signature):
        raise Problem("marketing.check.placeholder", text=blank[0])
    _save(company_id, signature=signature)


def save_style(company_id: str, style: Style | None) -> None:
    _save(company_id, style=style and style.model_dump())


def trading_name(company_id: str, sources: Sources) -> str:
    """The company's name. One typed for a command line ("dom-dom-so") is looked up in the documents' titles."""
    name = companies.get(company_id).name
    if not re.fullmatch(r"[a-z0-9 _-]+", name):
        return name
    titles = list({f.passage.document: f.text for f in reversed(sources.facts) if not f.from_user}.values())
    spelled = re.compile(r"\b" + r"\W*(?:& \w+ )?".join(re.split(r"[ _-]+", name)) + r"\b")
    for text in [*titles, *(fact.text for fact in sources.facts[:500] if fact.role != "contact")]:
        if found := spelled.search(unaccent(lower(text))):
            return spelling.title() if (spelling := text[found.start() : found.end()]).isupper() else spelling
    # A name in another script is the part of a title that the documents repeat most.
    parts = [part.strip() for title in titles[:30] for part in _TITLE_PARTS.split(title)]
    repeats = Counter(part for part in parts for fact in sources.facts[:500] if len(part) > 2 and part in fact.text)
    common, count = next(iter(repeats.most_common(1)), ("", 0))
    is_name = count > 1 or WORDS.has("business", common) or any(title.startswith(f"{common}：") for title in titles)
    return common if is_name and not common.isascii() else re.sub("[_-]", " ", name).title()


def _save(company_id: str, **columns: object) -> None:
    voice_of(company_id)
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True) is None:
            raise Problem("core.companies.gone")
        session.merge(Sender(company_id=company_id, **columns))
