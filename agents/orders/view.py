"""A conversation as a page draws it: the messages, the buttons of the last question, and the order's card."""

import json
from dataclasses import dataclass
from hashlib import sha256

from agents.orders.commands import Choose, Command
from agents.orders.draft import amount_of, total_of
from agents.orders.menu import Amount
from agents.orders.state import Action, Draft, Message, State
from agents.orders.voice import Voice


@dataclass(frozen=True)
class ShownButton:
    label: str
    commands: tuple[Command, ...]
    primary: bool = False


@dataclass(frozen=True)
class CardLine:
    id: int
    sku: str
    quantity: int
    name: str
    options: dict[str, Amount]
    note: str
    details: str  # its options and its note, in words
    amount: str


@dataclass(frozen=True)
class Card:
    """The draft in words. What is not known yet is empty."""

    action: Action
    orders: list[int]
    lines: list[CardLine]
    pickup: bool | None
    address: str
    time: str
    phone: str
    note: str
    allergy: str
    fee: str
    total: str
    missing: list[str]  # of address, time and phone


@dataclass(frozen=True)
class View:
    messages: list[Message]
    buttons: list[ShownButton]
    seen: str  # sent back with each turn, so that a yes or a tap counts only for the question on screen
    card: Card | None
    awaits_yes: bool
    last_order: int | None


def view_of(state: State, voice: Voice) -> View:
    question, draft, awaits_yes = state.get("question"), state.get("draft"), bool(state.get("summary"))
    labels = [each["label"] for each in question["buttons"]] if question else []
    buttons = [ShownButton(label, (Choose(button=n),), awaits_yes and n == 1) for n, label in enumerate(labels, 1)]
    card = _card(draft, voice) if draft else None
    return View(state.get("messages", []), buttons, screen_key(state), card, awaits_yes, state.get("last_order"))


def screen_key(state: State) -> str:
    """Identifies the question and the draft on screen."""
    asked = json.dumps([state.get("question"), state.get("draft")], sort_keys=True)
    return state.get("summary") or sha256(asked.encode()).hexdigest()[:16]


def _card(draft: Draft, voice: Voice) -> Card:
    lines = [
        CardLine(
            id=line["id"],
            sku=line["sku"],
            quantity=line["quantity"],
            name=voice.dish(line),
            options=line["options"],
            note=line["note"],
            details=voice.details(line),
            amount=voice.money(amount_of(line), draft["currency"]),
        )
        for line in draft["lines"]
    ]
    known = {
        "address": draft["pickup"] or draft["address"],
        "time": "at" in draft["time"],
        "phone": draft["phone"] or not voice.menu.rules.needs_phone,
    }
    return Card(
        action=draft["action"],
        orders=[number for number, _ in draft["orders"]],
        lines=lines,
        pickup=draft["pickup"],
        address="" if draft["pickup"] else draft["address"],
        time=voice.time(draft),
        phone=draft["phone"],
        note=draft["note"],
        allergy=draft["allergies"],
        fee=voice.fee(draft),
        total=voice.money(total_of(draft), draft["currency"]),
        missing=[name for name, is_known in known.items() if not is_known],
    )
