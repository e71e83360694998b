"""One tool's result."""

from dataclasses import dataclass, field

from agents.core.locales import Phrase, phrase
from agents.crawler import urls
from agents.seo.causes import Cause
from agents.seo.questions.pages import PageSearch
from agents.seo.report import Report

MAX_BYTES = 12_000  # of one result, for a model with room to spare


@dataclass
class Observation:
    summary: Phrase
    details: list[Phrase] = field(default_factory=list)  # what an answer says, the most important first
    causes: list[Cause] = field(default_factory=list)  # the faults that bear on the question, the worst first
    background: list[Phrase] = field(default_factory=list)  # more for a model to draw on
    report: Report | None = None
    found: PageSearch | None = None  # the pages that a name may mean
    signals: set[str] = field(default_factory=set)  # for the planner: more_pages or unreadable
    tool: str = ""
    arguments: dict[str, object] = field(default_factory=dict)

    def lines(self, room: int = MAX_BYTES) -> list[str]:
        """As many sentences as fit in `room` bytes."""
        kept: list[str] = []
        for said in dict.fromkeys(said.text("en") for said in [self.summary, *self.details, *self.background]):
            if (room := room - len(said.encode()) - 6) < 0:
                return [*kept, phrase("seo.seen.cut").text("en")]
            kept.append(said)
        return kept


def unreadable(why: Phrase) -> Observation:
    return Observation(why, signals={"unreadable"})


def bullet(said: Phrase) -> Phrase:
    return phrase("seo.answers.bullet", text=said)


def bullets(lines: list[Phrase], most: int = 10) -> list[Phrase]:
    rest = [phrase("seo.answers.and_more", count=len(lines) - most)] if len(lines) > most else []
    return [*map(bullet, lines[:most]), *rest]


def name_of(url: str) -> str:
    """An address without its scheme, as people say it."""
    return urls.readable(url).partition("://")[2].removesuffix("/")[:200]


def page_name(url: str) -> Phrase:
    """ "The home page (example.com)" or "the page example.com/menu"."""
    return phrase("seo.seen.home_page" if urls.path(url) == "/" else "seo.seen.inner_page", url=name_of(url))
