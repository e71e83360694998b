"""Finds a menu's dishes in a message: whole, in part or mistyped. It knows no dish but those that it is given."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product

from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from agents.core.locales import LANGUAGES
from agents.core.text import unaccent
from agents.orders.grammar.names import spellings
from agents.orders.grammar.vocabulary import Vocabulary, vocabulary
from agents.orders.grammar.words import Token, is_han, joined, plain, split

Words = tuple[str, ...]
_AND = {"and", "n", "&"}
_SHORTEST_TYPO = 4  # letters; shorter words are too often one slip away from another word
_NEAREST = 3


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A word without its accents or an English plural."""
    word = unaccent(word).replace("'", "")
    if word in _AND:
        return "&"
    singular = re.sub(r"(?:(?<=[a-z]{2}[^s])|(?<=^up))s$", "", word)
    return re.sub(r"(?<=[a-z]{3}[ho])e$", "", re.sub(r"(?<=[a-z]{2})ie$", "y", singular))


def words_of(name: str) -> Words:
    return tuple(word.text for word in split(plain(name)) if word.text[0].isalnum() or word.text == "&")


class DishIndex:
    def __init__(self, names: Mapping[str, Iterable[str]]) -> None:
        self._names: list[tuple[Words, str]] = []
        self._whole: defaultdict[Words, list[tuple[Words, str]]] = defaultdict(list)
        self._having: defaultdict[str, set[int]] = defaultdict(set)
        self._by_sound: defaultdict[Words, list[tuple[Words, str]]] = defaultdict(list)
        self._of_dish: defaultdict[str, list[Words]] = defaultdict(list)
        for sku, given in names.items():
            for words in dict.fromkeys(words_of(spelling) for name in given for spelling in spellings(name)):
                if words:
                    self._add(words, sku)
        self._longest = max((len(words) for words, _ in self._names), default=0)
        self._spellings = sorted({unaccent(word) for words, _ in self._names for word in words})
        self._pairs = {pair for words, _ in self._names for pair in pairwise(map(stem, words))}
        self._typed = {word for words, _ in self._names for word in words}
        self._sounds = {key[0] for key in self._by_sound}

    def _add(self, words: Words, sku: str) -> None:
        for word in words:
            self._having[stem(word)].add(len(self._names))
        self._names.append((words, sku))
        self._of_dish[sku].append(words)
        self._whole[_key(words)].append((words, sku))
        if is_han(words[0]):
            self._by_sound[tuple(map(anyascii, words))].append((words, sku))
        elif len(words) > 1:
            self._whole[(stem("".join(words)),)].append((words, sku))  # banhmi

    def tokens(self, text: str, known: Vocabulary) -> list[Token]:
        """The message as dishes and phrases of the vocabulary, whichever is longer at each point."""
        words = [self._respelled(word, known) for word in split(text)]
        careful = sum(word.text != unaccent(word.text) for word in words) > max(len(words) / 3, 2)
        found, index = [], 0
        while index < len(words):
            token, size = known.phrase_at(words, index)
            pair = words[index : index + 2]
            if dish := self._dish_at(words, index, size, phrase=token):
                token, size = dish
            elif (
                careful
                and size == 1
                and token.is_a("food", "topping", "style", "number")
                and known.lacks_accents(token)
            ):
                token = words[index]  # from one who types accents, "cha" is a father, and no "chả"
            elif token.is_a("number") and self._opens_pair(pair) and not known.word(pair[1]).is_a("people"):
                token, size = joined(pair, "part"), 2  # the "four" of "four cheese" counts nothing
            elif all(map(self._is_part, words[index : index + size])) and self._is_telling(token, words, index):
                token = replace(token, kinds=token.kinds | {"part"})
            found.append(token)
            index += size
        return found

    def having(self, tokens: Sequence[Token]) -> list[str]:
        return self.containing(" ".join(token.text for token in tokens))

    def containing(self, said: str) -> list[str]:
        """The dishes with a name that holds all these words."""
        words = words_of(said)
        stems = [stem(word) for word in words] if all(map(self._fits, words)) else []
        names = set.intersection(*map(self._with_word, stems)) if stems else set()
        return list(dict.fromkeys(self._names[number][1] for number in sorted(names)))

    def _with_word(self, word: str) -> set[int]:
        """The names that hold a word, also as the end of a longer one: a cheeseburger is a burger."""
        longer = [each for each in self._having if each.endswith(word)] if len(word) > _SHORTEST_TYPO else [word]
        return {number for each in longer for number in self._having.get(each, ())}

    def siblings(self, skus: Iterable[str], others: Iterable[str]) -> list[str]:
        """Those of `skus` that are another kind of one of `others`."""
        return [sku for sku in skus if any(sku != other and self.related(sku, other) for other in others)]

    def is_head(self, said: str, sku: str) -> bool:
        """Whether words say what kind of dish it is: "tea" does of "Milk tea", and "milk" does not."""
        stems = set(map(stem, words_of(said)))
        names = [words for words in self._of_dish[sku] if stems <= set(map(stem, words))]
        return any(stem(words[_head(words)]) in stems for words in names)

    def named(self, said: str) -> list[str]:
        return self._skus(words_of(said)) if words_of(said) else []

    def related(self, sku: str, other: str) -> bool:
        """Whether two dishes share a word of a name, as two kinds of one dish do."""
        for name, other_name in product(self._of_dish[sku], self._of_dish[other]):
            enough = 1 if "".join(name).isascii() else 2  # a Vietnamese or Chinese word has two syllables
            if name == other_name or len(set(name) & set(other_name)) >= enough:
                return True
        return False

    def is_drink(self, sku: str) -> bool:
        """By the words of its names: "Milk tea" is one, and "Beer-battered fish" is not."""
        for name, language in product(self._of_dish[sku], LANGUAGES):
            foods = [token for token in vocabulary(language).phrases(" ".join(name)) if token.is_a("food")]
            if foods and foods[_head(name)].is_a("drink"):
                return True
        return False

    def telling(self, word: Token, options: list[str]) -> list[str]:
        """Those of a few options that a word points to, even loosely: "milky" to "Milk tea"."""
        found = [sku for sku in self.having([word]) if sku in options]
        if found or len(word.text) <= (1 if is_han(word.text) else _SHORTEST_TYPO):
            return found
        roots = {word.text[:-cut] for cut in (1, 2)}
        return [sku for sku in options if any(roots & set(name) for name in self._of_dish[sku])]

    def nearest(self, said: str) -> list[str]:
        words = words_of(said)
        shared: defaultdict[str, float] = defaultdict(float)
        for number in sorted({number for word in words for number in self._having.get(stem(word), ())}):
            name, sku = self._names[number]
            alike = set(map(stem, name)) & set(map(stem, filter(self._fits, words)))
            shared[sku] = max(shared[sku], len(alike) / max(len(name), len(words)))
        if best := max(shared.values(), default=0):
            return sorted((sku for sku in shared if shared[sku] > best * 0.7), key=lambda sku: -shared[sku])[:_NEAREST]
        choices = [unaccent("".join(name)) for name, _ in self._names]
        close = process.extract(unaccent("".join(words)), choices, scorer=fuzz.ratio, score_cutoff=65, limit=_NEAREST)
        return list(dict.fromkeys(self._names[number][1] for _, _, number in close))

    def _dish_at(self, words: list[Token], index: int, least: int, *, phrase: Token) -> tuple[Token, int] | None:
        first = words[index].text
        if stem(first) == "&" or not (
            stem(first) in self._having or (stem(first),) in self._whole or anyascii(first) in self._sounds
        ):
            return None
        for end in range(min(index + self._longest * 2 - 1, len(words)), index + least - 1, -1):
            window = words[index:end]
            texts = tuple(word.text for word in window if word.text != "-")
            if window[-1].text == "-" or len(texts) > self._longest:
                continue
            skus = self._skus(texts)
            if not skus and is_han(first) and not (phrase.kinds and end - index == least):
                skus = self._sounding_like(texts)
            if skus:
                loose = ["mistyped"] if any(word.is_a("mistyped") for word in window) else []
                plural = texts[-1].endswith("s") and not any(texts in self._of_dish[sku] for sku in skus)
                numbered = ["numbered"] if plural and phrase.is_a("number") else []
                return joined(window, "dish", *loose, *numbered, skus=skus), end - index
        return None

    def _skus(self, words: Words) -> list[str]:
        found = self._whole.get(_key(words), [])
        exact = [sku for name, sku in found if name == words]
        # An accent may be missing, but another accent makes another word: phố is not phở. Longer names forgive one.
        slips = len(words) > 1 and all(len(word) > 2 for word in words if not self._fits(word))
        return list(dict.fromkeys(exact or (sku for _, sku in found if slips or all(map(self._fits, words)))))

    def _sounding_like(self, words: Words) -> list[str]:
        """Chinese is typed by sound, so its slips are homophones."""
        found = self._by_sound.get(tuple(map(anyascii, words)), [])
        return list(dict.fromkeys(sku for name, sku in found if len(words) > 2 or set(name) & set(words)))

    def _fits(self, word: str) -> bool:
        return word == unaccent(word) or word in self._typed

    def _opens_pair(self, words: list[Token]) -> bool:
        return len(words) == 2 and tuple(stem(word.text) for word in words) in self._pairs

    def _is_part(self, word: Token) -> bool:
        return word.text[0].isalpha() and stem(word.text) in self._having and self._fits(word.text)

    def _is_telling(self, token: Token, words: list[Token], index: int) -> bool:
        """A lone syllable of a name turns up in all kinds of talk, and tells only beside the next."""
        if token.kinds:
            return token.is_a("food", "topping", "style")
        paired = any(self._opens_pair(words[start : start + 2]) for start in (index - 1, index))
        return paired or (not is_han(token.text) and len(token.text) > _SHORTEST_TYPO)

    def _respelled(self, word: Token, known: Vocabulary) -> Token:
        """A word that nobody knows may be a slip for one of the menu's."""
        text = unaccent(word.text)
        if len(text) < _SHORTEST_TYPO or not text.isalpha() or stem(text) in self._having:
            return word
        kinds = known.word(word).kinds  # "cake" is no slip for "coke", but "lasagne" is for "lasagna"
        if (stem(text),) in self._whole or text != word.text or (kinds and not ("food" in kinds and len(text) > 6)):
            return word
        slips = 1 if len(text) < 8 or kinds else 2
        alike = (spelling for spelling in self._spellings if spelling[0] == text[0])
        choices = [spelling for spelling in alike if len(spelling) > _SHORTEST_TYPO or set(spelling) == set(text)]
        for attempt in text, stem(text):
            close = process.extract(attempt, choices, scorer=OSA.distance, score_cutoff=slips)
            if close:  # of equally near words, the longest, as letters are more often left out than added
                nearest = min(close, key=lambda match: (match[1], -len(match[0])))[0]
                return replace(word, text=nearest, kinds=frozenset({"mistyped"}))
        return word


def _head(name: Words) -> int:
    """Where a name says what kind of dish it is. One with accents is Vietnamese, which puts that first."""
    return -1 if all(word == unaccent(word) for word in name) and not name[-1].isdigit() else 0


def _key(words: Words) -> Words:
    """Spaced names match in any order ("pho beef"), but Chinese only in its own."""
    stems = tuple(map(stem, words))
    return stems if is_han(words[0]) or any(word[0].isdigit() for word in stems) else tuple(sorted(stems))
