"""Which of a company's products a text names."""

from collections.abc import Iterable
from functools import cached_property

from agents.core.lexicon import lower
from agents.core.text import stem, words_of


class ProductNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._given = dict.fromkeys(names)

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[tuple[str, ...], str]]]:
        index: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for key, name in sorted(((_key(name), name) for name in self._given), key=lambda pair: -len(pair[0])):
            if key:
                index.setdefault(key[0], []).append((key, name))
        return index

    def found_in(self, text: str) -> tuple[str, ...]:
        """The longest name wins, so "iced tea" is not also "tea"."""
        words, found, at = _key(text), [], 0
        while at < len(words):
            begun = self._by_first_word.get(words[at], ())
            key, name = next(((key, name) for key, name in begun if words[at : at + len(key)] == key), ((), ""))
            found.append(name)
            at += len(key) or 1
        return tuple(dict.fromkeys(filter(None, found)))


def _key(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words_of(lower(text))))
