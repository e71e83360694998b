"""A figure in its sentence: which product it is said of, and the words that tell what it measures."""

from dataclasses import dataclass
from functools import cached_property

from agents.library.figures import Figure, figures
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.facts import Fact
from agents.marketing.products import nature
from agents.marketing.words import WORDS, clause, joined, runs, terms

# What a word counts for, by where it stands.
_IN_SENTENCE, _IN_CLAUSE, _COUNTED = 0.25, 1.0, 2.0


@dataclass
class Said:
    """As an email says it."""

    figure: Figure
    text: str
    named: tuple[str, ...]  # the products that the sentence says it of
    implied: tuple[str, ...]  # or else those of the sentences before

    @property
    def products(self) -> tuple[str, ...]:
        return self.named or self.implied

    @cached_property
    def clause(self) -> str:
        return self.text[slice(*clause(self.text, self.figure.start, self.figure.end))]

    @cached_property
    def words(self) -> dict[str, float]:
        far, near = self._surroundings()
        weights = dict.fromkeys(terms(far), _IN_SENTENCE) | dict.fromkeys(terms(near), _IN_CLAUSE)
        if self.figure.kind == "quantity" and not self.figure.unit:
            following = self.clause.partition(self.figure.text)[2]
            counted = next(iter(runs(following[:18])), [])
            weights |= dict.fromkeys(terms(joined(counted))[:4], _COUNTED)
        own = terms(self.figure.text)
        return {term: weight for term, weight in weights.items() if term not in own}

    @cached_property
    def nature(self) -> str:
        return nature(self.text, self.figure)

    @property
    def period(self) -> set[str]:
        """Per month, per year."""
        before, figure, after = self.clause.partition(self.figure.text)
        return WORDS.found("periods", before[-8:] + figure + after[:12])

    @cached_property
    def is_offer(self) -> bool:
        return LIBRARY_WORDS.has("offer", self.text) or any(figure.kind == "code" for figure in figures(self.text))

    def _surroundings(self) -> tuple[str, str]:
        return self.text, self.clause


@dataclass
class Stated(Said):
    """As a source states it, where its heading and the rest of its row speak for it too."""

    fact: Fact

    @property
    def period(self) -> set[str]:
        return super().period or WORDS.found("periods", self.clause) or WORDS.found("periods", self.text)

    @cached_property
    def is_offer(self) -> bool:
        return self.fact.role == "offer"

    def _surroundings(self) -> tuple[str, str]:
        described = (value for _, value in self.fact.passage.cells if len(value) > 25)
        return f"{self.text}, {self.fact.heading}", ", ".join([self.clause, *self.products, *described])
