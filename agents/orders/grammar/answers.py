"""Answers to the bot's questions about a dish: "which one?", "as well, or instead?"."""

from agents.orders.grammar.reading import Reading
from agents.orders.grammar.words import has, is_count, quote
from agents.orders.state import Change, Item

_SHORT_ANSWER = 8  # words
_NO_PICK = ("not", "remove", "question", "stop", "elsewhere", "past", "excess")


def picked_option(change: Change, reading: Reading) -> Item | None:
    """After "which one?", any word that tells the options apart will do: "red", "the 12 piece", 红的."""
    speech, heard = reading.speech, reading.heard
    sure = any(item.said and (not item.guessed or item.quantity) for item in change.items)
    if sure or change.topics or change.address or change.choice or not heard.options:
        return None
    picks = []
    for clause in speech.clauses:
        if len(clause) <= _SHORT_ANSWER and not has(clause, *_NO_PICK):
            words = [word for word in clause if not is_count(word) or has(clause, "the") or len(clause) == 1]
            picks += [Item(said=quote(heard.text, [w]), skus=heard.menu.index.telling(w, heard.options)) for w in words]
    picks = [pick for pick in picks if 0 < len(pick.skus) < len(heard.options)]
    skus = [sku for sku in heard.options if all(sku in pick.skus for pick in picks)]
    return Item(said=picks[0].said, skus=skus) if picks and skus else None


def added_or_swapped(reading: Reading) -> Item | None:
    """The dish that waits on "as well, or instead?", once that is answered."""
    speech, draft = reading.speech, reading.heard.draft
    held = draft["held"] if draft else {}
    if held.get("action") != "add_or_swap" or speech.has("dish", "not"):
        return None
    adds, swaps = speech.has("also", "more", "all", "keep"), speech.has("instead", "instead_of", "change", "only")
    return Item.model_validate(held | {"action": "add" if adds else "swap"}) if adds != swaps else None
