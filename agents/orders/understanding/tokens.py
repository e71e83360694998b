"""A message's words, and the few closed classes of them: numbers, "no", "extra", "and"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from agents.core.lexicon import LETTER
from agents.core.locales import grammar
from agents.core.text import HAN, simplified, stem, unaccent
from agents.orders.commands import SetTime
from agents.orders.understanding.examples import common_words

Span = tuple[int, int]
TAKEN = "\x01"  # stands where an address, a phone number or a time has been taken out of the text
AMOUNTS = ("no", "extra", "light")
_LETTERS = rf"[^\W\d_{HAN}]+"
_PAUSE = rf"[,.;:!?\n]|(?<!\w)-(?!\d)|-(?!\w)|(?<=[{HAN}]) (?= *[{HAN}])"  # in Chinese, a space is a comma
_DIGITS = r"(?:(?<!\S)-)?\d+(?:[.,]\d{3}(?!\d))*(?:[./]\d+)?"
_TOKEN = re.compile(
    rf"(?P<pause>{_PAUSE})|[{HAN}]|\d+(?:st|nd|rd|th)\b|{_DIGITS}|{_LETTERS}(?:'{_LETTERS})?|[#&+×*👍👌✅👎]"
)
_PLAIN = str.maketrans(f"’‘。、–—−…{TAKEN}", "''.+---. ")
_LIST_MARK = re.compile(r"(?m)^ *\d{1,2}[.)](?= *[^\d\s])")


@dataclass(eq=False)
class Token:
    """A word, or several that mean one thing."""

    start: int
    end: int
    text: str
    # The grammar's word classes, and what the scanner finds: dish, wish, time, address, whole_dish and so on.
    # A word that neither the menu nor the examples know has none.
    kinds: frozenset[str] = frozenset()
    number: int | None = None
    dishes: tuple[str, ...] = ()  # the skus that it can mean
    options: tuple[str, ...] = ()
    time: SetTime | None = None
    role: str = ""  # what the customer means by it, such as want, drop or passing
    certainty: float = 1.0
    chances: dict[str, float] = field(default_factory=dict)  # of each role

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def key(self) -> str:
        """What it is matched by, so that "ko đường" finds "Không đường", and "4 cheese" finds "Four cheeses"."""
        if self.number:
            return str(self.number)
        word = unaccent(self.text)
        is_kept = word.endswith(("ed", "ing")) or (len(word) < 4 and word != "ups")  # "fried" must not match "fries"
        singular = word if is_kept else stem(word).removesuffix("s")
        return next((amount for amount in AMOUNTS if amount in self.kinds), singular or word)


NOTHING = Token(0, 0, "", frozenset({"pause"}))  # stands for no token


def at(tokens: Sequence[Token], index: int) -> Token:
    """The token at an index; a pause before the first and after the last."""
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def has(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.is_a(*kinds) for token in tokens)


def is_han(text: str) -> bool:
    return "\u3400" <= text[:1] <= "\u9fff"


def joined(tokens: Sequence[Token], *kinds: str) -> Token:
    text = ("" if is_han(tokens[0].text) else " ").join(token.text for token in tokens)
    return Token(tokens[0].start, tokens[-1].end, text, frozenset(kinds))


def normalized(text: str) -> str:
    """Lower case, half width and Simplified, letter for letter, so that positions carry over to the text as typed."""
    text = (text.lower() if text.isascii() else simplified("".join(map(_folded, text)))).translate(_PLAIN)
    return blanked(text, [mark.span() for mark in _LIST_MARK.finditer(text)] if "\n" in text else [], " ")


def blanked(text: str, spans: Iterable[Span], filler: str = TAKEN) -> str:
    for start, end in spans:
        text = text[:start] + filler * (end - start) + text[end:]
    return text


def phrases_in(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in re.split(r"[,\n]", phrases) if phrase.strip()]


def word_pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern that matches whole words, typed with or without their accents."""
    loose = re.sub(r"[à-ỹ]", lambda letter: f"[{letter[0]}{unaccent(letter[0])}]", source)
    edge = rf"(?:(?<!{LETTER})|(?!{LETTER}))(?:(?<!\d)|(?!\d))"
    return re.compile(rf"{edge}(?:{loose}){edge}")


def tokenize(text: str, language: str) -> list[Token]:
    """Cuts `normalized` text. The longest phrase of a word class is one token, and so is each Chinese character."""
    words, (kinds, values) = _words(text), _closed_classes(language)
    tokens, index = [], 0
    while index < len(words):
        texts = tuple(word.text for word in words[index : index + 4])
        size = next((size for size in range(len(texts), 0, -1) if texts[:size] in kinds), 0)
        token = joined(words[index : index + size], *kinds[texts[:size]]) if size else words[index]
        if size:
            token.number = values.get(texts[:size])
        elif token.text[-1].isdigit():
            whole = re.fullmatch(r"\d{1,9}(?:[.,]\d{3}){0,3}", token.text)
            token.kinds, token.number = frozenset({"number"}), int(re.sub(r"\D", "", token.text)) if whole else None
        elif token.text in common_words(language):
            token.kinds |= {"common"}
        tokens.append(token)
        index += size or 1
    return tokens


@cache
def numerals(language: str) -> dict[str, int]:
    """Every spelling of 0 to 99."""
    words = grammar("orders", language)["numbers"]
    spelled = {word: value for value, spellings in enumerate(words["small"]) for word in phrases_in(spellings)}
    for ten, tens in enumerate(words["tens"], 2):
        for start in phrases_in(tens):
            spelled[start] = ten * 10
            for unit, units in enumerate(words["units"], 1):
                spelled |= {start + gap + end: ten * 10 + unit for end in phrases_in(units) for gap in words["gaps"]}
    return spelled


def _words(text: str) -> list[Token]:
    return [
        Token(*match.span(), match[0].replace("'", ""), frozenset({"pause"} if match["pause"] else ()))
        for match in _TOKEN.finditer(text)
    ]


def _folded(letter: str) -> str:
    folded = unicodedata.normalize("NFKC", letter).lower()
    return folded if len(folded) == 1 else letter


@cache
def _closed_classes(language: str) -> tuple[dict[tuple[str, ...], set[str]], dict[tuple[str, ...], int]]:
    """Each phrase's kinds, and the value of those that have one. Any of them may be typed without accents."""
    source = grammar("orders", language)
    numbers = numerals(language) | source["amounts"]
    ordinals = {word: rank for rank, words in enumerate(source["ordinals"], 1) for word in phrases_in(words)}
    phrases = {kind: phrases_in(words) for kind, words in source["words"].items()}
    phrases |= {"number": [*numbers, *phrases["few"]], "ordinal": list(ordinals)}

    def spellings(phrase: str) -> set[tuple[str, ...]]:
        typed = {phrase} if unaccent(phrase) in phrases_in(source["need_accents"]) else {phrase, unaccent(phrase)}
        return {tuple(word.text for word in _words(each)) for each in typed}

    kinds: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for kind, texts in phrases.items():
        for key in (key for text in texts for key in spellings(text)):
            kinds[key].add(kind)
    return dict(kinds), {key: value for text, value in (numbers | ordinals).items() for key in spellings(text)}
