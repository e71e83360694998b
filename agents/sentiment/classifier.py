"""The built-in engine's verdict on a message, from the scores of its parts."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Literal

import numpy as np

from agents.core.encoder import Vectors
from agents.sentiment.heads import Scores, score
from agents.sentiment.parts import FEW, Part, Parted, encode_tidied
from agents.sentiment.prompts import Verdict
from agents.sentiment.state import EMERGENCIES, SENTIMENTS, TOPICS, Emergency, Sentiment

URGENT_FROM = 0.3  # under a half, as a missed emergency costs more than a false alarm
_POSITIVE, _NEUTRAL, _NEGATIVE = range(3)


def judge(messages: Sequence[Parted], encoded: Mapping[str, Vectors]) -> list[Verdict]:
    """A verdict on each message. Parts that are `encoded` are not done again."""
    tidied = (part.tidied for message in messages for part in message.parts)
    distinct = [text for text in dict.fromkeys(tidied) if text not in encoded]
    vectors = {**encoded, **dict(zip(distinct, encode_tidied(distinct), strict=True))}
    views = [_views(message, vectors) for message in messages]
    scores = score(*zip(*chain.from_iterable(views), strict=True))
    bounds = pairwise(accumulate(map(len, views), initial=0))
    return [
        _decide(number, message.parts, [part for part, _ in own], Scores(*(head[start:end] for head in scores)))
        for number, (message, own, (start, end)) in enumerate(zip(messages, views, bounds, strict=True), 1)
    ]


def _views(message: Parted, vectors: Mapping[str, Vectors]) -> list[tuple[Part, Vectors]]:
    """Each part, and last the whole of a short message, whose vector is the parts' mean and costs no more encoding."""
    views = [(part, vectors[part.tidied]) for part in message.parts]
    if 1 < len(views) <= FEW:
        mean = np.sum([vector * len(part.tidied) for part, vector in views], axis=0)
        whole = Part("", " ".join(part.tidied for part in message.parts), message.language)
        views.append((whole, mean / np.linalg.norm(mean)))
    return views


def _decide(number: int, parts: list[Part], viewed: list[Part], scores: Scores) -> Verdict:
    urgencies = _urgencies(viewed, scores.urgent[:, 1], len(parts))
    urgency = float(urgencies.max())
    emergency: Emergency | Literal["none"] = "none"
    sentiment, confidence, support = _tone(parts, scores.sentiment)
    if urgency >= URGENT_FROM:
        worst = urgencies[: len(parts)].argmax()
        emergency = EMERGENCIES[scores.emergency[worst].argmax()]
        sentiment, confidence = "negative", urgency
        support = (np.arange(len(parts)) == worst).astype(np.float32)
    else:
        confidence = min(confidence, 1 - urgency)
    topics = (support + 0.25 * support.max()) @ scores.topic[: len(parts)]
    topics[TOPICS.index("other")] *= 0.6  # it is for when no part names a topic
    topic, evidence = TOPICS[topics.argmax()], parts[support.argmax()].typed
    if not evidence:  # a number or a link, say
        sentiment, confidence, topic, emergency = "neutral", 0, "other", "none"
    return Verdict(
        id=number, evidence=evidence, sentiment=sentiment, emergency=emergency, topic=topic, confidence=confidence
    )


def _urgencies(viewed: list[Part], chances: Vectors, count: int) -> Vectors:
    """Alarming words raise a chance. Their lack lowers it, the more so among many parts, where one may look bad."""
    worded, unworded = 0.6 if count <= FEW else 1, 1 + min(count, FEW)
    return chances ** np.array([worded if part.alarms else unworded for part in viewed], np.float32)


def _tone(parts: list[Part], chances: Vectors) -> tuple[Sentiment, float, Vectors]:
    """The sentiment, its chance, and how much each part speaks for it."""
    own, short = chances[: len(parts)], len(parts) <= FEW
    felt = own ** (2 if short else 5)
    # Feeling outweighs filler, blame outweighs praise, and what follows a "but" outweighs what led up to it.
    weights = np.maximum(1.7 * felt[:, _NEGATIVE], felt[:, _POSITIVE]) + 1e-3
    weights *= [3 if part.turns else 1 for part in parts]
    if not short:  # a story builds up to its point
        weights *= np.linspace(1, 3, len(parts))
    tone = weights @ own / weights.sum()
    if short:
        tone = (tone + chances[-1]) / 2
    label = int(tone.argmax())
    confidence = min(float(tone[label]), 1)
    if label == _POSITIVE:  # thanking someone who also complains is the worst mistake, so it takes more to be sure
        confidence = min(confidence, 1.3 - float(own[:, _NEGATIVE].max()))
        confidence *= 1 if any(part.praises for part in parts) else 0.8
        if parts[-1].turns and not parts[-1].praises:  # "Nice food, but…"
            confidence *= 0.6
    elif label == _NEUTRAL:
        weights = np.array([1 + part.asks for part in parts])
    return SENTIMENTS[label], confidence, own[:, label] * weights
