"""Turns what a customer has said about time into a moment at which the shop is open."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from agents.orders.commands import Part, SetTime
from agents.orders.rules import Hours
from agents.orders.state import TimeSlot

HORIZON = timedelta(days=90)
Fault = Literal["missing", "vague", "past", "closed", "far"]
# The hours that a part of the day can mean; those from 24 on are after midnight.
_PARTS: dict[Part, range] = {
    "morning": range(1, 13),
    "noon": range(10, 16),
    "afternoon": range(12, 20),
    "evening": range(16, 28),
    "night": range(18, 30),
}
_USUAL: dict[Part, time] = {
    "morning": time(9),
    "noon": time(12),
    "afternoon": time(15),
    "evening": time(18),
    "night": time(20),
}


def later(moment: datetime, by: timedelta) -> datetime:
    """By the stopwatch rather than the wall clock, which jumps when daylight saving begins or ends."""
    return (moment.astimezone(UTC) + by).astimezone(moment.tzinfo).replace(second=0, microsecond=0)


def moment_of(stamp: str, now: datetime) -> datetime:
    return datetime.fromisoformat(stamp).astimezone(now.tzinfo)


def slot_at(moment: datetime) -> TimeSlot:
    return TimeSlot(day=moment.date().isoformat(), clock=f"{moment:%H:%M}", at=moment.isoformat())


def merge(known: TimeSlot, said: SetTime, now: datetime, hours: Hours) -> TimeSlot:
    """Add what was just said. Correcting only the hour keeps the day, and the reverse."""
    try:
        slot = _merge(known, said, now, hours)
    except (ValueError, OverflowError):  # 25:70, 31 February, a million hours
        return TimeSlot(day=known.get("day", ""))
    if said.vague and "at" in slot:  # one of the times that were meant, to offer
        return TimeSlot(day=said.day or known.get("day", ""), near=slot["at"])
    return slot


def check(slot: TimeSlot, now: datetime, hours: Hours, lead: timedelta) -> tuple[TimeSlot, Fault | None]:
    """The slot as it stands at `now`, and its fault. An impossible time moves from `at` to `near`."""
    if not slot:
        return slot, "missing"
    if not (slot.get("asap") or "at" in slot):
        day = date.fromisoformat(slot.get("day") or now.date().isoformat())
        start = datetime.combine(day, time(), now.tzinfo)
        wish = datetime.combine(day, _USUAL[slot["part"]], now.tzinfo) if "part" in slot else hours.next_from(start)
        return TimeSlot(near=wish.isoformat()) | slot, "vague"

    moment = later(now, lead) if slot.get("asap") else moment_of(slot["at"], now)
    fault: Fault
    if moment.timestamp() <= now.timestamp():
        fault = "past"
    elif moment > now + HORIZON:
        fault = "far"
    elif not hours.include(moment):
        fault = "closed"
    else:
        return (TimeSlot(at=moment.isoformat(), asap=True) if slot.get("asap") else slot), None
    return TimeSlot(day=slot.get("day", ""), clock=slot.get("clock", ""), near=moment.isoformat()), fault


def nearest(wish: datetime, now: datetime, hours: Hours, lead: timedelta) -> datetime:
    """The possible moment that is closest to a wish."""
    soonest = later(now, lead)
    if not soonest <= wish <= now + HORIZON:
        return hours.next_from(soonest)
    possible = [moment for moment in (hours.last_until(wish), hours.next_from(wish)) if moment >= soonest]
    return min(possible, key=lambda moment: abs(moment - wish))


def _merge(known: TimeSlot, said: SetTime, now: datetime, hours: Hours) -> TimeSlot:
    day = date.fromisoformat(said.day).isoformat() if said.day else known.get("day", "")
    unsettled = TimeSlot(day=day, part=part) if (part := said.part or known.get("part")) else TimeSlot(day=day)
    if said.vague and said.hour is None:
        return unsettled
    if said.minutes_from_now is not None:
        return slot_at(later(now, timedelta(minutes=said.minutes_from_now)))
    if said.minutes_later is not None:
        by = timedelta(minutes=said.minutes_later)
        return slot_at(later(moment_of(known["at"], now), by)) if "at" in known else unsettled
    if said.asap:
        return TimeSlot(asap=True) if said.day in ("", now.date().isoformat()) else unsettled

    before = time.fromisoformat(known["clock"]) if known.get("clock") else None
    if said.hour is None:
        if before is None or (said.part and before.hour not in _PARTS[said.part]):
            return unsettled
        clocks = [timedelta(hours=before.hour, minutes=before.minute)]
    else:
        clocks = [timedelta(hours=hour, minutes=said.minute) for hour in _hours(said, part)]
    midnight = datetime.combine(date.fromisoformat(day) if day else now.date(), time(), now.tzinfo)
    moments = [midnight + clock for clock in clocks]
    if not day and not said.exact and not part:  # a bare hour is its next occurrence
        moments += [moment + timedelta(days=1) for moment in moments]
    possible = [moment for moment in moments if moment > now and hours.include(moment)]
    if moments and not possible:  # it will be refused, and "midnight" must not move the next attempt to tomorrow
        return slot_at(moments[-1]) | TimeSlot(day=day)
    if before:  # "make it 9", said of 8 pm, is 9 pm
        possible.sort(key=lambda moment: abs(moment.hour - before.hour))
    if not possible or later(possible[0], timedelta()).time() != possible[0].time():  # the clocks skip that time
        return unsettled
    return slot_at(possible[0])


def _hours(said: SetTime, part: Part | None) -> list[int]:
    """The hours after midnight that an hour as spoken can mean."""
    hour = said.hour or 0
    if not (0 <= hour <= 24 and 0 <= said.minute < 60):
        return []
    if said.exact or not 0 < hour <= 12:
        return [hour + 24] if hour < 5 and (said.part in ("evening", "night") or not (hour or said.day)) else [hour]
    readings = [hour % 12, hour % 12 + 12, hour % 12 + 24]
    return [reading for reading in readings if reading in _PARTS[part]] if part else readings[:2]
