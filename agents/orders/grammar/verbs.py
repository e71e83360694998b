"""What the words around a dish do with it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.words import EDIBLE, Token, at, has, is_count, is_unknown

# "aside" is mere talk of a dish, and "not" turns one down, as in "chicken, not beef".
Verb = Literal["", "want", "add", "only", "swap", "remove", "not", "ask", "aside"]
_VERBS: dict[str, Verb] = {  # of a word's kinds, the first here decides
    "past": "aside",
    "price": "ask",
    "have": "ask",
    "instead_of": "not",
    "remove": "remove",
    "cancel": "remove",
    "fewer": "remove",
    "not": "not",
    "more": "add",
    "also": "add",
    "only": "only",
    "change": "swap",
    "want": "want",
}
# A verb holds against these later ones: "I don't want", "last time I added", "how much is another".
_OUTLASTS: dict[Verb, tuple[Verb, ...]] = {
    "aside": ("want", "add", "only", "swap", "remove", "not"),
    "not": ("want", "add", "only"),
    "ask": ("add", "only"),
    "add": ("want",),
    "only": ("want",),
    "swap": ("want",),
    "remove": ("want",),
}


def has_verb(tokens: Sequence[Token]) -> bool:
    return has(tokens, *_VERBS)


def opening_verb(words: Sequence[Token]) -> Verb:
    """The verb among the words that lead up to a dish."""
    verb: Verb = ""
    for position, word in enumerate(words):
        said: Verb = next((meaning for kind, meaning in _VERBS.items() if word.is_a(kind)), "")
        if word.is_a("no") and (is_count(at(words, position + 1)) or at(words, position + 1).is_a("change", "only")):
            continue  # "no 2 burgers" and "no make it fries" lack only a comma
        if verb == "not" and said == "remove":  # "don't drop the fries"
            verb = "want"
        elif (verb == "not" and is_unknown(word)) or (verb == "aside" and word.is_a("fact")):  # "…, but today"
            verb = ""
        elif said and said not in _OUTLASTS.get(verb, ()):
            verb = said
    return verb


def closing_verb(clause: Sequence[Token], end: int, *, counted: bool) -> Verb:
    """The verb that follows the clause's last dish: 薯条不要了, "phở bò bao nhiêu", "the pizza was great"."""
    after = clause[end:]
    if has(after, "price", "have") or (has(clause, "there_is") and has(after, "particle")):
        return "ask"
    if has(after, "past", "opinion") and not counted:
        return "aside"
    words = [
        word
        for word in after
        if not word.is_a("filler", "polite", "the", "order", "from", "anyway") and word.text != "?"
    ]
    dropping = ("remove", "cancel", "drop_after")
    return "remove" if has(words, *dropping) and all(word.is_a(*dropping, "stop", "more") for word in words) else ""


def is_meant(mention: Mention, verb: Verb, before: Sequence[Token], after: Sequence[Token], *, chatty: bool) -> bool:
    """Whether a dish without a number is being ordered. Chatter names dishes too."""
    since_verb = takewhile(lambda token: not has_verb([token]), reversed(before))
    wanted = bool(verb) and not any(map(is_unknown, since_verb))
    if any(map(is_unknown, mention.words)) and not mention.count:
        # "Add sushi" and "yummy pizza to …" are orders, but "pizza night" is not.
        return (wanted and (mention.whole or not mention.item.skus)) or (mention.whole and has(after[:1], "fact"))
    placed = (mention.count or has(after[:1], "fact") or has(before, "and")) and not has(before, "not")
    return wanted or not chatty or bool(mention.named and placed)


def clears_all(clause: Sequence[Token]) -> bool:
    """As in "scrap all that", said before ordering something else."""
    particular = has(clause, *EDIBLE, "topping", "style", "not")
    return has(clause, "all") and has(clause, "remove", "stop") and not (particular or any(map(is_unknown, clause)))
