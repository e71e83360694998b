"""Research: which facts of the sources bear on a topic, if they cover it at all."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from statistics import mode

from agents.core.locales import Phrase, Problem, phrase
from agents.core.settings import now
from agents.core.steps import LanguageStep
from agents.library.search import search
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing import prompts
from agents.marketing.facts import DETAILS, Fact, Role, whole
from agents.marketing.products import Product
from agents.marketing.relevance import MAX_CHOICES, Relevance
from agents.marketing.selection import Selection
from agents.marketing.sources import Sources
from agents.marketing.state import Brief, Chosen, Findings, Purpose
from agents.marketing.topic import read_topic
from agents.marketing.words import terms

PASSAGES = 30  # that the library is asked for
SHOWN = 50  # facts that a model chooses from, beside the products of an "all"
MAX_PRODUCTS = 100
_IMPLIED_WISHES: tuple[Role, ...] = "story", "offer"
_BARELY = 0.2  # the coverage under which the user is told what the documents lack


class Inquiry:
    """One topic, looked up in one company's sources."""

    def __init__(self, company_id: str, company: str, brief: Brief, sources: Sources) -> None:
        self.brief, self.company, self.sources = brief, company, sources
        hits = {hit.passage: rank for rank, hit in enumerate(search(company_id, [brief.topic], PASSAGES)[0])}
        found = [fact for fact in sources.facts if fact.passage.id in hits or fact.passage.document == DETAILS]
        self.nearest = sorted(found, key=lambda fact: hits.get(fact.passage.id, -1))
        if not self.nearest:
            raise Problem("marketing.problems.no_documents")
        self.topic = read_topic(brief.topic.replace(company, " "), brief.recipient, sources, self.nearest)
        self.relevance = Relevance(self.topic, sources, self.nearest)
        if self.relevance.coverage >= 0 and self.topic.terms and not self.topic.named:
            # "How the hotel saved money" asks for a story without saying so.
            self.topic.wishes.update(role for role in _IMPLIED_WISHES if self.relevance.leads(role))

    @cached_property
    def language(self) -> str:
        """The one asked for if the documents have it, or else that of the sentences nearest to the topic."""
        written = [fact.passage for fact in self.nearest if not fact.from_user]
        if any(passage.language == self.brief.language for passage in written):
            return self.brief.language
        telling = [passage for passage in written[:12] if not passage.cells] or written or [self.nearest[0].passage]
        return mode(passage.language for passage in telling)

    @cached_property
    def products(self) -> list[Product]:
        """Those that the topic names, describes, or takes in with "all"."""
        everything, words = list(self.sources.products.values()), self.topic.terms - {"#price"}
        if "all" in self.topic.wishes:
            words -= set(terms(self.company))
            return [p for p in everything if words & (p.name_terms | p.kind_terms | p.description_terms)] or everything
        named = [self.sources.products[name] for name in self.topic.named]
        # "The dumpling class" is not about dumplings.
        named = [p for p in named if not any(p.name_terms < words & other.name_terms for other in everything)]
        typed = dict.fromkeys(name for fact in self.nearest if fact.from_user for name in fact.products)
        if named or typed:
            return named or [self.sources.products[name] for name in typed]
        if words or self.topic.known_share < 1:
            return self.relevance.products
        wants_something_else = self.topic.wishes & {"offer", "story", "about"} or self.brief.details
        return [] if wants_something_else else everything[:MAX_CHOICES]

    @cached_property
    def facts(self) -> list[Fact]:
        """What built-in would write from; nothing if the topic is not covered."""
        if self.relevance.coverage < 0:
            return []
        products = self.products[:MAX_PRODUCTS]
        return Selection(self.sources, self.topic, products, self.relevance, self.language, self.company).facts()

    @cached_property
    def candidates(self) -> list[Fact]:
        others = (fact for fact in whole(self.nearest) if fact.passage.kind != "heading")
        return list(dict.fromkeys([*self.facts, *others]))[: max(SHOWN, len(self.facts))]

    def findings(self, chosen: Chosen) -> Findings:
        """The choice, be it a model's, made whole: nothing that the user typed or asked for in full is left out."""
        picked = [self.candidates[n - 1] for n in chosen.facts if chosen.covered and 0 < n <= len(self.candidates)]
        if self.topic.named:  # a small model may overlook the very product that was asked for
            picked = [*picked, *(product.fact for product in self.products)] if picked else list(self.facts)
        if picked:
            picked += [fact for fact in self.nearest if fact.from_user]
            picked += [product.fact for product in self.products[:MAX_PRODUCTS] if "all" in self.topic.wishes]
        facts = whole(picked)
        # One sentence may price several products, of which the topic means only some.
        unmeant = set(facts) - {product.fact for product in self.products}
        meant = {product for product in self.products if product.fact in facts}
        products = [p for p in self.sources.products.values() if p in meant or p.fact in unmeant]
        notices = list(self._notices(facts))
        return Findings(facts, products, self._purpose(facts, products), self.language, self.company, notices)

    def _purpose(self, facts: list[Fact], products: list[Product]) -> Purpose:
        wishes, roles = self.topic.wishes, {fact.role for fact in facts}
        if facts and facts[0].role == "story":
            return "story"
        asked = "offer" in roles and "offer" in wishes and "perhaps" not in wishes
        reduced = any(f.from_user and f.role == "offer" and _is_reduction(f, products) for f in facts)
        if (asked or reduced) and len(products) < 2:
            return "offer"
        if len(products) == 1:
            return "invitation" if "invitation" in wishes or "#event" in products[0].name_terms else "product"
        return "range" if products else "news"

    def _notices(self, facts: list[Fact]) -> Iterable[Phrase]:
        if facts and "offer" in self.topic.wishes and not any(fact.role == "offer" for fact in facts):
            yield phrase("marketing.notices.no_offer")
        if self.topic.unknown and (not facts or self.relevance.coverage < _BARELY):
            yield phrase("marketing.notices.unknown", words=", ".join(self.topic.unknown[:4]))
        if facts and len(self.products) > MAX_PRODUCTS:
            yield phrase("marketing.notices.many", count=len(self.products), limit=MAX_PRODUCTS)


def _is_reduction(typed: Fact, products: list[Product]) -> bool:
    """A discount, or a new price for a product that has one."""
    repriced = any(f.kind == "money" for f in typed.figures) and any(not p.fact.from_user for p in products)
    return repriced or LIBRARY_WORDS.has("benefit", typed.text)


def suggestions(sources: Sources) -> list[str]:
    """Topics that the documents do cover: the products that they say most about, or else their headings."""
    said = Counter(name for fact in sources.facts for name in fact.products if not fact.from_user)
    headings = (fact.heading for fact in sources.facts if fact.role == "point" and 3 < len(fact.heading) < 50)
    return list(dict.fromkeys([*(name for name, _ in said.most_common(4)), *headings]))[:4]


def numbered(facts: list[Fact]) -> list[dict[str, object]]:
    """Facts as a model is shown them."""
    return [
        {"id": number, "text": fact.text, "about": ", ".join(fact.products) or fact.heading}
        | ({"from_sender": True} if fact.from_user else {})
        for number, fact in enumerate(facts, 1)
    ]


RESEARCH = LanguageStep[Inquiry, Chosen](
    prompts.RESEARCH,
    Chosen,
    lambda given: {
        "topic": given.brief.topic,
        "recipient": given.brief.recipient,
        "today": now().date(),
        "facts": numbered(given.candidates),
    },
    lambda given: Chosen(covered=bool(given.facts), facts=list(range(1, len(given.facts) + 1))),
)
