"""Each language's words and phrases by kind, from `data/grammar/<language>/orders.toml`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, grammar
from agents.core.text import unaccent
from agents.orders.grammar.words import PASSED_OVER, TAKEN, Token, joined, plain, split, without

Key = tuple[str, ...]
_ALSO = {
    "drink": "food",
    "stairs": "instruction",
    "sure": "okay",
    "wrong": "no",
}  # a word of one kind is of the other too
_BORROWED = ("yes", "okay", "no", "thanks", "apology", "polite")  # English that speakers of any language type
_MARKS = {TAKEN: "fact", PASSED_OVER: "passed_over", "?": "question_mark"} | dict.fromkeys(",.;:!\n ", "pause")


def listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in re.split(r"[,\n]", phrases) if phrase.strip()]


@cache
def numerals(language: str) -> dict[str, int]:
    """Every spelling of 0 to 99."""
    words = grammar("orders", language)["numbers"]
    spelled = {word: value for value, spellings in enumerate(words["small"]) for word in listed(spellings)}
    for ten, tens in enumerate(words["tens"], 2):
        for start in listed(tens):
            spelled[start] = ten * 10
            for unit, units in enumerate(words["units"], 1):
                spelled |= {start + gap + end: ten * 10 + unit for end in listed(units) for gap in words["gaps"]}
    return spelled


class Vocabulary:
    """One language's phrases. People everywhere type some English, so its words fill the gaps."""

    def __init__(self, language: str) -> None:
        source = grammar("orders", language)
        numbers = numerals(language) | source["amounts"]
        ordinals = {word: rank for rank, words in enumerate(source["ordinals"], 1) for word in listed(words)}
        phrases = {kind: listed(words) for kind, words in source["words"].items()}
        for kind, wider in _ALSO.items():
            phrases[wider] += phrases[kind]
        values = {_key(word): value for word, value in (numbers | ordinals).items()}

        self._values = {_bare(key): value for key, value in reversed(values.items())} | values
        phrases |= {"number": list(numbers), "ordinal": list(ordinals)}
        self._own = _kinds_by_key(phrases)
        self._unaccented = self._own.keys() - {_key(text) for texts in phrases.values() for text in texts}
        english = {} if language == DEFAULT_LANGUAGE else vocabulary(DEFAULT_LANGUAGE)._own
        # Its shortest words for food are other words elsewhere: "ham", "pie".
        self._kinds = {key: kinds for key, kinds in english.items() if "food" not in kinds or key[0][3:]} | self._own
        self._firsts = {unaccent(key[0]) for key in self._kinds if len(key) > 1}
        self._longest = max(map(len, self._kinds))

    def phrase_at(self, words: Sequence[Token], index: int) -> tuple[Token, int]:
        """The longest phrase that starts at a word, and how many words it has."""
        if unaccent(_spelling(words[index])) in self._firsts:
            texts = tuple(map(_spelling, words[index : index + self._longest]))
            for size in range(len(texts), 1, -1):
                key = texts[:size]
                # Accents that are half typed or misplaced do no harm in a phrase, if they change no listed word.
                if key not in self._kinds and all(unaccent(word) == word or (word,) not in self._own for word in key):
                    key = _bare(key)
                if kinds := self._kinds.get(key):
                    return joined(words[index : index + size], *kinds, number=self._values.get(key)), size
        return self.word(words[index]), 1

    def phrases(self, text: str) -> Iterator[Token]:
        words, index = split(text), 0
        while index < len(words):
            token, size = self.phrase_at(words, index)
            index += size
            yield token

    def word(self, word: Token) -> Token:
        text = _spelling(word)
        if text[0] in _MARKS:
            return joined([word], _MARKS[text[0]])
        if text[-1] == "%":  # "50% sugar"
            return joined([word], "lead")
        if text[0].isdigit():
            whole = re.fullmatch(r"\d{1,9}(?:[.,]\d{3}){0,3}", text)
            return joined([word], "number", number=int(re.sub(r"\D", "", text))) if whole else joined([word], "few")
        doubled, single = re.sub(r"(.)\1+", r"\1\1", text), re.sub(r"(.)\1{2,}|(.)\2$", r"\1\2", text)
        for spelling in text, doubled, single:  # "goood", "yesss"
            if kinds := self._kinds.get((spelling,)):
                return joined([word], *kinds, number=self._values.get((spelling,)))
        return word

    def lacks_accents(self, word: Token) -> bool:
        return (word.text,) in self._unaccented

    def count_known(self, text: str) -> int:
        """How many of a text's words stand in this language's own phrases."""
        keys = (_key(phrase.text) for phrase in self.phrases(text) if phrase.kinds and phrase.text[0].isalpha())
        return sum(len(key) for key in keys if key in self._own)


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)


def language_of(text: str, so_far: str) -> str:
    """The language that knows most of a message's words, or else the one so far: "ok" changes nothing."""
    borrowed = (phrase for phrase in vocabulary(DEFAULT_LANGUAGE).phrases(text) if phrase.is_a(*_BORROWED))
    own = without(text, [(phrase.start, phrase.end) for phrase in borrowed])
    return max(LANGUAGES, key=lambda language: (vocabulary(language).count_known(own), language == so_far))


def _kinds_by_key(phrases: dict[str, list[str]]) -> dict[Key, frozenset[str]]:
    """Each phrase with and without its accents. Where two then look alike, the one that is listed so comes first."""
    exact: defaultdict[Key, set[str]] = defaultdict(set)
    bare: defaultdict[Key, set[str]] = defaultdict(set)
    for kind, texts in phrases.items():
        for key in map(_key, texts):
            exact[key].add(kind)
            bare[_bare(key)].add(kind)
    for kinds in bare.values():
        if "filler" in kinds:
            kinds -= {"food", "drink", "topping", "style", "elsewhere", "occasion"}  # "toi" is seldom garlic
    return {key: frozenset(kinds) for key, kinds in (bare | exact).items()}


def _spelling(word: Token) -> str:
    return word.text.replace("'", "")


def _key(phrase: str) -> Key:
    return tuple(map(_spelling, split(plain(phrase))))


def _bare(key: Key) -> Key:
    return tuple(map(unaccent, key))
