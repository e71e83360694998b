"""Tells text that cannot be seen because it has the colour of its background."""

import re

WHITE = "FFFFFF"
LEAST_CONTRAST = 20  # of 255, in red, green or blue


def blends_in(text: str | None, background: str | None) -> bool:
    """Both are hexadecimal, as in "#FFFFFF" or Excel's "FFFFFFFF". A colour that is unknown never blends in."""
    one, other = _channels(text), _channels(background)
    return bool(one and other) and all(abs(a - b) < LEAST_CONTRAST for a, b in zip(one, other, strict=True))


def _channels(colour: str | None) -> bytes:
    digits = re.search(r"[0-9A-Fa-f]{6}$", colour or "")
    return bytes.fromhex(digits[0]) if digits else b""
