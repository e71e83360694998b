"""Looks up in the company's profile whatever a message may be asking."""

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
    """Each question is tried alone first, and then the whole message: "How much is it?" needs what came before."""
    saved = [one.text for one in profile.answers if one.author == "owner"]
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
    if read.junk or not read.questions:
        return []
    return list(zip(read.questions, unpack(read.vectors)[FIRST_QUESTION:], strict=True))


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


def _found(read: Reading, own: list[ProfileReply], whole: list[ProfileReply], saved: list[str]) -> FoundAnswers:
    def is_saved(reply: ProfileReply) -> bool:
        return any(text in reply.text for text in saved)

    replies = [*own, *whole]
    used = [reply for reply in replies if reply.text and (is_saved(reply) or _suits(reply, read))]
    texts = tuple(dict.fromkeys(reply.text for reply in used))
    offered = {reply.text: reply.sources[0] for reply in replies if reply.text}
    offered |= {near.text: near.source for reply in replies for near in reply.nearest}
    return FoundAnswers(
        texts,
        sources=tuple(dict.fromkeys(source_of(one) for reply in used for one in reply.sources)),
        nearest=tuple(source_of(source, text) for text, source in offered.items() if text not in texts)[:3],
        is_partial=len(read.questions) > max(len(used), 1),
        is_saved=any(map(is_saved, used)),
    )


def _suits(reply: ProfileReply, read: Reading) -> bool:
    """A line from a brochure is out of place under praise or an emergency, and a doubtful one under a complaint."""
    if read.emergency != "none" or _is_plain_praise(read):
        return False
    return reply.is_sure or read.sentiment != "negative"
