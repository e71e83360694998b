"""Checks one figure of a sentence against the sources: it must stand there, and be said of the same thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from agents.core.locales import Phrase, phrase
from agents.library import lexicon
from agents.library.figures import Figure
from agents.marketing.facts import Fact, similarities
from agents.marketing.products import nature
from agents.marketing.sources import Sources
from agents.marketing.words import WORDS, clause, terms

RELATED = 0.42  # the cosine at which two sentences without a word in common are about the same thing
_BEYOND_CLAUSE = 0.25  # what a word counts for outside the figure's own clause
_RIVALS = 200


@dataclass
class Said:
    """A figure in its sentence, be that a source's or the email's."""

    figure: Figure
    text: str
    named: tuple[str, ...]  # the products that the sentence says it of
    implied: tuple[str, ...]  # or else those of the sentences before
    fact: Fact | None = None

    @property
    def products(self) -> tuple[str, ...]:
        return self.named or self.implied

    @cached_property
    def clause(self) -> str:
        return self.text[slice(*clause(self.text, self.figure.start, self.figure.end))]

    @cached_property
    def words(self) -> dict[str, float]:
        """The words that tell what it is a figure of, the nearest counting most."""
        weights = dict.fromkeys(terms(self.text), _BEYOND_CLAUSE)
        near = [self.clause]
        if self.fact:
            near += [*self.products, *(value for _, value in self.fact.passage.cells if len(value) > 25)]
            weights |= dict.fromkeys(terms(self.fact.heading), _BEYOND_CLAUSE)
        weights |= dict.fromkeys(terms(", ".join(near)), 1.0)
        if self.figure.kind == "quantity" and not self.figure.unit:
            weights |= dict.fromkeys(self.counted, 2.0)
        return {term: weight for term, weight in weights.items() if term not in terms(self.figure.text)}

    @cached_property
    def counted(self) -> list[str]:
        end = clause(self.text, self.figure.start, self.figure.end)[1]
        return terms(self.text[self.figure.end : min(end, self.figure.end + 18)])[:4]

    @cached_property
    def period(self) -> set[str]:
        """Per month, per year. A source may say so anywhere in its clause, or else in its row or sentence."""
        start, end = clause(self.text, self.figure.start, self.figure.end)
        near = self.text[max(self.figure.start - 8, start) : min(self.figure.end + 12, end)]
        places = (near, self.clause, self.text) if self.fact else (near,)
        return next(filter(None, (WORDS.found("periods", place) for place in places)), set())

    @cached_property
    def nature(self) -> str:
        return nature(self.text, self.figure)

    @cached_property
    def is_offer(self) -> bool:
        return self.fact.role == "offer" if self.fact else lexicon.WORDS.has("offer", self.text)


class Figures:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def support(self, claim: Said, beside: list[Figure]) -> list[Fact] | Phrase:
        """The facts that bear a figure out, or why none does. `beside` are the figures of its sentence."""
        figure = claim.figure
        equal = [
            self._said(fact, found) for fact in self._sources.facts for found in fact.figures if figure.matches(found)
        ]
        if equal and figure.kind in ("link", "phone", "time"):
            return _facts(
                max(equal, key=lambda source: (source.figure.value == figure.value, self._score(claim, source)))
            )
        fitting = [source for source in equal if self._fits(claim, source, beside)]
        if figure.kind == "money" and not self._owes_surcharge(claim, beside):
            fitting = fitting if self._each_has_it(claim, fitting) else []
        elif figure.kind == "money":
            fitting = [source for source in fitting if WORDS.found("ways", source.clause) >= {"in_person"}]
        best = max(fitting, key=lambda source: self._score(claim, source), default=None)
        if best and not self._outdone(claim, best):
            return _facts(best)
        if figure.kind == "money" and (parts := self._sum(claim)):
            return parts
        if equal and claim.named:
            return phrase("marketing.check.other_product", figure=figure.text, product=claim.named[0])
        return phrase("marketing.check.elsewhere" if equal else "marketing.check.missing", figure=figure.text)

    def _said(self, fact: Fact, figure: Figure) -> Said:
        if fact.passage.cells:
            return Said(figure, fact.text, fact.products, (), fact)
        priced = tuple(p.name for name in fact.products if (p := self._sources.products[name]).price is figure)
        return Said(
            figure, fact.text, priced or self._sources.owners(fact.text, figure, fact.figures), fact.products, fact
        )

    def _fits(self, claim: Said, source: Said, beside: list[Figure]) -> bool:
        same = bool(set(claim.products) & set(source.products))
        if not same and claim.products and source.products and not self._means_that_one(claim, source):
            return False
        if claim.figure.kind == "money":
            return self._same_amount(claim, source, same=same)
        if claim.figure.kind != "quantity" and (claim.is_offer or source.is_offer):
            return self._same_offer(claim, source, beside)
        if same and (claim.figure.kind in ("date", "code") or (claim.figure.unit and source.figure.unit)):
            return True
        return self._shared(claim, source) or self._related(claim, source)

    def _means_that_one(self, claim: Said, source: Said) -> bool:
        """Their products differ, but one that is only implied may be mistaken: then the words decide."""
        if not source.named:
            return self._shared(claim, source) and not source.is_offer
        if claim.named:
            return False
        if claim.figure.kind == "quantity":
            return self._shared(claim, source)
        return any(self._distinctive(name) & claim.words.keys() for name in source.named)

    def _same_amount(self, claim: Said, source: Said, *, same: bool) -> bool:
        if claim.period and claim.period.isdisjoint(source.period):
            return False
        if claim.nature != source.nature:  # "Grinding is $2" holds, "The workshop is $30" does not
            return "saving" not in (claim.nature, source.nature) and not claim.named and self._shared(claim, source)
        if (same and source.named) or self._shared(claim, source):
            return True
        return not claim.named and (bool(source.named) or self._related(claim, source))

    def _same_offer(self, claim: Said, source: Said, beside: list[Figure]) -> bool:
        """An offer's share, code and last day belong together, and a customer's 35% is no discount."""
        assert source.fact
        if not source.is_offer:
            dated_event = claim.figure.kind == "date" and not lexicon.WORDS.has("until", claim.clause)
            return claim.figure.kind == "code" or (dated_event and self._shared(claim, source))
        whole = [f for f in self._sources.facts if f.paragraph == source.fact.paragraph and f.role == "offer"]
        stated = [figure for fact in whole for figure in fact.figures]
        return all(
            any(map(figure.matches, stated))
            for figure in beside
            if figure.kind in ("code", "percent") and any(other.kind == figure.kind for other in stated)
            if sum(other.kind == figure.kind for other in beside) == 1
        )

    def _each_has_it(self, claim: Said, fitting: list[Said]) -> bool:
        """ "A and B cost $21" must hold for both."""
        owned = {name for source in fitting for name in source.products or claim.named}
        return len(claim.named) < 2 or owned >= set(claim.named) or WORDS.has("per_first", claim.clause)

    def _outdone(self, claim: Said, best: Said) -> bool:
        """Whether the claim's words fit another figure much better: "our decaf is $21", "14 farms"."""
        rivals = (source for source in self._nearby(claim) if not claim.figure.matches(source.figure))
        if claim.named and set(claim.named) & set(best.products):
            rivals = (rival for rival in rivals if set(claim.named) & set(rival.products))
        score = self._score(claim, best)

        def bar(rival: Said) -> float:
            """Between like and like, one telling word decides: large dog or small, adults or children."""
            alike = rival.fact is best.fact or (rival.named and best.named and not claim.named)
            return score + 0.45 if alike else score * 1.5 + 0.45

        return any(self._score(claim, rival) > bar(rival) and rival.is_offer == best.is_offer for rival in rivals)

    def _nearby(self, claim: Said) -> Iterator[Said]:
        """The figures of the same sort in the facts that share its rarest words."""
        rarest = sorted(claim.words, key=self._sources.weight, reverse=True)
        facts = list(dict.fromkeys(fact for term in rarest for fact in self._sources.having.get(term, ())))
        for fact in facts[:_RIVALS]:
            for figure in fact.figures:
                same_sort = figure.kind == claim.figure.kind and figure.unit == claim.figure.unit
                if same_sort and not figure.spelled:
                    yield self._said(fact, figure)

    def _sum(self, claim: Said) -> list[Fact]:
        """A product's price plus a surcharge whose condition the claim states."""
        products = self._sources.products
        meant = (
            claim.named or [name for name in products if products[name].name_terms & set(claim.words)] or claim.implied
        )
        for product in (products[name] for name in meant):
            for extra in self._surcharges(product.name):
                assert extra.fact
                price, ways = product.price, WORDS.found("ways", claim.text)
                if (
                    price
                    and price.value + extra.figure.value == claim.figure.value
                    and claim.figure.unit in ("", price.unit)
                ):
                    condition = set(terms(extra.text)) - product.name_terms - {"#price", "#course"}
                    if condition & set(terms(claim.text)) and ways != {"online"}:
                        return [product.fact, extra.fact]
        return []

    def _owes_surcharge(self, claim: Said, beside: list[Figure]) -> bool:
        """Whether it gives the bare price for attending in person, where that costs more."""
        if WORDS.found("ways", claim.text) != {"in_person"} or sum(figure.kind == "money" for figure in beside) > 1:
            return False
        extras = (extra for name in claim.products or [""] for extra in self._surcharges(name))
        return any("in_person" in WORDS.found("ways", extra.text) for extra in extras)

    def _surcharges(self, product: str) -> list[Said]:
        return [
            extra for extra in self._all_surcharges if not (product and extra.products) or product in extra.products
        ]

    @cached_property
    def _all_surcharges(self) -> list[Said]:
        prices = ((fact, figure) for fact in self._sources.facts for figure in fact.figures if figure.kind == "money")
        return [self._said(fact, figure) for fact, figure in prices if nature(fact.text, figure) == "surcharge"]

    def _distinctive(self, name: str) -> set[str]:
        """The words of a product's name and row that no other product's has."""
        product, having = self._sources.products[name], self._sources.having
        own = product.name_terms | product.fact.terms
        return {t for t in own if all(name in fact.products or not fact.products for fact in having.get(t, ()))}

    def _shared(self, claim: Said, source: Said) -> bool:
        """Whether the two have a word in common beside their products' names."""
        names = {term for name in (*claim.named, *source.named) for term in self._sources.products[name].name_terms}
        return bool((claim.words.keys() & source.words.keys()) - names - {"#price"})

    def _score(self, claim: Said, source: Said) -> float:
        both = claim.words.keys() & source.words.keys() - {"#price"}
        return sum(claim.words[term] * source.words[term] * self._sources.weight(term) for term in both)

    def _related(self, claim: Said, source: Said) -> bool:
        return similarities(claim.text, _facts(source))[0] >= RELATED


def _facts(source: Said) -> list[Fact]:
    return [source.fact] if source.fact else []
