"""The built-in engine's reading of a message, from the scores of its parts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, groupby, pairwise

import numpy as np

from agents.core.encoder import Vectors
from agents.core.language import identify
from agents.core.locales import LANGUAGES
from agents.sentiment.classifier.heads import KINDS, Scores, score
from agents.sentiment.classifier.parts import FEW, Part, as_whole, encode_parts, split
from agents.sentiment.classifier.vectors import pack
from agents.sentiment.state import ASPECTS, ASPECTS_OF, EMERGENCIES, SENTIMENTS, TOPICS, Message, Reading

URGENT_FROM = 0.3  # under a half, as a missed emergency costs more than a false alarm
MAYBE_JUNK_FROM, JUNK_FROM, _SURELY_JUNK = 0.45, 0.7, 0.85
_FEW_BYTES = 45
_FOOTER_FROM = 0.4
_SURE_ASPECT = 0.6
_MAX_QUESTIONS = 4  # of one message
_LONGEST_QUESTION = 300  # characters; of a sentence that runs on, its end is what asks
_TOPIC_OF_ASPECT = [TOPICS.index(topic) for topic, aspects in ASPECTS_OF.items() for _ in aspects]
_POSITIVE, _NEUTRAL, _NEGATIVE = range(3)
_CUSTOMER, _AUTOMATIC, _SPAM = range(len(KINDS))


def classify(messages: Sequence[Message], usual_language: str) -> list[Reading]:
    """`usual_language` is taken where nothing in a message tells: "ok", an emoji."""
    languages = [identify(message.words) or usual_language for message in messages]
    parted = [
        split(message.words, language if language in LANGUAGES else "en")
        for message, language in zip(messages, languages, strict=True)
    ]
    worded = iter(_read([parts for parts in parted if parts]))
    return [
        _with_metadata(next(worded) if parts else _wordless(message), message, language)
        for message, parts, language in zip(messages, parted, languages, strict=True)
    ]


def _read(parted: list[list[Part]]) -> list[Reading]:
    if not parted:
        return []
    every = list(chain.from_iterable(parted))
    vectors = encode_parts(every)
    scores = score(every, vectors)
    bounds = pairwise(accumulate(map(len, parted), initial=0))
    kept = [_without_footers(every, range(*own), scores.footer[:, 1]) for own in bounds]
    wholes = [as_whole([every[at] for at in rows], vectors[rows]) for rows in kept]
    several = [number for number, rows in enumerate(kept) if len(rows) > 1]
    whole_rows = {number: [len(every) + at] for at, number in enumerate(several)}
    if several:
        more = score(*zip(*(wholes[number] for number in several), strict=True))
        scores = Scores(*map(np.vstack, zip(scores, more, strict=True)))
    return [
        _decide(
            [every[at] for at in rows], vectors[rows], wholes[number][1], scores.of(rows + whole_rows.get(number, []))
        )
        for number, rows in enumerate(kept)
    ]


def _decide(parts: list[Part], vectors: Vectors, whole: Vectors, scores: Scores) -> Reading:
    """`scores` has a row for each part and, if there are several, one more for the whole."""
    own = scores.of(slice(len(parts)))
    asks = any(part.asks and chance > 0.5 for part, chance in zip(parts, own.sentiment[:, _NEUTRAL], strict=True))
    chances, confidence, support = _tone(parts, scores.sentiment, asks=asks)
    sentiment = SENTIMENTS[chances.argmax()]
    urgencies = _urgencies(parts, scores.urgent[:, 1])
    urgency = float(urgencies.max())
    if is_urgent := urgency >= URGENT_FROM:
        support = (np.arange(len(parts)) == urgencies[: len(parts)].argmax()).astype(np.float32)
    topics = (support + 0.25 * support.max()) @ own.topic
    topics[TOPICS.index("other")] *= 0.6  # it is for when no part names a topic
    # "Never again" is felt more strongly than "the room was damp", but says less.
    point = int((support * (1.15 - own.aspect[:, ASPECTS.index("general")])).argmax())
    aspects = own.aspect[point] * own.topic[point, _TOPIC_OF_ASPECT] ** 0.3  # the topics have many more examples
    aspects /= aspects.sum()
    questions = _questions(parts, vectors)
    reading = Reading(
        sentiment="negative" if urgency >= 0.5 else sentiment,
        confidence=round(urgency if is_urgent else min(confidence, 1 - urgency), 2),
        topic=TOPICS[topics.argmax()],
        emergency=EMERGENCIES[own.emergency[point].argmax()] if is_urgent else "none",
        language=parts[0].language,
        evidence=parts[point].typed,
        read_by="builtin",
        aspect=ASPECTS[aspects.argmax()] if aspects.max() >= _SURE_ASPECT else "",
        chances=tuple(round(chance, 4) for chance in chances.tolist()),
        gist=" ".join(part.typed for part in parts) if len(parts) <= FEW else parts[point].typed,
        questions=tuple(questions),
        asks=asks,
        vectors=pack([whole, vectors[point], *questions.values()]),
    )
    return _unless_junk(reading, scores.kind[-1], sum(len(part.tidied.encode()) for part in parts))


def _without_footers(parts: list[Part], own: range, chances: Vectors) -> list[int]:
    """Those of a message's parts that are not on a line of legal small print or the like."""
    lines = [list(rows) for _, rows in groupby(own, lambda at: parts[at].line)]
    if len(lines) == 1:
        return lines[0]
    return [at for rows in lines if chances[rows].mean() < _FOOTER_FROM for at in rows] or list(own)


def _urgencies(parts: list[Part], chances: Vectors) -> Vectors:
    """Each row's chance of an emergency: raised by alarm words, and otherwise lowered by the number of parts."""
    worded, unworded = 0.6 if len(parts) <= FEW else 1, 0.6 + min(len(parts), 2 * FEW)
    alarming = [bool(part.alarms) for part in parts]
    views = len(chances) if len(parts) <= FEW else len(parts)  # a long message's mean vector says too little
    powers = [worded if alarms else unworded for alarms in [*alarming, any(alarming)]]
    return chances[:views] ** np.array(powers[:views], np.float32)


def _tone(parts: list[Part], chances: Vectors, *, asks: bool) -> tuple[Vectors, float, Vectors]:
    """Each sentiment's chance, the confidence in the likeliest, and how much each part speaks for that one."""
    own, short = chances[: len(parts)], len(parts) <= FEW
    felt = own ** (2 if short else 5)
    # Feeling outweighs filler, blame outweighs praise, and what follows a "but" outweighs what led up to it.
    weights = np.maximum(1.7 * felt[:, _NEGATIVE], felt[:, _POSITIVE]) + 1e-3
    weights *= [3 if part.turns else 1 for part in parts]
    if not short:  # a long message tends to end with its point
        weights *= np.linspace(1, 3, len(parts))
    tone = weights @ own / weights.sum()
    if len(chances) > len(parts):
        whole = 0.5 if short else 0.5 * (1 - float(chances[-1, _NEUTRAL]))  # mostly neutral text counts less
        tone = (1 - whole) * tone + whole * chances[-1]
    label = int(tone.argmax())
    confidence = min(float(tone[label]), 1)
    if label != _NEGATIVE and asks:
        # A question goes to Answer whether it is neutral or positive, so only "negative" lowers the confidence.
        return tone, 1 - float(tone[_NEGATIVE]), own[:, _NEUTRAL] * np.array([1 + part.asks for part in parts], "f4")
    if label == _POSITIVE:  # thanking someone who also complains is the worst mistake, so it takes more to be sure
        confidence = min(confidence, 1.3 - float(own[:, _NEGATIVE].max()))
        confidence *= 1 if any(part.praises for part in parts) else 0.8
        if parts[-1].turns and not parts[-1].praises:  # "Nice food, but…"
            confidence *= 0.6
    return tone, confidence, own[:, label] * weights


def _questions(parts: list[Part], vectors: Vectors) -> dict[str, Vectors]:
    """Each whole sentence that asks something, with its vector."""
    found = {}
    for _, grouped in groupby(range(len(parts)), lambda at: parts[at].sentence):
        rows = list(grouped)
        if any(parts[at].asks for at in rows):
            own = [parts[at] for at in rows]
            found[" ".join(part.typed for part in own)[-_LONGEST_QUESTION:]] = as_whole(own, vectors[rows])[1]
    return dict(list(found.items())[-_MAX_QUESTIONS:])


def _unless_junk(reading: Reading, kinds: Vectors, size: int) -> Reading:
    """It takes more certainty to ignore a few words, which say little, or what sounds like an emergency."""
    chance = 1 - float(kinds[_CUSTOMER])
    if chance >= (JUNK_FROM if reading.emergency == "none" and size > _FEW_BYTES else _SURELY_JUNK):
        junk = replace(reading, sentiment="neutral", confidence=round(chance, 2), topic="other", emergency="none")
        return replace(junk, junk="spam" if kinds[_SPAM] > kinds[_AUTOMATIC] else "automatic")
    return replace(reading, doubt="junk") if chance >= MAYBE_JUNK_FROM else reading


def _wordless(message: Message) -> Reading:
    """An empty message is ignored, unless it has a poor rating or a file. A bare number or link goes to review."""
    is_empty = not message.words.strip(" \n.-。") and not message.attached and (message.stars or 5) > 2
    reading = Reading("neutral", 0.0, "other", "none", "", "", "builtin")
    return replace(reading, junk="empty", confidence=1.0) if is_empty else replace(reading, doubt="no_words")


def _with_metadata(reading: Reading, message: Message, language: str) -> Reading:
    """Applies what the mail headers, the language and the stars say."""
    if message.automatic:
        labels = replace(reading, sentiment="neutral", confidence=1.0, topic="other", emergency="none")
        return replace(labels, language=language, junk="automatic", doubt=None)
    if language not in LANGUAGES:
        return replace(reading, language=language, junk=None, doubt="language")
    if reading.junk and message.stars and message.stars <= 2:  # a site's placeholder, from an unhappy customer
        return replace(reading, language=language, junk=None, doubt="no_words")
    return reading if reading.language == language else replace(reading, language=language)
