"""Built-in's choice of facts for an email: prices, selling points, a story, an offer and a way to respond."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents.core.settings import now
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.facts import DETAILS, Fact, Role, whole
from agents.marketing.products import Product
from agents.marketing.relevance import Relevance
from agents.marketing.sources import Sources
from agents.marketing.topic import Topic
from agents.marketing.words import WORDS, terms

_FEW = 500  # sentences: beyond them, only those near the topic are considered
_TELLING = 0.6  # the weight of shared words from which a sentence is one that the topic asks about
_LONGEST = 360  # characters of a sentence that still reads well in an email


@dataclass
class Selection:
    sources: Sources
    topic: Topic
    products: list[Product]
    relevance: Relevance
    language: str
    company: str

    def facts(self) -> list[Fact]:
        """The most important first."""
        wishes, story = self.topic.wishes, self._story()
        story_leads = bool(story) and "story" in wishes and not self.topic.named and "all" not in wishes
        if story_leads:  # a lone product that fits the topic stands in for a story that names none
            self.products = self._products_of(story) or (self.products if len(self.products) == 1 else [])
        elif "offer" in wishes and not self.products:
            self.products = self._products_of(self._offers())
        prices, offers = [product.fact for product in self.products], self._offers()
        typed = [fact for fact in self.sources.facts if fact.passage.document == DETAILS]
        if story_leads:
            chosen = [*story, *prices, *self._points()[:1]]
        elif prices or typed or ("offer" in wishes and offers):
            chosen = [*prices, *self._points(), *story]
        else:  # an offer or a story may be all that was asked for, and there is none
            chosen = self._news() if self.topic.terms or not wishes & {"offer", "story"} else []
        if not (chosen or typed or offers):
            return []
        return list(dict.fromkeys([*chosen, *typed, *offers, *self._contact()]))

    @property
    def _names(self) -> set[str]:
        return {product.name for product in self.products}

    def _products_of(self, facts: list[Fact]) -> list[Product]:
        names = dict.fromkeys(name for fact in facts for name in fact.products)
        return [self.sources.products[name] for name in names][:3]

    def _usable(self, role: Role) -> list[Fact]:
        spoken = (fact for fact in self.sources.facts if fact.passage.language == self.language or fact.passage.cells)
        return [fact for fact in spoken if fact.role == role and fact.passage.kind != "heading" and not fact.from_user]

    def _story(self) -> list[Fact]:
        """The one that the topic asks for, or that is about the product."""
        stories: dict[object, list[Fact]] = {}
        for fact in self._usable("story"):
            has_heading = WORDS.has("story", fact.passage.heading)
            stories.setdefault(fact.section if has_heading else fact.paragraph, []).append(fact)

        def fit(story: list[Fact]) -> tuple[bool, float]:
            return any(self._names & set(fact.products) for fact in story), max(map(self.relevance.of, story))

        story = max(stories.values(), key=fit, default=[])
        if story and "story" in self.topic.wishes:
            return story[:7]
        if story and fit(story)[0] and len(self.products) == 1:
            return [fact for fact in story if fact.paragraph == story[0].paragraph][:4]
        return []

    def _offers(self) -> list[Fact]:
        offers: list[list[Fact]] = []
        for fact in self._usable("offer"):
            adds_terms = fact.leans or not LIBRARY_WORDS.has("benefit", fact.text)
            if offers and offers[-1][-1].paragraph == fact.paragraph and adds_terms:
                offers[-1].append(fact)
            else:
                offers.append([fact])
        fitting = [offer for offer in offers if self._applies(offer)]
        fitting.sort(key=lambda offer: (not offer[0].products, -self.relevance.of(offer[0])))
        asked = "offer" in self.topic.wishes
        room = 1 if not asked else 2 if self.products else 3
        return [fact for offer in fitting[:room] for fact in offer]

    def _applies(self, offer: list[Fact]) -> bool:
        about = {name for fact in offer for name in fact.products}
        if not self.products:
            return "offer" in self.topic.wishes or (not about and "welcome" in self.topic.wishes)
        if about:
            return bool(about & self._names)
        # "15% off catering" is not for the cooking class.
        words = {term for fact in offer for term in fact.terms} - {"#price", "#order"}
        meant = {p.name for p in self.sources.products.values() if words & p.kind_terms}
        return not meant or bool(meant & self._names)

    def _points(self) -> list[Fact]:
        """What is said of the products, then what the topic asks about, then reasons to choose the company."""
        names, prices = self._names, {product.fact for product in self.products}
        described = {term for p in self.products for term in p.name_terms | p.fact.terms | p.kind_terms} - {"#price"}
        ranked = sorted(
            (fact for fact in self._sayable if fact not in prices), key=lambda fact: -self.relevance.of(fact)
        )
        own = [f for f in ranked if names & set(f.products) and (len(names) < 3 or names <= set(f.products))]
        general = [f for f in ranked if not f.products and (self._wants_small_print or not _is_small_print(f))]
        extra = self.topic.terms - described - set(terms(self.company))
        asked = [fact for fact in general if self.sources.overlap(extra, fact.terms) >= _TELLING]
        sections = {fact.section for fact in prices}
        if any(WORDS.has("and", fact.heading) for fact in prices):  # under "Breads and cakes", not all is of both
            described -= {term for p in self.products for term in terms(p.fact.heading) if term not in p.fact.terms}
        beside = [f for f in general if f.section in sections and self.sources.overlap(described, f.terms) > 0.2]
        beside += [f for f in general if f.previous in beside]
        bearing = list(dict.fromkeys([*own[:5], *asked[:2], *beside[:2]]))[:5]
        reasons = [fact for fact in self._sayable if fact in general and _sells(fact) and fact not in bearing]
        return whole([*self._captions(), *bearing, *reasons[: max(2 - len(bearing), 0)]])

    def _captions(self) -> list[Fact]:
        """The first thing said of each of several products that a price list only names."""
        bare = {(product.name,) for product in self.products if product.fact.is_price_line and len(self.products) > 1}
        return list({fact.products: fact for fact in reversed(self._sayable) if fact.products in bare}.values())

    def _news(self) -> list[Fact]:
        """The sentences that answer the topic best, with those around them, as scattered ones would not read."""
        if "about" in self.topic.wishes or not self.topic.terms:
            about = [fact for fact in self._sayable if WORDS.has("selling", fact.passage.heading)]
            return whole((about or [fact for fact in self._sayable if _sells(fact)])[:5])
        found = [fact for fact in self._sayable if fact in self.relevance.nearest]
        # What is said of a product without naming it makes no sense away from that product.
        standing = [fact for fact in found if all(name in fact.text for name in fact.products)]
        ranked = sorted(standing or found, key=self.relevance.of, reverse=True)
        best = [fact for fact in ranked[:3] if self.relevance.of(fact) >= self.relevance.of(ranked[0]) * 0.75]
        if not best:
            return []
        around = [
            f for f in self._sayable if f.section == best[0].section and (f.heading or f.paragraph == best[0].paragraph)
        ]
        nearby = sorted(around, key=lambda fact: abs(around.index(fact) - around.index(best[0])))
        return whole([*best, *nearby])[:6]

    @cached_property
    def _sayable(self) -> list[Fact]:
        """Sentences fit for an email. A restriction is one only when the topic asks about the small print."""
        points = self._usable("point")
        if len(points) > _FEW:
            near = {fact.paragraph for fact in self.relevance.nearest}
            points = [fact for fact in points if fact.paragraph in near or self._names & set(fact.products)][:_FEW]
        return [
            f for f in points if _reads_well(f) and (self._wants_small_print or not WORDS.has("restriction", f.text))
        ]

    @cached_property
    def _wants_small_print(self) -> bool:
        return WORDS.has("small_print", self.topic.text)

    def _contact(self) -> list[Fact]:
        def fit(fact: Fact) -> tuple[bool, ...]:
            page = any(figure.kind == "link" and "@" not in figure.value for figure in fact.figures)
            return bool(self._names & set(fact.products)), WORDS.has("responding", fact.text), page

        contacts = [f for f in self._usable("contact") if not f.products or self._names & set(f.products)]
        return [max(contacts, key=fit)] if contacts else []


def _is_small_print(fact: Fact) -> bool:
    return WORDS.has("small_print", f"{fact.text}\n{fact.heading}")


def _sells(fact: Fact) -> bool:
    """It stands under "Why us", or is how a document introduces itself. The company's history sells nothing."""
    opens_document = fact.passage.paragraph <= 1 and not re.search(r"(?<!\d)(19|20)\d\d(?!\d)", fact.passage.text)
    under_heading = fact.passage.paragraph > 1 and WORDS.has("selling", fact.heading)
    return not fact.leans and (opens_document or under_heading or WORDS.opens("selling", fact.text))


def _reads_well(fact: Fact) -> bool:
    """A whole sentence about the business, not about the document, and not of an event that is over."""
    text = fact.text
    if fact.passage.cells or not 8 <= len(text) <= _LONGEST or WORDS.has("about_the_document", text):
        return False
    today = now().date()
    days = [day for figure in fact.figures if figure.kind == "date" for day in figure.value]
    if days and all(day.last(today) < today for day in days) and WORDS.has("upcoming", text):
        return False
    return text[-1] in '.!。！"”)' or (fact.passage.kind == "item" and text[-1] not in ":：?？")
