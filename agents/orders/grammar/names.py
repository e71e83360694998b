"""The ways to write a dish's name: "Latte (L)" is also "latte" and "large lattes", and "Combo 2" is "combo two"."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from agents.core.locales import LANGUAGES, grammar
from agents.core.text import unaccent
from agents.orders.grammar.vocabulary import listed
from agents.orders.grammar.words import is_han, plain, split

Words = tuple[str, ...]
_AND = {"and", "n", "&"}
_SPELT_OUT = 12  # the largest number that people write both ways


def words_of(name: str) -> Words:
    return tuple(word.text for word in split(plain(name)) if word.text[0].isalnum() or word.text == "&")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A word without its accents or an English plural."""
    word = unaccent(word).replace("'", "")
    if word in _AND:
        return "&"
    singular = re.sub(r"(?:(?<=[a-z]{2}[^s])|(?<=^up))s$", "", word)
    return re.sub(r"(?<=[a-z]{3}[ho])e$", "", re.sub(r"(?<=[a-z]{2})ie$", "y", singular))


def key_of(name: Words) -> Words:
    """Spaced names match in any order ("pho beef"), but Chinese ones and those with numbers only in their own."""
    stems = tuple(map(stem, name))
    return stems if is_han(name[0]) or any(word[0].isdigit() for word in stems) else tuple(sorted(stems))


def head_of(name: Words) -> int:
    """Where a name says what kind of dish it is. One with accents is Vietnamese, which puts that first."""
    return -1 if all(word == unaccent(word) for word in name) and not name[-1].isdigit() else 0


def spellings(name: str) -> Iterator[Words]:
    yield (words := words_of(name))
    chinese = any(map(is_han, words))
    before, bracket, _ = plain(name).partition("(")
    if bracket and before.strip():
        size = " ".join(words[len(words_of(before)) :])
        yield (words := words_of(before))
        yield from (words + other for other in _sizes(chinese).get(size, ()))
    for place, word in enumerate(words if len(words) > 1 else ()):
        yield from (words[:place] + other + words[place + 1 :] for other in _numbers(chinese).get(word, ()))


@cache
def size_words() -> frozenset[str]:
    return frozenset(word for size in _sizes(False) for word in size.split())


@cache
def _sizes(chinese: bool) -> dict[str, list[Words]]:
    """For each word for a size, all those for that size in one script."""
    rows = zip(*(grammar("orders", language)["sizes"] for language in LANGUAGES), strict=True)
    sizes = [[words_of(size) for size in listed(",".join(row))] for row in rows]
    return {" ".join(size): [each for each in same if is_han(each[0]) == chinese] for same in sizes for size in same}


@cache
def _numbers(chinese: bool) -> dict[str, list[Words]]:
    """For a number in digits its words in one script, and the reverse."""
    found: dict[str, list[Words]] = {}
    for number in range(1, _SPELT_OUT + 1):
        spelt = listed(",".join(grammar("orders", language)["numbers"]["small"][number] for language in LANGUAGES))
        found[str(number)] = [words_of(word) for word in spelt if is_han(word) == chinese]
        found |= {word: [(str(number),)] for word in spelt}
    return found
