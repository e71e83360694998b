"""All that an email may draw on: the company's usable documents, and what the user typed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from agents.core.language import detect
from agents.core.text import CHINESE
from agents.library import documents
from agents.library.figures import Figure
from agents.library.shelf import Entry, Shelf
from agents.marketing.catalogue import Catalogue, names_of
from agents.marketing.facts import DETAILS, SIGNATURE, Fact, facts_of, plain, typed
from agents.marketing.products import products_in
from agents.marketing.words import WORDS, terms

_FEW = 2000  # facts that can be gone through one by one


def sources_of(company_id: str, details: str = "", signature: str = "") -> "Sources":
    library = documents.opened(company_id).derived(_from_shelf)
    own = typed(DETAILS, details, detect(details)) + typed(SIGNATURE, signature, detect(signature))
    return Sources(own, library) if own else library


def _from_shelf(shelf: Shelf) -> "Sources":
    return Sources(shelf.usable)


def _rough(figure: Figure) -> object:
    """What any two figures that match have in common."""
    return figure.kind if figure.kind in ("date", "link") else figure.value


class Sources:
    def __init__(self, entries: list[Entry], base: "Sources | None" = None) -> None:
        """With `base`, the entries come on top of it, and it is neither changed nor read again."""
        added = list(facts_of(entries))
        self.facts: list[Fact] = (base.facts if base else []) + added
        self.catalogue: Catalogue = Catalogue(products_in(added), base.catalogue if base else None)
        self.products = self.catalogue.products
        self.languages: set[str] = {entry.language for entry in entries} | (base.languages if base else set())
        having = defaultdict(list)
        for fact in added:
            fact.products = self._about(fact)
            for term in fact.terms:
                having[term].append(fact)
        below: Mapping[str, list[Fact]] = base.having if base else {}
        self.having: Mapping[str, list[Fact]] = {**below, **{t: below.get(t, []) + f for t, f in having.items()}}

    def weight(self, term: str) -> float:
        """From 0 for a word that is in every fact to 1 for one that is in a single fact."""
        count = len(self.having.get(term, ())) or 1
        return math.log((len(self.facts) + 1) / count) / math.log(len(self.facts) + 1.001)

    def overlap(self, some: Iterable[str], others: Iterable[str]) -> float:
        return sum(map(self.weight, set(some).intersection(others)))

    def stating(self, figure: Figure) -> list[tuple[Fact, Figure]]:
        """Every place where the same figure stands, in any spelling."""
        return [(fact, found) for fact, found in self._figures.get(_rough(figure), []) if figure.matches(found)]

    def quoting(self, sentence: str) -> list[Fact]:
        """The facts that a sentence repeats."""
        words, wording = set(terms(sentence, ("you",))), plain(sentence)
        with_rarest = min((self.having.get(word, []) for word in words), key=len, default=self.facts[:_FEW])
        return [fact for fact in with_rarest if words <= fact.terms and wording in fact.wordings]

    @cached_property
    def name_terms(self) -> set[str]:
        return {term for product in self.products.values() for term in product.name_terms}

    @cached_property
    def _figures(self) -> dict[object, list[tuple[Fact, Figure]]]:
        index = defaultdict(list)
        for fact in self.facts:
            for figure in fact.figures:
                index[_rough(figure)].append((fact, figure))
        return index

    def hinted(self, text: str) -> tuple[str, ...]:
        """The products that a text points at with a word of their name or row that is used of nothing else."""
        telling = (term for term in terms(text) if term[0] != "#" and (len(term) > 3 or CHINESE.match(term)))
        return tuple(dict.fromkeys(name for term in telling for name in self._only_used_of(term)))

    def _only_used_of(self, term: str) -> list[str]:
        facts = [fact for fact in self.having.get(term, ()) if fact.passage.kind != "heading"]
        products = (self.products[name] for fact in facts[:1] for name in fact.products)
        names = [p.name for p in products if term in p.card.terms and all(p.name in fact.products for fact in facts)]
        return names if len(names) == 1 else []

    def _about(self, fact: Fact) -> tuple[str, ...]:
        """The products that a fact names, or else those of the sentence before it, or of its heading."""
        catalogue = self.catalogue
        if cells := fact.passage.cells:
            return names_of(catalogue.mentions(cells[0][1]) or catalogue.mentions(fact.text))
        mentions = catalogue.subjects(fact.text)
        before = fact.previous.products if fact.previous else names_of(catalogue.mentions(fact.heading))
        if before and (WORDS.has("general", fact.text) or (fact.role == "contact" and not fact.leans)):
            before = ()
        if fact.previous and before and not re.search(r"\d", fact.text):
            # "You will fold dumplings" is still about the dumpling class.
            mentions = [m for m in mentions if not (fact.text[m.start].islower() or m.product in before[0])]
        return names_of(mentions) or before or (catalogue.begun_in(fact.text) if fact.role == "offer" else ())
