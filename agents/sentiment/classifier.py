"""The built-in engine's reading of messages: four small classifiers on the encoder's vectors and the words' cues."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np

from agents.core.encoder import DIMENSIONS, Vectors
from agents.sentiment.examples import FOLDER
from agents.sentiment.parts import FEW, Part, Parted, encode_tidied
from agents.sentiment.prompts import Verdict
from agents.sentiment.state import EMERGENCIES, SENTIMENTS, TOPICS, Emergency, Sentiment

WEIGHTS = FOLDER / "weights.npz"
HEADS = {"sentiment": SENTIMENTS, "topic": TOPICS, "urgent": (False, True), "emergency": EMERGENCIES}
URGENT_FROM = 0.38  # under a half, as a missed emergency costs more than a false alarm
_POSITIVE, _NEUTRAL, _NEGATIVE = range(3)
_CUE_SCALE = 0.2  # beside a unit vector


class Scores(NamedTuple):
    """Probabilities, in the order of `HEADS`' labels, with one row for each text."""

    sentiment: Vectors
    topic: Vectors
    urgent: Vectors
    emergency: Vectors


def judge(messages: Sequence[Parted], encoded: Mapping[str, Vectors]) -> list[Verdict]:
    """A verdict on each message. Parts that are `encoded` are not done again."""
    tidied = (part.tidied for message in messages for part in message.parts)
    distinct = [text for text in dict.fromkeys(tidied) if text not in encoded]
    vectors = {**encoded, **dict(zip(distinct, encode_tidied(distinct), strict=True))}
    views = [_views(message, vectors) for message in messages]
    scores = _score(np.array([features(*view) for own in views for view in own], np.float32))
    bounds = pairwise(accumulate(map(len, views), initial=0))
    return [
        _decide(number, message.parts, own[-1][0], Scores(*(head[start:end] for head in scores)))
        for number, (message, own, (start, end)) in enumerate(zip(messages, views, bounds, strict=True), 1)
    ]


def features(part: Part, vector: Vectors) -> Vectors:
    signs = part.cues.tone(part.tidied)
    for kinds in part.hints, part.alarms:
        signs += [*(kind in kinds for kind in EMERGENCIES), bool(kinds)]
    return np.concatenate([vector, _CUE_SCALE * np.array(signs, np.float32)])


def likeness(rows: Vectors, landmarks: Vectors) -> Vectors:
    """How near each row is to each of some training rows (a Gaussian kernel), and then its own cues."""
    distance = (rows**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * rows @ landmarks.T
    return np.hstack([np.exp(-distance), rows[:, DIMENSIONS:]])


def _views(message: Parted, vectors: Mapping[str, Vectors]) -> list[tuple[Part, Vectors]]:
    """Each part, and last the whole of a short message, whose vector is the parts' mean and costs no more encoding."""
    views = [(part, vectors[part.tidied]) for part in message.parts]
    if 1 < len(views) <= FEW:
        mean = np.sum([vector * len(part.tidied) for part, vector in views], axis=0)
        whole = Part("", " ".join(part.tidied for part in message.parts), message.language)
        views.append((whole, mean / np.linalg.norm(mean)))
    return views


def _score(rows: Vectors) -> Scores:
    weights = _weights()
    logits = np.vstack(
        [likeness(rows[at : at + 512], weights["landmarks"]) @ weights["weights"] for at in range(0, len(rows), 512)]
    )
    odds = np.split(np.exp(logits + weights["bias"]), list(accumulate(map(len, HEADS.values())))[:-1], axis=1)
    return Scores(*(head / head.sum(axis=1, keepdims=True) for head in odds))


def _decide(number: int, parts: list[Part], whole: Part, scores: Scores) -> Verdict:
    urgency, alarming = _urgency(parts, whole, scores.urgent[:, 1])
    sentiment, confidence, support = _tone(parts, scores.sentiment)
    emergency: Emergency | Literal["none"] = "none"
    if urgency >= URGENT_FROM:
        sentiment, confidence, support = "negative", urgency, np.eye(1, len(parts), alarming, np.float32)[0]
        emergency = EMERGENCIES[scores.emergency[alarming].argmax()]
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


def _urgency(parts: list[Part], whole: Part, chances: Vectors) -> tuple[float, int]:
    """The chance that the message is urgent, and its most alarming part. Without alarming words, it takes more."""
    if len(parts) > FEW:  # among many sentences, one may look alarming by chance
        chances = chances ** np.array([1 if part.alarms else 3 for part in parts])
        return float(chances.max()), int(chances.argmax())
    overall, worst = float(chances[-1]), int(chances[: len(parts)].argmax())
    chance = max(overall, 0.6 * float(chances[worst]) + 0.4 * overall)
    return chance if whole.alarms or whole.hints else chance**2, worst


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


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays}
