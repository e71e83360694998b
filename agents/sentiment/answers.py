"""Puts to the profile's answerer whatever a message may be asking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.core.encoder import Vectors
from agents.profile import records
from agents.profile.answerer import ProfileReply, answer
from agents.profile.records import Profile
from agents.sentiment.classifier.vectors import EVIDENCE, FIRST_QUESTION, WHOLE, unpack
from agents.sentiment.state import SENTIMENTS, Citation, Reading

_MAY_ASK = 0.2  # the chance of "neutral" from which kind words may be a request: "I would love a quote"


class FoundAnswers(NamedTuple):
    texts: tuple[str, ...] = ()
    sources: tuple[Citation, ...] = ()
    nearest: tuple[Citation, ...] = ()
    is_partial: bool = False  # some of its questions have no answer
    is_saved: bool = False  # it is a reply that the owner saved for such messages


def look_up(profile: Profile, readings: Sequence[Reading]) -> list[FoundAnswers]:
    """Each question is tried alone. Failing that the message is, as "How much is it?" needs what came before it."""
    saved = {one.text for one in profile.answers if one.author == "owner"}
    own = _ask(profile, [(read, _questions(read)) for read in readings])
    unanswered = [
        (read, _gist(read, for_saved=bool(saved)) if not any(reply.text for reply in replies) else [])
        for read, replies in zip(readings, own, strict=True)
    ]
    return [
        _found(read, replies, whole, saved)
        for read, replies, whole in zip(readings, own, _ask(profile, unanswered), strict=True)
    ]


def source_of(source: records.Source, text: str = "") -> Citation:
    return Citation(source.document, source.page, text or source.quote)


def _questions(read: Reading) -> list[tuple[str, Vectors]]:
    return (
        []
        if read.junk or not read.questions
        else list(zip(read.questions, unpack(read.vectors)[FIRST_QUESTION:], strict=True))
    )


def _gist(read: Reading, *, for_saved: bool) -> list[tuple[str, Vectors]]:
    if read.junk or not read.gist or read.gist in read.questions or (_is_plain_praise(read) and not for_saved):
        return []
    return [(read.gist, unpack(read.vectors)[EVIDENCE if read.gist == read.evidence else WHOLE])]


def _is_plain_praise(read: Reading) -> bool:
    return read.sentiment == "positive" and not read.questions and read.chances[SENTIMENTS.index("neutral")] < _MAY_ASK


def _ask(profile: Profile, asked: list[tuple[Reading, list[tuple[str, Vectors]]]]) -> list[list[ProfileReply]]:
    flat = [(text, read.language, vector) for read, queries in asked for text, vector in queries]
    texts, languages, vectors = zip(*flat, strict=True) if flat else ((), (), ())
    replies = iter(answer(profile, texts, languages, np.array(vectors)) if flat else ())
    return [[next(replies) for _ in queries] for _, queries in asked]


def _found(read: Reading, own: list[ProfileReply], whole: list[ProfileReply], saved: set[str]) -> FoundAnswers:
    answered = [reply for reply in (*own, *whole) if reply.text]
    is_saved = any(reply.text in saved for reply in answered)
    # An emergency that asks nothing gets no lines from a brochure, and nor does praise.
    if answered and not (read.questions or is_saved) and (read.emergency != "none" or _is_plain_praise(read)):
        answered = []
    texts = tuple(dict.fromkeys(reply.text for reply in answered))
    others = {
        near.text: source_of(near.sources[0] if near.sources else records.Source(), near.text)
        for reply in (*own, *whole)
        for near in (reply, *reply.nearest)
        if near.text and near.text not in texts
    }
    sources = dict.fromkeys(source_of(one) for reply in answered for one in reply.sources or [records.Source()])
    is_partial = len(read.questions) > max(len(answered), 1)
    return FoundAnswers(texts, tuple(sources), tuple(others.values())[:3], is_partial, is_saved)
