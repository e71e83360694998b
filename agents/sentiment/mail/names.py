"""Whether some words are a person's name, and what to call that person."""

import re
from functools import cache

from agents.core.lexicon import LETTER_OR_DIGIT, Lexicon
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES
from agents.core.text import CHINESE, HAN, words_of
from agents.sentiment.classifier import examples

_WORDS = Lexicon("mail")
_TONE = Lexicon("sentiment", [DEFAULT_LANGUAGE], inside=LETTER_OR_DIGIT)
_NAME = re.compile(r"[^\W\d_]+(?:(?:\.? |['’-])[^\W\d_]+){0,4}\.?")


def is_name(text: str) -> bool:
    """Strict, as it is asked of a message's last lines, where "Very Disappointed" is no name."""
    if len(text) > 40 or not _NAME.fullmatch(text) or (text.endswith(".") and len(text.split()[-1]) > 2):
        return False
    if CHINESE.search(text):
        return 1 < len(text) <= 3 and _WORDS.opens("names.family", text) and text[:2] not in _everyday()
    words = text.split()
    if text.isupper() or not all(word[0].isupper() for word in words):
        return False
    if any(_TONE.has(f"tone.{kind}", text) for kind in ("good", "bad")):
        return False
    is_vietnamese = len(words) > 1 and _WORDS.is_all("names.family", words[0])
    return is_vietnamese or not _everyday().issuperset(words_of(text.lower()))


def form_of_address(sender: str) -> str:
    """What follows "Hello". Nothing for a user name, a number or a firm, as no name is better than a wrong one."""
    family, comma, given = sender.strip("\"' ").partition(",")
    name = " ".join((f"{given} {family}" if comma else family).split())
    if not _NAME.fullmatch(name) or _WORDS.has("names.nobody", name):
        return ""
    if CHINESE.search(name):
        return name if len(name) <= 4 and _WORDS.opens("names.family", name) else ""
    words = (name.title() if name.isupper() or (name.islower() and " " in name) else name).split()
    if _WORDS.is_all("names.title", words[0].rstrip(".")):
        return f"{words[0]} {words[-1]}" if len(words) > 1 else ""
    chosen = words[-1] if _WORDS.is_all("names.family", words[0]) else words[0]
    return chosen if len(chosen.rstrip(".")) > 1 and chosen[0].isupper() and not chosen[1:].isupper() else ""


@cache
def _everyday() -> frozenset[str]:
    """The lower-case words and the pairs of Chinese characters in our examples."""
    text = "\n".join(example.text for language in LANGUAGES for example in examples.written(language))
    return frozenset([*filter(str.islower, re.findall(r"\w+", text)), *re.findall(f"(?=([{HAN}]{{2}}))", text)])
