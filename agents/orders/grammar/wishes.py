"""Wishes about a dish ("no onions"), and instructions for the kitchen or the driver ("ring twice")."""

from collections.abc import Sequence

from agents.orders.grammar.dishes import DishIndex
from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_memory, is_told
from agents.orders.grammar.words import EDIBLE, Clause, Token, at, has, is_content, is_count, joined, quote, unknown
from agents.orders.state import Item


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
        elif not (words[0].is_a("dish") and has(found, "not")) and _is_wish(
            lead, words, last, at(tokens, end), ordered
        ):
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


def take_wishes(clause: Clause, styles: list[Mention], ordered: list[Mention], reading: Reading) -> None:
    """A wish goes to the dish before it, or else the one after it, or else whichever the draft has."""
    spans = [(position, position + 1) for position, token in enumerate(clause) if token.is_a("wish")]
    asked_for = ordered or not unknown(clause) or is_told(clause, "want", "change", "request", "more")
    if asked_for and not has(clause, "question", "past", "opinion"):
        for style in styles:
            lead = at(clause, style.start - 1)
            if not lead.is_a("people", "excess", "speaker"):  # "trời lạnh" is the weather
                nots = [n for n in range(max(style.start - 3, 0), style.start) if clause[n].is_a("not")]
                spans.append((min(nots, default=style.start), style.end))  # "can't do spicy" keeps its "can't"
    for start, end in sorted(spans) if ordered or not is_memory(clause) else ():
        wish = quote(reading.heard.text, clause[start:end])
        preceding = [mention.item for mention in ordered if mention.start < start]
        earlier = [item for item in reading.items if item.action != "remove"]
        if nearest := preceding[-1:] or [mention.item for mention in ordered] or earlier[-1:]:
            nearest[0].note = ", ".join(filter(None, (nearest[0].note, wish)))
        else:
            reading.items.append(Item(note=wish))
