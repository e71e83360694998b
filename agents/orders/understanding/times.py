"""Reads times. Each language's patterns find the pieces, and what they mean together is worked out here."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

from agents.core.locales import DEFAULT_LANGUAGE, grammar
from agents.core.text import unaccent
from agents.orders.commands import SetTime
from agents.orders.understanding.tokens import TAKEN, Span, blanked, numerals, phrases_in, word_pattern

# Each of these takes its words out of the text, in this order, so that "2 hours" is never two o'clock.
_EXCLUSIVE = ("ignore", "range", "later", "earlier", "from_now", "date", "weekday", "asap", "clock", "bare_clock")
_TIMED = {"range", "later", "earlier", "from_now", "asap", "clock", "bare_clock"}
_FRACTIONS = {"quarter": 15, "half": 30, "three_quarters": 45, "hour_and_half": 90}


class TimeMatch(NamedTuple):
    start: int
    end: int
    kind: str
    groups: dict[str, str]


@cache
def _patterns(language: str) -> dict[str, list[re.Pattern[str]]]:
    source = grammar("times", language)
    macros = {
        "n": rf"\d{{1,3}}|{_spelled(language, 60)}",
        "h": rf"\d{{1,2}}|{_spelled(language, 24)}",
        "month": "|".join(source.get("months", [])),
        "weekday": "|".join(source["weekdays"]),
        "part": "|".join(source["parts"].values()),
    }

    def expand(text: str) -> str:
        return re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{macros[name[1]]})", text)

    for name, text in source["macros"].items():
        macros[name] = expand(text)
    kinds: dict[str, list[str]] = source["patterns"]
    kinds = kinds | {f"{table}.{name}": [text] for table in ("days", "parts") for name, text in source[table].items()}
    return {kind: [word_pattern(expand(text)) for text in texts] for kind, texts in kinds.items()}


def _spelled(language: str, most: int) -> str:
    """A pattern for the numbers up to `most`. Spelt out one by one, they are slow to compile."""
    words = grammar("orders", language)["numbers"]

    def either(spellings: list[str]) -> str:
        return "|".join(sorted(phrases_in(",".join(spellings)), key=len, reverse=True))

    ten, unit = divmod(most, 10)
    gap, tens = "|".join(words["gaps"]), words["tens"][: ten - 1]
    groups = [(tens[:-1], words["units"]), (tens[-1:], words["units"][:unit])]
    large = [f"(?:{either(some)})(?:(?:{gap})(?:{either(units) or '(?!)'}))?" for some, units in groups if some]
    return "|".join([*large, either(words["small"])])


def clock_at(text: str, position: int, language: str) -> int:
    """Where a time of day or a delay that starts at `position` ends; 0 if none starts there."""
    found = (each.match(text, position) for kind in _TIMED - {"bare_clock"} for each in _patterns(language)[kind])
    return max((match.end() for match in found if match), default=0)


def day_at(text: str, position: int, language: str) -> int:
    """The same for a day, or a part of one."""
    kinds = [kind for kind in _patterns(language) if "." in kind or kind in ("date", "weekday")]
    found = (each.match(text, position) for kind in kinds for each in _patterns(language)[kind])
    return max((match.end() for match in found if match), default=0)


def find_times(text: str, language: str, now: datetime, expected: bool = False) -> list[tuple[Span, SetTime]]:
    """Each time in normalized text. A bare number counts as an hour only where one is `expected`."""
    pieces = sorted(_pieces(text, language, expected), key=lambda piece: piece[:2])
    if not pieces and language != DEFAULT_LANGUAGE:  # "7pm" and "asap" turn up in every language
        return [(span, time) for span, time in find_times(text, DEFAULT_LANGUAGE, now) if time.exact or time.asap]
    found = []
    for phrase in _phrases(pieces, text, language):
        end = len(text[: max(piece.end for piece in phrase)].rstrip("."))  # the dot of "7pm." may end a sentence too
        try:
            found.append(((phrase[0].start, end), _meaning(phrase, language, now)))
        except (ValueError, KeyError):
            found.append(((phrase[0].start, end), SetTime(vague=True)))
    return found


def _pieces(text: str, language: str, expected: bool) -> Iterator[TimeMatch]:
    patterns = _patterns(language)

    def find(kind: str, within: str) -> Iterator[TimeMatch]:
        for each in patterns[kind]:
            for match in each.finditer(within):
                groups = _groups(match)
                span = match.span("only") if "only" in groups else match.span()
                within = blanked(within, [span])
                yield TimeMatch(*span, kind, groups)

    days = text  # a day or a part of one may share its words with a clock time: "8 tonight"
    for kind in _EXCLUSIVE[: None if expected else -1]:
        found = list(find(kind, text))
        text = blanked(text, [piece[:2] for piece in found])
        if kind in ("ignore", "date", "weekday", "later", "earlier", "from_now", "asap"):
            days = blanked(days, [piece[:2] for piece in found if kind != "weekday"])
        if kind != "ignore":
            yield from found
    for table in "parts", "days":
        left = days
        for kind in (kind for kind in patterns if kind.startswith(table)):
            found = list(find(kind, left))
            left, text = (blanked(each, [piece[:2] for piece in found]) for each in (left, text))
            yield from found
    for kind in "some_day", "vague", "stray":
        yield from find(kind, text)


def _groups(match: re.Match[str]) -> dict[str, str]:
    """A pattern cannot use a name twice, so a repeated one ends in underscores."""
    named = {name.rstrip("_"): value for name, value in match.groupdict().items() if value is not None}
    return named | {"all": match[0]}


def _phrases(pieces: list[TimeMatch], text: str, language: str) -> list[list[TimeMatch]]:
    """Groups neighbouring pieces, such as "tomorrow", "at 7". A stray time word alone is no phrase."""
    phrases: list[list[TimeMatch]] = []
    for piece, following in zip_longest(pieces, pieces[1:]):
        if phrases:
            gap = text[max(each.end for each in phrases[-1]) : piece.start]
            second = piece.kind in _TIMED - {"asap"} and any(each.kind == piece.kind for each in phrases[-1])
            second |= "," in gap and piece.kind in ("stray", "bare_clock") and phrases[-1][-1].kind == "range"
            day = following if following and piece.kind.startswith("parts.") else piece  # "tối mai"
            second |= "," in gap and _is_day(day) and _is_day(phrases[-1][-1])  # "not today, tomorrow"
            if not second and TAKEN not in gap and not _patterns(language)["joiner"][0].sub("", gap).strip(" ,"):
                phrases[-1].append(piece)
                continue
        phrases.append([piece])
    return [phrase for phrase in phrases if any(piece.kind != "stray" for piece in phrase)]


def _is_day(piece: TimeMatch) -> bool:
    return piece.kind == "weekday" or piece.kind.startswith("days.")


def _meaning(phrase: list[TimeMatch], language: str, now: datetime) -> SetTime:
    kinds = {piece.kind: piece.groups for piece in phrase}
    days = _days(phrase, language, now.date())
    fields: dict[str, Any] = {"day": min(days).isoformat() if days else ""}
    vague = len(days) > 1 or bool(kinds.keys() & {"range", "stray", "some_day"})
    if "range" in kinds:
        fields |= _range_start(kinds["range"]["all"], language)

    if clock := kinds.get("clock") or kinds.get("bare_clock"):
        fields |= _clock(clock, language)
        vague |= len(kinds.keys() & _TIMED - {"asap"}) > 1
    elif "from_now" in kinds:
        fields["minutes_from_now"] = _minutes(kinds["from_now"], language)
        vague |= bool(days - {now.date()})
    elif shift := kinds.get("later") or kinds.get("earlier"):
        fields["minutes_later"] = _minutes(shift, language) * (1 if "later" in kinds else -1)
    else:
        fields["asap"] = "asap" in kinds
        vague |= "vague" in kinds and not fields["asap"]

    part = next((kind.removeprefix("parts.") for kind in kinds if kind.startswith("parts.")), None)
    return SetTime.model_validate(fields | {"part": part, "vague": vague})


def _range_start(text: str, language: str) -> dict[str, Any]:
    """The first time in "6 to 7pm" or "after 7:30", which the bot can offer."""
    if not (first := re.search(r"\d\d?", text)):
        return {}
    for each in _patterns(language)["clock"]:
        if match := each.match(text, first.start()):
            return _clock(_groups(match), language)
    return {"hour": int(first[0])} if re.match(r" ?[-到至~]| (?:and|or|to) |$", text[first.end() :]) else {}


def _number(text: str, language: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", "."))
    return _bare_numerals(language)[unaccent(text)]


@cache
def _bare_numerals(language: str) -> dict[str, int]:
    amounts = grammar("orders", language)["amounts"]
    return {unaccent(word): value for word, value in (amounts | numerals(language)).items()}


def _clock(groups: dict[str, str], language: str) -> dict[str, Any]:
    hour = 12 if "noon" in groups else 24 if "midnight" in groups else int(_number(groups["hour"], language))
    minute = int(_number(groups.get("minute", "0"), language)) + sum(_FRACTIONS.get(name, 0) for name in groups)
    exact = bool(groups.keys() & {"am", "pm", "noon", "midnight"}) or groups["hour"].startswith("0")
    if minute >= 60 or ("am" in groups and hour > 12) or re.fullmatch(r"\d", groups.get("colon", "")):
        raise ValueError(groups)
    if "am" in groups or "pm" in groups:
        hour = hour % 12 + 12 * ("pm" in groups)
    if "to" in groups:  # a quarter to seven
        hour, minute = hour - 1 if exact or hour != 1 else 12, 60 - minute
        exact = exact or hour >= 12
    return {"hour": hour, "minute": minute, "exact": exact}


def _minutes(groups: dict[str, str], language: str) -> int:
    hours, minutes = (_number(groups.get(name, "0"), language) for name in ("hours", "minutes"))
    return round(hours * 60 + minutes + sum(_FRACTIONS.get(name, 0) for name in groups))


def _days(pieces: list[TimeMatch], language: str, today: date) -> set[date]:
    """Every day that the pieces can mean. More than one must be asked about."""
    dated = {day for piece in pieces if piece.kind == "date" for day in _dates(piece.groups, language, today)}
    dated |= {today + timedelta(days=int(piece.kind[5:])) for piece in pieces if piece.kind.startswith("days.")}
    for groups in (piece.groups for piece in pieces if piece.kind == "weekday"):
        weekday = _position(groups["weekday"], "weekdays", language)
        if len(dated) == 1 and any("weeks" in piece.groups for piece in pieces):  # "Friday in two weeks"
            dated = {min(dated) + timedelta(days=weekday - min(dated).weekday())}
        if len(dated) == 1 and min(dated).weekday() == weekday:
            continue  # "Friday the 19th"
        coming = today + timedelta(days=(weekday - today.weekday()) % 7)
        this_week = today + timedelta(days=weekday - today.weekday())
        next_week = this_week + timedelta(weeks=1)
        if "next" in groups and "next_week" not in groups:  # "next Friday", said on a Wednesday, is either
            dated |= {next_week, coming} - {today}
        else:
            dated.add(next_week if "next_week" in groups else this_week if "this_week" in groups else coming)
    return dated


def _dates(groups: dict[str, str], language: str, today: date) -> set[date]:
    if "days" in groups or "weeks" in groups:
        return {
            today + timedelta(**{unit: _number(groups[unit], language) for unit in groups.keys() & {"days", "weeks"}})
        }
    day = int(_number(groups["day"], language))
    if "month_name" in groups:
        pairs = [(_position(groups["month_name"], "months", language) + 1, day)]
    elif "month" in groups:
        month = int(_number(groups["month"], language))
        pairs = [(month, day), (day, month)] if "either" in groups else [(month, day)]
    else:
        pairs = [(today.month % 12 + 1 if day < today.day or "next_month" in groups else today.month, day)]
    found = set()
    for month, day in pairs:
        # A date that has just gone by is a slip to ask about, not a booking for next year.
        year = int(groups["year"]) % 100 + 2000 if "year" in groups else today.year + (month < today.month - 2)
        with suppress(ValueError):
            found.add(date(year, month, day))
    if not found:
        raise ValueError(groups)
    return found


def _position(word: str, table: str, language: str) -> int:
    return next(n for n, names in enumerate(grammar("times", language)[table]) if _whole(names).fullmatch(word))


_whole = cache(word_pattern)
