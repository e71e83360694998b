"""Turns what a message says of dishes into commands that add, remove or swap them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.orders.commands import Add, Clarify, Command, Remove, SetOptions, Swap
from agents.orders.understanding.examples import HARMLESS
from agents.orders.understanding.line_edits import line_commands
from agents.orders.understanding.mentions import Mention
from agents.orders.understanding.resolver import Resolver
from agents.orders.understanding.roles import QUESTIONS
from agents.orders.understanding.scanner import FACTS, Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, has

SURE = 0.6  # the chance that a dish's role needs; below it, the customer is asked
_PIECES = re.compile(r"\(\s*(\d+)\s*\D+\)")


def dish_commands(mentions: Sequence[Mention], clauses: Sequence[Clause], situation: Situation) -> Iterator[Command]:
    resolver = Resolver(mentions, clauses, situation)
    _mark_dropped_dish(clauses, resolver)
    old, new = _swapped(resolver)
    for mention in mentions:
        if old and mention is new:
            yield from _swap(mention, resolver.ordered(old)[0], old.quantity, resolver)
        elif not mention.dish:
            yield from _without_dish(mention, resolver)
        elif mention.role == "passing":
            yield from _in_passing(mention, mention.dish, resolver)
        elif mention.role == "drop" and not (old and resolver.ordered(mention) == resolver.ordered(old)):
            yield from _drop(mention, mention.dish, resolver)
        elif mention.is_ordered:
            yield from _want(mention, mention.dish, resolver)


def _mark_dropped_dish(clauses: Sequence[Clause], resolver: Resolver) -> None:
    """In "the coke is too sweet, take it off", the coke is dropped, though its own clause does not say so."""
    spoken_of = [each for each in resolver.mentions if not each.says_what_is_wanted and resolver.ordered(each)]
    if len(spoken_of) != 1 or spoken_of[0].role == "only" or not (dish := spoken_of[0].dish):
        return
    later = clauses[clauses.index(spoken_of[0].clause) + 1 :]
    is_replaced = any(each.role == "instead" and not resolver.ordered(each) for each in resolver.mentions)
    if is_replaced or any(clause.chance("remove", "discard") > SURE for clause in later):
        dish.role, dish.certainty = "drop", 1.0


def _swapped(resolver: Resolver) -> tuple[Mention, Mention] | tuple[None, None]:
    """The dish that a message drops, and the new one that replaces it and takes its quantity."""
    old = [each for each in resolver.mentions if each.role == "drop" and resolver.ordered(each)]
    new = [each for each in resolver.mentions if each.dish and each.is_ordered and not resolver.ordered(each)]
    new = [each for each in new if each.role == "instead" or (each.role != "more" and resolver.dishes(each))]
    return (old[-1], new[0]) if old and new and (new[0].role == "instead" or not new[0].count) else (None, None)


def _in_passing(mention: Mention, dish: Token, resolver: Resolver) -> Iterator[Command]:
    """A dish that is only spoken of is asked about, or else named as left out."""
    if resolver.ordered(mention) and dish.chances.get("drop", 0) > 0.25:
        yield resolver.unclear(mention)
    if not dish.is_a("on_menu") or resolver.ordered(mention):
        return
    is_alone = not (resolver.situation.lines or any(each.dish and each.is_ordered for each in resolver.mentions))
    if is_alone or dish.certainty < SURE + 0.05:
        adds = [Add(dish=sku, quantity=mention.quantity or 1) for sku in resolver.dishes(mention)]
        yield Clarify(about="meant", words=resolver.said(mention), choices=list(adds))
    elif any(each.is_ordered for each in resolver.mentions):
        yield Clarify(about="left_out", words=resolver.said(mention))


def _drop(mention: Mention, dish: Token, resolver: Resolver) -> Iterator[Command]:
    situation, ordered = resolver.situation, resolver.ordered(mention)
    if ordered and dish.certainty > 0.5:
        yield _one_of([Remove(dish=sku, quantity=mention.quantity) for sku in ordered], resolver.said(mention))
    elif not ordered and situation.asked in ("which", "off_menu", "how_many"):  # it settles the question
        yield Remove(dish=next(iter(dish.dishes), resolver.said(mention)))
    elif ordered or (situation.lines and dish.is_a("whole_dish") and len(resolver.mentions) == 1):
        yield resolver.unclear(mention)


def _want(mention: Mention, dish: Token, resolver: Resolver) -> Iterator[Command]:
    situation, role, ordered = resolver.situation, mention.role, resolver.ordered(mention)
    others = [sku for sku in situation.ordered if sku not in ordered]
    named = [sku for sku in dish.dishes if sku in situation.ordered]
    if named and not mention.count and resolver.variant(named[0], mention.wishes):  # "make the latte large"
        yield from line_commands(mention, named[:1], resolver)
    elif ordered and role == "only" and not mention.count and situation.asked != "off_menu":
        yield from (Remove(dish=sku) for sku in others)
    elif ordered and role == "instead" and has(mention.clause.tokens, "all") and mention.quantity in (0, 2):
        yield from (Swap(dish=sku, into=ordered[0]) for sku in others)
    elif not ordered and role in ("instead", "only") and situation.lines:
        yield from _replace(mention, resolver)
    elif ordered and not _is_new_line(mention, ordered[0], situation):
        yield from line_commands(mention, ordered, resolver)
    else:
        for each in _split(mention):
            yield from _add(each, resolver)


def _is_new_line(mention: Mention, sku: str, situation: Situation) -> bool:
    """Whether it is more of a dish, or is counted and has options of its own beside a line that has others."""
    if mention.role == "more" and (mention.count or not mention.wishes):
        return True
    has_options = any(line["options"] for line in situation.lines if line["sku"] == sku)
    is_counted = mention.count is not None and mention.count.role != "part"
    return is_counted and has_options and any(wish.name.options for wish in mention.wishes)


def _without_dish(mention: Mention, resolver: Resolver) -> Iterator[Command]:
    """A count or a wish that names no dish is for the one just asked about, one that it implies, or the order's."""
    situation, count = resolver.situation, mention.count
    asked = [sku for sku in situation.offered_dishes or situation.focus if sku not in situation.ordered]
    if count and (dishes := asked or ([] if situation.lines else _implied(mention, situation))):
        dish = Token(count.start, count.end, "", frozenset({"dish"}), dishes=tuple(dishes), role="more")
        yield from _add(replace(mention, dish=dish), resolver)
    elif mention.wishes or (situation.lines and mention.role != "part"):
        yield from line_commands(mention, [], resolver)
    elif count and not (situation.lines or count.is_a("article")) and any(each.dish for each in resolver.mentions):
        yield resolver.unclear(mention)


def _implied(mention: Mention, situation: Situation) -> list[str]:
    """The one dish that takes all its options: "a large with ham"."""
    named = [wish.name.options for wish in mention.wishes if wish.name.options]
    dishes = [dish for dish in situation.menu.dishes.values() if all(dish.options.keys() & each for each in named)]
    return [dishes[0].sku] if named and len(dishes) == 1 else []


def _split(mention: Mention) -> Iterator[Mention]:
    """ "Three teas, one with ice" is one tea with ice, and two without."""
    rest = mention.quantity - sum(part.quantity for part in mention.parts)
    for part in mention.parts:
        assert part.count
        count, rest = (part.count, rest) if part.quantity else (replace(part.count, number=rest), 0)
        yield replace(mention, count=count, dish=part.dish or mention.dish, wishes=mention.wishes + part.wishes)
    if not mention.parts:
        yield mention
    elif mention.count and rest:
        yield replace(mention, count=replace(mention.count, number=rest))


def _add(mention: Mention, resolver: Resolver) -> Iterator[Command]:
    assert mention.dish
    situation, said, quantity = resolver.situation, resolver.said(mention), resolver.quantity(mention)
    dishes, is_sure = resolver.dishes(mention), mention.count or mention.dish.certainty >= SURE
    adds = [Add(dish=sku, quantity=quantity or 1, **resolver.options(mention.wishes, sku)) for sku in dishes]
    if not adds:
        nearest = [Add(dish=sku, quantity=quantity or 1) for sku in situation.names.nearest(said)]
        yield from [Clarify(about="off_menu", words=said, choices=list(nearest), quantity=quantity)] if is_sure else []
    elif len(adds) > 1:
        is_each = has(mention.clause.tokens, "each")
        yield from adds if is_each else [Clarify(about="which", words=said, choices=list(adds))]
    elif not quantity or _may_count_pieces(mention, dishes[0], situation):
        counts = [adds[0].model_copy(update={"quantity": count}) for count in (1, 2, 3, 4)]
        yield Clarify(about="how_many", words=said, choices=list(counts))
    elif not (is_sure or situation.offered_dishes):
        yield Clarify(about="meant", words=said, choices=list(adds))
    elif _may_replace(mention, resolver):
        yield _add_or_swap(mention, adds[0], resolver)
    else:
        yield adds[0]
        if mention.other_foods:
            yield Clarify(about="nearest", words=said, choices=[Remove(dish=dishes[0], quantity=quantity)])
        yield from resolver.open_options(mention.wishes, dishes[0])


def _may_replace(mention: Mention, resolver: Resolver) -> bool:
    """Whether the only new dish may be a second thought, as the rest of the message does not say otherwise."""
    situation = resolver.situation
    others = [each for each in resolver.mentions if each is not mention]
    if not situation.lines or mention.role != "want" or any(each.role != "passing" for each in others):
        return False
    speaks_of_ordered_dish = any(map(resolver.ordered, others))
    remarks = [clause for clause in resolver.clauses if not has(clause.tokens, *FACTS)]
    has_unplaced_remark = any(each.chance(*HARMLESS, *QUESTIONS, "chat", "note", "as_well") < 0.5 for each in remarks)
    is_doubtful = situation.asked == "summary" and (speaks_of_ordered_dish or has_unplaced_remark)
    return is_doubtful or has(mention.clause.tokens, "actually")


def _may_count_pieces(mention: Mention, sku: str, situation: Situation) -> bool:
    """Of "Wings (6 pcs)", "12 wings" may be two portions or twelve."""
    pieces = _PIECES.search(situation.menu.name(sku, situation.language))
    is_portions = mention.count is not None and mention.count.is_a("measure") and not mention.count.is_a("piece")
    return pieces is not None and mention.quantity >= int(pieces[1]) and not (is_portions or situation.offered_dishes)


def _replace(mention: Mention, resolver: Resolver) -> Iterator[Command]:
    """In "make it a burger", it takes the place of the dish that is most like it, or of the only one."""
    dishes = resolver.dishes(mention, like=resolver.situation.ordered)
    parts = (each.quantity for each in resolver.mentions if each.role == "part")
    if resolver.situation.asked in ("which", "off_menu", "nearest") or not dishes:
        yield from _add(mention, resolver)
    elif old := resolver.most_alike(dishes[0]):
        yield from _swap(mention, old, next(parts, 0), resolver)
    else:
        yield _add_or_swap(mention, Add(dish=dishes[0], quantity=mention.quantity or 1), resolver)


def _add_or_swap(mention: Mention, add: Add, resolver: Resolver) -> Command:
    swaps = [Swap(line=line["id"], into=add.dish, makes=mention.quantity) for line in resolver.situation.lines]
    return Clarify(about="add_or_swap", words=resolver.said(mention), choices=[add, *swaps])


def _swap(mention: Mention, old: str, quantity: int, resolver: Resolver) -> Iterator[Command]:
    if not (dishes := resolver.dishes(mention, like=[old])):
        yield from _add(mention, resolver)
        return
    is_part = mention.count is not None and mention.count.role == "part"
    quantity, makes = (mention.quantity, 0) if is_part else (quantity, mention.quantity)
    yield _one_of([Swap(dish=old, into=sku, quantity=quantity, makes=makes) for sku in dishes], resolver.said(mention))
    if len(dishes) == 1 and (options := resolver.options(mention.wishes, dishes[0])):
        yield SetOptions(dish=dishes[0], **options)


def _one_of(edits: Sequence[Remove | Swap], words: str) -> Command:
    return edits[0] if len(edits) == 1 else Clarify(about="which", words=words, choices=list(edits))
