"""Splits a message into words, and asks questions of them. `vocabulary` gives the words their kinds."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agents.core.lexicon import LETTER
from agents.core.text import CHINESE, HAN, unaccent

Span = tuple[int, int]
TAKEN = "\x01"  # stands where a fact has been taken out of the text
PASSED_OVER = "\x02"  # stands where a time came up in small talk
EDIBLE = ("dish", "part", "food")  # a name on the menu, a word of one, and food in general
_LETTERS = rf"[^\W\d_{HAN}]+"
_NUMBER = r"\d+%|\d+(?:[.,]\d{3}(?!\d))*(?:[./]\d+)?"
_MARK = rf"[,.;:!?\n#&+×*@👍👌✅-]|(?<=[{HAN}]) (?= *[{HAN}])"  # in Chinese, a space is a comma
_WORD = re.compile(rf"{TAKEN}+|{PASSED_OVER}+|[{HAN}]|{_NUMBER}|{_LETTERS}(?:'{_LETTERS})?|{_MARK}")
_PLAIN = str.maketrans(f"’‘。、–—−…{TAKEN}{PASSED_OVER}", "''.+-,-.  ")


@dataclass(frozen=True)
class Token:
    """A word, or a phrase that means one thing."""

    start: int
    end: int
    text: str
    kinds: frozenset[str] = frozenset()  # none for a word that nobody knows
    number: int | None = None
    skus: tuple[str, ...] = ()

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


Clause = list[Token]
NOTHING = Token(0, 0, "", frozenset({"edge"}))


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def has(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.is_a(*kinds) for token in tokens)


def is_unknown(token: Token) -> bool:
    return not token.kinds and token.text[0].isalpha()


def unknown(tokens: Iterable[Token]) -> int:
    """How many words neither the vocabulary nor the menu has."""
    return sum(map(is_unknown, tokens))


def is_content(token: Token) -> bool:
    """Whether a word may belong to a dish's name, as any unknown word may."""
    return token.is_a(*EDIBLE, "topping", "style") or is_unknown(token)


def is_count(token: Token) -> bool:
    return token.is_a("number", "few")


def is_phrase(token: Token) -> bool:
    """Several words together seldom turn up by chance, as "stop" and 取消 do."""
    return " " in token.text or (is_han(token.text) and len(token.text) > 2)


def is_han(text: str) -> bool:
    return bool(CHINESE.match(text))


def joined(tokens: Sequence[Token], *kinds: str, number: int | None = None, skus: Iterable[str] = ()) -> Token:
    text = ("" if is_han(tokens[0].text) else " ").join(token.text for token in tokens)
    return Token(tokens[0].start, tokens[-1].end, text, frozenset(kinds), number, tuple(skus))


def quote(typed: str, tokens: Sequence[Token]) -> str:
    return typed[tokens[0].start : tokens[-1].end]


def plain(text: str) -> str:
    """Lower case and half width, letter for letter, so that positions carry over to the text as typed."""
    return (text.lower() if text.isascii() else "".join(map(_folded, text))).translate(_PLAIN)


def _folded(letter: str) -> str:
    folded = unicodedata.normalize("NFKC", letter).lower()
    return folded if len(folded) == 1 else letter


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
