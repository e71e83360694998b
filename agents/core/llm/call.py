"""Gets one whole, usable answer from one model: it retries, allows for the server's quirks, and remembers them."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, get_buffer_string
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from agents.core.connection import Connection
from agents.core.context import Context
from agents.core.events import Retry
from agents.core.http import retry_after
from agents.core.llm import capacity, records, watch
from agents.core.llm.client import chat_model
from agents.core.llm.dialect import Quirk, quirk_revealed_by
from agents.core.llm.failures import TRANSIENT, Failure, cause, explain, server_message
from agents.core.llm.providers import PROVIDERS
from agents.core.output_schema import parse
from agents.core.prompting import repair_request

Handler = Callable[[ModelRequest[Context]], ModelResponse[Any]]
MAX_ATTEMPTS = 3
LONGEST_PAUSE = 30  # seconds: built-in answers rather than wait longer for a rate limit
_UNFINISHED = {
    **dict.fromkeys(("length", "incomplete"), "cut_off"),
    **dict.fromkeys(("content_filter", "refusal"), "declined"),
    **dict.fromkeys(("error", "abort", "insufficient_system_resource"), "server"),
}


@dataclass(frozen=True)
class Call:
    connection: Connection
    model: str
    handler: Handler
    schema: type[BaseModel] | None
    streams: str | None

    def answer(self, request: ModelRequest[Context]) -> AIMessage:
        """Raises what `failures.cause` can name."""
        answer = self._retried(request)
        try:
            return self._validated(answer)
        except ValidationError as error:  # JSON of another shape, from a server that does not enforce ours
            faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:10]]
            request.runtime.context.emit(Retry(reason=explain(error, self.connection, self.model), wait=0))
        messages = [*request.messages, AIMessage(answer.text), HumanMessage(repair_request(faults))]
        return self._validated(self._retried(request.override(messages=messages)))

    def _validated(self, answer: AIMessage) -> AIMessage:
        if self.schema:
            parse(self.schema, answer.text)
        return answer

    def _retried(self, request: ModelRequest[Context]) -> AIMessage:
        context, connection = request.runtime.context, self.connection

        def error_of(state: RetryCallState) -> BaseException:
            assert state.outcome
            return state.outcome.exception() or Failure("server")

        def pause(state: RetryCallState) -> float:
            error = error_of(state)
            first = min(2 if cause(error, connection) in ("busy", "quota") else 0.5, connection.timeout / 10)
            headers = getattr(getattr(error, "response", None), "headers", {})
            return retry_after(headers) or first * 2.0 ** (state.attempt_number - 1)

        def tell(state: RetryCallState) -> None:
            context.emit(Retry(reason=explain(error_of(state), connection, self.model), wait=state.upcoming_sleep))

        def sleep(seconds: float) -> None:
            context.recorder.stop.wait(seconds)
            context.check_stop()

        retrying = Retrying(
            retry=retry_if_exception(lambda error: cause(error, connection) in TRANSIENT),
            stop=lambda state: stop_after_attempt(MAX_ATTEMPTS)(state) or state.upcoming_sleep > LONGEST_PAUSE,
            wait=pause,
            before_sleep=tell,
            sleep=sleep,
            reraise=True,
        )
        return retrying(self._negotiated, request)

    def _negotiated(self, request: ModelRequest[Context]) -> AIMessage:
        """Send the request again for as long as each refusal reveals a new quirk. Only what worked is remembered."""
        expected = PROVIDERS[self.connection.provider].quirks
        quirks = known = expected | records.load(self.connection, self.model).quirks
        while True:
            try:
                answer = self._sent(request, quirks)
                break
            except Exception as error:
                if (quirk := self._quirk_behind(error, request, quirks)) is None or quirk in quirks:
                    raise
                quirks |= {quirk}
        if quirks != known:
            with suppress(OSError):  # it is then learnt again next time
                records.update(self.connection, self.model, quirks=quirks - expected)
        return answer

    def _quirk_behind(self, error: Exception, request: ModelRequest[Context], known: frozenset[Quirk]) -> Quirk | None:
        match cause(error, self.connection):
            case "wrong_address" | "web_page" if not self.connection.base_url.endswith("/v1"):
                return Quirk.UNDER_V1
            case "no_stream":
                return Quirk.NO_STREAM
            case "refused":
                return quirk_revealed_by(
                    server_message(error), known, tools=bool(request.tools), schema=self.schema is not None
                )
        return None

    def _sent(self, request: ModelRequest[Context], quirks: frozenset[Quirk]) -> AIMessage:
        messages: list[BaseMessage] = [*filter(None, [request.system_message]), *request.messages]
        limits = capacity.of(self.connection)
        if limits.is_reported and _tokens(messages, request.tools) > limits.tokens:
            raise Failure("too_long")
        watcher = watch.StreamWatcher(request.runtime.context, self.streams)
        client = chat_model(self.connection, self.model, quirks, messages, request.tools, self.schema)
        client.callbacks = [watcher]

        def send() -> AIMessage:
            reply = self.handler(request.override(model=client, model_settings={})).result[-1]
            assert isinstance(reply, AIMessage)
            return reply

        answer = watcher.run(send, self.connection.timeout)
        for name in "normalized_finish_reason", "finish_reason":
            if fault := _UNFINISHED.get(answer.response_metadata.get(name, "")):
                raise Failure(fault)
        if limits.is_reported and answer.usage_metadata and answer.usage_metadata["total_tokens"] >= limits.tokens:
            raise Failure("too_long")  # the server has dropped a part of the prompt to make room
        answer.content = answer.text.rpartition("</think>")[2].strip()
        if not (answer.content or answer.tool_calls or answer.invalid_tool_calls):
            raise Failure("nonsense")
        return answer


def _tokens(messages: list[BaseMessage], tools: list[Any]) -> int:
    text = get_buffer_string(messages) + json.dumps([convert_to_openai_tool(tool) for tool in tools])
    return len(text.encode()) // capacity.BYTES_A_TOKEN
