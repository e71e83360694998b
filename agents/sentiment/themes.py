"""What people are saying: complaints and praise, grouped by meaning into themes that their own words name."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select

from agents.core.database import reading
from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.locales import translate
from agents.core.text import fold, stem
from agents.sentiment import listing, store
from agents.sentiment.classifier.vectors import EVIDENCE, unit, unpack
from agents.sentiment.listing import Filter, InboxItem
from agents.sentiment.schema import MessageContent, StoredMessage
from agents.sentiment.state import ROUTE_OF
from agents.sentiment.theme_names import names

Mood = Literal["negative", "positive", "own"]
Trend = Literal["rising", "falling", "steady", "unknown"]
Rows = NDArray[np.intp]
MOST_THEMES = 8  # of complaints, and as many of praise
PERIODS = 8
_SAMPLED = 1500  # messages among which themes are sought; all are then given to the nearest
_NEIGHBOUR, _MEMBER, _SAME_THEME = 0.36, 0.38, 0.5  # cosines, once half of what the mood has in common is taken out
_ON_TOPIC = 0.47  # the cosine to an owner's topic
_READ = 30  # of a theme's most typical messages, for its name and quotations


class Quotation(NamedTuple):
    text: str
    sender: str
    day: date | None


@dataclass(frozen=True)
class Theme:
    name: str
    mood: Mood
    members: tuple[int, ...]  # the ids of its messages
    quotations: tuple[Quotation, ...]
    history: tuple[int, ...]  # its messages in each period; empty without dates
    trend: Trend
    aspect: str  # the one that most of its typical messages have, if any

    def title(self, language: str) -> str:
        if not self.aspect:
            return self.name
        aspect = translate(f"sentiment.aspects.{self.aspect}", language)
        return translate("sentiment.themes.titled", language, aspect=aspect, name=self.name)


@dataclass(frozen=True)
class Overview:
    themes: list[Theme]
    moods: Counter[str]  # customers' messages by sentiment
    span: tuple[date, date] | None

    def of(self, mood: Mood) -> list[Theme]:
        return [theme for theme in self.themes if theme.mood == mood]

    def unthemed(self, mood: Mood) -> int:
        return self.moods[mood] - sum(len(theme.members) for theme in self.of(mood))


def overview(company_id: str) -> Overview:
    """It works on the vectors that were stored as the messages were read, and encodes only the owner's topics."""
    inbox = _Inbox(company_id)
    themes = [theme for mood in ("negative", "positive") for theme in inbox.found_themes(mood)]
    themes += map(inbox.own_theme, store.settings(company_id).topics)
    return Overview(themes, Counter(inbox.sentiments.tolist()), inbox.span)


def clusters(vectors: Vectors) -> list[Rows]:
    """Groups of rows, the largest first and each with its most typical row first. A row that fits none is left out."""
    centred = unit(vectors - 0.5 * vectors.mean(axis=0))
    sample = centred[:: math.ceil(len(centred) / _SAMPLED)]
    near = sample @ sample.T >= _NEIGHBOUR
    fewest, free = max(2 if len(sample) < 15 else 3, len(sample) // 100), np.ones(len(sample), bool)
    centres = np.zeros((0, DIMENSIONS), np.float32)
    while len(centres) < MOST_THEMES and (density := near[:, free].sum(axis=1) * free).max() >= fewest:
        group = near[density.argmax()] & free
        centre = unit(sample[group].mean(axis=0))
        free &= ~group & (sample @ centre < _MEMBER + 0.1)
        if not (centres @ centre >= _SAME_THEME).any():
            centres = np.vstack([centres, centre])
    if not len(centres):
        return []
    fits = centred @ centres.T
    nearest, fit = fits.argmax(axis=1), fits.max(axis=1)
    order = np.argsort(-fit, kind="stable")
    groups = (order[(nearest[order] == number) & (fit[order] >= _MEMBER)] for number in range(len(centres)))
    return sorted((rows for rows in groups if len(rows) >= fewest), key=len, reverse=True)


def trend(own: Sequence[int], everyone: Sequence[int]) -> Trend:
    """Whether a theme's share of all messages differs between the two halves by more than chance would make it."""
    half = len(own) // 2
    count, late, share = sum(own), sum(own[half:]), sum(everyone[half:]) / (sum(everyone) or 1)
    if count < 4 or share in (0, 1):
        return "unknown"
    surprise = (late - count * share) / math.sqrt(count * share * (1 - share))
    return "rising" if surprise > 1.9 else "falling" if surprise < -1.9 else "steady"


class _Inbox:
    def __init__(self, company_id: str) -> None:
        self.company_id = company_id
        vector = func.substr(MessageContent.vectors, EVIDENCE * DIMENSIONS + 1, DIMENSIONS)
        query = select(StoredMessage.id, StoredMessage.sentiment, StoredMessage.day, vector).join(MessageContent)
        query = query.where(
            StoredMessage.company_id == company_id, StoredMessage.leaning.in_([*ROUTE_OF.values(), "escalate"])
        )
        with reading() as session:
            rows = sorted(tuple(row) for row in session.connection().execute(query) if row[-1])
        ids, sentiments, days, packed = zip(*rows, strict=True) if rows else ((), (), (), ())
        self.ids, self.sentiments, self.vectors = (
            np.array(ids, int),
            np.array(sentiments, str),
            unpack(b"".join(packed)),
        )
        known = sorted(filter(None, days))
        # One mistyped year must not squeeze everything else into the last period.
        self.span = (known[len(known) // 200], known[-1 - len(known) // 200]) if known else None
        self.periods = np.array([self._period(day) for day in days], int)

    def found_themes(self, mood: Mood) -> list[Theme]:
        own = np.flatnonzero(self.sentiments == mood)
        groups = [own[rows] for rows in clusters(self.vectors[own])] if len(own) > 1 else []
        typical = [self._typical(rows) for rows in groups]
        named = names([list(map(_evidence, entries)) for entries in typical], mood)
        return [
            self._theme(name, mood, rows, entries) for name, rows, entries in zip(named, groups, typical, strict=True)
        ]

    def own_theme(self, name: str) -> Theme:
        """Its messages are near its name in meaning, or hold all of its words."""
        nearness = self.vectors @ encode([name.lower()])[0]
        stems = " ".join(stem(word) if word.isascii() and name.isascii() else word for word in name.lower().split())
        worded = np.isin(self.ids, listing.matching(self.company_id, 0, Filter(done=None, words=stems)))
        order = np.argsort(-nearness, kind="stable")
        rows = order[(worded | (nearness >= _ON_TOPIC))[order]]
        return self._theme(name, "own", rows, self._typical(rows))

    def _typical(self, rows: Rows) -> list[InboxItem]:
        return listing.entries(self.company_id, self.ids[rows[:_READ]].tolist())

    def _theme(self, name: str, mood: Mood, rows: Rows, typical: list[InboxItem]) -> Theme:
        said = {fold(_evidence(one)): Quotation(_evidence(one), one.message.sender, one.day) for one in typical}
        telling = sorted(said.values(), key=lambda one: not 30 < len(one.text.encode()) < 220)
        own, everyone = (
            np.bincount(some[some >= 0], minlength=PERIODS).tolist() for some in (self.periods[rows], self.periods)
        )
        history = tuple(own) if any(everyone) else ()
        aspects = Counter(one.first_reading.aspect for one in typical if one.first_reading and mood != "own")
        aspect = next((name for name, count in aspects.items() if count > len(typical) / 2), "")
        members = tuple(self.ids[rows].tolist())
        return Theme(name, mood, members, tuple(telling[:3]), history, trend(own, everyone), aspect)

    def _period(self, day: date | None) -> int:
        if day is None or self.span is None or self.span[0] == self.span[1]:
            return -1
        passed = (day - self.span[0]) / (self.span[1] - self.span[0] + timedelta(1))
        return min(max(int(passed * PERIODS), 0), PERIODS - 1)


def _evidence(entry: InboxItem) -> str:
    """A model's evidence is a few words, which make a poor quotation."""
    read = entry.first_reading
    return (read.gist if read.read_by == "connected" else read.evidence) if read else ""
