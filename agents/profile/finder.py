"""Finds the products that a customer's words refer to, in any language, by shared words and by meaning."""

from typing import NamedTuple

import numpy as np

from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.text import unaccent
from agents.profile import store
from agents.profile.keywords import Keyword, KeywordIndex, words_in
from agents.profile.records import Product, Profile

_SHORT_LIST = 16  # candidates taken by shared words, and as many again by meaning
_RARE_WORD = 0.65  # the share of a name that one word covers, if no other name has that word
_VARIANT, _CATEGORY, _DESCRIPTION = 0.8, 0.9, 0.55  # a word's weight there, where one in the name has 1


class Match(NamedTuple):
    product: Product
    score: float
    sure: bool  # the text names it, or is so near in meaning that nothing else can be meant


class ProductCandidate(NamedTuple):
    """A product in all its variants, with those that the words name first."""

    variants: list[Product]
    nearness: float  # a cosine
    coverage: float  # the share of the customer's words that the product has
    named: float  # the share of its name that the customer's words have


def find_products(profile: Profile, text: str, *, vector: Vectors | None = None) -> list[Match]:
    """Best first. The variants of a product stand together, and one that the text names is the first of them."""
    if not profile.products or not text.strip():
        return []
    vector = encode([text])[0] if vector is None else vector
    found = store.derived(profile, ProductIndex).candidates(words_in(text), vector)
    best = max(0.4, *(candidate.coverage for candidate in found))
    matches = []
    for variants, nearness, coverage, named in found:
        score = nearness + 0.3 * named + 0.45 * coverage / best
        sure = named > 0.95 or (named > 0.3 and coverage > 0.25 and score > 0.9) or nearness > 0.72
        matches += [Match(product, score, sure) for product in variants]
    return sorted(matches, key=lambda match: -match.score)


class ProductIndex:
    """A profile's products, grouped by name and indexed by their words and vectors."""

    def __init__(self, profile: Profile) -> None:
        families: dict[str, list[Product]] = {}
        for product in profile.products:
            families.setdefault(product.name, []).append(product)
        self._families = list(families.values())
        self.keywords = KeywordIndex([_texts(family) for family in self._families])
        stored, nothing = store.shelf_of(profile).vectors, np.zeros(DIMENSIONS, np.float32)
        passages = [stored.get(family[0].source.passage, nothing) for family in self._families]
        self._passage_vectors = np.array([one if len(one) else nothing for one in passages]).reshape(-1, DIMENSIONS)
        self._name_weights: dict[str, list[dict[str, float]]] = {}
        self._summary_vectors: dict[int, Vectors] = {}

    def candidates(self, words: list[Keyword], vector: Vectors) -> list[ProductCandidate]:
        coverage = self.keywords.coverage(words)
        by_words = [at for at in np.argsort(-coverage, kind="stable")[:_SHORT_LIST].tolist() if coverage[at]]
        listed = sorted({*by_words, *np.argsort(-(self._passage_vectors @ vector))[:_SHORT_LIST].tolist()})
        # The encoder understands a short summary better than a table's row. Each is encoded when first needed.
        if new := [at for at in listed if at not in self._summary_vectors]:
            self._summary_vectors.update(
                zip(new, encode([_summary_of(self._families[at][0]) for at in new]), strict=True)
            )
        keys = {self.keywords.respelled(key) for word in words for key in word.keys}
        singled_out = self.keywords.singled_out(words)
        found = []
        for at in listed:
            variants, named = self._families[at], 0.0
            if coverage[at]:
                variants = sorted(variants, key=lambda product: -self.share_named(product.variant, keys))
                named = max(self.share_named(variants[0].name, keys), _RARE_WORD * float(singled_out[at]))
            found.append(
                ProductCandidate(variants, float(self._summary_vectors[at] @ vector), float(coverage[at]), named)
            )
        return found

    def share_named(self, name: str, keys: set[str]) -> float:
        """The share of a name that the keys cover, with rare words counting more."""
        if (words := self._name_weights.get(name)) is None:
            words = self._name_weights[name] = self._weighted(name)
        return sum(max(shares[key] for key in shared) for shares in words if (shared := keys & shares.keys()))

    def _weighted(self, name: str) -> list[dict[str, float]]:
        words = words_in(name)
        total = sum(self.keywords.rarity(word.text) for word in words)
        return [
            {
                spelling: share * self.keywords.rarity(word.text) / total
                for key, share in word.keys.items()
                for spelling in (key, unaccent(key))
            }
            for word in words
        ]


def _summary_of(product: Product) -> str:
    return ", ".join(filter(None, (product.name, product.category, product.description[:100]))).lower()


def _texts(family: list[Product]) -> list[tuple[str, float]]:
    first = family[0]
    variants = [(product.variant, _VARIANT) for product in family]
    return [(first.description[:400], _DESCRIPTION), (first.category, _CATEGORY), *variants, (first.name, 1.0)]
