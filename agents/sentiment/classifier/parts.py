"""Cuts a message into parts, each read on its own, so that its last sentence counts as much as its first."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from agents.core.encoder import Vectors, encode
from agents.core.text import sentences
from agents.sentiment.classifier.cues import cues_for
from agents.sentiment.classifier.spelling import tidy
from agents.sentiment.classifier.vectors import unit
from agents.sentiment.mail.new_words import WORDS

FEW = 4  # parts: a message with more is long
_LONGEST_PART = 240  # bytes, which track tokens better than characters do across scripts
_LONGEST_WHOLE = 1000  # characters whose terms count
_PIECE = re.compile(r".{1,80}(?:$|[,，、;]\s*)|.{1,80}\s+|.{1,80}")
_SAYS_SOMETHING = re.compile(r"[^\W\d]|[\u2600-\U0001faff]|:-?[()]")
_CODE = r"(?<![a-z0-9])#?[a-z]{0,4}-?\d{4,}(?:[-.]\d+)*(?![a-z0-9])"  # of an order, a phone or a card
_EMAIL = r"(?<![a-z0-9_.+-])[a-z0-9_.+-]+@[a-z0-9.-]+"
_TONELESS = re.compile(rf" ?(?:{_EMAIL}|{_CODE})|[.。,;、!]+$")


class Part:
    """A clause or short sentence."""

    def __init__(self, typed: str, tidied: str, language: str, place: tuple[int, int] = (0, 0)) -> None:
        self.typed, self.tidied, self.language, self.cues = typed, tidied, language, cues_for(language)
        self.line, self.sentence = place

    @cached_property
    def asks(self) -> bool:
        return self.cues.asks(self.tidied)

    @cached_property
    def alarms(self) -> list[str]:
        return self.cues.alarms(self.tidied)

    @cached_property
    def encoded(self) -> str:
        """The text for the encoder, which costs by the token: no codes and, except in a question, no small words."""
        text = _TONELESS.sub("", self.tidied)
        return text if self.asks else self.cues.filler.sub("", text)

    @property
    def praises(self) -> bool:
        return self.cues.praises(self.tidied)

    @property
    def turns(self) -> bool:
        """Whether it opens with a "but"."""
        return bool(self.cues.contrast.match(self.tidied))


def split(text: str, language: str) -> list[Part]:
    """The sentences, cut again before each "but", and wherever one runs on. Empty if the text has no words."""
    placed = ((line, sentence) for line, words in enumerate(text.split("\n")) for sentence in sentences(words))
    parts = [
        part
        for number, (line, sentence) in enumerate(placed)
        for piece in _pieces(sentence, language)
        if _SAYS_SOMETHING.search((part := Part(piece.strip(), tidy(piece, language), language, (line, number))).tidied)
    ]
    if len(parts) > 1 and WORDS.pattern("signature.greeting").fullmatch(parts[0].tidied):
        parts = parts[1:]
    if len(parts) > FEW or (len(parts) > 1 and any(part.asks for part in parts)):  # here a "Thanks!" is no praise
        parts = [part for part in parts if not part.cues.courtesy.fullmatch(part.tidied.strip(" ,.!。"))] or parts
    return parts


def encode_parts(parts: Sequence[Part]) -> Vectors:
    distinct = {text: row for row, text in enumerate(dict.fromkeys(part.encoded for part in parts))}
    return encode(list(distinct), lean=True)[[distinct[part.encoded] for part in parts]]


def as_whole(parts: Sequence[Part], vectors: Vectors) -> tuple[Part, Vectors]:
    """Several parts as one. Its vector is their mean, and costs no more encoding."""
    if len(parts) == 1:
        return parts[0], vectors[0]
    whole = Part("", " ".join(part.tidied for part in parts)[:_LONGEST_WHOLE], parts[0].language)
    whole.asks = any(part.asks for part in parts)
    whole.alarms = [kind for part in parts for kind in part.alarms]
    return whole, unit(np.array([len(part.tidied) for part in parts], np.float32) @ vectors)


def _pieces(sentence: str, language: str) -> list[str]:
    turns = (match.start() for match in cues_for(language).contrast.finditer(sentence))
    cuts = [0, *(turn for turn in turns if 3 < turn < len(sentence) - 6), len(sentence)]
    pieces: list[str] = []
    for start, end in pairwise(cuts):
        clause = sentence[start:end]
        pieces += _PIECE.findall(clause) if len(clause.encode()) > _LONGEST_PART else [clause]
    return pieces
