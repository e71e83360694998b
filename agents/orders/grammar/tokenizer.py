"""Cuts a message into a menu's dishes, whole, in part or mistyped, and the phrases of a vocabulary."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from agents.core.text import unaccent
from agents.orders.grammar.dishes import SHORT_WORD, DishIndex
from agents.orders.grammar.names import Words, stem
from agents.orders.grammar.vocabulary import Vocabulary, vocabulary
from agents.orders.grammar.words import Token, has, is_han, joined, split

Found = tuple[Token, int]  # with its number of words
_INGREDIENTS = ("food", "topping", "style")


class Tokenizer:
    def __init__(self, index: DishIndex) -> None:
        self._index = index
        self._longest = max((len(name) for name, _ in index.names), default=0)
        self._spellings = sorted(set(map(unaccent, index.words)))
        self._pairs = {pair for name, _ in index.names for pair in pairwise(map(stem, name))}
        self._by_sound: defaultdict[Words, list[tuple[Words, str]]] = defaultdict(list)
        for name, sku in index.names:
            if is_han(name[0]):
                self._by_sound[tuple(map(anyascii, name))].append((name, sku))
        self._first_sounds = {sounds[0] for sounds in self._by_sound}
        self.tokens = lru_cache(maxsize=16)(self._tokens)  # a turn looks at the same text several times

    def _tokens(self, text: str, language: str) -> Sequence[Token]:
        known = vocabulary(language)
        words = [self._respelled(word, known) for word in split(text)]
        types_accents = sum(word.text != unaccent(word.text) for word in words) > max(len(words) / 3, 2)
        found, place = [], 0
        while place < len(words):
            token, size = self._token_at(words, place, known)
            if types_accents and token.is_a(*_INGREDIENTS, "number", "few") and known.lacks_accents(token):
                token = words[place]  # then "cha" is a father, and no "chả"
            found.append(token)
            place += size
        return found

    def _token_at(self, words: list[Token], place: int, known: Vocabulary) -> Found:
        """A dish or a phrase, whichever is longer."""
        phrase, size = known.phrase_at(words, place)
        if dish := self._dish_at(words, place, (phrase, size)):
            return dish
        pair = words[place : place + 2]
        if phrase.is_a("number") and self._is_pair(pair):  # the "four" of "four cheese" counts nothing
            following = self._token_at(words, place + 1, known)[0]
            if not following.is_a("dish", "people"):
                return joined(pair, "part"), 2
        if self._is_part(phrase, words, place, size):
            return replace(phrase, kinds=phrase.kinds | {"part"}), size
        return phrase, size

    def _dish_at(self, words: list[Token], place: int, rival: Found) -> Found | None:
        """The longest name that starts at a word, if it is no shorter than its `rival`."""
        first, (phrase, size) = words[place].text, rival
        if stem(first) == "&" or not (self._index.knows(first) or anyascii(first) in self._first_sounds):
            return None
        for end in range(min(place + self._longest * 2 - 1, len(words)), place + size - 1, -1):
            window = words[place:end]
            name = tuple(word.text for word in window if word.text != "-")
            if window[-1].text == "-" or len(name) > self._longest:
                continue
            skus = self._index.called(name)
            if not skus and is_han(first) and not (phrase.kinds and len(window) == size):
                skus = self._sounding_like(name)
            if skus:
                plural = name[-1].endswith("s") and name[-1] not in self._index.words
                marks = {"mistyped": has(window, "mistyped"), "numbered": plural and phrase.is_a("number")}
                return joined(window, "dish", *(mark for mark in marks if marks[mark]), skus=skus), len(window)
        return None

    def _sounding_like(self, words: Words) -> list[str]:
        """Chinese is typed by sound, so its slips are homophones."""
        found = self._by_sound.get(tuple(map(anyascii, words)), [])
        return list(dict.fromkeys(sku for name, sku in found if len(words) > 2 or set(name) & set(words)))

    def _is_pair(self, words: list[Token]) -> bool:
        return tuple(stem(word.text) for word in words) in self._pairs

    def _is_part(self, phrase: Token, words: list[Token], place: int, size: int) -> bool:
        """Of a name. A lone syllable of one turns up in all kinds of talk, and tells only beside the next."""
        texts = [word.text for word in words[place : place + size]]
        if not all(text[0].isalpha() and self._index.knows(text) and self._index.fits(text) for text in texts):
            return False
        if phrase.kinds:
            return phrase.is_a(*_INGREDIENTS)
        paired = any(self._is_pair(words[start : start + 2]) for start in (place - 1, place))
        return paired or len(phrase.text) > SHORT_WORD

    def _respelled(self, word: Token, known: Vocabulary) -> Token:
        """A word that nobody knows may be a slip for one of the menu's."""
        text = word.text
        if len(text) < SHORT_WORD or not (text.isalpha() and text == unaccent(text)) or self._index.knows(text):
            return word
        kinds = known.word(word).kinds
        if kinds and not ("food" in kinds and len(text) > 6):  # "cake" is no slip for "coke"; "lasagne" may be one
            return word
        slips = 1 if len(text) < 8 or kinds else 2
        alike = (spelling for spelling in self._spellings if spelling[0] == text[0])
        choices = [spelling for spelling in alike if len(spelling) > SHORT_WORD or set(spelling) == set(text)]
        for attempt in text, stem(text):
            if close := process.extract(attempt, choices, scorer=OSA.distance, score_cutoff=slips):
                # Of equally near words the longest, as letters are more often left out than added.
                nearest = min(close, key=lambda match: (match[1], -len(match[0])))[0]
                return replace(word, text=nearest, kinds=frozenset({"mistyped"}))
        return word
