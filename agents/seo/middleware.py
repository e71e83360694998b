"""The auditor's own hooks around the loop. The model proposes; these decide."""

import json
import re
from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, hook_config
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolCall, ToolMessage
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime, get_runtime

from agents.core import events
from agents.core.locales import Phrase, phrase
from agents.core.middleware import answered_by
from agents.core.prompting import as_data
from agents.seo import answers, grounding, prompts
from agents.seo.fetcher import AddressRefused, PageUnreadable
from agents.seo.observations.observation import unreadable
from agents.seo.planner import is_last_round, next_move
from agents.seo.state import AuditContext, State

MAX_CALLS = 6  # in one round
_MARKDOWN = re.compile(r"(^```.*?^```)|\*\*|`|^#+ ", re.MULTILINE | re.DOTALL)


class AuditMiddleware(AgentMiddleware[State, AuditContext]):
    state_schema = State


class Rounds(AuditMiddleware):
    """Briefs the model, and tells its reasons. A faulty answer gets one repair.

    Built-in takes over from a model that will not stop calling tools.
    """

    def wrap_model_call(
        self, request: ModelRequest[AuditContext], handler: Callable[[ModelRequest[AuditContext]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        context, last_round = request.runtime.context, is_last_round(request.messages)
        if context.model is None:
            return handler(request)
        prompt = SystemMessage(prompts.system_prompt(context, last_round=last_round))
        return handler(request.override(system_message=prompt, tools=[] if last_round else request.tools))

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: State, runtime: Runtime[AuditContext]) -> dict[str, Any] | None:
        context, (*before, reply) = runtime.context, state["messages"]
        assert isinstance(reply, AIMessage)
        if not answered_by(reply):
            _tell_rules(reply, context)
            return None
        acts = bool(reply.tool_calls or reply.invalid_tool_calls)
        if not acts and not state.get("repaired") and (sentences := _unconfirmed(reply, before, context)):
            objection = prompts.UNCONFIRMED.format(sentences="\n".join(sentences))
            context.note("seo.loop.repair", detail=objection)
            return {"messages": [HumanMessage(objection)], "repaired": True, "jump_to": "model"}
        if acts and is_last_round(before):
            context.emit(events.Fallback(reason=phrase("seo.loop.too_many_rounds")))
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


class Actions(AuditMiddleware):
    """Tells each action and observation. What a tool cannot do goes back to the model."""

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> ToolMessage:
        call, context = request.tool_call, get_runtime(AuditContext).context
        detail = f"{call['name']}({json.dumps(call['args'], ensure_ascii=False)})"
        action = _action(call, context) if request.tool else phrase("seo.actions.unknown")
        context.emit(events.ToolCall(phrase=phrase("seo.loop.action", action=action), detail=detail))
        outcome = phrase("seo.loop.bad_call")
        try:
            result: ToolMessage = handler(request)
        except AddressRefused as refusal:
            outcome, result = refusal.phrase, ToolMessage(str(refusal), tool_call_id=call["id"], status="error")
        except PageUnreadable as why:
            seen = unreadable(why.phrase)
            result = ToolMessage(as_data(seen.lines()), tool_call_id=call["id"], artifact=seen)
        if result.artifact:
            result.artifact.tool, result.artifact.arguments = call["name"], call["args"]
            outcome = result.artifact.summary
        raw = "\n".join(result.artifact.lines()) if result.artifact else result.text
        context.emit(events.ToolResult(phrase=phrase("seo.loop.observation", result=outcome), detail=raw))
        return result


class Verify(AuditMiddleware):
    """Holds a model's answer against the measurements, and says in it what they do not bear out."""

    def after_agent(self, state: State, runtime: Runtime[AuditContext]) -> dict[str, Any]:
        context, (*before, reply) = runtime.context, state["messages"]
        seen = context.seen(before)
        choices = answers.choices(context.question, seen)
        if not (isinstance(reply, AIMessage) and answered_by(reply)):
            context.note("seo.loop.own_answer", detail=reply.text)
            return {"answer": reply.text, "choices": choices}
        answer = _plain(reply)
        flags = [phrase("seo.answers.unconfirmed", sentence=one) for one in _unconfirmed(reply, before, context)]
        context.note("seo.loop.flagged" if flags else "seo.loop.verified", detail=answer)
        if not (seen or context.earlier or _asks(reply)):
            flags.append(phrase("seo.answers.unmeasured"))
        flagged = "\n".join(flag.text(context.question.language) for flag in flags)
        return {"answer": f"{answer}\n\n{flagged}".strip(), "choices": choices if seen and seen[-1].found else []}


def _unconfirmed(reply: AIMessage, before: list[AnyMessage], context: AuditContext) -> list[str]:
    seen = [*context.seen(before), *(one for exchange in context.earlier for one in exchange.seen)]
    given = [context.text, *prompts.AUDITOR.splitlines(), *prompts.business(context).splitlines()]
    return grounding.unconfirmed(_plain(reply), [line for one in seen for line in one.lines()], given)


def _asks(reply: AIMessage) -> bool:
    return "?" in reply.text or "？" in reply.text


def _plain(reply: AIMessage) -> str:
    return _MARKDOWN.sub(lambda found: found[1] or "", reply.text).strip()


def _tell_rules(reply: AIMessage, context: AuditContext) -> None:
    for rule in reply.response_metadata["rules"]:
        context.note("seo.loop.rule", text=phrase(f"seo.rules.{rule}"))


def _action(call: ToolCall, context: AuditContext) -> Phrase:
    given = {name: str(call["args"].get(name) or "")[:200] for name in ("url", "other_url", "keyword", "name")}
    name = "check_site_keyword" if call["name"] == "check_keyword" and call["args"].get("whole_site") else call["name"]
    return phrase(f"seo.actions.{name}", **given | {"url": given["url"] or context.question.own_page})
