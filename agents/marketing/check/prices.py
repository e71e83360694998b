"""Checks an amount against the products' prices: it is one of them, or follows from them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from agents.core.language import detect
from agents.core.prices import Price
from agents.core.sums import is_rounded_from
from agents.marketing.check.arithmetic import Operand, Operands, applies, derivation
from agents.marketing.check.evidence import Fact
from agents.marketing.check.model_sums import TracedSum
from agents.marketing.check.sentence import ParsedSentence, StatedFigure
from agents.marketing.cues import WORDS
from agents.profile.records import Product

_MOST_OPERANDS = 4  # of each sort
_ALIKE = [
    {"USD", "AUD", "CAD", "NZD", "SGD", "HKD", "TWD"},
    {"CNY", "TWD", "HKD"},
]  # a bare $ or 元 is read as the first


class Support(NamedTuple):
    facts: list[Fact]
    exact: bool = True  # false where the sentence leaves open which product, variant or end of a range it means


def as_a_price(sentence: ParsedSentence, stated: StatedFigure, price: Price) -> Support | None:
    """The amount as the price of the products that the sentence names, describes or leaves understood."""
    evidence, spans_several = sentence.evidence, price.is_from or price.up_to is not None
    if stated.named:
        each = [_priced(sentence, [name], stated, price) for name in stated.named]
        if len(found := list(filter(None, each))) == len(each):
            return Support([fact for one in found for fact in one.facts], all(one.exact for one in found))
        return _priced(sentence, sentence.named, stated, price) if spans_several else None
    for meant in evidence.described(stated.clause), sentence.described:
        if support := _priced(sentence, meant, stated, price):
            return support
    cited = [name for fact in sentence.cited if fact.kind == "product" for name in fact.products]
    if evidence.described(stated.clause, by_name=True) and not cited and not spans_several:
        return None
    if support := _priced(sentence, [*sentence.implied, *cited], stated, price):
        return support._replace(exact=support.exact and len(sentence.implied) == 1)
    language = evidence.profile.language
    if spans_several or (not sentence.implied and detect(sentence.text, language) != language):
        ends = _ends(price)
        costing = {product.name for product in evidence.profile.products if ends & _ends(product.price)}
        support = _priced(sentence, sorted(costing), stated, price)
    return support and support._replace(exact=False)


def worked_out(sentence: ParsedSentence, stated: StatedFigure, price: Price) -> Support | None:
    """The amount from the prices, counts, extras and discounts that the sentence speaks of."""
    is_saving = stated.is_in_phrase("difference")
    is_one_total = is_saving or sum(figure.kind == "money" for figure in sentence.figures) == 1
    unnamed = () if stated.named else (*sentence.described, *sentence.implied)
    for names in filter(None, (sentence.named * is_one_total, stated.named, *((name,) for name in unnamed))):
        operands = _operands(sentence, stated, price, names[:_MOST_OPERANDS])
        facts = derivation(price.amount, operands, is_saving=is_saving)
        if facts and (is_saving or len(facts) > 1 or all(one.value != price.amount for one in operands.prices[0])):
            sentence.counted.update(operands.counts)
            return Support(facts)
    return None


def as_a_models_sum(sentence: ParsedSentence, stated: StatedFigure, sums: Iterable[TracedSum]) -> Support | None:
    """The figure as a model has worked it out, from the price of a product that the sentence names, if it names one."""
    for one in sums:
        summed = {name for fact in one.facts for name in fact.products}
        is_of_another = summed and sentence.named and summed.isdisjoint(sentence.named)
        if one.is_verified and is_rounded_from(stated.figure.value, [one.result]) and not is_of_another:
            sentence.counted.update(one.numbers)
            return Support(one.facts, exact=False)
    return None


def agree(price: Price, source: Price) -> bool:
    """Whether two amounts are in one currency, and for the same stretch of time."""
    said, given = WORDS.found("periods", price.unit), WORDS.found("periods", source.unit)
    return _same_currency(price, source) and not (said and given and said.isdisjoint(given))


def is_one_offer(sentence: ParsedSentence, offer: Fact) -> bool:
    """Whether the sentence's percentage and code are both this offer's."""
    for kind in "percent", "code":
        said = [figure for figure in sentence.figures if figure.kind == kind]
        own = [figure for figure in offer.figures if figure.kind == kind]
        if len(said) == 1 and own and not any(map(said[0].matches, own)):
            return False
    return True


def _priced(sentence: ParsedSentence, names: Sequence[str], stated: StatedFigure, price: Price) -> Support | None:
    """Match the amount with these products' prices. A range needs both its ends, and "from" the lowest price."""
    evidence, ends = sentence.evidence, _ends(price)
    meant = [product for name in names for product in stated.variants(evidence.family(name)) if product.price]
    fitting = [one for one in meant if one.price and ends & _ends(one.price) and agree(price, one.price)]
    if not ends <= {end for product in fitting for end in _ends(product.price)}:
        return None
    family = [product for product in meant if product.name == fitting[0].name]
    if price.is_from and price.amount != min(min(_ends(product.price)) for product in family):
        return None
    exact = price.is_from or price.up_to is not None or all(_costs_exactly(product, price) for product in family)
    return Support([evidence.index.product_fact(product) for product in fitting[:2]], exact)


def _operands(sentence: ParsedSentence, stated: StatedFigure, price: Price, names: Sequence[str]) -> Operands:
    evidence = sentence.evidence
    prices = [
        [
            Operand(product.price.amount, evidence.index.product_fact(product))
            for product in stated.variants(evidence.family(name))
            if product.price and _same_currency(price, product.price)
        ]
        for name in names
    ]
    facts = [fact for fact in sentence.facts() if not fact.products or set(names) & set(fact.products)]
    amounts = [(fact, StatedFigure(one, fact.text)) for fact in facts for one in fact.figures if one.kind == "money"]
    extras = [
        Operand(said.figure.value, fact)
        for fact, said in amounts
        if sentence.words & fact.distinctive and fact.kind != "offer" and not said.is_in_phrase("discount")
        if fact.kind != "product" or said.is_in_phrase("side_amount")
    ]
    is_reduced = WORDS.has("reduced", sentence.text) or any(one.kind in ("percent", "code") for one in sentence.figures)
    offers = [fact for fact in facts if is_reduced and applies(fact, set(names)) and is_one_offer(sentence, fact)]
    serves = [one.value for own in prices for operand in own for one in operand.fact.figures if one.kind == "quantity"]
    counts = sentence.counts[:_MOST_OPERANDS]
    return Operands(
        prices,
        extras[:_MOST_OPERANDS],
        counts,
        [*counts, *serves] if price.unit or stated.is_in_phrase("share") else [],
        [Operand(one.value, fact) for fact in offers for one in fact.figures if one.kind == "percent"],
        [
            Operand(said.figure.value, fact)
            for fact, said in amounts
            if fact in offers and said.is_in_phrase("discount")
        ],
    )


def _ends(price: Price | None) -> set[Decimal]:
    return {price.amount, price.up_to or price.amount} if price else set()


def _costs_exactly(product: Product, price: Price) -> bool:
    return product.price is not None and not product.price.is_from and _ends(product.price) == {price.amount}


def _same_currency(price: Price, source: Price) -> bool:
    currencies = {price.currency, source.currency} - {""}
    return len(currencies) < 2 or any(currencies <= alike and currencies & {"USD", "CNY"} for alike in _ALIKE)
