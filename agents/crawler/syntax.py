"""The small languages inside headers and attributes: robots rules, Link, Refresh and srcset."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from agents.core.settings import now

_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_CRAWLER = re.compile(r"([\w-]+)\s*:\s*(.*)", re.DOTALL)
_LINK = re.compile(r'<([^<>]*)>((?:[^,"<]|"[^"]*")*)')
_PARAMETER = re.compile(r';\s*([\w-]+)\s*=\s*(?:"([^"]*)"|([^\s;]*))')
_REFRESH = re.compile(r"""\s*([\d.]++)\s*+[;,]?\s*+(?:url\s*=\s*)?['"]?([^'"]*)""", re.IGNORECASE)
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|(?:[^,(]|\([^)]*\)?)*+)")


def robots_rules(value: str) -> set[str]:
    """The rules that apply to Googlebot in one meta tag or X-Robots-Tag header."""
    rules: set[str] = set()
    applies = True
    for part in map(str.strip, re.split(r",(?!\s*\d)", value.lower())):  # a comma before a digit is inside a date
        if (named := _CRAWLER.fullmatch(part)) and named[1] not in _RULES_WITH_VALUES:
            applies, part = named[1] in ("googlebot", "robots"), named[2]
        name, colon, argument = map(str.strip, part.partition(":"))
        if not applies:
            continue
        if name == "unavailable_after":
            rules |= {"noindex"} if _is_past(argument) else set()
        else:
            rules.update([f"{name}:{argument}"] if colon else name.split())
    return rules | {"noindex", "nofollow"} if "none" in rules else rules


def link_header(value: str) -> Iterator[dict[str, str]]:
    """Each link of a Link header, as the attributes of the <link> that it stands for."""
    for href, parameters in _LINK.findall(value):
        yield {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(parameters)} | {"href": href}


def refresh(value: str) -> tuple[bool, str]:
    """Whether a refresh is instant, and the URL that it names, if any."""
    found = _REFRESH.match(value)
    return (not found[1].strip("0."), found[2].strip()) if found else (False, "")


def srcset(value: str) -> list[str]:
    """A URL runs to the next space, commas and all."""
    return [url.rstrip(",") for url in _CANDIDATE.findall(value.rstrip(", \t\r\n"))]


def _is_past(date: str) -> bool:
    for parse, text in (
        (datetime.fromisoformat, date),
        (parsedate_to_datetime, date),
        (parsedate_to_datetime, f"{date} 0:0"),
    ):
        try:
            moment = parse(text.upper())
        except (ValueError, OverflowError):
            continue
        return moment.replace(tzinfo=moment.tzinfo or UTC) < now()
    return False
