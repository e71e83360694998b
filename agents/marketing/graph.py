"""Research → strategy → style → writer ⇄ fact check. A revision or an edit joins at the writer."""

from dataclasses import replace
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from agents.core.context import Context
from agents.core.events import Fallback
from agents.core.locales import Problem, phrase
from agents.core.runs import Agent, Graph
from agents.core.settings import now
from agents.library.offers import deadline
from agents.marketing import review
from agents.marketing.factcheck import Claim
from agents.marketing.research import RESEARCH, Inquiry, suggestions
from agents.marketing.sender import trading_name, voice_of
from agents.marketing.sources import Sources, sources_of
from agents.marketing.state import Email, State
from agents.marketing.strategy import STRATEGY, Planning
from agents.marketing.writer import (
    REVISIONS,
    WRITER,
    Assignment,
    around_edits,
    assemble,
    is_off_topic,
    manner_of,
    revised,
)

MAX_ROUNDS = 2  # times that a draft is sent back


def revision(version: State, request: str) -> State:
    """The graph's input for changing a finished version."""
    return version | {"request": request, "edited": None, "claims": [], "rounds": 0, "cut": [], "notices": []}


def edit(version: State, email: Email) -> State:
    return revision(version, "") | {"edited": email}


def research(state: State, runtime: Runtime[Context]) -> State:
    context, brief, today = runtime.context, state["brief"], now().date()
    if (last_day := deadline(brief.details, today)) and last_day < today:
        raise Problem("marketing.problems.details_expired")
    sources = _sources(state, context)
    inquiry = Inquiry(context.company_id, trading_name(context.company_id, sources), brief, sources)
    context.note("marketing.notes.searched", count=len(inquiry.candidates))
    findings = inquiry.findings(RESEARCH.run(inquiry, context, language="").value)
    if findings.facts:
        listing = "\n".join(fact.text for fact in findings.facts)
        context.note("marketing.notes.found", listing, count=len(findings.facts))
    return {"findings": findings, "rounds": 0, "own": frozenset(), "cut": [], "notices": []}


def decline(state: State, runtime: Runtime[Context]) -> State:
    runtime.context.note("marketing.notes.uncovered")
    return {"suggestions": suggestions(sources_of(runtime.context.company_id))}


def strategy(state: State, runtime: Runtime[Context]) -> State:
    context, findings = runtime.context, state["findings"]
    plan = STRATEGY.run(Planning(state["brief"], findings, context.language), context).value
    plan.points = [number for number in dict.fromkeys(plan.points) if 0 < number <= len(findings.facts)]
    context.note("marketing.notes.planned", tone=phrase(f"marketing.tones.{plan.tone}"), message=plan.key_message)
    return {"strategy": plan}


def style(state: State, runtime: Runtime[Context]) -> State:
    learned = voice_of(runtime.context.company_id).style
    language = (runtime.context.connection and state["brief"].language) or state["findings"].language
    if learned:
        runtime.context.note("marketing.notes.styled", count=learned.samples)
    else:
        runtime.context.note("marketing.notes.no_style")
    return {"manner": manner_of(learned, state["strategy"].tone, language)}


def write(state: State, runtime: Runtime[Context]) -> State:
    context, request, faults = runtime.context, state.get("request", ""), _faults(state)
    if edited := state.get("edited"):
        context.note("marketing.notes.edited")
        return {
            "email": edited,
            "own": state["own"] | review.sentences_of(edited) - review.sentences_of(state["email"]),
        }
    given = _assignment(state, context)
    if not faults:
        given = replace(given, manner=revised(given.manner, request))
    wanted = state["brief"].language or given.findings.language
    draft, writer = WRITER.run(given, context, language=wanted)
    if writer == "connected" and context.connection and not request and is_off_topic(draft, given, wanted):
        context.emit(Fallback(reason=phrase("core.model.nonsense", model=context.connection.model)))
        draft, writer = given.composer().draft(), "builtin"
    language = wanted if writer == "connected" else given.findings.language
    if writer == "builtin" and request and (request not in REVISIONS or state["email"].language != language):
        raise Problem("marketing.problems.needs_model")
    email = assemble(draft, given, language, voice_of(context.company_id).signature)
    if writer == "builtin" and given.own:
        email = around_edits(given, state["manner"], email)
    context.note("marketing.notes.rewrote" if faults else "marketing.notes.wrote", email.text, subject=email.subject)
    names = {"wanted": phrase(f"marketing.languages.{wanted}"), "used": phrase(f"marketing.languages.{language}")}
    notices = [phrase("marketing.notices.no_translation", **names)] if language != wanted else []
    rounds = state["rounds"] + bool(faults)
    return {"email": email, "manner": given.manner, "writer": writer, "rounds": rounds, "notices": notices}


def fact_check(state: State, runtime: Runtime[Context]) -> State:
    claims = _checked(state, state["email"], runtime.context)
    wrong = [claim for claim in claims if claim.verdict == "unsupported"]
    runtime.context.note("marketing.notes.verified", count=len({c.text for c in claims if c.verdict == "verified"}))
    for claim in wrong[:8]:
        runtime.context.note("marketing.notes.unsupported", claim.text, reason=claim.reason)
    return {"claims": claims}


def cut(state: State, runtime: Runtime[Context]) -> State:
    context, email, removed = runtime.context, state["email"], list[Claim]()
    given = _assignment(state, context)
    spare = assemble(given.composer().draft(), given, given.findings.language, "")
    # A cut can leave "It costs $45" under another product, so what is left is checked again.
    while faults := [fault for fault in _faults(state) if fault.text not in {claim.text for claim in removed}]:
        removed += faults
        email = review.without(email, {claim.text for claim in removed}, spare)
        state = state | {"claims": _checked(state, email, context)}
    context.note("marketing.notes.cut", "\n".join(claim.text for claim in removed), count=len(removed))
    return {"email": email, "claims": state["claims"], "cut": removed}


def entry(state: State) -> Literal["research", "write"]:
    return "write" if "email" in state else "research"


def after_research(state: State) -> Literal["strategy", "decline"]:
    return "strategy" if state["findings"].facts else "decline"


def after_check(state: State) -> Literal["write", "cut", "__end__"]:
    if state.get("edited") or not _faults(state):
        return "__end__"
    return "write" if state["writer"] == "connected" and state["rounds"] < MAX_ROUNDS else "cut"


def build() -> Graph:
    graph = StateGraph(State, context_schema=Context)
    for node in research, decline, strategy, style, write, fact_check, cut:
        graph.add_node(node)
    graph.add_conditional_edges(START, entry)
    graph.add_conditional_edges("research", after_research)
    graph.add_edge("strategy", "style").add_edge("style", "write").add_edge("write", "fact_check")
    graph.add_conditional_edges("fact_check", after_check)
    return graph.add_edge("decline", END).add_edge("cut", END).compile()


def _sources(state: State, context: Context) -> Sources:
    return sources_of(context.company_id, state["brief"].details, voice_of(context.company_id).signature)


def _faults(state: State) -> list[Claim]:
    """The unsupported sentences that are not the user's own."""
    return [c for c in state.get("claims", []) if c.verdict == "unsupported" and c.text not in state["own"]]


def _checked(state: State, email: Email, context: Context) -> list[Claim]:
    reworded = state["writer"] == "connected" or bool(state["own"])
    return review.check_email(email, state["findings"], _sources(state, context), state["own"], reworded=reworded)


def _assignment(state: State, context: Context) -> Assignment:
    """A revision may come after a document was removed or an offer ended, and must not build on either."""
    findings, current = state["findings"], {fact.text for fact in _sources(state, context).facts}
    if any(fact.text not in current for fact in findings.facts):
        raise Problem("marketing.problems.documents_changed")
    return Assignment(
        state["brief"],
        findings,
        state["strategy"],
        state["manner"],
        state.get("email"),
        state.get("request", ""),
        state["own"],
        tuple(_faults(state)),
    )


AGENT = Agent("marketing", build)
