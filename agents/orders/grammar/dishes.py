"""Answers questions about a menu's dishes from their names. It knows no dish but those that it is given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product

from rapidfuzz import fuzz, process

from agents.core.locales import LANGUAGES
from agents.core.text import unaccent
from agents.orders.grammar.names import Words, head_of, key_of, size_words, spellings, stem, words_of
from agents.orders.grammar.vocabulary import vocabulary
from agents.orders.grammar.words import Token, is_han, unknown

SHORT_WORD = 4  # letters; words of no more are too often part of another, or one slip away from it
_NEAREST = 3


class DishIndex:
    def __init__(self, given: Mapping[str, Iterable[str]]) -> None:
        self._of_dish = {
            sku: list(dict.fromkeys(words for name in names for words in spellings(name) if words))
            for sku, names in given.items()
        }
        self.names = [(words, sku) for sku, names in self._of_dish.items() for words in names]
        # A large latte is no kind of large fries.
        self._unsized = {
            sku: {frozenset(name) - size_words() for name in names} for sku, names in self._of_dish.items()
        }
        self.words = {word for words, _ in self.names for word in words}
        self._whole: defaultdict[Words, list[tuple[Words, str]]] = defaultdict(list)
        self._with_stem: defaultdict[str, set[int]] = defaultdict(set)  # places in `names`
        for place, (words, sku) in enumerate(self.names):
            self._whole[key_of(words)].append((words, sku))
            if len(words) > 1 and not is_han(words[0]):
                self._whole[(stem("".join(words)),)].append((words, sku))  # banhmi
            for word in words:
                self._with_stem[stem(word)].add(place)

    def knows(self, word: str) -> bool:
        return stem(word) in self._with_stem or (stem(word),) in self._whole

    def fits(self, word: str) -> bool:
        """An accent may be missing, but another accent makes another word: phố is not phở."""
        return word == unaccent(word) or word in self.words

    def named(self, said: str) -> list[str]:
        """The dishes that have just this name."""
        return self.called(words_of(said)) if words_of(said) else []

    def called(self, words: Words) -> list[str]:
        found = self._whole.get(key_of(words), [])
        exact = [sku for name, sku in found if name == words]
        misfits = [word for word in words if not self.fits(word)]
        forgiven = not misfits or (len(words) > 1 and all(len(word) > 2 for word in misfits))
        return list(dict.fromkeys(exact or [sku for _, sku in found if forgiven]))

    def containing(self, said: str) -> list[str]:
        """The dishes with a name that holds all these words."""
        words = words_of(said)
        if not (words and all(map(self.fits, words))):
            return []
        places = set.intersection(*(self._holding(stem(word)) for word in words))
        return list(dict.fromkeys(self.names[place][1] for place in sorted(places)))

    def having(self, tokens: Sequence[Token]) -> list[str]:
        return self.containing(" ".join(token.text for token in tokens))

    def telling(self, word: Token, options: list[str]) -> list[str]:
        """Those of a few options that a word points to, even loosely: "milky" to "Milk tea"."""
        found = [sku for sku in self.having([word]) if sku in options]
        if found or len(word.text) <= (1 if is_han(word.text) else SHORT_WORD):
            return found
        roots = {word.text[:-1], word.text[:-2]}
        return [sku for sku in options if any(roots & set(name) for name in self._names_of(sku))]

    def nearest(self, said: str) -> list[str]:
        """For a dish that is not on the menu: those that share most of its words, or else are spelt most like it."""
        words = words_of(said)
        stems = set(map(stem, filter(self.fits, words)))
        shared: defaultdict[str, float] = defaultdict(float)
        for place in sorted({place for word in stems for place in self._with_stem.get(word, ())}):
            name, sku = self.names[place]
            shared[sku] = max(shared[sku], len(stems & set(map(stem, name))) / max(len(name), len(words)))
        if best := max(shared.values(), default=0):
            return sorted((sku for sku in shared if shared[sku] > best * 0.7), key=lambda sku: -shared[sku])[:_NEAREST]
        choices = [unaccent("".join(name)) for name, _ in self.names]
        close = process.extract(unaccent("".join(words)), choices, scorer=fuzz.ratio, score_cutoff=65, limit=_NEAREST)
        return list(dict.fromkeys(self.names[place][1] for _, _, place in close))

    def is_head(self, said: str, sku: str) -> bool:
        """Whether words say what kind of dish it is: "tea" does of "Milk tea", and "milk" does not."""
        stems = set(map(stem, words_of(said)))
        names = [name for name in self._names_of(sku) if stems <= set(map(stem, name))]
        if any(stem(name[head_of(name)]) in stems for name in names):
            return True
        # Beside a brand, a word for a drink is the kind wherever it stands: "Bia Tiger".
        opening = (phrases for name, phrases in self._phrases_of(sku) if name in names and stem(name[0]) in stems)
        return any(phrases[0].is_a("drink") and unknown(phrases) == len(phrases) - 1 for phrases in opening)

    def siblings(self, skus: Iterable[str], others: Iterable[str]) -> list[str]:
        """Those of `skus` that are another kind of one of `others`, and so share a word with it."""
        return [sku for sku in skus if any(sku != other and self._share_a_word(sku, other) for other in others)]

    def is_drink(self, sku: str) -> bool:
        """By the words of its names: "Milk tea" is one, and "Beer-battered fish" is not."""
        for name, phrases in self._phrases_of(sku):
            foods = [phrase for phrase in phrases if phrase.is_a("food")]
            if foods and foods[head_of(name)].is_a("drink"):
                return True
        return False

    def pieces(self, sku: str) -> int:
        """How many a dish's name says that it has, as "Wings (6 pcs)" does; 0 if it does not say."""
        pairs = (pair for _, phrases in self._phrases_of(sku) for pair in pairwise(phrases))
        return next((int(count.text) for count, unit in pairs if count.text.isdecimal() and unit.is_a("piece")), 0)

    def _names_of(self, sku: str) -> list[Words]:
        return self._of_dish.get(sku, [])  # a placed order may hold a dish that has left the menu

    def _phrases_of(self, sku: str) -> Iterator[tuple[Words, list[Token]]]:
        for name, language in product(self._names_of(sku), LANGUAGES):
            yield name, list(vocabulary(language).phrases(" ".join(name)))

    def _holding(self, word: str) -> set[int]:
        """The names that hold a word, also as the end of a longer one: a cheeseburger is a burger."""
        longer = [each for each in self._with_stem if each.endswith(word)] if len(word) > SHORT_WORD else [word]
        return {place for each in longer for place in self._with_stem.get(each, ())}

    def _share_a_word(self, sku: str, other: str) -> bool:
        for name, other_name in product(self._unsized.get(sku, ()), self._unsized.get(other, ())):
            enough = 1 if "".join(name).isascii() else 2  # a Vietnamese or Chinese word has two syllables
            if name == other_name or len(name & other_name) >= enough:
                return True
        return False
