"""Our own example messages, which are model-written and model-labelled."""

from pathlib import Path
from typing import NamedTuple

from agents.core.locales import DATA

FOLDER = DATA / "classifier"


class Example(NamedTuple):
    text: str
    sentiment: str
    topic: str
    emergency: str = ""


def written(language: str) -> list[Example]:
    return read(FOLDER / "examples" / f"{language}.txt")


def read(file: Path) -> list[Example]:
    """Each line is a message, with the labels of the `## sentiment topic [emergency]` heading above it."""
    found, labels = [], []
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            labels = line.split()[1:]
        elif line and not line.startswith("# "):
            found.append(Example(line, *labels))
    return found
