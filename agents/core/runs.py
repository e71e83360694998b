"""Runs a graph, records its steps as events, and stores the run."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langsmith import tracing_context

from agents.core import conversations, history
from agents.core.context import Context, Stopped
from agents.core.database import storage_errors
from agents.core.diagram import Edge, edges_of, is_middleware
from agents.core.events import Event, Note, StepEnded, StepStarted
from agents.core.locales import Problem
from agents.core.schema import StoredRun
from agents.core.settings import now

log = logging.getLogger(__name__)
Graph = CompiledStateGraph[Any, Any, Any, Any]
Status = Literal["running", "done", "waiting", "stopped", "failed"]
MAX_STEPS = 80  # LangGraph's own limit is in the thousands
_under_way: set["Run"] = set()


@dataclass(frozen=True)
class Agent:
    name: str  # its locale file, where `steps.<node>` names each node
    build: Callable[[], Graph]

    @cached_property
    def graph(self) -> Graph:
        return self.build()

    @cached_property
    def diagram(self) -> list[Edge]:
        return edges_of(self.graph)

    def with_memory(self) -> Graph:
        """The graph with the database's checkpointer, for conversations."""
        return _with_checkpointer(self.graph, conversations.checkpointer())


@lru_cache(maxsize=8)  # a copy takes milliseconds, and a turn needs three
def _with_checkpointer(graph: Graph, checkpointer: object) -> Graph:
    return graph.copy({"checkpointer": checkpointer})


class Run:
    """One run of an agent. `execute` does it here and now, and `start` on a thread that outlives the page."""

    def __init__(self, agent: Agent, given: Any, context: Context, *, title: str, thread: str | None = None) -> None:
        self.agent = agent
        self.context = context
        context.recorder.job = agent.name
        self.title = title
        self.status: Status = "running"
        self.state: dict[str, Any] = {}  # the graph's latest, so that pages can show results as they arrive
        self.problem: Problem | None = None
        self.started_at = now()
        self.seconds = 0.0
        self._given = given
        self._thread = thread
        self._ended = threading.Event()

    @property
    def events(self) -> list[Event]:
        return list(self.context.recorder.events)

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def execute(self) -> Self:
        """Run to the end, and raise the problem if there was one."""
        self._work()
        if self.problem:
            raise self.problem
        return self

    def start(self) -> Self:
        threading.Thread(target=self._work, name=f"run-{self.agent.name}", daemon=True).start()
        return self

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def stop(self) -> None:
        self.context.recorder.stop.set()

    def _work(self) -> None:
        _under_way.add(self)
        try:
            # Tracing is off even if the environment turns it on: nothing leaves the machine unasked.
            with tracing_context(enabled=False), storage_errors():
                waiting = self._stream()
            self.status = "stopped" if self.context.stopping else "waiting" if waiting else "done"
        except Stopped:
            self.status = "stopped"
        except Exception as error:
            if not isinstance(error, Problem):
                log.exception("The %s agent failed", self.agent.name)
            self.problem = error if isinstance(error, Problem) else Problem("core.problems.unexpected")
            self.context.emit(Note(phrase=self.problem.phrase))
            self.status = "failed"
        self.seconds, self._given = self.context.recorder.seconds, None
        try:
            with suppress(Problem):  # a result is still worth showing when its record cannot be written
                self._save()
        finally:
            _under_way.discard(self)
            self._ended.set()

    def _save(self) -> None:
        stored = StoredRun(
            company_id=self.context.company_id,
            agent=self.agent.name,
            title=self.title,
            status=self.status,
            started_at=self.started_at,
            seconds=self.seconds,
        )
        history.save(stored, self.agent.diagram, self.events)
        if self._thread:
            conversations.prune(self._thread)

    def _stream(self) -> bool:
        """Stream the graph into events. True if it paused for a person."""
        graph = self.agent.with_memory() if self._thread else self.agent.graph
        config: RunnableConfig = {"recursion_limit": MAX_STEPS, "configurable": {"thread_id": self._thread}}
        waiting = False
        tasks: Counter[str] = Counter()  # under way, by node: tools that run at once are one step
        durability: Any = "exit" if self._thread else None  # one checkpoint a turn, not one a step
        for mode, data in graph.stream(
            self._given, config, context=self.context, stream_mode=["tasks", "values"], durability=durability
        ):
            part: Any = data
            if mode == "values":
                self.state = {**self.state, **part}
            elif is_middleware(part["name"]):
                continue
            elif "input" in part:
                if not tasks[part["name"]]:
                    self.context.emit(StepStarted(step=part["name"]))
                tasks[part["name"]] += 1
            else:
                tasks[part["name"]] -= 1
                waiting = waiting or bool(part["interrupts"])
                if not tasks[part["name"]]:
                    self.context.emit(StepEnded(step=part["name"], waiting=bool(part["interrupts"])))
        return waiting


def stop_all(company_id: str) -> None:
    """Stop a company's runs and wait for them, so that none writes after it has been erased."""
    runs = [run for run in _under_way.copy() if run.context.company_id == company_id]
    for run in runs:
        run.stop()
    for run in runs:
        run.wait(30)
