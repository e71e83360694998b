"""Turns a message's mentions of food into edits of the order, clause by clause."""

from collections.abc import Sequence
from itertools import takewhile

from agents.orders.grammar import references, swaps
from agents.orders.grammar.mentions import Mention, Verb, mentions
from agents.orders.grammar.phrases import clauses, instruction_in, with_quantities, with_wishes
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_business, is_memory, is_told
from agents.orders.grammar.verbs import give_verbs, has_verb
from agents.orders.grammar.words import Clause, Token, at, has, is_phrase, quote, unknown
from agents.orders.heard import Heard
from agents.orders.state import Item

_SYLLABLE = 5  # letters
_BRIEF = 5  # words


def read_items(tokens: Sequence[Token], heard: Heard) -> Reading:
    said = list(clauses(references.with_drinks(with_quantities(tokens), heard)))
    people = [token.number for clause in said for token in clause if token.is_a("people") and token.number]
    reading = Reading(heard, heads=people[0] if len(people) == 1 else None)
    verb: Verb = ""
    for clause in said:
        before = reading.outcome
        verb = _read_clause(list(clause), verb, reading)
        matters = reading.outcome != before or is_business(clause)
        (reading.speech.business if matters else reading.speech.talk).append(clause)
    _forget_musings(reading)
    swaps.start_over(reading)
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
        _take_wishes(clause, styles, ordered, reading)
        references.resolve(clause, rest, foods, reading)
    return verb


def _take(mention: Mention, reading: Reading) -> None:
    item, before = mention.item, mention.before
    in_order = bool(reading.heard.ordered & set(item.skus))
    bare = not (mention.verb or mention.counted)
    if item.quantity and has([*before, *mention.after[:1]], "per_head"):
        _count_per_head(item, reading)
    if bare and in_order and has(before[-1:], "stop") and not (has(mention.after, "stop") or reading.heard.options):
        mention.verb, bare = "remove", False  # "never mind fries"
    praised = has(mention.after, "praise") and mention.chatty
    if (bare and (praised or has(before, "thanks", "not"))) or _is_a_reason(mention, reading):
        mention.verb = "aside"  # "can't wait for the pizza", "not feeling pizza today"

    _narrow(mention, reading)

    asks = bare and has(mention.clause, "question")
    if mention.verb == "ask" or (asks and not mention.chatty):
        reading.asked.append(item)
        reading.meant.append(mention)
    elif mention.verb != "aside" and not asks and _is_meant(mention, reading.heard):
        _edit(mention, reading)
        reading.meant.append(mention)
    elif mention.named or (mention.fits and (in_order or _stands_out(mention))):
        reading.passing.append(mention)


def _narrow(mention: Mention, reading: Reading) -> None:
    """Part of a name is clear beside its like: "green" after talk of curries, "a beef pho and a chicken one"."""
    heard, item, index = reading.heard, mention.item, reading.heard.menu.index
    if mention.whole or not index.containing(item.said):
        return
    offered = [sku for sku in item.skus if sku in (*heard.options, *heard.focus)]
    just_ordered = [
        sku for each in reading.items if each.action != "remove" and len(each.skus) == 1 for sku in each.skus
    ]
    kin = [sku for sku in index.siblings(item.skus, just_ordered) if not index.is_head(item.said, sku)]
    if len(fitting := offered or kin) == 1:
        item.skus, item.guessed = fitting, False


def _stands_out(mention: Mention) -> bool:
    """Whether a word for food is more than a chance syllable."""
    first = mention.words[0]
    return has(mention.before[-1:], "and", "the", "want") or is_phrase(first) or len(first.text) > _SYLLABLE


def _count_per_head(item: Item, reading: Reading) -> None:
    """In "three burgers, and a tea each" there are three people, unless the message counts them."""
    others = [each.quantity or 1 for each in reading.items] or [line["quantity"] for line in reading.heard.lines]
    heads = reading.heads or (others[0] if len(others) == 1 and others[0] > 1 else None)
    item.quantity, item.vague = heads and heads * (item.quantity or 1), not heads


def _is_a_reason(mention: Mention, reading: Reading) -> bool:
    """In "a pizza for me and a burger for Tom, he won't eat pizza", the last pizza takes nothing back."""
    just_ordered = any(each.quantity and set(each.skus) & set(mention.item.skus) for each in reading.items)
    of_someone = has(mention.before, "people", "someone") or mention.chatty
    return mention.verb in ("not", "remove") and just_ordered and of_someone and not reading.correcting


def _is_meant(mention: Mention, heard: Heard) -> bool:
    """Whether a dish is being ordered, as chatter names dishes too."""
    if mention.count and mention.verb == "not" and not has(mention.before[-2:], "not", "instead_of"):
        return False  # too far from its "not" to be sure: "I wouldn't mind a pizza"
    if mention.counted and (mention.item.quantity is not None or mention.named or not mention.chatty):
        return True
    since_verb = list(takewhile(lambda token: not has_verb([token]), reversed(mention.before)))
    wanted = bool(mention.verb) and not unknown(since_verb)
    delivered = has(mention.after[:1], "fact") or (has(mention.after[:1], "into") and has(mention.after[1:2], "fact"))
    follows = has(mention.before[-1:], "and") and mention.fits
    if unknown(mention.words) and not mention.count:
        # "Add sushi" and "yummy pizza to …" are orders, but "pizza night" is not.
        return (wanted and (mention.whole or not mention.item.skus)) or (mention.whole and (delivered or follows))
    complains = has(mention.after[:-1], "excess") or (has(mention.after, "excess") and not has(mention.after, "too"))
    if complains and heard.ordered & set(mention.item.skus):
        return False  # "the coke is too sweet"
    if has(mention.before, "not") and not wanted:
        return not mention.chatty
    answers = not mention.verb and set() < set(mention.item.skus) < set(heard.options)  # "which one?"
    opens_a_list = not mention.before and has(mention.after[-1:], "and")
    listed = follows or (mention.named and bool(mention.count or opens_a_list or has(mention.before, "and")))
    # A mere word for food must be nearly all of its clause, as syllables turn up everywhere without their accents.
    alone = not mention.chatty and (mention.named or mention.count or delivered or len(mention.clause) <= _BRIEF)
    return wanted or answers or listed or bool(alone) or (mention.named and delivered)


def _edit(mention: Mention, reading: Reading) -> None:
    item, verb, after, last = mention.item, mention.verb, mention.after, reading.last
    repeated = [each for each in reading.items if each.skus == item.skus and each.action != "remove"]
    another = item.quantity and any(each.quantity for each in repeated) and not reading.correcting
    just_dropped = last is not None and last.action == "remove"
    if verb == "not" and swaps.turn_down(item, bool(repeated), reading):
        return
    if verb in ("remove", "not"):
        item.action, item.quantity = "remove", item.quantity if mention.counted and verb == "remove" else None
    elif not just_dropped and swaps.other_kind(mention, reading.heard):
        pass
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


def _take_wishes(clause: Clause, styles: list[Mention], ordered: list[Mention], reading: Reading) -> None:
    """A wish goes to the dish before it, or else the one after it, or else whichever the draft has."""
    spans = [(position, position + 1) for position, token in enumerate(clause) if token.is_a("wish")]
    asked_for = ordered or not unknown(clause) or is_told(clause, "want", "change", "request", "more")
    if asked_for and not has(clause, "question", "past", "opinion"):
        for style in styles:
            lead = at(clause, style.start - 1)
            if not lead.is_a("people", "excess", "speaker"):  # "trời lạnh" is the weather
                spans.append((style.start - lead.is_a("not"), style.end))
    for start, end in sorted(spans) if ordered or not is_memory(clause) else ():
        wish = quote(reading.heard.text, clause[start:end])
        preceding = [mention.item for mention in ordered if mention.start < start]
        earlier = [item for item in reading.items if item.action != "remove"]
        if nearest := preceding[-1:] or [mention.item for mention in ordered] or earlier[-1:]:
            nearest[0].note = ", ".join(filter(None, (nearest[0].note, wish)))
        else:
            reading.items.append(Item(note=wish))


def _forget_musings(reading: Reading) -> None:
    """In "I'm craving pho, so two beef pho" and "I forgot the soda, add two cokes", only the second part orders."""
    held = [mention for mention in reading.meant if reading.holds(mention.item)]
    for number, musing in enumerate(held):
        item = musing.item
        later = [each for each in held[number + 1 :] if each.clause is not musing.clause and each.whole]
        firm = [each.item for each in later if each.count or each.item.action == "remove"]
        loose = item.quantity is None and len(musing.clause) - len(musing.words) > 1
        same = item.action not in ("remove", "swap") and any(set(each.skus) & set(item.skus) for each in firm)
        excluded = not musing.count and item.action == "set" and any(each.item.action == "only" for each in later)
        if excluded or (loose and firm and (item.guessed or same or not musing.named)):
            reading.drop(item)
            musing.verb = "aside"
            if item.guessed and item.action != "remove":
                reading.passing.append(musing)
        elif firm and musing.chatty and not musing.count and item.action == "set" and not _is_joined(later[0]):
            reading.drop(item)  # "on Fridays I eat pho, one broken rice please" is asked about
            reading.passing.append(musing)


def _is_joined(mention: Mention) -> bool:
    return has(mention.clause, "and", "also", "more")
