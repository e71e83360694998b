"""What the words around a dish do with it."""

from collections.abc import Sequence

from agents.orders.grammar.mentions import Mention, Verb
from agents.orders.grammar.words import Clause, Token, at, has, is_count, is_unknown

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
_DROPPING = ("remove", "cancel", "drop_after")


def has_verb(tokens: Sequence[Token]) -> bool:
    return has(tokens, *_VERBS)


def give_verbs(foods: list[Mention], clause: Clause, verb: Verb) -> Verb:
    """Set each mention's verb. `verb` runs on from the clause before, and the one returned runs on to the next."""
    for mention in foods:
        verb = opening_verb([*mention.before, *clause[mention.start : mention.end]]) or _shared(verb, mention)
        if verb in ("", "want", "swap"):
            closing = _closing_verb(foods[-1])
            verb = verb if closing == "ask" and verb and mention.count else closing or verb
        compares = has(clause, "instead_of") and has(clause[:1], "question")  # "is the red hotter than the green?"
        mention.verb = "ask" if compares else verb
    runs_on = verb == "add" or (verb in ("ask", "remove") and not has(clause, "number"))
    lists_on = verb == "aside" and bool(foods) and not (foods[-1].after or has(clause, "number", "and", "or"))
    return verb if (runs_on or lists_on) and not has(clause, "question_mark") else ""


def opening_verb(words: Sequence[Token]) -> Verb:
    """The verb among the words that lead up to a dish."""
    verb: Verb = ""
    for position, word in enumerate(words):
        said: Verb = next((meaning for kind, meaning in _VERBS.items() if word.is_a(kind)), "")
        following = at(words, position + 1)
        if word.is_a("no") and (is_count(following) or following.is_a("change", "only", "correction", "no", "speaker")):
            continue  # "no 2 burgers" and "no wait, fries" lack only a comma
        if verb == "not" and said == "remove":  # "don't drop the fries"
            verb = "want"
        elif (verb == "not" and is_unknown(word)) or (verb == "aside" and word.is_a("fact", "today")):
            verb = ""
        elif said and said not in _OUTLASTS.get(verb, ()):
            verb = said
    return verb


def _shared(verb: Verb, mention: Mention) -> Verb:
    """Without a verb of its own, a dish shares that of the dish before: "drop the fries and the coke"."""
    if verb in ("not", "remove", "aside") and mention.count and not has(mention.before, "and"):
        return "want"
    return "want" if verb == "swap" or (verb == "not" and not has(mention.before, "and", "or")) else verb


def _closing_verb(last: Mention) -> Verb:
    """The verb that follows a clause's last dish: 薯条不要了, "phở bò bao nhiêu", "the pizza was great"."""
    is_there = has(last.clause, "there_is") and has(last.after, "particle") and not last.counted
    if has(last.after, "price", "have") or is_there:
        return "ask"
    if has(last.after, "past", "opinion") and not last.count:
        return "aside"
    idle = ("filler", "polite", "the", "order", "from", "anyway", "also", "question_mark", "correction")
    words = [word for word in last.after if word.is_a(*_DROPPING) or not word.is_a(*idle)]
    return "remove" if has(words, *_DROPPING) and all(word.is_a(*_DROPPING, "stop", "more") for word in words) else ""
