"""Groups a message's counts, dishes and wishes: which belongs to which."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agents.orders.menu import Amount, Menu
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.tokens import AMOUNTS, NOTHING, Token, at, has, is_han, joined

COUNTING = ("want", "more", "drop", "part")  # the roles of a number that is a quantity


@dataclass(eq=False)
class Wish:
    name: Token
    amount: Amount
    words: str  # as the customer put it, for a note


@dataclass(eq=False)
class Mention:
    """One dish as a message speaks of it. Without a dish, it is about one that is already in hand."""

    clause: Clause
    count: Token | None = None
    dish: Token | None = None
    wishes: list[Wish] = field(default_factory=list)
    strange: list[Token] = field(default_factory=list)  # food that is not in the dish's name: "chicken" burger
    parts: list["Mention"] = field(default_factory=list)  # "two teas, one with ice"

    @property
    def role(self) -> str:
        return self.dish.role if self.dish else self.count.role if self.count else "want"

    @property
    def quantity(self) -> int:
        return (self.count.number or 0) if self.count else 0

    @property
    def is_ordered(self) -> bool:
        return self.role not in ("passing", "asked", "drop")

    @property
    def says_what_is_wanted(self) -> bool:
        is_counted = self.count is not None and self.count.role != "drop"
        return self.is_ordered and (is_counted or any(wish.name.role != "passing" for wish in self.wishes))


def mentions_in(clauses: Sequence[Clause], text: str, menu: Menu) -> list[Mention]:
    grouping = _Grouping(text, menu)
    for clause in clauses:
        grouping.read(clause)
    return _with_parts(_with_opening_wishes(grouping.mentions), clauses)


class _Grouping:
    def __init__(self, text: str, menu: Menu) -> None:
        self.mentions: list[Mention] = []
        self._text, self._menu = text, menu

    def read(self, clause: Clause) -> None:
        tokens, first = clause.tokens, len(self.mentions)
        facts = [token for token in tokens if token.is_a("dish") or token.is_a("number")]
        counts_follow = bool(facts) and facts[0].is_a("dish") and facts[-1].is_a("number")  # 炒饭两份可乐一瓶
        for index, token in enumerate(tokens):
            last = self.mentions[-1] if len(self.mentions) > first else None
            if token.is_a("dish"):
                self._dish(clause, index, last)
            elif token.is_a("wish"):
                self._wish(clause, index, last)
            elif token.is_a("rest") and self.mentions and not has(tokens[max(index - 1, 0) : index + 2], "number"):
                self.mentions.append(Mention(clause, replace(token, number=None, role="part")))
            elif token.is_a("number") and _is_count(tokens, index):
                own = self.mentions[first:] if has(tokens[:index], "each") else [last] if last else []
                bare = [mention for mention in own if mention.dish and not mention.count]
                if bare and (counts_follow or at(tokens, index - 1).is_a("times")):
                    for mention in bare:
                        mention.count = token
                        if mention.dish and mention.role == "drop" and token.role == "want":
                            mention.dish.role, mention.dish.certainty = "want", 1.0  # "change the pizza to 2"
                elif last and not (last.dish or last.count) and token.role == "part":
                    last.count = token  # "no onions on one of them"
                else:
                    self._count(clause, index)

    def _count(self, clause: Clause, index: int) -> None:
        """Opens a mention. A count of nothing that the menu or the examples know is of a dish that we lack."""
        mention, following = Mention(clause, clause.tokens[index]), clause.tokens[index + 1 :]
        unknown = next((place for place, token in enumerate(following) if token.kinds), len(following))
        if (
            unknown
            and not at(following, unknown).is_a("dish", "wish")
            and (clause.intent == "order" or clause.tokens[index].text.isdigit())
        ):
            mention.dish = replace(joined(following[:unknown], "dish"), role="want")
        self.mentions.append(mention)

    def _dish(self, clause: Clause, index: int, last: Mention | None) -> None:
        token, before = clause.tokens[index], at(clause.tokens, index - 1)
        if last and last.dish and last.dish.end == before.end and self._is_one_dish(last, token):
            return
        if last and last.dish and before.is_a("with") and set(last.dish.dishes) > set(token.dishes) > set():
            last.dish = replace(token, role=last.dish.role)  # "a sandwich with tuna"
        elif last and not last.dish and (last.wishes or not before.is_a("and")) and not self._wishes_back(last, token):
            last.dish = token
            if last.count:  # what the menu does not know stays with the dish: "a hawaiian pizza"
                unknown = [each for each in clause.tokens[:index] if each.start >= last.count.end and not each.kinds]
                last.wishes += [Wish(each, "with", self._text[each.start : each.end]) for each in unknown]
        else:
            self.mentions.append(Mention(clause, dish=token, wishes=self._taken_from(last, clause, index)))

    def _is_one_dish(self, mention: Mention, token: Token) -> bool:
        """Joins two names side by side, unless each is a dish in its own right."""
        assert mention.dish
        pair = sorted([mention.dish, token], key=lambda name: not name.is_a("whole_dish"))
        if (
            pair[1].is_a("whole_dish")
            or (pair[1].role != pair[0].role == "drop")
            or not has([each for each in pair if not each.is_a("whole_dish")], "food")
        ):
            return False
        known = pair[0].is_a("whole_dish") or (pair[0].dishes and not pair[1].dishes and not pair[0].is_a("food"))
        whole = joined([mention.dish, token], "dish", *(pair[0].kinds if known else ()))
        mention.dish = replace(whole, role=pair[0].role, dishes=pair[0].dishes if known else ())
        mention.strange.append(pair[1])
        return True

    def _wishes_back(self, mention: Mention, dish: Token) -> bool:
        """Hands a clause's opening wishes to the dish before, if the dish that follows them is another matter."""
        earlier = self.mentions[:-1]
        is_apart = has([each for each in mention.clause.tokens if each.end <= dish.start][-1:], "and")
        if mention.count or not (earlier and is_apart):
            return False
        earlier[-1].wishes += self.mentions.pop().wishes
        return True

    def _taken_from(self, last: Mention | None, clause: Clause, index: int) -> list[Wish]:
        """The wishes between an "and" and an uncounted dish are that dish's: "a pizza and large fries"."""
        start = index
        while at(clause.tokens, start - 1).is_a("wish"):
            start -= 1
        if not (last and at(clause.tokens, start - 1).is_a("and")):
            return []
        options = {sku for dish in clause.tokens[index].dishes for sku in self._menu.dishes[dish].options}
        taken = [wish for wish in last.wishes if wish.name in clause.tokens[start:index]]
        taken = [wish for wish in taken if not wish.name.options or options & set(wish.name.options)]
        last.wishes = [wish for wish in last.wishes if wish not in taken]
        return taken

    def _wish(self, clause: Clause, index: int, last: Mention | None) -> None:
        tokens, token = clause.tokens, clause.tokens[index]
        wish = _wish_at(clause, index, self._text)
        wanted = [mention for mention in self.mentions if mention.is_ordered]
        is_request = (
            (wish.amount != "with" and token.certainty < 0.95)
            or (last and last.is_ordered)
            or (token.is_a("whole_option") and (wanted or wish.amount != "with" or has(tokens, "all")))
        )
        if (
            has(tokens[:index] if last else tokens, "allergy")
            or token.role == "asked"
            or (token.role == "passing" and not is_request)
        ):
            return
        ahead = next((each for each in tokens[index + 1 :] if each.is_a("dish", "number")), None)
        is_for_all = any(
            (each.is_a("all") and not at(tokens, place + 1).is_a("no"))
            or (each.is_a("all") and not at(tokens, place - 1).is_a("wish"))
            for place, each in enumerate(tokens)
        )
        if last:
            last.wishes.append(wish)
        elif not wanted or (ahead and (ahead.is_a("dish") or ahead.role == "part")):
            self.mentions.append(Mention(clause, wishes=[wish]))
        else:
            for mention in [each for each in wanted if each.dish] if is_for_all and wanted[0].dish else wanted[-1:]:
                if mention is wanted[-1] or not token.options or _accepts(mention, wish, self._menu):
                    mention.wishes.append(wish)


def _is_count(tokens: Sequence[Token], index: int) -> bool:
    token, before = tokens[index], at(tokens, index - 1)
    following = [each for each in tokens[index + 1 :] if not each.is_a("link", "side", "times")]
    first = at(following, 0)
    if (
        token.is_a("people")
        or token.role in ("replaced", "unsure")
        or (first.is_a("wish") and (token.number or 0) > 20)
    ):
        return False  # "50% sugar"
    named = next((each for each in following if each.kinds and not each.is_a("wish", "and", *AMOUNTS)), NOTHING)
    if first.is_a("dish") or (named.is_a("dish") and named.role not in ("passing", "asked") and token.role != "drop"):
        return True
    if before.is_a("with", "no") and first.is_a("wish") and token.number == 1:
        return False  # "with a thin crust", 加个蛋
    if token.is_a("article") and token.role != "more":
        is_first = not has(tokens[:index], "dish")
        if first.is_a("whole_option"):
            return is_first
        is_opening = is_first or (before.is_a("and") and not first.kinds)
        return token.role == "want" and is_opening and bool(following) and not first.is_a("common", *AMOUNTS)
    return token.role in COUNTING or (first.is_a("whole_option") and not is_han(token.text))


def _wish_at(clause: Clause, index: int, text: str) -> Wish:
    """An amount stands before its wish, and a "no" also before a list: "hold the ham and onions"."""
    tokens, name = clause.tokens, clause.tokens[index]
    said = text[name.start : name.end]
    start = index - at(tokens, index - 1).is_a("article")
    while start and index - start < 4 and not tokens[start - 1].is_a("wish", "dish", "number", "with", "and", "or"):
        start -= 1
    start -= 2 * (at(tokens, start - 1).is_a("with") and at(tokens, start - 2).is_a("no"))  # "don't add"
    cues = [each for each in tokens[start:index] if each.is_a(*AMOUNTS)]
    if cues:
        cue = next((each for each in cues if each.is_a("no")), cues[-1])
        return Wish(name, _amount(cue), text[cue.start : name.end])

    linked = tokens[start:index]
    previous = start - 1 - at(tokens, start - 1).is_a("and", "or")
    in_list = at(tokens, start - 1).is_a("and", "or") or has(_run_of_wishes(tokens, index), "or")
    if in_list and at(tokens, previous).is_a("wish") and all(each.is_a("link") for each in linked):
        earlier = _wish_at(clause, previous, text)
        if earlier.amount == "no":
            return Wish(name, "no", earlier.words.removesuffix(text[earlier.name.start : earlier.name.end]) + said)

    run = _run_of_wishes(tokens, index)
    rest = tokens[index + len(run) :]  # Vietnamese and Chinese may put it after
    cue_after = next((each for each in rest[:4] if each.is_a(*AMOUNTS)), None)
    is_question = (
        cue_after and cue_after.is_a("no") and not (is_han(name.text) or any(each.role == "drop" for each in run))
    )  # "… không?"
    if cue_after and not (has(rest, "wish", "dish") or text.isascii() or is_question):
        return Wish(name, _amount(cue_after), text[name.start : cue_after.end])
    if name.role == "drop" and not has(tokens, "dish", "number", *AMOUNTS):  # "leave the chillies off"
        return Wish(name, "no", clause.quote(text))
    return Wish(name, "with", said)


def _amount(cue: Token) -> Amount:
    return "no" if cue.is_a("no") else "extra" if cue.is_a("extra") else "light"


def _run_of_wishes(tokens: Sequence[Token], index: int) -> Sequence[Token]:
    end = index
    while at(tokens, end).is_a("wish", "and", "or"):
        end += 1
    return tokens[index:end]


def _accepts(mention: Mention, wish: Wish, menu: Menu) -> bool:
    dishes = mention.dish.dishes if mention.dish else ()
    return any(sku in menu.dishes[dish].options for dish in dishes for sku in wish.name.options)


def _with_parts(mentions: list[Mention], clauses: Sequence[Clause]) -> list[Mention]:
    """Ties each mention without a dish to the one before: as its count, as some of it, or as another of its kind."""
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
                mention.wishes, mention.strange = whole.wishes + mention.wishes, whole.strange
                tied.remove(whole)
            tied.append(mention)
        else:
            tied.append(mention)
    return tied


def _with_opening_wishes(mentions: list[Mention]) -> list[Mention]:
    """Wishes that come before any dish are for the first one, or for all if they say so."""
    dishes = [mention for mention in mentions if mention.dish and mention.is_ordered and mention.count]
    if not dishes or mentions[0].dish or mentions[0].count:
        return mentions
    for mention in dishes if has(mentions[0].clause.tokens, "all") else dishes[:1]:
        mention.wishes = mentions[0].wishes + mention.wishes
    return mentions[1:]


def _is_its_count(mention: Mention, whole: Mention, named: Sequence[Mention], clauses: Sequence[Clause]) -> bool:
    """Not if the number may be another dish's, or stands alone after a count, as an hour may."""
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
