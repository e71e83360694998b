"""Splits a message into words, and gives each the kinds that a language's lexicon lists it under."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, grammar
from agents.core.text import HAN, unaccent

Span = tuple[int, int]
TAKEN = "\x01"  # stands where a fact has been taken out of the text
EDIBLE = ("dish", "part", "food")  # a name on the menu, a word of one, and food in general
LETTER = rf"[^\W\d_{HAN}]"
_WORD = re.compile(
    rf"{TAKEN}+|[{HAN}]|\d+%|\d+(?:[.,]\d{{3}}(?!\d))*(?:[./]\d+)?|{LETTER}+(?:'{LETTER}+)?|[,.;:!?\n#&+×*@👍👌✅-]"
)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "。": ".", "、": "+", "–": "-", "—": ",", "−": "-", "…": ".", TAKEN: " "})
_HAN = re.compile(f"[{HAN}]")
_DRAWN_OUT = re.compile(r"(.)\1+")


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    text: str
    kinds: frozenset[str] = frozenset()  # none for a word that nobody knows
    number: int | None = None
    skus: tuple[str, ...] = ()

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


NOTHING = Token(0, 0, "", frozenset({"edge"}))


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def has(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.is_a(*kinds) for token in tokens)


def is_unknown(token: Token) -> bool:
    return not token.kinds and token.text[0].isalpha()


def is_content(token: Token) -> bool:
    """Whether a word may belong to a dish's name, as any unknown word may."""
    return token.is_a(*EDIBLE, "topping", "style") or is_unknown(token)


def is_count(token: Token) -> bool:
    return token.is_a("number", "few")


def joined(tokens: Sequence[Token], *kinds: str, number: int | None = None, skus: Iterable[str] = ()) -> Token:
    text = ("" if is_han(tokens[0].text) else " ").join(token.text for token in tokens)
    return Token(tokens[0].start, tokens[-1].end, text, frozenset(kinds), number, tuple(skus))


def is_han(text: str) -> bool:
    return bool(_HAN.match(text))


def plain(text: str) -> str:
    """Lower case and half width, letter for letter, so that positions carry over to the text as typed."""
    folded = (unicodedata.normalize("NFKC", letter).lower() for letter in text)
    return "".join(new if len(new) == 1 else old for old, new in zip(text, folded, strict=True)).translate(_PLAIN)


def without(text: str, spans: Iterable[Span], filler: str = TAKEN) -> str:
    for start, end in spans:
        text = text[:start] + filler * (end - start) + text[end:]
    return text


def split(text: str) -> list[Token]:
    """The words, numbers and marks of plain text. Each Chinese character is a word."""
    return [Token(*match.span(), match[0]) for match in _WORD.finditer(text)]


def pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern that matches whole words, typed with or without their accents."""
    loose = re.sub(r"[à-ỹ]", lambda letter: f"[{letter[0]}{unaccent(letter[0])}]", source)
    edge = rf"(?:(?<!{LETTER})|(?!{LETTER}))(?:(?<!\d)|(?!\d))"
    return re.compile(rf"{edge}(?:{loose}){edge}")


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


class Lexicon:
    """A language's phrases by kind. People everywhere type some English, so its words fill the gaps."""

    def __init__(self, language: str) -> None:
        source = grammar("orders", language)
        self._values = {_key(word): value for word, value in (numerals(language) | source["amounts"]).items()}
        self._values |= {_key(word): n for n, words in enumerate(source["ordinals"], 1) for word in listed(words)}
        kinds: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for kind, phrases in source["words"].items():
            for phrase in listed(phrases):
                kinds[_key(phrase)].add(kind)
        for word in numerals(language) | source["amounts"]:
            kinds[_key(word)].add("number")
        for word in listed(",".join(source["ordinals"])):
            kinds[_key(word)].add("ordinal")

        bare: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for key, found in kinds.items():
            bare[tuple(map(unaccent, key))] |= found
            if key in self._values:
                self._values.setdefault(tuple(map(unaccent, key)), self._values[key])
        for found in bare.values():
            found -= {"food", "topping", "style"} if "filler" in found else set()  # "toi" is seldom garlic
        self._own = {key: frozenset(found) for key, found in (bare | kinds).items()}  # a word as listed comes first
        self._kinds = self._own if language == DEFAULT_LANGUAGE else lexicon(DEFAULT_LANGUAGE)._own | self._own
        self._firsts = {unaccent(key[0]) for key in self._kinds if len(key) > 1}
        self._longest = max(map(len, self._kinds))

    def phrase_at(self, words: Sequence[Token], index: int) -> tuple[Token, int]:
        """The longest phrase that starts at a word, and how many words it has."""
        first = words[index]
        if unaccent(first.text).replace("'", "") in self._firsts:
            texts = tuple(word.text.replace("'", "") for word in words[index : index + self._longest])
            for size in range(len(texts), 1, -1):
                key = texts[:size]
                # Accents that are half typed or misplaced do no harm in a phrase, if they change no listed word.
                if key not in self._kinds and all(unaccent(word) == word or (word,) not in self._own for word in key):
                    key = tuple(map(unaccent, key))
                if kinds := self._kinds.get(key):
                    return joined(words[index : index + size], *kinds, number=self._values.get(key)), size
        return self._word(first), 1

    def share_known(self, words: Sequence[Token]) -> int:
        return sum((word.text.replace("'", ""),) in self._own for word in words if word.text[0].isalpha())

    def _word(self, word: Token) -> Token:
        text = word.text.replace("'", "")
        if text[0] == TAKEN:
            return joined([word], "fact")
        if text[-1] == "%":  # "50% sugar"
            return joined([word], "lead")
        if text[0].isdigit():
            whole = re.fullmatch(r"\d{1,9}(?:[.,]\d{3}){0,3}", text)
            return joined([word], "number", number=int(re.sub(r"\D", "", text))) if whole else joined([word], "few")
        for spelling in text, _DRAWN_OUT.sub(r"\1\1", text), re.sub(r"(.)\1{2,}|(.)\2$", r"\1\2", text):  # yesss
            if kinds := self._kinds.get((spelling,)):
                return joined([word], *kinds, number=self._values.get((spelling,)))
        return joined([word], "pause") if text in ",.;:!\n" else word


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def language_of(text: str, so_far: str) -> str:
    """The language that knows most of a message's words. "ok", a dish or an address changes nothing."""
    words = split(text)
    known = {language: lexicon(language).share_known(words) for language in LANGUAGES}
    known[so_far] = known[so_far] * 2 + 1 if known[so_far] else 0
    best = max(LANGUAGES, key=lambda language: (known[language] * (1 if language == so_far else 2), language == so_far))
    return best if known[best] else so_far


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(word.text.replace("'", "") for word in split(plain(phrase)))
