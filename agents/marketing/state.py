"""What flows through the graph. A finished state is one version of an email, and the input of the next."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from pydantic import BaseModel, Field

from agents.core.locales import Phrase, Problem
from agents.core.steps import Engine
from agents.marketing.factcheck import Claim
from agents.marketing.facts import Fact, Role
from agents.marketing.products import Product

Tone = Literal["friendly", "warm", "formal"]
Purpose = Literal["product", "range", "invitation", "offer", "story", "news"]
Section = Literal["products", "points", "story", "offer"]
MAX_TOPIC, MAX_DETAILS, MAX_BODY = 500, 2000, 20_000  # characters


@dataclass(frozen=True)
class Brief:
    topic: str
    recipient: str = ""
    details: str = ""  # facts from the user: a new discount, a date
    language: str = ""  # by default that of the documents

    def __post_init__(self) -> None:
        if not self.topic.strip():
            raise Problem("marketing.problems.no_topic")
        for text, limit in (self.topic, MAX_TOPIC), (self.recipient, MAX_TOPIC), (self.details, MAX_DETAILS):
            if len(text) > limit:
                raise Problem("marketing.problems.too_long", limit=limit)


@dataclass(frozen=True)
class Findings:
    facts: list[Fact]  # the most important first; none if the documents do not cover the topic
    products: list[Product]
    purpose: Purpose
    language: str  # of the documents that were drawn on
    company: str
    notices: list[Phrase] = field(default_factory=list)

    def having(self, role: Role) -> list[Fact]:
        return [fact for fact in self.facts if fact.role == role]


def _at_most(count: int, description: str) -> Any:
    """Tells the server where a list must end, which a small model may not find. A longer one is still accepted."""
    return Field(description=description, json_schema_extra={"maxItems": count})


class Chosen(BaseModel):
    covered: bool = Field(description="Whether the facts are enough for an email on the topic")
    facts: list[int] = _at_most(30, "The ids of the facts to use, the most important first")


class Strategy(BaseModel):
    key_message: str = Field(description="One sentence")
    tone: Tone
    points: list[int] = _at_most(30, "The ids of the facts to make, the most important first")
    structure: list[Section] = _at_most(4, "The order of the email's sections")


class Draft(BaseModel):
    subject: str = Field(min_length=1)
    alternatives: list[str] = _at_most(2, "Two other subjects")
    preview: str = Field(description="The line that an inbox shows after the subject")
    body: str = Field(min_length=1, description="Plain text, without greeting, call to action or signature")
    call_to_action: str


@dataclass(frozen=True)
class Manner:
    """How this email is to sound."""

    tone: Tone
    brevity: int = 0  # each step leaves more out
    greeting: str = ""
    sign_off: str = ""
    address: str = ""
    bullet: str = "•"  # empty for a sender who writes no lists
    emoji: bool = False
    words: int = 150


@dataclass(frozen=True)
class Email:
    subject: str
    alternatives: tuple[str, ...]
    preview: str
    greeting: str
    body: str  # ends with the call to action
    closing: str  # the sign-off and the signature
    language: str
    address: str  # the word for "you"

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.greeting, self.body, self.closing)))


class State(TypedDict, total=False):
    brief: Brief
    request: str  # for a revision: shorter, warmer, formal, or the user's own words
    edited: Email | None  # the user's edit, to be checked
    findings: Findings
    suggestions: list[str]  # topics that the documents do cover
    strategy: Strategy
    manner: Manner
    email: Email
    writer: Engine
    own: frozenset[str]  # the user's sentences, which are flagged but never cut
    claims: list[Claim]
    rounds: int  # times sent back
    cut: list[Claim]
    notices: list[Phrase]
