"""The grammars' words, from all languages at once, as one document may mix them."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Any

from agents.core.locales import LANGUAGES, grammar
from agents.core.text import simplified

LETTER = "[a-zà-öø-ɏḀ-ỹ]"  # of a script that puts spaces between its words
LETTER_OR_DIGIT = f"[0-9{LETTER[1:]}"
_NARROW = {ord(wide): narrow for wide, narrow in zip("％＄￥／－–’İ．\xa0\u202f", "%$¥/--'I.  ", strict=True)}
_NARROW |= {wide: chr(wide - 0xFEE0) for wide in (*range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B))}


def lower(text: str) -> str:
    """Lower case, narrow digits and Simplified Chinese, at the same length, so that positions carry over to `text`."""
    return (text if text.isascii() else simplified(text).translate(_NARROW)).lower()


def edge(inside: str) -> str:
    """Matches anywhere but between two `inside` characters: unlike `\\b`, also beside Chinese."""
    return f"(?!(?<={inside}){inside})"


class Lexicon:
    """One grammar file. Each entry is a regular expression for `lower` text, whose lines are alternatives."""

    def __init__(self, name: str, languages: Iterable[str] = LANGUAGES, *, inside: str = LETTER) -> None:
        self._files = [grammar(name, language) for language in languages]
        self._edge = edge(inside)
        self.pattern = cache(self._pattern)
        self.concepts = cache(self._concepts)

    def source(self, key: str, *, whole: bool = True) -> str:
        """The entry as a group, for use inside a larger expression. It matches whole words only, by default."""
        parts = []
        # Languages share their pair of edges, which are slow to compile and to match.
        for has_edges, files in groupby(self._files, lambda file: whole and file.get("spaced", True)):
            if either := "|".join(line for file in files for line in (_entry(file, key) or "").splitlines() if line):
                parts.append(f"{self._edge}(?:{either}){self._edge}" if has_edges else either)
        return f"(?:{'|'.join(parts) or '(?!)'})"

    def has(self, key: str, text: str) -> bool:
        return bool(self.pattern(key).search(lower(text)))

    def opens(self, key: str, text: str) -> bool:
        return bool(self.pattern(key).match(lower(text)))

    def is_all(self, key: str, text: str) -> bool:
        return bool(self.pattern(key, whole=False).fullmatch(lower(text).strip()))

    def found(self, table: str, text: str) -> set[str]:
        """Which of a table's concepts the text names."""
        lowered = lower(text)
        return {concept for concept, pattern in self.concepts(table).items() if pattern.search(lowered)}

    def entries(self, key: str) -> list[Any]:
        """The entry as each language has it."""
        return [entry for file in self._files if (entry := _entry(file, key))]

    def merged(self, key: str) -> dict[str, Any]:
        return {name: value for table in self.entries(key) for name, value in table.items()}

    def _pattern(self, key: str, *, whole: bool = True) -> re.Pattern[str]:
        return re.compile(self.source(key, whole=whole))

    def _concepts(self, table: str) -> dict[str, re.Pattern[str]]:
        return {concept: self.pattern(f"{table}.{concept}") for concept in self.merged(table)}


def _entry(file: dict[str, Any], key: str) -> Any:
    """What a file holds at `table.name`, if anything."""
    entry = file
    for name in key.split("."):
        entry = entry.get(name, {})
    return entry
