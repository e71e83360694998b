"""Groups words into clauses and quantities ("two dozen")."""

from collections.abc import Iterator, Sequence

from agents.orders.grammar.words import EDIBLE, Clause, Token, at, is_content, is_count, joined

_MULTIPLES = (12, 100, 1000, 10_000, 1_000_000)


def clauses(tokens: Sequence[Token]) -> Iterator[Clause]:
    clause: Clause = []
    for token in tokens:
        if clause and (token.is_a("pause", "but") or clause[-1].is_a("question_mark")):
            yield clause
            clause = []
        if not token.is_a("pause"):
            clause.append(token)
    if clause:
        yield clause


def with_quantities(tokens: Sequence[Token]) -> list[Token]:
    """Make one token of each quantity, and set aside the numbers that count no dishes."""
    found: list[Token] = []
    for position, token in enumerate(tokens):
        last, before = at(found, len(found) - 1), at(found, len(found) - 2)
        token = _one_sense(token, last, at(tokens, position + 1))
        if token.is_a("people") and last.is_a("measure") and is_count(before):
            found[-2:] = [joined([before, last, token], "people", number=before.number)]
        elif token.is_a("people") and is_count(last) and not last.is_a("article"):
            found[-1] = joined([last, token], "people", number=last.number)
        elif not is_count(token):
            found.append(token)
        elif is_count(last) and token.number in _MULTIPLES and not token.text.isdigit():
            found[-1] = joined([last, token], "number", number=(last.number or 1) * token.number)
        elif last.is_a("article"):
            found[-1] = token
        elif is_count(last) and not (token.is_a("article") and last.is_a("number")):  # 两三, "half a"
            found[-1] = joined([last, token], "few")
        elif (last.is_a("or") or last.text == "-") and is_count(before):
            found[-2:] = [joined([before, last, token], "few")]
        elif last.text == "-" and last.end == token.start and (before.end < last.start or not before.text):
            found[-1] = joined([last, token], "few")  # minus two
        else:
            found.append(token)
    return found


def _one_sense(token: Token, last: Token, following: Token) -> Token:
    """Settle by its neighbours a word that has two senses."""
    if token.is_a("remove") and token.is_a("food"):  # unaccented, "bo" is bỏ (drop) and bò (beef)
        verb = last.is_a("dish") or following.is_a(*EDIBLE, "topping") or (is_count(following) and not is_count(last))
        return joined([token], *({"remove", "lead"} if verb else token.kinds & {*EDIBLE}))
    if token.is_a("stop") and last.is_a("not") and not last.is_a("no"):  # "I can't stop eating"
        return joined([token], "filler")
    if not is_count(token) or following.is_a(*EDIBLE, "measure"):
        return token
    if other := token.kinds - {"number", "few", "article", "pronoun"}:  # "sau" is six and after
        return joined([token], *other)
    stands_in = token.is_a("pronoun") and last.is_a(*EDIBLE, "style", "praise", "ordinal", "last", "the", "fact")
    counts = is_content(following) or following.is_a("more", "each", "of")
    return joined([token], "filler") if stands_in and not counts else token  # "the beef one"
