"""Test connection: a short trial, with a deadline, that decides which jobs a model is given."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from langsmith import tracing_context

from agents.core.connection import Connection
from agents.core.context import Context, Stopped
from agents.core.events import Fallback, ModelCall, ModelReply
from agents.core.llm import capacity, records, trial_tasks
from agents.core.llm.records import TaskResult, Trial
from agents.core.llm.trial_tasks import TASKS, Unanswered
from agents.core.locales import Phrase, Problem
from agents.core.settings import JOBS, Job

DEADLINE = 120  # seconds
SLOWEST_TURN = 10  # seconds that a customer will wait in a chat
CALLS_A_TASK = 5
# Any other failure is the server's or the account's, and says nothing of the model.
_VERDICTS: dict[str, TaskResult] = {
    **dict.fromkeys(("nonsense", "looping", "cut_off", "declined", "refused", "too_long", "budget"), "wrong"),
    "no_tools": "no_tools",
    "timeout": "slow",
}


def check(connection: Connection) -> None:
    """Only see that the model answers. Raises the reason if it does not."""
    with _TrialRun(connection) as session:
        session.greet()


def run(connection: Connection) -> Trial:
    """Try the model, and put the result in force. Raises the reason, and changes no job, if the server fails."""
    records.update(connection, quirks=frozenset())  # the server may have changed
    with _TrialRun(connection) as session:
        session.greet()
        with ThreadPoolExecutor(capacity.of(connection).parallel_calls) as pool:
            try:
                verdicts = dict(zip(TASKS, pool.map(session.verdict, TASKS), strict=True))
            finally:
                session.stop.set()
    trial = Trial(verdicts={job: verdicts[job] for job in JOBS}, turn_seconds=session.turn_seconds)
    records.update(connection, trial=trial)
    return trial


class _TrialRun:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.stop = threading.Event()
        self.turn_seconds: float | None = None
        self._timer = threading.Timer(DEADLINE, self.stop.set)

    def __enter__(self) -> "_TrialRun":
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()

    def greet(self) -> None:
        context = self._context()
        try:
            with tracing_context(enabled=False):
                trial_tasks.greet(context)
        except Stopped:
            raise Problem("core.model.timeout", model=self.connection.model) from None
        except Unanswered:
            raise Problem(_failure(context).key, **_failure(context).values) from None
        self.connection.failures.clear()
        capacity.clear_cache()  # a local server knows its context only once the model is loaded

    def verdict(self, job: Job) -> TaskResult:
        context = self._context()
        try:
            with tracing_context(enabled=False):
                is_right = TASKS[job](context)
        except Stopped:
            return "slow"
        except Unanswered:
            reason = _failure(context)
            if verdict := _VERDICTS.get(reason.key.rpartition(".")[2]):
                return verdict
            raise Problem(reason.key, **reason.values) from None
        if job == "orders":
            self.turn_seconds = _quickest_call(context)
            if is_right and self.turn_seconds > SLOWEST_TURN:
                return "slow"
        return "passed" if is_right else "wrong"

    def _context(self) -> Context:
        alone = replace(self.connection, fallback_model="", failures={})
        context = Context(company_id="", connection=alone, call_budget=CALLS_A_TASK)
        context.recorder.stop = self.stop
        return context


def _failure(context: Context) -> Phrase:
    return [event.reason for event in context.recorder.events if isinstance(event, Fallback)][-1]


def _quickest_call(context: Context) -> float:
    """The quickest, as a chat's later turns find the start of their prompt in the server's cache."""
    times = [event.at for event in context.recorder.events if isinstance(event, ModelCall | ModelReply)]
    return min(ended - began for began, ended in zip(times[::2], times[1::2], strict=True))
