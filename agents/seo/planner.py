"""The built-in engine's part in the loop: rules that pick tools, in the shape of a chat model."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.runtime import get_runtime

from agents.seo.answers import compose
from agents.seo.observations import Observation
from agents.seo.question import Question
from agents.seo.state import AuditContext

MAX_ROUNDS = 6  # the last is the answer
_SITE_TOPICS = {"duplicates", "sitemap", "redirects"}  # one page says little of these


class Action(NamedTuple):
    reason: str  # under `seo.rules`
    tool: str
    arguments: dict[str, str] = {}  # noqa: RUF012 - never changed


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
    done = {observation.tool for observation in seen}
    actions = [action for action in _wanted(question, seen) if action.tool not in done]
    gave_up = any("unreadable" in observation.signals for observation in seen)
    if not actions or gave_up or context.stopping or context.recalled or is_last_round(messages):
        return AIMessage(compose(question, seen), response_metadata={"rules": ["answer" if seen else "outside"]})
    calls = [
        ToolCall(name=action.tool, args={"url": question.page, **action.arguments}, id=f"call_{uuid4().hex[:20]}")
        for action in actions
    ]
    return AIMessage("", tool_calls=calls, response_metadata={"rules": list(dict.fromkeys(a.reason for a in actions))})


def is_last_round(messages: Sequence[BaseMessage]) -> bool:
    rounds = [m for m in messages if isinstance(m, AIMessage) and (m.tool_calls or m.invalid_tool_calls)]
    return len(rounds) >= MAX_ROUNDS - 1


def _wanted(question: Question, seen: list[Observation]) -> Iterator[Action]:
    if question.named and question.page:
        yield from _asked_for(question)
        yield from _prompted(question, {signal for observation in seen for signal in observation.signals})


def _asked_for(question: Question) -> Iterator[Action]:
    wants = question.wants
    if "compare" in wants:
        if question.rival:
            yield Action("compare", "compare_pages", {"other_url": question.rival})
        for page in (question.page, question.rival) if question.rival else ():
            yield from (Action("keyword", "check_keyword", {"keyword": w, "url": page}) for w in question.keywords)
        return
    if "timing" in wants:
        yield Action("timing", "get_response_time")
    yield from (Action("keyword", "check_keyword", {"keyword": keyword}) for keyword in question.keywords)
    topics = set() if "keyword" in wants else set(question.topics)
    site_wide = question.extent == "site" and (topics or "links" in wants)
    if site_wide or (question.extent != "page" and ("audit" in wants or topics & _SITE_TOPICS)):
        yield Action("site", "crawl_site")
        return
    if "links" in wants:
        yield Action("links", "check_links")
    if topics or wants & {"advice", "audit"}:
        yield Action("page", "get_seo_page_report")


def _prompted(question: Question, signals: set[str]) -> Iterator[Action]:
    """What the last results call for."""
    if "slow" in signals and "timing" in question.wants:
        yield Action("why_slow", "get_seo_page_report")
    if "advice" in question.wants:
        if "slow" in signals:
            yield Action("how_slow", "get_response_time")
        if "more_pages" in signals and question.extent != "page" and not question.page.startswith("/"):
            yield Action("more_pages", "crawl_site")
        elif "broken_links" in signals:
            yield Action("which_links", "check_links")
