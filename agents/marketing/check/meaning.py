"""How built-in judges what a sentence says apart from its figures: by the grammar's words, and by the encoder."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from agents.core.encoder import Vectors, encode
from agents.core.lexicon import lower
from agents.core.locales import grammar
from agents.core.text import CHINESE, sentences
from agents.library.figures import figures_in
from agents.marketing.check.evidence import Evidence, Fact
from agents.marketing.check.sentence import StatedFigure
from agents.marketing.content_words import distinctive_words, single_words
from agents.marketing.cues import WORDS, clause, without

_SHORT_LIST = 5  # facts that share the most words with a sentence
_REWORDED = 0.45  # the cosine from which a sentence may be a source's in other words
_REWORDED_WITH_WORDS = 0.8  # and that cosine plus the share of its words that the source has
_FIGURATIVE, _CLEARLY = 0.5, 0.05  # a cosine, and a lead
_ATTRIBUTE = 3  # words, at most, in "it is fireproof"
_PROPER_NAME = re.compile(r"(?<=[a-zà-ỹ,] )[A-ZĐ][a-zà-ỹ]{2,}")


class CheckedStatement(NamedTuple):
    text: str
    about: tuple[str, ...]  # the products that it speaks of
    facts: tuple[Fact, ...]  # those that bear out its figures


class Meaning:
    def __init__(self, statement: CheckedStatement, evidence: Evidence) -> None:
        self.statement, self._evidence = statement, evidence
        self._text, self._mentions = statement.text, evidence.mentions(statement.text)

    @cached_property
    def _facts(self) -> list[Fact]:
        """Those that are not about other products."""
        evidence, about = self._evidence, set(self.statement.about)
        names = about or list(evidence.index.families)[:200]
        general = (fact for fact in evidence.general if not (about and fact.products) or about & set(fact.products))
        return [*evidence.of_products(names), *general, *evidence.quotes_on(names)]

    def denied_figure(self) -> str:
        """The clause that denies a figure ("The desk does not cost $410"), unless the source denies it too."""
        stated = (StatedFigure(figure, self._text) for figure in figures_in(self._text))
        denied = next((one.clause for one in stated if one.is_in_phrase("denied")), "")
        sources = (StatedFigure(figure, fact.text) for fact in self.statement.facts for figure in fact.figures)
        return "" if any(one.is_in_phrase("denied") for one in sources) else denied

    def unmade_promise(self) -> str:
        """A promise (free, organic, guaranteed) that no source makes of the same thing."""
        text = self._text
        for promise, pattern in WORDS.concepts("promises").items():
            for match in pattern.finditer(self._without_names()):
                start, end = clause(text, *match.span())
                said = text[start:end]
                if _is_denied(text, match.start()) or self._is_promised(promise, said, match[0]):
                    continue
                what = text[match.start() : end] if promise == "guarantee" else said
                if promise not in ("free", "guarantee") or not _is_figurative(what, lead=-_CLEARLY):
                    return text[match.start() : match.end()]
        return ""

    def unknown_attribute(self) -> str:
        """A short clause that says what a product is or has, in words that are neither praise nor in its sources."""
        if not self.statement.about:
            return ""
        for match in re.finditer(
            rf"{WORDS.source('attribute')}([^,.;!?，。；！？\d$§]+)(?![\w$§])", self._without_names()
        ):
            words = single_words(match[1])
            unknown = {word for word in words if not any(word in fact.words for fact in self._facts)}
            is_plain = words == single_words(without(match[1], "praise", "selling")) and not WORDS.has(
                "reader", match[1]
            )
            is_short = len(words) <= _ATTRIBUTE * (1 if match[1].isascii() else 2)
            of_others = {word for word in unknown if word in self._evidence.index.by_word}
            if is_plain and ((is_short and words and unknown == words) or len(of_others) > len(words) / 2):
                return self._text[match.start(1) : match.end(1)].strip()
        return ""

    def closest(self) -> Fact | None:
        """The fact that the sentence puts into other words, if there is one."""
        words = single_words(without(self._without_names(), "selling", "praise"))
        names = single_words(" | ".join(_PROPER_NAME.findall(self._text))) & words
        distinctive = distinctive_words(self._text)
        sharing = [fact for fact in self._facts if distinctive & fact.distinctive and names <= fact.words]
        listed = sorted(sharing, key=lambda fact: -len(distinctive & fact.distinctive))[:_SHORT_LIST]
        if not (parts := [(fact, part) for fact in listed for part in sentences(fact.text)[:4]]):
            return None

        def closeness(fact: Fact, cosine: float) -> float:
            share = len(words & fact.words) / len(words) if words else 0
            return 1 + cosine if share == 1 else cosine + share if cosine >= _REWORDED and share else 0

        own, *others = encode([self._text, *(part for _, part in parts)])
        scored = [(closeness(fact, float(own @ other)), fact) for (fact, _), other in zip(parts, others, strict=True)]
        score, fact = max(scored, key=lambda pair: pair[0])
        return fact if score >= _REWORDED_WITH_WORDS else None

    def contradicts(self, fact: Fact) -> bool:
        """Whether one denies what the other says, or counts it otherwise."""
        counts = {
            figure.value for figure in figures_in(self._text) if figure.spelled and self._counts_in(figure.end, fact)
        } - {1}
        if counts and fact.figures and not counts <= {figure.value for figure in fact.figures}:
            return True
        if WORDS.has("without", f"{self._text} {fact.text}"):  # "peat-free" denies too, but has no clause to deny
            return False
        (denies, says), (denied, said) = _denied_and_affirmed(self._text), _denied_and_affirmed(fact.text)
        return bool((denies & said and not denied) or (says & denied and not denies))

    def is_harmless(self) -> bool:
        """Whether the sentence only speaks to the reader's feelings, and states nothing about the business."""
        tells = WORDS.has("gives", self._text) or (WORDS.has("we", self._text) and not WORDS.has("reader", self._text))
        return not tells and _is_figurative(self._without_names().replace("§", ""), lead=_CLEARLY)

    def _counts_in(self, at: int, fact: Fact) -> bool:
        """Whether what a number counts is something that the fact speaks of."""
        return bool(single_words(self._text[at : at + 20].split(",")[0]) & fact.words)

    def _is_promised(self, promise: str, said: str, words: str) -> bool:
        pattern = WORDS.concepts("promises")[promise]
        making = [
            fact
            for fact in self._facts
            if _affirms(pattern, fact.text) or (promise, fact.kind) == ("discount", "offer")
        ]
        if promise not in ("free", "everything") or any(fact in self.statement.facts for fact in making):
            return bool(making)
        what = distinctive_words(said) - distinctive_words(" | ".join(self.statement.about))
        what -= {word for word in distinctive_words(words) if word[0] != "#"}
        return promise == "free" and any(what & fact.distinctive or not what for fact in making)

    def _without_names(self) -> str:
        """The sentence in lower case and at the same length, with product names as § and the company's as |."""
        marked, company = lower(self._text), lower(self._evidence.profile.business.name)
        for mention in self._mentions:
            marked = marked[: mention.start] + "§" * (mention.end - mention.start) + marked[mention.end :]
        return marked.replace(company, "|" * len(company))


def _is_figurative(text: str, lead: float) -> bool:
    """Whether the text is nearer, by `lead`, to the grammar's figures of speech than to its literal promises."""
    vector = encode([text])[0]
    figurative, literal = ((_examples(kind) @ vector).max() for kind in ("figurative", "literal"))
    return bool(figurative >= max(_FIGURATIVE - lead, literal + lead))


@cache
def _examples(kind: str) -> Vectors:
    return encode(grammar("marketing", "en")["examples"][kind])


def _is_denied(text: str, at: int) -> bool:
    """Whether a "not" stands shortly before a position, in its clause."""
    return WORDS.has("not", text[max(clause(text, at, at)[0], at - (6 if CHINESE.search(text) else 28)) : at])


def _affirms(promise: re.Pattern[str], text: str) -> bool:
    return any(not _is_denied(text, found.start()) for found in promise.finditer(lower(text)))


def _denied_and_affirmed(text: str) -> tuple[set[str], set[str]]:
    """The words that a text denies, and the rest."""
    spans = [(found.end(), clause(text, *found.span())[1]) for found in WORDS.pattern("not").finditer(lower(text))]
    denied = {word for start, end in spans for word in distinctive_words(text[start:end])}
    return denied, set(distinctive_words(text)) - denied
