"""Groups words into clauses, quantities ("two dozen"), wishes ("no onions") and instructions ("ring twice")."""

from collections.abc import Iterator, Sequence

from agents.orders.grammar.dishes import DishIndex
from agents.orders.grammar.words import EDIBLE, Clause, Token, at, has, is_content, is_count, joined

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
    if not is_count(token) or following.is_a(*EDIBLE, "measure"):
        return token
    if other := token.kinds - {"number", "few", "article", "pronoun"}:  # "sau" is six and after
        return joined([token], *other)
    stands_in = token.is_a("pronoun") and last.is_a(*EDIBLE, "style", "ordinal", "last", "the", "fact")
    counts = is_content(following) or following.is_a("more", "each", "of")
    return joined([token], "filler") if stands_in and not counts else token  # "the beef one"


def instruction_in(clause: Sequence[Token]) -> slice | None:
    """The part that is meant for the kitchen or the driver, to be kept word for word."""
    cue = next((position for position, token in enumerate(clause) if token.is_a("instruction")), None)
    if cue is None or has(clause, "price", "have", "elsewhere"):
        return None
    start = max((n + 1 for n in range(cue) if clause[n].is_a("fact", "dish", "and", "but", "also", "yes")), default=0)
    end = cue + 1
    while end < len(clause) and not clause[end].is_a("fact"):
        if is_count(clause[end]) and has(clause[end + 1 : end + 3], "dish"):
            break
        end += 1
    while end > cue + 1 and clause[end - 1].is_a("and", "want", "into", "polite"):
        end -= 1
    return slice(start, end)


def with_wishes(tokens: Sequence[Token], index: DishIndex, ordered: set[str]) -> list[Token]:
    """Make one token of each wish. "No salami" is a wish after another dish, unless salami has been ordered."""
    found: list[Token] = []
    position = 0
    while position < len(tokens):
        lead, last = tokens[position], at(found, len(found) - 1)
        start = position + 1
        while lead.is_a("lead", "more") and at(tokens, start).is_a("lead", "more", "any"):
            start += 1
        end = start
        while is_content(at(tokens, end)) and (end == start or not tokens[end].is_a("dish")):
            end += 1
        words = tokens[start:end]
        if not (words and lead.is_a("lead", "more", "with")) or (is_count(last) and lead.is_a("more")):
            found.append(lead)
            end = position + 1
        elif lead.is_a("with") and last.is_a("dish") and not words[0].is_a("dish") and index.having([last, *words]):
            found += words  # "pho with beef" names a dish
        elif _is_wish(lead, words, last, at(tokens, end), ordered):
            while at(tokens, end).is_a("and", "or") and at(tokens, end + 1).is_a("topping"):
                end += 2
            counted = [found.pop()] if is_count(last) and not at(tokens, end).is_a(*EDIBLE) else []  # "one without…"
            found.append(joined([*counted, *tokens[position:end]], "wish"))
        else:
            found += tokens[position:start]
            end = start
        position = end
    return found


def _is_wish(lead: Token, words: Sequence[Token], last: Token, following: Token, ordered: set[str]) -> bool:
    after_dish = last.is_a("dish", "part", "wish", "style", "with")
    if words[0].is_a("dish"):
        return lead.is_a("lead") and after_dish and not ordered & set(words[0].skus)
    if words[0].is_a("style") and following.is_a("dish"):
        return lead.is_a("lead")  # "add large fries" adds a dish
    if has(words, "topping", "style"):
        return True
    if lead.is_a("lead"):
        return after_dish or (words[0].is_a(*EDIBLE) and not following.is_a("dish") and not lead.is_a("remove"))
    return lead.is_a("with") and after_dish and not has(words, *EDIBLE)
