"""What the company has said in its own words, in pieces that could each answer a question."""

import re
from typing import NamedTuple

import numpy as np

from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.lexicon import lower
from agents.core.text import CHINESE
from agents.profile import store
from agents.profile.finding.sentences import is_aside, joined, sentence_groups, sentences_of, source_of
from agents.profile.keywords import Keyword, KeywordIndex, keys_of
from agents.profile.records import AnyRecord, Point, Profile, Source
from agents.profile.terms import WORDS, runs
from agents.profile.wording import FIELDS

_SHORT_LIST = 8  # by words, and as many by meaning
_HEADING = 0.6  # how much a word counts there
_LONGEST_LABEL = 50  # characters
_POLICIES = {"#warranty", "#returns"}
# The cosine from which a passage may bear on a remark: an answer or a policy, and any other.
_NEAR_ANSWER, _NEAR_OTHER = 0.4, 0.6
# A list's number, or a "Yes" or "No", which would mislead a customer who has asked the other way round.
_OPENING = re.compile(rf"(?:\d\d?[.、)](?!\d)|{WORDS.source('yes_or_no')}(?: [-–—]|[—,.!，。！]+)) ?(?=\w.{{12}})")


class Statement(NamedTuple):
    text: str
    heading: str  # or the question that it answers
    source: Source
    is_answer: bool = False

    @property
    def in_context(self) -> str:
        return f"{self.heading}\n{self.text}".strip()

    @property
    def is_policy(self) -> bool:
        return not _POLICIES.isdisjoint(keys_of(self.text))

    @property
    def encoded(self) -> str:
        """What a customer's words are compared with: of an answer, its question."""
        return self.heading if self.is_answer else self.text

    @property
    def as_reply(self) -> str:
        """The text as it can be said out of its place. What the owner typed is left as it is."""
        if not self.source.document:
            return self.text
        text = self.text
        if opening := _OPENING.match(lower(text)):
            text = text[opening.end()].upper() + text[opening.end() + 1 :]
        # An item under "Not included" means the opposite without its heading.
        is_negated = not self.is_answer and WORDS.has("negative_heading", self.heading)
        return f"{self.heading.rstrip(':：')}: {text}" if is_negated else text


class StatementMatch(NamedTuple):
    statement: Statement
    nearness: float  # a cosine
    coverage: float  # the share of the words that it has


class Statements:
    """An index of a profile's statements. Nothing that the owner has edited or hidden is quoted from its source."""

    def __init__(self, profile: Profile) -> None:
        said = [*_of_records(profile), *_of_passages(profile)]
        if corrected := {f"#{subject}" for subject, field in FIELDS.items() if field in profile.business.edited}:
            said = [one for one in said if not (one.source.document and corrected & keys_of(one.in_context))]
        self.all = list({one.text: one for one in reversed(said)}.values())[::-1]
        self.keywords = KeywordIndex(
            [[(one.heading, 1.0 if one.is_answer else _HEADING), (one.text, 1.0)] for one in self.all]
        )
        self._near_enough = np.array(
            [_NEAR_ANSWER if one.is_answer or one.is_policy else _NEAR_OTHER for one in self.all]
        )
        self._own_vectors: dict[str, Vectors] = {}
        stored = store.shelf_of(profile).vectors
        self._passage_vectors = np.zeros((len(self.all), DIMENSIONS), np.float32)
        for at, statement in enumerate(self.all):
            vector = stored.get(statement.source.passage, ())  # what the owner typed in has no passage
            self._passage_vectors[at] = vector if len(vector) else encode([statement.encoded])[0]

    def bears_on_remark(self, vector: Vectors) -> bool:
        """A quick test by meaning alone, which spares most remarks the matching of words."""
        return bool((self._passage_vectors @ vector >= self._near_enough).any())

    def candidates(self, words: list[Keyword], vector: Vectors) -> list[StatementMatch]:
        return self.refined(self.shortlist(words, vector), vector)

    def shortlist(self, words: list[Keyword], vector: Vectors) -> list[StatementMatch]:
        """The nearest statements by words and by meaning, each with the cosine of its whole passage."""
        coverage, nearness = self.keywords.coverage(words), self._passage_vectors @ vector
        by_words = [at for at in np.argsort(-coverage - nearness / 4)[:_SHORT_LIST] if coverage[at]]
        listed = sorted({*by_words, *np.argsort(-nearness - coverage / 4)[:_SHORT_LIST]})
        return [StatementMatch(self.all[at], float(nearness[at]), float(coverage[at])) for at in listed]

    def refined(self, matches: list[StatementMatch], vector: Vectors) -> list[StatementMatch]:
        """The matches with each statement's own cosine, where that is higher. Each is encoded once."""
        texts = [match.statement.encoded for match in matches]
        if new := [text for text in dict.fromkeys(texts) if text not in self._own_vectors]:
            self._own_vectors.update(zip(new, encode(new), strict=True))
        return [
            match._replace(nearness=max(float(self._own_vectors[text] @ vector), match.nearness))
            for match, text in zip(matches, texts, strict=True)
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
    """False for what a model found: it cites whole passages, which may say more than its record does."""
    if record.status != "found":
        return True
    return record.author == "builtin" and not isinstance(record, Point)


def _is_whole(text: str) -> bool:
    """Not a lone label, a lead-in to a list, a teaser, or a pointer to another part of the page."""
    if WORDS.has("points_elsewhere", text):
        return False
    is_label = len(text) < _LONGEST_LABEL and sum(map(len, runs(text))) <= (3 if CHINESE.search(text) else 1)
    return not (is_label or text.endswith((":", "：", "…", "...")))
