"""What a graph's nodes are given at run time: whose run it is, which engine it uses, and where its events go."""

import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from agents.core.connection import Connection
from agents.core.events import Event, Fallback, ModelCall, Note, Progress, Retry, StepEnded, StepStarted, Token
from agents.core.llm import capacity, jobs
from agents.core.locales import DEFAULT_LANGUAGE, Value, phrase
from agents.core.partial import visible_text

BUILTIN_ROOM = 100_000  # characters


class Stopped(BaseException):
    """The user pressed Stop. Like KeyboardInterrupt, it passes handlers that are meant for failures."""


class Recorder:
    """Collects one run's events, from any thread."""

    def __init__(self, listener: Callable[[Event], None] | None = None) -> None:
        self.events: list[Event] = []
        self.progress: Progress | None = None
        self.streamed = ""  # the model's answer so far
        self.job = ""  # the agent whose run this is
        self.stop = threading.Event()
        self.calls = itertools.count(1)
        self._listener = listener
        self._began = time.monotonic()
        self._step = ""
        self._streaming_thread: int | None = None
        self._reply: tuple[str, str | None] = "", None  # the latest answer that is meant for the user, and its field

    @property
    def reply(self) -> str:
        """What the model has written for the user so far. No check has seen it yet."""
        return visible_text(*self._reply)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def add(self, event: Event) -> None:
        event.step, event.at = event.step or _current_node() or self._step, round(self.seconds, 4)
        match event:
            case Token():
                # Of several calls at once only the first is shown, as their pieces would interleave.
                self._streaming_thread = self._streaming_thread or threading.get_ident()
                if self._streaming_thread == threading.get_ident():
                    self.streamed += event.text
                    if event.streams != "":
                        self._reply = self.streamed, event.streams
            case Progress():
                self.progress = event
            case _:
                self.events.append(event)
        if isinstance(event, StepStarted):
            self._step, self.progress = event.step, None
        if isinstance(event, ModelCall | Retry | StepEnded):
            self.streamed, self._streaming_thread = "", None
        if isinstance(event, Retry | Fallback):
            self._reply = "", None
        if self._listener:
            self._listener(event)


def _current_node() -> str:
    from langchain_core.runnables.config import var_child_runnable_config  # slow, and not every command runs a graph

    config = var_child_runnable_config.get() or {}
    return str(config.get("metadata", {}).get("langgraph_checkpoint_ns", "")).partition(":")[0]


@dataclass(frozen=True, kw_only=True)
class Context:
    """Made anew for each run, and never checkpointed. An agent that needs more (the customer) subclasses it."""

    company_id: str
    language: str = DEFAULT_LANGUAGE  # the user's
    connection: Connection | None = None  # None is the built-in engine
    call_budget: int = 12
    recorder: Recorder = field(default_factory=Recorder)

    @property
    def model(self) -> Connection | None:
        """The connection, unless its trial left this run's job to built-in."""
        job = self.recorder.job
        return None if self.connection and job and jobs.why_withheld(self.connection, job) else self.connection

    @property
    def parallel_calls(self) -> int:
        """How many language steps are worth running at once."""
        return capacity.of(model).parallel_calls if (model := self.model) else 1

    def room(self, prompt: str = "", like: str = "") -> int:
        """How many characters, in the script of `like`, fit in the model's context beside `prompt` and an answer."""
        if (model := self.model) is None:
            return BUILTIN_ROOM
        free = (capacity.of(model).tokens - capacity.ANSWER_TOKENS) * capacity.BYTES_A_TOKEN - len(prompt.encode())
        return max(0, free * len(like) // len(like.encode(errors="replace")) if like else free)

    def emit(self, event: Event) -> None:
        self.recorder.add(event)

    def note(self, key: str, /, detail: str = "", **values: Value) -> None:
        self.emit(Note(phrase=phrase(key, **values), detail=detail))

    def progress(self, key: str, done: int, total: int) -> None:
        self.emit(Progress(phrase=phrase(key, done=done, total=total), fraction=min(done / max(total, 1), 1)))

    @property
    def stopping(self) -> bool:
        """For long steps that hand over what they have when the user presses Stop."""
        return self.recorder.stop.is_set()

    def check_stop(self) -> None:
        if self.stopping:
            raise Stopped
