"""The middleware on every model call of every agent.

An agent is built on its built-in model. These hooks put the connected models in front of it, run by run.
"""

from collections.abc import Callable
from typing import Annotated, Any, NotRequired, cast

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, SystemMessage, get_buffer_string
from langgraph.runtime import Runtime

from agents.core import events
from agents.core.connection import Connection
from agents.core.context import Context
from agents.core.language import language_name
from agents.core.locales import Phrase, phrase

Handler = Callable[[ModelRequest[Context]], ModelResponse[Any]]


class CallState(AgentState[Any]):
    reply_language: NotRequired[str]  # given by the caller; else the user's language
    answer_schema: NotRequired[Any]  # given by a language step, as are the next two
    streams: NotRequired[str]  # see `events.Token`
    is_repair: NotRequired[bool]  # if no model answers, the first answer stands, and built-in does not take over
    builtin_only: NotRequired[bool]  # set by an agent that has given up on the model for this run
    language_rule: NotRequired[Annotated[str, PrivateStateAttr]]
    refusal: NotRequired[Annotated[str, PrivateStateAttr]]  # why this call may not go to a connected model


class Hook(AgentMiddleware[CallState, Context]):
    state_schema = CallState


def model_middleware() -> list[AgentMiddleware[Any, Any]]:
    """Before and wrap hooks run first to last, and after hooks last to first."""
    return [Meter(), ReplyLanguage(), FallBack()]


class Meter(Hook):
    """Records what goes in and what comes out, and holds the run to its budget."""

    def before_model(self, state: CallState, runtime: Runtime[Context]) -> dict[str, Any] | None:
        context = runtime.context
        if (connection := context.model) is None or state.get("builtin_only"):
            return None
        context.check_stop()
        if next(context.recorder.calls) > context.call_budget:
            return {"refusal": "core.model.budget"}
        if not connection.allows_call():
            return {"refusal": "core.model.guest_limit"}
        messages = state["messages"]
        context.emit(events.ContextSize(messages=len(messages), characters=sum(len(m.text) for m in messages)))
        return {"refusal": ""}

    def after_model(self, state: CallState, runtime: Runtime[Context]) -> None:
        answer = state["messages"][-1]
        if isinstance(answer, AIMessage) and (model := answered_by(answer)):
            usage = answer.usage_metadata
            reply = events.ModelReply(
                model=model,
                tools=[call["name"] for call in answer.tool_calls],
                detail=answer.text,
                input_tokens=usage["input_tokens"] if usage else None,
                output_tokens=usage["output_tokens"] if usage else None,
            )
            runtime.context.emit(reply)


def answered_by(message: AIMessage) -> str:
    """The connected model that wrote a message; empty if the built-in one did."""
    return str(message.response_metadata.get("answered_by", ""))


class ReplyLanguage(Hook):
    """Tells the model which language to write in. An empty `reply_language` leaves that to the prompt."""

    def before_model(self, state: CallState, runtime: Runtime[Context]) -> dict[str, Any]:
        language = state.get("reply_language", runtime.context.language)
        name = language and language_name(language)
        return {"language_rule": name and f"\n\nWrite everything that a person will read in {name}."}

    def wrap_model_call(self, request: ModelRequest[Context], handler: Handler) -> ModelResponse[Any]:
        # It joins the one system message, as many chat templates refuse a second.
        prompt = f"{request.system_prompt or ''}{request.state.get('language_rule', '')}"
        return handler(request.override(system_message=SystemMessage(prompt)))


class FallBack(Hook):
    """Tries the connected model, then the second one, then the agent's own built-in model."""

    def wrap_model_call(self, request: ModelRequest[Context], handler: Handler) -> ModelResponse[Any]:
        context, state = request.runtime.context, cast(CallState, request.state)
        if (connection := context.model) is None or state.get("builtin_only"):
            return handler(request)
        refusal, models = state.get("refusal"), connection.models
        for model, successor in [("", "")] if refusal else zip(models, [*models[1:], ""], strict=True):
            outcome = phrase(refusal) if refusal else _ask(connection, model, request, handler)
            if isinstance(outcome, AIMessage):
                return ModelResponse([outcome])
            if state.get("is_repair") and not successor:
                context.note("core.check.no_repair", reason=outcome)
            else:
                context.emit(events.Fallback(reason=outcome, model=successor))
        return handler(request)


def _ask(connection: Connection, model: str, request: ModelRequest[Context], handler: Handler) -> AIMessage | Phrase:
    """One model's answer, or why it gave none."""
    from agents.core.llm import failures, watch  # slow to import, and built-in needs none of it
    from agents.core.llm.call import Call

    context, state = request.runtime.context, cast(CallState, request.state)
    with watch.request_slot(connection, context):
        if reason := connection.why_paused(model):
            return reason
        prompt = get_buffer_string([SystemMessage(request.system_prompt or ""), *request.messages])
        context.emit(events.ModelCall(model=model, detail=prompt))
        try:
            answer = Call(connection, model, handler, state.get("answer_schema"), state.get("streams")).answer(request)
        except Exception as error:
            reason = failures.explain(error, connection, model)
            if failures.cause(error, connection) not in failures.ONE_REQUEST_ONLY:
                connection.pause(model, reason)
            return reason
    answer.response_metadata["answered_by"] = model
    return answer
