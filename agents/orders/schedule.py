"""Turns what a customer has said about time into a moment at which the shop can deliver."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, NamedTuple

from agents.orders.state import Part, Slot, When

LEAD = timedelta(minutes=45)  # as soon as possible
HORIZON = timedelta(days=90)
Fault = Literal["missing", "vague", "unsure", "past", "closed", "far"]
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


class Hours(NamedTuple):
    """Daily opening hours. They may run past midnight, and equal times mean all day."""

    opens: time
    closes: time

    def include(self, moment: datetime) -> bool:
        if self.opens < self.closes:
            return self.opens <= moment.time() <= self.closes
        return moment.time() >= self.opens or moment.time() <= self.closes

    def next_from(self, moment: datetime) -> datetime:
        if self.include(moment):
            return moment
        day = moment.date() + timedelta(days=moment.time() > self.opens)
        return later(datetime.combine(day, self.opens, moment.tzinfo), timedelta())


def later(moment: datetime, by: timedelta) -> datetime:
    """By the stopwatch rather than the wall clock, which jumps when daylight saving begins or ends."""
    return (moment.astimezone(UTC) + by).astimezone(moment.tzinfo).replace(second=0, microsecond=0)


def moment_of(stamp: str, now: datetime) -> datetime:
    return datetime.fromisoformat(stamp).astimezone(now.tzinfo)


def slot_at(moment: datetime) -> Slot:
    return Slot(day=moment.date().isoformat(), clock=f"{moment:%H:%M}", at=moment.isoformat())


def merge(known: Slot, said: When, now: datetime, hours: Hours) -> Slot:
    """Add what was just said. Correcting only the hour keeps the day, and the reverse."""
    try:
        slot = _merge(known, said, now, hours)
    except (ValueError, OverflowError):  # 25:70, 31 February, a million hours
        return Slot(day=known.get("day", ""))
    rests_on_small_talk = known.get("in_passing") and "clock" not in known and said.hour is not None and not said.day
    return slot | Slot(in_passing=True) if said.in_passing or rests_on_small_talk else slot


def check(slot: Slot, now: datetime, hours: Hours) -> tuple[Slot, Fault | None]:
    """The slot as it stands at `now`. One that will not do loses its timestamp, and gains an offer."""
    soonest = hours.next_from(later(now, LEAD))
    if slot.get("asap"):
        moment = later(now, LEAD)
    elif "at" in slot:
        moment = moment_of(slot["at"], now)
    elif not slot:
        return slot, "missing"
    else:
        day = date.fromisoformat(slot.get("day") or now.date().isoformat())
        wish = datetime.combine(day, _USUAL[slot["part"]] if "part" in slot else time(), now.tzinfo)
        offer = hours.next_from(wish) if soonest < wish < now + HORIZON else soonest
        return slot | Slot(offer=slot.get("offer") or offer.isoformat()), "vague"

    fault: Fault
    if moment.timestamp() <= now.timestamp():
        fault, offer = "past", soonest
    elif moment > now + HORIZON:
        fault, offer = "far", soonest
    elif not hours.include(moment):
        fault, offer = "closed", max(hours.next_from(moment), soonest)
    elif slot.get("in_passing"):
        fault, offer = "unsure", moment
    else:
        return (Slot(at=moment.isoformat(), asap=True) if slot.get("asap") else slot), None
    return Slot(day=slot.get("day", ""), clock=slot.get("clock", ""), offer=offer.isoformat()), fault


def _merge(known: Slot, said: When, now: datetime, hours: Hours) -> Slot:
    day = date.fromisoformat(said.day).isoformat() if said.day else known.get("day", "")
    unsettled = Slot(day=day, part=part) if (part := said.part or known.get("part")) else Slot(day=day)
    if said.vague:
        return unsettled
    if said.minutes_from_now is not None:
        return slot_at(later(now, timedelta(minutes=said.minutes_from_now)))
    if said.minutes_later is not None:
        by = timedelta(minutes=said.minutes_later)
        return slot_at(later(moment_of(known["at"], now), by)) if "at" in known else unsettled
    if said.asap:
        return Slot(asap=True) if said.day in ("", now.date().isoformat()) else unsettled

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
        return slot_at(moments[-1]) | Slot(day=day)
    if before:  # "make it 9", said of 8 pm, is 9 pm
        possible.sort(key=lambda moment: abs(moment.hour - before.hour))
    if not possible or later(possible[0], timedelta()).time() != possible[0].time():  # the clocks skip that time
        return unsettled
    return slot_at(possible[0])


def _hours(said: When, part: Part | None) -> list[int]:
    """The hours after midnight that an hour as spoken can mean."""
    hour = said.hour or 0
    if not (0 <= hour <= 24 and 0 <= said.minute < 60):
        return []
    if said.exact or not 0 < hour <= 12:
        return [hour + 24] if hour < 5 and (said.part in ("evening", "night") or not (hour or said.day)) else [hour]
    readings = [hour % 12, hour % 12 + 12, hour % 12 + 24]
    return [reading for reading in readings if reading in _PARTS[part]] if part else readings[:2]
