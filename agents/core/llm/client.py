"""LangChain's OpenAI client, set up for one server's quirks."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr

from agents.core.connection import Connection
from agents.core.llm import capacity
from agents.core.llm.dialect import Quirk
from agents.core.llm.failures import Failure, cause, explain
from agents.core.llm.providers import PROVIDERS
from agents.core.llm.transport import http_client, unused_async_client
from agents.core.locales import Problem
from agents.core.output_schema import json_schema, without_bounds

MAX_ANSWER_TOKENS = 16_384  # ends a model that loops, and leaves room for thinking, which counts against it
# Google's documented stand-in, for a tool call whose signature we lack.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class ChatModel(ChatOpenAI):
    """Keeps the reasoning and thought signatures that servers want back. LangChain has no public way to read them."""

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if converted and chunk.get("choices"):
            delta, kept = chunk["choices"][0]["delta"], converted.message.additional_kwargs
            if reasoning := delta.get("reasoning_content"):
                kept["reasoning_content"] = reasoning
            for call in delta.get("tool_calls") or []:
                if call.get("extra_content"):
                    kept.setdefault("signatures", {})[call["id"]] = call["extra_content"]
        return converted


def chat_model(
    connection: Connection,
    model: str,
    quirks: frozenset[Quirk],
    messages: Sequence[BaseMessage] = (),
    tools: Sequence[Any] = (),
    schema: type[BaseModel] | None = None,
) -> ChatModel:
    """The client for one request."""
    if tools and Quirk.TOOLS_BY_RESPONSES in quirks:
        options: dict[str, Any] = {"use_responses_api": True, "store": False, "max_tokens": MAX_ANSWER_TOKENS}
    else:
        body = _options(connection, quirks) | _format(schema, quirks) | _tools(tools, quirks)
        body["messages"] = [_message(message, quirks) for message in messages]
        options = {"use_responses_api": False, "extra_body": body}
    return ChatModel(
        model=model,
        base_url=connection.base_url + ("/v1" if Quirk.UNDER_V1 in quirks else ""),
        # Never empty: the client would then send the key in its environment, whatever the address.
        api_key=SecretStr(connection.api_key or "none"),
        http_client=http_client(connection),
        http_async_client=unused_async_client(),
        http_socket_options=(),
        openai_proxy=None,
        timeout=connection.timeout,
        max_retries=0,
        streaming=Quirk.NO_STREAM not in quirks,
        stream_usage=Quirk.NO_USAGE not in quirks,
        require_finish_signal=True,
        **options,
    )


def _options(connection: Connection, quirks: frozenset[Quirk]) -> dict[str, Any]:
    options = {} if Quirk.NO_TUNING in quirks else dict(PROVIDERS[connection.provider].tuning)
    if Quirk.NO_LIMIT not in quirks:
        limit = min(MAX_ANSWER_TOKENS, capacity.of(connection).tokens // 2)
        options["max_completion_tokens" if Quirk.COMPLETION_TOKENS in quirks else "max_tokens"] = limit
    if Quirk.NO_THINKING in quirks:
        options["thinking"] = {"type": "disabled"}
    return options


def _format(schema: type[BaseModel] | None, quirks: frozenset[Quirk]) -> dict[str, Any]:
    if schema is None or Quirk.NO_FORMAT in quirks:
        return {}
    if Quirk.JSON_MODE in quirks:
        return {"response_format": {"type": "json_object"}}
    # Not `strict`, which would have the model write every optional field.
    body = without_bounds(json_schema(schema)) if Quirk.PLAIN_SCHEMA in quirks else json_schema(schema)
    return {"response_format": {"type": "json_schema", "json_schema": {"name": schema.__name__, "schema": body}}}


def _tools(tools: Sequence[Any], quirks: frozenset[Quirk]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if tools and Quirk.TOOLS_WITHOUT_REASONING in quirks:
        options["reasoning_effort"] = "none"
    if tools and Quirk.PLAIN_SCHEMA in quirks:
        options["tools"] = [without_bounds(convert_to_openai_tool(tool)) for tool in tools]
    return options


def _message(message: BaseMessage, quirks: frozenset[Quirk]) -> dict[str, Any]:
    sent, kept = convert_to_openai_messages(message), message.additional_kwargs
    sent.pop("name", None)  # some servers refuse it on a tool's result
    for broken in getattr(message, "invalid_tool_calls", ()):  # the error that answers it needs a call to refer to
        function = {"name": broken["name"], "arguments": "{}"}
        sent.setdefault("tool_calls", []).append({"type": "function", "id": broken["id"], "function": function})
    if "reasoning_content" in kept:
        sent["reasoning_content"] = kept["reasoning_content"]
    signatures = kept.get("signatures", {})
    for call in sent.get("tool_calls", ()):
        if call["id"] in signatures:
            call["extra_content"] = signatures[call["id"]]
        elif Quirk.SIGNED_CALLS in quirks and not signatures:
            call["extra_content"] = _UNSIGNED
    return sent


def list_models(connection: Connection) -> list[str]:
    # Anthropic's list is not part of its OpenAI layer, and has headers of its own.
    headers = {"x-api-key": connection.api_key, "anthropic-version": "2023-06-01"}
    reason = None
    for quirks in frozenset[Quirk](), frozenset({Quirk.UNDER_V1}):
        try:
            client = chat_model(connection, connection.model, quirks).root_client
            found = client.models.list(extra_headers=headers if connection.provider == "claude" else {}, timeout=15)
            if found.data is None:
                raise Failure("wrong_address")
            return sorted(model.id.removeprefix("models/") for model in found.data)  # Gemini prefixes its names
        except Exception as error:
            if cause(error, connection) not in ("wrong_address", "unknown_model", "nonsense"):
                reason = explain(error, connection, connection.model)
            if connection.base_url.endswith("/v1") or (reason and not reason.key.endswith("web_page")):
                break
    raise Problem(reason.key, **reason.values) if reason else Problem("core.model.no_list", host=connection.host)
