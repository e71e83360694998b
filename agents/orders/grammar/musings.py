"""Food that looked like an order in its own clause, but beside the rest of the message is only talk."""

from agents.orders.grammar.mentions import Mention
from agents.orders.grammar.reading import Reading
from agents.orders.grammar.words import has, unknown


def forget(reading: Reading) -> None:
    held = [mention for mention in reading.meant if reading.holds(mention.item)]
    for number, musing in enumerate(held):
        others = [each for each in held if each.clause is not musing.clause and each.whole]
        later = [each for each in others if each in held[number + 1 :]]
        firm = [each for each in later if each.count or each.item.action == "remove"]
        has_facts = reading.speech.has("fact") and not has(musing.clause, "fact")
        if _is_restated(musing, firm, later, reading) or _is_passed_up(musing, held, reading):
            reading.drop(musing.item)
        elif (firm and _is_vague(musing)) or ((others or has_facts) and _is_by_chance(musing)):
            reading.drop(musing.item)
            if musing.item.action != "remove" and musing.stands_out:
                musing.verb = "aside"
                reading.passing.append(musing)
        elif firm and (_is_a_habit(musing, later[0]) or _is_overruled(musing, reading)):
            reading.drop(musing.item)
            reading.passing.append(musing)  # to be asked about


def _is_wordy(musing: Mention) -> bool:
    return musing.item.quantity is None and len(musing.clause) > len(musing.words) + 1


def _is_restated(musing: Mention, firm: list[Mention], later: list[Mention], reading: Reading) -> bool:
    """As in "I'm craving pho, so two beef pho", and "we have coke, so only the pizza"."""
    item = musing.item
    if item.action in ("remove", "swap"):
        return False
    swapped_in = [each for each in reading.items if each.action in ("add", "swap") and each is not item]
    same = any(each.overlaps(item) for each in [*(mention.item for mention in firm), *swapped_in])
    excluded = item.action == "set" and not musing.count and any(each.item.action == "only" for each in later)
    return excluded or (same and _is_wordy(musing))


def _is_passed_up(musing: Mention, held: list[Mention], reading: Reading) -> bool:
    """In answer to "which pizza?", "pepperoni, the margherita is boring" picks one."""
    options = set(reading.heard.options)
    rivals = [each for each in held if options & set(each.item.skus) and not each.item.overlaps(musing.item)]
    is_judged = unknown(musing.after) or has(musing.after[:-1], "excess")
    return bool(rivals and options & set(musing.item.skus) and musing.is_bare and is_judged)


def _is_vague(musing: Mention) -> bool:
    """As in "I forgot the soda, add two cokes", and "I could eat a whole cow, two burgers"."""
    if musing.item.guessed and musing.chatty and not musing.measured:
        return True
    return _is_wordy(musing) and (musing.item.guessed or not musing.named)


def _is_by_chance(musing: Mention) -> bool:
    """A word for food in another sense: "I'm on a diet", "it's so hot", "lau" for "lâu"."""
    if not musing.item.guessed or musing.whole or musing.counted or musing.measured:
        return False
    asked_for = musing.verb in ("want", "add", "remove") and not unknown(musing.clause)
    listed = has(musing.before[-1:], "and") or not (musing.before or musing.after)
    return all(word.is_a("style") for word in musing.words) or not (asked_for or listed or not musing.edible)


def _is_overruled(musing: Mention, reading: Reading) -> bool:
    """As in "my son wants a burger, but I said no, so one pho"."""
    following = next((clause for clause in reading.speech.clauses if clause[0].start > musing.clause[-1].start), [])
    objects = has(musing.after, "not") or (has(following[:1], "but") and following in reading.speech.talk)
    return objects and not musing.counted and musing.item.action == "set"


def _is_a_habit(musing: Mention, following: Mention) -> bool:
    """As in "on Fridays I eat pho, one broken rice please"."""
    unsure = musing.chatty and not musing.count and musing.item.action == "set"
    return unsure and not has(following.clause, "and", "also", "more")
