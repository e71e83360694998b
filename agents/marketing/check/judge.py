"""The language step that judges what sentences say apart from their figures."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from agents.core.steps import LanguageStep
from agents.marketing import prompts
from agents.marketing.check.evidence import Evidence
from agents.marketing.check.meaning import CheckedStatement, Meaning
from agents.profile.briefing import today_in_words


@dataclass(frozen=True)
class JudgeInput:
    statements: list[CheckedStatement]
    evidence: Evidence
    briefing: str = ""  # what a model is shown of the business
    topic: str = ""
    email: str = ""  # the whole text, as a sentence may lean on one that needs no ruling


class Ruling(BaseModel):
    sentence: int
    verdict: Literal["supported", "unfounded", "contradicted", "harmless"]
    sources: list[str] = Field(default=[], description="ids")
    words: str = Field(default="", description="The words at fault")


class Judgement(BaseModel):
    rulings: list[Ruling]


def _by_rules(given: JudgeInput) -> Judgement:
    rulings = (_ruling(number, Meaning(one, given.evidence)) for number, one in enumerate(given.statements, 1))
    return Judgement(rulings=list(filter(None, rulings)))


def _ruling(number: int, meaning: Meaning) -> Ruling | None:
    statement = meaning.statement
    if denied := meaning.denied_figure():
        return Ruling(
            sentence=number, verdict="contradicted", words=denied, sources=[one.id for one in statement.facts]
        )
    if words := meaning.unmade_promise() or meaning.unknown_attribute():
        return Ruling(sentence=number, verdict="unfounded", words=words)
    if statement.facts:
        return None
    if close := meaning.closest():
        return Ruling(
            sentence=number, verdict="contradicted" if meaning.contradicts(close) else "supported", sources=[close.id]
        )
    return Ruling(sentence=number, verdict="harmless") if meaning.is_harmless() else None


def _material(given: JudgeInput) -> dict[str, object]:
    typed = {fact.id: fact.text for fact in given.evidence.typed}
    numbered = {number: statement.text for number, statement in enumerate(given.statements, 1)}
    sender = {"topic": given.topic, **typed}
    return {"today": today_in_words(), "from_the_sender": sender, "email": given.email, "sentences": numbered}


JUDGE = LanguageStep[JudgeInput, Judgement](
    prompts.JUDGE, Judgement, _material, _by_rules, background=lambda given: given.briefing
)
