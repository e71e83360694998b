"""Which of our languages a text is in, by each language's letters and common words."""

import re
from functools import cache

from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, grammar
from agents.core.text import HAN, fold

_WORD = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+")
_ENOUGH = 2000  # characters


@cache
def _signs(language: str) -> tuple[re.Pattern[str], frozenset[str], float]:
    signs = grammar("language", language)
    return re.compile(signs["letters"]), frozenset(signs["words"].split()), signs["letter_weight"]


def detect(text: str, default: str = DEFAULT_LANGUAGE) -> str:
    """The language of `text`, or `default` when nothing in it tells ("ok", an emoji, a number)."""
    words = _WORD.findall(fold(text[:_ENOUGH]))

    def evidence(language: str) -> tuple[float, bool]:
        letters, common, weight = _signs(language)
        return sum(
            1 if word in common else weight if letters.search(word) else 0 for word in words
        ), language == default

    return max(LANGUAGES, key=evidence)
