"""Checks one figure of a sentence against the sources: it must stand there, and be said of the same thing."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from agents.core.language import detect
from agents.core.locales import Phrase, phrase
from agents.library.figures import Figure
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.facts import Fact, similarities
from agents.marketing.products import nature
from agents.marketing.said import Said, Stated
from agents.marketing.sources import Sources
from agents.marketing.words import WORDS

RELATED = 0.42  # the cosine at which two sentences without a word in common are about the same thing
_RIVALS = 200  # facts in which a better fitting figure is sought


class FigureCheck:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def support(self, claim: Said, beside: list[Figure]) -> list[Fact] | Phrase:
        """The facts that bear a figure out, or why none does. `beside` are the figures of its sentence."""
        figure = claim.figure
        equal = [self._said(fact, found) for fact, found in self._sources.stating(figure)]
        holds_anywhere = figure.kind in ("link", "phone", "time")
        fitting = [source for source in equal if holds_anywhere or self._fits(claim, source, beside)]
        if figure.kind == "money" and self._owes_surcharge(claim, beside):
            fitting = [source for source in fitting if "in_person" in WORDS.found("ways", source.clause)]
        if fitting and (figure.kind != "money" or self._each_has_it(claim, fitting)):
            best = max(fitting, key=lambda source: (source.figure.value == figure.value, self._score(claim, source)))
            if holds_anywhere or not self._outdone(claim, best):
                return [best.fact]
        if figure.kind == "money" and (parts := self._sum(claim)):
            return parts
        if equal and claim.named:
            return phrase("marketing.check.other_product", figure=figure.text, product=claim.named[0])
        return phrase("marketing.check.elsewhere" if equal else "marketing.check.missing", figure=figure.text)

    def _said(self, fact: Fact, figure: Figure) -> Stated:
        """A row, or a bare entry of a list under a product's name, is as good as a sentence that names the product."""
        catalogue = self._sources.catalogue
        if fact.passage.cells or (fact.passage.kind == "item" and not catalogue.mentions(fact.text)):
            return Stated(figure, fact.text, fact.products, (), fact)
        priced = tuple(name for name in fact.products if catalogue.products[name].price is figure)
        named = priced or catalogue.owners(fact.text, figure, fact.figures)
        return Stated(figure, fact.text, named, fact.products, fact)

    def _fits(self, claim: Said, source: Stated, beside: list[Figure]) -> bool:
        same = bool(set(claim.products) & set(source.products))
        if not same and claim.products and source.products and not self._means_that_one(claim, source):
            return False
        if claim.figure.kind == "money":
            return self._same_amount(claim, source, same=same)
        if claim.figure.kind != "quantity" and (claim.is_offer or source.is_offer):
            return self._same_offer(claim, source, beside)
        measured_alike = bool(claim.figure.unit) == bool(source.figure.unit) and (claim.named or claim.figure.unit)
        if same and (claim.figure.kind in ("date", "code") or (claim.figure.kind == "quantity" and measured_alike)):
            return True
        return self._shared(claim, source) or self._related(claim, source)

    def _means_that_one(self, claim: Said, source: Stated) -> bool:
        """Their products differ, but one that is only implied may be mistaken: then the words decide."""
        if not source.named:
            return self._shared(claim, source) and not source.is_offer
        if claim.named:
            return False
        if claim.figure.kind == "quantity":
            return self._shared(claim, source)
        return any(self._distinctive(name) & claim.words.keys() for name in source.named)

    def _same_amount(self, claim: Said, source: Stated, *, same: bool) -> bool:
        if claim.period and claim.period.isdisjoint(source.period):
            return False
        if claim.nature != source.nature:  # "Grinding is $2" holds, "The workshop is $30" does not
            return "saving" not in (claim.nature, source.nature) and not claim.named and self._shared(claim, source)
        if (same and source.named) or self._shared(claim, source):
            return True
        if claim.named or source.named:
            return not claim.named
        is_translation = detect(claim.text) != source.fact.passage.language
        return (is_translation or not claim.implied) and self._related(claim, source)

    def _same_offer(self, claim: Said, source: Stated, beside: list[Figure]) -> bool:
        """An offer's share, code and last day belong together, and a customer's 35% is no discount."""
        if not source.is_offer:
            dated_event = claim.figure.kind == "date" and not LIBRARY_WORDS.has("until", claim.clause)
            return claim.figure.kind == "code" or (dated_event and self._shared(claim, source))
        whole = [f for f in self._sources.facts if f.paragraph == source.fact.paragraph and f.role == "offer"]
        stated = [figure for fact in whole for figure in fact.figures]
        return all(
            any(map(figure.matches, stated))
            for figure in beside
            if figure.kind in ("code", "percent") and any(other.kind == figure.kind for other in stated)
            if sum(other.kind == figure.kind for other in beside) == 1
        )

    def _each_has_it(self, claim: Said, fitting: list[Stated]) -> bool:
        """A claim such as "A and B cost $21" must hold for both."""
        owned = {name for source in fitting for name in source.products or claim.named}
        return len(claim.named) < 2 or owned >= set(claim.named) or WORDS.has("per_first", claim.clause)

    def _outdone(self, claim: Said, best: Stated) -> bool:
        """Whether the claim's words fit another figure much better: "our decaf is $21", "14 farms"."""
        rivals = (source for source in self._nearby(claim, best) if not claim.figure.matches(source.figure))
        if claim.named and set(claim.named) & set(best.products):
            rivals = (rival for rival in rivals if set(claim.named) & set(rival.products))
        score = self._score(claim, best)

        def bar(rival: Stated) -> float:
            """Between like and like, one telling word decides: large dog or small, adults or children."""
            alike = rival.fact is best.fact or (rival.named and best.named and not claim.named)
            return score + 0.45 if alike else score * 1.5 + 0.45

        return any(self._score(claim, rival) > bar(rival) and rival.is_offer == best.is_offer for rival in rivals)

    def _nearby(self, claim: Said, best: Stated) -> Iterator[Stated]:
        """The figures of the same sort in the facts that share its rarest words."""
        rarest = sorted(claim.words, key=self._sources.weight, reverse=True)
        facts = list(dict.fromkeys(fact for term in rarest for fact in self._sources.having.get(term, ())))
        for fact in facts[:_RIVALS]:
            for figure in fact.figures:
                same_sort = figure.kind == claim.figure.kind and (
                    figure.unit == claim.figure.unit or (fact is best.fact and figure.unit and claim.figure.unit)
                )
                if same_sort and not figure.spelled:
                    yield self._said(fact, figure)

    def _sum(self, claim: Said) -> list[Fact]:
        """A product's price plus a surcharge whose condition the claim states."""
        if WORDS.found("ways", claim.text) == {"online"}:
            return []
        products, words = self._sources.products, claim.words.keys()
        meant = claim.named or [name for name in products if products[name].name_terms & words] or claim.implied
        for product in map(products.__getitem__, meant):
            for extra in self._surcharges(product.name):
                price, condition = product.price, extra.fact.terms - product.name_terms - {"#price", "#course"}
                if (
                    price
                    and claim.figure.matches(replace(price, value=price.value + extra.figure.value))
                    and condition & words
                ):
                    return [product.fact, extra.fact]
        return []

    def _owes_surcharge(self, claim: Said, beside: list[Figure]) -> bool:
        """Whether it gives the bare price for attending in person, where that costs more."""
        if WORDS.found("ways", claim.text) != {"in_person"} or sum(figure.kind == "money" for figure in beside) > 1:
            return False
        extras = (extra for name in claim.products or [""] for extra in self._surcharges(name))
        return any("in_person" in WORDS.found("ways", extra.text) for extra in extras)

    def _surcharges(self, product: str) -> list[Stated]:
        return [
            extra for extra in self._all_surcharges if not (product and extra.products) or product in extra.products
        ]

    @cached_property
    def _all_surcharges(self) -> list[Stated]:
        prices = ((fact, figure) for fact in self._sources.facts for figure in fact.figures if figure.kind == "money")
        return [self._said(fact, figure) for fact, figure in prices if nature(fact.text, figure) == "surcharge"]

    def _distinctive(self, name: str) -> set[str]:
        """The words of a product's name and row that no other product's has."""
        product, having = self._sources.products[name], self._sources.having
        own = product.name_terms | product.fact.terms
        return {t for t in own if all(name in fact.products or not fact.products for fact in having.get(t, ()))}

    def _shared(self, claim: Said, source: Stated) -> bool:
        """Whether the two have a word in common beside their products' names."""
        names = {term for name in (*claim.named, *source.named) for term in self._sources.products[name].name_terms}
        return bool((claim.words.keys() & source.words.keys()) - names - {"#price"})

    def _score(self, claim: Said, source: Stated) -> float:
        both = claim.words.keys() & source.words.keys() - {"#price"}
        return sum(claim.words[term] * source.words[term] * self._sources.weight(term) for term in both)

    def _related(self, claim: Said, source: Stated) -> bool:
        return similarities(claim.text, [source.fact])[0] >= RELATED
