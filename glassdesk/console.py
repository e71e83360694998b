"""What the commands share: their common options, and how they read and print."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import click

from agents.core.connection import configured
from agents.core.context import Recorder
from agents.core.events import Event, Fallback, Progress
from agents.core.locales import DEFAULT_LANGUAGE

C = TypeVar("C")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # users' text must not drive the terminal

company_option = click.option("--company", metavar="NAME", help="Whose data to use. The English sample by default.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def context(kind: type[C], company_id: str, **more: Any) -> C:
    """A fresh `Context`, or an agent's subclass of it, that reports progress and fallbacks on standard error."""
    given = {"company_id": company_id, "connection": configured(), "recorder": Recorder(_report)}
    return kind(**given | more)


def show(as_json: bool, record: Mapping[str, object], for_people: str) -> None:
    print(json.dumps(record, ensure_ascii=False, default=str) if as_json else _CONTROL.sub("", for_people), flush=True)


def input_lines() -> Iterator[str]:
    """The lines of standard input that are not blank, as they arrive."""
    return filter(None, map(str.strip, sys.stdin))


def _report(event: Event) -> None:
    if isinstance(event, Fallback):
        print(event.reason.text(DEFAULT_LANGUAGE), f"Using {event.model or 'the built-in engine'}.", file=sys.stderr)
    elif isinstance(event, Progress) and sys.stderr.isatty():
        print(event.phrase.text(DEFAULT_LANGUAGE), end="\x1b[K\r", file=sys.stderr)
