"""Applies commands to the draft. Both engines' commands come here, and so do taps; none is trusted."""

from copy import deepcopy
from datetime import datetime

from agents.orders import questions, schedule
from agents.orders.commands import (
    Add,
    Clarify,
    Command,
    Remove,
    SetOptions,
    SetQuantity,
    SetService,
    SetSlot,
    SetTime,
    Swap,
)
from agents.orders.draft import next_id
from agents.orders.menu import Amount, Dish
from agents.orders.state import MAX_LINES, MAX_TEXT, Draft, Line, Question
from agents.orders.voice import Voice

LineEdit = Remove | SetQuantity | SetOptions | Swap


class DraftEditor:
    """Works on a copy of the draft. What cannot be done as it stands becomes a question."""

    def __init__(self, draft: Draft, voice: Voice, now: datetime) -> None:
        self.draft = deepcopy(draft)
        self.notices: list[str] = []
        self.questions: list[Question] = []
        self.added: list[str] = []  # dishes
        self._voice, self._menu, self._now = voice, voice.menu, now

    def apply(self, command: Command) -> None:
        match command:
            case Add():
                self._add(command)
            case Remove() | SetQuantity() | SetOptions() | Swap():
                for line in self._lines_for(command):
                    self._edit(line, command)
            case SetSlot():
                self._set_slot(command)
            case SetService():
                self._set_service(pickup=command.do == "pickup")
            case SetTime():
                self.draft["time"] = schedule.merge(self.draft["time"], command, self._now, self._menu.hours)
            case Clarify(about="left_out"):
                self.notices.append(self._voice.say("not_added", dish=command.words[:MAX_TEXT]))
            case Clarify():
                self.questions.append(questions.clarifying(command, self.draft, self._voice))
        self._merge_lines()

    def _add(self, add: Add) -> None:
        if not (dish := self._on_sale(add.dish)):
            return
        if add.quantity < 1:
            self.apply(
                Clarify(
                    about="how_many", words=self._voice.name(dish.sku), choices=[add.model_copy(update={"quantity": 1})]
                )
            )
            return
        line = Line(
            id=next_id(self.draft),
            sku=dish.sku,
            name="",
            quantity=add.quantity,
            options={},
            note="",
            price="",
            agreed=0,
        )
        line["name"] = self._voice.name(dish.sku)
        self._choose(line, dish, add.amounts)
        self._note(line, add.note)
        if len(self.draft["lines"]) < MAX_LINES or any(_is_like(line, other) for other in self.draft["lines"]):
            self.draft["lines"].append(line)
            self.added.append(dish.sku)
        else:
            self._warn("too_many_dishes", limit=MAX_LINES, dish=line["name"])

    def _on_sale(self, sku: str) -> Dish | None:
        dish = self._menu.dishes.get(sku)
        if dish is None or dish.sold_out:
            self._warn("sold_out", dish=self._voice.name(sku))
            return None
        return dish

    def _lines_for(self, edit: LineEdit) -> list[Line]:
        """A number and a dish must both fit: in an old tab, the number may by now be another dish's."""
        lines = [
            line for line in self.draft["lines"] if edit.line in (0, line["id"]) and edit.dish in ("", line["sku"])
        ]
        if isinstance(edit, SetOptions) and not (edit.line or edit.dish) and not edit.amounts and len(lines) != 1:
            if not edit.note:
                return lines
            self._set_slot(SetSlot(do="note", value=edit.note))  # a wish for no dish in particular
            return []
        is_for_all = (
            edit.dish and not edit.quantity and not isinstance(edit, SetQuantity) and not self._has_choices(edit, lines)
        )
        if len(lines) > 1 and not is_for_all:
            self.questions.append(questions.which_line(edit, lines, self._voice))
            return []
        if not lines and not isinstance(edit, Remove):
            self._warn("not_in_order", dish=self._voice.name(edit.dish))
        return lines

    def _has_choices(self, edit: LineEdit, lines: list[Line]) -> bool:
        return isinstance(edit, SetOptions) and len({tuple(line["options"]) for line in lines}) > 1 and not edit.clear

    def _edit(self, line: Line, edit: LineEdit) -> None:
        if isinstance(edit, SetQuantity):
            line["quantity"] = edit.quantity + line["quantity"] * edit.more
        elif isinstance(edit, Remove):
            line["quantity"] -= edit.quantity if edit.quantity > 0 else line["quantity"]
        elif isinstance(edit, Swap):
            if dish := self._on_sale(edit.into):
                part = self._split(line, edit.quantity)
                options = {sku: amount for sku, amount in part["options"].items() if sku in dish.options}
                part.update({"sku": dish.sku, "name": self._voice.name(dish.sku), "options": options, "agreed": 0})
                # More than the line holds can only be a count of the new dish.
                part["quantity"] = edit.makes if edit.makes > 0 else max(edit.quantity, part["quantity"])
                self.added.append(dish.sku)
        else:
            self._set_options(self._split(line, edit.quantity), edit)

    def _split(self, line: Line, quantity: int) -> Line:
        """Moves `quantity` of a line to a new line, and returns that. With 0 or all of it, returns the line."""
        if not 0 < quantity < line["quantity"]:
            return line
        part = deepcopy(line)
        part.update({"id": next_id(self.draft), "quantity": quantity, "agreed": min(quantity, line["agreed"])})
        line.update({"quantity": line["quantity"] - quantity, "agreed": line["agreed"] - part["agreed"]})
        self.draft["lines"].insert(self.draft["lines"].index(line) + 1, part)
        return part

    def _set_options(self, line: Line, edit: SetOptions) -> None:
        before = line["options"]
        line["options"] = {sku: amount for sku, amount in before.items() if sku not in edit.clear}
        cleared = [
            each.casefold() for words in edit.clear if words and words not in before for each in words.split(", ")
        ]
        line["note"] = ", ".join(
            each for each in line["note"].split(", ") if not any(words in each.casefold() for words in cleared)
        )
        if dish := self._menu.dishes.get(line["sku"]):
            self._choose(line, dish, edit.amounts)
        self._note(line, edit.note)
        if line["options"] != before:
            line["agreed"] = 0

    def _choose(self, line: Line, dish: Dish, amounts: dict[str, Amount]) -> None:
        for sku, amount in amounts.items():
            if sku not in dish.options or (dish.options[sku].sold_out and amount != "no"):
                self._warn("no_such_option", option=self._voice.option(sku), dish=self._voice.name(dish.sku))
                continue
            group = dish.group_of(sku)
            rivals = {option.sku for option in group.options} - {sku} if group.choose != "any" else set()
            if amount == "no" and any(line["options"].get(each, "no") != "no" for each in rivals):
                continue  # "small, not large" says no more than "small"
            if amount != "no":
                line["options"] = {each: kept for each, kept in line["options"].items() if each not in rivals}
            line["options"][sku] = amount

    def _note(self, line: Line, note: str) -> None:
        line["note"] = self._extended(line["note"], note, ", ")

    def _set_slot(self, slot: SetSlot) -> None:
        value, draft = _tidy(slot.value), self.draft
        if not value and slot.do in ("note", "allergy"):
            draft["note" if slot.do == "note" else "allergies"] = ""
        elif slot.do == "note":
            draft["note"] = self._extended(draft["note"], value, "; ")
        elif slot.do == "allergy":
            draft["allergies"] = self._extended(draft["allergies"], value, "; ")
            self.notices.append(self._voice.say("allergy_noted"))
        elif len(value) > MAX_TEXT:
            self._warn("long_address", limit=MAX_TEXT)
        elif slot.do == "phone":
            draft["phone"] = value
        else:
            draft["address"] = value
            self._set_service(pickup=False)

    def _set_service(self, *, pickup: bool) -> None:
        rules = self._menu.rules
        if not (rules.pickup if pickup else rules.delivery):
            self._warn("only_delivery" if pickup else "only_pickup")
        elif self.draft["pickup"] != pickup:
            self.draft["pickup"], self.draft["fee"] = pickup, ""

    def _extended(self, text: str, more: str, separator: str) -> str:
        longer = separator.join(dict.fromkeys(filter(None, [*text.split(separator), _tidy(more)])))
        if len(longer) > MAX_TEXT:
            self._warn("long_note", limit=MAX_TEXT)
            return text
        return longer

    def _merge_lines(self) -> None:
        merged: list[Line] = []
        for line in (line for line in self.draft["lines"] if line["quantity"] > 0):
            if same := next((other for other in merged if _is_like(line, other)), None):
                same["price"] = same["price"] if same["agreed"] or not line["agreed"] else line["price"]
                same["quantity"], same["agreed"] = same["quantity"] + line["quantity"], same["agreed"] + line["agreed"]
            else:
                merged.append(line)
        self.draft["lines"] = merged

    def _warn(self, key: str, **values: object) -> None:
        self.questions.append(questions.warning(self._voice.say(key, **values), self._voice))


def _is_like(line: Line, other: Line) -> bool:
    same_price = not (line["agreed"] and other["agreed"]) or line["price"] == other["price"]
    return same_price and (line["sku"], line["options"], line["note"]) == (
        other["sku"],
        other["options"],
        other["note"],
    )


def _tidy(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
