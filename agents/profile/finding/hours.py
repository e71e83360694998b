"""Opening hours as people write them: "Mon-Fri 9-5", "T2 - CN: 8h - 21h30", "周一至周五 09:00-18:00，周日休息"."""

import re
from datetime import time
from functools import cache
from typing import NamedTuple

from agents.core.lexicon import Lexicon, lower
from agents.profile.records import Hours

WORDS = Lexicon("business")
Span = tuple[time, time]
_WEEK = list(range(7))
_MOST_OTHER_LETTERS = 15  # bytes, besides days and times, in a line of a list of hours
_SETS = {"every_day": _WEEK, "weekdays": _WEEK[:5], "weekend": _WEEK[5:]}


class _Part(NamedTuple):
    """Consecutive days in a line, or consecutive times. "Closed" is a time with no spans."""

    days: list[int]
    spans: list[Span]
    ends_closed: bool = False


def hours_in(text: str, *, announced: bool = False) -> Hours:
    """Times that name no day are for the days last named, or for every day if they are `announced` as hours."""
    hours: Hours = {}
    days = _WEEK if announced else []
    for line in lower(text).split("\n"):
        parts = _parts(line)
        last = parts[-1] if parts else None
        if len(parts) == 1 and last and last.spans and last.ends_closed:  # a break for lunch
            continue
        if len(parts) > 1 and last and last.days and parts[-2].spans and parts[-2].ends_closed:  # "9-5, closed Monday"
            parts = [*parts[:-1], last, _Part([], [])] if len(parts) % 2 else [_Part(_WEEK, []), *parts, _Part([], [])]
        elif len(parts) % 2 and not parts[0].days:
            is_closed_at_some_time = days is _WEEK and not parts[0].spans
            parts.insert(0, _Part([] if is_closed_at_some_time else days, []))
        for first, second in zip(parts[::2], parts[1::2], strict=False):
            for day in first.days or second.days:
                hours[day] = _combined(hours.get(day, ()), first.spans or second.spans)
        if parts:
            days = next((part.days for part in reversed(parts) if part.days), [])
        elif hours:
            days = []
    return hours


def without_other_times(lines: list[str]) -> list[str]:
    """Beside a line labelled as opening hours, a wordy line without the label gives the times of something else."""
    labelled = [line for line in lines if WORDS.has("hours_label", line)]
    if not any(map(hours_in, labelled)):
        return lines
    return [
        line
        for line in lines
        if line in labelled or len(re.sub(r"\W", "", _token().sub("", lower(line))).encode()) <= _MOST_OTHER_LETTERS
    ]


def _combined(known: tuple[Span, ...], spans: list[Span]) -> tuple[Span, ...]:
    """Later spans (dinner after lunch) are added; any others replace the known ones."""
    is_later = known and spans and known[-1][0] < known[-1][1] <= spans[0][0]
    return tuple(dict.fromkeys([*(known if is_later else ()), *spans]))


def _parts(line: str) -> list[_Part]:
    parts: list[_Part] = []
    for token in filter(None, map(_part_of, _token().finditer(line))):
        if parts and bool(parts[-1].days) == bool(token.days):
            parts[-1] = _Part(parts[-1].days + token.days, parts[-1].spans + token.spans, token.ends_closed)
        else:
            parts.append(token)
    return parts


def _part_of(match: re.Match[str]) -> _Part | None:
    if match["first"]:
        first, last = _day(match["first"]), _day(match["last"] or match["first"])
        return _Part([(first + step) % 7 for step in range((last - first) % 7 + 1)], [])
    if match["opens"]:
        return _Part([], [span]) if (span := _span(match["opens"], match["closes"])) else None
    if match["all_day"]:
        return _Part([], [(time(0), time(23, 59))])
    return _Part([], [], ends_closed=True) if match["closed"] else _Part(_SETS[str(match.lastgroup)], [])


@cache
def _token() -> re.Pattern[str]:
    word = WORDS.source
    days = "|".join(word(f"days.{day}") for day in _WEEK)
    to = rf" ?(?:[-—~～〜→]|{word('to')}) ?"
    half = f"(?:{word('am', whole=False)}|{word('pm', whole=False)})"
    figures = r"\d\d?(?:(?:[:：.h点时]| giờ ?)\d\d|点半|[h点时]| giờ)?"
    clock = rf"(?:{half} ?)?(?:{word('noon')}|{word('midnight')}|{figures}(?: ?{half}(?![a-z]))?)"
    return re.compile(
        rf"(?P<first>{days})\.?(?:{to}(?P<last>{days}|{word('day_number', whole=False)}))?"
        rf"|(?<![\d$£€/.,-])(?P<opens>{clock}){to}(?P<closes>{clock})(?![\d/%]|[.,-]\d| ?{word('counted')})"
        rf"|(?P<closed>{word('closed')})|(?P<all_day>{word('all_day')})|"
        + "|".join(f"(?P<{name}>{word(name)})" for name in _SETS)
    )


def _day(written: str) -> int:
    return next(
        day for day in _WEEK if any(WORDS.is_all(f"days.{day}", prefix + written) for prefix in ("", "周", "thứ "))
    )


def _span(opens: str, closes: str) -> Span | None:
    (start, start_minute, start_half), (end, end_minute, end_half) = _clock(opens), _clock(closes)
    if not end_half and end < 12 and (end <= start < 13 or start_half == "pm") and not closes.startswith("0"):
        end += 12  # "9-5"
        end_half = "pm"
    if not start_half and end_half == "pm" and start + 12 < end and not opens.startswith("0") and start < 7:
        start += 12  # "5-9pm"
    if (start, start_half, end_half) == (0, "am", "pm") and end < 23:
        start = 12  # "12am-8pm" is a slip for noon
    if max(start, end) > 24 or max(start_minute, end_minute) > 59:
        return None
    closes_at_midnight = (end % 24, end_minute) == (0, 0)
    return time(start % 24, start_minute), time(23, 59) if closes_at_midnight else time(end % 24, end_minute)


def _clock(written: str) -> tuple[int, int, str]:
    if not (figures := re.findall(r"\d+", written)):
        return (12, 0, "pm") if WORDS.has("noon", written) else (24, 0, "am")
    hour, minute = int(figures[0]), int(figures[1]) if figures[1:] else 30 * ("半" in written)
    words = re.sub(r"[\d:：]+h?", " ", written).strip(" .")
    half = "pm" if WORDS.has("pm", words) else "am" if WORDS.has("am", words) else ""
    return hour % 12 + 12 * (half == "pm") if half and hour <= 12 else hour, minute, half
