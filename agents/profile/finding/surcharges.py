"""Lessons and services that are priced one way, such as online, and cost a stated amount more another way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agents.core.lexicon import lower
from agents.core.locales import translate
from agents.core.prices import Price, format_price, prices_in
from agents.library.shelf import Entry
from agents.profile.finding.prose import around
from agents.profile.finding.sentences import Sentence, joined
from agents.profile.records import Product
from agents.profile.terms import WORDS


class _Surcharge(NamedTuple):
    sentence: Sentence
    way: str
    extra: Price


def with_surcharged_variants(
    products: list[Product], sentences: list[Sentence], entries: list[Entry]
) -> Iterator[Product]:
    """The products, with two variants in place of each that has such a surcharge in its section."""
    surcharges = {found.sentence.passage.heading: found for found in _surcharges(sentences)}
    headings = {entry.id: entry.heading for entry in entries}
    for product in products:
        heading = headings[product.source.passage]
        surcharge, price = surcharges.get(heading), product.price
        ways = WORDS.found("ways", f"{heading} {product.source.quote}") - {surcharge.way} if surcharge else set()
        if not (surcharge and price) or product.variant or price.up_to or len(ways) != 1:
            yield product
        else:
            language = surcharge.sentence.passage.language
            yield product.model_copy(update={"variant": translate(f"profile.ways.{ways.pop()}", language)})
            quote = joined(dict.fromkeys([product.source.quote, surcharge.sentence.text]))
            dearer = {
                "variant": translate(f"profile.ways.{surcharge.way}", language),
                "price": _plus(price, surcharge.extra, language),
                "source": product.source.model_copy(update={"quote": quote}),
            }
            yield product.model_copy(update=dearer)


def _surcharges(sentences: list[Sentence]) -> Iterator[_Surcharge]:
    for sentence in sentences:
        text = lower(sentence.text)
        ways = {way: found.start() for way, sign in WORDS.concepts("ways").items() if (found := sign.search(text))}
        prices = prices_in(sentence.text) if ways and not sentence.passage.until else []
        for price in prices:
            if WORDS.has("surcharge", around(sentence.text, price)):
                clause = max(text.rfind(mark, 0, price.start) for mark in ("，", ", ", ";"))
                named = [way for way, at in ways.items() if at > clause] or list(ways)
                yield _Surcharge(sentence, min(named, key=ways.__getitem__), price.price)


def _plus(price: Price, extra: Price, language: str) -> Price:
    """The sum, written as the source writes its prices where they are plain whole numbers."""
    total = price.amount + extra.amount
    plain = re.fullmatch(r"(\D*)(\d+)(\D*)", price.figure)
    if plain and int(plain[2]) == price.amount and total == int(total):
        return price.model_copy(update={"amount": total, "figure": f"{plain[1]}{int(total)}{plain[3]}"})
    figure = format_price(Price(amount=total, currency=price.currency), language)
    return price.model_copy(update={"amount": total, "figure": figure})
