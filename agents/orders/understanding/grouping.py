"""Groups each clause's counts, dishes and wishes into mentions."""

from collections.abc import Sequence
from dataclasses import replace

from agents.orders.menu import Menu
from agents.orders.understanding.linking import linked, with_opening_wishes
from agents.orders.understanding.mentions import Mention, Wish
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.tokens import AMOUNTS, NOTHING, Token, at, has, is_han, joined
from agents.orders.understanding.wishes import wish_at

COUNTING = ("want", "more", "drop", "part")  # the roles of a number that is a quantity


def mentions_in(clauses: Sequence[Clause], text: str, menu: Menu) -> list[Mention]:
    grouping = _Grouping(text, menu)
    for clause in clauses:
        grouping.read(clause)
    return linked(with_opening_wishes(grouping.mentions), clauses)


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
        """Opens a mention. Unknown words after a count are taken for a dish that the menu lacks."""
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
        elif (
            last
            and not last.dish
            and (last.wishes or not before.is_a("and"))
            and not self._gives_wishes_to_previous(last, token)
        ):
            last.dish = token
            if last.count:  # what the menu does not know stays with the dish: "a hawaiian pizza"
                unknown = [each for each in clause.tokens[:index] if each.start >= last.count.end and not each.kinds]
                last.wishes += [Wish(each, "with", self._text[each.start : each.end]) for each in unknown]
        else:
            self.mentions.append(Mention(clause, dish=token, wishes=self._wishes_taken_from(last, clause, index)))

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
        mention.other_foods.append(pair[1])
        return True

    def _gives_wishes_to_previous(self, mention: Mention, dish: Token) -> bool:
        """In "a pizza, no olives and a coke", moves the wish to the dish before it. Returns whether it did."""
        earlier = self.mentions[:-1]
        is_apart = has([each for each in mention.clause.tokens if each.end <= dish.start][-1:], "and")
        if mention.count or not (earlier and is_apart):
            return False
        earlier[-1].wishes += self.mentions.pop().wishes
        return True

    def _wishes_taken_from(self, last: Mention | None, clause: Clause, index: int) -> list[Wish]:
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
        wish = wish_at(clause, index, self._text)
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


def _accepts(mention: Mention, wish: Wish, menu: Menu) -> bool:
    dishes = mention.dish.dishes if mention.dish else ()
    return any(sku in menu.dishes[dish].options for dish in dishes for sku in wish.name.options)
