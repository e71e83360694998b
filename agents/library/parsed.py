"""What a reader makes of a file or a site."""

from dataclasses import dataclass, field
from typing import Any

from agents.core.locales import Phrase
from agents.library.blocks import Block


@dataclass
class ParsedSource:
    blocks: list[Block]
    pages: int | None = None
    scanned: list[int] = field(default_factory=list)  # pages that are only pictures
    details: dict[str, Any] = field(default_factory=dict)  # what its markup says of the business
    left_out: list[Phrase] = field(default_factory=list)
