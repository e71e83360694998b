"""Phone numbers, email addresses and street addresses in a text."""

import re
from collections.abc import Iterator
from itertools import takewhile

from agents.core.lexicon import Lexicon, lower

WORDS = Lexicon("business")
_NUMBER = re.compile(
    r"(?<![\d$£€¥/#=A-Za-z])(?<!\d[.,])(?:\(? ?\+ ?)?\(?\d(?:(?:[ .\-–]| ?\) ?[-.]? ?| ?\((?=\d+\))| ?- ?)?\d){6,14}"
    r"(?![\d%/]|[.,:]\d)"
)
_BETWEEN_NUMBERS = re.compile(r"(\d(?:[ .]?\d){7,}) ?[-–] ?(?=0\d|\+)")
_NORTH_AMERICAN = re.compile(r"(?:1[ .-]?)?(?:\([2-9]\d\d\)[ .-]*|[2-9]\d\d ?[ .–-] ?)\d{3} ?[ .–-] ?\d{4}")
_NATIONAL = re.compile(r"0[1-9]\d{7,10}|1[89]00\d{4,6}|1[3-9]\d{9}|400\d{7}|1300\d{6}")
_DATE_OR_SUM = re.compile(
    r"\d\d?[.-]\d\d?[.-]\d{4}|\d{4}[.-]\d\d?[.-]\d\d?\b|[1-9]\d{0,2}(?:\.\d{3})+$|\d\d?\.\d\d ?[-–]"
)
_PLACEHOLDER = re.compile(r"^\d{0,2}1234567|^(?:0+|1?5+|9+)$")
_BEFORE_PLACE = re.compile(r" · (?=(?:[A-ZĐ][^\W\d]+ ?){1,4}(?:·|$))", re.MULTILINE)  # "5 Mill Road · Tern Bay"
_EMAIL = re.compile(
    r"(?<![\w.+&'-])[a-zA-Z0-9][a-zA-Z0-9.+&'_-]{0,63}@(?:[a-zA-Z0-9-]+\.)+(?!png|jpe?g|webp|gif)[a-zA-Z]{2,}"
)
_SAMPLE_EMAIL = re.compile(
    r"@(?:(?:your|my)(?:domain|site|company|website|email)|domain|company|email)\.com|^(?:you|your\w*|name)@|sentry|wixpress",
    re.I,
)


def phones_in(text: str) -> list[str]:
    """The numbers as written. One counts by its shape, or by a word such as "Tel" before it."""
    text = _BETWEEN_NUMBERS.sub(r"\1 ; ", text.translate({0xFF08: "(", 0xFF09: ")", 0x2011: "-"}))
    found = []
    for match in _NUMBER.finditer(text):
        american = _NORTH_AMERICAN.match(match[0])  # a house number may follow it
        number, before = (american or match)[0].strip(), lower(text[max(match.start() - 24, 0) : match.start()])
        digits = re.sub(r"\D", "", number)
        if _DATE_OR_SUM.match(number) or _PLACEHOLDER.search(digits) or WORDS.pattern("other_number").search(before):
            continue
        has_shape = "+" in number or american or _NATIONAL.fullmatch(digits)
        if has_shape or ("–" not in number and WORDS.pattern("phone_label").search(before)):
            found.append(number if ")" in number else number.lstrip("( "))
    return found


def emails_in(text: str) -> list[str]:
    return [email.lower() for email in _EMAIL.findall(text) if not _SAMPLE_EMAIL.search(email)] if "@" in text else []


def addresses_in(text: str) -> Iterator[str]:
    """Addresses count by their shape, or by a label such as "Address:" before them."""
    lines = _BEFORE_PLACE.sub(", ", text).split("\n")
    for at, line in enumerate(lines):
        has_house_number = re.match(r"\d{1,5}\w? [A-Z]", line) and len(line) < 50
        start = 0 if has_house_number and up_to_town(lines[at + 1 : at + 3]) else _start_of_address(line[:300])
        if start is not None:
            rest = [] if WORDS.has("postcode", line[start + 8 :]) else up_to_town(lines[at + 1 : at + 6])
            address = _without_ending(", ".join(filter(None, (part.strip(", ") for part in [line[start:], *rest]))))
            is_worded = re.search(r"[^\W\d]{2}", address) and not re.search("[@?？]|//", address)
            if 7 < len(address) < 140 and is_worded and re.search(r"\d", address):
                yield address


def up_to_town(lines: list[str]) -> list[str]:
    """The next lines of an address, if one of the first few holds its town and postcode."""
    short = list(takewhile(lambda line: len(line) < 50 and not re.search(r"[:：@]|\d{3}\D\d{3}", line), lines[:5]))
    return next((short[: at + 1] for at, line in enumerate(short) if WORDS.is_all("town_line", line)), [])


def _start_of_address(line: str) -> int | None:
    lowered = lower(line)
    label, street = WORDS.pattern("address_label").search(lowered), WORDS.pattern("street").search(lowered)
    if street and " ".join(line[street.start() : street.end()].split()[1:4]).islower():
        street = None  # "5 cửa hàng tại Hà Nội" counts shops
    if label and not (street and street.start() < label.end()):
        return label.end()
    return street.start() if street else None


def _without_ending(address: str) -> str:
    """Cut off what follows an address on its line, such as a phone number or the rest of a sentence."""
    lowered = lower(address)
    street = WORDS.pattern("street").search(lowered)
    after = WORDS.pattern("after_address").search(lowered, street.end() if street else 0)
    postcode = WORDS.pattern("postcode").search(lowered, 10)
    end = min(after.start() if after else len(address), postcode.end() if postcode else len(address))
    return address[:end].strip(" ,.;:：-–|，。")
