"""Answers to the bot's own questions: "shall I place it?", "which one?", "as well, or instead?"."""

from itertools import pairwise

from agents.orders import schedule
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import Speech, is_errand, is_memory, is_told
from agents.orders.grammar.words import Clause, Token, has, is_count, quote, unknown
from agents.orders.heard import Heard
from agents.orders.state import Change, Item

# Any of these beside a yes means that the customer has more to say.
_SECOND_THOUGHTS = (
    *("but", "wait", "stop", "unsure", "correction", "instead", "instead_of", "remove", "cancel", "change", "double"),
    *("question_mark", "instruction", "new"),
)
# So do these, but not in small talk, where they are everywhere.
_RESERVATIONS = (
    *_SECOND_THOUGHTS,
    *("no", "not", "question", "particle", "more", "fewer", "only", "past_order", "ordinal", "elsewhere", "show"),
    *("status", "dish", "food", "topping", "style", "same", "passed_over"),
)
_DENIED = ("it", "order", "want", "deliver", "address", "passed_over", "okay")  # a "not" beside one is a no
_SHORT_ANSWER = 8  # words


def agrees(speech: Speech, heard: Heard) -> bool:
    """Whether a message with no new facts is a yes. Small talk may go with one, but a request may not."""
    action = heard.draft["action"] if heard.draft else ""
    # "Cancel it" agrees to a cancellation and to nothing else, and "that's all" only to a summary.
    assent = {"yes", "okay"} | ({"cancel"} if action == "cancel" else {"done"} if heard.is_complete else set())
    in_keeping = {action, "stop"} if action == "cancel" and speech.has("cancel") else {action}
    if not speech.has(*assent) or speech.topics or (action == "cancel" and speech.has("keep")):
        return False
    plain = [clause for clause in speech.business if not _is_courtesy(clause)]
    words = [word for clause in plain for word in clause if not word.is_a(*assent, "apology")]
    if has(words, *set(_RESERVATIONS) - in_keeping) or any(map(_is_a_number, words)):
        return False
    wordy = [clause for clause in speech.clauses if unknown(clause) or clause in speech.talk]
    if heard.draft is None:
        return not wordy and not speech.has("hungry", "greeting", "deliver", "to_order")
    return not wordy or (_is_firm(speech) and not any(_holds_back(clause, speech, action) for clause in wordy))


def _is_a_number(word: Token) -> bool:
    return is_count(word) and not word.is_a("article", "pronoun")


def _is_courtesy(clause: Clause) -> bool:
    """As in "sorry for the change", which takes nothing back."""
    return has(clause[:2], "thanks", "apology") and has(clause[1:4], "for") and not has(clause, "want", "number")


def _is_firm(speech: Speech) -> bool:
    """An "ok" may only open a sentence ("ok, tell me a joke"), so it needs warmth or another beside it."""
    plain = [word for clause in speech.business if not unknown(clause) for word in clause]
    # A yes may run straight on, if it is seen to be a word of its own: "yes siree", "yes please they are starving".
    opens = any(each[0].is_a("yes") and (unknown(each) == 1 or not unknown(each[:2])) for each in speech.business)
    okays = sum(word.is_a("okay", "done") for word in plain)
    return (
        opens
        or has(plain, "yes", "sure", "cancel")
        or okays > 1
        or (okays == 1 and (_is_warm(speech) or speech.has("yes")))
    )


def _is_warm(speech: Speech) -> bool:
    return any(has(clause, "thanks", "apology", "hungry", "deliver", "eager") for clause in speech.clauses)


def _holds_back(clause: Clause, speech: Speech, action: str) -> bool:
    """Whether words that go with a yes may point at the order. A wrong guess here would write it."""
    if _is_courtesy(clause) or is_memory(clause):
        return False
    if action == "cancel":
        return has(clause, "but", "wait", "unsure")
    words = [word for word in clause if not word.is_a("apology", "than")]
    if has(words, *_SECOND_THOUGHTS, "wrong", "same") or is_errand(clause):
        return True
    if has(clause, "address") and not has(clause, "yes", "okay"):
        return True
    if any(word.is_a("not") and has(clause[max(n - 2, 0) : n + 4], *_DENIED) for n, word in enumerate(clause)):
        return True
    if has(clause, "order", "deliver", "thanks", "eager"):
        return False
    adds = clause[0].is_a("and", "with", "no") or any(
        w.is_a("also") and (w is clause[-1] or not w.is_a("too")) for w in clause
    )
    wants = is_told(clause, "request") or any(a.is_a("want") and b.is_a("number") for a, b in pairwise(clause))
    # What someone else thinks, or does at another time, may be why the order should change.
    of_others = has(clause[:3], "people", "someone") or has(clause, "passed_over")
    matters = has(clause, "want", "not", "passed_over") or not speech.has("yes")
    return adds or wants or (of_others and matters and not _is_warm(speech))


def drop_repeats(change: Change, reading: Reading) -> None:
    """In "yes, two pizzas at 6" and "forget it, I'll cook tonight", the facts only repeat the draft."""
    heard, speech = reading.heard, reading.speech
    if not (heard.draft and heard.is_complete and speech.has("yes", "okay", "stop")):
        return
    known = heard.draft["time"]
    same_time = not change.when or schedule.merge(known, change.when, heard.now, heard.menu.hours) == known
    said = sorted((item.action, item.skus, item.quantity or 1, item.note) for item in change.items)
    same_dishes = speech.has("yes") and said == sorted(
        ("set", each["skus"], each["quantity"], "") for each in heard.lines
    )
    if same_time and change.address in ("", heard.draft["address"]) and (same_dishes or not said):
        change.items, change.address, change.when = [], "", None
        if same_dishes:
            rest = ([word for word in clause if not word.is_a("dish", "number")] for clause in speech.business)
            speech.business = list(filter(None, rest))


def picked_option(change: Change, reading: Reading) -> Item | None:
    """After "which one?", any word that tells the options apart will do: "red", "the 12 piece", 红的."""
    speech, heard = reading.speech, reading.heard
    sure = any(item.said and (not item.guessed or item.quantity) for item in change.items)
    if sure or change.topics or change.address or change.choice or not heard.options:
        return None
    picks = []
    for clause in speech.clauses:
        if len(clause) <= _SHORT_ANSWER and not has(clause, "not", "remove", "question", "stop", "elsewhere", "past"):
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
