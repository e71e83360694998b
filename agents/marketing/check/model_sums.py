"""Traces the sums that a model shows for its draft to the facts that it cites."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from agents.core.sums import CALENDAR, SMALL_COUNTS, Sum, percent_factors, right_sums
from agents.library.figures import figures_in
from agents.marketing.check.arithmetic import amounts_of, applies
from agents.marketing.check.evidence import Evidence, Fact
from agents.marketing.cues import WORDS


class TracedSum(NamedTuple):
    """A right sum whose amounts are cited, or are the results of earlier sums."""

    result: Decimal
    facts: list[Fact]
    numbers: frozenset[Decimal]  # all that went into it
    is_verified: bool  # its counts and rates are stated too


def traced_sums(shown: Iterable[str], cited: Sequence[Fact], email: str, evidence: Evidence) -> list[TracedSum]:
    traced: list[TracedSum] = []
    for one in right_sums(shown):
        earlier = [other for other in traced if other.result in one.numbers]
        facts = [fact for fact in cited if amounts_of(fact, evidence) & one.numbers]
        amounts = set[Decimal]().union(*(amounts_of(fact, evidence) for fact in facts))
        facts += [fact for other in earlier for fact in other.facts]
        names = {name for fact in facts for name in fact.products}
        rates = [
            fact for fact in cited if _rates(fact) & one.numbers and (fact.kind != "offer" or applies(fact, names))
        ]
        factors = _counts(one, [email, *(fact.text for fact in (*facts, *evidence.typed))]).union(*map(_rates, rates))
        if one.follows_from(amounts | {other.result for other in earlier}, one.numbers):
            is_verified = one.follows_from(amounts | {other.result for other in earlier if other.is_verified}, factors)
            traced.append(TracedSum(one.result, list(dict.fromkeys([*facts, *rates])), one.numbers, is_verified))
    return traced


def _rates(fact: Fact) -> set[Decimal]:
    return percent_factors(figure.value for figure in fact.figures if figure.kind == "percent")


def _counts(one: Sum, texts: list[str]) -> set[Decimal]:
    """What an amount may be scaled by. Dividing makes a price look lower, so a divisor must be stated."""
    text = "\n".join(texts)
    stated = {figure.value for figure in figures_in(text) if figure.kind == "quantity"}
    stated |= set(map(Decimal, WORDS.found("counts", text)))
    return stated | (CALENDAR if WORDS.found("periods", text) else set()) | (SMALL_COUNTS | CALENDAR) - one.divisors
