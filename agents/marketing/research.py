"""Research: which facts of the sources bear on a topic, if they cover it at all."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from agents.core.language import detect
from agents.core.locales import Phrase, phrase
from agents.core.settings import now
from agents.core.steps import LanguageStep
from agents.library.search import search
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing import prompts
from agents.marketing.facts import DETAILS, Fact, similarities
from agents.marketing.products import Product
from agents.marketing.selection import Selection
from agents.marketing.sources import Sources
from agents.marketing.state import Brief, Chosen, Findings, Purpose
from agents.marketing.topic import read_topic
from agents.marketing.words import terms

PASSAGES = 30  # that the library is asked for
SHOWN = 50  # facts that a model chooses from, beside the products of an "all"
MAX_PRODUCTS = 100
_FAINT = 0.3  # a weight of shared words, or a cosine, that means nothing
COVERED = 0.65  # the share of a topic's words that the documents must have
CLOSE = 0.5  # or half of them, with this cosine to a fact and a product that fits


class Inquiry:
    """One topic, looked up in one company's sources."""

    def __init__(self, company_id: str, company: str, brief: Brief, sources: Sources) -> None:
        self.brief, self.company, self.sources = brief, company, sources
        hits = {hit.passage: rank for rank, hit in enumerate(search(company_id, [brief.topic], PASSAGES)[0])}
        found = [fact for fact in sources.facts if fact.passage.id in hits or fact.passage.document == DETAILS]
        self.nearest = sorted(found, key=lambda fact: hits.get(fact.passage.id, -1))
        self.topic = read_topic(brief.topic.replace(company, " "), brief.recipient, sources, self.nearest)
        self.closeness = dict(zip(self.nearest, similarities(self.topic.text, self.nearest), strict=True))
        spoken = Counter(f.passage.language for f in self.nearest[:12] if not f.from_user and not f.passage.cells)
        written = Counter(fact.passage.language for fact in self.nearest if not fact.from_user)
        usual = spoken or written or Counter(fact.passage.language for fact in self.nearest) or Counter(["en"])
        self.language = brief.language if brief.language in written else usual.most_common(1)[0][0]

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
        if not words:
            return [] if self.topic.wishes & {"offer", "story", "about"} or self.brief.details else everything[:8]
        return self._described(words)

    def _closest(self) -> list[Product]:
        """With no word to go by, as across languages: the product closest in meaning, if nothing else is closer."""
        near = {p: self.closeness[p.fact] for p in self.sources.products.values() if p.fact in self.closeness}
        bar = max(max(self.closeness.values()) - 0.1 * self._is_foreign, _FAINT)
        return [product for product in near if near[product] == max(near.values()) >= bar][:1]

    @cached_property
    def facts(self) -> list[Fact]:
        """What built-in would write from; nothing if the topic is not covered."""
        topic = self.topic
        half_known = topic.known_share >= 0.5 and max(self.closeness.values()) >= CLOSE and self.products
        if not (topic.named or topic.points_at_product or topic.known_share >= COVERED or half_known):
            return []
        products = self.products[:MAX_PRODUCTS]
        return Selection(self.sources, topic, products, self.closeness, self.language, self.company).facts()

    @cached_property
    def candidates(self) -> list[Fact]:
        others = (fact for near in self.nearest for fact in near.with_antecedents() if fact.passage.kind != "heading")
        return list(dict.fromkeys([*self.facts, *others]))[: max(SHOWN, len(self.facts))]

    def findings(self, chosen: Chosen) -> Findings:
        """The choice, be it a model's, made whole: nothing that the user typed or asked for in full is left out."""
        picked = [self.candidates[n - 1] for n in chosen.facts if chosen.covered and 0 < n <= len(self.candidates)]
        if self.topic.named:  # a small model may overlook the very product that was asked for
            picked = [*picked, *(product.fact for product in self.products)] if picked else list(self.facts)
        if picked:
            picked += [fact for fact in self.nearest if fact.from_user]
            picked += [product.fact for product in self.products[:MAX_PRODUCTS] if "all" in self.topic.wishes]
        facts = list(dict.fromkeys(part for fact in picked for part in fact.with_antecedents()))
        taken = set(facts)
        products = [product for product in self.sources.products.values() if product.fact in taken]
        products = [p for p in products if p in self.products or p.fact not in {q.fact for q in self.products}]
        notices = list(self._notices(facts))
        return Findings(facts, products, self._purpose(facts, products), self.language, self.company, notices)

    def _purpose(self, facts: list[Fact], products: list[Product]) -> Purpose:
        wishes, roles = self.topic.wishes, {fact.role for fact in facts}
        if "story" in roles and facts[0].role == "story":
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
        if self.topic.unknown and (not facts or self.topic.known_share < 0.7):
            yield phrase("marketing.notices.unknown", words=", ".join(self.topic.unknown[:4]))
        if facts and len(self.products) > MAX_PRODUCTS:
            yield phrase("marketing.notices.many", count=len(self.products), limit=MAX_PRODUCTS)

    def _described(self, words: set[str]) -> list[Product]:
        """The products that answer the topic's words best, unless what is said of no product answers them better."""
        scores = {product: self._fit(product, words) for product in self.sources.products.values()}
        general = (fact for fact in self.nearest if not fact.products and fact.role != "story")
        rival = max((self.sources.overlap(words, {*f.terms, *terms(f.heading)}) for f in general), default=0)
        best, by_name = max(scores.values(), default=0), any(words & product.name_terms for product in scores)
        if best < rival * (0.5 if by_name else 0.85) and rival > _FAINT:
            return self._closest() if self._is_foreign else []
        if best < _FAINT:
            return self._closest()
        tied = [product for product, score in scores.items() if score >= best * 0.8]
        if all(words & (product.kind_terms | product.name_terms) for product in tied):  # "our classes"
            return tied[:8]
        closest = max(self.closeness.get(product.fact, 0) for product in tied)
        return [product for product in tied if self.closeness.get(product.fact, 0) >= closest - 0.08][:8]

    def _fit(self, product: Product, words: set[str]) -> float:
        """A word counts most in a product's name, then in its row or its heading, then in what is said of it."""
        places = (
            (2, product.name_terms),
            (1.3, product.kind_terms | product.description_terms - self.topic.incidental),
            (0.8, self._said_of[product.name] - self.topic.incidental),
        )
        return sum(self.sources.weight(w) * next((worth for worth, own in places if w in own), 0) for w in words)

    @cached_property
    def _said_of(self) -> dict[str, set[str]]:
        said: dict[str, set[str]] = defaultdict(set)
        for fact in self.nearest:
            for name in fact.products if fact.role != "story" else ():
                said[name] |= {*fact.terms, *terms(fact.heading)} if not fact.passage.cells else set()
        return said

    @property
    def _is_foreign(self) -> bool:
        return detect(self.topic.text) not in self.sources.languages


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
