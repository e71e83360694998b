"""Asks the connected models through an agent with no model of its own, so that the middleware applies."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NoReturn, Self

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langgraph.graph.state import CompiledStateGraph

from agents.core.context import Context
from agents.core.middleware import model_middleware


def ask(prompt: str, turns: Sequence[str], context: Context, tools: tuple[Any, ...] = (), **state: Any) -> str | None:
    """The answer, or None if no model gave one. The middleware has then recorded why.

    `turns` alternate between the user and the model. `state` is what `middleware.CallState` takes from a caller.
    """
    messages = [("ai" if number % 2 else "human", text) for number, text in enumerate(turns)]
    try:
        ended = _agent(prompt, tools).invoke({"messages": messages, **state}, context=context)
    except _Unanswered:
        return None
    return str(ended["messages"][-1].text)


class _Unanswered(Exception):
    pass


class _NoModel(BaseChatModel):
    """The last fallback. It raises, so that the caller runs its built-in function instead."""

    @property
    def _llm_type(self) -> str:
        return "none"

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    def _generate(self, *_: Any, **__: Any) -> NoReturn:
        raise _Unanswered


@cache
def _agent(prompt: str, tools: tuple[Any, ...]) -> CompiledStateGraph[Any, Context, Any, Any]:
    return create_agent(
        _NoModel(),
        tools,
        system_prompt=prompt,
        middleware=model_middleware(),
        context_schema=Context,
        checkpointer=False,
    )
