"""The other ways to write a dish's name: "Latte (L)" is also "latte" and "large latte", and "Combo 2" "combo two"."""

import re
from collections.abc import Iterator
from functools import cache

from agents.core.locales import LANGUAGES, grammar
from agents.orders.grammar.vocabulary import listed
from agents.orders.grammar.words import is_han, plain, split

_SPELT_OUT = 12  # the largest number that people write both ways
_BRACKET = re.compile(r"(.+?) ?\((.*?)\)?")


def spellings(name: str) -> Iterator[str]:
    name = plain(name)
    yield name
    if bracket := _BRACKET.fullmatch(name):
        name, size = bracket.groups()
        yield name
        for other in _sizes(is_han(name)).get(size, ()):
            yield f"{name} {other}"
    words = [word.text for word in split(name)]
    chinese = any(map(is_han, words))
    for place, word in enumerate(words if len(words) > 1 else ()):
        for other in _numbers(chinese).get(word, ()):
            yield " ".join([*words[:place], other, *words[place + 1 :]])


@cache
def _sizes(chinese: bool) -> dict[str, list[str]]:
    """For each word for a size, those of the same size in one script."""
    rows = zip(*(grammar("orders", language)["sizes"] for language in LANGUAGES), strict=True)
    return _alike([listed(",".join(row)) for row in rows], chinese)


@cache
def _numbers(chinese: bool) -> dict[str, list[str]]:
    rows = zip(*(grammar("orders", language)["numbers"]["small"] for language in LANGUAGES), strict=True)
    spelt = [[str(number), *listed(",".join(row))] for number, row in enumerate(rows) if 0 < number <= _SPELT_OUT]
    return {word: others if word.isdigit() else others[:1] for word, others in _alike(spelt, chinese).items()}


def _alike(groups: list[list[str]], chinese: bool) -> dict[str, list[str]]:
    return {
        word: [other for other in group if other != word and (other.isdigit() or is_han(other) == chinese)]
        for group in groups
        for word in group
    }
