"""For a question that the grammar does not know: the example nearest in meaning, if one is near enough."""

from functools import cache
from typing import Any

from agents.core.encoder_files import download
from agents.seo.words import WORDS

NEAR = 0.55  # cosine


def nearest(text: str) -> str:
    """A name under `examples` in the grammar, or nothing. It never waits for the encoder's download."""
    if download.folder is None:
        return ""
    from agents.core.encoder import encode

    names, vectors = _examples()
    likeness = vectors @ encode([text])[0]
    return names[int(likeness.argmax())] if likeness.max() >= NEAR else ""


@cache
def _examples() -> tuple[list[str], Any]:
    from agents.core.encoder import encode

    pairs = [(name, text) for table in WORDS.entries("examples") for name, texts in table.items() for text in texts]
    return [name for name, _ in pairs], encode([text for _, text in pairs])
