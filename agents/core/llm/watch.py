"""Watches a request: queues it, streams its tokens to the page, and ends it on Stop, on silence or on a loop."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import cache
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, UsageMetadata

from agents.core.connection import Connection
from agents.core.context import Context, Stopped
from agents.core.events import Token
from agents.core.llm import capacity, transport
from agents.core.llm.failures import Failure

MOST_TIMEOUTS = 6  # a whole answer may take this many, which ends a stream that never does
_TICK = 0.05  # seconds between checks for Stop
_LOOP_WINDOWS = 800, 6000  # characters: a short loop is found early, and a long one later


@contextmanager
def request_slot(connection: Connection, context: Context) -> Iterator[None]:
    """Queue here, not in a local server, where the wait would look like a hang."""
    if not connection.is_local:
        yield
        return
    slots = _slots(connection.base_url, capacity.of(connection).parallel_calls)
    while not slots.acquire(timeout=_TICK):
        context.check_stop()
    try:
        yield
    finally:
        slots.release()


@cache
def _slots(_server: str, count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


def _is_looping(text: str) -> bool:
    """Whether the text ends in four or more copies of one piece, which fill a window."""
    windows = (text[-size:] for size in _LOOP_WINDOWS if len(text) >= size)
    return any(window.find(window[: len(window) * 3 // 4], 1) > 0 for window in windows)


class StreamWatcher(BaseCallbackHandler):
    raise_error = True

    def __init__(self, context: Context, streams: str | None) -> None:
        self._context = context
        self._streams = streams
        self._last_chunk_at = time.monotonic()
        self._usage: UsageMetadata | None = None
        self._ended = False
        self._tail = ""

    def on_llm_new_token(self, token: Any, *, chunk: Any = None, **_: Any) -> None:
        """Called for every chunk, be it reasoning or part of a tool call, but not for a keep-alive."""
        if self._ended:
            raise Stopped
        self._last_chunk_at = time.monotonic()
        if chunk is not None:
            self._usage = chunk.message.usage_metadata or self._usage
        if token:
            self._tail = f"{self._tail}{token}"[-max(_LOOP_WINDOWS) :]
            if _is_looping(self._tail):
                raise Failure("looping")
            self._context.emit(Token(text=str(token), streams=self._streams))

    def run(self, request: Callable[[], AIMessage], timeout: float) -> AIMessage:
        """The request has a thread of its own, so that nothing waits for a silent server."""
        outcome: Future[AIMessage] = Future()
        responses: list[Any] = []

        def work() -> None:
            transport.responses.set(responses)
            try:
                outcome.set_result(request())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
        deadline = time.monotonic() + timeout * MOST_TIMEOUTS
        try:
            while not wait([outcome], timeout=_TICK).done:
                self._context.check_stop()
                if time.monotonic() > min(deadline, self._last_chunk_at + timeout):
                    raise Failure("timeout")
        finally:
            self._ended = True
            for response in responses:
                with suppress(Exception):
                    response.close()
        answer = outcome.result()
        # Some servers repeat the running total in every chunk, and LangChain sums the chunks.
        answer.usage_metadata = self._usage or answer.usage_metadata
        return answer
