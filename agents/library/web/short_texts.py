"""Classifies a short text on a page: a product's name, a variant's label, or interface text such as "Add to cart"."""

import re
from functools import lru_cache

from agents.core.lexicon import Lexicon
from agents.core.prices import currency_in
from agents.core.text import CHINESE, fold, words_of
from agents.library import columns

WORDS = Lexicon("web")
_EDGE = r"""\s\-–—_=|/\\:：;；,，、*•·●▪◆■►▶→»«>~…{}Δ∞†‡"""
_ORNAMENT = re.compile(
    "[\u2190-\u21ff\u2300-\u23ff\u2500-\u27bf\u2b00-\u2bff\ue000-\uf8ff\ufe0f\u200d\U0001f000-\U0001faff]"
)
_NUMBERING = r"\d\d?[.)、](?!\d)|(?:\d{1,3}[a-z]?|[A-Z]\d{0,2}) [-–] ?(?=[A-Z]\w\w)"
_EDGES = re.compile(rf"^(?:[{_EDGE}.)）]|{_NUMBERING})+|(?<![{_EDGE}(（@])[{_EDGE}(（@]+$")
_BRACKETED = re.compile(r"[(（\[【].*?[)）\]】]")
_LETTER = re.compile(r"[^\W\d_]")


def without_icons(text: str) -> str:
    """Remove emoji, arrows and icon-font characters."""
    return text if text.isascii() else " ".join(_ORNAMENT.sub(" ", text).split())


def trimmed(text: str) -> str:
    """Remove the bullet, numbering, leader dots and dashes around a text."""
    return _EDGES.sub("", re.sub(r"(?:\. ?){2,}|…+|_{2,}|-{3,}", " – ", without_icons(text))).replace("  ", " ")


def match_key(text: str) -> str:
    """A key that ignores case, spacing and punctuation."""
    return "".join(words_of(fold(text).replace("+", "plus")))


def word_count(text: str) -> float:
    """Two Chinese characters count as one word."""
    chinese = len(CHINESE.findall(text))
    return len(CHINESE.sub(" ", text).split()) + chinese / 2


@lru_cache(maxsize=8192)
def is_short_phrase(text: str) -> bool:
    """Whether it could be a title: it has letters, and is neither long nor a sentence."""
    core = _BRACKETED.sub("", text).strip() or text
    if (
        len(text) > 120
        or word_count(core) > 16
        or not _LETTER.search(core)
        or len(core) < 2 - bool(CHINESE.search(core))
    ):
        return False
    return not re.search(r"[。！？?；]|[^\W\d]{4}[.!] \w+ \w+ \w", core) and not (
        core[-1] in ".!" and word_count(core) > 4
    )


@lru_cache(maxsize=8192)
def is_name(text: str) -> bool:
    """Whether it could be a product's name."""
    core = _BRACKETED.sub("", text).strip()
    if not (core and is_short_phrase(text)) or len(re.findall("[,，、]", core)) > 2:
        return False
    if any(WORDS.is_all(kind, core) for kind in ("generic", "price_label", "price_on_request")):
        return False
    if re.search(r"(?<![\w/-])0\d{2,4}[ .-]\d{3}[ .-]?\d{3}|\(\d{3}\) ?\d{3}", text):  # a phone number
        return False
    return not (is_interface_text(text) or WORDS.opens("not_a_name", core) or (len(core) == 3 and currency_in(core)))


def reads_as_description(text: str) -> bool:
    has_clauses = re.search("[,，、:：‧・]", text[:-1])
    return text[0].islower() or text[0] in "(（" or text[-1] in ".。" or bool(has_clauses) or word_count(text) > 8


@lru_cache(maxsize=8192)
def is_variant(text: str) -> bool:
    """Whether it is only a size, a duration or a kind of customer, such as "Large" or "60 min"."""
    parts = [part for part in re.split(r"\s*(?:[,|()（）]|/(?!\d)|\s[-–&]\s(?!\d))\s*", text) if part]
    if len(text) > 50 or not parts or WORDS.is_all("not_a_variant", parts[0]):
        return False
    return all(WORDS.is_all("variant", part) or columns.is_variant(part) or _is_days(part) for part in parts)


def _is_days(text: str) -> bool:
    return all(WORDS.is_all("weekday", day) for day in re.split(r"[-–~～至]| to | đến ", text))


@lru_cache(maxsize=8192)
def is_interface_text(text: str) -> bool:
    """Whether it is a button's label, a badge or an ornament."""
    bare = trimmed(text).strip("!.+()[]")
    return not re.search(r"[^\W_]", bare) or (len(bare) < 70 and WORDS.is_all("interface_text", bare))
