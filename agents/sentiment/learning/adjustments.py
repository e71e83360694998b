"""Adjusts a message's first reading by its stars, and by the company's corrections and lessons."""

import threading
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np
from cachetools import LRUCache

from agents.core.encoder import Vectors
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES
from agents.sentiment.classifier.cues import cues_for
from agents.sentiment.classifier.readings import classify
from agents.sentiment.classifier.spelling import tidy
from agents.sentiment.classifier.vectors import WHOLE, unpack
from agents.sentiment.learning import corrections, lessons
from agents.sentiment.learning.adapter import Adapter, Sample, log_odds, softmax
from agents.sentiment.schema import Correction
from agents.sentiment.state import SENTIMENTS, Message, Reading, Sentiment, Topic

ALIKE = 0.82  # the cosine from which a message follows a corrected one
# What one to five stars add to the log-odds of positive, neutral and negative. Plain words still outweigh them.
_STAR_ODDS = np.array([(-2.2, -0.8, 1.5), (-1.6, -0.5, 1.1), (-0.3, 0.2, 0.1), (0.9, -0.5, -0.6), (1.5, -0.8, -1.4)])


class Adjustments:
    def __init__(self, company_id: str) -> None:
        stored = lessons.progress(company_id)
        self._adapter = Adapter.from_bytes(stored.weights) if stored and stored.weights else None
        self._corrections = {corrections.key_of(one): one for one in reversed(corrections.listed(company_id))}

    def applied(self, message: Message, first: Reading) -> Reading:
        if self._corrections and message.words and (own := self._corrections.get(corrections.digest(message.words))):
            return _corrected(message, first, own)
        # Nothing but a correction of that very message calls off an emergency, or changes what a model has read.
        if first.emergency != "none" or first.read_by == "connected" or first.junk or not first.chances:
            return first
        if self._corrections and (alike := self._correction_like(message, first)):
            sentiment, topic = cast(Sentiment, alike.sentiment), cast(Topic, alike.topic)
            followed = replace(first, sentiment=sentiment, topic=topic, confidence=0.8, flag="like_correction")
            return replace(followed, emergency="other" if alike.urgent else "none", aspect="")
        if not (self._adapter or message.stars):
            return first
        if self._adapter:
            odds = self._adapter.log_odds(Sample(message.words, first.chances, unpack(first.vectors)[WHOLE]))
        else:
            odds = log_odds(first.chances)
        if message.stars:
            odds += _STAR_ODDS[round(message.stars) - 1]
        return _reweighed(first, softmax(odds))

    def _correction_like(self, message: Message, first: Reading) -> Correction | None:
        """One that is near in meaning, was misread in the same way, and has the same negations and emoji."""
        examples, vectors = self._examples
        nearness = vectors @ unpack(first.vectors)[WHOLE] if examples else np.zeros(0)
        for at in sorted(np.flatnonzero(nearness >= ALIKE), key=lambda at: -nearness[at]):
            correction, read = examples[at]
            if read.sentiment == first.sentiment and _reversals(correction.text, read) == _reversals(
                message.words, first
            ):
                return correction
        return None

    @cached_property
    def _examples(self) -> tuple[list[tuple[Correction, Reading]], Vectors]:
        made = [one for one in self._corrections.values() if not one.ignored]
        with _lock:
            readings = {one.text: _READ.get(one.text) for one in made}
        unread = [text for text, read in readings.items() if read is None]
        fresh = dict(zip(unread, classify([Message(text) for text in unread], DEFAULT_LANGUAGE), strict=True))
        with _lock:
            _READ.update(fresh)
        examples = [(one, read) for one in made if (read := readings[one.text] or fresh[one.text]).vectors]
        return examples, np.array([unpack(read.vectors)[WHOLE] for _, read in examples])


_READ: LRUCache[str, Reading] = LRUCache(2000)  # corrected messages, which every run would otherwise encode again
_lock = threading.Lock()


def _reversals(text: str, read: Reading) -> tuple[bool, ...]:
    language = read.language if read.language in LANGUAGES else DEFAULT_LANGUAGE
    return cues_for(language).reversals(tidy(text, language))


def _reweighed(first: Reading, chances: Vectors) -> Reading:
    sentiment = SENTIMENTS[chances.argmax()]
    # Half of the first reading's caution stays, such as about praise that ends in a "but".
    caution = min(first.confidence / max(first.chances), 1) ** 0.5 if sentiment == first.sentiment else 0.9
    confidence = 1 - chances[-1] if first.asks and sentiment != "negative" else chances.max() * caution
    aspect = first.aspect if sentiment == first.sentiment else ""
    return replace(first, sentiment=sentiment, confidence=round(float(confidence), 2), aspect=aspect)


def _corrected(message: Message, first: Reading, correction: Correction) -> Reading:
    same_mood = correction.sentiment == first.sentiment and correction.urgent == (first.emergency != "none")
    return replace(
        first,
        sentiment=cast(Sentiment, correction.sentiment),
        topic=cast(Topic, correction.topic),
        emergency="none" if not correction.urgent else "other" if first.emergency == "none" else first.emergency,
        junk=(first.junk or "spam") if correction.ignored else None,
        asks=False,
        doubt=None,
        flag=None,
        confidence=1.0,
        evidence=first.evidence or message.words,
        read_by="user",
        aspect=first.aspect if same_mood and correction.topic == first.topic else "",
        draft=first.draft if same_mood else "",  # it was written for other labels
        sources=first.sources if same_mood else (),
    )
