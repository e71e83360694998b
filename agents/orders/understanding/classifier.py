"""Two kinds of linear model, learnt from the examples: each clause's intent, and each fact's role in it.

Both see the words around, with dishes, numbers and times blanked out, and the clause's vector from the encoder.
Until the encoder has downloaded, a second set of weights makes do with the words.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.core.encoder import Vectors, encode
from agents.core.encoder_files import download
from agents.core.locales import DATA, grammar
from agents.core.text import unaccent
from agents.orders.understanding.scanner import FACTS, Clause
from agents.orders.understanding.tokens import Token, is_han

WEIGHTS = DATA / "order_examples" / "weights.npz"
# Which model gives the role of each kind of token.
ROLE_MODELS = {"dish": "name", "wish": "name", "number": "number", "time": "time"}
Features = dict[str, float]


class LinearModel(NamedTuple):
    labels: list[str]
    rows: dict[str, int]  # each feature's row in `weights`; the rows for the encoder's vector come after them
    weights: NDArray[np.float32]

    def chances(self, features: Features, vector: Vectors | None) -> dict[str, float]:
        known = [name for name in features if name in self.rows]
        scores = np.array([features[name] for name in known]) @ self.weights[[self.rows[name] for name in known]]
        if vector is not None:
            scores += vector @ self.weights[len(self.rows) :]
        chances = np.exp(scores - scores.max())
        return dict(zip(self.labels, (chances / chances.sum()).tolist(), strict=True))


def has_encoder() -> bool:
    return download.folder is not None


def classify(clauses: list[Clause], language: str) -> None:
    """Fills in the chance of each intent for each clause, and the role of each dish, wish, number and time."""
    variant = "encoder" if has_encoder() else "words"
    for place, clause in enumerate(clauses):
        vector = vector_of(encoder_text(clause, language)) if variant == "encoder" else None
        clause.chances = _model(variant, "intent").chances(clause_features(clause), vector)
        for index, token in enumerate(clause.tokens):
            if model_name := model_for(token):
                token.chances = _model(variant, model_name).chances(token_features(clauses, place, index), vector)
                token.role = max(token.chances, key=token.chances.__getitem__)
                token.certainty = token.chances[token.role]


def model_for(token: Token) -> str:
    return next((model_name for kind, model_name in ROLE_MODELS.items() if token.is_a(kind)), "")


def encoder_text(clause: Clause, language: str) -> str:
    """What the encoder reads: the clause with a stock word for each fact, so that it is the same on any menu."""
    stock = grammar("orders", language)["stock"]
    words = [stock.get(_symbol(token), token.text) for token in clause.tokens]
    return ("" if any(map(is_han, words)) else " ").join(words) + "?" * clause.is_question


def clause_features(clause: Clause) -> Features:
    symbols = ["^", *map(_symbol, clause.tokens), "$"]
    grams = list(_with_unaccented([*symbols[1:-1], *map(" ".join, pairwise(symbols))]))
    unknown = sum(not token.kinds for token in clause.tokens) / len(clause.tokens)
    features = dict.fromkeys(grams, 2 / len(grams) ** 0.5)
    return features | {
        "bias": 1,
        "unknown": unknown,
        "?": 0.5 * clause.is_question,
        f"length {min(len(symbols), 9)}": 0.3,
    }


def token_features(clauses: Sequence[Clause], place: int, index: int) -> Features:
    """The words around one token. "^" stands for the start of the message, "$" for its end, and "," for a pause."""
    tokens = clauses[place].tokens
    token, start = tokens[index], index
    while token.is_a("dish") and start and tokens[start - 1].is_a("number", "wish", "measure", "link"):
        start -= 1  # "add" is the word before "2 large pizzas"
    left, right = tokens[:start][::-1], tokens[index + 1 :]
    earlier = clauses[place - 1].tokens[::-1] if place else []
    later = clauses[place + 1].tokens if place + 1 < len(clauses) else []
    before = [*map(_symbol, left), "," if earlier else "^", *map(_symbol, earlier), "^", "^"]
    ending = "?" if clauses[place].is_question else "," if later else "$"
    after = [*map(_symbol, right), ending, *map(_symbol, later), "$"]
    own = " ".join(map(_symbol, tokens[start : index + 1]))
    near = [
        f"is {_symbol(token)}",
        f"as {own}",
        f"-1 {before[0]}",
        f"-2 {before[1]} {before[0]}",
        f"-3 {before[2]} {before[1]} {before[0]}",
        f"+1 {after[0]}",
        f"+2 {after[0]} {after[1]}",
        f"between {before[0]} {after[0]}",
        f"{_symbol(token)} after {before[0]}",
        f"{_symbol(token)} before {after[0]}",
        *(f"kind {kind}" for kind in token.kinds & {"measure", "people", "article"}),
        *(["said " + token.text] if token.is_a("number") and not token.text[0].isdigit() else []),
        *(["then unknown"] if right and not right[0].kinds else []),
    ]
    features = dict.fromkeys(_with_unaccented(near), 0.6) | {"bias": 1}
    sides = {"left": left, "right": right, "earlier": earlier, "later": later}
    for side, around in sides.items():
        words = list(_words_on_side(around, token, side))
        features |= dict.fromkeys(
            _with_unaccented(words), (0.9 if side in ("left", "right") else 0.4) / max(len(words), 2) ** 0.5
        )
    return features


def _words_on_side(tokens: Sequence[Token], token: Token, side: str) -> Iterator[str]:
    """The words on one side. Those beyond another fact of the same kind are more likely about that one."""
    for other in tokens[:12]:
        yield f"{side} {_symbol(other)}"
        if model_for(other) == model_for(token) and not side.endswith("beyond"):
            side += " beyond"


def _symbol(token: Token) -> str:
    """What a model sees of a token: a placeholder such as DISH for a fact, and otherwise the word."""
    if token.time:
        is_short = token.time.vague or (token.time.asap and len(token.text) < 4)  # "now" and "later" are often talk
        return token.text if is_short else "TIME" if token.time.has_clock else "DAY" if token.time.day else "PART"
    if token.is_a("number") and (token.is_a("article") or token.text == "一"):
        return token.text
    return next((kind.upper() for kind in FACTS if token.is_a(kind)), token.text)


def _with_unaccented(features: Sequence[str]) -> Iterator[str]:
    """Each as typed and without its accents: bỏ is not bò, but either may be typed "bo"."""
    for feature in features:
        yield from {feature, unaccent(feature)}


@lru_cache(maxsize=4096)
def vector_of(text: str) -> Vectors:
    vector: Vectors = encode([text])[0]
    return vector


@cache
def _model(variant: str, name: str) -> LinearModel:
    with np.load(WEIGHTS) as stored:
        features = str(stored[f"{name}.features"]).split("\n")
        weights = stored[f"{name}.{variant}"].astype(np.float32)
        return LinearModel(
            stored[f"{name}.labels"].tolist(), {feature: row for row, feature in enumerate(features)}, weights
        )
