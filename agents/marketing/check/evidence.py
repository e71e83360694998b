"""What an email may draw on: the profile's records, the company's own sentences, and what the user typed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha1
from typing import Literal, NamedTuple

from agents.core.lexicon import lower
from agents.core.locales import LANGUAGES
from agents.core.prices import format_price, prices_in
from agents.core.text import sentences, words_of
from agents.library.figures import Figure, figures_in
from agents.marketing.content_words import all_words, distinctive_words
from agents.profile import store
from agents.profile.briefing import briefing
from agents.profile.names import ProductNames
from agents.profile.records import Offer, Point, Product, Profile, Source, record_id
from agents.profile.statements import Statements
from agents.profile.wording import hours_text

DETAILS, SIGNATURE, ASIDES = "details", "signature", "asides"  # the ids of the user's own facts
_MOST_DESCRIBED = 12  # a word that more products have describes none of them
SUMMARY = "summary"  # and of the line on what the company does


class NameSpan(NamedTuple):
    name: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Fact:
    id: str
    kind: Literal["product", "offer", "statement", "business", "user"]
    text: str
    source: Source = field(default_factory=Source)
    products: tuple[str, ...] = ()  # the names of those that it is about
    heading: str = ""

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return all_words(self.text) | all_words(self.heading)

    @cached_property
    def distinctive(self) -> frozenset[str]:
        return distinctive_words(self.text) | distinctive_words(self.heading)

    @property
    def digest(self) -> str:
        return sha1(self.text.encode(), usedforsecurity=False).hexdigest()[:12]

    def says(self, sentence: str) -> bool:
        """Whether the sentence is one of its own, word for word."""
        return wording_of(sentence) in self._sentences

    @cached_property
    def _sentences(self) -> set[tuple[str, ...]]:
        return {wording_of(piece) for sentence in sentences(self.text) for piece in (sentence, *sentence.split("; "))}


class ProfileIndex:
    """The profile's records as facts, with their indexes. Each index is built when first needed."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.families: dict[str, list[Product]] = {}
        for product in profile.products:
            self.families.setdefault(product.name, []).append(product)
        self.names = ProductNames(self.families)
        self.records = {record.id: record for record in profile.records}
        self._facts: dict[str, Fact] = {}

    def product_fact(self, product: Product) -> Fact:
        if product.id not in self._facts:
            price = format_price(product.price, self.profile.language) if product.price else ""
            options = (
                f"{option.name} +{option.extra}" if option.extra else option.name
                for group in product.option_groups
                for option in group.options
            )
            lines = " – ".join(filter(None, (product.title, price))), product.description, ", ".join(options)
            text = "\n".join(filter(None, (*lines, product.link or product.source.url)))
            fact = Fact(product.id, "product", text, product.source, (product.name,), product.category)
            self._facts[product.id] = fact
        return self._facts[product.id]

    def quote_fact(self, product: Product) -> Fact:
        """What else a product's source says of it. Prices are blanked out, as the record has the current one."""
        if (key := f"quote {product.id}") not in self._facts:
            text = product.source.quote
            for _, start, end in reversed(prices_in(text)):
                text = f"{text[:start]}…{text[end:]}"
            self._facts[key] = Fact(product.id, "statement", text, product.source, (product.name,))
        return self._facts[key]

    @cached_property
    def recorded(self) -> list[Fact]:
        """The facts of every record that is not a product."""
        profile = self.profile
        return [
            *(_offer_fact(offer) for offer in profile.offers),
            *(_point_fact(point) for point in profile.points),
            *(Fact(one.id, "statement", one.text, one.source, heading=one.question) for one in profile.answers),
            *self._business_facts(),
        ]

    @cached_property
    def statements(self) -> list[Fact]:
        """The company's other sentences."""
        known = {fact.text for fact in self.recorded}
        return [
            Fact(
                record_id("text", one.text),
                "statement",
                one.text,
                one.source,
                self._about(one.text, one.heading),
                one.heading,
            )
            for one in store.derived(self.profile, Statements).all
            if one.text not in known
        ]

    @cached_property
    def by_word(self) -> dict[str, list[str]]:
        """The products whose name or description has each word."""
        index: dict[str, list[str]] = {}
        for name, family in self.families.items():
            for word in distinctive_words(f"{name} | {family[0].description[:300]}"):
                index.setdefault(word, []).append(name)
        return index

    def having(self, words: set[str], *, quoted: bool = False) -> list[str]:
        """The products whose name and category have all the words; with `quoted`, their source's text counts too."""
        return [
            name
            for name, (first, *_) in self.families.items()
            if words <= all_words(name) | all_words(first.category) | all_words(first.source.quote * quoted)
        ]

    def _about(self, text: str, heading: str) -> tuple[str, ...]:
        """A short line, such as a feature, is about the product in the heading above it."""
        return self.names.found_in(text) or self.names.found_in(heading * (len(words_of(text)) < 8))

    def _business_facts(self) -> list[Fact]:
        business = self.profile.business
        hours = (hours_text(business.hours, language) for language in (self.profile.language, *LANGUAGES))
        fields = {
            "summary": [business.summary],
            "phones": business.phones,
            "emails": business.emails,
            "addresses": business.addresses,
            "hours": [re.sub("[;；] ?", "\n", text) for text in dict.fromkeys(hours)],
            "site": [business.site],
            "booking_link": [business.booking_link],
        }
        return [
            Fact(name, "business", text, business.sources.get(name, Source()))
            for name, values in fields.items()
            if (text := "\n".join(values).strip())
        ]


class Evidence:
    def __init__(self, profile: Profile, details: str = "", signature: str = "", asides: str = "") -> None:
        """`asides` are what else the user has typed: who the recipient is, and the changes that they asked for."""
        self.profile = profile
        self.index = store.derived(profile, ProfileIndex)
        typed = (DETAILS, details), (SIGNATURE, signature), (ASIDES, asides)
        self.typed = [Fact(name, "user", text, products=self.named(text)) for name, text in typed if text]
        self.recorded = [*self.typed, *self.index.recorded]

    @cached_property
    def general(self) -> list[Fact]:
        """Every fact that is not a product."""
        return [*self.recorded, *self.index.statements]

    def of_products(self, names: Iterable[str]) -> list[Fact]:
        return [self.index.product_fact(product) for product in self.variants(names)]

    def variants(self, names: Iterable[str]) -> list[Product]:
        return [product for name in names for product in self.family(name)]

    def products(self, ids: Iterable[str]) -> list[Product]:
        return [record for record in map(self.index.records.get, ids) if isinstance(record, Product)]

    def family(self, name: str) -> list[Product]:
        return self.index.families.get(name, [])

    def with_id(self, fact_id: str) -> list[Fact]:
        """A model may cite a whole passage, which holds several facts."""
        if isinstance(record := self.index.records.get(fact_id), Product):
            return [self.index.product_fact(record)]
        return [fact for fact in self.recorded if fact.id == fact_id] or [
            fact for fact in self.general if fact_id in (fact.id, f"passage{fact.source.passage}")
        ]

    def briefing(self, about: str, limit: int) -> str:
        return briefing(self.profile, about=about, limit=limit)

    def named(self, text: str) -> tuple[str, ...]:
        return self.index.names.found_in(text)

    def described(self, text: str, *, by_name: bool = False) -> tuple[str, ...]:
        """The products that the text points to best without naming them: "our decaf", "the workshop"."""
        scores: Counter[str] = Counter()
        for word in distinctive_words(text):
            having = self.index.by_word.get(word, [])
            for name in having if len(having) <= _MOST_DESCRIBED else ():
                weight = 2 if word in distinctive_words(name) else 0 if by_name else 1
                scores[name] += weight * _MOST_DESCRIBED // len(having)
        best = max(scores.values(), default=0)
        return tuple(name for name, score in scores.items() if score == best > 0)

    def quotes_on(self, names: Iterable[str]) -> list[Fact]:
        return [self.index.quote_fact(one) for one in self.variants(names) if one.status != "edited"]

    def mentions(self, text: str) -> list[NameSpan]:
        """Where the text names products, in its order."""
        found: list[NameSpan] = []
        for name in sorted(self.named(text), key=len, reverse=True):
            spelled = r"\W*".join(rf"{re.escape(word)}(?:e?s)?" for word in words_of(lower(name)))
            for match in re.finditer(rf"(?<![a-z\d]){spelled}", lower(text)):
                if not any(other.start <= match.start() < other.end for other in found):
                    found.append(NameSpan(name, *match.span()))
        return sorted(found, key=lambda mention: mention.start)


def wording_of(sentence: str) -> tuple[str, ...]:
    """A sentence's words and figures, without case or punctuation, for comparing quotations."""
    return tuple(re.findall(r"\w+(?:[.,:/]\d+)*|[$€£¥%]", lower(sentence)))


def _offer_fact(offer: Offer) -> Fact:
    extras = (part for part in (offer.code, *(str(day or "") for day in (offer.first_day, offer.last_day))) if part)
    text = "\n".join([offer.terms, *(extra for extra in extras if extra not in offer.terms)])
    return Fact(offer.id, "offer", text, offer.source, offer.products)


def _point_fact(point: Point) -> Fact:
    return Fact(point.id, "statement", point.text, point.source, point.products)
