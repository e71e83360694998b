"""analyse → escalate | review | apologise | answer | thank → gather

One message takes one of the five routes. A spreadsheet takes each route that has messages waiting.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from agents.core import companies
from agents.core.context import Context
from agents.core.locales import phrase
from agents.core.runs import Agent, Graph, Run
from agents.sentiment import analysis, corrections, kept, replies
from agents.sentiment.state import DEFAULT_THRESHOLD, ROUTES, Reading, Route, State, Triaged


def analyse(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    analysis.check(state["messages"])
    texts = analysis.to_read(state["messages"])
    readings = dict(state.get("readings", {}))
    unread = [text for text in texts if text not in readings]
    for group in chain([{}], analysis.read(unread, context)):  # the empty group starts the progress bar
        readings |= group
        if len(texts) > 1:
            context.progress("sentiment.progress", len(readings), len(texts))

    stamp = corrections.stamp(context.company_id)
    labelled = corrections.applied(context.company_id, readings)
    _tell_reading(context, labelled, anew=bool(unread))
    routed: dict[Route, dict[str, Reading]] = {route: {} for route in ROUTES}
    for text, reading in labelled.items():
        routed[reading.route(state["threshold"])][text] = reading
    return {"readings": readings, "routed": routed, "stamp": stamp}


def choose_routes(state: State) -> list[str]:
    return [route for route in ROUTES if state["routed"][route]]


def draft_replies(route: Route, state: State, runtime: Runtime[Context]) -> State:
    context, readings = runtime.context, state["routed"][route]
    company = companies.get(context.company_id).name
    count = sum(text in readings for text in state["messages"])
    context.note(f"sentiment.notes.{route}", count=count, threshold=state["threshold"])
    if sources := [source for reading in readings.values() for source in reading.quoted]:
        passages = "\n".join(f"{source.document}: {source.text}" for source in list(dict.fromkeys(sources))[:30])
        context.note("sentiment.notes.found", passages, count=sum(bool(r.quoted) for r in readings.values()))
    return {"results": {text: Triaged(r, route, replies.draft(r, route, company)) for text, r in readings.items()}}


def gather(state: State, runtime: Runtime[Context]) -> None:
    if state.get("keep"):
        kept.save(runtime.context.company_id, state)
    runtime.context.note("sentiment.notes.gathered", count=sum(text in state["results"] for text in state["messages"]))


def build() -> Graph:
    graph = StateGraph(State, context_schema=Context).add_node(analyse)
    for route in ROUTES:
        graph.add_node(route, partial(draft_replies, route)).add_edge(route, "gather")
    graph.add_node(gather).add_edge(START, "analyse").add_edge("gather", END)
    graph.add_conditional_edges("analyse", choose_routes, [*ROUTES])
    return graph.compile()


AGENT = Agent("sentiment", build)


def triage(given: State, context: Context, title: str) -> Run:
    """A run, not yet started, that may make just the model calls that its messages need."""
    budget = analysis.calls_needed(given["messages"])
    return Run(AGENT, {"threshold": DEFAULT_THRESHOLD, **given}, replace(context, call_budget=budget), title=title)


def _tell_reading(context: Context, readings: dict[str, Reading], *, anew: bool) -> None:
    if not anew:
        context.note("sentiment.notes.again")
    if len(readings) == 1:
        [reading] = readings.values()
        context.note(
            "sentiment.notes.read_one",
            language=phrase(f"sentiment.languages.{reading.language}"),
            sentiment=phrase(f"sentiment.sentiments.{reading.sentiment}"),
            topic=phrase(f"sentiment.topics.{reading.topic}"),
            confidence=reading.confidence,
        )
    else:
        tally = Counter(reading.sentiment for reading in readings.values())
        positive, neutral, negative = tally["positive"], tally["neutral"], tally["negative"]
        context.note("sentiment.notes.read", count=len(readings), positive=positive, neutral=neutral, negative=negative)
    if corrected := sum(reading.read_by == "user" for reading in readings.values()):
        context.note("sentiment.notes.corrected", count=corrected)
