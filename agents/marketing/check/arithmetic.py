"""Amounts that follow from others: a count times a price, a sum, a difference, a share, or a stated discount."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, islice, product
from typing import NamedTuple

from agents.marketing.check.evidence import Evidence, Fact

_MOST_TRIES = 20_000


class Operand(NamedTuple):
    value: Decimal
    fact: Fact


class Operands(NamedTuple):
    """The prices, counts and discounts that a sentence allows a calculation with."""

    prices: Sequence[Sequence[Operand]]  # of each product, one for each variant that may be meant
    extras: Sequence[Operand] = ()  # other charges that it speaks of
    counts: Sequence[Decimal] = ()
    shares: Sequence[Decimal] = ()  # the counts that it divides among
    percents_off: Sequence[Operand] = ()
    amounts_off: Sequence[Operand] = ()


def derivation(amount: Decimal, operands: Operands, *, is_saving: bool = False) -> list[Fact]:
    """The facts from which the amount follows; none if it does not."""
    results = _savings(operands) if is_saving else _totals(operands)
    found = (facts for value, facts in islice(results, _MOST_TRIES) if rounds_to(value, amount))
    return next(found, [])


def applies(offer: Fact, products: set[str]) -> bool:
    return offer.kind in ("offer", "user") and (not offer.products or not products.isdisjoint(offer.products))


def amounts_of(fact: Fact, evidence: Evidence) -> set[Decimal]:
    """A product's fact may give its price with no currency, which is no less an amount."""
    found = {figure.value for figure in fact.figures if figure.kind == "money"}
    if price := getattr(evidence.index.records.get(fact.id), "price", None):
        found |= {price.amount, price.up_to or price.amount}
    return found


def rounds_to(value: Decimal, amount: Decimal) -> bool:
    """Whether the value rounds to the amount: to the cent, or to the unit for amounts from 1,000."""
    return abs(value - amount) <= (Decimal("0.005") if amount < 1000 else Decimal("0.5"))


def _subtotals(operands: Operands) -> Iterator[tuple[Decimal, list[Fact]]]:
    """Each sum of all the products, taken once or times a count, plus up to two of the extras."""
    counts = [Decimal(1), *operands.counts]
    extras = [some for size in range(3) for some in combinations(operands.extras, size)]
    for prices, times, added in product(
        product(*operands.prices), product(counts, repeat=len(operands.prices)), extras
    ):
        facts = [operand.fact for operand in (*prices, *added)]
        goods = sum((price.value * count for price, count in zip(prices, times, strict=True)), Decimal(0))
        for each in product({Decimal(1), *times}, repeat=len(added)):  # an extra is for the order, or for each item
            yield goods + sum(extra.value * count for extra, count in zip(added, each, strict=True)), facts


def _totals(operands: Operands) -> Iterator[tuple[Decimal, list[Fact]]]:
    for subtotal, facts in _subtotals(operands):
        yield subtotal, facts
        yield from ((subtotal / share, facts) for share in operands.shares if share)
        yield from ((subtotal * (100 - off.value) / 100, [*facts, off.fact]) for off in operands.percents_off)
        yield from ((subtotal - off.value, [*facts, off.fact]) for off in operands.amounts_off)


def _savings(operands: Operands) -> Iterator[tuple[Decimal, list[Fact]]]:
    """What a discount takes off, or how far two prices are apart."""
    for first, second in combinations([price for prices in operands.prices for price in prices], 2):
        yield abs(first.value - second.value), [first.fact, second.fact]
    for subtotal, facts in _subtotals(operands):
        yield from ((subtotal * off.value / 100, [*facts, off.fact]) for off in operands.percents_off)
