"""Two small linear models, learnt from `data/seo/examples`.

The tagger marks the words that are a keyword or a page's name. The classifier tells what is asked, from the question's
spelling and from its meaning.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Set
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.core.encoder_files import download
from agents.core.lexicon import lower
from agents.core.locales import DATA
from agents.core.text import CHINESE, HAN, unaccent

WEIGHTS = DATA / "seo" / "weights.npz"
BUCKETS = 2**16
TAGS = ("", "keyword", "page")
QUOTED = "qq"  # stands for a keyword that was given in quotes
_TOKEN = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:-[^\W{HAN}]+)*|[,?!.:，？！。]")
_JOINS_A_SPAN = 0.15  # of the chance of its likeliest word
_PLAIN_FROM_SPELLING = 0.97  # then the encoder, which takes a second to load, is not needed


class Word(NamedTuple):
    word: str  # in lower case
    start: int
    end: int


def tokens(text: str) -> list[Word]:
    return [Word(found[0], *found.span()) for found in _TOKEN.finditer(lower(text))]


class Span(NamedTuple):
    start: int = 0
    end: int = 0
    chance: float = 0.0


def spans(text: str) -> tuple[Span, Span]:
    """Where a keyword and a page's name are likeliest to stand."""
    weights, found = _weights(), tokens(text)
    if not found:
        return Span(), Span()
    features = tag_features([token.word for token in found], weights["vocabulary"])
    _, keyword, page = np.array([_softmax(weights["tags"][buckets(one)].sum(axis=0)) for one in features]).T
    return _likeliest(found, keyword), _likeliest(found, page)


def _likeliest(found: list[Word], chances: NDArray[np.float32]) -> Span:
    """The likeliest word with every neighbour that may belong to it, as half a keyword gives a wrong answer."""
    start = end = int(chances.argmax())
    joins = chances >= _JOINS_A_SPAN * chances.max()
    while start > 0 and joins[start - 1]:
        start -= 1
    while end + 1 < len(found) and joins[end + 1]:
        end += 1
    return Span(found[start].start, found[end].end, float(chances.max()))


def intents(text: str, *, has_keyword: bool = False) -> dict[str, float]:
    """The chance of each intent, the likeliest first. It never waits for the encoder's download."""
    weights = _weights()
    found = buckets(intent_features(text, has_keyword=has_keyword))
    scores = weights["spelling"][found].sum(axis=0) / np.sqrt(len(found))
    if download.folder and _softmax(scores).max() < _PLAIN_FROM_SPELLING:
        from agents.core.encoder import encode

        scores = (scores + np.append(encode([lower(text)])[0], 1) @ weights["meaning"]) / 2
    chances = _softmax(scores)
    return {str(weights["intents"][at]): float(chances[at]) for at in np.argsort(-chances)}


def tag_features(words: list[str], vocabulary: Set[str]) -> Iterator[list[str]]:
    """For each word: itself, its neighbours, and the nearest words on either side that questions are made of."""
    known = ["^", "^", *(word if word in vocabulary else "?" for word in words), "$", "$"]
    for at, word in enumerate(words, 2):
        left, right = ([one for one in side if one != "?"] for side in (known[:at], known[at + 1 :]))
        far, before, own, after, beyond = known[at - 2 : at + 3]
        is_new = own == "?"
        raw_before, raw_after = ["^", *words][at - 2], [*words, "$"][at - 1]
        yield [
            *("bias", f"word {word}", f"new {is_new}", f"pair {raw_before} {word}", f"next pair {word} {raw_after}"),
            *(f"-1 {before}", f"+1 {after}", f"-2 {far}", f"+2 {beyond}"),
            *(f"-2-1 {far} {before}", f"+1+2 {after} {beyond}", f"around {before} {after}"),
            *(f"left {left[-1]} {is_new}", f"right {right[0]} {is_new}", f"between {left[-1]} {right[0]} {is_new}"),
            *(f"lefts {left[-2]} {left[-1]} {is_new}", f"rights {right[0]} {right[1]} {is_new}"),
            *(f"with {other}" for other in {*left, *right} if is_new),
        ]


def intent_features(text: str, *, has_keyword: bool) -> list[str]:
    words = [unaccent(token.word) for token in tokens(text) if token.word[0].isalnum()]
    pieces = (
        f"#{f'<{word}>'[at : at + 4]}" for word in words if not CHINESE.match(word) for at in range(len(word) - 1)
    )
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    return ["bias", f"keyword {has_keyword}", f"length {min(len(words), 5)}", *words, *pairs, *pieces]


def buckets(features: Iterable[str]) -> list[int]:
    return sorted({zlib.crc32(feature.encode()) % BUCKETS for feature in features})


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(scores - scores.max())
    return np.asarray(raised / raised.sum())


@cache
def _weights() -> dict[str, Any]:
    with np.load(WEIGHTS) as stored:
        numbers = {name: stored[name].astype(np.float32) for name in ("tags", "spelling", "meaning")}
        return numbers | {"intents": stored["intents"], "vocabulary": frozenset(stored["vocabulary"].tolist())}
