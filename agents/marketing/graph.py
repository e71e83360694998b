"""Research → strategy → style → write → fact check ⇄ repair → keep. A revision joins at write."""

from dataclasses import replace
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from agents.core.context import Context
from agents.core.events import Fallback
from agents.core.locales import Problem, phrase
from agents.core.runs import Agent, Graph
from agents.core.settings import now
from agents.core.steps import StepResult
from agents.library import documents
from agents.library.offers import deadline
from agents.marketing import drafts, review, suggested_topics, versions
from agents.marketing.check.claims import MOST_BRIEFING, Claim
from agents.marketing.material import Material
from agents.marketing.research import RESEARCH, Inquiry
from agents.marketing.sender import voice_of
from agents.marketing.state import Email, Purpose, State, Version
from agents.marketing.strategy import STRATEGY, Planning
from agents.marketing.style import manner_of, revised
from agents.marketing.topic import Topic
from agents.marketing.writer import REVISIONS, WRITER, Assignment, assemble


def revision(version: Version, request: str) -> State:
    """The graph's input for asking a change of a version: shorter, warmer, formal, or anything."""
    if request in REVISIONS:
        return _input_from(version, request) | {"request": request}
    state = _input_from(version, "asked")
    return state | {"request": request, "brief": replace(state["brief"], changes=(*version.brief.changes, request))}


def edit(version: Version, email: Email, change: str = "edited") -> State:
    return _input_from(version, change) | {"edited": email}


def reselection(version: Version, ticked: tuple[str, ...]) -> State:
    return _input_from(version, "chosen") | {"ticked": ticked}


def rewrite(version: Version, purpose: Purpose | None = None) -> State:
    """The input for writing again, for another purpose or from changed sources. The chosen products stay."""
    state = _input_from(version, "purpose" if purpose else "updated")
    return state | {"brief": replace(state["brief"], purpose=purpose or version.selection.purpose)}


def research(state: State, runtime: Runtime[Context]) -> State:
    context, topic, today = runtime.context, Topic(state["brief"]), now().date()
    if topic.purpose == "offer" and (last_day := deadline(topic.details, today)) and last_day < today:
        raise Problem("marketing.problems.details_expired")
    evidence = review.evidence_for(context.company_id, topic.brief)
    if not (topic.details or evidence.profile.records or documents.listed(context.company_id)):
        raise Problem("marketing.problems.no_documents")
    inquiry = Inquiry(topic, evidence, min(RESEARCH.room(context, topic.brief.topic) - 3000, MOST_BRIEFING))
    if "ticked" in state:
        selection = inquiry.with_ticks(state["ticked"], state.get("selection"))
    elif "earlier" in state and topic.purpose != "notice" and (kept := evidence.products(state["selection"].chosen)):
        selection = inquiry.with_ticks([product.id for product in kept], None)
    else:
        selection = inquiry.selection(RESEARCH.run(inquiry, context, language=""))
    if selection.covered:
        listing = "\n".join(fact.text for fact in Material(topic, selection, evidence).facts)
        purpose = phrase(f"marketing.purposes.{selection.purpose}")
        context.note("marketing.notes.chose", listing, purpose=purpose, count=len(selection.chosen))
    return {"selection": selection}


def decline(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    context.note("marketing.notes.uncovered")
    return {
        "suggestions": suggested_topics.for_profile(
            review.evidence_for(context.company_id, state["brief"]).profile, context.language
        )
    }


def strategy(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    plan = STRATEGY.run(Planning(_material(state, context), context.language), context).value
    context.note("marketing.notes.planned", tone=phrase(f"marketing.tones.{plan.tone}"), message=plan.key_message)
    return {"strategy": plan}


def style(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    if learned := voice_of(context.company_id).style:
        context.note("marketing.notes.styled", count=learned.samples)
    else:
        context.note("marketing.notes.no_style")
    language = (context.model and state["brief"].language) or _material(state, context).language
    return {"manner": state.get("manner") or manner_of(learned, state["strategy"].tone, language)}


def write(state: State, runtime: Runtime[Context]) -> State:
    context = runtime.context
    assignment = _assignment(state, context)
    answer = WRITER.run(assignment, context, language="")
    if answer.problems and context.model and not assignment.request:
        context.emit(Fallback(reason=phrase("core.model.nonsense", model=context.model.model)))
        answer = StepResult(assignment.composer.draft(), "builtin")
    version = versions.written(assignment, answer)
    context.note("marketing.notes.wrote", version.email.text, subject=version.email.subject)
    return {"version": version}


def repair(state: State, runtime: Runtime[Context]) -> State:
    """Send a model's draft back with its faults. If the model now fails, that draft stands."""
    context = runtime.context
    assignment = _assignment(state, context)
    answer = WRITER.run(assignment, context, language="")
    if answer.engine == "builtin" or answer.problems:
        return {"repaired": True}
    version = versions.written(assignment, answer)
    context.note("marketing.notes.rewrote", version.email.text, subject=version.email.subject)
    return {"version": version, "repaired": True, "earlier": state["version"]}


def take_edit(state: State, runtime: Runtime[Context]) -> State:
    runtime.context.note("marketing.notes.edited")
    return {"version": versions.edited(state["earlier"], state["edited"])}


def fact_check(state: State, runtime: Runtime[Context]) -> State:
    context, version = runtime.context, state["version"]
    evidence = review.evidence_for(context.company_id, version.brief)
    earlier = state.get("earlier")
    settled = earlier.claims if earlier and not review.has_changed(earlier, evidence) else ()
    # A sentence whose figure failed was never judged.
    claims = review.checked(version, evidence, context, [claim for claim in settled if not claim.has_wrong_figure])
    context.note("marketing.notes.verified", count=len({c.text for c in claims if c.verdict == "verified"}))
    for claim in [claim for claim in claims if claim.verdict == "unsupported"][:8]:
        context.note("marketing.notes.unsupported", claim.text, reason=claim.reason)
    return {"version": version.model_copy(update={"claims": tuple(claims)})}


def cut(state: State, runtime: Runtime[Context]) -> State:
    context, version, removed = runtime.context, state["version"], list[Claim]()
    given = _assignment(state, context)
    spare = assemble(given.composer.draft(), given, given.material.language)
    # A cut can leave "It costs $45" under another product, so what is left is checked again.
    while wrong := [claim for claim in _wrong_figures(version) if claim not in removed]:
        removed += wrong
        version = version.model_copy(update={"email": review.without(version.email, {c.text for c in removed}, spare)})
        claims = review.checked(version, given.material.evidence, replace(context, connection=None), version.claims)
        version = version.model_copy(update={"claims": tuple(claims)})
    context.note("marketing.notes.cut", "\n".join(claim.text for claim in removed), count=len(removed))
    return {"version": version.model_copy(update={"cut": tuple(removed)})}


def keep(state: State, runtime: Runtime[Context]) -> State:
    context, version = runtime.context, state["version"]
    basis = review.basis_of(version, review.evidence_for(context.company_id, version.brief))
    context.check_stop()
    version = drafts.save(
        context.company_id, version.model_copy(update={"basis": basis, "change": state.get("change", "")})
    )
    context.note("marketing.notes.kept", number=version.number)
    return {"version": version}


def entry(state: State) -> Literal["research", "write", "take_edit"]:
    return "take_edit" if "edited" in state else "write" if "request" in state else "research"


def after_research(state: State) -> Literal["strategy", "decline"]:
    return "strategy" if state["selection"].covered else "decline"


def after_check(state: State) -> Literal["repair", "cut", "keep"]:
    """A model's draft gets one repair. A wrong figure is then cut, and any other fault stays flagged."""
    version = state["version"]
    if "edited" in state or version.writer == "builtin" or not _faults(version):
        return "keep"
    if "repaired" not in state:
        return "repair"
    return "cut" if _wrong_figures(version) else "keep"


def build() -> Graph:
    graph = StateGraph(State, context_schema=Context)
    for node in research, decline, strategy, style, write, take_edit, fact_check, repair, cut, keep:
        graph.add_node(node)
    graph.add_conditional_edges(START, entry)
    graph.add_conditional_edges("research", after_research)
    graph.add_edge("strategy", "style").add_edge("style", "write")
    for writer in "write", "take_edit", "repair":
        graph.add_edge(writer, "fact_check")
    graph.add_conditional_edges("fact_check", after_check)
    return graph.add_edge("decline", END).add_edge("cut", "keep").add_edge("keep", END).compile()


def _input_from(version: Version, change: str) -> State:
    """The input for a run that starts from a version."""
    return {
        "brief": replace(version.brief, plain=version.email.plain),
        "earlier": version,
        "change": change,
        "selection": version.selection,
        "strategy": version.strategy,
        "manner": version.manner,
    }


def _material(state: State, context: Context) -> Material:
    return Material(Topic(state["brief"]), state["selection"], review.evidence_for(context.company_id, state["brief"]))


def _assignment(state: State, context: Context) -> Assignment:
    """What the writer is given. The state has a version only when the fact check has sent one back."""
    sent_back, request = state.get("version"), state.get("request", "")
    material = _material(state, context)
    if request and review.has_changed(state["earlier"], material.evidence):
        raise Problem("marketing.problems.documents_changed")
    assignment = Assignment(
        material,
        state["strategy"],
        revised(state["manner"], request),
        voice_of(context.company_id),
        sent_back or state.get("earlier"),
        "" if sent_back else request,
        tuple(_faults(sent_back)) if sent_back else (),
        min(WRITER.room(context, state["brief"].topic), MOST_BRIEFING),
    )
    return assignment.shortened() if assignment.request == "shorter" else assignment


def _faults(version: Version) -> list[Claim]:
    """The unsupported sentences that are not the user's own."""
    return [claim for claim in version.claims if claim.verdict == "unsupported" and claim.text not in version.own]


def _wrong_figures(version: Version) -> list[Claim]:
    return [claim for claim in _faults(version) if claim.has_wrong_figure]


AGENT = Agent("marketing", build)
