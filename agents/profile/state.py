"""What the profile's graph is given, and what it passes from step to step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from agents.core.context import Context
from agents.core.locales import Phrase
from agents.library.uploads import Result
from agents.library.web import DEFAULT_PAGES
from agents.profile.records import Profile


class File(NamedTuple):
    name: str
    read: Callable[[], bytes]  # so that only one file of many is in memory at a time


class SiteAddress(NamedTuple):
    address: str
    pages: int = DEFAULT_PAGES


class State(TypedDict, total=False):
    sources: list[File | SiteAddress]
    before: Profile
    results: list[Result]  # one for each source
    changes: list[Phrase]  # when a source was read again


@dataclass(frozen=True, kw_only=True)
class ReadingContext(Context):
    local: bool = False  # whether the user may name a site on this machine or its network
    names_company: bool = False  # it was made for this reading, and takes the name that is found
    call_budget: int = 48
