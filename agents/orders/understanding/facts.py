"""Turns a message's address, phone number and times into commands."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from agents.orders import schedule
from agents.orders.commands import Clarify, Command, Edit, SetQuantity, SetSlot, SetTime
from agents.orders.understanding.scanner import Clause
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token, has


def fact_commands(clauses: Sequence[Clause], situation: Situation) -> Iterator[Command]:
    tokens = [token for clause in clauses for token in clause.tokens]
    known = situation.order["address"] if situation.order else ""
    for clause in clauses:
        for token in clause.tokens:
            if token.is_a("phone"):
                yield SetSlot(do="phone", value=token.text)
            elif token.is_a("other_address") and has(clause.tokens, "dish") and has(clause.tokens, "and"):
                yield Clarify(about="unclear", words=clause.quote(situation.text))  # an order has only one
            elif token.is_a("detail") and known and clause.intent == "note":
                continue  # "fifth floor and no lift"
            elif token.is_a("address"):
                yield SetSlot(
                    do="address", value=f"{known}, {token.text}" if token.is_a("detail") and known else token.text
                )
            elif token.role == "house" and not has(tokens, "address"):
                yield _house_number(token, tokens, known, situation)
            elif token.role == "unsure" and token.number:
                choices: list[Edit] = [SetTime(hour=token.number), SetQuantity(quantity=token.number)]
                yield Clarify(about="meant", words=token.text, choices=choices)
    yield from _time(tokens, situation)


def unclear(words: str, tokens: Sequence[Token]) -> Clarify:
    """Asks about words that gave no command, with a button for each clock time among them."""
    times = [token.time for token in tokens if token.time and token.time.hour is not None]
    choices: list[Edit] = [time.model_copy(update={"vague": False}) for time in times]
    return Clarify(about="unclear", words=words, choices=choices)


def _house_number(new: Token, tokens: Sequence[Token], address: str, situation: Situation) -> Command:
    numbers = re.findall(r"\d+", address)
    old = [str(token.number) for token in tokens if token.role == "replaced"] or numbers
    if len(old) != 1 or (new.certainty < 0.6 and not any(token.role == "replaced" for token in tokens)):
        return Clarify(about="unclear", words=situation.text)
    return SetSlot(do="address", value=re.sub(rf"(?<!\d){old[0]}(?!\d)", str(new.number), address))


def _time(tokens: Sequence[Token], situation: Situation) -> Iterator[Command]:
    """Joins the wanted times into one. If the order has none yet, a time said in passing is asked about."""
    today, agreed = situation.now.date().isoformat(), situation.order["time"] if situation.order else {}
    timed = [
        (token, token.time)
        for token in tokens
        if (token.time and not "" < token.time.day < today) or (token.role == "want" and token.time)
    ]
    wanted = [time for token, time in timed if token.role == "want"]
    wanted += [SetTime(hour=token.number) for token in tokens if token.role == "hour"]
    passing = [(token, time) for token, time in timed if token.role == "passing"]
    clocks = [token for token, time in timed if time.has_clock and token.role == "want"]
    if (
        len(clocks) > 1
        and not has(tokens, "and")
        and max(token.certainty for token in clocks) > 0.9 > min(token.certainty for token in clocks)
    ):
        best = max(clocks, key=lambda token: token.certainty)
        wanted = [time for time in wanted if not time.has_clock or time is best.time]
    if clocks and has(tokens, "and") and any(time.has_clock and token.certainty < 0.7 for token, time in passing):
        # Each dish may have been given its own time. An order has only one, so this makes the bot ask.
        wanted = [time for _, time in passing if time.has_clock] + wanted
    in_passing = [(token, time) for token, time in passing if time.has_clock]
    if situation.asked in ("time", "address_and_time") and len(in_passing) == 1 and not clocks:
        wanted.append(in_passing.pop()[1])  # it answers "when?", however it is put

    time = _joined(wanted, [time for token, time in timed if token.role != "want"], today)
    offsets = [token for token, each in timed if token.role == "want" and each.vague and re.search(r"\d", token.text)]
    if time and offsets:  # "we eat at 7, bring it 10 minutes before"
        time.vague = True
    is_news = time and (time.has_clock or "at" not in agreed or not _keeps_agreed_time(time, situation))
    if time and (is_news or situation.asked == "meant"):  # the same day again still answers "did you mean Friday?"
        yield time
    if agreed.get("clock") or (not (situation.order or has(tokens, "dish")) and not in_passing):
        return
    lacks_day = not (time and (time.day or time.asap or time.minutes_from_now)) and not agreed.get("day")
    days = [(token, each) for token, each in passing if lacks_day and each.day > today]
    for token, each in (days or (in_passing if not time else []))[:1]:
        choice = SetTime(day=each.day) if time and time.has_clock else each
        yield Clarify(about="meant", words=situation.text[token.start : token.end], choices=[choice])


def _joined(wanted: Sequence[SetTime], others: Sequence[SetTime], today: str) -> SetTime | None:
    """Two clock times make it vague. A declined time still gives its day: "tomorrow at 6, no, 7"."""
    clocks = [time for time in wanted if time.has_clock and not time.asap] or [
        time for time in wanted if time.has_clock
    ]
    parts = [time for time in wanted if not time.has_clock and not (clocks and time.vague and not time.day)]
    fields: dict[str, Any] = {}
    for time in [*parts, *clocks[-1:]]:
        fields |= time.model_dump(exclude_defaults=True)
    if len({(time.hour, time.minute) for time in clocks}) > 1:
        fields["vague"] = True
    if clocks and clocks[-1].hour is not None:
        declined = [time for time in others if time.has_clock or time.day in ("", today)]
        fields.setdefault("day", next((time.day for time in declined if time.has_clock), ""))
        if not clocks[-1].exact:
            fields.setdefault("part", next((time.part for time in declined if time.part in ("evening", "night")), None))
    return SetTime(**fields) if wanted else None


def _keeps_agreed_time(time: SetTime, situation: Situation) -> bool:
    """Whether a day, or a part of one, is that of the agreed time."""
    assert situation.order
    slot = situation.order["time"]
    return schedule.merge(slot, time, situation.now, situation.menu.hours).get("at") == slot["at"]
