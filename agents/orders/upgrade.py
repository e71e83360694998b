"""Opens a conversation that version 0.2.0 stored. Its lines had candidate dishes, and no options."""

from typing import Any

from agents.orders import questions
from agents.orders.commands import Add, Clarify
from agents.orders.draft import fingerprint
from agents.orders.state import Draft, Line, State
from agents.orders.voice import Voice


def upgraded_fields(state: State, voice: Voice) -> State:
    """The fields to replace; none for a conversation in the current format."""
    old: Any = state
    update = State()
    if old.get("parked") and "held" in old["parked"]:
        update["parked"] = _draft(old["parked"])
    if not (old.get("draft") and "held" in old["draft"]):
        return update
    if "intent" in old["draft"]["held"]:  # it only held the question "which order?"
        return update | State(draft=update.get("parked"), parked=None)
    draft = _draft(old["draft"])
    unsettled = [_doubt(line) for line in old["draft"]["lines"] if not _is_settled(line)]
    pending = [questions.clarifying(doubt, draft, voice) for doubt in unsettled]
    update |= State(draft=draft, pending=pending, question=next(iter(pending), None))
    if old.get("summary"):
        update |= State(summary=fingerprint(draft), question=questions.summary("", draft, voice))
    return update


def _draft(old: dict[str, Any]) -> Draft:
    lines = [
        Line(
            id=number,
            sku=line["skus"][0],
            name=line["said"],
            quantity=line["quantity"],
            options={},
            note=line["note"],
            price=line["price"],
            agreed=line["quantity"] * line["agreed"],
        )
        for number, line in enumerate(filter(_is_settled, old["lines"]), 1)
    ]
    time: Any = {name: value for name, value in old["time"].items() if name not in ("offer", "in_passing")}
    kept: Any = {name: old[name] for name in ("key", "action", "orders", "address", "phone", "note", "currency")}
    draft: Draft = kept | {"lines": lines, "time": time, "pickup": False, "allergies": "", "fee": "0"}
    return draft


def _is_settled(line: dict[str, Any]) -> bool:
    return len(line["skus"]) == 1 and not line["guessed"] and line["quantity"] > 0


def _doubt(line: dict[str, Any]) -> Clarify:
    choices: Any = [Add(dish=sku, quantity=line["quantity"] or 1, note=line["note"]) for sku in line["skus"]]
    about: Any = "off_menu" if line["guessed"] else "which" if len(choices) > 1 else "how_many"
    return Clarify(about=about, words=line["said"], choices=choices)
