"""The phones, addresses and opening hours that a site's first pages give."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import time
from functools import cache
from typing import TYPE_CHECKING, Generic, TypeVar

from agents.crawler.page import Page
from agents.seo.text import plain_words

if TYPE_CHECKING:
    from agents.profile.records import Hours

Value = TypeVar("Value")
MAX_PAGES = 30
# Only text with something like a time in it goes to the reader of opening hours, which is slow.
_CLOCK = re.compile(r"\d(?:[:：]\d\d\b|\.[03]0\b(?!\.)|h| ?[ap]\.?m| ?giờ|[点點时時]| ?[-–~] ?\d\d?\b)", re.IGNORECASE)


@dataclass
class Stated(Generic[Value]):
    """A value, and the pages that state it."""

    value: Value
    urls: list[str]


@dataclass
class Details:
    """Each list has the commonest first."""

    pages: int
    phones: list[Stated[str]]
    addresses: list[Stated[str]]
    hours: list[Stated["Hours"]]


def read(pages: Sequence[Page], known_addresses: Sequence[str]) -> Details:
    from agents.profile.finding.contacts import addresses_in, phones_in

    phones_of, addresses_of, hours_of = cache(phones_in), cache(lambda text: list(addresses_in(text))), cache(_hours)
    pages = [page for page in pages if page.lines.packed][:MAX_PAGES]
    found = Details(len(pages), [], [], [])
    for page in pages:
        for passage in [*_passages(str(page.lines).splitlines()), *(f"tel: {number}" for number in page.phones)]:
            for phone in phones_of(passage):
                _note(found.phones, phone, page.url, same_phone)
            for address in [*(one for one in known_addresses if one in passage), *addresses_of(passage)]:
                _note(found.addresses, address, page.url, same_address)
            if _CLOCK.search(passage) and len(hours := hours_of(passage)) > 2:
                _note(found.hours, hours, page.url, dict.__eq__)
    for stated in found.phones, found.addresses, found.hours:
        stated.sort(key=lambda one: -len(one.urls))
    return found


def _hours(text: str) -> "Hours":
    from agents.profile.finding.hours import hours_in  # slow to set up

    return hours_in(text)


def same_phone(one: str, other: str) -> bool:
    """With or without a country's code."""
    return "".join(filter(str.isdigit, one))[-8:] == "".join(filter(str.isdigit, other))[-8:]


def same_address(one: str, other: str) -> bool:
    """The shorter may leave out words of the longer, but may not have other numbers."""
    shorter, longer = sorted((set(plain_words(text).split()) for text in (one, other)), key=len)
    missing = shorter - longer
    return len(missing) <= len(shorter) / 3 and not any(word.isdigit() for word in missing)


def hours_agree(known: "Hours", other: "Hours") -> bool:
    """Compare the days that both give. One may give only some of a day's spans, such as lunch."""
    days = ((_ends(known[day]), _ends(other[day])) for day in known.keys() & other.keys())
    return all(first == second or (first and second and (first < second or second < first)) for first, second in days)


def _ends(spans: Sequence[tuple[time, time]]) -> set[time]:
    """The times at which the business opens or closes, leaving out those where one span runs into the next."""
    return {opens for opens, _ in spans} ^ {closes for _, closes in spans}


def _passages(lines: list[str]) -> list[str]:
    """Each run of short lines with figures, along with the labels before them."""
    passages: list[list[str]] = []
    last = -9
    for at, line in enumerate(lines):
        if len(line) <= 300 and any(map(str.isdigit, line)):
            if at - last > 4:
                passages.append([])
                last = max(at - 3, 0) - 1
            passages[-1] += lines[last + 1 : at + 1]
            last = at
    return ["\n".join(passage) for passage in passages]


def _note(stated: list[Stated[Value]], value: Value, url: str, same: Callable[[Value, Value], bool]) -> None:
    known = next((one for one in stated if same(one.value, value)), None)
    if known is None:
        stated.append(Stated(value, [url]))
    elif url not in known.urls:
        known.urls.append(url)
