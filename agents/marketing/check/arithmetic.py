"""Amounts that follow from others: a count times a price, a sum, a difference, a share, or a stated discount."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, islice, product
from typing import NamedTuple

from pydantic import BaseModel, Field

from agents.marketing.check.evidence import Evidence, Fact

_MOST_TRIES = 20_000


class Operand(NamedTuple):
    value: Decimal
    fact: Fact


class Operands(NamedTuple):
    """What a sentence gives reason to calculate with."""

    prices: Sequence[Sequence[Operand]]  # of each product, one for each variant that may be meant
    extras: Sequence[Operand] = ()  # other charges that it speaks of
    counts: Sequence[Decimal] = ()
    shares: Sequence[Decimal] = ()  # the counts that it divides among
    percents_off: Sequence[Operand] = ()
    amounts_off: Sequence[Operand] = ()


class Term(BaseModel):
    source: str = Field(description="id")
    amount: float = Field(description="As that source gives it")
    times: int = Field(default=1, description="-1 subtracts")


class Sum(BaseModel):
    """How an amount that no source states was worked out."""

    total: float
    terms: list[Term]
    discount: str = Field(default="", description="The id of the offer that is applied")
    shared_by: int = 1


def derivation(amount: Decimal, operands: Operands, *, is_saving: bool = False) -> list[Fact]:
    """The facts from which the amount follows; none if it does not."""
    results = _savings(operands) if is_saving else _totals(operands)
    found = (facts for value, facts in islice(results, _MOST_TRIES) if rounds_to(value, amount))
    return next(found, [])


def verified_sum(amount: Decimal, working: Sum, evidence: Evidence, counts: Sequence[Decimal]) -> list[Fact]:
    """The facts of a model's sum, if each term stands in its source and they come to the amount."""
    terms = []
    for term in working.terms:
        value = Decimal(str(term.amount))
        stating = (fact for fact in evidence.with_id(term.source) if value in amounts_of(fact, evidence))
        if (fact := next(stating, None)) is None or (term.times < 0 and fact.kind == "statement"):
            return []
        terms.append(Operand(value * term.times, fact))
    facts = [term.fact for term in terms]
    stated = {*counts, *(figure.value for fact in facts for figure in fact.figures if figure.kind == "quantity"), 1}
    if working.shared_by not in stated or working.shared_by < 1:
        return []
    total = sum((term.value for term in terms), Decimal(0))
    names = {name for fact in facts for name in fact.products}
    offers = [fact for fact in evidence.with_id(working.discount) if working.discount and applies(fact, names)]
    results = [total]
    for offer in offers:
        off = [total * figure.value / 100 for figure in offer.figures if figure.kind == "percent"]
        off += amounts_of(offer, evidence)
        results += [*off, *(total - saving for saving in off)]
    return [*facts, *offers] if any(rounds_to(result / working.shared_by, amount) for result in results) else []


def applies(offer: Fact, products: set[str]) -> bool:
    return offer.kind in ("offer", "user") and (not offer.products or not products.isdisjoint(offer.products))


def amounts_of(fact: Fact, evidence: Evidence) -> set[Decimal]:
    """A product's fact may give its price with no currency, which is no less an amount."""
    found = {figure.value for figure in fact.figures if figure.kind == "money"}
    if price := getattr(evidence.index.records.get(fact.id), "price", None):
        found |= {price.amount, price.up_to or price.amount}
    return found


def rounds_to(value: Decimal, amount: Decimal) -> bool:
    """To the cent, or for currencies with long figures to the unit."""
    return abs(value - amount) <= (Decimal("0.005") if amount < 1000 else Decimal("0.5"))


def _subtotals(operands: Operands) -> Iterator[tuple[Decimal, list[Fact]]]:
    """Every product, once or by a count, with any two of the extras."""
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
