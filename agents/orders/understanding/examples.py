"""The examples that the bot learns from, in `data/order_examples`. They also tell which words are everyday ones."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from agents.core.locales import DATA
from agents.core.text import unaccent, words_of

HARMLESS = ("yes", "thanks", "greeting", "filler")  # the intents that ask for nothing


@cache
def examples(language: str) -> dict[str, list[str]]:
    """By intent, as they are written."""
    found: dict[str, list[str]] = {}
    for line in (DATA / "order_examples" / f"{language}.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            section = found.setdefault(heading[1], [])
        elif line and not line.startswith("#"):
            section += line.split(" | ")
    return found


@cache
def common_words(language: str) -> frozenset[str]:
    """Those of talk about an order. Any other word may be a dish, a street or a slip of the finger."""
    return _vocabulary(language, *(intent for intent in examples(language) if intent != "off_topic"))


@cache
def harmless_words(language: str) -> frozenset[str]:
    return _vocabulary(language, *HARMLESS)


@cache
def common_pairs(language: str) -> frozenset[tuple[str, str]]:
    """Such as "can I" and 里面, in which "can" is no container and 面 no noodles."""
    return frozenset(pair for run in _runs(language, *examples(language)) for pair in pairwise(run))


def _vocabulary(language: str, *intents: str) -> frozenset[str]:
    return frozenset(word for run in _runs(language, *intents) for word in run)


def _runs(language: str, *intents: str) -> Iterator[list[str]]:
    """The words between the examples' placeholders and alternatives, with and without their accents."""
    text = "|".join(example for intent in intents for example in examples(language)[intent]).replace("'", "")
    for typed in {text, unaccent(text)}:
        yield from (words_of(run.lower()) for run in re.split(r"[{}|,，]|(?<![a-z])[A-Z]+(?![a-z])", typed))
