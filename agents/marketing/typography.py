"""Capitals, full stops and white space."""

import re


def has_stop(text: str) -> bool:
    return bool(re.search('[.!?。！？…]["”)」]?$', text))


def capital(text: str) -> str:
    """With a capital first letter, unless it opens with an address or a name such as iPad."""
    first = text.split(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and not re.search(r"[.@]\w", first) else text


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in text).split())
