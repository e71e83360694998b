"""Whether a message is a yes. One leads straight to a write, so any doubt makes it none."""

from itertools import pairwise

from agents.orders import schedule
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.talk import Speech, is_errand, is_memory, is_told
from agents.orders.grammar.words import Clause, Token, has, is_count, unknown
from agents.orders.heard import Heard
from agents.orders.state import Change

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
_WARMTH = ("thanks", "apology", "hungry", "deliver", "eager")


def agrees(speech: Speech, heard: Heard) -> bool:
    """Of a message with no new facts. Small talk may go with one, but a request may not."""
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
    opens = has(clause[:2], "thanks", "apology") and has(clause[1:4], "for")
    return opens and not has(clause, "want", "number", "not", "but")


def _is_firm(speech: Speech) -> bool:
    """An "ok" may only open a sentence ("ok, tell me a joke"), so it needs warmth or another beside it."""
    plain = [word for clause in speech.business if not unknown(clause) for word in clause]
    # A yes may run straight on, if it is seen to be a word of its own: "yes siree", "yes please they are starving".
    opens = any(each[0].is_a("yes") and (unknown(each) == 1 or not unknown(each[:2])) for each in speech.business)
    if opens or has(plain, "yes", "sure", "cancel"):
        return True
    okays = sum(word.is_a("okay", "done") for word in plain)
    return okays > 1 or (okays == 1 and (speech.anywhere(*_WARMTH) or speech.has("yes")))


def _holds_back(clause: Clause, speech: Speech, action: str) -> bool:
    """Whether words that go with a yes may point at the order."""
    if _is_courtesy(clause):
        return False
    if action == "cancel":
        return has(clause, "but", "wait", "unsure")
    if is_memory(clause):
        return has(clause, "but", "dislike")
    if _objects(clause):
        return True
    if has(clause, "order", "deliver", "thanks", "eager"):
        return False
    # What someone else thinks, or does at another time, may be why the order should change.
    of_others = has(clause[:3], "people", "someone") or has(clause, "passed_over")
    matters = has(clause, "want", "not", "passed_over") or not speech.has("yes")
    return _asks_for_more(clause) or (of_others and matters and not speech.anywhere(*_WARMTH))


def _objects(clause: Clause) -> bool:
    words = [word for word in clause if not word.is_a("apology", "than")]
    denies = any(word.is_a("not") and has(clause[max(n - 2, 0) : n + 4], *_DENIED) for n, word in enumerate(clause))
    redirects = has(clause, "address") and not has(clause, "yes", "okay")
    return denies or redirects or has(words, *_SECOND_THOUGHTS, "wrong", "same") or is_errand(clause)


def _asks_for_more(clause: Clause) -> bool:
    also = has(clause[-1:], "also") or any(word.is_a("also") and not word.is_a("too") for word in clause)
    wants = any(verb.is_a("want") and following.is_a("number") for verb, following in pairwise(clause))
    return also or wants or clause[0].is_a("and", "with", "no") or is_told(clause, "request")


def drop_repeats(change: Change, reading: Reading) -> None:
    """In "yes, two pizzas at 6" and "forget it, I'll cook tonight", the facts only repeat the draft."""
    heard, speech = reading.heard, reading.speech
    if not (heard.draft and heard.is_complete and speech.has("yes", "okay", "stop")):
        return
    time = heard.draft["time"]
    same_time = not change.when or schedule.merge(time, change.when, heard.now, heard.menu.hours) == time
    said = sorted((item.action, item.skus, item.quantity or 1, item.note) for item in change.items)
    known = sorted(("set", line["skus"], line["quantity"], "") for line in heard.lines)
    same_dishes = speech.has("yes") and said == known
    if same_time and change.address in ("", heard.draft["address"]) and (same_dishes or not said):
        change.items, change.address, change.when = [], "", None
        if same_dishes:
            rest = ([word for word in clause if not word.is_a("dish", "number")] for clause in speech.business)
            speech.business = list(filter(None, rest))
