"""Answers a customer's question from the profile, in a few sentences that could be sent, or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agents.core.encoder import Vectors, encode
from agents.core.language import in_script_of
from agents.core.locales import LANGUAGES, TRADITIONAL, translate
from agents.core.text import words_of
from agents.profile import store
from agents.profile.finder import ProductIndex
from agents.profile.finding.sentences import joined
from agents.profile.keywords import keys_of
from agents.profile.question import ParsedQuestion, figures_given, is_question, parse
from agents.profile.records import Product, Profile, Source
from agents.profile.statements import Statements
from agents.profile.wording import contact_sentence, product_sentence, range_sentence

# A candidate's score is its cosine with the question, plus these. They were fitted on model-labelled questions.
_COVERAGE, _NAMED, _SUBJECTS, _IS_ANSWER = 0.7, 0.7, 0.3, 0.08
_HAS_FIGURE, _LACKS_FIGURE = 0.15, -0.25  # of the kind that the question wants
_PRODUCT = -0.3  # unless its price is wanted
# What a reply must score. "Do you sell…?" is often about what no source mentions, and a remark seldom needs facts.
_ENOUGH, _ENOUGH_FOR_WHETHER, _ENOUGH_UNASKED = 0.64, 0.74, 1.05
_NEAR = 0.4  # the cosine below which a candidate must share a word with the question
_UNKNOWN_WORDS = 0.36  # more for such a question, by the share of its words that no source has
_POLICY, _POLICIES = 0.3, {"#warranty", "#returns"}  # for a statement on these, after a remark
_CLOSE = 0.16  # within which a second candidate may as well be meant
_LONGEST = 700  # bytes, after which no further candidate is added
_CONTACT = {"hours", "address", "phone", "email", "booking"}
_TIMES = {"weekdays", "weekends", "late"}


class ProfileReply(NamedTuple):
    text: str = ""  # empty when nothing in the profile answers the question
    sources: tuple[Source, ...] = ()
    nearest: tuple["ProfileReply", ...] = ()  # other replies, for the owner to choose from


class _ScoredReply(NamedTuple):
    score: float
    reply: ProfileReply  # empty for a product whose price is wanted and not known
    is_product: bool


def answer(
    profile: Profile, questions: Sequence[str], languages: Sequence[str], vectors: Vectors | None = None
) -> list[ProfileReply]:
    """A reply to each question, in its language. `vectors` are the questions', for a caller that has them."""
    vectors = encode(questions) if vectors is None else vectors
    replies = []
    for question, language, vector in zip(questions, languages, vectors, strict=True):
        language = in_script_of(question, language if language in (*LANGUAGES, TRADITIONAL) else profile.language)
        if is_question(question):
            replies.append(_reply(profile, parse(question), language, vector))
        else:
            replies.append(_reply_to_remark(profile, question, language, vector))
    return replies


def _reply(profile: Profile, question: ParsedQuestion, language: str, vector: Vectors) -> ProfileReply:
    candidates = _ranked([*_products(profile, question, language, vector), *_statements(profile, question, vector)])
    if not (facts := list(_facts(profile, question, language))):
        chosen = _chosen(candidates, _enough(profile, question), [])
    elif "price" in question.wants:
        chosen = _chosen([one for one in candidates if one.is_product], _ENOUGH, facts) + facts
    else:  # a line such as "Monday 9-5" would only repeat them, while a sentence may add something
        chosen = facts + _chosen([one for one in candidates if _is_sentence(one.reply.text)], _ENOUGH_UNASKED, facts)
    return _as_one(chosen, candidates, language)


def _reply_to_remark(profile: Profile, remark: str, language: str, vector: Vectors) -> ProfileReply:
    """A complaint may have a saved reply, or a policy that covers it. Most remarks are near neither."""
    if store.derived(profile, Statements).nearness(vector) < _NEAR:
        return ProfileReply()
    candidates = _ranked(
        one._replace(score=one.score + _POLICY * bool(keys_of(one.reply.text) & _POLICIES))
        for one in _statements(profile, parse(remark), vector)
    )
    return _as_one(_chosen(candidates, _ENOUGH_UNASKED, []), candidates, language)


def _ranked(candidates: Iterable[_ScoredReply]) -> list[_ScoredReply]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _enough(profile: Profile, question: ParsedQuestion) -> float:
    if "whether" not in question.asks or "open" in question.asks or question.wants:
        return _ENOUGH
    indexes = store.derived(profile, ProductIndex).keywords, store.derived(profile, Statements).keywords
    unknown = [max(index.knows(word) for index in indexes) < 0.55 for word in question.words]
    return _ENOUGH_FOR_WHETHER + _UNKNOWN_WORDS * sum(unknown) / (len(unknown) or 1)


def _chosen(candidates: list[_ScoredReply], enough: float, beside: list[ProfileReply]) -> list[ProfileReply]:
    """The best, and those of its kind that come close: two prices are better than the wrong one."""
    if not candidates or candidates[0].score < enough or not candidates[0].reply.text:
        return []
    best, chosen = candidates[0], list(beside)
    for one in candidates[: 3 if best.is_product else 2]:
        said = " ".join(reply.text for reply in chosen)
        is_close = one.score >= max(best.score - _CLOSE, enough) and one.is_product == best.is_product
        keys = keys_of(one.reply.text)
        is_new = len(keys - keys_of(said)) > len(keys) / 3 or one.is_product
        if one.reply.text and is_close and is_new and (not chosen or len((said + one.reply.text).encode()) < _LONGEST):
            chosen.append(one.reply)
    return chosen[len(beside) :]


def _facts(profile: Profile, question: ParsedQuestion, language: str) -> Iterator[ProfileReply]:
    """The business's own details. "Where can I park?" does not ask for its address."""
    if "range" in question.asks and (text := range_sentence(profile.products, language)):
        yield ProfileReply(text, (profile.products[0].source,))
    is_about_more = bool(question.subjects - _CONTACT - _TIMES)
    for subject in sorted(question.subjects & _CONTACT):
        if is_about_more and subject not in ("phone", "email"):
            continue
        if subject == "booking" and ("open" not in question.asks or question.wants):
            continue
        text, source = contact_sentence(profile.business, subject, question.words, language)
        if text:
            yield ProfileReply(text, (source,))


def _products(profile: Profile, question: ParsedQuestion, language: str, vector: Vectors) -> Iterator[_ScoredReply]:
    wants_price = "price" in question.wants
    for found in store.derived(profile, ProductIndex).candidates(question.words, vector):
        score = found.nearness + _COVERAGE * found.coverage + _NAMED * found.named
        score += _HAS_FIGURE if wants_price and "surcharge" not in question.subjects else _PRODUCT
        if found.coverage or found.nearness > _NEAR:
            describing = not wants_price or "contents" in question.asks
            text = product_sentence(found.variants, language, describing=describing)
            score += 0 if wants_price else _figure_fit(question, text)
            score += _subject_fit(question, _all_text(found.variants)) + 0.25 * ("contents" in question.asks)
            yield _ScoredReply(score, ProfileReply(text, (found.variants[0].source,)), is_product=True)


def _statements(profile: Profile, question: ParsedQuestion, vector: Vectors) -> Iterator[_ScoredReply]:
    for statement, nearness, coverage in store.derived(profile, Statements).candidates(question.words, vector):
        if not coverage and nearness < _NEAR:
            continue
        score = nearness + _COVERAGE * coverage + _IS_ANSWER * statement.is_answer
        score += _figure_fit(question, statement.text) + _subject_fit(question, statement.in_context)
        yield _ScoredReply(score, ProfileReply(statement.text, (statement.source,)), is_product=False)


def _figure_fit(question: ParsedQuestion, text: str) -> float:
    if not question.wants:
        return 0
    if question.wants & (given := figures_given(text)):
        return _HAS_FIGURE
    return 0 if given - {"price"} and question.wants - {"price"} else _LACKS_FIGURE  # "how late?" "A day ahead."


def _subject_fit(question: ParsedQuestion, text: str) -> float:
    """For it if it speaks of the question's subjects, and as much against it if it speaks of none."""
    if not (subjects := question.subjects):
        return 0
    return _SUBJECTS * (sum(f"#{subject}" in keys_of(text) for subject in subjects) / len(subjects) - 0.5)


def _is_sentence(text: str) -> bool:
    return sum(not word[0].isdigit() for word in words_of(text)) >= 12


def _all_text(variants: list[Product]) -> str:
    return " | ".join([variants[0].category, variants[0].description[:400], *(one.title for one in variants[:12])])


def _as_one(chosen: list[ProfileReply], candidates: list[_ScoredReply], language: str) -> ProfileReply:
    stop = translate("profile.replies.stop", language)
    text = joined(one.text + stop * (one.text[-1].isalnum() and "://" not in one.text.split()[-1]) for one in chosen)
    sources = tuple(dict.fromkeys(source for reply in chosen for source in reply.sources))
    others = [one.reply for one in candidates if one.reply.text and one.reply not in chosen and one.score > _ENOUGH / 2]
    return ProfileReply(text, sources, tuple(others[:3]))
