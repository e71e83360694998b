"""The records that one email is made of, as the profile has them now."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from agents.marketing.check.evidence import Evidence, Fact
from agents.marketing.state import Selection
from agents.marketing.topic import Topic
from agents.marketing.trade import trade_of
from agents.profile.records import Answer, Business, Offer, Point, Product

R = TypeVar("R")


@dataclass(frozen=True)
class Material:
    topic: Topic
    selection: Selection
    evidence: Evidence

    @property
    def business(self) -> Business:
        return self.evidence.profile.business

    @property
    def language(self) -> str:
        return self.evidence.profile.language

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for one in self.selection.chosen for fact in self.evidence.with_id(one)]

    @cached_property
    def families(self) -> dict[str, list[Product]]:
        """The chosen variants of each product."""
        families: dict[str, list[Product]] = {}
        for product in self.records(Product):
            families.setdefault(product.name, []).append(product)
        return families

    @property
    def offers(self) -> list[Offer]:
        return self.records(Offer)

    @property
    def answers(self) -> list[Answer]:
        return self.records(Answer)

    def points(self, *kinds: str) -> list[Point]:
        return [point for point in self.records(Point) if point.kind in kinds]

    def records(self, kind: type[R]) -> list[R]:
        found = map(self.evidence.index.records.get, self.selection.chosen)
        return [record for record in found if isinstance(record, kind)]

    @cached_property
    def trade(self) -> str:
        return trade_of(self.evidence.profile, [family[0] for family in self.families.values()])

    @cached_property
    def shape(self) -> str:
        """The purpose, narrowed by what there is to say. Each shape has its own frames."""
        topic, purpose = self.topic, self.selection.purpose
        if purpose == "notice":
            return topic.notice
        if purpose == "reminder":
            return topic.reminder
        if purpose != "introduce" and (purpose != "offer" or self.offers or topic.details):
            return purpose
        if "story" in topic.requests and self.points("story"):
            return "story"
        if topic.is_about(self.business.name) or not (self.families or topic.words or topic.details):
            return "about"
        if len(self.families) < 2:
            return "product" if self.families else "news"
        return "all" if "all" in topic.requests or len(self.families) == len(self.evidence.index.families) else "range"
