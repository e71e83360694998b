"""The fact check, in code. It marks as verified only what it has found in the sources."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.locales import Phrase, phrase
from agents.core.text import sentences
from agents.library.figures import Figure, figures
from agents.marketing.catalogue import names_of
from agents.marketing.facts import Fact, similarities
from agents.marketing.figure_check import RELATED, FigureCheck
from agents.marketing.said import Said
from agents.marketing.sources import Sources
from agents.marketing.words import WORDS, clause, is_denied, terms

Verdict = Literal["verified", "similar", "unchecked", "unsupported"]
SIMILAR = 0.45  # the cosine from which a sentence may be a source's, reworded
_SIMILAR_WITH_WORDS = 0.9  # and that cosine plus the share of its words that the source has
_FEW_WORDS = 0.25  # a share that any two sentences on one subject have
_PLACEHOLDER = re.compile(r"\[[^\]]{2,40}\]|\{[^}]{1,40}\}|<[^>@]{2,40}>|_{3,}|\bX{2,}\b|\bTBD\b")
_NAME = re.compile(r"(?<=[a-zà-ỹ,] )(?:[A-ZĐ][a-zà-ỹ]+ )*[A-ZĐ][a-zà-ỹ]+|^(?:[A-ZĐ][a-zà-ỹ]+ )+[A-ZĐ][a-zà-ỹ]+")


@dataclass(frozen=True)
class Claim:
    text: str
    verdict: Verdict
    reason: Phrase
    facts: tuple[Fact, ...] = ()


class Checker:
    def __init__(self, sources: Sources, about: tuple[str, ...] = (), company: str = "") -> None:
        """`about` are the products of the whole email. The `company`'s name claims nothing, even as "Studio 54"."""
        self._company = "" if sources.catalogue.mentions(company) else company
        self._about = about
        self._sources = sources
        self._figures = FigureCheck(sources)

    def check_text(self, text: str, *, reworded: bool = True) -> Iterator[Claim]:
        """Each sentence in turn. One that names no product is taken to be about the last one named."""
        about = self._about
        for line in text.split("\n"):
            for sentence in [line.strip()] if self._quoted(line, about) else sentences(line):
                yield self.check(sentence, about, reworded=reworded)
                quoted = self._quoted(sentence, about)
                if not (quoted and quoted.passage.cells):
                    about = names_of(self._sources.catalogue.subjects(sentence)) or about

    def weakest(self, text: str) -> Claim:
        """One verdict for a few sentences: any fault, or else the best that can be said."""
        order = "unsupported", "verified", "similar", "unchecked"
        return min(self.check_text(text), key=lambda claim: order.index(claim.verdict))

    def check(self, sentence: str, about: tuple[str, ...] = (), *, reworded: bool = True) -> Claim:
        """`reworded` also looks for a source that says the same in other words."""
        if blank := _PLACEHOLDER.search(sentence):
            return Claim(sentence, "unsupported", phrase("marketing.check.placeholder", text=blank[0]))
        if quoted := self._quoted(sentence, about):
            return Claim(sentence, "verified", phrase("marketing.check.quoted"), (quoted,))
        return replace(self._in_other_words(self._without_company(sentence), about, reworded), text=sentence)

    def _in_other_words(self, sentence: str, about: tuple[str, ...], reworded: bool) -> Claim:
        found = self._checkable(sentence)
        referred = about if len(about) == 1 and WORDS.opens("pronoun", sentence) else ()
        about = self._sources.hinted(sentence) or about
        facts: list[Fact] = []
        vague = False  # a price that is in the sources, but with no telling what it is said of
        for figure in found:
            claim = Said(figure, sentence, self._sources.catalogue.owners(sentence, figure, found) or referred, about)
            support = self._stranger(claim) or self._figures.support(claim, found)
            if isinstance(support, Phrase):
                return Claim(sentence, "unsupported", support)
            facts += support
            if figure.kind == "money" and len(claim.products) != 1 and not claim.named:
                vague = vague or claim.words.keys().isdisjoint(term for fact in support for term in fact.terms)
        for promise, match in self._promises(sentence):
            if not self._is_promised(promise, match, sentence, about, facts):
                words = sentence[match.start() : match.end()]
                return Claim(sentence, "unsupported", phrase("marketing.check.promise", text=words))
        if vague:
            return Claim(sentence, "similar", phrase("marketing.check.vague"), tuple(dict.fromkeys(facts)))
        if facts:
            return Claim(sentence, "verified", phrase("marketing.check.figures"), tuple(dict.fromkeys(facts)))
        if reworded and (close := self._closest(sentence)):
            return Claim(sentence, "similar", phrase("marketing.check.similar"), (close,))
        return Claim(sentence, "unchecked", phrase("marketing.check.unchecked"))

    def _without_company(self, sentence: str) -> str:
        """The name stays where it is part of a link or a longer word, or is only a figure that could be a price."""
        name = rf"(?<![a-z\d$@/.-]){re.escape(self._company)}(?![a-z\d%@]|[.-]\w)"
        return re.sub(name, "", sentence) if terms(self._company) else sentence

    def _quoted(self, sentence: str, about: tuple[str, ...]) -> Fact | None:
        """The source that it copies, unless "It costs $45" has been moved under another product."""
        for fact in self._sources.quoting(sentence):
            moved = about and fact.products and set(about).isdisjoint(fact.products)
            nameless = fact.passage.cells or (fact.leans and not self._sources.catalogue.mentions(fact.text))
            if not (moved and nameless and (fact.passage.cells or fact.figures)):
                return fact
        return None

    def _checkable(self, sentence: str) -> list[Figure]:
        """Not the digits in a product's name, a list's numbering, or "one" and "two" as mere words."""
        names = self._sources.catalogue.mentions(sentence)
        return [
            figure
            for figure in figures(sentence)
            if not any(name.start <= figure.start and figure.end <= name.end for name in names)
            if not (figure.spelled and _is_figure_of_speech(figure, sentence))
            if not (figure.start == 0 and re.match(r"\d\d?[.)、](?!\d)", sentence))
        ]

    def _stranger(self, claim: Said) -> Phrase | None:
        """A price for something that the sources never name. In a translation, though, every name is new."""
        is_price = claim.figure.kind == "money" and claim.nature != "saving"
        if not is_price or claim.named or detect(claim.text) not in self._sources.languages:
            return None
        names = (name for name in _NAME.findall(claim.clause) if " " in name)
        unknown = (name for name in names if any(t not in self._sources.having for t in terms(name) if " " not in t))
        return next((phrase("marketing.check.missing", figure=name) for name in unknown), None)

    def _promises(self, sentence: str) -> Iterator[tuple[str, re.Match[str]]]:
        names = self._sources.catalogue.mentions(sentence)
        for promise, pattern in WORDS.concepts("promises").items():
            for match in pattern.finditer(lower(sentence)):
                if not is_denied(sentence, match.start()) and not any(n.start <= match.start() < n.end for n in names):
                    yield promise, match

    def _is_promised(
        self, promise: str, match: re.Match[str], sentence: str, about: tuple[str, ...], cited: list[Fact]
    ) -> bool:
        """Whether a source makes the same promise (free, organic, guaranteed) of the same thing."""
        named = set(names_of(self._sources.catalogue.mentions(sentence)))
        meant = named or ({*about, *self._about} if promise == "discount" and not cited else set())
        pattern = WORDS.concepts("promises")[promise]
        making = [
            fact
            for fact in self._sources.facts
            if not (meant and fact.products) or meant & set(fact.products)
            if (fact.role == "offer" if promise == "discount" else _affirms(pattern, fact.text))
        ]
        if promise == "everything" and cited:
            return any(fact in cited for fact in making)
        if promise not in ("free", "everything") or not making:
            return bool(making)
        start, end = clause(sentence, *match.span())
        names = {term for name in named for term in self._sources.products[name].name_terms}
        after, before = (
            [term for term in terms(part) if term not in names]
            for part in (sentence[match.end() : end], sentence[start : match.start()])
        )
        near = {*after[:3], *before[-2:]} - {"#order"} if promise == "free" else {*after[:3], *before[-3:]}
        if any(near & fact.terms for fact in making):
            return True
        foreign = [fact for fact in making if not near or fact.passage.language != detect(sentence)][:20]
        return max(similarities(sentence, foreign), default=0) >= RELATED

    def _closest(self, sentence: str) -> Fact | None:
        """The fact that the sentence puts into other words, if there is one."""
        words = set(terms(sentence))
        sharing = {fact for word in words for fact in self._sources.having.get(word, ())[:200]}
        ranked = sorted(sharing, key=lambda fact: (-self._sources.overlap(words, fact.terms), fact.text))
        candidates = [fact for fact in ranked if fact.passage.kind != "heading" and fact.text[-1] not in "?？"][:6]
        scored = sorted(zip(similarities(sentence, candidates), candidates, strict=True), key=lambda pair: -pair[0])
        closest = next((fact for similarity, fact in scored if self._rewords(sentence, fact, similarity)), None)
        return None if closest is None or _contradicts(sentence, closest) else closest

    def _rewords(self, sentence: str, fact: Fact, similarity: float) -> bool:
        named = set(names_of(self._sources.catalogue.mentions(sentence)))
        context = fact.terms | set(terms(f"{fact.passage.heading} {' '.join(fact.products)}"))
        proper = {word for name in _NAME.findall(sentence) for word in terms(name) if " " not in word}
        if (named and fact.products and named.isdisjoint(fact.products)) or not proper <= context:
            return False
        said = set(terms(sentence, ("has",))).difference(*(self._sources.products[name].name_terms for name in named))
        share = len(said & context) / max(len(said), 1)
        if share == 1 and named & set(fact.products):
            return True
        return share > _FEW_WORDS and similarity >= SIMILAR and similarity + share >= _SIMILAR_WITH_WORDS


def _is_figure_of_speech(spelled: Figure, sentence: str) -> bool:
    """Such as "one day", "two favourites" or "a thousand thanks", but not "two years" or "eight thousand homes"."""
    if spelled.unit:
        is_a_term = "-" in spelled.text or "#warranty" in terms(sentence) or WORDS.has("promises.guarantee", sentence)
        return bool(spelled.value == 1) and not is_a_term
    return bool(spelled.value < 200 or str(spelled.value).strip("0") == "1")


def _affirms(promise: re.Pattern[str], text: str) -> bool:
    return any(not is_denied(text, found.start()) for found in promise.finditer(lower(text)))


def _contradicts(sentence: str, fact: Fact) -> bool:
    """Whether one denies what the other says, or counts it otherwise."""
    source = fact.text
    counts = {figure.value for figure in figures(sentence) if figure.spelled} - {1}
    if counts and fact.figures and not counts <= {figure.value for figure in fact.figures}:
        return True

    def stances(text: str) -> tuple[set[str], set[str]]:
        ends = [(found.end(), clause(text, *found.span())[1]) for found in WORDS.pattern("not").finditer(lower(text))]
        denied = {term for start, end in ends for term in terms(text[start:end])}
        return denied, set(terms(text)) - denied

    if WORDS.has("without", f"{sentence} {source}"):  # "peat-free" denies too, but has no clause to deny
        return False
    (denies, says), (denied, said) = stances(sentence), stances(source)
    return bool((denies & said and not denied) or (says & denied and not denies))
