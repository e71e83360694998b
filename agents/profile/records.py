"""The typed records of a company's profile."""

from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal
from functools import cached_property
from hashlib import sha1
from typing import Any, Literal, Self

from pydantic import BaseModel

from agents.core.locales import Phrase
from agents.core.prices import Price
from agents.core.text import fold, words_of

Status = Literal["found", "confirmed", "edited", "hidden"]
Author = Literal["builtin", "connected", "owner"]
Hours = dict[int, tuple[tuple[time, time], ...]]  # by weekday from Monday as 0; a closed day has no spans


class Source(BaseModel, frozen=True):
    """Where a record was found. It is empty for a record that the owner typed in."""

    document: str = ""
    page: int | None = None
    url: str = ""
    quote: str = ""
    passage: int = 0

    @property
    def label(self) -> str:
        return self.url.partition("://")[2] or self.document


class Business(BaseModel, frozen=True):
    name: str = ""
    summary: str = ""  # one line on what it does
    phones: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    hours: Hours = {}  # a weekday that the sources do not speak of is missing
    site: str = ""
    booking_link: str = ""
    logo: str = ""  # a web address
    colour: str = ""  # as #rrggbb
    currency: str = ""
    sources: dict[str, Source] = {}  # by field
    edited: frozenset[str] = frozenset()  # the fields that the owner has set


class Record(BaseModel, frozen=True):
    id: str = ""  # given by the store, and the same after a new reading
    source: Source = Source()
    status: Status = "found"
    author: Author = "builtin"


class Option(BaseModel, frozen=True):
    name: str
    extra: Decimal = Decimal(0)


class OptionGroup(BaseModel, frozen=True):
    name: str
    choose: Literal["one", "any", "required"] = "any"
    options: tuple[Option, ...] = ()


class Product(Record, frozen=True):
    """A thing or a service on sale. Each size, plan or length is a record of its own, under the same name."""

    name: str
    variant: str = ""
    category: str = ""
    description: str = ""
    price: Price | None = None
    link: str = ""
    picture: str = ""  # a web address
    available: bool = True
    option_groups: tuple[OptionGroup, ...] = ()
    unsure: bool = False  # its figure could not be read with certainty

    @property
    def title(self) -> str:
        return f"{self.name} ({self.variant})" if self.variant else self.name


class Offer(Record, frozen=True):
    terms: str
    code: str = ""
    first_day: date | None = None
    last_day: date | None = None
    products: tuple[str, ...] = ()  # their names; none if it names none


class Answer(Record, frozen=True):
    """A question and its answer. A saved reply is one too."""

    question: str
    text: str


class Point(Record, frozen=True):
    """A selling point or a story, worded so that it can be quoted alone."""

    text: str
    kind: Literal["strength", "story", "payment", "service"] = "strength"
    products: tuple[str, ...] = ()  # the names of those that it is about; none if it is about the business


class Choice(BaseModel, frozen=True):
    label: Phrase
    value: str


class Doubt(BaseModel, frozen=True):
    """A question to the owner. The figure in doubt is kept back until one of its choices is taken."""

    id: str
    kind: Literal["two_prices", "unsure_price", "currency", "column", "date", "note"]
    question: Phrase
    choices: tuple[Choice, ...]
    sources: tuple[Source, ...] = ()


AnyRecord = Product | Offer | Answer | Point
KINDS: dict[str, type[AnyRecord]] = {"product": Product, "offer": Offer, "answer": Answer, "point": Point}


class Findings(BaseModel, frozen=True):
    """What one source says, before it is merged with the others."""

    business: Business = Business()
    products: tuple[Product, ...] = ()
    offers: tuple[Offer, ...] = ()
    answers: tuple[Answer, ...] = ()
    points: tuple[Point, ...] = ()

    @classmethod
    def of(cls, records: Sequence[AnyRecord]) -> Self:
        by_kind = {f"{name}s": [one for one in records if isinstance(one, kind)] for name, kind in KINDS.items()}
        return cls.model_validate(by_kind)


class Profile(BaseModel, frozen=True):
    """What agents may tell customers today."""

    company_id: str
    revision: str  # changes whenever anything in the profile does
    language: str  # that of most of the sources
    business: Business
    products: tuple[Product, ...] = ()  # in the sources' order; one whose price is in doubt has none
    offers: tuple[Offer, ...] = ()
    answers: tuple[Answer, ...] = ()
    points: tuple[Point, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    withheld: tuple[AnyRecord, ...] = ()  # hidden, unavailable or expired; shown only to the owner

    @property
    def records(self) -> tuple[AnyRecord, ...]:
        return *self.products, *self.offers, *self.answers, *self.points

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Indexes and the like, for `store.derived`."""
        return {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Profile) and (self.company_id, self.revision) == (other.company_id, other.revision)

    def __hash__(self) -> int:
        return hash((self.company_id, self.revision))


def record_id(kind: str, *parts: str) -> str:
    """A hash that ignores case and punctuation, and is short enough for a model to cite."""
    plain = "\n".join(" ".join(words_of(fold(part.replace("+", " plus ")))) for part in parts if part)
    return kind[0] + sha1(plain.encode(), usedforsecurity=False).hexdigest()[:10]


def with_id(record: AnyRecord) -> AnyRecord:
    match record:
        case Product():
            found = record_id("product", record.name, record.variant)
        case Offer():
            found = record_id("offer", record.terms)
        case Answer():
            found = record_id("answer", record.question)
        case Point():
            found = record_id("selling point", record.text)
    return record.model_copy(update={"id": found})
