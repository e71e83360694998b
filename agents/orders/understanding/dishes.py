"""Turns what a message says of dishes into commands that add, remove or swap them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.orders.commands import Add, Clarify, Command, Remove, SetOptions, Swap
from agents.orders.understanding.examples import HARMLESS
from agents.orders.understanding.lines import line_commands
from agents.orders.understanding.meanings import Meanings
from agents.orders.understanding.mentions import Mention
from agents.orders.understanding.roles import QUESTIONS
from agents.orders.understanding.scanner import FACTS, Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, has

SURE = 0.6  # of a dish's role; below it, the customer is asked
_PIECES = re.compile(r"\(\s*(\d+)\s*\D+\)")


def dish_commands(mentions: Sequence[Mention], clauses: Sequence[Clause], situation: Situation) -> Iterator[Command]:
    meanings = Meanings(mentions, clauses, situation)
    _mark_what_goes(clauses, meanings)
    old, new = _swapped(meanings)
    for mention in mentions:
        if old and mention is new:
            yield from _swap(mention, meanings.ordered(old)[0], old.quantity, meanings)
        elif not mention.dish:
            yield from _without_dish(mention, meanings)
        elif mention.role == "passing":
            yield from _in_passing(mention, mention.dish, meanings)
        elif mention.role == "drop" and not (old and meanings.ordered(mention) == meanings.ordered(old)):
            yield from _drop(mention, mention.dish, meanings)
        elif mention.is_ordered:
            yield from _want(mention, mention.dish, meanings)


def _mark_what_goes(clauses: Sequence[Clause], meanings: Meanings) -> None:
    """In "the coke is too sweet, take it off", a dish that is only spoken of is the one that goes."""
    spoken_of = [each for each in meanings.mentions if not each.says_what_is_wanted and meanings.ordered(each)]
    if len(spoken_of) != 1 or spoken_of[0].role == "only" or not (dish := spoken_of[0].dish):
        return
    later = clauses[clauses.index(spoken_of[0].clause) + 1 :]
    is_replaced = any(each.role == "instead" and not meanings.ordered(each) for each in meanings.mentions)
    if is_replaced or any(clause.chance("remove", "discard") > SURE for clause in later):
        dish.role, dish.certainty = "drop", 1.0


def _swapped(meanings: Meanings) -> tuple[Mention, Mention] | tuple[None, None]:
    """A dish that goes, and a new one that takes its place and its count."""
    old = [each for each in meanings.mentions if each.role == "drop" and meanings.ordered(each)]
    new = [each for each in meanings.mentions if each.dish and each.is_ordered and not meanings.ordered(each)]
    new = [each for each in new if each.role == "instead" or (each.role != "more" and meanings.dishes(each))]
    return (old[-1], new[0]) if old and new and (new[0].role == "instead" or not new[0].count) else (None, None)


def _in_passing(mention: Mention, dish: Token, meanings: Meanings) -> Iterator[Command]:
    """A dish that is only spoken of is asked about, or else named as left out."""
    if meanings.ordered(mention) and dish.odds.get("drop", 0) > 0.25:
        yield meanings.unclear(mention)
    if not dish.is_a("on_menu") or meanings.ordered(mention):
        return
    is_alone = not (meanings.situation.lines or any(each.dish and each.is_ordered for each in meanings.mentions))
    if is_alone or dish.certainty < SURE + 0.05:
        adds = [Add(dish=sku, quantity=mention.quantity or 1) for sku in meanings.dishes(mention)]
        yield Clarify(about="meant", words=meanings.said(mention), choices=list(adds))
    elif any(each.is_ordered for each in meanings.mentions):
        yield Clarify(about="left_out", words=meanings.said(mention))


def _drop(mention: Mention, dish: Token, meanings: Meanings) -> Iterator[Command]:
    situation, ordered = meanings.situation, meanings.ordered(mention)
    if ordered and dish.certainty > 0.5:
        yield _one_of([Remove(dish=sku, quantity=mention.quantity) for sku in ordered], meanings.said(mention))
    elif not ordered and situation.asked in ("which", "off_menu", "how_many"):  # it settles the question
        yield Remove(dish=next(iter(dish.dishes), meanings.said(mention)))
    elif ordered or (situation.lines and dish.is_a("whole_dish") and len(meanings.mentions) == 1):
        yield meanings.unclear(mention)


def _want(mention: Mention, dish: Token, meanings: Meanings) -> Iterator[Command]:
    situation, role, ordered = meanings.situation, mention.role, meanings.ordered(mention)
    others = [sku for sku in situation.ordered if sku not in ordered]
    named = [sku for sku in dish.dishes if sku in situation.ordered]
    if named and not mention.count and meanings.variant(named[0], mention.wishes):  # "make the latte large"
        yield from line_commands(mention, named[:1], meanings)
    elif ordered and role == "only" and not mention.count and situation.asked != "off_menu":
        yield from (Remove(dish=sku) for sku in others)
    elif ordered and role == "instead" and has(mention.clause.tokens, "all") and mention.quantity in (0, 2):
        yield from (Swap(dish=sku, into=ordered[0]) for sku in others)
    elif not ordered and role in ("instead", "only") and situation.lines:
        yield from _replace(mention, meanings)
    elif ordered and not _is_new_line(mention, ordered[0], situation):
        yield from line_commands(mention, ordered, meanings)
    else:
        for each in _split(mention):
            yield from _add(each, meanings)


def _is_new_line(mention: Mention, sku: str, situation: Situation) -> bool:
    """Whether it is more of a dish, or is counted and has options of its own beside a line that has others."""
    if mention.role == "more" and (mention.count or not mention.wishes):
        return True
    has_options = any(line["options"] for line in situation.lines if line["sku"] == sku)
    is_counted = mention.count is not None and mention.count.role != "part"
    return is_counted and has_options and any(wish.name.options for wish in mention.wishes)


def _without_dish(mention: Mention, meanings: Meanings) -> Iterator[Command]:
    """A count or a wish: for the dish just asked about, for the one that its options imply, or for the order's."""
    situation, count = meanings.situation, mention.count
    asked = [sku for sku in situation.offered_dishes or situation.focus if sku not in situation.ordered]
    if count and (dishes := asked or ([] if situation.lines else _implied(mention, situation))):
        dish = Token(count.start, count.end, "", frozenset({"dish"}), dishes=tuple(dishes), role="more")
        yield from _add(replace(mention, dish=dish), meanings)
    elif mention.wishes or (situation.lines and mention.role != "part"):
        yield from line_commands(mention, [], meanings)
    elif count and not (situation.lines or count.is_a("article")) and any(each.dish for each in meanings.mentions):
        yield meanings.unclear(mention)


def _implied(mention: Mention, situation: Situation) -> list[str]:
    """The one dish that takes all its options: "a large with ham"."""
    named = [wish.name.options for wish in mention.wishes if wish.name.options]
    dishes = [dish for dish in situation.menu.dishes.values() if all(dish.options.keys() & each for each in named)]
    return [dishes[0].sku] if named and len(dishes) == 1 else []


def _split(mention: Mention) -> Iterator[Mention]:
    """Each of its parts, and what is left of it."""
    rest = mention.quantity - sum(part.quantity for part in mention.parts)
    for part in mention.parts:
        assert part.count
        count, rest = (part.count, rest) if part.quantity else (replace(part.count, number=rest), 0)
        yield replace(mention, count=count, dish=part.dish or mention.dish, wishes=mention.wishes + part.wishes)
    if not mention.parts:
        yield mention
    elif mention.count and rest:
        yield replace(mention, count=replace(mention.count, number=rest))


def _add(mention: Mention, meanings: Meanings) -> Iterator[Command]:
    assert mention.dish
    situation, said, quantity = meanings.situation, meanings.said(mention), meanings.quantity(mention)
    dishes, is_sure = meanings.dishes(mention), mention.count or mention.dish.certainty >= SURE
    adds = [Add(dish=sku, quantity=quantity or 1, **meanings.options(mention.wishes, sku)) for sku in dishes]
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
    elif _may_replace(mention, meanings):
        yield _add_or_swap(mention, adds[0], meanings)
    else:
        yield adds[0]
        if mention.strange:
            yield Clarify(about="nearest", words=said, choices=[Remove(dish=dishes[0], quantity=quantity)])
        yield from meanings.open_options(mention.wishes, dishes[0])


def _may_replace(mention: Mention, meanings: Meanings) -> bool:
    """Whether the only new dish may be a second thought, as the rest of the message does not say otherwise."""
    situation = meanings.situation
    others = [each for each in meanings.mentions if each is not mention]
    if not situation.lines or mention.role != "want" or any(each.role != "passing" for each in others):
        return False
    speaks_of_ordered_dish = any(map(meanings.ordered, others))
    remarks = [clause for clause in meanings.clauses if not has(clause.tokens, *FACTS)]
    has_unplaced_remark = any(each.chance(*HARMLESS, *QUESTIONS, "chat", "note", "as_well") < 0.5 for each in remarks)
    is_doubtful = situation.asked == "summary" and (speaks_of_ordered_dish or has_unplaced_remark)
    return is_doubtful or has(mention.clause.tokens, "actually")


def _may_count_pieces(mention: Mention, sku: str, situation: Situation) -> bool:
    """Of "Wings (6 pcs)", "12 wings" may be two portions or twelve."""
    pieces = _PIECES.search(situation.menu.name(sku, situation.language))
    is_portions = mention.count is not None and mention.count.is_a("measure") and not mention.count.is_a("piece")
    return pieces is not None and mention.quantity >= int(pieces[1]) and not (is_portions or situation.offered_dishes)


def _replace(mention: Mention, meanings: Meanings) -> Iterator[Command]:
    """In "make it a burger", it takes the place of the dish that is most like it, or of the only one."""
    dishes = meanings.dishes(mention, like=meanings.situation.ordered)
    parts = (each.quantity for each in meanings.mentions if each.role == "part")
    if meanings.situation.asked in ("which", "off_menu", "nearest") or not dishes:
        yield from _add(mention, meanings)
    elif old := meanings.most_alike(dishes[0]):
        yield from _swap(mention, old, next(parts, 0), meanings)
    else:
        yield _add_or_swap(mention, Add(dish=dishes[0], quantity=mention.quantity or 1), meanings)


def _add_or_swap(mention: Mention, add: Add, meanings: Meanings) -> Command:
    swaps = [Swap(line=line["id"], into=add.dish, makes=mention.quantity) for line in meanings.situation.lines]
    return Clarify(about="add_or_swap", words=meanings.said(mention), choices=[add, *swaps])


def _swap(mention: Mention, old: str, quantity: int, meanings: Meanings) -> Iterator[Command]:
    if not (dishes := meanings.dishes(mention, like=[old])):
        yield from _add(mention, meanings)
        return
    is_part = mention.count is not None and mention.count.role == "part"
    quantity, makes = (mention.quantity, 0) if is_part else (quantity, mention.quantity)
    yield _one_of([Swap(dish=old, into=sku, quantity=quantity, makes=makes) for sku in dishes], meanings.said(mention))
    if len(dishes) == 1 and (options := meanings.options(mention.wishes, dishes[0])):
        yield SetOptions(dish=dishes[0], **options)


def _one_of(edits: Sequence[Remove | Swap], words: str) -> Command:
    return edits[0] if len(edits) == 1 else Clarify(about="which", words=words, choices=list(edits))
