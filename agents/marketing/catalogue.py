"""A company's products by name: which of them a text mentions, and which one a figure is said of."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from agents.core.text import CHINESE
from agents.library.figures import Figure
from agents.library.words import stem
from agents.marketing.products import Product, is_list
from agents.marketing.words import clause, tokens

_Key = tuple[str, ...]  # a name's stems
_OWN_KINDS = {"#course", "#event", "#subscription"}  # a "dumpling class" is not dumplings


class Mention(NamedTuple):
    start: int
    end: int
    product: str


class Catalogue:
    def __init__(self, products: Iterable[Product], base: "Catalogue | None" = None) -> None:
        self.products: dict[str, Product] = dict(base.products) if base else {}
        self._names: dict[_Key, str] = dict(base._names) if base else {}
        for product in products:
            self._learn(product)
        self._lengths = sorted({len(name) for name in self._names}, reverse=True)
        self._first_words = {name[0] for name in self._names}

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
        if len(found) < 2:
            return found
        rows = [fact for mention in found if (fact := self.products[mention.product].fact).passage.cells]
        parts = {name for row in rows for name in names_of(self.mentions(row.text)) if name not in row.products}
        return [mention for mention in found if mention.product not in parts] or found

    def begun_in(self, text: str) -> tuple[str, ...]:
        """The products whose first two words a text has, as an offer on "niềng răng" is one on each kind of it."""
        pairs = {pair for pair in pairwise(_key(text)) if not CHINESE.match(pair[0])}
        return tuple(dict.fromkeys(name for key, name in self._names.items() if name and key[:2] in pairs))

    def owners(self, text: str, figure: Figure, others: list[Figure]) -> tuple[str, ...]:
        """The products named in a sentence that one of its figures is said of. `others` are all its figures."""
        lists = self._lists(text)
        before = next((found for found in reversed(lists) if found[-1].end <= figure.start), [])
        after = next((found for found in lists if found[0].start >= figure.end), [])
        alike = [other for other in others if other.kind == figure.kind]
        start, end = clause(text, figure.start, figure.end)
        since = [other for other in alike if before and other.start >= before[-1].end]
        before_is_free = before and before[-1].end > start and not any(other.start < figure.start for other in since)
        if after and after[0].start < end and not before_is_free:  # "$21 for A, B for $18"
            return names_of(after[:1] if len(alike) > 1 else after)
        if len(before) == len(since) > 1 and figure in since:  # respectively
            return (before[since.index(figure)].product,)
        return names_of(before or after)

    def _lists(self, text: str) -> list[list[Mention]]:
        """Its subjects, with those together that only commas and "and" part."""
        lists: list[list[Mention]] = []
        for mention in self.subjects(text):
            if lists and is_list(text, [lists[-1][-1][:2], mention[:2]]):
                lists[-1].append(mention)
            else:
                lists.append([mention])
        return lists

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

    def _is_known_by_another_name(self, product: Product, key: _Key) -> bool:
        """A "bag of Highland Ember" is no new product."""
        parts = (key[start:end] for start in range(len(key)) for end in range(start + 2, len(key) + 1))
        others = (self.products[name] for part in parts if (name := self._names.get(part)))
        added = (product.name_terms - other.name_terms for other in others if other.fact.passage.cells)
        return any(len(words) <= 1 and words.isdisjoint(_OWN_KINDS) for words in added)


def names_of(mentions: Iterable[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mention.product for mention in mentions))


def _key(name: str) -> _Key:
    return tuple(stem(word[0]) for word in tokens(name))
