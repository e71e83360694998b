"""analyse → escalate | review | apologise | answer | thank | ignore → gather

One message takes one of the six routes. A file takes each route that has messages waiting.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from agents.core.context import Context
from agents.core.language import language_name
from agents.core.locales import phrase
from agents.core.runs import Agent, Graph, Run
from agents.profile import store as profiles
from agents.sentiment import analysis, replies, store
from agents.sentiment.learning.adjustments import Adjustments
from agents.sentiment.mail import sheets
from agents.sentiment.state import ROUTES, Message, Reading, Route, State

_SHOWN = 5  # messages of a route in the run's record


def analyse(state: State, runtime: Runtime[Context]) -> State:
    context, stored = runtime.context, state.get("stored", {})
    if not stored:
        sheets.check(state["messages"])
    messages = list(dict.fromkeys(state["messages"]))
    adjustments = Adjustments(context.company_id)
    first: dict[Message, Reading] = {}
    settled: dict[Message, Reading] = {}
    groups = analysis.read(messages, profiles.load(context.company_id), context)
    for group in chain([{}], groups):  # the empty group starts the progress bar
        first |= group
        settled |= {message: adjustments.applied(message, reading) for message, reading in group.items()}
        rows = {row: (first[message], settled[message]) for message in group for row in stored.get(message, ())}
        store.save_readings(context.company_id, rows)
        if len(messages) > 1:
            context.progress("sentiment.progress", len(first), len(messages))

    _note_readings(context, list(settled.values()))
    routed: dict[Route, dict[Message, Reading]] = {route: {} for route in ROUTES}
    for message, reading in settled.items():
        routed[reading.route(state["threshold"])][message] = reading
    return {"first_readings": first, "routed": routed}


def choose_routes(state: State) -> list[str]:
    return [route for route in ROUTES if state["routed"][route]]


def draft_replies(route: Route, state: State, runtime: Runtime[Context]) -> State:
    context, readings = runtime.context, state["routed"][route]
    results = replies.drafts(profiles.load(context.company_id), readings, state["threshold"])
    shown = (f"> {message.words[:300]}\n\n{result.reply}".strip() for message, result in list(results.items())[:_SHOWN])
    count = sum(message in readings for message in state["messages"])
    context.note(f"sentiment.notes.{route}", "\n\n".join(shown), count=count, threshold=state["threshold"])
    if answered := sum(bool(result.sources) for result in results.values()):
        documents = (source.document for result in results.values() for source in result.sources)
        context.note("sentiment.notes.found", "\n".join(list(dict.fromkeys(documents))[:30]), count=answered)
    return {"results": results}


def gather(state: State, runtime: Runtime[Context]) -> None:
    runtime.context.note("sentiment.notes.gathered", count=sum(one in state["results"] for one in state["messages"]))


def build() -> Graph:
    graph = StateGraph(State, context_schema=Context).add_node(analyse)
    for route in ROUTES:
        graph.add_node(route, partial(draft_replies, route)).add_edge(route, "gather")
    graph.add_node(gather).add_edge(START, "analyse").add_edge("gather", END)
    graph.add_conditional_edges("analyse", choose_routes, [*ROUTES])
    return graph.compile()


AGENT = Agent("sentiment", build)


def triage(given: State, context: Context, title: str) -> Run:
    """A run, not yet started, that may make the model calls that its messages need, and one repair for each."""
    budget = 2 * analysis.calls_needed(given["messages"], context)
    given = {"threshold": store.settings(context.company_id).threshold, **given}
    return Run(AGENT, given, replace(context, call_budget=budget), title=title)


def sort_inbox(context: Context, title: str) -> Run | None:
    """A run that reads whatever waits in the company's inbox, and stores each batch as it goes."""
    waiting = store.unread(context.company_id)
    messages = [message for message, rows in waiting.items() for _ in rows]
    return triage({"messages": messages, "stored": waiting}, context, title) if waiting else None


def _note_readings(context: Context, readings: list[Reading]) -> None:
    if len(readings) == 1:
        [reading] = readings
        context.note(
            "sentiment.notes.read_one",
            language=language_name(reading.language, context.language),
            sentiment=phrase(f"sentiment.sentiments.{reading.sentiment}"),
            topic=phrase(f"sentiment.topics.{reading.topic}"),
            confidence=reading.confidence,
        )
    else:
        tally = Counter(reading.sentiment for reading in readings)
        positive, neutral, negative = tally["positive"], tally["neutral"], tally["negative"]
        context.note("sentiment.notes.read", count=len(readings), positive=positive, neutral=neutral, negative=negative)
    if corrected := sum(reading.read_by == "user" for reading in readings):
        context.note("sentiment.notes.corrected", count=corrected)
