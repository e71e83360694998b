"""Groups a clause's words into quantities, wishes ("no onions") and mentions of food ("two large pizzas")."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from agents.orders.grammar.dishes import DishIndex
from agents.orders.grammar.words import Token, at, joined
from agents.orders.state import Item

EDIBLE = ("dish", "part", "food")
_DOZEN = 12
_AMOUNTS = (_DOZEN, 100, 1000, 10_000, 1_000_000)


def is_content(token: Token) -> bool:
    """Whether a word may belong to a dish's name, as any unknown word may."""
    return token.is_a(*EDIBLE, "topping", "style") or is_unknown(token)


def is_unknown(token: Token) -> bool:
    return not token.kinds and token.text[0].isalpha()


def is_count(token: Token) -> bool:
    return token.is_a("number", "few")


def with_quantities(tokens: Sequence[Token]) -> list[Token]:
    """Make one token of each quantity, and set aside the numbers that count no dishes."""
    found: list[Token] = []
    for index, token in enumerate(tokens):
        last, before, following = at(found, len(found) - 1), at(found, len(found) - 2), at(tokens, index + 1)
        if token.is_a("remove") and token.is_a("food"):  # unaccented, "bo" is both bỏ (drop) and bò (beef)
            verb = following.is_a(*EDIBLE, "topping") or (is_count(following) and not is_count(last))
            found.append(
                joined([token], *(["remove", "lead"] if verb or last.is_a("dish") else token.kinds & {*EDIBLE}))
            )
        elif token.is_a("people") and last.is_a("measure") and is_count(before):
            found[-2:] = [joined([before, last, token], "people")]
        elif token.is_a("people") and is_count(last) and not last.is_a("article"):
            found[-1] = joined([last, token], "people")
        elif not is_count(token):
            found.append(token)
        elif token.kinds - {"number", "few", "article", "pronoun"} and not following.is_a(*EDIBLE, "measure"):
            found.append(joined([token], *token.kinds - {"number", "few"}))  # "sau" is both six and after
        elif (
            token.is_a("pronoun")
            and last.is_a(*EDIBLE, "style", "ordinal", "last", "the", "fact")
            and not (is_content(following) or following.is_a("more", "each", "of"))
        ):
            found.append(joined([token], "filler"))  # "the beef one"
        elif is_count(last) and (token.number in _AMOUNTS and not token.text.isdigit()):
            found[-1] = joined([last, token], "number", number=(last.number or 1) * (token.number or 1))
        elif last.is_a("article") and is_count(last):
            found[-1] = token
        elif is_count(last) and token.is_a("article"):  # "half a", but "make it 3 a large one" is two counts
            found += [token] if last.is_a("number") else []
        elif is_count(last):
            found[-1] = joined([last, token], "few")  # 两三, "2 3"
        elif (last.is_a("or") or last.text == "-") and is_count(before):
            found[-2:] = [joined([before, last, token], "few")]
        elif last.text == "-" and last.end == token.start and (before.end < last.start or not before.text):
            found[-1] = joined([last, token], "few")  # minus two
        else:
            found.append(token)
    return found


def with_wishes(tokens: Sequence[Token], index: DishIndex, ordered: set[str]) -> list[Token]:
    """Make one token of each wish. "No salami" is a wish after another dish, unless salami has been ordered."""
    found: list[Token] = []
    position = 0
    while position < len(tokens):
        lead, last = tokens[position], at(found, len(found) - 1)
        start = position + 1
        while lead.is_a("lead", "more") and at(tokens, start).is_a("lead", "more", "any"):
            start += 1
        end = start
        while is_content(at(tokens, end)) and (end == start or not tokens[end].is_a("dish")):
            end += 1
        words = tokens[start:end]
        if not (words and lead.is_a("lead", "more", "with")) or (is_count(last) and lead.is_a("more")):
            found.append(lead)
            position += 1
            continue
        if lead.is_a("with") and last.is_a("dish") and not words[0].is_a("dish") and index.having([last, *words]):
            found += words  # "pho with beef" names a dish
        elif _is_wish(lead, words, last, at(tokens, end), ordered):
            while at(tokens, end).is_a("and", "or") and at(tokens, end + 1).is_a("topping"):
                end += 2
            found.append(joined(tokens[position:end], "wish"))
        else:
            found += tokens[position:start]
            end = start
        position = end
    return found


def _is_wish(lead: Token, words: Sequence[Token], last: Token, following: Token, ordered: set[str]) -> bool:
    after_dish = last.is_a("dish", "part", "wish", "style", "with")
    if words[0].is_a("dish"):
        return lead.is_a("lead") and after_dish and not ordered & set(words[0].skus)
    if words[0].is_a("style") and following.is_a("dish"):
        return lead.is_a("lead")  # "add large fries" adds a dish
    if any(word.is_a("topping", "style") for word in words):
        return True
    if lead.is_a("lead"):
        return after_dish or (words[0].is_a(*EDIBLE) and not following.is_a("dish"))
    return lead.is_a("with") and after_dish and not any(word.is_a("food") for word in words)


@dataclass
class Mention:
    """Words that may name a dish, at `start:end` of their clause, quantity included."""

    start: int
    end: int
    words: Sequence[Token]
    count: Token | None = None
    measured: bool = False  # "a bowl of …" is food, whatever follows
    item: Item = field(default_factory=Item)

    @property
    def whole(self) -> bool:
        return any(word.is_a("dish") and not word.is_a("mistyped") for word in self.words)

    @property
    def edible(self) -> bool:
        return self.measured or any(word.is_a(*EDIBLE) for word in self.words)

    def take(self, count: Token) -> None:
        self.count = count
        self.item.quantity, self.item.vague = count.number, count.number is None


def mentions(clause: Sequence[Token], typed: str, index: DishIndex, *, modifiers_follow: bool) -> list[Mention]:
    found = []
    for start, end in _names(clause):
        mention = Mention(start, end, clause[start:end])
        back = start - 1
        while at(clause, back).is_a("measure", "of", "the", "more", "times", "praise", "wish") and not is_count(
            clause[back]
        ):
            back -= 1
        if is_count(at(clause, back)):
            mention.start, mention.count = back, clause[back]
        mention.measured = any(token.is_a("portion") for token in clause[back + 1 : start])
        found.append(mention)
    for mention in found:
        mention.item = _item(mention, typed, index, modifiers_follow)
        if mention.count:
            mention.take(mention.count)
    _count_from_behind(found, clause)
    return found


def _names(clause: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Runs of content words, cut so that each holds one dish. "A salami pizza" stays whole, to be asked about."""
    for content, group in groupby(range(len(clause)), lambda position: is_content(clause[position])):
        run = list(group)
        dishes = [position for position in run if clause[position].is_a("dish")]
        counted = is_count(at(clause, run[0] - 1)) or is_count(at(clause, run[0] - 2))
        compound = counted and len(dishes) == 2 and dishes[1] - dishes[0] == 1
        if content:
            cuts = [] if compound else [position + 1 for position in dishes[:-1]]
            yield from pairwise([run[0], *cuts, run[-1] + 1])


def _item(mention: Mention, typed: str, index: DishIndex, modifiers_follow: bool) -> Item:
    def text(words: Sequence[Token]) -> str:
        return typed[words[0].start : words[-1].end]

    words = list(mention.words)
    dishes = [word for word in words if word.is_a("dish")]
    if len(words) == len(dishes) and (same := set.intersection(*(set(dish.skus) for dish in dishes))):
        return Item(said=text(words), skus=[sku for sku in dishes[0].skus if sku in same])

    # Chatter runs on after a dish and, where no quantity sets it off, before it too.
    named = [position for position, word in enumerate(words) if word.is_a(*EDIBLE, "topping", "style")]
    trailing = words[named[-1] + 1 :] if dishes else []
    if dishes or (named and not mention.count):
        words = words[0 if mention.count else named[0] : named[-1] + 1 if dishes else None]
    wishes = [text(trailing)] if trailing and modifiers_follow and len(trailing) <= 2 else []

    # "Large" may be part of a name on this menu, or else a wish.
    plain = [word for word in words if word.is_a("dish") or not word.is_a("style")]
    for name in words, plain:
        exact = [word.skus for word in name] == [dishes[0].skus] if dishes else False
        if skus := list(dishes[0].skus) if exact else index.having(name):
            if name is plain:
                wishes[:0] = [text([word]) for word in words if word not in plain]
            said = " ".join(word.text for word in name)
            generic = not dishes and all(word.is_a("food", "topping", "style") for word in name)
            guessed = generic and len(skus) == 1 and not index.is_head(said, skus[0])
            return Item(said=text(name), skus=skus, guessed=guessed, note=", ".join(wishes))
    if not plain:
        return Item(note=text(words))
    if len(dishes) == 1 and all(word.is_a("dish", "topping") and not word.is_a("food") for word in plain):
        extras = [text([word]) for word in words if word is not dishes[0]]  # "a cheese burger"
        if modifiers_follow == (words[0] is not dishes[0]):
            return Item(said=text(dishes), skus=list(dishes[0].skus), note=", ".join([*extras, *wishes]))
    nearest = [sku for dish in dishes for sku in dish.skus] or index.nearest(text(plain))
    return Item(said=text(plain), skus=nearest, guessed=True)


def _count_from_behind(found: list[Mention], clause: Sequence[Token]) -> None:
    """Quantities that follow their dishes: "dumplings x2", 炒饭两份可乐一瓶, "burgers and fries, two each"."""

    def behind(mention: Mention) -> int | None:
        position = mention.end
        while at(clause, position).is_a("times", "want", "into", "change", "only", "wish") or (
            at(clause, position).text in ("-", ":")
        ):
            position += 1
        counts = is_count(at(clause, position)) and not clause[position].is_a("article")
        return position if counts else None

    foods = [mention for mention in found if mention.edible]
    for first, mention in enumerate(foods):
        if mention.count is None and behind(mention) is not None:
            # From here on, a number between two dishes belongs to the first only if the list ends in a number too.
            rest = foods[first:]
            chain = next(
                (rest[:size] for size in range(1, len(rest)) if rest[size].start != behind(rest[size - 1])), rest
            )
            places = [behind(each) for each in chain]
            claimed = {other.start for other in found if other not in chain and other.measured}
            if places[-1] is not None and places[-1] not in claimed:
                for each, place in zip(chain, places, strict=True):
                    if place is not None:
                        each.start += each.count is not None and 1 + at(clause, each.start + 1).is_a("measure")
                        each.take(clause[place])
                        each.end = place + 1 + at(clause, place + 1).is_a("measure")
