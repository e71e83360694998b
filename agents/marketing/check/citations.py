"""What a model says that its draft rests on, and which of the figures that code cannot place are left to the judge."""

from decimal import Decimal
from typing import NamedTuple

from agents.library.figures import Amount, Figure, figures_in
from agents.marketing.check.evidence import Fact
from agents.marketing.check.model_sums import VerifiedSum
from agents.marketing.check.prices import as_a_price
from agents.marketing.check.sentence import ParsedSentence


class Citations(NamedTuple):
    facts: tuple[Fact, ...] = ()  # none unless a model wrote the draft
    sums: tuple[VerifiedSum, ...] = ()
    topic: str = ""
    foreign: bool = False  # the draft is in a language of which code reads only the numbers
    has_bare_prices: bool = False  # and code does not know its word for the currency, so any number may be a price

    def leaves_to_judge(self, sentence: ParsedSentence, figure: Figure) -> bool:
        """Code has the last word on codes, links, discounts, invented amounts and the price of a named product.

        It cannot follow every rewording of a count, a date or a time, or tell what each amount of a sentence is for.
        """
        if not self.facts:
            return False
        if figure.kind == "money" or (figure.kind == "quantity" and self.has_bare_prices):
            return self._has_source(figure.value) and not _is_given_as_the_price(sentence, figure)
        return figure.kind in ("quantity", "date", "time") or (figure.kind, figure.value) == ("percent", 100)

    def _has_source(self, amount: Decimal) -> bool:
        stated = (*figures_in(self.topic), *(figure for fact in self.facts for figure in fact.figures))
        return amount in (*(one.value for one in stated if one.kind == "money"), *(one.result for one in self.sums))


def _is_given_as_the_price(sentence: ParsedSentence, figure: Figure) -> bool:
    """Whether the sentence ties the amount to a product by name, and does not also give that product's true price."""
    named = sentence.stated(figure).named
    others = ((sentence.stated(one), one.price) for one in sentence.figures if isinstance(one, Amount))
    return bool(named) and not any(one.named == named and as_a_price(sentence, one, price) for one, price in others)
