"""Decides whether a typed message is a yes and nothing else, by the allow-list in `data/grammar/*/consent.toml`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

from agents.core.locales import DEFAULT_LANGUAGE, grammar
from agents.core.text import HAN, fold, unaccent
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import phrases_in

Words = tuple[str, ...]
# A question mark, an ellipsis or an unlisted emoji is a word too, and so spoils a yes.
_WORD = re.compile(rf"\.\.+|[{HAN}]|[^\W{HAN}]+|[^\s,.!;~。、\-–—\ufe0f\U0001f3fb-\U0001f3ff]")
_LONGEST_PHRASE = 7  # words


def is_consent(situation: Situation) -> bool:
    agreeing = {"yes", "cancel" if situation.is_cancelling else "save"}
    for kinds in _ways_to_read(_words(situation.text), situation.language):
        meant = kinds - {"courtesy"}
        if meant and (meant <= agreeing or meant == {"alone"}):
            return True
    return False


def _ways_to_read(words: Words, language: str) -> set[frozenset[str]]:
    """For each way to cut the words into listed phrases, the kinds of those phrases."""
    phrases = _phrases(language)
    ways_up_to: list[set[frozenset[str]]] = [{frozenset()}]
    for end in range(1, len(words) + 1):
        ways_up_to.append(
            {
                earlier | {kind}
                for start in range(max(end - _LONGEST_PHRASE, 0), end)
                for kind in phrases.get(words[start:end], ())
                for earlier in ways_up_to[start]
            }
        )
    return ways_up_to[-1]


@cache
def _phrases(language: str) -> dict[Words, set[str]]:
    kinds = defaultdict(set)
    for code in {language, DEFAULT_LANGUAGE}:
        for kind, templates in grammar("consent", code).items():
            for phrase in (phrase for template in phrases_in(templates) for phrase in _expanded(template)):
                kinds[_words(phrase)].add(kind)
                kinds[_words(unaccent(phrase))].add(kind)
    return dict(kinds)


def _expanded(template: str) -> Iterator[str]:
    return map("".join, product(*(part.split("|") for part in re.split(r"[{}]", template))))


def _words(text: str) -> Words:
    """Without apostrophes, and with the last letter once, so that "thats" and "yesss" are found."""
    return tuple(re.sub(r"(\w)\1+$", r"\1", word) for word in _WORD.findall(re.sub("['’]", "", fold(text))))
