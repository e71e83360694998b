"""What the router knows of a message, from first reading to reply."""

import operator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal, TypedDict, get_args

from agents.core.language import language_name
from agents.core.locales import Phrase, phrase
from agents.sentiment.mail.new_words import NewWords, is_reply_subject, new_words

Sentiment = Literal["positive", "neutral", "negative"]
Topic = Literal["delivery", "product", "price", "billing", "service", "other"]
Emergency = Literal["safety", "money", "legal", "privacy", "outage", "help"]
Junk = Literal["automatic", "spam", "empty"]
Route = Literal["escalate", "review", "apologise", "answer", "thank", "ignore"]  # most pressing first
# `fallback` is the built-in engine standing in for a model, and `user` is a correction.
Reader = Literal["builtin", "connected", "fallback", "user"]
# Why a person should look, whatever the confidence.
Doubt = Literal["language", "junk", "customer", "emergency", "no_words"]
# What the owner is told about a reading or its draft.
Flag = Literal["draft_refused", "customers_figure", "unsourced_figure", "call_for_help", "like_correction"]

SENTIMENTS: tuple[Sentiment, ...] = get_args(Sentiment)
TOPICS: tuple[Topic, ...] = get_args(Topic)
EMERGENCIES: tuple[Emergency, ...] = get_args(Emergency)
ROUTES: tuple[Route, ...] = get_args(Route)
# What praise or a complaint is about, finely enough for a reply to speak of it in any trade.
ASPECTS_OF: dict[Topic, tuple[str, ...]] = {
    "delivery": ("delivery", "mixup", "packaging"),
    "product": ("food", "quality", "description", "software"),
    "price": ("price",),
    "billing": ("billing",),
    "service": ("work", "staff", "wait", "contact", "booking", "premises"),
    "other": ("general",),
}
ASPECTS = tuple(aspect for aspects in ASPECTS_OF.values() for aspect in aspects)
DEFAULT_THRESHOLD = 0.6
ROUTE_OF: dict[Sentiment, Route] = {"positive": "thank", "neutral": "answer", "negative": "apologise"}


@dataclass(frozen=True)
class Message:
    text: str  # as it arrived
    subject: str = ""
    sender: str = ""
    stars: float | None = None  # from 1 to 5
    automatic: bool = False  # its mail headers say that it is an auto-reply or a bounce
    attached: bool = False

    @cached_property
    def body(self) -> NewWords:
        return new_words(self.text)

    @cached_property
    def words(self) -> str:
        """The subject and the new words. The subject of a reply is left out, as someone else wrote it."""
        subject = "" if is_reply_subject(self.subject) or self.subject in self.body.text else self.subject
        return f"{subject}\n\n{self.body.text}".strip()


@dataclass(frozen=True, slots=True)
class Citation:
    """Where in the company's material a reply comes from. What the owner typed in has no document."""

    document: str
    page: int | None
    text: str


@dataclass(frozen=True, slots=True)
class Reading:
    sentiment: Sentiment
    confidence: float
    topic: Topic
    emergency: Emergency | Literal["none", "other"]  # `other` when the user says that it is urgent
    language: str
    evidence: str  # the part of the message that decided it
    read_by: Reader
    junk: Junk | None = None
    doubt: Doubt | None = None
    flag: Flag | None = None
    aspect: str = ""  # empty when unsure
    chances: tuple[float, ...] = ()  # of each sentiment, by the shipped classifier from the words alone
    gist: str = ""  # its words without courtesies and footers; of a long message, the evidence
    questions: tuple[str, ...] = ()
    asks: bool = False  # it has a real question, not a rhetorical one such as "How good is this?"
    draft: str = ""  # a model's, once checked
    sources: tuple[Citation, ...] = ()  # of that draft
    vectors: bytes = field(default=b"", repr=False)  # packed: of the whole, of the evidence, and of each question

    @property
    def leaning(self) -> Route:
        """Its route, before the confidence threshold is applied."""
        if self.emergency != "none":
            return "escalate"
        if self.doubt:
            return "review"
        if self.junk:
            return "ignore"
        return "answer" if self.asks and self.sentiment == "positive" else ROUTE_OF[self.sentiment]

    def route(self, threshold: float) -> Route:
        return "review" if self.confidence < threshold and self.leaning in ROUTE_OF.values() else self.leaning

    def remarks(self, language: str) -> list[Phrase]:
        """Why it is ignored or in doubt, and anything else that the owner should know."""
        reason = self.doubt or self.junk if self.emergency == "none" else None
        name = language_name(self.language, language)
        return [phrase(f"sentiment.remarks.{key}", language=name) for key in (reason, self.flag) if key]


@dataclass(frozen=True, slots=True)
class Triaged:
    reading: Reading
    route: Route
    reply: str = ""
    sources: tuple[Citation, ...] = ()
    nearest: tuple[Citation, ...] = ()  # answers that the owner may insert

    @property
    def written_by(self) -> str:
        return "connected" if self.reading.draft else "builtin"


class State(TypedDict, total=False):
    """Each mapping is by message, so that one that is repeated is read once."""

    messages: list[Message]
    threshold: float
    stored: dict[Message, list[int]]  # the rows of the inbox that wait for each message's reading
    first_readings: dict[Message, Reading]  # as the engine gave them
    routed: dict[Route, dict[Message, Reading]]  # with the stars and what the company has taught
    results: Annotated[dict[Message, Triaged], operator.or_]
