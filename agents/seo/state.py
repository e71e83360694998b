"""What the loop is given, and what it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NotRequired

from langchain_core.messages import BaseMessage, ToolMessage

from agents.core.context import Context
from agents.core.middleware import CallState
from agents.crawler.visit import Options
from agents.seo.fetcher import Fetcher
from agents.seo.observations.observation import MAX_BYTES, Observation
from agents.seo.questions import question
from agents.seo.questions.question import Choice, Question
from agents.seo.report import Report

_PROMPT_BYTES = 5000  # the instructions and the tools' descriptions


class State(CallState):
    answer: NotRequired[str]
    choices: NotRequired[list[Choice]]
    repaired: NotRequired[bool]  # the model has had its one chance to mend an answer


class Exchange(NamedTuple):
    """A question of the conversation, and what came of it."""

    text: str
    question: Question
    answer: str
    seen: list[Observation]
    choices: list[Choice]

    @property
    def report(self) -> Report | None:
        """The report with the most pages, of those that its tools made."""
        return max((one.report for one in self.seen if one.report), key=lambda report: len(report.rows), default=None)


@dataclass(frozen=True, kw_only=True)
class AuditContext(Context):
    text: str  # the question
    address: str = ""  # the site that the conversation is about
    options: Options = Options()  # noqa: RUF009 - frozen
    earlier: tuple[Exchange, ...] = ()
    chosen: Question | None = None  # what a button asks, which needs no reading
    follows: bool = True  # it may go on from the last question; an example's button does not

    @cached_property
    def question(self) -> Question:
        box = question.opening(self.address, self.language)
        last = self.earlier[-1].question if self.earlier and self.follows else None
        return self.chosen or question.read(self.text, box, last)

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(self.question, self.options, self)

    @property
    def room_for_a_result(self) -> int:
        """In bytes. Two results fit beside the prompt in a small model's context."""
        return max(1200, min(MAX_BYTES, (self.room() - _PROMPT_BYTES) // 2))

    @property
    def recalled(self) -> list[Observation]:
        """For "why?" and "what else?", the measurements behind the last answer."""
        return self.earlier[-1].seen if self.question.recalls else []

    def seen(self, messages: Sequence[BaseMessage]) -> list[Observation]:
        """All that an answer to this question rests on."""
        found = (message.artifact for message in messages if isinstance(message, ToolMessage))
        return [*self.recalled, *filter(None, found)]
