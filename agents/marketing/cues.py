"""The email generator's cue words, from `data/grammar/*/marketing.toml`."""

import re

from agents.core.lexicon import Lexicon, lower

WORDS = Lexicon("marketing")
_CLAUSE_END = re.compile(rf"[;；，。·(（]|,\s|\s{WORDS.source('and')}\s")


def without(text: str, *keys: str) -> str:
    """The text in lower case, with a bar in place of the words of these entries."""
    lowered = lower(text)
    for key in keys:
        lowered = WORDS.pattern(key).sub("|", lowered)
    return lowered


def clause(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the clause around a span."""
    breaks = list(_CLAUSE_END.finditer(lower(text)))
    return (
        max((found.end() for found in breaks if found.end() <= start), default=0),
        min((found.start() for found in breaks if found.start() >= end), default=len(text)),
    )
