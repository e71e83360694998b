"""What a model says that its draft rests on, and which of the figures that code cannot place are left to the judge."""

from decimal import Decimal
from typing import NamedTuple

from agents.core.sums import is_rounded_from, percent_factors
from agents.library.figures import Amount, Figure, figures_in
from agents.marketing.check.evidence import Fact
from agents.marketing.check.model_sums import TracedSum
from agents.marketing.check.sentence import ParsedSentence, StatedFigure


class Citations(NamedTuple):
    facts: tuple[Fact, ...] = ()  # none unless a model wrote the draft
    sums: tuple[TracedSum, ...] = ()
    topic: str = ""
    foreign: bool = False  # the draft is in a language of which code reads only the numbers
    has_bare_prices: bool = False  # and code does not know its word for the currency, so any number may be a price

    def leaves_to_judge(self, sentence: ParsedSentence, figure: Figure) -> bool:
        """Code has the last word on codes, links, discounts, invented amounts and the price of a named product.

        It cannot follow every rewording of a count, a date or a time, or tell what each amount of a sentence is for.
        """
        if not self.facts:
            return False
        stated = sentence.stated(figure)
        if figure.kind == "money" or (figure.kind == "quantity" and self.has_bare_prices):
            upper = figure.price.up_to if isinstance(figure, Amount) else None  # "from $189 to $199" is two amounts
            if upper:
                return self._has_source(figure.value) and self._has_source(upper)
            return self._has_source(figure.value) and not _is_given_as_the_price(sentence, stated)
        if figure.kind == "percent":
            is_worked_out = not percent_factors([figure.value]).isdisjoint(one.result for one in self.sums)
            return is_worked_out or ("%" in figure.text and not self.foreign and not stated.is_in_phrase("discount"))
        return figure.kind in ("quantity", "date", "time")

    def _has_source(self, amount: Decimal) -> bool:
        stated = (*figures_in(self.topic), *(figure for fact in self.facts for figure in fact.figures))
        is_stated = any(one.value == amount for one in stated if one.kind == "money")
        return is_stated or is_rounded_from(amount, (one.result for one in self.sums))


def _is_given_as_the_price(sentence: ParsedSentence, stated: StatedFigure) -> bool:
    """Whether it is the only amount beside a product's name, or the price of another product in the sentence."""
    others = sentence.evidence.variants(name for name in sentence.named if name not in stated.named)
    prices = {one.price.amount for one in others if one.price}
    is_alone = sum(figure.kind == stated.figure.kind for figure in sentence.figures) == 1
    return bool(stated.named) and (is_alone or stated.figure.value in prices)
