"""Finds phone numbers, and addresses in Chinese. Both are taken out first, being full of numbers and day names."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from agents.core.locales import LANGUAGES, grammar
from agents.orders.understanding.times import clock_at
from agents.orders.understanding.tokens import Span, Token, word_pattern

_PHONE = re.compile(
    r"(?<![\w/:#-])(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,4}\)[ .-]?)?\d{1,4}(?:[ .-]?\d{2,4}){1,4}(?![\w/:])", re.A
)


class Address(NamedTuple):
    span: Span
    detail: bool = False  # only a flat, floor or room, to add to the address already given
    doubtful: bool = False  # too unlike an address to replace one unasked, as "5 sharp" is
    others: tuple[Span, ...] = ()  # addresses that the message turns down


@cache
def address_pattern(name: str, language: str) -> re.Pattern[str]:
    source = grammar("addresses", language)
    return word_pattern(re.sub(r"\{([a-z_]+)\}", lambda macro: f"(?:{source[macro[1]]})", source[name]))


def find_phone(text: str, *, expected: bool = False) -> Span | None:
    for match in _PHONE.finditer(text):
        groups = re.findall(r"\d+", match[0])
        cued = expected or any(
            address_pattern("phone", language).search(text[: match.start()]) for language in LANGUAGES
        )
        is_date = re.match(r"20\d\d-\d\d?-", match[0]) or re.fullmatch(r"[1-9]\d{0,2}(?:[ .]000)+", match[0])
        if (7 if cued else 9) <= len("".join(groups)) <= 15 and not is_date:
            return match.span()
    return None


def find_unspaced_address(text: str, tokens: Sequence[Token], expected: bool) -> Address | None:
    """Finds a Chinese address by its end (路88号3栋402), and then looks back for its start."""
    found = []
    for language in (code for code in LANGUAGES if not grammar("addresses", code)["spaced"]):
        position = 0
        while anchor := address_pattern("anchor", language).search(text, position):
            clause = max(text.rfind(mark, position, anchor.start()) for mark in ",.;!?\n\x01") + 1 or position
            cues = list(address_pattern("cue", language).finditer(text, clause, anchor.start()))
            start = _start(text, tokens, cues[-1].end() if cues else clause, anchor.start(), language)
            end = position = _end(text, tokens, anchor.end(), language)
            told = cues or expected or address_pattern("numbered", language).search(text, anchor.start(), end)
            if told and not address_pattern("vague", language).fullmatch(text, start, end):
                found.append(
                    Address((start, end), bool(address_pattern("detail", language).fullmatch(text, start, end)))
                )
        if found:
            return best_address(found, text, language)
    return None


def best_address(found: Sequence[Address], text: str, language: str) -> Address | None:
    """Of several addresses in a message, the last that is not turned down: "15 Mill Road, not 5 Mill Road"."""
    wanted = [
        address for address in found if not address_pattern("rejected", language).search(text, 0, address.span[0])
    ]
    numbered = [address for address in wanted if not address.detail and re.search(r"\d", text[slice(*address.span)])]
    likely = reversed(numbered or wanted)  # not "the red house"
    best = max(likely, key=lambda address: (not address.detail, not address.doubtful), default=None)
    return best and best._replace(
        others=tuple(each.span for each in found if each is not best and not (each.detail or each.doubtful))
    )


def _start(text: str, tokens: Sequence[Token], start: int, limit: int, language: str) -> int:
    """Pass over counted dishes, times and stock phrases that run straight into an address."""
    counted = False
    for token in (token for token in tokens if start <= token.start < limit):
        counted = counted or token.is_a("number", "measure")
        room = limit - token.end  # for the street's name
        next_up = token.start <= start + 2
        ordered = counted and (token.is_a("dish") or (token.is_a("measure") and next_up))
        if 0 < (clock := clock_at(text, token.start, language)) < limit - 1:
            start = max(start, clock)
        elif ordered and room > 0:
            start = max(start, token.end)
        elif next_up and (stock := address_pattern("opening", language).match(text, token.start, limit - 2)):
            start = max(start, stock.end())
        elif room > 0 and address_pattern("new_clause", language).match(text, token.start):
            start = max(start, token.start)
    return len(text) - len(text[start:].lstrip(" :"))


def _end(text: str, tokens: Sequence[Token], end: int, language: str) -> int:
    while more := address_pattern("more", language).match(text, end):
        is_time = any(clock_at(text, position, language) for position in range(end, more.end()))
        if is_time or any(token.is_a("dish") and end <= token.start < more.end() for token in tokens):
            break
        end = more.end()
    return end
