"""Finds texts that are nearly the same, without comparing every pair."""

import heapq
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from agents.seo.text import split_words

NEARLY = 0.9
SKETCH = 32  # the smallest hashes of a text's shingles: a random sample, and the same one in every text
_MOST_LEADS = 4


def near_duplicates(texts: Sequence[object]) -> dict[int, tuple[int, float]]:
    """For each text that has one: the index of a near duplicate, and how much the two overlap."""
    sketches = list(map(_sketch, texts))
    spread = Counter(shingle for sketch in sketches for shingle in sketch)
    holders = defaultdict(list)
    for number, sketch in enumerate(sketches):
        for shingle in sketch:
            if spread[shingle] > 1:
                holders[shingle].append(number)

    found: dict[int, tuple[int, float]] = {}
    for number, sketch in enumerate(sketches):
        if number in found:
            continue
        # Boilerplate is on every page, so the rarest shared shingles lead to the likeliest twins.
        own = set(sketch)
        rarest = heapq.nsmallest(
            _MOST_LEADS, (shingle for shingle in own if spread[shingle] > 1), key=spread.__getitem__
        )
        candidates = {other for shingle in rarest for other in holders[shingle][:_MOST_LEADS]} - {number}
        for shared, other in heapq.nlargest(2, ((len(own.intersection(sketches[n])), n) for n in candidates)):
            if shared >= 0.7 * len(own) and (share := overlap(texts[number], texts[other])) >= NEARLY:
                found[number] = other, share
                found.setdefault(other, (number, share))
                break
    return dict(sorted(found.items()))


def _sketch(text: object) -> Sequence[int]:
    tokens = split_words(str(text))
    # Hashes are spread evenly, so the smallest lie under a bound that drops most of a long text before it is sorted.
    bound = -sys.maxsize + 2 * sys.maxsize * 3 * SKETCH // max(len(tokens), 1)
    smallest = set(filter(bound.__gt__, _shingles(tokens)))
    return array("q", sorted(smallest if len(smallest) >= SKETCH else set(_shingles(tokens)))[:SKETCH])


def _shingles(tokens: list[str]) -> Iterator[int]:
    """The hash of each run of three words, or of three Chinese characters."""
    return map(hash, zip(tokens, tokens[1:], tokens[2:], strict=False))


def overlap(one: object, other: object) -> float:
    first, second = (set(_shingles(split_words(str(text)))) for text in (one, other))
    return len(first & second) / max(len(first), len(second)) if first or second else 1.0
