"""Scores the profile's products and statements as replies to a customer's question."""

from collections.abc import Iterable
from typing import NamedTuple

from agents.core.encoder import Vectors
from agents.profile import store
from agents.profile.finder import ProductCandidate, ProductIndex
from agents.profile.keywords import keys_of
from agents.profile.question import ParsedQuestion, figures_given
from agents.profile.records import Product, Profile, Source
from agents.profile.statements import StatementMatch, Statements
from agents.profile.wording import product_sentence

# A score is the cosine with the question, plus these weights. They were fitted on model-labelled questions.
_COVERAGE, _NAMED, _SUBJECTS, _IS_ANSWER, _DESCRIBES = 0.7, 0.7, 0.3, 0.08, 0.25
_HAS_FIGURE, _LACKS_FIGURE = 0.15, -0.25  # of the kind that the question wants
_LACKS_TIME = -1.0  # nothing but a time of day answers "What time…?"
_PRODUCT = -0.3  # unless its price is wanted
_POLICY = 0.3  # for a warranty or a returns policy, as a reply to a remark
_NEAR = 0.4  # the cosine below which a reply must share a word with the question
_USUAL_GAIN = 0.15  # how much nearer to a question a sentence tends to be than the passage that it stands in
_CONSIDERED = 4  # products, and as many statements
_LONGEST_PRICE_LINE = 80  # characters


class ScoredReply(NamedTuple):
    score: float
    text: str  # empty for a product whose price is wanted and not known
    source: Source
    is_product: bool = False  # or a line of a price list that the profile has no product for


def best_first(replies: Iterable[ScoredReply]) -> list[ScoredReply]:
    return sorted(replies, key=lambda reply: -reply.score)


def products(profile: Profile, question: ParsedQuestion, language: str, vector: Vectors) -> list[ScoredReply]:
    wants_price, wants_contents = "price" in question.wants, "contents" in question.asks
    shared = _HAS_FIGURE if wants_price and "surcharge" not in question.subjects else _PRODUCT

    def likeness(found: ProductCandidate) -> float:
        subjects = _subject_fit(question, _searchable_text(found.variants))
        return found.nearness + _COVERAGE * found.coverage + _NAMED * found.named + subjects

    def reply(found: ProductCandidate) -> ScoredReply:
        text = product_sentence(found.variants, language, describing=not wants_price or wants_contents)
        figures = 0 if wants_price else _figure_fit(question, text)
        score = likeness(found) + shared + figures + _DESCRIBES * wants_contents
        return ScoredReply(score, text, found.variants[0].source, is_product=True)

    candidates = store.derived(profile, ProductIndex).candidates(question.words, vector)
    related = [found for found in candidates if found.coverage or found.nearness > _NEAR]
    return list(map(reply, sorted(related, key=likeness, reverse=True)[:_CONSIDERED]))


def statements(
    profile: Profile, question: ParsedQuestion, vector: Vectors, needed: float, *, is_remark: bool = False
) -> list[ScoredReply]:
    """Encoding is most of the work, so only a statement that might reach `needed` gets a vector of its own."""
    index = store.derived(profile, Statements)

    def score(match: StatementMatch) -> float:
        said = match.statement
        fit = _figure_fit(question, said.text) + _subject_fit(question, said.in_context)
        fit += _IS_ANSWER * said.is_answer + _POLICY * (is_remark and said.is_policy)
        return match.nearness + _COVERAGE * match.coverage + fit

    def reply(match: StatementMatch) -> ScoredReply:
        said = match.statement
        is_price_line = "price" in question.wants & figures_given(said.text) and len(said.text) < _LONGEST_PRICE_LINE
        return ScoredReply(score(match), said.as_reply, said.source, is_price_line)

    likeliest = sorted(index.shortlist(question.words, vector), key=score, reverse=True)[:_CONSIDERED]
    promising = sum(score(match) + _USUAL_GAIN >= needed for match in likeliest)
    return [
        reply(match)
        for match in (*index.refined(likeliest[:promising], vector), *likeliest[promising:])
        if match.coverage or match.nearness >= _NEAR
    ]


def _figure_fit(question: ParsedQuestion, text: str) -> float:
    if not question.wants:
        return 0
    if question.wants & figures_given(text):
        return _HAS_FIGURE
    return _LACKS_TIME if question.wants == {"clock"} else _LACKS_FIGURE


def _subject_fit(question: ParsedQuestion, text: str) -> float:
    """Positive if the text speaks of all the question's subjects, and negative if it speaks of none."""
    if not (subjects := question.subjects):
        return 0
    return _SUBJECTS * (sum(f"#{subject}" in keys_of(text) for subject in subjects) / len(subjects) - 0.5)


def _searchable_text(variants: list[Product]) -> str:
    return " | ".join([variants[0].category, variants[0].description[:400], *(one.title for one in variants[:12])])
