"""Applies a change's items to the dishes of a draft. One that could mean several lines is asked about."""

from agents.core.text import fold
from agents.orders.state import MAX_LINES, MAX_TEXT, Change, Draft, Item, Line, is_settled
from agents.orders.voice import Voice


def _among(line: Line, lines: list[Line]) -> bool:
    """By identity, as two lines may be equal."""
    return any(line is other for other in lines)


class Basket:
    def __init__(self, draft: Draft, voice: Voice) -> None:
        self.draft, self.lines, self.voice, self.index = draft, draft["lines"], voice, voice.menu.index
        self.told: list[str] = []
        self.doubts: list[str] = []
        self._earlier = list(self.lines)  # as they were before this message
        self._touched: list[Line] = []
        self._recounted = False

    def apply(self, change: Change) -> None:
        held, self.draft["held"] = self.draft["held"], {}
        offers = [line for line in self.lines if line["guessed"]]
        items = self._answered(change, Item(**held)) if held else change.items
        if not held and (change.choice or change.intent == "yes"):
            self._accept(change.choice)
        for item in items:
            self._edit(item)
        if any(item.action == "only" for item in items):
            self._keep_only(items)
        self._withdraw(offers, change)
        self.draft["note"] = self._noted(self.draft["note"], change.note)

    def _withdraw(self, offers: list[Line], change: Change) -> None:
        """A substitute is offered once. A dish that the customer may have meant waits for their answer."""
        answered = change.intent == "no" or any(_among(offer, self._touched) for offer in offers)
        fits = self.index.named if change.items else self.index.containing
        for offer in offers:
            if offer["guessed"] and (answered or not fits(offer["said"])) and self._drop(offer) and not self._touched:
                self.told.append(self.voice.say("left_out", dish=offer["said"]))

    def _answered(self, change: Change, held: Item) -> list[Item]:
        """An edit that had to ask "which dish?" goes to the dish that is now named."""
        named = change.items[0].skus if len(change.items) == 1 and change.items[0].quantity is None else []
        if change.choice and 0 < change.choice <= len(self.lines):
            named = self.lines[change.choice - 1]["skus"]
        if not self._matching(named):
            return change.items
        answer = {"action": "swap", "replaces": named} if held.said else {"skus": named, "said": "…"}
        return [held.model_copy(update=answer)]

    def _accept(self, choice: int | None) -> None:
        """A yes takes up the one dish on offer; "the second" picks from several."""
        line = next((line for line in self.lines if not is_settled(line)), None)
        if line is None or (choice is None and len(line["skus"]) > 1):
            return
        if 0 < (place := choice or 1) <= len(line["skus"]):
            line["skus"], line["guessed"] = [line["skus"][place - 1]], False

    def _matching(self, skus: list[str]) -> list[Line]:
        return [line for line in self.lines if set(line["skus"]) & set(skus)]

    def _drop(self, line: Line) -> bool:
        count = len(self.lines)
        self.lines[:] = [other for other in self.lines if other is not line]
        return len(self.lines) < count

    def _edit(self, item: Item) -> None:
        if not item.said:
            self._edit_unnamed(item)
        elif item.action == "remove":
            self._remove(item)
        elif self._settles_question(item):
            return
        elif item.action == "add_or_swap" and self._earlier:
            self._hold(item)
        elif item.action == "swap":
            self._swap(item)
        else:
            same = [line for line in self._matching(item.skus) if is_settled(line)] if not item.guessed else []
            if item.action == "add":  # "a tea" is asked about even beside a milk tea, and a wish makes its own line
                same = [line for line in same if line["skus"] == item.skus and line["note"] == item.note]
            if len(same) > 1:
                same = [line for line in same if line["note"] == item.note] or same
            if len(same) > 1 and item.quantity is not None:
                self._hold(item.model_copy(update={"said": ""}))
            elif same:
                self._update(same[0], item)
            else:
                self._append(item)

    def _edit_unnamed(self, item: Item) -> None:
        """A quantity or a wish with no dish: "make that three", "no onions"."""
        uncounted = [line for line in self.lines if not line["quantity"] and item.quantity is not None]
        if len(lines := self._touched[-1:] or uncounted[:1] or self.lines) == 1:
            refused = lines[0]["guessed"] and fold(lines[0]["said"]) in fold(item.note)  # "no sushi, then"
            if not refused:
                self._update(lines[0], item)
        elif item.quantity is None and not item.vague:
            if not any(line["guessed"] and fold(line["said"]) in fold(item.note) for line in lines):
                self.draft["note"] = self._noted(self.draft["note"], item.note)
        elif lines:
            self._hold(item)

    def _hold(self, item: Item) -> None:
        self.draft["held"] = item.model_dump()

    def _remove(self, item: Item) -> None:
        lines = [line for line in self.lines if fold(line["said"]) == fold(item.said)]
        lines = lines or ([] if item.guessed and not item.skus else self._matching(item.skus))
        if not lines or (item.guessed and len(item.said.split()) > 1 and fold(lines[0]["said"]) != fold(item.said)):
            if self._earlier and not self._touched:
                self.doubts.append(self.voice.say("not_in_order", dish=item.said))
        elif len({tuple(line["skus"]) for line in lines}) > 1:
            self._hold(item.model_copy(update={"said": ""}))
        else:
            for line in lines[-1:] if item.quantity else lines:
                self._update(line, item)

    def _settles_question(self, item: Item) -> bool:
        """Take "beef" as the answer to "which pho?". "One beef" of two leaves the other to ask about."""
        line = next((line for line in self._matching(item.skus) if not is_settled(line)), None)
        fresh = line is not None and not _among(line, self._earlier)
        if line is None or (item.guessed and len(item.said.split()) > 1) or (fresh and line["skus"] == item.skus):
            return False
        if (fresh and (line["guessed"] or self.index.named(item.said))) or item.action == "add":
            return False  # "a tea and a milk tea" are two things
        skus = [sku for sku in line["skus"] if sku in item.skus]
        part = item.action == "set" and not line["guessed"] and 0 < (item.quantity or 0) < line["quantity"]
        if part and len(skus) < len(line["skus"]):
            line["quantity"] -= item.quantity or 0
            self._append(item.model_copy(update={"skus": skus, "guessed": False, "note": item.note or line["note"]}))
        else:
            line["skus"], line["guessed"] = skus, False
            self._update(line, item.model_copy(update={"action": "set"}))
        return True

    def _swap(self, item: Item) -> None:
        old = self._matching(item.replaces) if item.replaces else self._likely_replaced(item)
        if len(old) > 1:
            self._hold(item.model_copy(update={"replaces": []}))
        elif not old:
            self._edit(item.model_copy(update={"action": "set"}))
        elif is_settled(old[0]) and old[0]["skus"][0] in item.skus and not (item.guessed or item.replaces):
            self._update(old[0], item)
        elif item.guessed and not item.skus:  # nothing to swap it for, so the old dish stays
            self.doubts.append(self.voice.say("unknown", dish=item.said))
        else:
            self._replace(old[0], item)

    def _likely_replaced(self, item: Item) -> list[Line]:
        """As "make it chicken pho" replaces the dish most like it."""
        offers = [line for line in self.lines if line["guessed"]]
        same = [] if item.guessed else self._matching(item.skus)
        kin = [line for line in self.lines if self.index.siblings(line["skus"], item.skus)]
        drinks = [line for line in self.lines if is_settled(line) and self.index.is_drink(line["skus"][0])]
        alike = drinks if item.skus and all(map(self.index.is_drink, item.skus)) else []
        return offers or same or self._touched[-1:] or kin or alike or list(self.lines)

    def _replace(self, line: Line, item: Item) -> None:
        """The new dish keeps the old one's quantity. A mere word ("chicken") means that kind of the old dish."""
        others = [sku for sku in item.skus if sku not in line["skus"]] or item.skus
        kin = [] if self.index.named(item.said) else self.index.siblings(others, line["skus"])
        guessed = item.guessed and not (kin and len(item.said.split()) == 1)
        quantity = line["quantity"] if item.quantity is None else item.quantity
        self._drop(line)
        self._edit(
            item.model_copy(update={"action": "add", "skus": kin or others, "quantity": quantity, "guessed": guessed})
        )

    def _keep_only(self, items: list[Item]) -> None:
        """Saying "just the pizzas" drops the rest, but "just one pizza" of two only lowers that number."""
        known = all(_among(line, self._earlier) for line in self._touched)
        if self._touched and known and not self._recounted and all(item.said for item in items):
            self.lines[:] = [line for line in self.lines if _among(line, self._touched)]

    def _append(self, item: Item) -> None:
        if item.quantity == 0:
            return
        if len(self.lines) >= MAX_LINES:
            self.doubts.append(self.voice.say("too_many_dishes", limit=MAX_LINES, dish=item.said))
            return
        quantity = 0 if item.vague else max(item.quantity or 1, 0)
        note = self._noted("", item.note)
        line = Line(
            said=item.said[:MAX_TEXT],
            skus=item.skus,
            guessed=item.guessed or not item.skus,
            quantity=quantity,
            note=note,
            price="",
            agreed=False,
        )
        self.lines.append(line)
        self._touched.append(line)

    def _update(self, line: Line, item: Item) -> None:
        quantity = line["quantity"]
        if item.vague:
            quantity = 0
        elif item.action == "add":
            quantity += 1 if item.quantity is None else item.quantity
        elif item.action == "remove":
            quantity -= item.quantity or quantity
        elif item.quantity is not None:
            quantity = item.quantity
        self._recounted |= quantity != line["quantity"]
        line["quantity"], line["note"] = max(quantity, 0), self._noted(line["note"], item.note)
        self._touched.append(line)
        if quantity <= 0 and not item.vague and (item.action == "remove" or item.quantity == 0):
            self._drop(line)

    def _noted(self, note: str, more: str) -> str:
        if not more or fold(more) in fold(note):
            return note
        if len(longer := ", ".join(filter(None, (note, more)))) <= MAX_TEXT:
            return longer
        self.doubts.append(self.voice.say("long_note", limit=MAX_TEXT))
        return note
