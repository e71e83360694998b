"""Asks the connected models for one JSON answer, through a tool-less agent so that the middleware applies."""

import json
from functools import cache
from typing import Any, NoReturn, TypeVar

import openai
from langchain.agents import create_agent
from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, HumanMessage
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agents.core.context import Context
from agents.core.middleware import Handler, Hook, model_middleware

Output = TypeVar("Output", bound=BaseModel)


def ask(prompt: str, schema: type[Output], material: str, language: str, context: Context) -> Output | None:
    """The validated answer, or None if no model gave one. The middleware has then recorded why."""
    question = {"messages": [HumanMessage(material)], "reply_language": language}
    try:
        return _parse(schema, _agent(prompt, schema).invoke(question, context=context)["messages"][-1])
    except _Unanswered:
        return None


class _Unanswered(Exception):
    pass


class _NoModel(BaseChatModel):
    """Stands where a built-in chat model would: reaching it means that the step's own function must answer."""

    @property
    def _llm_type(self) -> str:
        return "none"

    def _generate(self, *_: Any, **__: Any) -> NoReturn:
        raise _Unanswered


class Structured(Hook):
    """Requests the schema, and fails an answer that misses it, so that the next model gets its turn."""

    def __init__(self, schema: type[BaseModel]) -> None:
        self.schema = schema
        strict = json.dumps(openai.pydantic_function_tool(schema)["function"]["parameters"])
        # OpenAI's strict mode refuses defaults.
        body = json.loads(strict, object_hook=lambda node: {k: v for k, v in node.items() if k != "default"})
        self.format = {"type": "json_schema", "json_schema": {"name": schema.__name__, "strict": True, "schema": body}}

    def wrap_model_call(self, request: ModelRequest[Context], handler: Handler) -> ModelResponse[Any]:
        response = handler(request.override(model_settings=request.model_settings | {"response_format": self.format}))
        _parse(self.schema, response.result[-1])
        return response


def _parse(schema: type[Output], answer: BaseMessage) -> Output:
    # Servers that ignore the schema let the model think aloud first, or put a fence around its JSON.
    text = answer.text.rpartition("</think>")[2]
    return schema.model_validate_json(text[text.find("{") : text.rfind("}") + 1])


@cache
def _agent(prompt: str, schema: type[BaseModel]) -> CompiledStateGraph[Any, Context, Any, Any]:
    middleware = [*model_middleware(), Structured(schema)]
    return create_agent(
        _NoModel(), system_prompt=prompt, middleware=middleware, context_schema=Context, checkpointer=False
    )
