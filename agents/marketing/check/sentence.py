"""A sentence as the check reads it: its figures, and the product and variant that each is said of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property

from agents.core.lexicon import lower
from agents.library.figures import Figure, figures_in
from agents.marketing.check.evidence import Evidence, Fact, NameSpan
from agents.marketing.content_words import distinctive_words, size_words
from agents.marketing.cues import WORDS, clause
from agents.profile.records import Product

_SEARCHED_WHOLE = 100  # products; a larger catalogue is searched only for those in question


@dataclass(frozen=True)
class StatedFigure:
    figure: Figure
    text: str  # the sentence or the fact that it stands in
    named: tuple[str, ...] = ()  # the products that the text ties it to

    @cached_property
    def clause(self) -> str:
        start, end = clause(self.text, self.figure.start, self.figure.end)
        return self.text[start:end]

    @cached_property
    def words(self) -> frozenset[str]:
        """Its distinctive words, without those of its products' names."""
        return distinctive_words(self.clause)

    def is_in_phrase(self, phrase: str) -> bool:
        """Whether it stands in one of the grammar's phrases, where § marks the figure's place."""
        start, end = self.figure.start, self.figure.end
        return bool(
            _phrase(phrase).search(lower(f"{self.text[max(start - 60, 0) : start]}§{self.text[end : end + 40]}"))
        )

    def variants(self, family: list[Product]) -> list[Product]:
        """The variants that the figure's clause names, or else its sentence. All of them if neither does."""
        label = lower(self.text[: self.figure.start]).rstrip("-–:： ")  # as in "Large, 2 dogs – $40"
        if labelled := [one for one in family if "," in one.variant and label.endswith(lower(one.variant))]:
            return [max(labelled, key=lambda one: len(one.variant))]
        own = [size_words(product.variant) for product in family]
        shared = set.intersection(*own) if own else set()
        for text in self.clause, self.text:
            said = size_words(text.replace(self.figure.text, " "))
            fits = [(len((words - shared) & said), -len(words - said)) for words in own]
            if fits and max(fits)[0]:
                return [product for product, fit in zip(family, fits, strict=True) if fit == max(fits)]
        return family


@dataclass
class ParsedSentence:
    text: str
    evidence: Evidence
    implied: tuple[str, ...] = ()  # the products of the sentences before it, or of the email
    cited: tuple[Fact, ...] = ()  # by a model, whose word is taken for what their figures are about
    counted: set[Decimal] = field(default_factory=set)  # the counts that a sum has used

    @cached_property
    def mentions(self) -> list[NameSpan]:
        """A line of a product's card may name only a variant, and a variant may share its name with a product."""
        found, line = self.evidence.mentions(self.text), lower(self.text).lstrip("•-*– ")
        if (
            len(self.implied) == 1
            and line.startswith(self._variants_of(self.implied))
            and not line.startswith(lower(self.implied[0]))
        ):
            return [NameSpan(self.implied[0], 0, 0)]
        variants = self._variants_of(mention.name for mention in found[:1])
        return [*found[:1], *(mention for mention in found[1:] if lower(mention.name) not in variants)]

    @cached_property
    def named(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.name for mention in self.mentions))

    @cached_property
    def described(self) -> tuple[str, ...]:
        return () if self.named else self.evidence.described(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        """Its telling words, less its products' names."""
        return distinctive_words(self.text) - distinctive_words(" | ".join(self.named))

    @cached_property
    def figures(self) -> list[Figure]:
        """The figures that claim something. Amounts come first, as a sum may account for the counts."""
        return sorted(filter(self._is_a_claim, self._numbers), key=lambda figure: figure.kind != "money")

    @cached_property
    def counts(self) -> list[Decimal]:
        stated = (figure.value for figure in self._numbers if figure.kind == "quantity")
        return [*stated, *map(Decimal, sorted(WORDS.found("counts", self.text)))]

    def stated(self, figure: Figure) -> StatedFigure:
        return StatedFigure(figure, self.text, self._products_of(figure))

    def near_facts(self) -> list[Fact]:
        """The facts in which its figures most likely stand."""
        names = (*self.named, *self.implied, *self.described)
        return [*self.cited, *self.evidence.of_products(names), *self.evidence.recorded]

    def facts(self) -> list[Fact]:
        evidence, families = self.evidence, self.evidence.index.families
        names = families if len(families) <= _SEARCHED_WHOLE else (*self.named, *self.implied, *self.described)
        others = *evidence.general, *evidence.of_products(names), *evidence.quotes_on(names)
        return list(dict.fromkeys([*self.near_facts(), *others]))

    @cached_property
    def _numbers(self) -> list[Figure]:
        """Its figures, except those in the name of a product, a variant or the company."""
        spans = [(mention.start, mention.end) for mention in self.mentions]
        labels = *self._variants_of((*self.named, *self.implied[:1])), lower(self.evidence.profile.business.name)
        spans += [
            found.span() for label in labels if label for found in re.finditer(re.escape(label), lower(self.text))
        ]
        return [
            figure
            for figure in figures_in(self.text)
            if figure.kind == "link" or not any(start <= figure.start and figure.end <= end for start, end in spans)
        ]

    def _is_a_claim(self, figure: Figure) -> bool:
        """False for a list's numbering, "0% interest", "one day", "two favourites" and "a thousand thanks"."""
        is_numbering = figure.start == 0 and re.match(r"\d\d?[.)、](?!\d)", self.text)
        if is_numbering or (figure.kind == "percent" and not figure.value):
            return False
        if figure.spelled and figure.unit:
            return bool(figure.value > 1) or "-" in figure.text
        return not figure.spelled or (figure.value >= 200 and str(figure.value).strip("0") != "1")

    def _products_of(self, figure: Figure) -> tuple[str, ...]:
        """The products that a figure is said of: by order if their numbers match, or else the nearest ones."""
        mentions, alike = self.mentions, [other for other in self.figures if other.kind == figure.kind]
        if len(mentions) == len(alike):
            return (mentions[alike.index(figure)].name,)
        start, end = clause(self.text, figure.start, figure.end)
        before = [mention for mention in mentions if mention.start < figure.start]
        beside = [mention for mention in mentions if start <= mention.start < end]
        owners = ([one for one in beside if one in before] or beside[:1] or before or mentions[:1])[-1:]
        for mention in reversed(mentions):
            if mention.end <= owners[0].start and WORDS.is_all("joining", self.text[mention.end : owners[0].start]):
                owners.insert(0, mention)
        return tuple(dict.fromkeys(mention.name for mention in owners))

    def _variants_of(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(lower(product.variant) for product in self.evidence.variants(names) if len(product.variant) > 1)


@cache
def _phrase(key: str) -> re.Pattern[str]:
    return re.compile(WORDS.source(f"around.{key}"))
