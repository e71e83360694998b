"""Names a theme with a short clause from its own messages."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from agents.core.language import detect
from agents.core.text import CHINESE, HAN, fold, stem, words_of
from agents.sentiment.classifier.cues import cues_for

_CLAUSE_END = re.compile(rf"[^\w\s'’$£€%&/-]|\s-\s|(?<=[{HAN}])\s")
_HANDLE = re.compile(r"[@#]\w+|https?://\S+")
_LONGEST = 70  # characters


def names(themes: list[list[str]], mood: str) -> Iterator[str]:
    """`themes` holds each one's most typical sentences, the most typical first."""
    counts = [Counter(term for text in texts for term in _terms(text)) for texts in themes]
    everywhere = sum(counts, Counter[str]())
    for texts, own in zip(themes, counts, strict=True):
        # A term names a theme if several of its messages have it, and the other themes do not.
        worth = {term: (count - 0.9) * math.sqrt(count / everywhere[term]) ** 3 for term, count in own.items()}
        merits = {
            clause: _merit(clause, worth, mood) / (1 + rank / len(texts))
            for rank, text in reversed(list(enumerate(texts)))
            for clause in _clauses(text)
        }
        best = max(merits, key=merits.__getitem__, default=texts[0] if texts else "")
        best = best.capitalize() if best.isupper() else best[:1].upper() + best[1:]
        yield best if len(best) <= _LONGEST else f"{best[: _LONGEST - 2].rsplit(' ', 1)[0]}…"


def _clauses(text: str) -> list[str]:
    contrast = cues_for(detect(text)).contrast
    pieces = (piece for clause in _CLAUSE_END.split(_HANDLE.sub("", text)) for piece in contrast.split(clause))
    return [piece.strip(" '’-") for piece in pieces if words_of(piece)]


def _merit(clause: str, worth: dict[str, float], mood: str) -> float:
    """Highest for a short clause that has the theme's distinctive terms and its mood."""
    length = len(words_of(clause)) / (1.7 if CHINESE.search(clause) else 1)
    lean = cues_for(detect(clause)).lean(fold(clause)) * (1 if mood == "positive" else -1)
    fit = (1 if 2 <= length <= 8 else 0.3) * (1 if lean > 0 else 0.6 if lean == 0 else 0.1)
    return fit * sum(worth.get(term, 0) for term in _terms(clause)) / (3 + length)


def _terms(text: str) -> set[str]:
    words = words_of(fold(text))
    return set(map("".join, pairwise(words))) if CHINESE.search(text) else set(map(stem, words))
