"""Cuts a message into parts, each read on its own, so that its last sentence counts as much as its first."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from agents.core.encoder import Vectors, encode
from agents.core.text import sentences
from agents.sentiment.cues import cues_for
from agents.sentiment.spelling import tidy

FEW = 4  # parts: up to here, a message is also judged as a whole
_LONGEST_PART = 240  # bytes, which track tokens better than characters do across scripts
_LONGEST_QUESTION = 300  # characters; of a sentence that runs on, its end is what asks
_PIECE = re.compile(r".{1,80}(?:$|[,，、;]\s*)|.{1,80}\s+|.{1,80}")
_SAYS_SOMETHING = re.compile(r"[^\W\d]|[\u2600-\U0001faff]|:-?[()]")
_CODE = r"(?<![a-z0-9])#?[a-z]{0,4}-?\d{4,}(?:[-.]\d+)*(?![a-z0-9])"  # of an order, a phone or a card
_EMAIL = r"(?<![a-z0-9_.+-])[a-z0-9_.+-]+@[a-z0-9.-]+"
_TONELESS = re.compile(rf" ?(?:{_EMAIL}|{_CODE})|[.。,;、]$")


class Part:
    """A clause or short sentence. What its words suggest is worked out once, when first asked."""

    def __init__(self, typed: str, tidied: str, language: str) -> None:
        self.typed, self.tidied, self.cues = typed, tidied, cues_for(language)

    @cached_property
    def asks(self) -> bool:
        return self.cues.asks(self.tidied)

    @cached_property
    def alarms(self) -> list[str]:
        return self.cues.alarms(self.tidied)

    @property
    def praises(self) -> bool:
        return self.cues.praises(self.tidied)

    @property
    def turns(self) -> bool:
        """Whether it opens with a "but"."""
        return bool(self.cues.contrast.match(self.tidied))


class Parted(NamedTuple):
    language: str
    parts: list[Part]
    questions: list[str]  # whole sentences, tidied


def split(text: str, language: str) -> Parted:
    """The sentences, cut again before each "but", and wherever one runs on."""
    cues = cues_for(language)
    parts, questions = [], []
    for sentence in sentences(text):
        own = [Part(piece.strip(), tidy(piece, language), language) for piece in _pieces(sentence, language)]
        parts += [part for part in own if _SAYS_SOMETHING.search(part.tidied)]
        if any(part.asks for part in own):
            questions.append(" ".join(part.tidied for part in own)[-_LONGEST_QUESTION:])
    if len(parts) > FEW or questions:  # here a "Thanks!" is no praise
        parts = [part for part in parts if not cues.courtesy.fullmatch(part.tidied.strip(" ,.!。"))] or parts
    return Parted(language, parts or [Part("", "", language)], questions)


def encode_tidied(texts: Sequence[str]) -> Vectors:
    """Their vectors. The encoder costs by the token, and is spared those that say nothing of tone or topic."""
    return encode([_TONELESS.sub("", text) for text in texts], lean=True)


def _pieces(sentence: str, language: str) -> list[str]:
    turns = (match.start() for match in cues_for(language).contrast.finditer(sentence))
    cuts = [0, *(turn for turn in turns if 3 < turn < len(sentence) - 6), len(sentence)]
    pieces: list[str] = []
    for start, end in pairwise(cuts):
        clause = sentence[start:end]
        pieces += _PIECE.findall(clause) if len(clause.encode()) > _LONGEST_PART else [clause]
    return pieces
