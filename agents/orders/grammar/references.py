"""Edits that point to a dish without naming it: "I'll try it", "double everything", "lose the drinks"."""

from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.verbs import opening_verb
from agents.orders.grammar.words import Clause, Token, at, has, is_content, is_count, joined, unknown
from agents.orders.heard import Heard
from agents.orders.state import Item


def with_drinks(tokens: list[Token], heard: Heard) -> list[Token]:
    """Where something is taken off or changed, "the drink" is a name for the one in the order."""
    if not (has(tokens, "any_drink") and has(tokens, "remove", "cancel", "drop_after", "change")):
        return tokens
    drinks = [sku for sku in sorted(heard.ordered) if heard.menu.index.is_drink(sku)]
    named = any(set(token.skus) & set(drinks) for token in tokens) and not has(tokens, "change")
    if named or not drinks:
        return tokens
    return [joined([token], "dish", skus=drinks) if token.is_a("any_drink") else token for token in tokens]


def resolve(clause: Clause, rest: Clause, foods: list[Mention], reading: Reading) -> None:
    """`rest` is what is left of a clause once its `foods` are taken."""
    if has(rest, "double"):
        _double(clause, foods, reading)
    elif not foods and not any(is_count(word) and not word.is_a("article") for word in clause):
        _refer_back(clause, reading)
    focus = reading.heard.in_focus()
    if focus and _asks_for_it(clause) and not any(item.skus == focus.skus for item in reading.items):
        reading.items.insert(0, focus)


def _asks_for_it(clause: Clause) -> bool:
    """As in "I'll have that", and unlike "I'll have that pizza"."""
    for place, word in enumerate(clause):
        following = at(clause, place + 1)
        if word.is_a("it") and at(clause, place - 1).is_a("want", "more"):
            return not (is_content(following) or is_count(following))
    return False


def _double(clause: Clause, foods: list[Mention], reading: Reading) -> None:
    lines, named = reading.heard.lines, {sku for mention in foods for sku in mention.item.skus}
    if foods:
        lines = [line for line in lines if named & set(line["skus"])]
    is_clear = foods or len(lines) == 1 or has(clause, "all", "order")
    if lines and is_clear and not (has(clause, "not", "number", "wish", "same") or unknown(clause)):
        for mention in foods:
            reading.drop(mention.item)
        reading.items += [Item(said=line["said"], skus=line["skus"], quantity=line["quantity"] * 2) for line in lines]


def _is_open(last: Mention) -> bool:
    """Whether a dish can still be taken off. In "keep the coke, drop the rest" it cannot."""
    return last.item.action == "set" and (last.is_bare or has(last.clause, "question_mark"))


def _refer_back(clause: Clause, reading: Reading) -> None:
    """A verb may be for the dish that was just talked of: "…so I'd love to try it", "…so leave them out"."""
    if has(clause, "fact", "wish", "order", "all"):
        return
    verb, heard = opening_verb(clause), reading.heard
    last = next((mention for mention in reading.meant if mention.item is reading.last), None)
    subject = reading.passing[-1] if reading.passing and reading.passing[-1].fits else None
    if verb == "remove" and not unknown(clause):
        if subject and heard.has_ordered(subject.item):
            item = reading.take_up(subject)
            item.action, item.quantity = "remove", None
        elif last and last.item.quantity is None and heard.has_ordered(last.item) and _is_open(last):
            last.item.action = "remove"
    elif subject and not heard.has_ordered(subject.item) and has(clause, "it"):
        if verb == "swap" or (verb == "want" and has(clause, "instead")):
            reading.take_up(subject).action = "swap"
        elif verb == "add" or (verb == "want" and not heard.lines):
            reading.take_up(subject)
