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
    """One brief's research: built-in's choice, and the selection made of either engine's answer."""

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
        elif self._is_on_the_company:
            covered = bool(records or points.summary_of(self.evidence.profile))
        else:
            records = self._on_topic
            covered = bool(records) and not topic.price_range
            purpose = "offer" if covered and isinstance(records[0], Offer) else purpose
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
        """The selection that the user ticked. After a decline only products were ticked, so points are added."""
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
    def _is_on_the_company(self) -> bool:
        """Whether the topic is the company, or names nothing at all."""
        topic = self.topic
        return topic.is_about(self.evidence.profile.business.name) or not (topic.words or topic.price_range)

    @cached_property
    def _products(self) -> list[Product]:
        topic, evidence, purpose = self.topic, self.evidence, self.topic.purpose
        if purpose == "notice":
            return []
        if purpose == "review":  # a guess would tell the reader what they have bought
            named = evidence.named(topic.brief.topic)
            return evidence.variants(named) if len(named) == 1 else []
        if topic.is_about(evidence.profile.business.name):
            # With no summary, only its products can say what the company does.
            samples = choosing.featured_samples if points.summary_of(evidence.profile) else choosing.samples
            return samples(evidence.profile)
        if topic.details and purpose in ("welcome", "winback"):
            return [] if self._picked.is_guess or topic.has_incentive else self._picked.products
        if named := evidence.named(topic.details):
            return [product for product in self._picked.products if product.name in named] or evidence.variants(named)
        return self._picked.products if self._takes_the_picked() else self._without_a_pick()

    def _takes_the_picked(self) -> bool:
        """A guess is the last resort of an introduction. The other purposes have something to say without one."""
        topic, products = self.topic, self._picked.products
        if topic.purpose == "reminder" and topic.reminder == "due" and len({one.name for one in products}) == 1:
            # It tells the reader what they had last time, so half a name is not enough.
            return single_words(products[0].name) <= single_words(topic.brief.topic)
        if not products or not self._picked.is_guess:
            return bool(products)
        if topic.details or "story" in topic.requests:
            return False
        coverage = topic.coverage_by(f"{products[0].title} | {products[0].category} | {products[0].description}")
        if topic.purpose == "offer":
            return coverage > 0.5 or any(offer.products for offer in self._offers(products))
        has_better_point = any(
            isinstance(one, Point) and not one.products and topic.coverage_by(one.text) > max(coverage, 0.5)
            for one in self._on_topic
        )
        # A topic with an occasion ("for beginners", "for Easter") is out to sell something.
        return topic.purpose == "introduce" and (bool(topic.occasion) or not has_better_point)

    def _without_a_pick(self) -> list[Product]:
        """The products that the story or offer names, or else samples where the email is on the company."""
        topic, evidence = self.topic, self.evidence
        if "story" in topic.requests:
            stories = points.Points(evidence.profile, []).stories(topic)
            return evidence.variants(evidence.named(stories[0].text)[:1] if stories else ())
        if topic.purpose == "offer":
            return evidence.variants([name for offer in self._offers([]) for name in offer.products[:3]])
        if topic.purpose in ("welcome", "winback"):
            return choosing.featured_samples(evidence.profile)
        is_open = topic.purpose == "introduce" and not topic.details and self._is_on_the_company
        return choosing.samples(evidence.profile) if is_open else []

    @cached_property
    def _on_topic(self) -> list[AnyRecord]:
        """What the profile says on a topic that names no product."""
        if not self.topic.words:
            return []
        return [*(points.on_topic(self.evidence.profile, self.topic)[:3] or self._described_offers[:1])]

    def _purpose(self, products: list[Product]) -> Purpose:
        """An offer that neither the profile nor the user states becomes an introduction."""
        has_offer = self.topic.details or self._offers(products)
        return "introduce" if self.topic.purpose == "offer" and products and not has_offer else self.topic.purpose

    def _supporting_records(self, products: list[Product], purpose: Purpose) -> list[Offer | Point]:
        topic, profile = self.topic, self.evidence.profile
        has_samples = purpose == "welcome" or topic.is_about(profile.business.name)
        found = points.Points(profile, [] if has_samples else products)
        stories = found.stories(topic)[:1] if "story" in topic.requests else []
        count = 1 if stories else _POINTS.get(purpose, 0)
        if topic.details and not (products or stories or has_samples):  # the details are the whole email
            count = 0
        said = [*(product.description for product in products[:6]), profile.business.summary if has_samples else ""]
        own = points.distinct(found.own(), min(count, 2), " ".join(said))
        said += [point.text for point in own]
        # A site's sentences on the company read oddly in an email on one product.
        is_general = has_samples or (purpose == "introduce" and ("all" in topic.requests or not topic.words))
        general = [one for one in found.strengths() if is_general or not points.is_from_a_site(one)]
        strengths = points.distinct(general, min(count - len(own), _MOST_STRENGTHS), " ".join(said))
        is_a_range = purpose == "introduce" and len({product.name for product in products}) > 1 and not has_samples
        return [*self._offers(products), *stories, *own, *strengths, *(found.payment()[:1] if is_a_range else [])]

    def _with_summary(self, records: Sequence[AnyRecord], purpose: Purpose) -> list[str]:
        """The records' ids, and the summary's if the email presents the company or has no other point."""
        topic, profile = self.topic, self.evidence.profile
        is_bare = all(isinstance(record, Product) for record in records) and (records or not topic.details)
        is_wanted = purpose == "welcome" or topic.is_about(profile.business.name)
        has_only_names = not any(isinstance(one, Product) and (one.price or one.description) for one in records)
        is_wanted = is_wanted or (is_bare and purpose == "introduce" and (has_only_names or not topic.words))
        return [record.id for record in records] + ([SUMMARY] if is_wanted and points.summary_of(profile) else [])

    def _offers(self, products: list[Product]) -> list[Offer]:
        """An offer on the products themselves is always mentioned, and any other only if the purpose calls for one."""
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
        return points.offers_on_topic(self.evidence.profile, self.topic)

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
