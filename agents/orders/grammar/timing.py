"""Tells the delivery time from the other times that come up: "I've been up since 5", "so tired today"."""

from typing import NamedTuple

from agents.orders import schedule
from agents.orders.grammar.phrases import clauses
from agents.orders.grammar.talk import is_memory, is_question, is_told
from agents.orders.grammar.times import Time, read_time
from agents.orders.grammar.words import EDIBLE, PASSED_OVER, Clause, Span, Token, at, has, unknown, without
from agents.orders.heard import Heard
from agents.orders.state import Change, When, is_drafting

_NONSENSE = "z"  # hides words from the time patterns, and unlike a gap does not end a phrase


class Said(NamedTuple):
    """One of a message's times."""

    span: Span
    when: When
    clause: Clause


def take_time(text: str, heard: Heard, change: Change) -> str:
    tokens = heard.tokens(text)
    expected = _is_expected(tokens, heard, change)
    readable = without(text, [(word.start, word.end) for word in _no_times(tokens, heard)], _NONSENSE)

    def read(some: str) -> Time:
        return read_time(some, heard.language, heard.now, expected=expected)

    whole = read(readable)
    said = [
        Said((start, end), read(readable[start:end]).when or When(), clause)
        for clause in clauses(heard.tokens(without(text, whole.spans)))
        for start, end in whole.spans
        if clause[0].start <= start < clause[-1].end
    ]
    background = [each for each in said if _is_background(each, said, heard)]
    if not background:
        change.when = whole.when
        unused = [] if whole.when else [each.span for each in said if _may_matter(each, heard)]
        return without(without(text, whole.spans), unused, PASSED_OVER)

    spans = [each.span for each in background]
    own = read(without(readable, spans, _NONSENSE))
    telling = [each for each in background if _may_matter(each, heard)]
    if not own.when and any(each.when.has_clock for each in telling):  # beside a time, a bare number is another
        own = read_time(without(readable, spans, _NONSENSE), heard.language, heard.now, expected=True)
    change.when = own.when if heard.agreed_time else _weighed(own.when, [each.when for each in telling], expected)
    used = [each.span for each in telling] if change.when != own.when else []
    text = without(without(text, spans, " "), [each.span for each in telling], PASSED_OVER)
    return without(text, own.spans + used)


def _is_expected(tokens: list[Token], heard: Heard, change: Change) -> bool:
    """A bare "7" is an hour only when nothing but the time is being asked for."""
    draft = heard.draft
    if not (draft and is_drafting(draft) and draft["lines"]) or draft["held"] or heard.agreed_time:
        return False
    asked = draft["time"] or ((draft["address"] or change.address) and not has(tokens, "change"))
    return bool(asked) and not heard.is_asking_about_a_dish


def _no_times(tokens: list[Token], heard: Heard) -> list[Token]:
    """Words that only look like a time: "Sunday roast", "we need three now", "you must be busy now", 等下."""
    found = [word for word in tokens if word.is_a("dish", "not_time")]
    for clause in clauses(tokens):
        if heard.agreed_time or heard.placed:
            is_plain = not (unknown(clause) or has(clause, "dish", "number", "fact", "address"))
            asks_for_now = is_plain and (
                len(clause) == 1 or has(clause, "deliver", "want", "change", "time", "instead")
            )
        else:
            asks_for_now = has(clause, "deliver", "want", "dish", "fact") or not unknown(clause)
        found += [word for word in clause if word.is_a("now") and not asks_for_now]
        found += [word for word in clause if word.is_a("wait") and heard.agreed_time and len(clause) <= 2]
    return found


def _is_background(time: Said, said: list[Said], heard: Heard) -> bool:
    when, clause = time.when, time.clause
    others = [each for each in said if each.clause is not clause and not is_memory(each.clause)]
    rivals = [each for each in others if each.when.has_clock and not _is_agreed(each.when, heard)]
    if is_memory(clause):
        return True
    if _is_agreed(when, heard):  # "I'm out at 6, is 8 ok?"
        return has(clause, "not") or bool(rivals)
    if when.asap:
        return any(each.when.hour is not None for each in rivals)
    if when.has_clock or when.vague:
        own, best = _claim(time), max(map(_claim, rivals), default=_claim(time))
        if own != best and min(own, best) < 0:
            return own < best  # "she finishes at 6, so 7 is safer"
    if heard.agreed_time and _proposes_nothing(time):
        return True
    beside_facts = sum(word.is_a("fact") for word in clause) > len([each for each in said if each.clause is clause])
    if beside_facts or (has(clause, *EDIBLE) and has(clause, "number")):
        return False
    if when.has_clock:
        return unknown(clause) > 1 and not (_is_for_us(clause) or _is_the_subject(time))
    if when.part in ("evening", "night") and not heard.agreed_time:
        return False  # "movie night" can only help to read "at 10"
    asked_for = (has(clause, "deliver") or is_told(clause, "want", "change")) if rivals else _is_for_us(clause)
    return bool(unknown(clause)) and not (asked_for or has(clause, "occasion"))


def _proposes_nothing(time: Said) -> bool:
    """As in "I'm not home until 8", "it can't come soon enough" and "I have a meeting tomorrow"."""
    clause = time.clause
    if has(clause, "occasion") and not (_is_for_us(clause) or has(clause, "for", "no", "correction")):
        return True
    if time.when.vague:
        return has(clause, "not", "people", "more") and not has(clause, "no")
    proposes = has(clause, "no", "particle", "sure", "deliver", "change")
    return has(clause, "not") and bool(unknown(clause)) and not proposes


def _is_the_subject(time: Said) -> bool:
    """As in "7:30 is handier", and unlike "at 7:30 I walk the dog"."""
    before = [word for word in time.clause if word.end <= time.span[0]]
    following = at(time.clause, len(before) + 1)
    return not (unknown(before) or has([*before, following], "speaker", "people", "someone"))


def _is_for_us(clause: Clause) -> bool:
    return has(clause, "dish", "deliver", "time", "instead", "polite") or is_told(clause, "want", "change")


def _claim(time: Said) -> int:
    """How likely a time is to be the delivery's, to rank several. Below zero, it is about something else."""
    clause = time.clause
    of_someone = has(clause, "people", "someone", "not") or has(clause[:1], "speaker")
    return 4 * _is_for_us(clause) - 2 * of_someone - min(unknown(clause), 2)


def _is_agreed(when: When, heard: Heard) -> bool:
    if not (heard.draft and heard.agreed_time and when.hour is not None):
        return False
    return schedule.merge(heard.draft["time"], when, heard.now, heard.menu.hours).get("at") == heard.agreed_time


def _may_matter(time: Said, heard: Heard) -> bool:
    another_day = time.when.day not in ("", heard.now.date().isoformat())
    timed = time.when.has_clock or any(map(str.isdigit, heard.text[slice(*time.span)]))  # "until 3pm" is vague
    return (timed or (another_day and not is_question(time.clause))) and not is_memory(time.clause)


def _weighed(own: When | None, background: list[When], expected: bool) -> When | None:
    """A time from small talk fills a gap, but only as something to ask about, unless it answers "when?"."""
    if own and own.has_clock:
        day = next((when.day for when in background if when.day), "")
        return own.model_copy(update={"day": day, "in_passing": True}) if day and own.hour and not own.day else own
    timed = [when for when in background if when.has_clock] or background
    if len(timed) != 1 or (own and own.day and not timed[0].has_clock):
        return own
    known = {"day": own.day or timed[0].day, "part": own.part or timed[0].part} if own else {}
    return timed[0].model_copy(update=known | {"in_passing": not (expected and timed[0].has_clock)})
