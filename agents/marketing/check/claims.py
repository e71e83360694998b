"""Gives each sentence of a text its verdict."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agents.core.context import Context
from agents.core.locales import Phrase, phrase
from agents.core.steps import Engine
from agents.core.text import sentences
from agents.marketing.check.citations import Citations
from agents.marketing.check.evidence import Evidence, Fact
from agents.marketing.check.figures import support
from agents.marketing.check.judge import JUDGE, JudgeInput, Ruling
from agents.marketing.check.meaning import CheckedStatement
from agents.marketing.check.sentence import ParsedSentence
from agents.marketing.content_words import single_words
from agents.marketing.cues import WORDS, without

Verdict = Literal["verified", "similar", "unchecked", "unsupported"]
FIELD = re.compile(r"\{\{ ?([^{}\n]{1,60}?) ?\}\}")  # filled in from a list of recipients
MOST_BRIEFING = 24_000  # characters
HARMLESS = phrase("marketing.check.harmless")
_PLACEHOLDER = re.compile(r"\[[^\]]{2,40}\]|\{[^}]{1,40}\}|<[^>@]{2,40}>|_{3,}|\bX{3,}\b|\bTBD\b")


class Claim(BaseModel, frozen=True):
    text: str
    verdict: Verdict
    reason: Phrase
    sources: tuple[str, ...] = ()  # the ids of facts
    judged: bool = False  # the verdict is on its meaning, and not on a figure that code has the last word on

    @property
    def has_wrong_figure(self) -> bool:
        """No judge can lift this verdict."""
        return self.verdict == "unsupported" and not self.judged

    @property
    def passes(self) -> bool:
        return self.verdict in ("verified", "similar") or self.reason == HARMLESS


class _Finding(NamedTuple):
    verdict: Verdict
    reason: Phrase
    facts: Sequence[Fact] = ()
    judged: bool = False


class _Checked(NamedTuple):
    claim: Claim
    statement: CheckedStatement


class Checker:
    def __init__(self, evidence: Evidence, about: tuple[str, ...] = (), cited: Citations | None = None) -> None:
        """`about` are the products of the whole email."""
        self._evidence, self._about, self._cited = evidence, about, cited or Citations()

    def check(self, texts: Sequence[str], context: Context, to_judge: Callable[[str], bool] = bool) -> list[Claim]:
        """Code checks every figure. What else the sentences `to_judge` say is judged in one step."""
        checked = [one for text in texts for one in self._sentences(text)]
        open_claims = {
            one.claim.text: one
            for one in checked
            if not one.claim.has_wrong_figure and one.claim.verdict != "verified" and to_judge(one.claim.text)
        }
        ruled: dict[str, Claim] = {}
        if open_claims:
            given = JudgeInput(
                [one.statement for one in open_claims.values()],
                self._evidence,
                self._briefing(texts, context),
                self._cited.topic,
                "\n".join(texts),
            )
            answer = JUDGE.run(given, context, language="")
            rulings = {ruling.sentence: ruling for ruling in answer.value.rulings}
            for number, (text, one) in enumerate(open_claims.items(), 1):
                ruled[text] = self._ruled(one.claim, rulings.get(number), answer.engine)
        return [claim if claim.has_wrong_figure else ruled.get(claim.text, claim) for claim, _ in checked]

    def figures_only(self, texts: Sequence[str]) -> list[Claim]:
        return [one.claim for text in texts for one in self._sentences(text)]

    def _sentences(self, text: str) -> Iterator[_Checked]:
        """A sentence that names no product is taken to be about the last one named in its paragraph, or the email's."""
        about = self._about
        for paragraph in text.split("\n\n"):
            about = self._about if len(self._about) > 1 else about
            for line in paragraph.split("\n"):
                # A stop inside a product's name ("No. 5", "1. Pad Thai") ends no sentence.
                is_one = any(len(sentences(name)) > 1 for name in self._evidence.named(line))
                for text in [line.strip()] if is_one else sentences(line):
                    sentence = ParsedSentence(FIELD.sub("…", text), self._evidence, about, self._cited.facts)
                    verdict, reason, facts, judged = self._verdict(sentence)
                    describes_it = reason.key.endswith("quoted") and facts[0].kind == "product"
                    about = facts[0].products if describes_it else sentence.named or sentence.implied
                    sources = tuple(dict.fromkeys(fact.id for fact in facts))
                    claim = Claim(text=text, verdict=verdict, reason=reason, sources=sources, judged=judged)
                    yield _Checked(claim, CheckedStatement(text, about, tuple(facts)))

    def _verdict(self, sentence: ParsedSentence) -> _Finding:
        """Judge the figures. A sentence is verified only if their facts also have all its other words."""
        if quoted := self._quoted(sentence):
            return _Finding("verified", phrase("marketing.check.quoted"), [quoted])
        blank = _PLACEHOLDER.search(sentence.text)
        if blank and not any(blank[0] in name for name in sentence.named):
            return _Finding("unsupported", phrase("marketing.check.placeholder", text=blank[0]))
        facts: list[Fact] = []
        exact, rest, untraced = True, sentence.text, None
        for figure in sentence.figures:
            found = support(sentence, figure, self._cited.sums, foreign=self._cited.foreign)
            if isinstance(found, Phrase):
                if not self._cited.leaves_to_judge(sentence, figure):
                    return _Finding("unsupported", found)
                untraced = untraced or found
                continue
            facts += found.facts
            exact, rest = exact and found.exact, rest.replace(figure.text, "|")
            if not (sentence.named or sentence.implied):  # a price tells what the other figures are about
                sentence.implied = tuple(
                    name for fact in found.facts if fact.kind == "product" for name in fact.products
                )
        if untraced:
            return _Finding("unsupported", untraced, facts, judged=True)
        if not facts:
            return _Finding("unchecked", phrase("marketing.check.unchecked"))
        known = single_words(self._evidence.profile.business.name).union(*(fact.words for fact in facts))
        if exact and single_words(without(rest, "selling")) <= known and not WORDS.has("not", rest):
            return _Finding("verified", phrase("marketing.check.figures"), facts)
        return _Finding("similar", phrase(f"marketing.check.{'partly' if exact else 'vague'}"), facts)

    def _quoted(self, sentence: ParsedSentence) -> Fact | None:
        """The fact that the sentence copies word for word, unless that puts an offer under another product."""
        about = set(sentence.named or sentence.implied)
        for fact in [*self._evidence.of_products((*sentence.implied, *sentence.named)), *self._evidence.recorded]:
            is_moved = fact.kind == "offer" and fact.products and about and about.isdisjoint(fact.products)
            if fact.says(sentence.text) and not (is_moved and not self._evidence.named(fact.text)):
                return fact
        return None

    def _ruled(self, claim: Claim, ruling: Ruling | None, engine: Engine) -> Claim:
        """A model gives no ruling on a sentence that states no fact. Only its ruling clears an untraced figure."""
        if claim.verdict == "unsupported":
            if ruling is None or engine == "builtin":
                return claim
            cleared = {"verdict": "similar", "reason": phrase("marketing.check.judged")}
            claim = claim.model_copy(update=cleared if claim.sources else {"verdict": "unchecked", "reason": HARMLESS})
        if ruling is None and engine == "builtin":
            return claim
        if ruling is None or ruling.verdict == "harmless":
            return claim if claim.sources else claim.model_copy(update={"reason": HARMLESS})
        sources = tuple(fact.id for source in ruling.sources for fact in self._evidence.with_id(source))
        if ruling.verdict != "supported":
            reason = phrase(f"marketing.check.{ruling.verdict}", text=ruling.words or claim.text)
            return Claim(text=claim.text, verdict="unsupported", reason=reason, sources=sources, judged=True)
        if not (sources := tuple(dict.fromkeys((*claim.sources, *sources)))):
            return claim
        reason = phrase("marketing.check.judged" if engine == "connected" else "marketing.check.similar")
        return Claim(text=claim.text, verdict="similar", reason=reason, sources=sources, judged=True)

    def _briefing(self, texts: Sequence[str], context: Context) -> str:
        if context.model is None:
            return ""
        said = "\n".join(texts)
        room = min(JUDGE.room(context, said) - 3 * len(said), MOST_BRIEFING)
        return self._evidence.briefing(said, room)


def weakest(claims: Sequence[Claim]) -> Claim:
    """The verdict for several sentences together. They are verified only if each of them is."""
    order = "unsupported", "similar", "verified", "unchecked"
    found = min(claims, key=lambda claim: (order.index(claim.verdict), claim.passes))
    if found.verdict == "verified" and any(claim.verdict == "unchecked" for claim in claims):
        return found.model_copy(update={"verdict": "similar", "reason": phrase("marketing.check.partly")})
    return found
