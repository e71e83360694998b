"""What a customer's message asks: its keywords, how it is put, and the kind of figure that it wants."""

from functools import lru_cache
from typing import NamedTuple

from agents.core.lexicon import lower
from agents.core.prices import prices_in
from agents.profile.keywords import Keyword, words_in
from agents.profile.terms import WORDS


class ParsedQuestion(NamedTuple):
    words: list[Keyword]
    wants: set[str]  # price, length or clock
    asks: set[str]  # whether, open, contents or range

    @property
    def subjects(self) -> set[str]:
        return {word.text[1:] for word in self.words if word.text.startswith("#")}


def is_question(text: str) -> bool:
    """People leave out the question mark, and ask for "the address" with no question at all."""
    return "?" in text or "？" in text or WORDS.has("question", text)


def parse(text: str) -> ParsedQuestion:
    asks, wants, rest = WORDS.found("asks", text), WORDS.found("wants", text), lower(text)
    subjects = [word for word in words_in(rest) if word.text.startswith("#")]
    for key in *(f"wants.{kind}" for kind in wants), *(["asks.contents"] if "contents" in asks else []):
        rest = WORDS.pattern(key).sub("|", rest)
    words = list({word.text: word for word in (*subjects, *words_in(rest))}.values())
    return ParsedQuestion(words, wants, asks)


@lru_cache(maxsize=4096)
def figures_given(text: str) -> set[str]:
    """The kinds of figure that a text has, of those that a question may want."""
    return WORDS.found("gives", text) | ({"price"} if prices_in(text) else set())
