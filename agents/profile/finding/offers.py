"""Offers: a sentence that gives something, with the sentences that set its code and its last day."""

import re
from collections.abc import Iterator
from datetime import date

from agents.core.lexicon import lower
from agents.library.columns import role_of
from agents.library.shelf import Entry
from agents.library.tables import row_text
from agents.profile.finding.sentences import SentenceGroup, joined, source_of
from agents.profile.records import Offer
from agents.profile.terms import WORDS

_CODE = re.compile(r"\W{0,3}([A-Z][A-Z0-9-]{2,19})(?![a-zA-Z])")
_LONGEST = 400  # characters; a longer text is an article that mentions a discount


def is_offer(group: SentenceGroup) -> bool:
    text, first = joined(group), group[0]
    if len(text) > _LONGEST or text.endswith(("?", "？")) or not (WORDS.has("benefit", text) or _code(text)):
        return False
    is_quoted = WORDS.has("story", first.passage.heading) or WORDS.has("testimony", text)
    if (is_quoted and not _code(text)) or first.is_aside or WORDS.has("restriction", first.text):
        return False
    return bool(first.passage.until or WORDS.has("offer", f"{first.heading}\n{text}"))


def offers_in(groups: list[SentenceGroup], entries: list[Entry]) -> Iterator[Offer]:
    for group in filter(is_offer, groups):
        last_day = min((sentence.passage.until for sentence in group if sentence.passage.until), default=None)
        yield _offer(joined(group), group[0].passage, last_day)
    for row in entries:
        if row.cells and WORDS.has("benefit", row.text) and (row.until or _code(row.text)):
            cells = [("" if role_of(heading) == "description" else heading, value) for heading, value in row.cells]
            yield _offer(row_text(cells), row, row.until, quote=row.text)


def _offer(terms: str, passage: Entry, last_day: date | None, quote: str = "") -> Offer:
    source = source_of(passage, quote or terms)
    return Offer(terms=terms, code=_code(terms), last_day=last_day, source=source)


def _code(text: str) -> str:
    codes = (_CODE.match(text, word.end()) for word in WORDS.pattern("code").finditer(lower(text)))
    return next((code[1] for code in codes if code), "")
