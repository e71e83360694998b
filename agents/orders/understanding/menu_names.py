"""Finds the names of a menu's dishes and options among a message's words.

Food that any customer may name is found too, so that a dish or a wish that the menu lacks is not passed over.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from agents.core.locales import LANGUAGES, grammar
from agents.core.text import unaccent
from agents.orders.menu import Menu
from agents.orders.understanding.examples import common_pairs
from agents.orders.understanding.tokens import AMOUNTS, Token, at, is_han, joined, normalized, phrases_in, tokenize

Keys = tuple[str, ...]
_LONGEST_NAME = 12  # words of a name
_NEAREST = 3  # dishes offered in place of one that the menu lacks
_SIZES = 3  # this many rows of the grammar's synonyms are sizes


class Match(Enum):
    """The ways in which words can match a name, best first. Each scores per word, with a bonus for longer names."""

    WHOLE = 10, 3
    REORDERED = 9, 0
    PART = 7, 2
    COMMON_FOOD = 6, 3  # on no menu

    def score(self, words: int) -> int:
        per_word, bonus = self.value
        return int(per_word * words + bonus * (words - 1))


class NameEntry(NamedTuple):
    kind: str  # dish or option; food or ingredient for what is on no menu
    sku: str
    keys: Keys
    words: frozenset[str]


Matches = dict[Match, list[NameEntry]]


class MenuNames:
    """An index of one menu's names and aliases, with and without their accents."""

    def __init__(self, menu: Menu, language: str) -> None:
        self._language = language
        options = {option.sku: option for dish in menu.dishes.values() for option in dish.options.values()}
        named = [
            ("dish", dish.sku, name) for dish in menu.dishes.values() for name in [*dish.names.values(), *dish.aliases]
        ]
        named += [
            ("option", sku, name) for sku, each in options.items() for name in [*each.names.values(), *each.aliases]
        ]
        entries = [
            _entry(kind, sku, typed, language)
            for kind, sku, name in named
            for spelt in _spellings(name)
            for typed in (spelt, unaccent(spelt))
        ]
        groups = {name for dish in menu.dishes.values() for group in dish.groups for name in group.names.values()}
        self._groups = {_entry("", "", normalized(name), language).keys for name in groups} - _common_foods(
            language
        ).keys()
        self._whole: defaultdict[Keys, list[NameEntry]] = defaultdict(list)
        self._reordered: defaultdict[frozenset[str], list[NameEntry]] = defaultdict(list)
        self._by_word: defaultdict[str, list[NameEntry]] = defaultdict(list)
        self._by_sku: defaultdict[tuple[str, str], list[NameEntry]] = defaultdict(list)
        self._compounds: dict[str, Keys] = {}  # "banhmi"
        for entry in (entry for entry in dict.fromkeys(entries) if entry.keys):
            self._whole[entry.keys].append(entry)
            self._by_sku[entry.kind, entry.sku].append(entry)
            if "".join(entry.words).isascii() and language != "vi":  # "pizza margherita", but bỏ phở is no phở bò
                self._reordered[frozenset(entry.keys)].append(entry)
            for key in set(entry.keys):
                self._by_word[key].append(entry)
            self._compounds |= {"".join(pair): pair for pair in pairwise(entry.keys) if "".join(pair).isascii()}
        self._spelt = sorted(
            {word for entry in entries for word in entry.words if len(word) > 3}
            & {word for *_, name in named for word in normalized(name).split() if word.isascii()}
        )
        self._pairs = {pair for entry in entries for pair in pairwise(entry.keys) if all(map(is_han, pair))}
        self._sounds = {_sound(pair): pair for pair in sorted(self._pairs)}

    def find(self, tokens: list[Token]) -> list[Token]:
        """The tokens, with the words of each name made one. The cut with the highest total score wins."""
        tokens = list(self._respelled(tokens))
        best: list[tuple[int, list[Token]]] = [(0, [])] * (len(tokens) + 1)
        for start in reversed(range(len(tokens))):
            best[start] = best[start + 1][0], [tokens[start], *best[start + 1][1]]
            for end, score, name in self._names_from(tokens, start):
                if score + best[end][0] > best[start][0]:
                    best[start] = score + best[end][0], [name, *best[end][1]]
        return best[0][1]

    def keys(self, text: str) -> set[str]:
        """The words of a text in the form by which names are matched."""
        return set(_entry("", "", normalized(text), self._language).keys)

    def words(self, kind: str, sku: str) -> set[str]:
        return {key for entry in self._by_sku[kind, sku] for key in entry.keys}

    def variants(self, dishes: Iterable[str], words: str) -> list[str]:
        """The dishes named as one of these with more words: "bacon" makes a cheeseburger a Bacon Cheeseburger."""
        found = []
        for said in map(self.keys, _spellings(words)):
            for entry in (entry for sku in dishes for entry in self._by_sku["dish", sku] if said):
                wanted = set(entry.keys) - _size_keys(self._language) | said
                found += [
                    each.sku for each in self._by_word[min(said)] if each.kind == "dish" and set(each.keys) == wanted
                ]
        return list(dict.fromkeys(found))

    def nearest(self, words: str) -> list[str]:
        """For a dish that is not on the menu: those that share most of its words."""
        keys, shared = self.keys(words), defaultdict[str, float](float)
        for entry in (entry for key in sorted(keys) for entry in self._by_word.get(key, ()) if entry.kind == "dish"):
            shared[entry.sku] = max(shared[entry.sku], len(keys & set(entry.keys)) / len(keys | set(entry.keys)))
        ranked = sorted(shared, key=lambda sku: -shared[sku])
        return [sku for sku in ranked if shared[sku] > 0.7 * shared[ranked[0]]][:_NEAREST]

    def _names_from(self, tokens: list[Token], start: int) -> Iterator[tuple[int, int, Token]]:
        """Each name that may begin at `start`: where it ends, its score, and its token."""
        general = _common_foods(self._language)
        for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
            window = tokens[start:end]
            if window[-1].is_a("and") and end > start + 1:
                continue
            words = [token for token in window if not token.is_a("and")]
            keys = tuple(token.key for token in words)
            if not keys or not (keys[-1] in self._by_word or keys[-1] in _common_food_keys(self._language)):
                return
            spans_and = len(words) < len(window)
            matches = {
                Match.WHOLE: self._whole.get(keys, []),
                Match.REORDERED: self._reordered.get(frozenset(keys), []) if len(set(keys)) == len(keys) else [],
                Match.PART: [entry for entry in self._by_word.get(keys[0], []) if _is_within(keys, entry.keys)],
                Match.COMMON_FOOD: general.get(keys, []),
            }
            matches = {
                match: [each for each in entries if _fits(words, each, spans_and)] for match, entries in matches.items()
            }
            if keys in self._groups or not (
                matches[Match.COMMON_FOOD]
                or _may_be_part(words, at(tokens, start - 1), at(tokens, end), self._language)
            ):
                matches[Match.PART] = []
            if words[-1].is_a("number"):  # the next dish's count: mì xào 2 is no mì xào hải sản
                matches[Match.PART] = [entry for entry in matches[Match.PART] if words[-1].text in entry.words]
            if len(window) == 1 and not matches[Match.COMMON_FOOD] and self._is_beside_name(tokens, start):
                matches[Match.PART] = [entry for entry in matches[Match.PART] if entry.kind == "dish"]
            if len(window) == 1 and window[0].is_a("measure", "number", "people") and not matches[Match.WHOLE]:
                continue
            if (match := next((match for match in matches if matches[match]), None)) and not self._is_everyday_word(
                tokens, start, end, matches
            ):
                yield end, match.score(len(words)), _name(window, matches)

    def _is_beside_name(self, tokens: list[Token], index: int) -> bool:
        """Whether a word only describes its neighbour: "grilled" chicken, ranch "dressing"."""
        word, after = tokens[index], at(tokens, index + 1)
        is_head = any(entry.keys[-1] == word.key for entry in self._by_word.get(word.key, ()))
        return (
            (at(tokens, index - 1).key,) in self._whole if is_head else not after.is_a("pause", "and", "with", "link")
        )

    def _is_everyday_word(self, tokens: list[Token], start: int, end: int, matches: Matches) -> bool:
        """Whether one everyday word is only by chance a name, as in "can I", 里面, and "bo" for bỏ."""
        word, before, after = tokens[start], at(tokens, start - 1), at(tokens, end)
        if end > start + 1 or not word.kinds or before.is_a("number", "measure", *AMOUNTS):
            return False
        pairs = common_pairs(self._language)
        if is_han(word.text):
            return (word.text, after.text[:1]) in pairs or (before.text[-1:], word.text) in pairs
        if any(word.text in entry.words for entry in matches[Match.COMMON_FOOD]):
            return False
        is_spelt = after.text == "one" or any(word.text in entry.words for entry in matches[Match.WHOLE])
        return (
            not is_spelt
            or (word.text, after.text) in pairs
            or (self._language == "vi" and (before.text, word.text) in pairs)
        )

    def _respelled(self, tokens: list[Token]) -> Iterator[Token]:
        """Corrects spacing, short forms and typos: "pepper jack", "banhmi", "mayo", "piza"."""
        index = 0
        while index < len(tokens):
            token, pair = tokens[index], tokens[index : index + 2]
            glued = replace(joined(pair), text="".join(word.text for word in pair))
            if (
                self._language != "vi"
                and len(glued.text) > 5
                and glued.key in self._by_word
                and glued.key not in self._compounds
            ):
                token, index = glued, index + len(pair) - 1
            if is_han(token.text) and len(pair) == 2 and (meant := self._homophone(pair)):
                yield from (replace(word, text=text) for word, text in zip(pair, meant, strict=True))
                index += 1
            elif token.kinds or token.key in self._by_word:
                yield token
            elif token.key in self._compounds:
                yield from (replace(token, text=half) for half in self._compounds[token.key])
            else:
                yield replace(
                    token, text=self._closest_word(token, in_list=at(tokens, index - 1).is_a("number", "with", "and"))
                )
            index += 1

    def _homophone(self, pair: Sequence[Token]) -> Keys | None:
        """A Chinese keyboard offers characters by their sound: 署条 for 薯条."""
        typed = tuple(word.text for word in pair)
        meant = self._sounds.get(_sound(typed)) if not all(word.kinds for word in pair) else None
        return (
            meant if meant and typed not in self._pairs and (typed[0] == meant[0]) != (typed[1] == meant[1]) else None
        )

    def _closest_word(self, token: Token, *, in_list: bool) -> str:
        """The menu's word that this one abbreviates or misspells. Short words stay, as too many look alike."""
        word, is_food = token.text, token.key in _common_food_keys(self._language)
        if not word.isascii() or len(word) < 4 + 2 * (self._language == "vi" and not in_list):
            return word
        longer = [
            each for each in self._spelt if each.startswith(word) and (in_list or is_food) and len(each) > len(word) + 2
        ]
        slips = 0 if is_food else 2 if len(word) > 7 else 1 if len(word) > 4 or in_list else 0
        alike = [each for each in self._spelt if each[0] == word[0]]
        close = process.extract(word, alike, scorer=OSA.distance, score_cutoff=slips)
        return (
            max(close, key=lambda match: (-match[1], len(match[0])))[0] if close else min(longer, key=len, default=word)
        )


@lru_cache(maxsize=64)
def names_of(menu: Menu, language: str) -> MenuNames:
    return MenuNames(menu, language)


def _name(window: Sequence[Token], matches: Matches) -> Token:
    """A whole name outranks a part of one, so "cheese" is the option Cheese, and not also Feta cheese."""
    name = joined(window, "name", *(entry.kind for entry in matches[Match.COMMON_FOOD]))
    whole = matches[Match.WHOLE] or matches[Match.REORDERED]
    typed = {word.text for word in window}
    whole = [entry for entry in whole if entry.words == typed] or whole  # "veggies" is not also "veggie"

    def skus(kind: str) -> tuple[str, ...]:
        found = [entry.sku for entry in whole if entry.kind == kind]
        return tuple(dict.fromkeys(found or [entry.sku for entry in matches[Match.PART] if entry.kind == kind]))

    name.dishes, name.options = skus("dish"), skus("option")
    name.kinds |= {f"whole_{entry.kind}" for entry in whole}
    if name.dishes and (
        "whole_dish" in name.kinds or len(window) > 1 or not (window[0].kinds or matches[Match.COMMON_FOOD])
    ):
        name.kinds |= {"on_menu"}  # unlike "spring" or "chicken", it is hardly said of anything else
    return name


def _may_be_part(words: Sequence[Token], before: Token, after: Token, language: str) -> bool:
    """Whether words may be part of a name. Everyday ones need a frame around them: "one red", "the red one", 绿的."""
    first, telling = words[0], [word for word in words if word.kinds <= {"common"}]
    if len(words) > 1:
        is_numbered = first.is_a("number") and not first.is_a("article") and (bool(telling) or words[1].is_a("piece"))
        is_telling = len(telling) > 1 or is_numbered or any(not word.kinds for word in words)
        return is_telling and not words[-1].is_a("with", "link")
    is_counted = before.is_a("number", "measure") and after.is_a("and", "pause")
    is_due = (is_counted and not (language == "vi" and first.kinds)) or after.text in ("one", "的")
    is_word = not first.kinds and first.text.isascii() and len(first.text) > (5 if language == "vi" else 2)
    return bool(telling) and (is_due or is_word)


def _sound(characters: Iterable[str]) -> str:
    return anyascii("".join(characters))


def _is_within(keys: Keys, name: Keys) -> bool:
    rest = iter(name)
    return all(key in rest for key in keys)


def _fits(words: Sequence[Token], entry: NameEntry, spans_and: bool) -> bool:
    """An accent may be missing, but another accent makes another word: phố is not phở."""
    accented = [word for word in words if word.kinds <= {"common"} and word.text != unaccent(word.text)]
    accented = [
        word for word in accented if word.kinds or len(words) == 1
    ]  # in a longer name, a wrong accent is a typo
    return all(word.text in entry.words for word in accented) and (not spans_and or "&" in entry.words)


def _entry(kind: str, sku: str, name: str, language: str) -> NameEntry:
    tokens = [token for token in tokenize(name, language) if not token.is_a("pause")]
    words = frozenset("&" if token.is_a("and") else token.text for token in tokens)
    return NameEntry(kind, sku, tuple(token.key for token in tokens if not token.is_a("and")), words)


def _spellings(name: str) -> list[str]:
    """ "Latte (L)" is also "latte" and "large latte", and the option "L" is also "large" and 大杯."""
    name = normalized(name).strip()
    base, bracket, inside = (part.strip(" )") for part in name.partition("("))
    if bracket and base:
        sizes = _synonyms().get(inside, [inside])
        return [name, base, *(f"{base},{size}" for size in sizes), *(f"{size},{base}" for size in sizes)]
    return [name, *_synonyms().get(name, [])]


@cache
def _synonyms() -> dict[str, list[str]]:
    rows = zip(*(grammar("orders", language)["synonyms"] for language in LANGUAGES), strict=True)
    return {word: same for same in (phrases_in(",".join(row)) for row in rows) for word in same}


@cache
def _size_keys(language: str) -> set[str]:
    sizes = (
        word for each in LANGUAGES for row in grammar("orders", each)["synonyms"][:_SIZES] for word in phrases_in(row)
    )
    return {key for word in sizes for key in _entry("", "", word, language).keys}


@cache
def _common_foods(language: str) -> dict[Keys, list[NameEntry]]:
    found = defaultdict(list)
    for kind in "food", "ingredient":
        for name in phrases_in(grammar("orders", language)[kind]):
            entry = _entry(kind, "", name, language)
            found[entry.keys].append(entry)
    return dict(found)


@cache
def _common_food_keys(language: str) -> frozenset[str]:
    return frozenset(key for keys in _common_foods(language) for key in keys)
