"""The client for OpenAI-compatible servers, with each provider's quirks and a plain sentence for each failure."""

import re
from collections.abc import Iterator
from typing import Any

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from agents.core.connection import Connection
from agents.core.locales import Phrase, Problem, phrase
from agents.core.settings import settings

MAX_ANSWER_TOKENS = 8192  # ends a model that loops
_SIGNATURES = "thought_signatures"
# Google's documented stand-in, for tool calls that Gemini did not make itself.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
# On chat completions, these refuse tools unless reasoning is off.
_TOOLS_NEED_NO_REASONING = re.compile(r"gpt-(5\.[6-9]|[6-9])")


class Nonsense(Exception):
    """The server answered, but with nothing that we can use."""


class CutShort(Exception):
    """The stream ended before the model had finished."""


class ChatModel(ChatOpenAI):
    provider: str = "other"

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        if self.provider != "openai":  # Ollama knows only the older name
            payload["max_tokens"] = payload.pop("max_completion_tokens")
        if payload.get("tools") and _TOOLS_NEED_NO_REASONING.match(self.model_name):
            payload["reasoning_effort"] = "none"
        if "response_format" in payload:  # keeps the client on its plain stream; we validate the text ourselves
            payload["extra_body"] = {"response_format": payload.pop("response_format")}
        for message, sent in zip(self._convert_input(input_).to_messages(), payload["messages"], strict=True):
            signatures = message.additional_kwargs.get(_SIGNATURES, {})
            for call in sent.get("tool_calls", []):
                if call["id"] in signatures:
                    call["extra_content"] = signatures[call["id"]]
                elif self.provider == "gemini" and not signatures:
                    call["extra_content"] = _UNSIGNED
        return payload

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if converted and chunk.get("choices"):
            calls = chunk["choices"][0]["delta"].get("tool_calls") or []
            if signatures := {call["id"]: call["extra_content"] for call in calls if call.get("extra_content")}:
                converted.message.additional_kwargs[_SIGNATURES] = signatures
        return converted

    def _stream(self, *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        finished = False
        last_usage = None
        for chunk in super()._stream(*args, **kwargs):
            finished = finished or bool((chunk.generation_info or {}).get("finish_reason"))
            if isinstance(chunk.message, AIMessage) and chunk.message.usage_metadata:
                # Some servers repeat the running total in every chunk, and chunks are summed.
                if last_usage:
                    last_usage.usage_metadata = None
                last_usage = chunk.message
            yield chunk
        if not finished:
            raise CutShort


def chat_model(connection: Connection, name: str) -> ChatModel:
    return ChatModel(
        model=name,
        provider=connection.provider,
        base_url=connection.base_url,
        # Never empty: the client would then send the key in its environment, whatever the address.
        api_key=SecretStr(connection.api_key or "none"),
        timeout=settings().model_timeout,
        max_retries=0,
        max_completion_tokens=MAX_ANSWER_TOKENS,
        streaming=True,
        stream_usage=True,
        use_responses_api=False,
    )


def list_models(connection: Connection) -> list[str]:
    try:
        found = chat_model(connection, connection.model).root_client.models.list()
        return sorted(model.id.removeprefix("models/") for model in found)  # Gemini prefixes its names
    except openai.NotFoundError:
        raise Problem("core.model.no_list", host=connection.host) from None
    except Exception as error:
        raise _problem(error, connection) from None


def try_connection(connection: Connection) -> None:
    """Ask the model for one word. Raises the reason if it gives none."""
    try:
        chat_model(connection, connection.model).invoke("Reply with the single word: ready")
    except Exception as error:
        raise _problem(error, connection) from None
    connection.failures.clear()


def cause(error: Exception) -> str:
    """A failure's name among the sentences in `core.model`."""
    if isinstance(error, openai.APIStatusError):
        status, message = error.status_code, f"{error} {error.body}".lower()
        if status in (401, 403) or (status == 400 and "api key" in message):  # Gemini answers 400
            return "wrong_key"
        if status == 402 or "insufficient_quota" in message:
            return "quota"
        if status == 404 or "model_not_found" in message:
            return "unknown_model"
        return "timeout" if status == 408 else "busy" if status == 429 else "server" if status >= 500 else "refused"
    # Once a stream has begun, the transport's own errors come through unwrapped.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if kinds & {"APITimeoutError", "TimeoutException", "TimeoutError"}:
        return "timeout"
    if kinds & {"CutShort", "TransportError"}:
        return "cut"
    return "unreachable" if "APIConnectionError" in kinds else "server" if "APIError" in kinds else "nonsense"


def explain(error: Exception, connection: Connection, model: str) -> Phrase:
    """Why a call failed. The server's own words are left out, as they may quote the key."""
    return phrase(f"core.model.{cause(error)}", host=connection.host, model=model)


def _problem(error: Exception, connection: Connection) -> Problem:
    reason = explain(error, connection, connection.model)
    return Problem(reason.key, **reason.values)
