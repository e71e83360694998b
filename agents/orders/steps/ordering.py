"""The steps that edit the draft, check it, and ask for what it lacks."""

from langgraph.graph import END
from langgraph.types import Command as Goto

from agents.core.settings import now
from agents.orders import questions
from agents.orders.checks import check
from agents.orders.commands import Clarify, Edit, Respond, loaded
from agents.orders.draft import new_draft
from agents.orders.editing import DraftEditor
from agents.orders.state import State
from agents.orders.steps.updates import NextStep, OrderRuntime, draft_closed, order_reminder, saying, voice_of

MAX_PENDING = 10


def extract(state: State, runtime: OrderRuntime) -> State:
    voice, draft, commands = voice_of(state, runtime), state.get("draft"), state["commands"]
    edits = [command for command in commands if isinstance(command, Edit | Clarify)]
    if response := next((command for command in commands if isinstance(command, Respond)), None):
        if not edits:
            return _respond(response, state, runtime)
        if draft and response.do == "discard":  # "scrap all that, a burger"
            draft = draft | {"lines": []}
    if not edits:
        runtime.context.note("orders.notes.unchanged")
        return State()

    editor, pending = DraftEditor(draft or new_draft(voice.menu), voice, now()), []
    for asked in state.get("pending", []) if draft else []:
        is_current = asked == state.get("question")
        if not any(questions.is_settled(asked, edit, is_current=is_current, draft=editor.draft) for edit in edits):
            pending.append(asked)
        elif asked["about"] == "nearest":  # something else was ordered in its place
            edits = [*loaded(asked["buttons"][-1]["commands"]), *edits]  # type: ignore[list-item]
    for edit in edits:
        editor.apply(edit)
    edited = editor.draft
    if len(edited["orders"]) == 1:  # dropping the last dish cancels, and "no, just move it to 8" does the reverse
        is_edited = any(isinstance(edit, Edit) for edit in edits)
        edited["action"] = ("change" if edited["lines"] else "cancel") if is_edited else edited["action"]
    changes = voice.changes(draft, edited)
    runtime.context.note("orders.notes.extracted" if changes else "orders.notes.unchanged", facts=changes)
    pending = [*pending, *(each for each in editor.questions if each not in pending)][-MAX_PENDING:]
    update = State(draft=edited, pending=pending, focus=list(dict.fromkeys(editor.added)))
    return update | saying(*order_reminder(state, runtime), *editor.notices)


def _respond(response: Respond, state: State, runtime: OrderRuntime) -> State:
    voice, draft = voice_of(state, runtime), state.get("draft")
    gives_up = response.do == "discard" or (
        draft and draft["action"] == "cancel" and response.do in ("decline", "keep")
    )
    gives_up = gives_up or (response.do == "keep" and (not draft or draft["action"] == "change"))
    runtime.context.note("orders.notes.dropped" if gives_up and draft else "orders.notes.unchanged")
    if draft is None:
        key = "no_hurry" if response.do == "wait" else "left_as_is" if response.do == "keep" else "nothing_waiting"
        return State(pending=state.get("pending", []) if response.do == "wait" else []) | saying(voice.say(key))
    if gives_up:
        return draft_closed(state) | saying(voice.say("discarded" if draft["action"] == "place" else "left_as_is"))
    is_summary = (question := state.get("question")) is not None and question["about"] == "summary"
    if response.do == "decline" and is_summary:
        return State(pending=[questions.warning(voice.say("what_change"), voice)])
    is_unsure = response.do in ("confirm", "hesitate") and is_summary
    return saying(voice.say("no_hurry") * (response.do == "wait"), voice.say("not_yet") * is_unsure)


def validate(state: State, runtime: OrderRuntime) -> NextStep:
    voice, draft, pending = voice_of(state, runtime), state.get("draft"), state.get("pending", [])
    needed = None
    if draft:
        draft, warnings, needed = check(draft, voice, now())
        pending = [*warnings, *pending]
        if draft["action"] == "change" and draft == state.get("opened") and not (pending or needed):
            pending = [questions.question("warning", voice.say("what_change"))]
    question = next(iter(pending), needed)
    runtime.context.note(f"orders.notes.{'not_ready' if question else 'ready' if draft else 'no_draft'}")
    update = State(draft=draft, pending=pending, question=question)
    if question or draft:
        return Goto(goto="ask" if question else "summary", update=update)
    is_silent = state["messages"][-1]["role"] != "bot"
    return Goto(goto=END, update=update | saying(voice.say("anything_else") * is_silent))


def ask(state: State, runtime: OrderRuntime) -> State:
    voice, draft, question = voice_of(state, runtime), state.get("draft"), state["question"]
    assert question
    runtime.context.note("orders.notes.asked", question=question["text"])
    changes = voice.changes(state.get("opened") or state.get("before"), draft) if draft else ""
    return saying(changes and voice.say("noted", facts=changes), question["text"])
