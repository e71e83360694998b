"""The auditor's own hooks around the loop. The model proposes; these decide."""

import json
import re
from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, hook_config
from langchain_core.messages import AIMessage, SystemMessage, ToolCall, ToolMessage
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime, get_runtime

from agents.core import events
from agents.core.locales import Phrase, phrase
from agents.core.middleware import answered_by
from agents.core.steps import as_data
from agents.seo import grounding, observations
from agents.seo.answers import compose
from agents.seo.fieldwork import Refused, Unreadable
from agents.seo.planner import is_last_round, next_move
from agents.seo.prompts import system_prompt
from agents.seo.state import AuditContext, State

MAX_CALLS = 6  # in one round
MAX_ANSWER_TOKENS = 2048  # ends a small model that rambles, and leaves a large one room to reason
_MARKDOWN = re.compile(r"<think>.*?</think>|\*\*|`|^#+ ", re.MULTILINE | re.DOTALL)


class Hook(AgentMiddleware[State, AuditContext]):
    state_schema = State


class Rounds(Hook):
    """Briefs the model, tells its reasons, and hands over to built-in if it will not measure, or will not stop."""

    def wrap_model_call(
        self, request: ModelRequest[AuditContext], handler: Callable[[ModelRequest[AuditContext]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        context, last_round = request.runtime.context, is_last_round(request.messages)
        prompt = SystemMessage(system_prompt(context, last_round=last_round))
        tools, brief = [] if last_round else request.tools, {"max_completion_tokens": MAX_ANSWER_TOKENS}
        return handler(request.override(system_message=prompt, tools=tools, model_settings=brief))

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: State, runtime: Runtime[AuditContext]) -> dict[str, Any] | None:
        context, (*before, reply) = runtime.context, state["messages"]
        assert isinstance(reply, AIMessage)
        if not answered_by(reply):
            _tell_rules(reply, context)
            return None
        acts = bool(reply.tool_calls or reply.invalid_tool_calls)
        will_not_stop, will_not_measure = acts and is_last_round(before), not (acts or context.seen(before))
        if will_not_stop or will_not_measure:
            context.emit(events.Fallback(reason=phrase("seo.loop.too_many_rounds" if acts else "seo.loop.unmeasured")))
            own = next_move(before, context).model_copy(update={"id": reply.id})  # the same id replaces it
            _tell_rules(own, context)
            return {"messages": [own], "builtin_only": True}
        if acts and reply.text.strip():
            context.note("seo.loop.thought", text=reply.text.strip()[:400])
        for broken in reply.invalid_tool_calls:
            context.note("seo.loop.bad_call", detail=f"{broken['name']} {broken['args']}")
        if acts and not reply.tool_calls:
            return {"jump_to": "model"}  # where `create_agent` answers each broken call with an error
        return {"messages": [reply.model_copy(update={"tool_calls": reply.tool_calls[:MAX_CALLS]})]}


class Actions(Hook):
    """Tells each action and observation. What a tool cannot do goes back to the model."""

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> ToolMessage:
        call, context = request.tool_call, get_runtime(AuditContext).context
        detail = f"{call['name']}({json.dumps(call['args'], ensure_ascii=False)})"
        action = _action(call, context) if request.tool else phrase("seo.actions.unknown")
        context.emit(events.ToolCall(phrase=phrase("seo.loop.action", action=action), detail=detail))
        outcome = phrase("seo.loop.bad_call")
        try:
            result: ToolMessage = handler(request)
        except Refused as refusal:
            outcome, result = refusal.phrase, ToolMessage(str(refusal), tool_call_id=call["id"], status="error")
        except Unreadable as why:
            seen = observations.unreadable(why.phrase)
            result = ToolMessage(as_data(seen.lines()), tool_call_id=call["id"], artifact=seen)
        if result.artifact:
            result.artifact.tool, outcome = call["name"], result.artifact.summary
        raw = "\n".join(result.artifact.lines()) if result.artifact else result.text
        context.emit(events.ToolResult(phrase=phrase("seo.loop.observation", result=outcome), detail=raw))
        return result


class Verify(Hook):
    """Holds a model's answer against the measurements."""

    def after_agent(self, state: State, runtime: Runtime[AuditContext]) -> dict[str, Any]:
        context, (*before, reply) = runtime.context, state["messages"]
        if not (isinstance(reply, AIMessage) and answered_by(reply)):
            context.note("seo.loop.own_answer", detail=reply.text)
            return {"answer": reply.text}
        seen = context.seen(before)
        answer, dropped = grounding.vet(_MARKDOWN.sub("", reply.text), (line for one in seen for line in one.lines()))
        for sentence in dropped:
            context.note("seo.loop.dropped", detail=sentence)
        if not answer:
            context.emit(events.Fallback(reason=phrase("seo.loop.all_false")))
            return {"answer": compose(context.question, seen)}
        context.note("seo.loop.verified", detail=answer)
        return {"answer": answer}


def _tell_rules(reply: AIMessage, context: AuditContext) -> None:
    for rule in reply.response_metadata["rules"]:
        context.note("seo.loop.rule", text=phrase(f"seo.rules.{rule}"))


def _action(call: ToolCall, context: AuditContext) -> Phrase:
    given = {name: str(call["args"].get(name) or "")[:200] for name in ("url", "other_url", "keyword")}
    return phrase(f"seo.actions.{call['name']}", **given | {"url": given["url"] or context.question.page})
