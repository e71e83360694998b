"""Edits that do not name their dish: "make that three", "I'll try it", "double everything", "lose the drinks"."""

from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import is_memory, is_told
from agents.orders.grammar.verbs import opening_verb
from agents.orders.grammar.words import Clause, Token, at, has, is_content, is_count, joined, quote, unknown
from agents.orders.heard import Heard
from agents.orders.state import Item, Line


def with_drinks(tokens: list[Token], heard: Heard) -> list[Token]:
    """Where something is taken off or changed, "the drink" is a name for the one in the order."""
    if not (has(tokens, "any_drink") and has(tokens, "remove", "cancel", "drop_after", "change")):
        return tokens
    drinks = [sku for sku in sorted(heard.ordered) if heard.menu.index.is_drink(sku)]
    named = has(tokens, "dish") and not has(tokens, "change") and any(set(token.skus) & set(drinks) for token in tokens)
    for position, token in enumerate(tokens):
        if token.is_a("any_drink") and drinks and not (named or at(tokens, position + 1).is_a("fact")):
            tokens[position] = joined([token], "dish", skus=drinks)
    return tokens


def resolve(clause: Clause, rest: Clause, foods: list[Mention], reading: Reading) -> None:
    """Read what is left of a clause, `rest`, once its dishes are taken."""
    if has(rest, "double"):
        _double(clause, foods, reading)
    elif not foods and not any(is_count(token) and not token.is_a("article") for token in clause):
        _refer_back(clause, reading)
    for position, word in enumerate(clause):
        if word in rest and is_count(word) and _is_a_quantity(clause, position, foods, reading):
            wanted = has(rest, "want") and (reading.heard.focus or _antecedent(word, reading))
            if not unknown(rest) or wanted or is_told(rest, "change") or at(clause, position + 1).is_a("portion"):
                _count(clause, position, reading)
        elif word in rest and word.is_a("it") and at(clause, position - 1).is_a("want", "more"):
            _take_focus(at(clause, position + 1), reading)


def _item_for(line: Line) -> Item:
    return Item(said=line["said"], skus=line["skus"])


def _double(clause: Clause, foods: list[Mention], reading: Reading) -> None:
    lines, named = reading.heard.lines, {sku for mention in foods for sku in mention.item.skus}
    if foods:
        lines = [line for line in lines if named & set(line["skus"])]
    whole = foods or len(lines) == 1 or has(clause, "all", "order")
    if not (lines and whole) or has(clause, "not", "number", "wish") or unknown(clause):
        return
    for mention in foods:
        reading.drop(mention.item)
    reading.items += [_item_for(line).model_copy(update={"quantity": line["quantity"] * 2}) for line in lines]


def _refer_back(clause: Clause, reading: Reading) -> None:
    """A verb may be for the dish that was just talked of: "…so I'd love to try it", "…so leave them out"."""
    verb, last, ordered = opening_verb(clause), reading.last, reading.heard.ordered
    subject = reading.passing[-1] if reading.passing and not reading.passing[-1].item.guessed else None
    in_order = subject is not None and bool(ordered & set(subject.item.skus))
    if has(clause, "fact", "wish", "order", "all"):
        return
    if verb == "remove" and not unknown(clause):
        if subject and in_order:
            item = reading.take_up(subject)
            item.action, item.quantity = "remove", None
        elif last and last.action == "set" and last.quantity is None and ordered & set(last.skus):
            last.action = "remove"
    elif subject and not in_order and has(clause, "it"):
        if verb == "swap" or (verb == "want" and has(clause, "instead")):
            reading.take_up(subject).action = "swap"
        elif verb == "add" or (verb == "want" and not ordered):
            reading.take_up(subject)


def _take_focus(following: Token, reading: Reading) -> None:
    """As in "I'll have that", just after asking about a dish."""
    focus = _in_focus(reading.heard)
    if focus and not (is_content(following) or is_count(following) or any(i.skus == focus.skus for i in reading.items)):
        reading.items.insert(0, focus)


def _is_a_quantity(clause: Clause, position: int, foods: list[Mention], reading: Reading) -> bool:
    count, lead = clause[position], at(clause, position - 1)
    refused = lead.is_a("instead_of") or (lead.is_a("not") and not lead.is_a("no"))
    if refused and reading.heard.lines and count.number not in reading.heard.figures:
        reading.unclear.append(quote(reading.heard.text, clause))  # "15, not 5" corrects something else
    idle = has(clause, "past", "question", "have", "time") and not has(clause, "want", "change")
    if refused or idle or is_memory(clause) or has(clause, "price") or lead.is_a("for") or count.is_a("article"):
        return False
    if count.number is None and (
        foods
        or not (len(clause) <= 2 or has(clause, "change", "more") or (count is clause[-1] and has(clause[:2], "want")))
    ):
        return False  # "we have plenty"
    if is_content(at(clause, position + 1)):  # "half sugar"
        return False
    if has(clause, "number_sign", "address"):  # "it's number 15"
        reading.unclear.append(quote(reading.heard.text, clause))
        return False
    return True


def _antecedent(word: Token, reading: Reading) -> Mention | None:
    """The last dish that was named before a word, unless it has its own quantity or is being taken off."""
    earlier = [each for each in reading.meant + reading.passing if each.words[0].start < word.start]
    last = max(earlier, key=lambda each: each.words[0].start, default=None)
    if last is None or (last.counted and not last.item.vague) or (last.item.action == "remove" and not last.count):
        return None
    if reading.holds(last.item):
        return last if last.item.quantity is None else None
    in_play = not reading.heard.lines or reading.heard.ordered & set(last.item.skus) or last.verb == "ask"
    return last if in_play and not last.item.guessed else None


def _in_focus(heard: Heard) -> Item | None:
    """The dish that the message before asked about."""
    skus = [sku for sku in heard.focus if sku in heard.menu.dishes]
    return Item(said=heard.menu.name(skus[0], heard.language), skus=skus) if skus else None


def _count(clause: Clause, position: int, reading: Reading) -> None:
    """A quantity without its dish: "make that three", "two of those", "one of each"."""
    count, lead, following = clause[position], at(clause, position - 1), at(clause, position + 1)
    last, antecedent, focus = reading.last, _antecedent(count, reading), _in_focus(reading.heard)
    amount = {"quantity": count.number, "vague": count.number is None}
    action = "add" if has(clause, "more") else "remove" if has(clause, "remove", "fewer") else "set"
    edit = Item.model_validate({"action": action, **amount})

    if has(clause, "each", "all"):
        uncounted = [item for item in reading.items if item.said and item.quantity is None and item.action != "remove"]
        for item in uncounted or _each_dish(reading):
            item.quantity, item.vague = edit.quantity, edit.vague
    elif antecedent:
        item = antecedent.item
        if antecedent in reading.passing:
            reading.take_up(antecedent)
        elif not reading.holds(item):  # it was asked about, and still is
            reading.items.append(item := item.model_copy())
        item.quantity, item.vague = edit.quantity, edit.vague
        if reading.heard.ordered & set(item.skus) and item.action != "swap":
            item.action = edit.action
    elif focus and (not last or following.is_a("of")):
        reading.items.append(edit.model_copy(update={"said": focus.said, "skus": focus.skus}))
    elif last and last.said and last.quantity is None and last.action == "set":
        last.quantity, last.vague = edit.quantity, edit.vague
    elif last and last.quantity and lead.is_a("and") and following.is_a("for"):
        last.quantity += count.number or 0  # "one for me and one for my wife"
    elif not last or not last.said or reading.correcting or has(clause, "change", "only", "more", "remove"):
        reading.items.append(edit)
    elif count.number != last.quantity:
        reading.unclear.append(quote(reading.heard.text, clause))


def _each_dish(reading: Reading) -> list[Item]:
    """An item for each option of the dish that is being asked about, or else for each dish of the draft."""
    lines = [line for line in reading.heard.lines if len(line["skus"]) > 1][:1] or reading.heard.lines
    items = [Item(said=line["said"], skus=[sku]) for line in lines for sku in line["skus"]]
    reading.items += items
    return items
