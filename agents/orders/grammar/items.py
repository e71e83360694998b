"""Turns a message's mentions of food into edits of the order, clause by clause."""

from collections.abc import Sequence
from itertools import takewhile

from agents.orders.grammar import counts, musings, references, swaps
from agents.orders.grammar.mentions import Mention, Verb, mentions
from agents.orders.grammar.phrases import clauses, with_quantities
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_business
from agents.orders.grammar.verbs import give_verbs, has_verb
from agents.orders.grammar.wishes import instruction_in, take_wishes, with_wishes
from agents.orders.grammar.words import Clause, Token, has, quote, unknown
from agents.orders.heard import Heard

_BRIEF = 5  # words


def read_items(tokens: Sequence[Token], heard: Heard, *, moves_address: bool) -> Reading:
    said = list(clauses(references.with_drinks(with_quantities(tokens), heard)))
    people = [token.number for clause in said for token in clause if token.is_a("people") and token.number]
    reading = Reading(heard, people[0] if len(people) == 1 else None, moves_address)
    verb: Verb = ""
    for clause in said:
        before = reading.outcome
        verb = _read_clause(list(clause), verb, reading)
        matters = reading.outcome != before or is_business(clause)
        (reading.speech.business if matters else reading.speech.talk).append(clause)
    musings.forget(reading)
    counts.question_strays(reading)
    counts.break_down(reading)
    swaps.start_over(reading)
    swaps.swap_all(reading)
    swaps.add_or_swap(reading)
    return reading


def _read_clause(clause: Clause, verb: Verb, reading: Reading) -> Verb:
    """`verb` runs on over a comma, as in "drop the fries, the coke"."""
    heard = reading.heard
    if instruction := instruction_in(clause):
        reading.notes.append(quote(heard.text, clause[instruction]))
        del clause[instruction]
    clause = with_wishes(clause, heard.menu.index, heard.ordered | {sku for item in reading.items for sku in item.skus})
    foods, styles = mentions(clause, heard)
    rest = [token for place, token in enumerate(clause) if not any(food.start <= place < food.end for food in foods)]
    if foods or is_business(clause):
        reading.correcting |= has(rest, "correction", "instead", "no")
        reading.rethinking |= has(rest, "rethink")

    verb = give_verbs(foods, clause, "" if unknown(rest) or has_verb(rest) or has(rest, "but", "rethink") else verb)
    for previous, mention in zip([None, *foods], foods, strict=False):
        mention.chatty = bool(unknown(rest))
        if not (previous and swaps.pair(previous, mention, reading)):
            _take(mention, reading)
    ordered = [mention for mention in foods if reading.holds(mention.item)]
    if not (len(foods) == len(ordered) == 1 and swaps.swap_some(foods[0], reading)):
        take_wishes(clause, styles, ordered, reading)
        references.resolve(clause, rest, foods, reading)
        counts.resolve(clause, rest, reading)
        counts.spread(clause, ordered, reading)
    return verb


def _take(mention: Mention, reading: Reading) -> None:
    """Each mention is asked about, or ordered, or only made in passing."""
    if mention.item.quantity and has(
        [*mention.before, *mention.after[: 1 + has(mention.after[:1], "for")]], "per_head"
    ):
        reading.count_per_head(mention.item)
    _narrow(mention, reading)
    mention.verb = _implied_verb(mention, reading) or mention.verb

    asks = mention.is_bare and has(mention.clause, "question")
    if mention.verb == "ask" or (asks and not mention.chatty):
        reading.asked.append(mention.item)
        reading.meant.append(mention)
    elif mention.verb != "aside" and not asks and _is_meant(mention, reading.heard):
        _edit(mention, reading)
        reading.meant.append(mention)
    elif mention.named or (mention.fits and (mention.stands_out or reading.heard.has_ordered(mention.item))):
        reading.passing.append(mention)


def _narrow(mention: Mention, reading: Reading) -> None:
    """Part of a name is clear beside its like: "green" after talk of curries, "a beef pho and a chicken one"."""
    heard, item, index = reading.heard, mention.item, reading.heard.menu.index
    if mention.whole or not index.containing(item.said):
        return
    offered = [sku for sku in item.skus if sku in (*heard.options, *heard.focus)]
    just_ordered = [each.skus[0] for each in reading.items if each.action != "remove" and len(each.skus) == 1]
    kin = [sku for sku in index.siblings(item.skus, just_ordered) if not index.is_head(item.said, sku)]
    if len(fitting := offered or kin) == 1:
        item.skus, item.guessed = fitting, False


def _implied_verb(mention: Mention, reading: Reading) -> Verb:
    heard, before, after = reading.heard, mention.before, mention.after
    if (heard.focus or not heard.lines) and not reading.items and _asks_on(mention):
        return "ask"
    just_ordered = any(each.quantity and each.overlaps(mention.item) for each in reading.items)
    is_an_echo = just_ordered and not (mention.whole or mention.counted or has(mention.clause, "and", "also", "more"))
    if is_an_echo and mention.verb in ("", "want"):
        return "aside"  # "a pad thai, we're having a Thai night"
    if mention.is_bare:
        if has(before[-1:], "stop") and heard.has_ordered(mention.item) and not (has(after, "stop") or heard.options):
            return "remove"  # "never mind fries"
        praised = has(after, "praise") and mention.chatty
        return "aside" if praised or has(before, "thanks", "not") else ""  # "can't wait for the pizza"
    if mention.verb == "not" and mention.count and not (heard.lines or heard.placed or reading.items):
        return "aside"  # there is nothing to turn down: "I never say no to a curry"
    # In "a pizza for me and a burger for Tom, he won't eat pizza", the last pizza takes nothing back.
    of_someone = mention.chatty or has(before, "people", "someone")
    is_a_reason = mention.verb in ("not", "remove") and just_ordered and of_someone and not reading.correcting
    return "aside" if is_a_reason else ""


def _asks_on(mention: Mention) -> bool:
    """After "how much is the pizza?", "and the burger?" orders nothing."""
    others = [word for word in mention.clause if word not in mention.words and not word.is_a("what_about")]
    if mention.count or mention.chatty or has_verb(others) or has(others, "request", "polite", "fact", "dish"):
        return False
    return has(mention.clause, "what_about", "question_mark")


def _is_meant(mention: Mention, heard: Heard) -> bool:
    """Whether a dish is being ordered, as chatter names dishes too."""
    before, after, item = mention.before, mention.after, mention.item
    if mention.verb == "not" and not _is_turned_down(mention):
        return False
    if mention.chatty and has(after, "past"):
        return False  # "he eats 3 burgers every week"
    if mention.counted and (item.quantity is not None or mention.named or not mention.chatty):
        return True
    wanted = bool(mention.verb) and not unknown(takewhile(lambda word: not has_verb([word]), reversed(before)))
    follows = mention.fits and has(before[-1:], "and")
    if unknown(mention.words) and not mention.count:
        # "Add sushi" and "yummy pizza to …" are orders, but "pizza night" is not.
        return (wanted or follows or mention.is_delivered) if mention.whole else (wanted and not item.skus)
    if heard.has_ordered(item) and has(after, "excess") and not has(after[-1:], "too"):
        return False  # "the coke is too sweet"
    if wanted or has(before, "not"):
        return wanted or not mention.chatty
    if follows or (not mention.verb and set() < set(item.skus) < set(heard.options)):  # it answers "which one?"
        return True
    if not mention.named:  # syllables turn up everywhere without their accents, so this must be most of its clause
        return not mention.chatty and (bool(mention.count) or mention.is_delivered or len(mention.clause) <= _BRIEF)
    listed = has(before, "and") or has(after, "also") or (not before and has(after[-1:], "and"))
    is_new = mention.count is not None and not heard.has_ordered(item)  # not "there's a pizza in the freezer"
    return listed or is_new or mention.is_delivered or not mention.chatty


def _is_turned_down(mention: Mention) -> bool:
    """Right after its "not", or after "don't want". Further off it may be anything: "can't live without pizza"."""
    lead = [word for word in mention.before if not word.is_a("the")]
    wanted = has(lead[-2:], "want") and not mention.count
    return not lead or wanted or lead[-1].is_a("not", "instead_of", "and", "or")


def _edit(mention: Mention, reading: Reading) -> None:
    item, verb, after, last = mention.item, mention.verb, mention.after, reading.last
    repeated = [each for each in reading.items if each.skus == item.skus and each.action != "remove"]
    another = item.quantity and any(each.quantity for each in repeated) and not (reading.correcting or verb == "only")
    just_dropped = last is not None and last.action == "remove"
    if verb == "not" and swaps.turn_down(item, bool(repeated), reading):
        return
    if verb in ("remove", "not"):
        item.action, item.quantity = "remove", item.quantity if mention.counted and verb == "remove" else None
    elif not just_dropped and (kinds := swaps.other_kind(mention, reading.heard)):
        item.action, item.guessed, item.quantity = "swap", False, None
        item.skus, item.replaces = kinds
    elif last and just_dropped and last.quantity is None and item.quantity is None and verb != "add":
        item.action, item.replaces = "swap", reading.items.pop().skus  # "not beef, chicken"
    elif has(after, "instead") or (verb == "swap" and not has(after, "into")) or has(mention.clause, "mean"):
        item.action = "set" if just_dropped else "swap"
        swaps.replace_subject(item, reading)
    elif verb == "add" or has(after[:1], "more", "also") or has(after[-2:], "too") or another:
        item.action = "add"
    elif verb == "only" or (has(after[:1], "only", "only_after") and not item.quantity):
        item.action = "only"
        swaps.replace_subject(item, reading)
    reading.items.append(item)
