"""The smallest agent that uses all of the core: a language step, a question to a person, and a conversation."""

from typing import TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic import BaseModel

from agents.core.context import Context
from agents.core.locales import Problem
from agents.core.runs import Agent
from agents.core.steps import LanguageStep


class Shouted(BaseModel):
    text: str
    mood: str = "calm"


SHOUT = LanguageStep("Shout it.", Shouted, lambda text: {"text": text}, lambda text: Shouted(text=text.upper()))


class State(TypedDict, total=False):
    text: str
    ask: bool
    agreed: bool


def shout(state: State, runtime: Runtime[Context]):
    if not state["text"]:
        raise Problem("core.tables.empty", name="The text")
    runtime.context.note("core.companies.unknown", name=state["text"], known="")
    return {"text": SHOUT.run(state["text"], runtime.context).value.text}


def confirm(state: State):
    return {"agreed": interrupt("Send it?")}


def build():
    graph = StateGraph(State, context_schema=Context).add_node(shout).add_node(confirm).add_edge(START, "shout")
    graph.add_conditional_edges("shout", lambda state: "confirm" if state.get("ask") else END, ["confirm", END])
    return graph.compile()


TOY = Agent("toy", build)
