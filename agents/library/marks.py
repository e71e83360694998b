"""Recognises the marks that people put on internal matter."""

import re
from functools import lru_cache
from pathlib import PurePath

from agents.core.lexicon import lower
from agents.library.vocabulary import WORDS

_STAMP = WORDS.source("stamp")
# "Internal" marks a secret only as a label: "Internal: ...", "(internal)". Doors and disks can be internal too.
_LABEL = re.compile(
    rf"(?:^|[:：] ?)\W*{_STAMP}\s*(?:[:：,，!|\]】)）]|[-—] |[.。]?$)"
    rf"|[(\[（【]\s*{_STAMP}\s*[)\]）】,，:：-]|[-—|] {_STAMP}\W*$"
)
_MARK_OR_FILLER = re.compile(rf"{WORDS.source('internal')}|{_STAMP}|{WORDS.source('stamp_filler')}|\W")


@lru_cache(maxsize=4096)
def is_marked(text: str) -> bool:
    lowered = lower(text)
    shouted = (text[stamp.start() : stamp.end()] for stamp in WORDS.pattern("stamp").finditer(lowered))
    is_shouted = not text.isupper() and any(map(str.isupper, shouted))
    return is_shouted or bool(WORDS.pattern("internal").search(lowered) or _LABEL.search(lowered))


def is_marked_name(file_name: str) -> bool:
    title = re.sub(r"[-_.]+", " ", PurePath(file_name).stem)
    return is_marked(title) or WORDS.has("internal_file", title)


def is_bare(text: str) -> bool:
    """Whether a text is only a mark, such as "Confidential", and so refers to the text around it."""
    return len(_MARK_OR_FILLER.sub("", lower(text)).encode()) <= 3


def is_aside(text: str) -> bool:
    """Whether the mark is in brackets at the end of the one sentence that it is about."""
    return bool(re.search(r"[)\]）】]\W*$", text)) and not is_bare(text) and not _LABEL.match(lower(text))
