"""Built-in's choice of facts for an email: prices, selling points, a story, an offer and a way to respond."""

from dataclasses import dataclass

from agents.core.settings import now
from agents.library import lexicon
from agents.marketing.facts import DETAILS, Fact
from agents.marketing.products import Product
from agents.marketing.sources import Sources
from agents.marketing.topic import Topic
from agents.marketing.words import WORDS, terms

_LONGEST = 360  # characters of a sentence that still reads well in an email


@dataclass
class Selection:
    sources: Sources
    topic: Topic
    products: list[Product]
    closeness: dict[Fact, float]  # to the topic, for the facts that the search found
    language: str

    def facts(self) -> list[Fact]:
        """The most important first."""
        wishes = self.topic.wishes
        story, offers = self._story(), self._offers()
        leads_with_story = bool(story) and self._asks_for(story) and not self.products
        if not self.products and (leads_with_story or "offer" in wishes):
            about = dict.fromkeys(name for fact in (story if leads_with_story else offers) for name in fact.products)
            self.products = [self.sources.products[name] for name in about][:3]
            offers = self._offers()
        prices = [product.fact for product in self.products]
        typed = [fact for fact in self.sources.facts if fact.passage.document == DETAILS]
        is_news = not (prices or leads_with_story or ("offer" in wishes and offers))
        if is_news and wishes & {"offer", "story"} and not self.topic.terms and not typed:
            return []  # an offer or a story is all that was asked for, and there is none
        points = self._points(6 if is_news else 1 if leads_with_story else 2 if len(prices) > 2 else 4, is_news=is_news)
        chosen = [*story, *prices] if leads_with_story else [*prices, *points, *story]
        chosen = list(dict.fromkeys([*chosen, *typed, *offers, *points]))
        return [*chosen, *(fact for fact in self._contact() if fact not in chosen)] if chosen else []

    @property
    def _names(self) -> set[str]:
        return {product.name for product in self.products}

    def _usable(self, role: str) -> list[Fact]:
        spoken = (fact for fact in self.sources.facts if fact.passage.language == self.language or fact.passage.cells)
        return [fact for fact in spoken if fact.role == role and fact.passage.kind != "heading" and not fact.from_user]

    def _relevance(self, fact: Fact) -> float:
        words = fact.terms | set(terms(fact.heading))
        return self.closeness.get(fact, 0) + 0.3 * self.sources.overlap(self.topic.terms, words)

    def _asks_for(self, story: list[Fact]) -> bool:
        told = self.sources.overlap(self.topic.terms, {term for fact in story for term in fact.terms})
        others = (self.sources.overlap(self.topic.terms, f.terms) for f in self.closeness if f.role != "story")
        return "story" in self.topic.wishes or told > max(others, default=0) * 1.5 + 0.5

    def _story(self) -> list[Fact]:
        """The one that the topic asks for, or that is about the product."""
        stories: dict[object, list[Fact]] = {}
        for fact in self._usable("story"):
            stories.setdefault(fact.section if WORDS.has("story", fact.passage.heading) else fact.paragraph, []).append(
                fact
            )

        def fit(story: list[Fact]) -> tuple[bool, float]:
            return any(self._names & set(fact.products) for fact in story), max(map(self._relevance, story))

        story = max(stories.values(), key=fit, default=[])
        if story and self._asks_for(story):
            return story[:7]
        if story and fit(story)[0] and len(self.products) == 1:
            return [fact for fact in story if fact.paragraph == story[0].paragraph][:4]
        return []

    def _offers(self) -> list[Fact]:
        offers: list[list[Fact]] = []
        for fact in self._usable("offer"):
            last = offers[-1][-1] if offers else None
            if (
                last
                and last.paragraph == fact.paragraph
                and (fact.leans or not lexicon.WORDS.has("benefit", fact.text))
            ):
                offers[-1].append(fact)
            else:
                offers.append([fact])
        fitting = [offer for offer in offers if self._applies(offer)]
        fitting.sort(key=lambda offer: (not offer[0].products, -self._relevance(offer[0])))
        asked = "offer" in self.topic.wishes
        return [fact for offer in fitting[: 3 if asked and not self.products else 1 + asked] for fact in offer]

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

    def _points(self, count: int, *, is_news: bool) -> list[Fact]:
        names, prices = self._names, {product.fact for product in self.products}
        sections = {fact.section for fact in prices}
        described = {term for p in self.products for term in p.name_terms | p.fact.terms | p.kind_terms} - {"#price"}
        scores: dict[Fact, float] = {}
        for fact in self._usable("point"):
            own, relevance = bool(names & set(fact.products)), self._relevance(fact) if fact in self.closeness else 0
            asked = (
                self.sources.overlap(self.topic.terms - described, fact.terms | set(terms(fact.heading)))
                if relevance
                else 0
            )
            if fact in prices or (fact.products and not own and not (is_news and asked)) or not _reads_well(fact):
                continue
            if WORDS.has("small_print", f"{fact.text}\n{fact.heading}") and asked < 0.5 and not own:
                continue
            if WORDS.has("restriction", fact.text) and asked < 1:
                continue
            beside = fact.section in sections and self.sources.overlap(described, fact.terms) > 0.2
            sells = WORDS.has("selling", fact.heading) or WORDS.opens("selling", fact.text)
            own = own and (len(names) < 3 or names <= set(fact.products))
            if own or beside or asked or sells or (is_news and relevance > 0.4):
                if own or beside or not fact.products or is_news:
                    scores[fact] = (
                        relevance + asked + 1.5 * own + beside + 0.2 * sells * (1 + 3 * ("about" in self.topic.wishes))
                    )
        ranked = sorted(scores, key=lambda fact: -scores[fact])
        if is_news and ranked:  # the best sentence's section tells one story, where scattered ones would not
            ranked = [fact for fact in ranked if scores[fact] >= scores[ranked[0]] * 0.6]
            around = [f for f in self._usable("point") if f.section == ranked[0].section and _reads_well(f)]
            near = [f for f in around if f.heading or f.paragraph == ranked[0].paragraph]
            ranked = [*ranked[:3], *(f for f in near if not WORDS.has("restriction", f.text)), *ranked[3:]]
        else:  # general selling points only fill up
            bearing = [fact for fact in ranked if scores[fact] >= 1]
            ranked = bearing + [fact for fact in ranked if scores[fact] < 1][: max(2 - len(bearing), 0)]
        return list(dict.fromkeys(part for fact in ranked for part in fact.with_antecedents()))[:count]

    def _contact(self) -> list[Fact]:
        def fit(fact: Fact) -> tuple[bool, ...]:
            page = any(figure.kind == "link" and "@" not in figure.value for figure in fact.figures)
            return bool(self._names & set(fact.products)), WORDS.has("responding", fact.text), page

        contacts = [f for f in self._usable("contact") if not f.products or self._names & set(f.products)]
        return [max(contacts, key=fit)] if contacts else []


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
