"""Links a message's mentions across its clauses: "two teas, one with ice", "two pizzas, no, three"."""

from collections.abc import Sequence
from dataclasses import replace

from agents.orders.understanding.mentions import Mention
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.tokens import has


def linked(mentions: list[Mention], clauses: Sequence[Clause]) -> list[Mention]:
    """Joins a mention to an earlier one where it repeats it, corrects it, counts it or is a part of it."""
    tied: list[Mention] = []
    for mention in mentions:
        named = [each for each in tied if each.dish and (each.role != "drop" or mention.role in ("want", "instead"))]
        whole = next(
            (each for each in reversed(named) if each.is_ordered or (each.dish and each.dish.is_a("on_menu"))), None
        )
        same = next((each for each in named if _is_same(mention, each) and each.role != "drop"), None)
        is_echo = not mention.count or (
            mention.count.is_a("article")
            and not has([mention.dish or mention.count], "whole_dish")
            and not mention.wishes
        )
        if same and same.is_ordered and is_echo and mention.is_ordered:
            same.wishes += mention.wishes  # "two pizzas, and no olives on the pizzas"
        elif same and mention.count and not _is_part(mention, same) and _overrides(mention, same, clauses):
            tied[tied.index(same)] = mention  # "I love pizza, so two pizzas"; "two pizzas, no, three pizzas"
        elif whole and whole.dish and mention.count and _is_part(mention, whole):
            whole.parts.append(mention)
        elif (
            whole
            and whole.dish
            and mention.count
            and not mention.dish
            and _is_its_count(mention, whole, named, clauses)
        ):
            role = whole.dish.role if whole.is_ordered and not whole.count else mention.count.role
            mention.dish = replace(whole.dish, role="want" if role == "part" else role, certainty=1.0)
            if not whole.count or not (mention.wishes or role == "more"):
                mention.wishes, mention.other_foods = whole.wishes + mention.wishes, whole.other_foods
                tied.remove(whole)
            tied.append(mention)
        else:
            tied.append(mention)
    return tied


def with_opening_wishes(mentions: list[Mention]) -> list[Mention]:
    """Wishes that come before any dish are for the first one, or for all if they say so."""
    dishes = [mention for mention in mentions if mention.dish and mention.is_ordered and mention.count]
    if not dishes or mentions[0].dish or mentions[0].count:
        return mentions
    for mention in dishes if has(mentions[0].clause.tokens, "all") else dishes[:1]:
        mention.wishes = mentions[0].wishes + mention.wishes
    return mentions[1:]


def _is_its_count(mention: Mention, whole: Mention, named: Sequence[Mention], clauses: Sequence[Clause]) -> bool:
    """Whether a number counts an earlier dish. Not if it may be another dish's, or an hour."""
    if whole.count:
        is_alone = len(mention.clause.tokens) == 1 and not has(mention.clause.tokens, "measure")
        return not is_alone or _overrides(mention, whole, clauses)
    rivals = [each for each in named if each.clause is whole.clause and not each.count and each.role == whole.role]
    return not (whole.role == "drop" and mention.wishes) and (len(rivals) == 1 or bool(mention.wishes))


def _overrides(mention: Mention, earlier: Mention, clauses: Sequence[Clause]) -> bool:
    """Whether a dish's second count replaces its first, rather than adding to it."""
    if mention.role == "more" or earlier.parts or mention.wishes or (earlier.wishes and earlier.is_ordered):
        return False
    between = clauses[clauses.index(earlier.clause) + 1 : clauses.index(mention.clause)]
    is_corrected = any(clause.intent in ("no", "filler", "wait") for clause in between) or mention.role == "instead"
    is_corrected |= has(
        [token for token in mention.clause.tokens if token.end <= mention.count.start] if mention.count else [], "only"
    )
    return is_corrected or not (earlier.count and earlier.is_ordered and earlier.count.role != "passing")


def _is_same(mention: Mention, other: Mention) -> bool:
    return bool(mention.dish and other.dish and set(mention.dish.dishes) & set(other.dish.dishes))


def _is_part(mention: Mention, whole: Mention) -> bool:
    assert mention.count and whole.dish
    if whole.quantity < max(2, sum(part.quantity for part in [*whole.parts, mention])) or not whole.is_ordered:
        return False
    if mention.dish:  # "two coffees, one black and one latte"
        return set(mention.dish.dishes) < set(whole.dish.dishes) and bool(mention.dish.dishes)
    before = [token for token in mention.clause.tokens if token.end <= mention.count.start]
    is_another = not whole.parts and has(before[-1:], "and")
    return bool(mention.wishes or whole.parts) and not is_another
