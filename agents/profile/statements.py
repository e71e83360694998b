"""What the company has said in its own words, in pieces that could each answer a question."""

from typing import NamedTuple

import numpy as np

from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.text import CHINESE
from agents.profile import store
from agents.profile.finding.sentences import is_aside, joined, sentence_groups, sentences_of, source_of
from agents.profile.keywords import Keyword, KeywordIndex, keys_of
from agents.profile.records import AnyRecord, Point, Profile, Source
from agents.profile.terms import WORDS, runs
from agents.profile.wording import FIELDS

_SHORT_LIST = 8  # by words, and as many by meaning
_HEADING = 0.6  # how much a word counts there


class Statement(NamedTuple):
    text: str
    heading: str  # or the question that it answers
    source: Source
    is_answer: bool = False

    @property
    def in_context(self) -> str:
        return f"{self.heading}\n{self.text}".strip()


class StatementMatch(NamedTuple):
    statement: Statement
    nearness: float  # a cosine
    coverage: float  # the share of the words that it has


class Statements:
    """The owner's word comes first: nothing that they have edited or hidden is quoted from its source."""

    def __init__(self, profile: Profile) -> None:
        said = [*_of_records(profile), *_of_passages(profile)]
        if corrected := {f"#{subject}" for subject, field in FIELDS.items() if field in profile.business.edited}:
            said = [one for one in said if not (one.source.document and corrected & keys_of(one.in_context))]
        self.all = list({one.text: one for one in reversed(said)}.values())[::-1]
        self.keywords = KeywordIndex(
            [[(one.heading, 1.0 if one.is_answer else _HEADING), (one.text, 1.0)] for one in self.all]
        )
        stored = store.shelf_of(profile).vectors
        self._own: dict[int, Vectors] = {}
        self._passages = np.zeros((len(self.all), DIMENSIONS), np.float32)
        for at, statement in enumerate(self.all):
            vector = stored.get(statement.source.passage, ())
            own = statement.heading if statement.is_answer else statement.text  # for what the owner typed in
            self._passages[at] = vector if len(vector) else encode([own])[0]

    def nearness(self, vector: Vectors) -> float:
        """The cosine of the nearest statement's passage: a quick look before the words are matched."""
        return float((self._passages @ vector).max(initial=0))

    def candidates(self, words: list[Keyword], vector: Vectors) -> list[StatementMatch]:
        coverage, nearness = self.keywords.coverage(words), self._passages @ vector
        by_words = [at for at in np.argsort(-coverage - nearness / 4)[:_SHORT_LIST] if coverage[at]]
        listed = sorted({*by_words, *np.argsort(-nearness - coverage / 4)[:_SHORT_LIST]})
        if new := [at for at in listed if at not in self._own]:  # each is encoded when first needed
            texts = [one.heading if one.is_answer else one.text for one in (self.all[at] for at in new)]
            self._own.update(zip(new, encode(texts), strict=True))
        return [
            StatementMatch(self.all[at], float(max(self._own[at] @ vector, nearness[at])), float(coverage[at]))
            for at in listed
        ]


def _of_records(profile: Profile) -> list[Statement]:
    return [
        *(Statement(answer.text, answer.question, answer.source, is_answer=True) for answer in profile.answers),
        *(Statement(offer.terms, "", offer.source) for offer in profile.offers),
        *(Statement(point.text, "", point.source) for point in profile.points if point.text not in point.source.quote),
    ]


def _of_passages(profile: Profile) -> list[Statement]:
    replaced = [*profile.withheld, *filter(_replaces_its_source, profile.records)]
    quotes: dict[int, str] = {}
    for record in replaced:
        quotes[record.source.passage] = quotes.get(record.source.passage, "") + record.source.quote
    for source in (source for doubt in profile.doubts if doubt.kind != "currency" for source in doubt.sources):
        quotes[source.passage] = quotes.get(source.passage, "") + source.quote
    entries, found = store.shelf_of(profile).usable, []
    for group in sentence_groups(sentences_of(entries)):
        kept = [one for one in group if one.text not in quotes.get(one.passage.id, "") and one.text[-1] not in "?？"]
        if kept and not (kept[0].is_aside or kept[0].is_story) and _is_whole(joined(kept)):
            found.append(Statement(text := joined(kept), kept[0].heading, source_of(kept[0].passage, text)))
    rows = (
        entry for entry in entries if entry.cells and entry.id not in quotes and not is_aside(entry.url, entry.heading)
    )
    return found + [Statement(row.text, row.heading.rpartition("\n")[2], source_of(row, row.text)) for row in rows]


def _replaces_its_source(record: AnyRecord) -> bool:
    """A model cites whole passages, which may say more than its record does."""
    if record.status != "found":
        return True
    return record.author == "builtin" and not isinstance(record, Point)


def _is_whole(text: str) -> bool:
    """Not a lone label, a lead-in to a list, a teaser, or a pointer to another part of the page."""
    if WORDS.has("points_elsewhere", text):
        return False
    return sum(map(len, runs(text))) > (3 if CHINESE.search(text) else 1) and not text.endswith((":", "：", "…", "..."))
