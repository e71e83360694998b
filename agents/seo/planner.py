"""The built-in engine's part in the loop: rules that pick tools, in the shape of a chat model."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self, get_args
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.runtime import get_runtime

from agents.seo.answers import compose
from agents.seo.observations.observation import Observation
from agents.seo.observations.topics import OF_THE_SITE, Topic
from agents.seo.questions.question import Question
from agents.seo.state import AuditContext

MAX_ROUNDS = 6  # the last is the answer


class Action(NamedTuple):
    reason: str  # under `seo.rules`
    tool: str
    arguments: dict[str, object]


class Planner(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "glassdesk-planner"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        reply = next_move(messages, get_runtime(AuditContext).context)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def next_move(messages: Sequence[BaseMessage], context: AuditContext) -> AIMessage:
    """Call the tools that are still wanted, or else answer."""
    question, seen = context.question, context.seen(messages)
    done = [(one.tool, _given(one.arguments, question)) for one in seen]
    actions = [one for one in wanted(question, seen) if (one.tool, _given(one.arguments, question)) not in done]
    gave_up = any("unreadable" in observation.signals for observation in seen)
    gave_up = gave_up or any(isinstance(m, ToolMessage) and m.status == "error" for m in messages[-1:])
    if not actions or gave_up or context.stopping or context.recalled or is_last_round(messages):
        return AIMessage(compose(question, seen), response_metadata={"rules": ["answer" if seen else "outside"]})
    calls = [ToolCall(name=action.tool, args=action.arguments, id=f"call_{uuid4().hex[:20]}") for action in actions]
    return AIMessage("", tool_calls=calls, response_metadata={"rules": list(dict.fromkeys(a.reason for a in actions))})


def is_last_round(messages: Sequence[BaseMessage]) -> bool:
    rounds = [m for m in messages if isinstance(m, AIMessage) and (m.tool_calls or m.invalid_tool_calls)]
    return len(rounds) >= MAX_ROUNDS - 1


def wanted(question: Question, seen: list[Observation]) -> list[Action]:
    """The tool calls that the question needs, given what has been seen."""
    if not (question.named and question.page):
        return []
    found = next((one.found for one in seen if one.found), None)
    url = found.candidates[0].url if found and found.sure else question.page
    signals = {signal for observation in seen for signal in observation.signals}
    actions = [action for intent in question.intents for action in _actions(intent, question, url, signals)]
    if question.page_name and set(question.intents) - set(OF_THE_SITE) and actions and not (found and found.sure):
        return [Action("find", "find_page", {"name": question.page_name[:100], "url": question.page})]
    return actions


def _given(arguments: dict[str, object], question: Question) -> dict[str, object]:
    """The arguments less those at their default, so that a model's call and ours compare equal."""
    return {name: value for name, value in arguments.items() if value and value not in (question.own_page, "all")}


def _actions(intent: str, question: Question, url: str, signals: set[str]) -> Iterator[Action]:
    """A question that names no page is about the site, unless it takes one page to answer it."""
    here: dict[str, object] = {"url": url}
    is_page, is_site = question.extent == "page", question.extent == "site"
    if intent == "compare" and question.rival:
        yield Action("compare", "compare_pages", here | {"other_url": question.rival})
    elif intent == "keyword":
        for keyword in question.keywords:
            looking = here | {"keyword": keyword, "places": list(question.places)}
            if not is_site:
                yield Action("keyword", "check_keyword", looking)
            if is_site or not (is_page or question.places):
                yield Action("keyword", "check_keyword", looking | {"whole_site": True})
    elif intent == "speed" and not is_site:
        yield Action("timing", "get_response_time", here)
        if "more_pages" in signals and not is_page:  # one quick page does not make a quick site
            yield Action("more_pages", "crawl_site", here | {"topic": "speed"})
    elif intent == "links" and is_page:
        yield Action("links", "check_links", here)
    elif intent == "rewrite" and not is_site:
        yield Action("draft", "draft_snippet", here)
    elif intent == "rewrite":
        yield from (Action("site", "crawl_site", here | {"topic": topic}) for topic in ("title", "description"))
    elif intent == "advice" and not is_site:
        yield Action("page", "get_seo_page_report", here)
        if "more_pages" in signals and not is_page:
            yield Action("more_pages", "crawl_site", here)
    elif intent in ("advice", "audit", *get_args(Topic)):
        about = here if intent in ("advice", "audit") else here | {"topic": intent}
        on_page = is_page and intent not in OF_THE_SITE
        yield Action("page", "get_seo_page_report", about) if on_page else Action("site", "crawl_site", about)
