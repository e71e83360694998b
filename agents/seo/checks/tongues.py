"""Tells a page's language when there is no doubt of it.

Unlike `core.language`, which must choose one of ours, this may meet any language and say nothing.
"""

import re
from collections import Counter

from agents.core.text import CHINESE
from agents.seo.words import WORDS

SAMPLE = 1200  # characters
_SCRIPTS = {
    "ja": (re.compile("[\u3040-\u30ff]"), 0.15),
    "ko": (re.compile("[\uac00-\ud7af]"), 0.5),
    "th": (re.compile("[\u0e00-\u0e7f]"), 0.5),
    "zh": (CHINESE, 0.5),
    "vi": (re.compile("[ăđơưĩũạ-ỹ]"), 0.07),
}
SMALL_WORDS = {language: frozenset(listed.split()) for language, listed in WORDS.merged("small_words").items()}
# Close kin share so many small words or characters that we do not contradict them.
_KIN = {"es": ("pt", "gl", "ca", "it", "ast"), "fr": ("ca", "oc"), "de": ("gsw", "lb", "nl"), "zh": ("yue", "cmn")}


def contradicts(text: str, declared: str) -> str:
    """The language that the text is surely in, if that is not the declared one."""
    found, primary = _language(text[:SAMPLE].lower()), re.split("[-_]", declared.lower())[0]
    return "" if primary == found or primary in _KIN.get(found, ()) else found


def _language(sample: str) -> str:
    if not sample.isascii():
        letters = sum(map(str.isalpha, sample)) or 1
        shares = {language: len(script.findall(sample)) / letters for language, (script, _) in _SCRIPTS.items()}
        if found := next((language for language, (_, enough) in _SCRIPTS.items() if shares[language] >= enough), ""):
            return found
        if max(shares.values()) > 0.03:  # a mixture
            return ""
    tokens = Counter(sample.split())
    hits = {language: [tokens[word] for word in small if word in tokens] for language, small in SMALL_WORDS.items()}
    best, second, *_ = sorted(hits, key=lambda language: -sum(hits[language]))
    sure = sum(hits[best]) >= max(0.17 * tokens.total(), 1.5 * sum(hits[second])) and len(hits[best]) >= 5
    return best if sure else ""
