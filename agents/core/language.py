"""The one language detector.

Our three languages are told by their own small words, as no library reads Vietnamese typed without accents, or sees
that "Do you sell cà phê sữa đá?" is English. A library names the others.
"""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, TRADITIONAL, grammar
from agents.core.text import CHINESE, fold, simplified, words_of

_ENOUGH = 2000  # characters
_FRAME_WEIGHT = 3.0
_OWN_SHARE = 0.5  # of a text's words: with so many of ours, the library is not asked
_FEWEST_PLAIN_WORDS = 4  # without accents: the library takes "Lovely soup" for Czech
_SURE = 0.6  # the library's probability
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\u30ff\uac00-\ud7af]")
_ADDRESS = re.compile(r"(?<!\S)(?:https?://|www\.|[^\s@]*@)\S+")
# Left to choose among 140, the library takes short texts for rare dialects.
_NAMED = "en vi zh es fr de it pt nl pl cs ro hu sv da no fi tr id tl sw ru uk el ar fa he hi bn ta th lo km my ja ko"


class _Evidence(NamedTuple):
    frame: frozenset[str]
    common: frozenset[str]
    letters: re.Pattern[str]
    letter_weight: float

    def weight(self, word: str) -> float:
        if word in self.frame:
            return _FRAME_WEIGHT
        return 1 if word in self.common else self.letter_weight if self.letters.search(word) else 0


def detect(text: str, default: str = DEFAULT_LANGUAGE) -> str:
    """Which of our languages `text` is nearest to, or `default` when nothing tells ("ok", an emoji, a number)."""
    return _likeliest(_words(text), default)


def identify(text: str) -> str:
    """The ISO code of any language, such as "es" or "th". Empty when nothing tells."""
    words = _words(text)
    ours = _likeliest(words, "")
    letters = "".join(words)
    if len(_OTHER_SCRIPT.findall(letters)) * 5 > len(letters) * (1 if CHINESE.search(letters) else 2):
        return str(_library().classify(text[:_ENOUGH])[0])
    known = sum(weight for word in words if (weight := _weights(word)[LANGUAGES.index(ours)]) > 0.5) if ours else 0
    is_too_short = len(words) < (_FEWEST_PLAIN_WORDS if letters.isascii() and ours else 2)
    if is_too_short or known > _OWN_SHARE * len(words):
        return ours
    language, probability = _library().classify(" ".join(words))
    return str(language) if probability >= _SURE and (language not in LANGUAGES or not ours) else ours


def language_name(code: str, in_language: str = DEFAULT_LANGUAGE) -> str:
    from babel import Locale

    return str(Locale(in_language).languages.get(code, code))


def _words(text: str) -> list[str]:
    return [word for word in words_of(fold(_ADDRESS.sub(" ", text[:_ENOUGH]))) if word.isalpha()]


def _likeliest(words: list[str], default: str) -> str:
    evidence = dict(zip(LANGUAGES, map(sum, zip(*map(_weights, words), strict=True)), strict=False))
    if not any(evidence.values()):
        return default
    is_unaccented = len(words) > 4 and all(map(str.isascii, words))
    if is_unaccented and evidence["vi"] < len(words) / 4:  # "Oak & Co" among the names of a price list
        return "en"
    return max(evidence, key=lambda language: (evidence[language], language == default))


@lru_cache(maxsize=50_000)
def _weights(word: str) -> tuple[float, ...]:
    return tuple(_evidence(language).weight(word) for language in LANGUAGES)


@cache
def _evidence(language: str) -> _Evidence:
    signs = grammar("language", language)
    frame, common = (frozenset(signs[key].split()) for key in ("frame", "words"))
    return _Evidence(frame, common, re.compile(signs["letters"]), signs["letter_weight"])


@cache
def _library() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_NAMED.split())
    return identifier


def in_script_of(text: str, language: str) -> str:
    """The language in which to word a reply to `text`: Traditional Chinese, if that is how it is written."""
    return TRADITIONAL if language == "zh" and simplified(text) != text else language
