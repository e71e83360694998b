"""Works out what a message does with each dish that it mentions: order it, drop it, swap it, or just talk of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agents.core.locales import grammar
from agents.orders.grammar.phrases import (
    Mention,
    is_count,
    is_unknown,
    mentions,
    with_quantities,
    with_wishes,
)
from agents.orders.grammar.words import Token, at
from agents.orders.state import Heard, Item

Clause = list[Token]
# What a word makes of the dishes after it. The first kind that a word has decides.
_VERBS = {
    "past": "aside",
    "price": "ask",
    "have": "ask",
    "instead_of": "not",
    "remove": "remove",
    "cancel": "remove",
    "not": "not",
    "more": "add",
    "also": "add",
    "only": "only",
    "change": "swap",
    "want": "want",
}
_ENDS_A_NAME = ("edge", "fact", "and", "or", "polite", "thanks", "number", "into", "also", "instead", "wish", "for")


@dataclass
class Reading:
    items: list[Item] = field(default_factory=list)
    asked: list[Item] = field(default_factory=list)
    asides: list[Item] = field(default_factory=list)  # mentioned, but neither ordered nor asked about
    notes: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    unknown: int = 0  # words that neither the lexicon nor the menu has
    whole: bool = False  # some dish is ordered or asked about by its full name
    edible: bool = False  # some item is surely food


def clauses(tokens: Sequence[Token]) -> Iterator[Clause]:
    clause: Clause = []
    for token in tokens:
        if token.is_a("pause", "but") and clause:
            yield clause
            clause = []
        if not token.is_a("pause"):
            clause.append(token)
        if token.text == "?":
            yield clause
            clause = []
    if clause:
        yield clause


def has(tokens: Sequence[Token], *kinds: str) -> bool:
    return any(token.is_a(*kinds) for token in tokens)


class ItemReader:
    def __init__(self, heard: Heard) -> None:
        self.heard = heard
        self.lines = heard.draft["lines"] if heard.draft else []
        self.reading = Reading()
        self.correcting = False  # "no wait", "actually": what follows replaces what came before
        self.verb = ""  # carried over a comma, through a list

    def read(self, tokens: Sequence[Token]) -> Reading:
        self.reading.unknown = sum(map(is_unknown, tokens))
        for clause in clauses(with_quantities(tokens)):
            ordered = {sku for line in self.lines for sku in line["skus"]}
            ordered |= {sku for item in self.reading.items for sku in item.skus}
            self._clause(with_wishes(self._without_instruction(clause), self.heard.menu.index, ordered))
        return self.reading

    def _text(self, tokens: Sequence[Token]) -> str:
        return self.heard.text[tokens[0].start : tokens[-1].end]

    def _without_instruction(self, clause: Clause) -> Clause:
        """What is meant for the kitchen or the driver ("ring twice") is kept word for word."""
        cue = next((position for position, token in enumerate(clause) if token.is_a("instruction")), None)
        if cue is None or has(clause, "price", "have", "elsewhere"):
            return clause
        start = max(
            (n + 1 for n in range(cue) if clause[n].is_a("fact", "dish", "and", "but", "also", "yes")), default=0
        )
        end = next((n for n in range(cue, len(clause)) if clause[n].is_a("fact") or self._orders_at(clause, n)), None)
        words = clause[start:end]
        while words[-1].is_a("and", "want", "for", "into", "polite") and len(words) > 1:
            words.pop()
        self.reading.notes.append(self._text(words))
        return clause[:start] + (clause[end:] if end else [])

    @staticmethod
    def _orders_at(clause: Clause, position: int) -> bool:
        return is_count(clause[position]) and has(clause[position + 1 : position + 3], "dish")

    def _clause(self, clause: Clause) -> None:
        follow = grammar("orders", self.heard.language)["modifiers_follow"]
        found = mentions(clause, self.heard.text, self.heard.menu.index, modifiers_follow=follow)
        foods: list[Mention] = []
        for mention in found:
            if self._is_food(mention, clause, foods):
                foods.append(mention)
        inside = {position for mention in foods for position in range(mention.start, mention.end)}
        rest = [token for position, token in enumerate(clause) if position not in inside]
        self.correcting |= has(rest, "correction", "instead") or (len(clause) == 1 and clause[0].is_a("no"))

        bare = not any(map(is_unknown, rest))
        verb = self.verb if foods and not has(rest, *_VERBS, "but") and bare else ""
        previous: Mention | None = None
        for number, mention in enumerate(foods):
            before = clause[previous.end if previous else 0 : mention.start]
            after = clause[mention.end : foods[number + 1].start if number + 1 < len(foods) else None]
            verb = self._verb(verb, mention, before + clause[mention.start : mention.end])
            closing = self._closing_verb(clause, foods[-1]) if verb in ("", "want", "swap") else ""
            if verb == "want" and closing == "ask" and mention.count:
                closing = ""
            if previous and self._pairs_with(previous, mention, before, clause):
                verb = "want"
            else:
                self._settle(mention, closing or verb, before, after, bare=bare, clause=clause)
            previous = mention
        self.verb = verb if verb in ("add", "aside", "ask", "remove") and clause[-1:] and clause[-1].text != "?" else ""
        self.verb = "" if foods and foods[-1].count and self.verb != "add" else self.verb
        self._leftovers(clause, inside, found, foods)

    def _is_food(self, mention: Mention, clause: Clause, earlier: list[Mention]) -> bool:
        """An unknown word is taken for a dish only where one is expected: "two pizzas and a …"."""
        item, lead, tail = mention.item, at(clause, mention.start - 1), at(clause, mention.end)
        if not item.said:
            return False
        if mention.edible:
            return True
        listed = lead.is_a("and", "or") and bool(earlier) and earlier[-1].end == mention.start - 1
        if not tail.is_a(*_ENDS_A_NAME) and not tail.is_a("filler") or len(item.said) > 40:
            return False
        if mention.count is None:
            wanted = lead.is_a("more", "remove", "have") and not has(clause, "question", "not")
            return (listed or wanted) and tail.is_a(*_ENDS_A_NAME) and (len(mention.words) <= 3)
        opens = all(token.is_a("and", "also", "filler", "yes", "okay", "fact") for token in clause[: mention.start])
        sure = not mention.count.is_a("article", "few") or has(clause[: mention.start], "and", "also")
        return listed or lead.is_a("want", "more", "into") or (opens and sure)

    def _verb(self, verb: str, mention: Mention, before: Clause) -> str:
        """What the words before a dish do with it. Without such words, the verb of the dish before holds."""
        own = ""
        for position, token in enumerate(before):
            cue = next((meaning for kind, meaning in _VERBS.items() if token.is_a(kind)), "")
            if token.is_a("no") and is_count(at(before, position + 1)):  # "no 2 burgers" corrects
                self.correcting, cue = True, ""
            elif own == "not" and (is_unknown(token) or (token.is_a("change") and before[position - 1].is_a("no"))):
                own = cue or "aside" * (mention.count is None)
            elif own == "not" and cue == "remove":
                own = "want"
            elif own == "aside" and not token.is_a("fact") or token.is_a("dish"):
                continue
            elif token.is_a("fact") and own == "aside":
                own = "want"
            elif (
                cue
                and not (own and cue == "want" and own != "ask")
                and not (own in ("not", "ask") and cue in ("add", "only"))
            ):
                own = cue
        if own or verb not in ("not", "swap"):
            return own or verb
        return verb if has(before, "and", "or") and verb == "not" and not mention.count else "want"

    @staticmethod
    def _closing_verb(clause: Clause, last: Mention) -> str:
        """A verb may also close the clause: 薯条不要了, "phở bò bao nhiêu", "the pizza was great"."""
        after = clause[last.end :]
        if has(after, "price") or (has(clause, "there_is") and has(after, "particle")) or has(after, "have"):
            return "ask"
        if has(after, "past", "opinion") and not last.count:
            return "aside"
        words = [token for token in after if not token.is_a("filler", "polite", "the", "order")]
        dropped = len(words) == 1 and words[0].is_a("remove", "cancel", "drop_after")
        return "remove" if dropped else ""

    def _pairs_with(self, first: Mention, second: Mention, between: Clause, clause: Clause) -> bool:
        """Two dishes may make one edit: "A instead of B", "change A to B", "A or B"."""
        items = self.reading.items
        if not items or items[-1] is not first.item:
            return False
        if has(between, "instead_of") or (between and between[-1].is_a("not") and not has(between, "no", "and")):
            first.item.action, first.item.replaces = "swap", second.item.skus
        elif has(between, "into", "change") and has(clause[: second.start], "change") and not has(between, "and"):
            items[-1] = second.item
            second.item.action, second.item.replaces = "swap", [] if first.item.guessed else first.item.skus
            if first.count and not second.count and not first.count.is_a("article"):
                second.take(first.count)
            if first.count and first.item.quantity == second.item.quantity:  # "swap one pizza for a burger"
                items[-1:] = [first.item.model_copy(update={"action": "remove"}), second.item]
                second.item.action, second.item.replaces = "add", []
        elif has(between, "or"):
            first.item.skus = list(dict.fromkeys(first.item.skus + second.item.skus))
            first.item.said = self._text(clause[first.start + bool(first.count) : second.end])
        else:
            return False
        return True

    def _settle(
        self, mention: Mention, verb: str, before: Clause, after: Clause, *, bare: bool, clause: Clause
    ) -> None:
        item, items = mention.item, self.reading.items
        counted = mention.count is not None and not mention.count.is_a("article")
        asks = has(clause, "question") and not has(clause, "want", "more", "change", "remove", "cancel") and not counted
        if verb == "ask" or (asks and bare and not self.lines):
            self.reading.asked.append(item)
            self.reading.whole, self.reading.edible = self.reading.whole or mention.whole, mention.edible
            return
        close = not any(map(is_unknown, before[-2:]))
        loose = any(map(is_unknown, mention.words)) and not mention.count and not (verb and not item.skus)
        meant = (verb and close and not (loose and not mention.whole)) or counted or (bare and not loose)
        meant = meant or (mention.whole and close and (mention.count or has(after[:1], "fact") or has(before, "and")))
        if verb == "aside" or not meant or (asks and not verb and not bare):
            self.reading.asides += [item] if mention.whole else []
            return

        self.reading.edible |= mention.edible
        self.reading.whole |= mention.whole
        earlier = next((each for each in items if each.skus == item.skus and each.action != "remove"), None)
        if verb in ("remove", "not"):
            item.action = "remove"
            item.quantity = None if verb == "not" or not counted else item.quantity
            if verb == "not" and earlier is None and items and self.correcting | (items[-1].action == "set"):
                if has(before, "not") and not has(before, "no") and items[-1].action in ("set", "swap"):
                    items[-1].action, items[-1].replaces = "swap", item.skus  # "chicken pho, not beef"
                    return
        elif (
            items
            and items[-1].action == "remove"
            and items[-1].quantity is None
            and verb != "add"
            and (not mention.count or has(after, "instead"))
        ):
            item.action, item.replaces = "swap", items.pop().skus  # "not beef, chicken"
        elif has(after, "instead") or (verb == "swap" and not has(after, "into")):
            item.action = "swap"
        elif verb == "add" or has(after[:1], "more", "also") or (earlier and mention.count and not self.correcting):
            item.action = "add"
        elif verb == "only" or has(after[:1], "only"):
            item.action = "only"
        elif self.correcting and has(clause, "mean"):
            item.action = "swap"
        items.append(item)

    def _leftovers(self, clause: Clause, inside: set[int], found: list[Mention], foods: list[Mention]) -> None:
        """Wishes go to the dish beside them, and a lone number to the dish under discussion."""
        items = self.reading.items
        ordered = [mention for mention in foods if any(mention.item is item for item in items)]
        styles = {mention.start: mention for mention in found if not mention.item.said}
        chatty = any(is_unknown(token) for position, token in enumerate(clause) if position not in inside)
        skip = -1
        for position, token in enumerate(clause):
            style = styles.get(position)
            if token.is_a("wish") or (style and not has(clause, "question", "past", "opinion")):
                start = position - (not style and is_count(at(clause, position - 1)) and position - 1 not in inside)
                end = style.end if style else position + 1
                if style and at(clause, start - 1).is_a("not"):
                    start -= 1
                self._wish(self._text(clause[start:end]), position, ordered)
                skip = end
            elif is_count(token) and position not in inside and position >= skip and not token.is_a("article"):
                following = at(clause, position + 1)
                if following.is_a("wish") or (chatty and not has(clause, "change")) or is_unknown(following):
                    continue
                if not at(clause, position - 1).is_a("instead_of", "for") and not (
                    at(clause, position - 1).is_a("not") and not clause[position - 1].is_a("no")
                ):
                    self._lone_number(token, clause, position, ordered)

    def _wish(self, text: str, position: int, ordered: list[Mention]) -> None:
        before = [mention.item for mention in ordered if mention.start < position]
        items = [item for item in self.reading.items if item.action != "remove"]
        item = next(iter(before[-1:] or [mention.item for mention in ordered] or items[-1:]), None)
        if item is None:
            self.reading.items.append(Item(note=text))
        else:
            item.note = ", ".join(filter(None, (item.note, text)))

    def _lone_number(self, count: Token, clause: Clause, position: int, ordered: list[Mention]) -> None:
        items = self.reading.items
        edit = Item(quantity=count.number, vague=count.number is None)
        if has(clause, "each"):
            targets = [item for item in items if item.quantity is None and item.action != "remove"]
            open_lines = [line for line in self.lines if len(line["skus"]) > 1]
            if not targets:
                lines = open_lines[:1] or self.lines
                targets = [Item(said=line["said"], skus=[sku]) for line in lines for sku in line["skus"]]
                items += targets
            for item in targets:
                item.quantity, item.vague = edit.quantity, edit.vague
            return
        if has(clause, "past", "question") and not has(clause, "want", "change") or (edit.vague and ordered):
            return
        edit.action = "add" if has(clause, "more") else "remove" if has(clause, "remove", "fewer") else "set"
        focus = [sku for sku in self.heard.focus if sku in self.heard.menu.dishes]
        if focus and (not items or at(clause, position + 1).is_a("of")):  # "I'll take two", "two of those"
            edit.skus, edit.said = focus, self.heard.menu.name(focus[0], self.heard.language)
            items.append(edit)
            self.reading.whole = True
        elif items and items[-1].quantity is None and items[-1].said and not items[-1].vague and edit.action == "set":
            items[-1].quantity, items[-1].vague = edit.quantity, edit.vague
        elif items and not (self.correcting or has(clause, "change", "only", "more", "into", "want")):
            if count.number != items[-1].quantity:
                self.reading.unclear.append(self._text([count]))
        else:
            items.append(edit)
