"""Checks a draft against the menu and the clock, and finds what must still be asked."""

import json
from collections import Counter
from copy import deepcopy
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from agents.orders import schedule
from agents.orders.state import MAX_QUANTITY, Draft, Line, is_settled
from agents.orders.voice import Voice

MAX_OPTIONS = 8


class Checked(NamedTuple):
    draft: Draft
    questions: list[str]  # none once it is ready for its summary


def fingerprint(draft: Draft) -> str:
    """Differs whenever the summary would, except that "as soon as possible" moves with the clock."""
    steady = draft | {"time": {"asap": True}} if draft["time"].get("asap") else draft
    return sha256(json.dumps(steady, sort_keys=True).encode()).hexdigest()[:16]


def check(draft: Draft, voice: Voice, now: datetime) -> Checked:
    draft = deepcopy(draft)
    if draft["action"] == "cancel":
        return Checked(draft, [])
    if draft["action"] == "place":
        draft["currency"] = voice.menu.currency
    questions = _price(draft, voice) + _cap(draft, voice)
    draft["time"], fault = schedule.check(draft["time"], now, voice.menu.hours)

    lines = draft["lines"]
    about_dishes = [_unknown(line, voice) for line in lines if line["guessed"]]
    if draft["held"].get("action") == "add_or_swap":
        about_dishes.append(
            voice.say("add_or_swap", dish=draft["held"]["said"], dishes=voice.either(map(voice.dish, lines)))
        )
    elif draft["held"]:
        about_dishes.append(voice.say("which_line", dishes=voice.either(map(voice.dish, lines))))
    elif ambiguous := next((line for line in lines if not line["guessed"] and not is_settled(line)), None):
        about_dishes.append(voice.say("which_dish", dish=ambiguous["said"], options=_options(ambiguous, voice)))
    elif uncounted := next((line for line in lines if not line["quantity"] and not line["guessed"]), None):
        about_dishes.append(voice.say("how_many", dish=voice.dish(uncounted)))
    elif not lines:
        about_dishes.append(voice.say("what_dishes"))
    questions += about_dishes

    if fault not in (None, "missing"):
        if fault not in ("vague", "unsure"):
            questions.append(voice.say(f"time.{fault}", **voice.hours(), days=schedule.HORIZON.days))
        if not about_dishes:  # one question at a time, so that a yes has one meaning
            question = "time.unsure" if fault == "unsure" else "time.offer"
            questions.append(voice.say(question, moment=voice.moment(draft["time"]["offer"])))
    missing = ["address"] * (not draft["address"]) + ["time"] * (fault == "missing")
    if missing and not questions:
        questions.append(voice.say(f"what_{'_and_'.join(missing)}"))
    return Checked(draft, questions)


def _price(draft: Draft, voice: Voice) -> list[str]:
    """Prices come from the menu as it is now. Only the lines of a placed order keep theirs."""
    gone = []
    for line in (line for line in draft["lines"] if not line["agreed"]):
        offered = [sku for sku in line["skus"] if sku in voice.menu.dishes]
        if (line["skus"] and not offered) or draft["currency"] != voice.menu.currency:
            gone.append(line)
        line["skus"] = offered
        line["price"] = str(voice.menu.dishes[offered[0]].price) if is_settled(line) else ""
    draft["lines"] = [line for line in draft["lines"] if line not in gone]
    return [voice.say("gone", dish=line["said"]) for line in gone]


def _cap(draft: Draft, voice: Voice) -> list[str]:
    totals: Counter[tuple[str, ...]] = Counter()
    over = []
    for line in draft["lines"]:
        if totals[dish := tuple(line["skus"])] + line["quantity"] > MAX_QUANTITY:
            line["quantity"] = 0
            over.append(voice.say("too_many", limit=MAX_QUANTITY, dish=voice.dish(line)))
        totals[dish] += line["quantity"]
    return over


def _options(line: Line, voice: Voice) -> str:
    more = ["…"] * (len(line["skus"]) > MAX_OPTIONS)
    return voice.either([*map(voice.priced, line["skus"][:MAX_OPTIONS]), *more])


def _unknown(line: Line, voice: Voice) -> str:
    if line["skus"] and voice.menu.index.containing(line["said"]):
        return voice.say("did_you_mean", dish=line["said"], options=_options(line, voice))
    if line["skus"]:
        return voice.say("nearest", dish=line["said"], options=_options(line, voice))
    some = voice.all(voice.menu.name(sku, voice.language) for sku in list(voice.menu.dishes)[:4])
    return voice.say("nothing_near", dish=line["said"], some=some)
