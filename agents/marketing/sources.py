"""All that an email may draw on: the company's usable documents, and what the user typed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from agents.core.language import detect
from agents.core.text import CHINESE
from agents.library import documents
from agents.library.figures import Figure
from agents.library.shelf import Entry, Shelf
from agents.library.words import stem
from agents.marketing.facts import DETAILS, SIGNATURE, Fact, facts_of, plain, typed
from agents.marketing.products import Product, is_list, products_in
from agents.marketing.words import WORDS, clause, terms, tokens

_FEW = 2000  # facts that can be gone through one by one


class Mention(NamedTuple):
    start: int
    end: int
    product: str


def sources_of(company_id: str, details: str = "", signature: str = "") -> "Sources":
    library = documents.opened(company_id).derived(_from_shelf)
    own = typed(DETAILS, details, detect(details)) + typed(SIGNATURE, signature, detect(signature))
    return Sources(own, library) if own else library


def _from_shelf(shelf: Shelf) -> "Sources":
    return Sources(shelf.usable)


def _rough(figure: Figure) -> object:
    """What any two figures that match have in common."""
    return figure.kind if figure.kind in ("date", "link") else figure.value


def _key(name: str) -> tuple[str, ...]:
    return tuple(stem(word[0]) for word in tokens(name))


class Sources:
    def __init__(self, entries: list[Entry], base: "Sources | None" = None) -> None:
        """With `base`, the entries come on top of it, and it is neither changed nor read again."""
        added = list(facts_of(entries))
        self.facts: list[Fact] = (base.facts if base else []) + added
        self.products: dict[str, Product] = dict(base.products) if base else {}
        self._names: dict[tuple[str, ...], str] = dict(base._names) if base else {}
        for product in products_in(added):
            self._learn(product)
        self.languages: set[str] = {entry.language for entry in entries} | (base.languages if base else set())
        self._lengths = sorted({len(name) for name in self._names}, reverse=True)
        self._first_words = {name[0] for name in self._names}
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

    def mentions(self, text: str) -> list[Mention]:
        """The products that a text names."""
        found, words, at = [], tokens(text), 0
        stems = [stem(word[0]) for word in words]
        while at < len(words):
            lengths = self._lengths if stems[at] in self._first_words else ()
            fitting = (n for n in lengths if at + n <= len(words) and self._names.get(tuple(stems[at : at + n])))
            if length := next(fitting, 0):
                name = self._names[tuple(stems[at : at + length])]
                found.append(Mention(words[at].start(), words[at + length - 1].end(), name))
            at += length or 1
        return found

    def subjects(self, text: str) -> list[Mention]:
        """The same, less those that another one's row lists: the spring rolls on a platter."""
        found = self.mentions(text)
        rows = [product.fact for mention in found if (product := self.products[mention.product]).fact.passage.cells]
        parts = {
            m.product
            for row in rows
            if len(found) > 1
            for m in self.mentions(row.text)
            if m.product not in row.products
        }
        return [mention for mention in found if mention.product not in parts] or found

    def hinted(self, text: str) -> tuple[str, ...]:
        """The products that a text points at with a word of their name or row that is used of nothing else."""
        telling = (term for term in terms(text) if term[0] != "#" and (len(term) > 3 or CHINESE.match(term)))
        return tuple(dict.fromkeys(name for term in telling for name in self._only_used_of(term)))

    def _only_used_of(self, term: str) -> list[str]:
        facts = [fact for fact in self.having.get(term, ()) if fact.passage.kind != "heading"]
        products = (self.products[name] for fact in facts[:1] for name in fact.products)
        names = [p.name for p in products if term in p.card.terms and all(p.name in fact.products for fact in facts)]
        return names if len(names) == 1 else []

    def owners(self, text: str, figure: Figure, others: list[Figure]) -> tuple[str, ...]:
        """The products named in a sentence that one of its figures is said of."""
        groups: list[list[Mention]] = []
        for mention in self.subjects(text):
            if groups and is_list(text, [groups[-1][-1][:2], mention[:2]]):
                groups[-1].append(mention)
            else:
                groups.append([mention])
        start, end = clause(text, figure.start, figure.end)
        before = [group for group in groups if group[-1].end <= figure.start]
        after = [group for group in groups if group[0].start >= figure.end]
        alike = [other for other in others if other.kind == figure.kind]
        taken = before and any(before[-1][-1].end <= other.start < figure.start for other in alike)
        if after and after[0][0].start < end and (not before or before[-1][-1].end <= start or taken):
            group = after[0][: 1 if len(alike) > 1 else None]  # "$21 for A, B for $18"
        else:
            group = (before[-1:] or after[:1] or [[]])[0]
            rest = [other for other in alike if group and other.start >= group[-1].end]
            if len(group) == len(rest) > 1 and figure in rest:  # respectively
                group = [group[rest.index(figure)]]
        return tuple(dict.fromkeys(mention.product for mention in group))

    def _learn(self, product: Product) -> None:
        key = _key(product.name)
        known = self.products.get(self._names.get(key, ""))
        if known and not known.price and product.price:
            self.products[known.name] = Product(known.name, product.fact, product.price)
        elif key and not known and (product.fact.passage.cells or not self._is_known_by_another_name(product, key)):
            self.products[product.name], self._names[key] = product, product.name
            short = _key(product.short_name)
            if short and short != key:  # it stands for the product only until another has it too
                self._names[short] = "" if short in self._names else product.name

    def _is_known_by_another_name(self, product: Product, key: tuple[str, ...]) -> bool:
        """A "bag of Highland Ember" is no new product, though a "dumpling class" is."""
        parts = (key[start:end] for start in range(len(key)) for end in range(start + 2, len(key) + 1))
        others = (self.products[name] for part in parts if (name := self._names.get(part)))
        added = (product.name_terms - other.name_terms for other in others if other.fact.passage.cells)
        return any(len(words) <= 1 and words.isdisjoint({"#course", "#event", "#subscription"}) for words in added)

    def _about(self, fact: Fact) -> tuple[str, ...]:
        if fact.passage.cells:
            return tuple(
                mention.product for mention in self.mentions(fact.passage.cells[0][1]) or self.mentions(fact.text)
            )
        mentions = self.subjects(fact.text)
        before = fact.previous.products if fact.previous else tuple(m.product for m in self.mentions(fact.heading))
        if before and (WORDS.has("general", fact.text) or (fact.role == "contact" and not fact.leans)):
            before = ()
        if fact.previous and before and not re.search(r"\d", fact.text):
            # "You will fold dumplings" is still about the dumpling class.
            mentions = [m for m in mentions if not (fact.text[m.start].islower() or m.product in before[0])]
        return tuple(dict.fromkeys(mention.product for mention in mentions)) or before
