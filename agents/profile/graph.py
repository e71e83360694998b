"""Reads a business: its sources, then the records in them, then what the owner needs to be asked."""

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from agents.core import companies
from agents.core.events import Note
from agents.core.runs import Agent, Graph
from agents.library import documents, file_names, uploads
from agents.profile import store
from agents.profile.changes import changes
from agents.profile.proposals import proposed
from agents.profile.state import ReadingContext, SiteAddress, State


def read(state: State, runtime: Runtime[ReadingContext]) -> State:
    context, results = runtime.context, []
    before = store.load(context.company_id)
    names = iter(file_names.distinct(source.name for source in state["sources"] if not isinstance(source, SiteAddress)))
    for source in state["sources"]:
        if isinstance(source, SiteAddress):
            results.append(uploads.add_site(source.address, source.pages, context, local=context.local))
        else:
            results.append(uploads.add_file(next(names), source.read(), context))
        for said in results[-1].message, *results[-1].left_out:
            context.emit(Note(phrase=said))
    return {"before": before, "results": results, "sources": []}


def has_news(state: State) -> bool:
    return any(result.is_new for result in state["results"])


def find(state: State, runtime: Runtime[ReadingContext]) -> State:
    profile = store.load(runtime.context.company_id)
    if runtime.context.names_company and profile.business.name != companies.get(profile.company_id).name:
        companies.rename(profile.company_id, companies.free_name(profile.business.name))
    counts = {kind: len(getattr(profile, kind)) for kind in ("products", "offers", "answers", "points")}
    runtime.context.note("profile.notes.found", detail="", name=profile.business.name, **counts)
    return {}


def propose(state: State, runtime: Runtime[ReadingContext]) -> State:
    context, new = runtime.context, {result.name for result in state["results"] if result.is_new}
    usable, was_read = documents.opened(context.company_id).usable, False
    for document in documents.listed(context.company_id):
        entries = [entry for entry in usable if entry.document == document.name] if document.name in new else []
        if findings := proposed(entries, context):
            store.save_findings(document, findings, "connected")
            was_read = True
    if not was_read:
        context.note("profile.notes.no_model")
    return {}


def review(state: State, runtime: Runtime[ReadingContext]) -> State:
    profile = store.load(runtime.context.company_id)
    runtime.context.note(
        "profile.notes.doubts" if profile.doubts else "profile.notes.no_doubts", count=len(profile.doubts)
    )
    was_read_again = any(result.status == "replaced" for result in state["results"])
    return {"changes": changes(state["before"], profile) if was_read_again else []}


def build() -> Graph:
    graph = StateGraph(State, context_schema=ReadingContext).add_node(read).add_sequence([find, propose, review])
    graph.add_edge(START, "read").add_conditional_edges("read", has_news, {True: "find", False: "review"})
    return graph.compile()


AGENT = Agent("profile", build)
