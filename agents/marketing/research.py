"""The research step: which of the profile's records an email needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel, Field

from agents.core.locales import Phrase, phrase
from agents.core.steps import LanguageStep, StepResult
from agents.marketing import choosing, points, prompts
from agents.marketing.check.evidence import SUMMARY, Evidence
from agents.marketing.content_words import single_words
from agents.marketing.state import Purpose, Selection
from agents.marketing.topic import Topic
from agents.profile.records import AnyRecord, Offer, Point, Product

_OTHER_PRODUCTS, _OTHER_POINTS = 6, 5  # offered beside those chosen
_POINTS = {"introduce": 3, "offer": 1, "welcome": 3, "winback": 1}  # in an email of each purpose
_MOST_STRENGTHS = 2


class Chosen(BaseModel):
    purpose: Purpose
    covered: bool = Field(description="Whether the business offers or has stated what the topic is about")
    ids: list[str] = Field(description="Of the records to use, the most important first")


@dataclass(frozen=True)
class Inquiry:
    topic: Topic
    evidence: Evidence
    room: int = 0  # characters of the profile that a model can be shown

    def by_rules(self) -> Chosen:
        topic, products = self.topic, self._products
        purpose = self._purpose(products)
        records: Sequence[AnyRecord] = [*products, *self._supporting_records(products, purpose)]
        if purpose == "notice":
            covered = bool(topic.details or (topic.notice == "hours" and self.evidence.profile.business.hours))
        elif purpose == "offer":
            covered = bool(topic.details) or any(isinstance(record, Offer) for record in records)
        elif purpose != "introduce" or products or topic.details:
            covered = True
        elif "story" in topic.requests:
            covered = any(isinstance(record, Point) and record.kind == "story" for record in records)
        else:
            records = points.on_topic(self.evidence.profile, topic)[:3] if topic.words else records
            covered = (
                bool(records or (not topic.words and points.summary_of(self.evidence.profile)))
                and not topic.price_range
            )
        return Chosen(purpose=purpose, covered=covered, ids=self._with_summary(records, purpose))

    def selection(self, answer: StepResult[Chosen]) -> Selection:
        chosen, by_rules = answer.value, answer.engine == "builtin"
        purpose = chosen.purpose if by_rules else self.topic.brief.purpose or chosen.purpose
        if not chosen.covered:
            needs_details = purpose == "notice" or (
                purpose == "offer" and not self._picked.nearest[: len(self.topic.words)]
            )
            notices = (phrase("marketing.notices.needs_details"),) if needs_details else ()
            return Selection(purpose=purpose, others=self._other_products([]), covered=False, notices=notices)
        ids = tuple(dict.fromkeys(fact.id for one in chosen.ids for fact in self.evidence.with_id(one)))
        return Selection(
            purpose=purpose, chosen=ids, others=self._others(ids), notices=self._notices(ids) if by_rules else ()
        )

    def with_ticks(self, ticked: Sequence[str], earlier: Selection | None) -> Selection:
        """The user's own choice. After a decline it is of products alone, which get their points as usual."""
        ids = [one for one in ticked if self.evidence.with_id(one)]
        if earlier:
            others = tuple(one for one in (*earlier.chosen, *earlier.others) if one not in ids)
            return Selection(purpose=earlier.purpose, chosen=tuple(ids), others=others)
        products = self.evidence.products(ids)
        purpose = self._purpose(products)
        ids = self._with_summary([*products, *self._supporting_records(products, purpose)], purpose)
        notices = (phrase("marketing.notices.no_offer"),) if purpose != self.topic.purpose else ()
        return Selection(purpose=purpose, chosen=tuple(ids), others=self._others(ids), notices=notices)

    @cached_property
    def _picked(self) -> choosing.ProductChoice:
        return choosing.pick(self.evidence.profile, self.topic)

    @cached_property
    def _products(self) -> list[Product]:
        """Only an introduction takes a guess, as the other purposes have something to say without one."""
        topic, evidence, purpose = self.topic, self.evidence, self.topic.purpose
        if purpose == "notice":
            return []
        if purpose == "review":  # a guess would tell the reader what they have bought
            named = evidence.named(topic.brief.topic)
            return evidence.variants(named) if len(named) == 1 else []
        picked = self._picked.products
        if topic.details and purpose in ("welcome", "winback"):
            return [] if self._picked.is_guess or topic.has_incentive else picked
        if named := evidence.named(topic.details):
            return [product for product in picked if product.name in named] or evidence.variants(named)
        takes_guess = purpose == "introduce" and not topic.details and "story" not in topic.requests
        if (
            self._picked.is_guess
            and not takes_guess
            and (purpose != "offer" or topic.details or self._described_offers)
        ):
            picked = []
        if picked:
            return picked
        if "story" in topic.requests:
            stories = points.Points(evidence.profile, []).stories(topic)
            return evidence.variants(evidence.named(stories[0].text)[:1] if stories else ())
        if purpose == "offer":
            return evidence.variants([name for offer in self._offers([]) for name in offer.products[:3]])
        is_open = takes_guess and not topic.words and topic.price_range is None
        if purpose in ("welcome", "winback"):
            samples = choosing.samples(evidence.profile)
            return samples if all(map(choosing.is_featured, samples)) else []
        return choosing.samples(evidence.profile) if is_open else []

    def _purpose(self, products: list[Product]) -> Purpose:
        """An offer that neither the profile nor the user states cannot be made."""
        has_offer = self.topic.details or self._offers(products)
        return "introduce" if self.topic.purpose == "offer" and products and not has_offer else self.topic.purpose

    def _supporting_records(self, products: list[Product], purpose: Purpose) -> list[Offer | Point]:
        topic, profile = self.topic, self.evidence.profile
        found = points.Points(profile, products if purpose != "welcome" else [])
        stories = found.stories(topic)[:1] if "story" in topic.requests else []
        count = (
            1 if stories else _POINTS.get(purpose, 0) if products or purpose == "welcome" or not topic.details else 0
        )
        said = " ".join(
            [*(product.description for product in products[:6]), profile.business.summary * (purpose == "welcome")]
        )
        own = points.distinct(found.own(), min(count, 2), said)
        said = " ".join([said, *(point.text for point in own)])
        is_on_the_company = purpose == "welcome" or (
            purpose == "introduce" and ("all" in topic.requests or not topic.words)
        )
        general = [one for one in found.strengths() if is_on_the_company or not points.is_from_a_site(one)]
        strengths = points.distinct(general, min(count - len(own), _MOST_STRENGTHS), said)
        is_a_range = purpose == "introduce" and len({product.name for product in products}) > 1
        return [*self._offers(products), *stories, *own, *strengths, *(found.payment()[:1] if is_a_range else [])]

    def _with_summary(self, records: Sequence[AnyRecord], purpose: Purpose) -> list[str]:
        """What the company does is told to a newcomer, and in an email on the company that has no other point."""
        is_bare = all(isinstance(record, Product) for record in records) and (records or not self.topic.details)
        is_wanted = purpose == "welcome" or (is_bare and purpose == "introduce" and not self.topic.words)
        return [record.id for record in records] + [SUMMARY] * bool(
            is_wanted and points.summary_of(self.evidence.profile)
        )

    def _offers(self, products: list[Product]) -> list[Offer]:
        """An offer on the products themselves is always told of, and any other only where the purpose calls for one."""
        topic = self.topic
        if topic.purpose in ("notice", "review") or (topic.details and (topic.purpose == "offer" or topic.saving)):
            return []
        if topic.purpose == "offer" and not products and topic.words:
            return self._described_offers[:1]
        is_wanted = topic.purpose in ("offer", "welcome") or "any_offer" in topic.requests
        offers = points.offers_for(self.evidence.profile, topic, products)
        return [offer for offer in offers if is_wanted or (offer.products and products)][:1]

    @cached_property
    def _described_offers(self) -> list[Offer]:
        offers = points.offers_for(self.evidence.profile, self.topic, [])
        return [offer for offer in offers if self.topic.words & single_words(offer.terms)]

    def _notices(self, ids: Sequence[str]) -> tuple[Phrase, ...]:
        notices = self._picked.notices if self._products and self._products == self._picked.products else []
        if any(
            one.price and re.fullmatch(r"[\d.,– -]+", one.price.figure) and not one.price.currency
            for one in self._products
        ):
            notices = [*notices, phrase("marketing.notices.no_currency")]
        is_asked = self.topic.purpose == "offer" or "any_offer" in self.topic.requests
        has_offer = self.topic.details or any(offer.id in ids for offer in self.evidence.profile.offers)
        return *notices, *([phrase("marketing.notices.no_offer")] if is_asked and not has_offer else [])

    def _others(self, chosen: Sequence[str]) -> tuple[str, ...]:
        products, profile = self.evidence.products(chosen), self.evidence.profile
        found = points.Points(profile, products)
        spare = (*found.own(), *found.strengths(), *found.stories(self.topic)[:1], *found.payment(), *found.all)
        offers = [offer.id for offer in points.offers_for(profile, self.topic, products)[:2] if offer.id not in chosen]
        others = list(dict.fromkeys(point.id for point in spare if point.id not in chosen))[:_OTHER_POINTS]
        return *self._other_products(products), *offers, *others

    def _other_products(self, products: list[Product]) -> tuple[str, ...]:
        taken = {product.name for product in products}
        near = dict.fromkeys(
            one.name for one in (*self._picked.products, *self._picked.nearest) if one.name not in taken
        )
        return tuple(product.id for product in self.evidence.variants(list(near)[:_OTHER_PRODUCTS]))


def _material(inquiry: Inquiry) -> dict[str, object]:
    brief = inquiry.topic.brief
    given = {"topic": brief.topic, "recipient": brief.recipient, "details": brief.details, "purpose": brief.purpose}
    return {name: value for name, value in given.items() if value}


def _unknown_ids(inquiry: Inquiry, chosen: Chosen) -> list[str]:
    return [f"No record has the id {one}." for one in chosen.ids if not inquiry.evidence.with_id(one)]


RESEARCH = LanguageStep[Inquiry, Chosen](
    prompts.RESEARCH,
    Chosen,
    _material,
    Inquiry.by_rules,
    background=lambda inquiry: inquiry.evidence.briefing(inquiry.topic.brief.topic, inquiry.room),
    check=_unknown_ids,
)
