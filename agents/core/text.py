"""Text as people type it: decoding, folding for comparison, and splitting into sentences."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from agents.core.locales import Problem

HAN = "\u3400-\u4dbf\u4e00-\u9fff"  # for use inside a character class
CHINESE = re.compile(f"[{HAN}]")
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
# Without this short list, the detector mistakes short Vietnamese and Chinese files for other code pages.
# Shift-JIS (cp932) is on it because such a file is also valid GBK, and would be read as nonsense.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1258", "cp1252", "cp932"]
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKS = re.compile("[\u0300-\u036f]")
_SENTENCE_END = re.compile(
    r"(?<=[。！？；])(?![”’」）。！？])|(?<=[。！？][”’」])|(?<=[.!?])\s+|(?<=[.!?][\"”’)])\s+|\n"
    rf"|(?<=[{HAN}][!?])(?=[{HAN}])"
)
_ABBREVIATION = re.compile(r"(?<!\d )\b(?:mr|mrs|ms|dr|st|vs|e\.g|i\.e|tp|approx|incl)\.$", re.IGNORECASE)


def decode(data: bytes) -> str:
    """The text of a user's file, in NFC and with plain line ends."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False)
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise Problem("core.problems.not_text") from None
    return re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text))


def fold(text: str) -> str:
    """Ignore case, width, spacing and Traditional characters, but keep accents. For matching, never for showing."""
    return " ".join(simplified(unicodedata.normalize("NFKC", text)).casefold().split())


def simplified(text: str) -> str:
    """Traditional Chinese as Simplified, character by character, so that positions carry over."""
    return text if text.isascii() or not CHINESE.search(text) else text.translate(_simplified_characters())


@cache
def _simplified_characters() -> dict[int, str]:
    lines = (files("opencc") / "dictionary" / "TSCharacters.txt").read_text(encoding="utf-8").splitlines()
    return {ord(line[0]): line[2] for line in lines}


def unaccent(text: str) -> str:
    """Vietnamese as it is typed without accents. NFC text keeps its length, so positions carry over."""
    if text.isascii():
        return text
    bare = _MARKS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("Đ", "D")


def raised(text: str) -> str:
    """Superscript text with its digits raised, so that cents or a footnote's mark do not join the number before."""
    return text.translate(_RAISED)


def words_of(text: str) -> list[str]:
    """Words and numbers without punctuation. Chinese has no spaces, so each character is one."""
    return _WORD.findall(text)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A lower-case English word without its endings, for matching. Vietnamese and Chinese words take none."""
    if not (word.isascii() and word.isalpha()):
        return word
    from snowballstemmer import stemmer

    once = stemmer("english").stemWord  # a stemmer keeps state, so threads cannot share one
    first = str(once(word))
    return str(once(first[:-1])) if first.endswith("eri") else first  # so that "delivery" meets "deliver"


def sentences(text: str) -> list[str]:
    """Each just as it stands in `text`. A line break also ends a sentence."""
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if "\n" in end[0] or not _ABBREVIATION.search(text, max(end.start() - 9, 0), end.start()):
            found.append(text[start : end.start()])
            start = end.end()
    return list(filter(None, map(str.strip, [*found, text[start:]])))
