"""What the commands share: their common options, and how they read and print."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

import click

from agents.core import companies
from agents.core.connection import Connection, configured, lacks_key
from agents.core.context import Recorder
from agents.core.events import Event, Fallback, Progress
from agents.core.llm import jobs
from agents.core.locales import DEFAULT_LANGUAGE, translate
from agents.core.settings import JOBS, settings

C = TypeVar("C")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # users' text must not drive the terminal

company_option = click.option("--company", metavar="NAME", help="Whose data to use. The English sample by default.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def context(kind: type[C], company_id: str, **more: Any) -> C:
    """A fresh `Context`, or an agent's subclass of it, that reports progress and fallbacks on standard error."""
    given = {"company_id": company_id, "connection": _agreed_connection(company_id), "recorder": Recorder(_report)}
    return kind(**given | more)


def show(as_json: bool, record: Mapping[str, object], for_people: str) -> None:
    print(json.dumps(record, ensure_ascii=False, default=str) if as_json else _CONTROL.sub("", for_people), flush=True)


def input_lines() -> Iterator[str]:
    """The lines of standard input that are not blank, as they arrive."""
    return filter(None, map(str.strip, sys.stdin))


@cache  # a command asks, and explains, once
def _agreed_connection(company_id: str) -> Connection | None:
    """The configured model, if this company's material may go to it."""
    if (connection := configured()) is None:
        if lacks_key():
            _tell("core.model.key_not_kept")
        return None
    if (host := connection.remote_host) and settings().engine != "connected" and not _agrees(company_id, host):
        return None
    if kept := [job for job in JOBS if jobs.why_withheld(connection, job)]:
        _tell("core.trial.kept", model=connection.model, jobs=", ".join(kept))
    return connection


def _agrees(company_id: str, host: str) -> bool:
    company = companies.get(company_id)
    if host in company.approved_hosts:
        return True
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        _tell("core.consent.not_asked", host=host)
        return False
    question = translate("core.consent.question", DEFAULT_LANGUAGE, host=host, company=company.name)
    if agreed := click.confirm(question, err=True):
        companies.set_approved_hosts(company_id, [*company.approved_hosts, host])
    return agreed


def _tell(key: str, **values: object) -> None:
    print(translate(key, DEFAULT_LANGUAGE, **values), file=sys.stderr)


def _report(event: Event) -> None:
    if isinstance(event, Fallback):
        print(event.reason.text(DEFAULT_LANGUAGE), f"Using {event.model or 'the built-in engine'}.", file=sys.stderr)
    elif isinstance(event, Progress) and sys.stderr.isatty():
        print(event.phrase.text(DEFAULT_LANGUAGE), end="\x1b[K\r", file=sys.stderr)
