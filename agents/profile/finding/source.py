"""All the records of one source, found by the built-in engine."""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agents.core.encoder import Vectors
from agents.core.text import fold, unaccent
from agents.library.shelf import Entry
from agents.profile.finding import prose, questions, rows
from agents.profile.finding.business import business_in
from agents.profile.finding.offers import offers_in
from agents.profile.finding.points import points_in
from agents.profile.finding.sentences import sentence_groups, sentences_of
from agents.profile.finding.surcharges import with_surcharged_variants
from agents.profile.names import ProductNames
from agents.profile.records import Findings, Product
from agents.profile.terms import WORDS, is_generic

_ENOUGH_CARDS = 3
_PRICE = re.compile(r"[$£€]\d|\d\.\d\d$")


def findings_in(details: dict[str, Any], entries: list[Entry], vectors: dict[int, Vectors]) -> Findings:
    articles = set(details.get("articles", ()))  # they speak of other businesses, their prices and their addresses
    entries = [entry for entry in entries if entry.url not in articles]
    sentences = list(sentences_of(entries))
    grouped = list(sentence_groups(sentences))
    listed = [
        product for product in rows.products_in(entries) if not (product.source.url and _is_fragment(product.name))
    ]
    # Where a site has cards or tables for its products, the prices in its sentences are fees and examples.
    has_cards = sum(bool(product.source.url and product.price) for product in listed) >= _ENOUGH_CARDS
    mentioned = [] if has_cards else _not_listed(list(prose.products_in(sentences)), listed)
    products = list(with_surcharged_variants([*listed, *mentioned], sentences, entries))
    with ThreadPoolExecutor(1) as pool:  # the encoder works on the points meanwhile
        points = pool.submit(points_in, grouped, products, vectors)
        business = business_in(details, [entry for entry in entries if entry.usable])
    products = [product for product in products if product.price or not _is_same(product.name, business.name)]
    return Findings(
        business=business,
        products=tuple(_without_empty_categories(products, entries, business.name)),
        offers=tuple(offers_in(grouped, entries)),
        answers=(*rows.answers_in(entries), *questions.answers_in(sentences)),
        points=tuple(points.result()),
    )


def _is_same(first: str, second: str) -> bool:
    return unaccent(fold(first)) == unaccent(fold(second))


def _is_fragment(name: str) -> bool:
    """Whether a name is only the end of a wrapped line ("or sausage") that a price happens to follow."""
    return name[0].islower() and WORDS.opens("joins", name)


def _not_listed(mentioned: list[Product], listed: list[Product]) -> list[Product]:
    """The products from sentences, except those that repeat a listed product at its price."""
    if not mentioned:
        return []
    names = ProductNames(product.name for product in listed)
    known = {(product.name, product.price.amount) for product in listed if product.price}
    return [
        product
        for product in mentioned
        if not any((name, product.price and product.price.amount) in known for name in names.found_in(product.name))
    ]


def _without_empty_categories(products: list[Product], entries: list[Entry], business_name: str) -> list[Product]:
    """Clear categories that say nothing: the file's title, the business's name, "Price list" and the like."""
    tops = {entry.heading.partition("\n")[0] for entry in entries[1:]}
    categories = {product.category for product in products} - {""}
    empty = {
        one
        for one in categories
        if {one} == tops
        or _is_same(one, business_name)
        or is_generic(one)
        or _PRICE.search(one)
        or WORDS.has("showcase", one)
    }
    return [one.model_copy(update={"category": ""}) if one.category in empty else one for one in products]
