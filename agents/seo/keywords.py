"""Where and how often a page uses a keyword. There is no ideal density, so none is computed."""

import re
import unicodedata
from urllib.parse import unquote

from agents.core.text import CHINESE, HAN, fold, unaccent, words_of
from agents.crawler import urls
from agents.crawler.page import Page

VITAL = ("title", "h1", "description", "text")  # the places that matter most
_TONES = "\u0300\u0301\u0303\u0309\u0323"
_EARLY_TONE = re.compile(f"(?<=[ou])([{_TONES}])([aey])")
_LETTER = rf"[^\W_{HAN}]"
_PLURAL = re.compile(r"(?<=\w{2}[^aeiou])(?:y|ies?)$|(?:(?<=ss|sh|ch)|(?<=x))(?:es)?$|(?<=\w{2}[^s])s?$")


def places(page: Page) -> dict[str, list[str]]:
    return {
        "title": [page.title],
        "h1": page.main_headings,
        "subheadings": [text for level, text in page.headings if level > 1],
        "description": [page.description],
        "text": [str(page.main_text)],
        "surroundings": [str(page.other_text)],
        "alt": [image.alt for image in page.images],
    }


def uses(page: Page, keyword: str) -> dict[str, int]:
    """The number of uses in each place."""
    found = {place: sum(count(keyword, text) for text in texts) for place, texts in places(page).items()}
    address = unquote(urls.host(page.url) + urls.path(page.url))
    return found | {"url": count(unaccent(keyword), address)}  # addresses are spelt without accents


def count(keyword: str, text: str) -> int:
    """Whole words in any case and number, or Chinese anywhere. Accents count if the keyword has any: phở is not phố."""
    keyword, text = _plain(keyword), _plain(text)
    if keyword == unaccent(keyword):
        text = unaccent(text)
    parts = words_of(keyword)
    if not parts:
        return 0
    pattern = r"[\s_'’.&/+-]{0,3}".join(map(_either_number, parts)) + re.escape(keyword[len(keyword.rstrip("+#")) :])
    before = "" if CHINESE.match(parts[0]) else f"(?<!{_LETTER})"
    after = "" if CHINESE.match(parts[-1]) else f"(?!{_LETTER})"
    return len(re.findall(before + pattern + after, text))


def _either_number(word: str) -> str:
    """A pattern for an English word in the singular or the plural. A stemmer would take "market" for "marketing"."""
    ending = _PLURAL.search(word) if word.isascii() and word.isalpha() else None
    if not ending:
        return re.escape(word)
    if ending[0].startswith(("y", "i")):
        return word[: ending.start()] + "(?:y|ies?)"
    return word[: ending.start()] + ("(?:es?)?" if ending[0] == "es" else "(?:e?s)?")


def _plain(text: str) -> str:
    """Fold the case, and write a Vietnamese tone mark in one place: hòa and hoà are the same word."""
    return unicodedata.normalize("NFC", _EARLY_TONE.sub(r"\2\1", unicodedata.normalize("NFD", fold(text))))
