"""What the router knows of a message, from first reading to reply."""

import operator
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict, get_args

Sentiment = Literal["positive", "neutral", "negative"]
Topic = Literal["delivery", "product", "price", "billing", "service", "other"]
Emergency = Literal["safety", "money", "legal", "privacy", "outage"]
Route = Literal["escalate", "review", "apologise", "answer", "thank"]  # most pressing first
# `fallback` is the built-in engine standing in for a model, and `user` is a correction.
Reader = Literal["builtin", "connected", "fallback", "user"]

SENTIMENTS: tuple[Sentiment, ...] = get_args(Sentiment)
TOPICS: tuple[Topic, ...] = get_args(Topic)
EMERGENCIES: tuple[Emergency, ...] = get_args(Emergency)
ROUTES: tuple[Route, ...] = get_args(Route)
DEFAULT_THRESHOLD = 0.6
_ROUTE_OF: dict[Sentiment, Route] = {"positive": "thank", "neutral": "answer", "negative": "apologise"}


@dataclass(frozen=True, slots=True)
class Source:
    """A passage of the company's documents."""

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
    asks: bool = False
    sources: tuple[Source, ...] = ()  # that answer its questions
    draft: str = ""  # a model's, once checked

    @property
    def quoted(self) -> tuple[Source, ...]:
        """The sources that its reply may use. A price list is no answer to a complaint."""
        return self.sources if self.emergency == "none" and self.sentiment != "negative" else ()

    def route(self, threshold: float) -> Route:
        """No threshold holds back an urgent message."""
        if self.emergency != "none":
            return "escalate"
        return "review" if self.confidence < threshold or not self.evidence else _ROUTE_OF[self.sentiment]


@dataclass(frozen=True, slots=True)
class Triaged:
    reading: Reading
    route: Route
    reply: str


@dataclass(frozen=True)
class Inbox:
    """A spreadsheet, and which of its columns holds the messages."""

    name: str
    header: list[str]
    rows: list[list[str]]
    column: int

    @property
    def messages(self) -> list[str]:
        return [row[self.column] for row in self.rows]


class State(TypedDict, total=False):
    """Each mapping is by message, so that one that is repeated is read once."""

    messages: list[str]
    threshold: float
    keep: Inbox  # stored with its results, to outlive the browser session
    readings: dict[str, Reading]  # any that are given are not read again
    routed: dict[Route, dict[str, Reading]]  # with the user's corrections
    stamp: str  # of those corrections
    results: Annotated[dict[str, Triaged], operator.or_]
