"""Answers a customer's question from the profile, in a few sentences that could be sent, or not at all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agents.core.encoder import Vectors, encode
from agents.core.language import in_script_of
from agents.core.locales import LANGUAGES, TRADITIONAL, translate
from agents.core.text import words_of
from agents.profile import ranking, store
from agents.profile.finder import ProductIndex
from agents.profile.finding.sentences import joined
from agents.profile.keywords import keys_of
from agents.profile.question import ParsedQuestion, is_question, parse
from agents.profile.ranking import ScoredReply, best_first
from agents.profile.records import Profile, Source
from agents.profile.statements import Statements
from agents.profile.wording import contact_sentence, range_sentence

# The score that a reply needs. "Do you sell…?" is often about something that no source mentions, so it needs more.
_ENOUGH, _ENOUGH_FOR_WHETHER = 0.7, 0.74
_UNKNOWN_WORDS = 0.36  # more again for such a question, times the share of its words that no source has
_SURE = 1.05  # enough to say something that was not asked for
_CLOSE = 0.22  # a second reply that scores within this of the best is given too
_LONGEST = 700  # bytes, after which no further reply is added
_MOST_OFFERED = 3
_CONTACT = {"hours", "address", "phone", "email", "booking"}
_ANSWERED_IN_FULL = {"address", "phone", "email"}  # by the business's record, so that nothing is added
_TIMES = {"weekdays", "weekends", "late"}


class ProfileReply(NamedTuple):
    text: str = ""  # empty when nothing in the profile answers the question
    sources: tuple[Source, ...] = ()
    nearest: tuple[ScoredReply, ...] = ()  # other replies, for the owner to choose from
    is_sure: bool = False


def answer(
    profile: Profile, questions: Sequence[str], languages: Sequence[str], vectors: Vectors | None = None
) -> list[ProfileReply]:
    """A reply to each question, in its language. `vectors` are the questions', for a caller that has them."""
    vectors = encode(questions) if vectors is None else vectors
    replies = []
    for question, language, vector in zip(questions, languages, vectors, strict=True):
        language = in_script_of(question, language if language in (*LANGUAGES, TRADITIONAL) else profile.language)
        reply_to = _reply_to_question if is_question(question) else _reply_to_remark
        replies.append(reply_to(profile, question, language, vector))
    return replies


def _reply_to_question(profile: Profile, text: str, language: str, vector: Vectors) -> ProfileReply:
    question = parse(text)
    details = list(_business_details(profile, question, language))
    needed = _SURE if details else _score_needed(profile, question)
    ranked = best_first(
        [*ranking.products(profile, question, language, vector), *ranking.statements(profile, question, vector, needed)]
    )
    if not details:
        chosen = _chosen(ranked, needed, [])
    elif "price" in question.wants:
        chosen = _chosen([one for one in ranked if one.is_product], _ENOUGH, details) + details
    elif question.subjects <= _ANSWERED_IN_FULL and "range" not in question.asks:
        chosen = details
    else:  # a line such as "Monday 9-5" would only repeat the details, while a sentence may add something
        chosen = details + _chosen([one for one in ranked if _is_sentence(one.text)], needed, details)
    return _combined(chosen, ranked, language)


def _reply_to_remark(profile: Profile, text: str, language: str, vector: Vectors) -> ProfileReply:
    """A complaint may have a saved reply, or a policy that covers it. Most remarks are near neither."""
    if not store.derived(profile, Statements).bears_on_remark(vector):
        return ProfileReply()
    ranked = best_first(ranking.statements(profile, parse(text), vector, _SURE, is_remark=True))
    return _combined(_chosen(ranked, _SURE, []), ranked, language)


def _score_needed(profile: Profile, question: ParsedQuestion) -> float:
    if "whether" not in question.asks or "open" in question.asks or question.wants:
        return _ENOUGH
    indexes = store.derived(profile, ProductIndex).keywords, store.derived(profile, Statements).keywords
    unknown = [max(index.knows(word) for index in indexes) < 0.55 for word in question.words]
    return _ENOUGH_FOR_WHETHER + _UNKNOWN_WORDS * sum(unknown) / (len(unknown) or 1)


def _chosen(ranked: list[ScoredReply], needed: float, already: list[ScoredReply]) -> list[ScoredReply]:
    """The best reply, and those of its kind that come close: two prices are better than the wrong one."""
    if not ranked or ranked[0].score < needed or not ranked[0].text:
        return []
    best, chosen = ranked[0], list(already)
    for one in ranked[: 3 if best.is_product else 2]:
        is_close = one.score >= max(best.score - _CLOSE, needed) and one.is_product == best.is_product
        fits = not chosen or sum(len(reply.text.encode()) for reply in (*chosen, one)) < _LONGEST
        if is_close and fits and _adds_to(chosen, one):
            chosen.append(one)
    return chosen[len(already) :]


def _adds_to(said: list[ScoredReply], reply: ScoredReply) -> bool:
    """Sites repeat themselves, so a statement must have a third of its words new."""
    if not reply.text or reply in said:
        return False
    keys = keys_of(reply.text)
    new = keys.difference(*(keys_of(one.text) for one in said))
    return bool(new) if reply.is_product else len(new) > len(keys) / 3


def _business_details(profile: Profile, question: ParsedQuestion, language: str) -> Iterator[ScoredReply]:
    """Its range, hours, address and so on, if asked for. "Where can I park?" does not ask for its address."""
    if "range" in question.asks and (text := range_sentence(profile.products, language)):
        yield ScoredReply(_SURE, text, profile.products[0].source)
    is_about_more = bool(question.subjects - _CONTACT - _TIMES)
    for subject in sorted(question.subjects & _CONTACT):
        if is_about_more and subject not in ("phone", "email"):
            continue
        if subject == "booking" and ("open" not in question.asks or question.wants):
            continue
        text, source = contact_sentence(profile.business, subject, question.words, language)
        if text:
            yield ScoredReply(_SURE, text, source)


def _is_sentence(text: str) -> bool:
    return sum(not word[0].isdigit() for word in words_of(text)) >= 12


def _combined(chosen: list[ScoredReply], ranked: list[ScoredReply], language: str) -> ProfileReply:
    stop = translate("profile.replies.stop", language)
    text = joined(one.text + stop * (one.text[-1].isalnum() and "://" not in one.text.split()[-1]) for one in chosen)
    others: list[ScoredReply] = []
    for one in ranked:
        if len(others) < _MOST_OFFERED and one.score > _ENOUGH / 2 and _adds_to([*chosen, *others], one):
            others.append(one)
    sources = tuple(dict.fromkeys(one.source for one in chosen))
    return ProfileReply(text, sources, tuple(others), any(one.score >= _SURE for one in chosen))
