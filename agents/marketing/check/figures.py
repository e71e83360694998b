"""Checks one figure of a sentence: it must stand in a fact about the same thing, or follow from such facts."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

from agents.core.encoder import encode
from agents.core.locales import Phrase, phrase
from agents.core.prices import Price
from agents.library.figures import Amount, Figure
from agents.marketing.check.arithmetic import amounts_of
from agents.marketing.check.evidence import Fact
from agents.marketing.check.model_sums import TracedSum
from agents.marketing.check.prices import Support, agree, as_a_models_sum, as_a_price, is_one_offer, worked_out
from agents.marketing.check.sentence import ParsedSentence, StatedFigure

_RELATED = 0.45  # the cosine at which two sentences without a word in common are about the same thing
_LENGTHS = {"minute": ("hour", Decimal(1) / 60), "week": ("day", Decimal(7)), "year": ("month", Decimal(12))}


def support(
    sentence: ParsedSentence, figure: Figure, sums: Sequence[TracedSum] = (), *, foreign: bool = False
) -> Support | Phrase:
    """The facts that bear the figure out, or why none does. In a `foreign` language, code reads only the numbers."""
    stated = sentence.stated(figure)
    if figure.kind == "quantity" and figure.value in sentence.counted:
        return Support([])
    if isinstance(figure, Amount):
        found = None if stated.is_in_phrase("side_amount") else as_a_price(sentence, stated, figure.price)
        found = found or _in_a_fact(sentence, stated) or worked_out(sentence, stated, figure.price)
        found = found or as_a_models_sum(sentence, stated, sums)
    elif foreign and figure.kind == "quantity":
        found = as_a_price(sentence, stated, Price(amount=figure.value)) or as_a_models_sum(sentence, stated, sums)
        found = found or _among_cited_numbers(sentence, figure)
    else:
        found = _in_a_fact(sentence, stated) or _as_a_difference(sentence, stated)
        found = found or (as_a_models_sum(sentence, stated, sums) if figure.kind == "percent" else None)
    if found:
        return found
    if stated.named and figure.kind == "money":
        return phrase("marketing.check.other_product", figure=figure.text, product=stated.named[0])
    elsewhere = any(_same(figure, other) for fact in sentence.facts() for other in fact.figures)
    return phrase(f"marketing.check.{'elsewhere' if elsewhere else 'missing'}", figure=figure.text)


def _in_a_fact(sentence: ParsedSentence, stated: StatedFigure) -> Support | None:
    def equal(facts: list[Fact]) -> list[tuple[Fact, StatedFigure]]:
        return [
            (fact, StatedFigure(one, fact.text)) for fact in facts for one in fact.figures if _same(stated.figure, one)
        ]

    if stated.figure.kind in ("link", "phone", "time"):  # which hold wherever they stand
        return next((Support([fact]) for fact, _ in equal(sentence.near_facts()) or equal(sentence.facts())), None)
    fitting = [(fact, source) for fact, source in equal(sentence.facts()) if _fits(sentence, stated, fact, source)]
    if not fitting:
        return None
    fact, best = max(fitting, key=lambda pair: len(stated.words & pair[1].words))
    is_taken_on_trust = fact in sentence.cited or fact.kind == "user" or _is_its_measure(sentence, stated, fact)
    return Support([fact]) if is_taken_on_trust or not _describes_another_figure(sentence, stated, best) else None


def _is_its_measure(sentence: ParsedSentence, stated: StatedFigure, fact: Fact) -> bool:
    is_of_it = not set(stated.named or sentence.implied).isdisjoint(fact.products)
    return is_of_it and stated.figure.kind == "quantity" and bool(stated.figure.unit)


def _fits(sentence: ParsedSentence, stated: StatedFigure, fact: Fact, source: StatedFigure) -> bool:
    """Whether an equal figure in a fact is said of the same thing."""
    figure, is_offer = stated.figure, fact.kind in ("offer", "user")
    products = set(stated.named or sentence.implied)
    about = set(fact.products or (sentence.evidence.described(fact.text, by_name=True) if fact.kind == "offer" else ()))
    same = bool(products & (about or set(sentence.evidence.described(fact.text, by_name=True))))
    if products and about and not same and not _may_also_mean(sentence, stated, fact, about):
        return False
    if stated.is_in_phrase("discount") and not (is_offer or source.is_in_phrase("discount")):
        return False
    if isinstance(figure, Amount) and isinstance(source.figure, Amount):
        is_its_price = fact.kind == "product" and "\n" not in fact.text[: source.figure.start]  # ruled on already
        if is_its_price or not agree(figure.price, source.figure.price):
            return False
        is_given_as_a_price = source.is_in_phrase("side_amount") and not stated.is_in_phrase("side_amount")
        if products and is_given_as_a_price:
            return bool(sentence.words & source.words)
        if stated.named and not (is_offer or same or fact in sentence.cited):
            return bool(sentence.words & source.words)
    if figure.kind in ("percent", "code", "date") and (is_offer or any(one.kind == "code" for one in sentence.figures)):
        return (is_offer and is_one_offer(sentence, fact)) or (not is_offer and figure.kind == "code")
    if (
        fact in sentence.cited
        or fact.kind in ("user", "business")
        or (same and (figure.kind != "quantity" or figure.unit))
    ):
        return True
    if sentence.words & fact.distinctive:
        return True
    own, other = encode([sentence.text, fact.text])
    return float(own @ other) >= _RELATED


def _may_also_mean(sentence: ParsedSentence, stated: StatedFigure, fact: Fact, about: set[str]) -> bool:
    """Whether the sentence may be about the fact's product, although it seems to be about another."""
    if stated.named:
        return stated.figure.kind != "money" and bool(about & set(sentence.named))
    if fact in sentence.cited or about & set(sentence.described):
        return True
    return fact.kind == "statement" and bool(sentence.words & fact.distinctive)


def _describes_another_figure(sentence: ParsedSentence, stated: StatedFigure, best: StatedFigure) -> bool:
    """Whether the words around the figure belong to another one: "14 farms", when there are 14 staff and 9 farms."""
    figure, words, products = stated.figure, stated.words & sentence.words, set(stated.named or sentence.implied)
    if words & best.words:
        return False
    return any(
        words & StatedFigure(other, fact.text).words
        for fact in sentence.facts()
        if words & fact.distinctive and (not (products and fact.products) or products & set(fact.products))
        for other in fact.figures
        if (other.kind, other.unit) == (figure.kind, figure.unit) and not other.spelled and not _same(figure, other)
    )


def _as_a_difference(sentence: ParsedSentence, stated: StatedFigure) -> Support | None:
    """Support for "saves 13 hours" in a fact that says "from 20 hours to 7"."""
    figure = stated.figure
    if figure.kind == "quantity" and stated.is_in_phrase("difference"):
        for fact in sentence.facts():
            if sentence.words & fact.distinctive:
                alike = [one.value for one in fact.figures if one.kind == "quantity" and one.unit in (figure.unit, "")]
                if any(abs(first - second) == figure.value for first, second in combinations(alike, 2)):
                    return Support([fact], exact=False)
    return None


def _among_cited_numbers(sentence: ParsedSentence, figure: Figure) -> Support | None:
    """As the 17 of "17 de abril". A product's price has been ruled on already."""
    for fact in *sentence.cited, *(one for one in sentence.evidence.general if figure.value in _date_parts(one)):
        numbers = {*map(Decimal, re.findall(r"\d+", fact.text)), *(one.value for one in fact.figures)}
        if figure.value in numbers and not (
            fact.kind == "product" and figure.value in amounts_of(fact, sentence.evidence)
        ):
            return Support([fact], exact=False)
    return None


def _date_parts(fact: Fact) -> set[int | None]:
    return {
        part for figure in fact.figures if figure.kind == "date" for day in figure.value for part in (day.day, day.year)
    }


def _same(figure: Figure, source: Figure) -> bool:
    if isinstance(figure, Amount) and isinstance(source, Amount):
        return {figure.price.amount, figure.price.up_to} - {None} <= {source.price.amount, source.price.up_to}
    if figure.kind == source.kind == "quantity" and figure.unit and figure.unit != source.unit:
        return _length(figure) == _length(source) or figure.matches(source)
    return figure.matches(source)


def _length(figure: Figure) -> tuple[str, Decimal]:
    """A duration in a common unit, so that 24 months equal 2 years."""
    unit, factor = _LENGTHS.get(figure.unit, (figure.unit, Decimal(1)))
    return unit, round(figure.value * factor, 3)
