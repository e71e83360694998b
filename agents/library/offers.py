"""Finds the last day of each offer, and every sentence that belongs to it."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple, TypedDict

from agents.core.dates import Day, find_dates
from agents.core.lexicon import lower
from agents.library.figures import figures_in
from agents.library.pieces import Piece, introduced_end, section_end
from agents.library.vocabulary import WORDS

_LABELLED = re.compile(r"[^:：.]{2,40}[:：]")  # "Winter Warmer: ..." starts an offer
_YEAR = re.compile(r"(?<![\da-zA-Z$€£¥.,])20\d\d(?![\da-zA-Z元]|[.,]\d)")
_STARTS = re.compile(rf"{WORDS.source('since')}\W*$")


class UnsureDate(TypedDict):
    """An offer's last day that can be read in two ways. Until the owner chooses, the earlier counts, as the safer."""

    text: str
    days: list[str]  # in ISO form, the earlier first
    paragraphs: list[int]  # those that it dates


class _Section(NamedTuple):
    heading: Piece | None
    start: int
    end: int
    deadlines: int


def date_offers(pieces: list[Piece], today: date, decisions: Mapping[str, str]) -> list[UnsureDate]:
    readings = {at: days for at, piece in enumerate(pieces) if (days := _last_days(piece.text, today))}
    for at, piece in enumerate(pieces):  # "Singles' Day 2026" dates the offers under it
        if piece.block.level > 1 and (year := _YEAR.search(piece.text)):
            readings.setdefault(at, [date(int(year[0]), 12, 31)])
    sections = _sections(pieces, readings)
    unsure: dict[str, UnsureDate] = {}
    # Headings go last, so that an offer's own date comes before its section's.
    for at, days in sorted(readings.items(), key=lambda item: bool(pieces[item[0]].block.level)):
        written = list(map(str, days))
        chosen = decisions.get(subject := date_subject(written))
        offer = [piece for piece in _offer_around(pieces, at, readings, sections[at]) if not piece.until]
        for piece in offer:
            piece.until = date.fromisoformat(chosen) if chosen else days[0]
        if offer and len(days) > 1 and not chosen:
            doubt = unsure.setdefault(subject, {"text": pieces[at].text, "days": written, "paragraphs": []})
            doubt["paragraphs"] += dict.fromkeys(piece.number for piece in offer)
    return list(unsure.values())


def date_subject(days: Sequence[str]) -> str:
    """The key of the owner's decision between a date's readings."""
    return f"date:{' '.join(days)}"


def deadline(text: str, today: date) -> date | None:
    """The day on which what a sentence offers runs out. Of two readings the earlier is taken, as the safer."""
    return min(_last_days(text, today), default=None)


def _last_days(text: str, today: date) -> list[date]:
    if WORDS.has("ended", text):
        return [date.min]
    years, has_date = re.findall(r"(?<!\d)20\d\d(?!\d)", text), any(find_dates(lower(text)))
    if not (years or has_date) or not any(WORDS.has(sign, text) for sign in ("until", "offer", "gift", "benefit")):
        return []
    dates = [figure for figure in figures_in(text) if figure.kind == "date"] if has_date else []
    if dates and not _STARTS.search(lower(text[: dates[-1].start])):
        readings = [day._replace(year=day.year or (int(years[-1]) if years else None)) for day in dates[-1].value]
        return sorted({last for day in readings for last in Day.last_days(day, today)})
    title = re.split("[:：]", text)[0]  # "Summer sale 2026: ..."
    year = _YEAR.search(title)
    if year and not dates and len(title) < 50 and WORDS.has("offer", title) and not WORDS.has("since", title):
        return [date(int(year[0]), 12, 31)]
    return []


def _sections(pieces: list[Piece], deadlines: Collection[int]) -> dict[int, _Section]:
    """The section that each deadline stands in, worked out once for them all."""
    sections: dict[int, _Section] = {}
    starts = [at for at, piece in enumerate(pieces) if piece.block.opens_section or not at]
    for start, following in pairwise([*starts, len(pieces)]):
        if own := [at for at in range(start, following) if at in deadlines]:
            heading = pieces[start] if pieces[start].block.opens_section else None
            end = section_end(pieces, start, heading.block.level if heading else 0)
            count = sum(at in deadlines for at in range(start + bool(heading), end))
            sections |= dict.fromkeys(own, _Section(heading, start, end, count))
    return sections


def _offer_around(pieces: list[Piece], at: int, deadlines: Collection[int], section: _Section) -> list[Piece]:
    piece = pieces[at]
    if piece.block.level:
        under = pieces[at : section_end(pieces, at, piece.block.level)]
        whole = is_offer(piece.text) or WORDS.has("valid", piece.text)
        return [other for other in under if whole or WORDS.has("offer", other.text)]
    if piece.cells:
        return [piece] if is_offer(piece.text) or WORDS.has("valid", piece.text) else []
    if piece.text.endswith((":", "：")):
        return pieces[at : introduced_end(pieces, at)]
    before = _adjoining(pieces, at, -1, deadlines)
    taken = [*before, piece]
    taken += _adjoining(pieces, at, 1, deadlines, has_benefit=any(WORDS.has("benefit", other.text) for other in taken))
    heading, start, end, count = section
    titled = heading is not None and WORDS.has("offer", heading.text)
    one_offer = titled and not WORDS.is_all("offers_heading", pieces[start].text)
    on_its_own = not any(other.beside(piece) and WORDS.has("benefit", other.text) for other in taken)
    if count == 1 and (one_offer or (titled and on_its_own)):
        return pieces[start:end]
    if count == 1 and on_its_own and WORDS.has("valid", piece.text):
        taken += [other for other in pieces[start:end] if WORDS.has("offer", other.text)]
    # "They used pods until May 2026" is no offer.
    return taken if WORDS.has("valid", piece.text) or any(is_offer(other.text) for other in taken) else []


def _adjoining(
    pieces: list[Piece], at: int, step: int, deadlines: Collection[int], has_benefit: bool = False
) -> list[Piece]:
    """The sentences before or after a deadline that are part of its offer."""
    taken: list[Piece] = []
    last = pieces[at]
    has_benefit = has_benefit or WORDS.has("benefit", last.text)
    for number in range(at + step, max(at - 8, -1) if step < 0 else min(at + 8, len(pieces)), step):
        piece = pieces[number]
        benefit, same_line = WORDS.has("benefit", piece.text), piece.beside(last)
        opens_offer = _LABELLED.match((last if step < 0 else piece).text) and (benefit or step < 0)
        if number in deadlines or piece.block.level or (has_benefit and opens_offer):
            break
        if has_benefit and not (is_offer(piece.text) if same_line else not benefit and _has_code(piece)):
            break
        if not has_benefit and not same_line and not is_offer(piece.text):
            break
        taken.append(last := piece)
        has_benefit = has_benefit or benefit
    return taken


def is_offer(text: str) -> bool:
    return WORDS.has("offer", text) or WORDS.has("benefit", text)


def _has_code(piece: Piece) -> bool:
    return bool(codes(piece.text))


def codes(text: str) -> set[str]:
    return {figure.value for figure in figures_in(text) if figure.kind == "code"} if WORDS.has("code", text) else set()
