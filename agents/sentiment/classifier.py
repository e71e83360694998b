"""The built-in engine's reading of messages: four small classifiers on the encoder's vectors and the words' cues.

A message is cut into parts, and each is encoded once, so that its last sentence counts as much as its first.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np

from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.text import sentences
from agents.sentiment.cues import Cues, cues_for
from agents.sentiment.examples import FOLDER
from agents.sentiment.prompts import Verdict
from agents.sentiment.spelling import tidy
from agents.sentiment.state import EMERGENCIES, SENTIMENTS, TOPICS, Emergency, Sentiment

WEIGHTS = FOLDER / "weights.npz"
HEADS = {"sentiment": SENTIMENTS, "topic": TOPICS, "urgent": (False, True), "emergency": EMERGENCIES}
URGENT_FROM = 0.38  # under a half, as a missed emergency costs more than a false alarm
_POSITIVE, _NEUTRAL, _NEGATIVE = range(3)
_CUE_SCALE = 0.2  # beside a unit vector
_SHORT = 4  # parts: up to here, a message is also judged as a whole
_LONGEST_PART = 240  # bytes, which track tokens better than characters do across scripts
_PIECE = re.compile(r".{1,80}(?:$|[,，、;]\s*)|.{1,80}\s+|.{1,80}")
_SAYS_SOMETHING = re.compile(r"[^\W\d]|[\u2600-\U0001faff]|:-?[()]")


class Part(NamedTuple):
    typed: str
    tidied: str


class Scores(NamedTuple):
    """Probabilities, in the order of `HEADS`' labels, with one row for each text."""

    sentiment: Vectors
    topic: Vectors
    urgent: Vectors
    emergency: Vectors


def judge(messages: Sequence[tuple[str, str]], encoded: Mapping[str, Vectors]) -> list[Verdict]:
    """A verdict on each text, which is given with its language. Sentences that are `encoded` are not done again."""
    split = [parts_of(text, language) for text, language in messages]
    distinct = list(dict.fromkeys(part.tidied for parts in split for part in parts if part.tidied not in encoded))
    vectors = {**encoded, **dict(zip(distinct, encode(distinct), strict=True))}
    cues = [cues_for(language) for _, language in messages]
    rows = [list(_rows(parts, own, vectors)) for parts, own in zip(split, cues, strict=True)]
    scores = _score(np.array([row for own in rows for row in own], np.float32))
    bounds = pairwise(accumulate(map(len, rows), initial=0))
    return [
        _decide(number, parts, own, Scores(*(head[start:end] for head in scores)))
        for number, (parts, own, (start, end)) in enumerate(zip(split, cues, bounds, strict=True), 1)
    ]


def parts_of(text: str, language: str) -> list[Part]:
    """The sentences, cut again before each "but", and wherever one runs on."""
    cues = cues_for(language)
    clauses = []
    for sentence in sentences(text):
        cuts = [match.start() for match in cues.contrast.finditer(sentence) if 3 < match.start() < len(sentence) - 6]
        clauses += [sentence[start:end] for start, end in pairwise([0, *cuts, len(sentence)])]
    pieces = [p for c in clauses for p in (_PIECE.findall(c) if len(c.encode()) > _LONGEST_PART else [c])]
    parts = [Part(piece.strip(), tidy(piece, language)) for piece in pieces]
    parts = [part for part in parts if _SAYS_SOMETHING.search(part.tidied)]
    if len(parts) > _SHORT or any(cues.asks(part.tidied) for part in parts):  # here a "Thanks!" is no praise
        parts = [part for part in parts if not cues.courtesy.fullmatch(part.tidied.strip(" ,.!。"))] or parts
    return parts or [Part("", "")]


def features(vector: Vectors, tidied: str, cues: Cues) -> Vectors:
    alarms, hints = cues.alarms(tidied), cues.hints(tidied)
    signs = [*cues.tone(tidied), *hints, any(hints), *(kind in alarms for kind in EMERGENCIES), bool(alarms)]
    return np.concatenate([vector, _CUE_SCALE * np.array(signs, np.float32)])


def likeness(rows: Vectors, landmarks: Vectors) -> Vectors:
    """How near each row is to each of some training rows (a Gaussian kernel), and then its own cues."""
    distance = (rows**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * rows @ landmarks.T
    return np.hstack([np.exp(-distance), rows[:, DIMENSIONS:]])


def _rows(parts: list[Part], cues: Cues, vectors: Mapping[str, Vectors]) -> Iterator[Vectors]:
    """One for each part, and a last for the whole, whose vector is the parts' mean and costs no more encoding."""
    for part in parts:
        yield features(vectors[part.tidied], part.tidied, cues)
    if 1 < len(parts) <= _SHORT:
        mean = np.sum([vectors[part.tidied] * len(part.tidied) for part in parts], axis=0)
        yield features(mean / np.linalg.norm(mean), " ".join(part.tidied for part in parts), cues)


def _score(rows: Vectors) -> Scores:
    weights = _weights()
    logits = np.vstack(
        [likeness(rows[at : at + 512], weights["landmarks"]) @ weights["weights"] for at in range(0, len(rows), 512)]
    )
    odds = np.split(np.exp(logits + weights["bias"]), list(accumulate(map(len, HEADS.values())))[:-1], axis=1)
    return Scores(*(head / head.sum(axis=1, keepdims=True) for head in odds))


def _decide(number: int, parts: list[Part], cues: Cues, scores: Scores) -> Verdict:
    urgency, alarming = _urgency(parts, cues, scores.urgent[:, 1])
    sentiment, confidence, support = _tone(parts, cues, scores.sentiment)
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


def _urgency(parts: list[Part], cues: Cues, chances: Vectors) -> tuple[float, int]:
    """The chance that the message is urgent, and its most alarming part. Without alarming words, it takes more."""
    if len(parts) > _SHORT:  # among many sentences, one may look alarming by chance
        chances = chances ** np.array([1 if cues.alarms(part.tidied) else 3 for part in parts])
        return float(chances.max()), int(chances.argmax())
    whole, worst = float(chances[-1]), int(chances[: len(parts)].argmax())
    chance = max(whole, 0.6 * float(chances[worst]) + 0.4 * whole)
    text = " ".join(part.tidied for part in parts)
    worded = cues.alarms(text) or any(cues.hints(text))
    return chance if worded else chance**2, worst


def _tone(parts: list[Part], cues: Cues, chances: Vectors) -> tuple[Sentiment, float, Vectors]:
    """The sentiment, its chance, and how much each part speaks for it."""
    own, short = chances[: len(parts)], len(parts) <= _SHORT
    felt = own ** (2 if short else 5)
    # Feeling outweighs filler, blame outweighs praise, and what follows a "but" outweighs what led up to it.
    weights = np.maximum(1.7 * felt[:, _NEGATIVE], felt[:, _POSITIVE]) + 1e-3
    weights *= [3 if cues.contrast.match(part.tidied) else 1 for part in parts]
    if not short:  # a story builds up to its point
        weights *= np.linspace(1, 3, len(parts))
    tone = weights @ own / weights.sum()
    if short:
        tone = (tone + chances[-1]) / 2
    label = int(tone.argmax())
    confidence = min(float(tone[label]), 1)
    if label == _POSITIVE:  # thanking someone who also complains is the worst mistake, so it takes more to be sure
        confidence = min(confidence, 1.3 - float(own[:, _NEGATIVE].max()))
        confidence *= 1 if any(cues.praises(part.tidied) for part in parts) else 0.8
        if cues.contrast.match(parts[-1].tidied) and not cues.praises(parts[-1].tidied):  # "Nice food, but…"
            confidence *= 0.6
    elif label == _NEUTRAL:
        weights = np.array([1 + cues.asks(part.tidied) for part in parts])
    return SENTIMENTS[label], confidence, own[:, label] * weights


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays}
