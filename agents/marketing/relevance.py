"""How well each fact and product answers a topic, by meaning and by words, and whether any does well enough."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import islice

import numpy as np

from agents.core.encoder import Vectors, encode
from agents.core.locales import DEFAULT_LANGUAGE, grammar
from agents.marketing.facts import Fact, Role, vectors_of
from agents.marketing.products import Product
from agents.marketing.sources import Sources
from agents.marketing.topic import Topic
from agents.marketing.words import terms

MAX_CHOICES = 8  # products in an email whose topic does not say "all"
_AGES = {"#child", "#adult"}
_ALWAYS_WEIGHED = 20  # products, beside those that the search found: in a short catalogue, all
# On the scale of a cosine:
_WORD = 0.2  # what a rare word in common is worth
_CLEARLY = 0.2  # how much better a sentence must fit, to be what the email is about, than a product that shares a word
_TIE = 0.06
_OWN_TRADE = 0.6  # from which a fact shows a trade to be the company's own
# The line between covered topics and others, fitted on model-labelled briefs.
_CLOSE, _WISH, _ELSEWHERE, _LEEWAY = 0.8, 0.8, 3.6, 0.9


class Relevance:
    def __init__(self, topic: Topic, sources: Sources, nearest: list[Fact]) -> None:
        """`nearest` are the facts that the library's search found."""
        self._topic, self._sources, self.nearest = topic, sources, nearest
        self._words = topic.terms - {"#price"}
        self._said_of: dict[str, list[Fact]] = defaultdict(list)
        for fact in nearest:
            for name in fact.products if fact.role != "story" and not fact.passage.cells else ():
                self._said_of[name].append(fact)
        found = [sources.products[name] for fact in nearest for name in fact.products]
        self._products = list(dict.fromkeys([*found, *islice(sources.products.values(), _ALWAYS_WEIGHED)]))
        compared = [*nearest, *(product.card for product in self._products)]
        self._vectors, self._subject = vectors_of(compared), encode([topic.subject])[0]
        self._closeness = dict(zip(compared, map(float, self._vectors @ self._subject), strict=True))

    def of(self, fact: Fact) -> float:
        shared = self._sources.overlap(self._words, {*fact.terms, *terms(fact.heading)})
        return self._closeness.get(fact, 0) + _WORD * shared

    @cached_property
    def coverage(self) -> float:
        """Above 0 if the documents cover the topic.

        Words that they have, and closeness to them, speak for it; closeness to some other trade speaks against it.
        """
        if self._topic.named or self._topic.known_share == 1:
            return 1
        other_trades = _trades()[(self._vectors @ _trades().T).max(axis=0) < _OWN_TRADE]
        elsewhere = float(np.max(other_trades @ self._subject, initial=0))
        fact = max(map(self.of, self.nearest))
        product = max((self._closeness[product.card] for product in self._products), default=fact)
        wish_is_met = any(found.role in self._topic.wishes for found in self.nearest)  # for a story, or an offer
        in_favour = self._topic.known_share + _CLOSE * (fact + product) + _WISH * wish_is_met
        return in_favour - _ELSEWHERE * elsewhere + _LEEWAY

    @cached_property
    def products(self) -> list[Product]:
        """Those that answer the topic best, unless what is said of no product answers it clearly better."""
        best = max(self._scores.values(), default=0)
        by_words = any(self._by_words(product) > 0 for product, score in self._scores.items() if score == best)
        general = max(self._best("point"), self._best("offer"), self._best("contact"))
        if general > best + (_CLEARLY if by_words else -_TIE):
            return []
        of_a_kind = [product for product in self._products if self._words <= product.kind_terms | product.name_terms]
        names_a_kind = self._words and self._topic.known_share == 1 and len(of_a_kind) > 1  # "our classes"
        if names_a_kind and "offer" not in self._topic.wishes:
            return of_a_kind[:MAX_CHOICES]
        return [product for product, score in self._scores.items() if score >= best - _TIE][:MAX_CHOICES]

    def leads(self, role: Role) -> bool:
        """Whether a story, or an offer, answers the topic clearly better than any product or other fact."""
        return self._best(role) > max([self._best("point"), *self._scores.values()]) + _CLEARLY / 2

    def _best(self, role: Role) -> float:
        """Of the facts with that role. What is said of a product counts for the product instead."""
        facts = (fact for fact in self.nearest if fact.role == role and fact.passage.kind != "heading")
        facts = (fact for fact in facts if role == "story" or not fact.products)
        return max(map(self.of, facts), default=0)

    @cached_property
    def _scores(self) -> dict[Product, float]:
        offers = (fact for fact in self._sources.facts if fact.products and fact.role == "offer")
        wanted = {name for fact in offers for name in fact.products} if "offer" in self._topic.wishes else set()
        return {p: self._by_meaning(p) + _WORD * (self._by_words(p) + (p.name in wanted)) for p in self._contenders}

    @property
    def _contenders(self) -> list[Product]:
        """The encoder knows little of names and kinds, so a topic's words rule products out before it is heard."""
        products, telling = self._products, self._words - self._topic.incidental
        if "#course" in telling:
            products = [p for p in products if "#course" in p.name_terms | p.kind_terms] or products
        if any(word[0] != "#" for product in products for word in telling & product.name_terms):
            products = [product for product in products if self._by_words(product) > 0] or products
        return products

    def _by_meaning(self, product: Product) -> float:
        return max(self._closeness[fact] for fact in (product.card, *self._said_of[product.name]))

    def _by_words(self, product: Product) -> float:
        """A word counts most in a product's name, then in its row or its heading, then in what is said of it."""
        if self._words & _AGES and product.name_terms & _AGES - self._words:  # a class for adults is none for children
            return -1
        said = {term for fact in self._said_of[product.name] for term in (*fact.terms, *terms(fact.heading))}
        places = (
            (1.5, product.name_terms),
            (1.2, product.kind_terms | (product.description_terms - self._topic.incidental)),
            (0.8, said - self._topic.incidental),
        )
        return sum(
            self._sources.weight(word) * next((worth for worth, own in places if word in own), 0)
            for word in self._words
        )


@cache
def _trades() -> Vectors:
    return encode([trade.strip() for trade in grammar("marketing", DEFAULT_LANGUAGE)["trades"].split(",")])
