"""Reads how much of a topping or an ingredient is wanted: with, no, extra or light."""

from collections.abc import Sequence

from agents.orders.menu import Amount
from agents.orders.understanding.mentions import Wish
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.tokens import AMOUNTS, Token, at, has, is_han


def wish_at(clause: Clause, index: int, text: str) -> Wish:
    """An amount stands before its wish, and a "no" also before a list: "hold the ham and onions"."""
    tokens, name = clause.tokens, clause.tokens[index]
    said = text[name.start : name.end]
    start = index - at(tokens, index - 1).is_a("article")
    while start and index - start < 4 and not tokens[start - 1].is_a("wish", "dish", "number", "with", "and", "or"):
        start -= 1
    start -= 2 * (at(tokens, start - 1).is_a("with") and at(tokens, start - 2).is_a("no"))  # "don't add"
    cues = [each for each in tokens[start:index] if each.is_a(*AMOUNTS)]
    if cues:
        cue = next((each for each in cues if each.is_a("no")), cues[-1])
        return Wish(name, _amount(cue), text[cue.start : name.end])

    linked = tokens[start:index]
    previous = start - 1 - at(tokens, start - 1).is_a("and", "or")
    in_list = at(tokens, start - 1).is_a("and", "or") or has(_run_of_wishes(tokens, index), "or")
    if in_list and at(tokens, previous).is_a("wish") and all(each.is_a("link") for each in linked):
        earlier = wish_at(clause, previous, text)
        if earlier.amount == "no":
            return Wish(name, "no", earlier.words.removesuffix(text[earlier.name.start : earlier.name.end]) + said)

    run = _run_of_wishes(tokens, index)
    rest = tokens[index + len(run) :]  # Vietnamese and Chinese may put it after
    cue_after = next((each for each in rest[:4] if each.is_a(*AMOUNTS)), None)
    # A Vietnamese question ends in the word for "no": "… không?"
    is_question = (
        cue_after and cue_after.is_a("no") and not (is_han(name.text) or any(each.role == "drop" for each in run))
    )
    if cue_after and not (has(rest, "wish", "dish") or text.isascii() or is_question):
        return Wish(name, _amount(cue_after), text[name.start : cue_after.end])
    if name.role == "drop" and not has(tokens, "dish", "number", *AMOUNTS):  # "leave the chillies off"
        return Wish(name, "no", clause.quote(text))
    return Wish(name, "with", said)


def _amount(cue: Token) -> Amount:
    return "no" if cue.is_a("no") else "extra" if cue.is_a("extra") else "light"


def _run_of_wishes(tokens: Sequence[Token], index: int) -> Sequence[Token]:
    end = index
    while at(tokens, end).is_a("wish", "and", "or"):
        end += 1
    return tokens[index:end]
