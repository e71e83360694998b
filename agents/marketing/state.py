"""What flows through the graph. A run ends in a version of an email, which is kept, and can start the next run."""

from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from pydantic import BaseModel, Field

from agents.core.locales import Phrase, Problem
from agents.core.steps import Engine
from agents.core.sums import HOW_TO_SHOW
from agents.marketing.check.claims import Claim

Tone = Literal["friendly", "warm", "formal"]
Purpose = Literal["introduce", "offer", "notice", "reminder", "review", "welcome", "winback"]
Section = Literal["details", "about", "offer", "products", "points", "story", "payment", "hours"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)
MAX_TOPIC, MAX_DETAILS, MAX_BODY = 500, 2000, 20_000  # characters


@dataclass(frozen=True)
class Brief:
    topic: str
    recipient: str = ""
    details: str = ""  # facts from the user: a new discount, a date
    language: str = ""  # a code or a name; by default that of the sources
    purpose: Purpose | None = None  # by default guessed from the topic
    plain: bool = False  # a personal note, with no design and no footer
    changes: tuple[str, ...] = ()  # asked for since, in the user's own words, which may state facts too

    def __post_init__(self) -> None:
        if not self.topic.strip():
            raise Problem("marketing.problems.no_topic")
        limits = (self.topic, MAX_TOPIC), (self.recipient, MAX_TOPIC), (self.details, MAX_DETAILS), (self.language, 40)
        for text, limit in limits:
            if len(text) > limit:
                raise Problem("marketing.problems.too_long", limit=limit)


class Selection(BaseModel, frozen=True):
    """What research chose, as ids of the profile's records. The user may change it."""

    purpose: Purpose
    chosen: tuple[str, ...] = ()
    others: tuple[str, ...] = ()  # the nearest of the rest
    covered: bool = True  # whether there is enough to write from
    notices: tuple[Phrase, ...] = ()


class Strategy(BaseModel):
    key_message: str = Field(description="One sentence")
    tone: Tone
    structure: list[Section] = Field(description="The sections, in order")


class Draft(BaseModel):
    subject: str = Field(min_length=1)
    preview: str = Field(default="", description="The line that an inbox shows after the subject")
    body: str = Field(min_length=1, description="From the opening to the call to action")
    cites: list[str] = Field(default=[], description="The ids of all that the body draws on")
    sums: list[str] = Field(default=[], description=HOW_TO_SHOW)
    alternatives: list[str] = Field(default=[], description="Two other subjects")
    language: str = Field(default="", description="The ISO code of the email's language")
    greeting: str = Field(
        default="", description='Only in another language than en, vi or zh, as are the next two: "Hola {name},"'
    )
    sign_off: str = ""
    opt_out: str = Field(default="", description="Says that a reply takes the reader off the list")


class Manner(BaseModel, frozen=True):
    """How this email is to sound."""

    tone: Tone
    brevity: int = 0  # each step leaves more out
    greeting: str = ""  # with {whom} for the name; taught, or as the user edited it
    sign_off: str = ""
    address: str = ""
    bullet: str = "•"  # empty for a sender who writes no lists
    emoji: bool = False
    words: int = 150


class Card(BaseModel, frozen=True):
    name: str
    picture: str = ""
    link: str = ""


class Design(BaseModel, frozen=True):
    """What turns an email's text into a designed one."""

    company: str = ""
    logo: str = ""
    colour: str = ""
    site: str = ""
    cards: tuple[Card, ...] = ()
    highlights: tuple[str, ...] = ()  # paragraphs to set in a box


class Email(BaseModel, frozen=True):
    subject: str
    alternatives: tuple[str, ...] = ()
    preview: str = ""
    greeting: str = ""
    body: str
    closing: str = ""  # the sign-off and the signature
    footer: str = ""  # the company's address, and the way to opt out
    language: str
    address: str = ""  # the word for "you"
    plain: bool = False
    design: Design = Design()

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.greeting, self.body, self.closing, "" if self.plain else self.footer)))


class Version(BaseModel, frozen=True):
    """One finished state of a draft. It holds the ids of its sources, and none of their text."""

    draft: str
    number: int = 0
    change: str = ""  # how it came of the one before
    brief: Brief
    selection: Selection
    strategy: Strategy
    manner: Manner
    email: Email
    writer: Engine
    parts: dict[str, str] = {}  # built-in's paragraphs, by name, as they stand in the email
    edits: dict[str, str] = {}  # the user's text for some of them, and for the subject and the like
    own: frozenset[str] = frozenset()  # the user's sentences, which are flagged but never cut
    cites: tuple[str, ...] = ()
    sums: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    cut: tuple[Claim, ...] = ()
    notices: tuple[Phrase, ...] = ()
    basis: dict[str, str] = {}  # a digest of each fact that it rests on, by id


class State(TypedDict, total=False):
    brief: Brief
    earlier: Version  # the version to change
    request: str  # for a revision: shorter, warmer, formal, or the user's own words
    edited: Email  # the user's edit, to be checked
    ticked: tuple[str, ...]  # the records that the user chose, in place of research
    change: str
    selection: Selection
    suggestions: list[str]  # topics that the profile does cover
    strategy: Strategy
    manner: Manner
    version: Version
    repaired: bool
