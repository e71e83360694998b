"""Turns a message's mentions of food into edits of the order, clause by clause."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.core.locales import grammar
from agents.orders.grammar.mentions import Mention, mentions
from agents.orders.grammar.phrases import clauses, instruction_in, with_quantities, with_wishes
from agents.orders.grammar.verbs import Verb, clears_all, closing_verb, has_verb, is_meant, opening_verb
from agents.orders.grammar.words import Token, at, has, is_count, is_unknown
from agents.orders.state import Heard, Item, is_settled

Clause = list[Token]
_BUSINESS = ("dish", "food", "fact", "order", "cancel", "deliver", "hungry", "menu", "change")


@dataclass
class Reading:
    items: list[Item] = field(default_factory=list)
    asked: list[Item] = field(default_factory=list)
    asides: list[Item] = field(default_factory=list)  # mentioned, but neither ordered nor asked about
    doubtful: list[Item] = field(default_factory=list)  # those of the asides that may be orders after all
    notes: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    unknown: int = 0  # words that neither the lexicon nor the menu has
    edible: bool = False  # what is ordered or asked about is surely food
    whole: bool = False  # and some of it goes by its full name on the menu


def read_items(tokens: Sequence[Token], heard: Heard) -> Reading:
    parts = list(clauses(with_quantities(tokens)))
    business = [clause for clause in parts if has(clause, *_BUSINESS)] or parts  # small talk around it does no harm
    reader = _Reader(heard, Reading(unknown=sum(is_unknown(token) for clause in business for token in clause)))
    people = [token for clause in parts for token in clause if token.is_a("people")]
    reader.heads = people[0].number if len(people) == 1 else None
    for clause in parts:
        reader.read(clause)
    if any(map(clears_all, parts[:-1])) and any(item.said and item.action in ("set", "swap") for item in reader.items):
        reader.items[:0] = [Item(action="remove", said=line["said"], skus=line["skus"]) for line in reader.lines]
    return reader.reading


class _Reader:
    def __init__(self, heard: Heard, reading: Reading) -> None:
        self.heard, self.reading, self.items = heard, reading, reading.items
        self.lines = heard.draft["lines"] if heard.draft else []
        self.ordered = {sku for line in self.lines for sku in line["skus"]}
        self.correcting = False  # after "no wait" or "actually", a dish that is repeated is corrected, not added
        self.heads: int | None = None  # how many are eating, if the message says
        self.subject: Item | None = None  # the ordered dish that "it" would mean
        self.musings: list[Item] = []  # food named in passing, without a number
        self.listing: Verb = ""  # a verb that runs on over commas

    def read(self, clause: Clause) -> None:
        if instruction := instruction_in(clause):
            self.reading.notes.append(self._text(clause[instruction]))
            del clause[instruction]
        index, follow = self.heard.menu.index, grammar("orders", self.heard.language)["modifiers_follow"]
        clause = with_wishes(clause, index, self.ordered | {sku for item in self.items for sku in item.skus})
        foods, styles = mentions(clause, self.heard.text, index, modifiers_follow=follow)
        inside = {position for mention in foods for position in range(mention.start, mention.end)}
        rest = [token for position, token in enumerate(clause) if position not in inside]
        self.correcting |= has(rest, "correction", "instead", "no")
        chatty = any(map(is_unknown, rest))

        verb = "" if chatty or has_verb(rest) or has(rest, "but") else self.listing
        for number, mention in enumerate(foods):
            previous = foods[number - 1] if number else None
            before = clause[previous.end if previous else 0 : mention.start]
            verb = opening_verb([*before, *clause[mention.start : mention.end]]) or self._carried(verb, mention, before)
            if verb in ("", "want", "swap"):
                closing = closing_verb(clause, foods[-1].end, counted=bool(foods[-1].count))
                verb = verb if closing == "ask" and verb and mention.count else closing or verb
            if previous and self._pairs(previous, mention, clause):
                verb = "want"
            else:
                after = clause[mention.end : foods[number + 1].start if mention is not foods[-1] else None]
                self._take(mention, verb, before, after, clause, chatty=chatty)
        runs_on = verb == "add" or (verb in ("aside", "ask", "remove") and not has(clause, "number"))
        self.listing = verb if runs_on and at(clause, len(clause) - 1).text != "?" else ""

        ordered = [mention for mention in foods if any(mention.item is item for item in self.items)]
        if self.lines and len(foods) == len(ordered) == 1 and self._swaps_some(clause, foods[0]):
            return
        self._forget_musings(ordered, rest)
        self._wishes(clause, styles, ordered)
        if not foods and not has(clause, "number", "fact", "wish"):
            self._refer_back(clause)
        for position, token in enumerate(clause):
            sure = not chatty or has(clause, "change") or at(clause, position + 1).is_a("portion")
            if is_count(token) and position not in inside and sure:
                self._lone_number(clause, position, beside_dish=bool(ordered))

    def _swaps_some(self, clause: Clause, mention: Mention) -> bool:
        """Part of a line becomes another dish: "make one of them chicken", "change one to chicken"."""
        new, opening = mention.item, clause[: clause.index(mention.words[0])]
        count = next((token for token in opening if token.number and not token.is_a("article", "people")), None)
        between = opening[opening.index(count) :] if count else []
        turns = has(between, "partly") or (has(opening, "change") and has(between, "into", "change"))
        if not (count and turns) or has(opening, "more") or new.action == "remove" or set(new.skus) <= self.ordered:
            return False
        dropped = [item for item in self.items if item.action == "remove" and item.quantity is None]
        old = new.replaces or [sku for item in dropped for sku in item.skus]  # "she won't eat beef, so…"
        index = self.heard.menu.index
        new.skus = [sku for sku in new.skus if any(index.related(sku, other) for other in self.ordered)] or new.skus
        new.action, new.replaces, new.quantity = "add", [], new.quantity or count.number
        said = self.heard.menu.name(old[0], self.heard.language) if old else ""
        self.items[:] = [item for item in self.items[:-1] if item not in dropped]
        self.items += [Item(action="remove", said=said, skus=old, quantity=count.number), new]
        return True

    def _forget_musings(self, ordered: list[Mention], rest: Clause) -> None:
        """In "I'm craving pho, so two beef pho" and "I forgot the soda, add two cokes", only the second part orders."""
        firm = [each.item for each in ordered if each.whole and (each.count or each.item.action == "remove")]
        skus = {sku for item in firm for sku in item.skus}
        for item in self.musings if firm else ():
            if item.guessed or skus & set(item.skus):
                self.items[:] = [other for other in self.items if other is not item]
                self.reading.asides += [item] * (item.guessed and item.action != "remove")
        loose = [
            each.item
            for each in ordered
            if not each.count and (each.item.guessed or each.item.action in ("set", "add"))
        ]
        self.musings = [] if firm else self.musings + loose * (len(rest) > 1)

    def _refer_back(self, clause: Clause) -> None:
        """A verb may be for the dish that was just talked of: "…so I'd love to try it", "…so leave them out"."""
        verb, asides, last = opening_verb(clause), self.reading.asides, self.items[-1] if self.items else None
        if verb == "want" and has(clause, "it") and asides and not (asides[-1].guessed or self.lines):
            self.items.append(asides.pop())
            self.reading.whole = True
        elif verb == "remove" and not any(map(is_unknown, clause)) and not has(clause, "order", "all"):
            if self.subject:
                self.items.append(self.subject.model_copy(update={"action": "remove", "quantity": None}))
                self._forget_subject()
            elif last and last.action == "set" and last.quantity is None and self.ordered & set(last.skus):
                last.action = "remove"

    def _forget_subject(self) -> None:
        self.subject = None
        self.reading.unclear.pop()

    def _text(self, tokens: Sequence[Token]) -> str:
        return self.heard.text[tokens[0].start : tokens[-1].end]

    def _carried(self, verb: Verb, mention: Mention, before: Clause) -> Verb:
        """Without a verb of its own, a dish shares that of the dish before: "drop the fries and the coke"."""
        if verb in ("not", "remove", "aside") and mention.count and not has(before, "and"):
            return "want"
        return "want" if verb == "swap" or (verb == "not" and not has(before, "and", "or")) else verb

    def _pairs(self, first: Mention, second: Mention, clause: Clause) -> bool:
        """Two dishes may make one edit: "A instead of B", "change A to B", "A or B"."""
        if not self.items or self.items[-1] is not first.item:
            return False
        old, new, between = first.item, second.item, clause[first.end : second.start]
        listed = any(token.is_a("and") and not token.is_a("into") for token in between)
        bare_swap = not (between or first.count) and self.ordered & set(old.skus)  # "make the coke a coffee"
        prefers = has(clause[: first.start], "prefer") and not listed and has(between, "into")
        if (
            prefers
            or has(between, "instead_of")
            or (has(between[-1:], "not") and not has(between, "no") and not listed)
        ):
            old.action, old.replaces = "swap", new.skus
        elif has(clause[: second.start], "change") and not listed and (has(between, "into", "change") or bare_swap):
            new.quantity = old.quantity if new.quantity is None else new.quantity
            if old.quantity and old.quantity == new.quantity:  # "swap one pizza for a burger" leaves the other pizzas
                old.action, new.action = "remove", "add"
                self.items.append(new)
            else:
                new.action, new.replaces, self.items[-1] = "swap", [] if old.guessed else old.skus, new
        elif has(between, "or"):
            old.skus, old.said = list(dict.fromkeys(old.skus + new.skus)), f"{old.said} / {new.said}"
        else:
            return False
        return True

    def _take(
        self, mention: Mention, verb: Verb, before: Clause, after: Clause, clause: Clause, *, chatty: bool
    ) -> None:
        item, reading = mention.item, self.reading
        counted = mention.count is not None and not mention.count.is_a("article")
        asks = has(clause, "question") and not verb and not counted
        in_order = self.ordered & set(item.skus)
        if item.quantity and has([*before, *after[:1]], "per_head"):  # "a tea each"
            item.quantity, item.vague = self.heads and self.heads * item.quantity, not self.heads
        if in_order and not (verb or counted) and has(before[:1], "thanks") and has(before, "for"):
            return  # "can't wait for the pizza"
        if not verb and any(len(line["skus"]) > 1 and set(item.skus) < set(line["skus"]) for line in self.lines):
            chatty = chatty and (not item.skus or has(before, "not"))  # it answers "which one?"
        if in_order and not (verb or counted) and has(before[-1:], "stop") and not has(after, "stop"):
            verb = "remove" if all(map(is_settled, self.lines)) else verb  # "never mind fries"
        if not (verb or counted or in_order) and has(before, "not"):  # "not feeling pizza today"
            verb = "aside"
        if verb == "ask" or (asks and not chatty):
            reading.asked.append(item)
        elif verb != "aside" and not asks and (counted or is_meant(mention, verb, before, after, chatty=chatty)):
            self._edit(item, verb, after, counted=counted, means=has(clause, "mean"))
        else:
            if mention.whole and verb != "aside" and in_order:
                reading.unclear.append(self._text(clause))  # it says something about a dish in the order
                self.subject = item
            elif mention.named:
                reading.asides.append(item)
                reading.doubtful += [item] if verb != "aside" and not asks else []
            return
        reading.edible, reading.whole = reading.edible or mention.edible, reading.whole or mention.whole

    def _edit(self, item: Item, verb: Verb, after: Clause, *, counted: bool, means: bool) -> None:
        last = self.items[-1] if self.items else None
        repeated = [each for each in self.items if each.skus == item.skus and each.action != "remove"]
        another = item.quantity and any(each.quantity for each in repeated) and not self.correcting
        if verb == "not" and last and last.action in ("set", "swap") and self.ordered & set(item.skus):
            if not repeated and not self.ordered & set(last.skus):  # "chicken pho, not beef"
                last.action, last.replaces = "swap", item.skus
            if repeated or last.replaces:
                return
        if verb in ("remove", "not"):
            item.action, item.quantity = "remove", item.quantity if counted and verb == "remove" else None
        elif last and last.action == "remove" and last.quantity is None and verb != "add" and item.quantity is None:
            item.action, item.replaces = "swap", self.items.pop().skus  # "not beef, chicken"
        elif has(after, "instead") or (verb == "swap" and not has(after, "into")) or means:
            item.action = "set" if last and last.action == "remove" else "swap"
            if self.subject and item.action == "swap":  # "the coke is too sweet, swap it for a tea"
                item.replaces = self.subject.skus
                self._forget_subject()
        elif verb == "add" or has(after[:1], "more", "also") or has(after[-2:], "too") or another:
            item.action = "add"
        elif verb == "only" or has(after[:1], "only"):
            item.action = "only"
        self.items.append(item)

    def _wishes(self, clause: Clause, styles: list[Mention], ordered: list[Mention]) -> None:
        """A wish goes to the dish before it, or else the one after it, or else whichever the draft has."""
        spans = [(position, position + 1) for position, token in enumerate(clause) if token.is_a("wish")]
        small_talk = any(map(is_unknown, clause)) and not (ordered or has_verb(clause) or has(clause, "request"))
        if not (small_talk or has(clause, "question", "past", "opinion")):
            spans += [(style.start - at(clause, style.start - 1).is_a("not"), style.end) for style in styles]
        for start, end in sorted(spans):
            text = self._text(clause[start:end])
            before = [mention.item for mention in ordered if mention.start < start]
            earlier = [item for item in self.items if item.action != "remove"]
            if nearest := before[-1:] or [mention.item for mention in ordered] or earlier[-1:]:
                nearest[0].note = ", ".join(filter(None, (nearest[0].note, text)))
            else:
                self.items.append(Item(note=text))

    def _lone_number(self, clause: Clause, position: int, *, beside_dish: bool) -> None:
        """A quantity without its dish: "make that three", "two of those", "one of each"."""
        count, lead, following = clause[position], at(clause, position - 1), at(clause, position + 1)
        refused = lead.is_a("instead_of", "for") or (lead.is_a("not") and not lead.is_a("no"))
        quantities = {line["quantity"] for line in self.lines}
        if refused and quantities and not lead.is_a("for") and count.number not in quantities:
            self.reading.unclear.append(self._text(clause))  # "15, not 5" corrects something other than a quantity
        idle = has(clause, "price") or (
            has(clause, "past", "question", "have", "time") and not has(clause, "want", "change")
        )
        if count.is_a("article") or refused or idle or is_unknown(following) or (count.number is None and beside_dish):
            return
        if has(clause, "number_sign", "address"):  # "it's number 15"
            self.reading.unclear.append(self._text(clause))
            return
        edit = Item(quantity=count.number, vague=count.number is None)
        edit.action = "add" if has(clause, "more") else "remove" if has(clause, "remove", "fewer") else "set"
        uncounted = [item for item in self.items if item.said and item.quantity is None and item.action != "remove"]
        named = self.reading.asked + self.reading.asides * (not self.lines)
        talked_of = named[-1].skus if named and not named[-1].guessed else self.heard.focus
        focus = [sku for sku in talked_of if sku in self.heard.menu.dishes]
        is_first = edit.action == "add" and bool(uncounted) and not self.ordered & set(uncounted[-1].skus)

        if has(clause, "each"):
            for item in uncounted or self._each_dish():
                item.quantity, item.vague = edit.quantity, edit.vague
        elif focus and (
            not self.items or following.is_a("of") or (named and not uncounted and following.is_a("measure"))
        ):
            edit.skus, edit.said = focus, self.heard.menu.name(focus[0], self.heard.language)
            self.items.append(edit)
            self.reading.whole = True
        elif uncounted and uncounted[-1] is self.items[-1] and (edit.action == "set" or is_first):
            uncounted[-1].quantity, uncounted[-1].vague = edit.quantity, edit.vague
        elif self.items and lead.is_a("and") and following.is_a("for") and self.items[-1].quantity:
            self.items[-1].quantity += count.number or 0  # "one for me and one for my wife"
        elif not self.items or self.correcting or has(clause, "change", "only", "more", "remove"):
            self.items.append(edit)
        elif count.number != self.items[-1].quantity:
            self.reading.unclear.append(self._text([count]))

    def _each_dish(self) -> list[Item]:
        """An item for each option of the dish that is being asked about, or else for each dish of the draft."""
        lines = [line for line in self.lines if len(line["skus"]) > 1][:1] or self.lines
        items = [Item(said=line["said"], skus=[sku]) for line in lines for sku in line["skus"]]
        self.items += items
        return items
