"""The words that carry a sentence's meaning, so that two sentences can be compared."""

import re

from agents.core.lexicon import LETTER, Lexicon, edge, lower
from agents.core.text import CHINESE, HAN
from agents.library.words import stem

WORDS = Lexicon("marketing")
_TOKEN = re.compile(rf"[{HAN}]|{LETTER}+|\d+")
_RUN = re.compile(rf"#[a-z]+|[{HAN}]+|{LETTER}+(?: {LETTER}+)*")
_SYNONYMS = "|".join(f"(?P<{name}>{WORDS.source(f'synonyms.{name}')})" for name in WORDS.merged("synonyms"))
_SYNONYM = re.compile(rf"(?=\w){edge(LETTER)}(?:{_SYNONYMS})")  # tried only where a word starts
_CLAUSE_END = re.compile(rf"[;；，。]|,\s|\s{WORDS.source('and')}\s")


def tokens(text: str) -> list[re.Match[str]]:
    """Words and numbers in lower case; Chinese character by character."""
    return list(_TOKEN.finditer(lower(text)))


def runs(text: str, ignoring: tuple[str, ...] = ()) -> list[list[str]]:
    """Unbroken runs of telling words. Synonyms, in any language, become one word that starts with #."""
    marked = _SYNONYM.sub(lambda match: f"|#{str(match.lastgroup).upper()}|", lower(text))
    for key in *ignoring, "common":
        marked = WORDS.pattern(key).sub("|", marked)
    return [list(run) if CHINESE.match(run) else run.split() for run in _RUN.findall(marked.lower())]


def joined(run: list[str]) -> str:
    return ("" if run and CHINESE.match(run[0]) else " ").join(run)


def units(run: list[str], *, paired: bool) -> list[tuple[slice, str]]:
    """The words of a run, and where each stands. Chinese and Vietnamese make most of theirs from two syllables."""
    if paired and len(run) > 1:
        return [(slice(at, at + 2), joined(run[at : at + 2])) for at in range(len(run) - 1)]
    return [(slice(at, at + 1), word) for at, word in enumerate(run)]


def terms(text: str, ignoring: tuple[str, ...] = ()) -> list[str]:
    """In the order of the text."""
    found: list[str] = []
    for run in runs(text, ignoring):
        if not CHINESE.match(run[0]):
            found += [term(word) for word in run if len(word) > 1]
        if CHINESE.match(run[0]) or (len(run) > 1 and not "".join(run).isascii()):
            found += [pair for _, pair in units(run, paired=True)]
    return found


def term(word: str) -> str:
    return word if word[0] == "#" or " " in word else stem(word)


def clause(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the clause around a span."""
    breaks = list(_CLAUSE_END.finditer(lower(text)))
    return (
        max((found.end() for found in breaks if found.end() <= start), default=0),
        min((found.start() for found in breaks if found.start() >= end), default=len(text)),
    )


def has_stop(text: str) -> bool:
    return bool(re.search('[.!?。！？]["”)]?$', text))


def is_denied(text: str, at: int) -> bool:
    """Whether a "not" stands shortly before a position, in its clause."""
    return WORDS.has("not", text[max(clause(text, at, at)[0], at - (6 if CHINESE.search(text) else 28)) : at])
