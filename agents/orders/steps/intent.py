"""The step that turns a message or a tap into commands, once, and decides whether they are consent."""

import json
from collections.abc import Sequence

from langgraph.types import Command as Goto

from agents.core.settings import now
from agents.orders import store
from agents.orders.briefing import Conversation
from agents.orders.commands import Ask, CallStaff, Choose, Command, Edit, Respond, dumped, loaded
from agents.orders.context import OrderContext
from agents.orders.draft import draft_of
from agents.orders.prompts import take_turn
from agents.orders.state import State
from agents.orders.steps.updates import NextStep, OrderRuntime, draft_closed, saying, step_for, upcoming_order, voice_of
from agents.orders.understanding.message import language_in
from agents.orders.understanding.situation import Situation
from agents.orders.upgrade import upgraded_fields
from agents.orders.view import screen_key

CONSENT = [Respond(do="confirm")]
_INTENTS = {
    **{name: name for name in ("off_topic", "other_customer", "discard", "wait", "greeting", "thanks")},
    "cancel": "cancel_order",
    "change": "change_order",
    "list": "list_orders",
    "confirm": "yes",
    "decline": "no",
    "keep": "no",
    "hesitate": "wait",
}


def intent(state: State, runtime: OrderRuntime) -> NextStep:
    context, turn = runtime.context, state["turn"]
    update = upgraded_fields(state, voice_of(state, runtime))
    is_current = turn["seen"] in (None, screen_key(state | update))
    language = state.get("language", context.language)
    update["language"] = language if turn["commands"] else language_in(turn["text"], context.menu, language)
    state = state | update

    if turn["commands"]:
        commands, reply, may_consent = loaded(turn["commands"]), "", True
    else:
        conversation = Conversation(_situation(state, context), state["messages"][:-1], context)
        commands, reply, may_consent = take_turn(conversation)
    commands, pressed = _with_button_pressed(commands, state, is_current=is_current)
    state, update = state | pressed, update | pressed
    said = [reply]

    if state.get("summary") and commands == CONSENT and may_consent and is_current:
        context.note("orders.notes.agreed")
        return Goto(goto="write", update=update | State(intent="yes"))
    if (
        (draft := state.get("draft"))
        and state.get("summary")
        and (order := store.written(context.customer, draft["key"]))
    ):
        said.append(voice_of(state, runtime).receipt(draft, order))  # the process died between the write and the reply
        update |= draft_closed(state) | State(last_order=order.number)
        return Goto(goto="intent", update=update | saying(*said))
    name = _intent_of(commands)
    context.note(f"orders.intents.{name}", json.dumps(dumped(*commands), ensure_ascii=False, indent=1))
    update |= State(intent=name, commands=commands, summary="", before=state.get("draft"))
    return Goto(goto=step_for(commands) if context.menu.dishes else "answer", update=update | saying(*said))


def _situation(state: State, context: OrderContext) -> Situation:
    draft, language = state.get("draft"), state["language"]
    order = None if draft else upcoming_order(state, context)
    placed = draft_of(order, language) if order else None
    text, focus = state["turn"]["text"], state.get("focus", [])
    return Situation(text, language, context.menu, now(), draft, placed, state.get("question"), focus)


def _with_button_pressed(commands: list[Command], state: State, *, is_current: bool) -> tuple[list[Command], State]:
    """Where a choice, a yes or a no presses a button, replaces it with that button's commands."""
    question = state.get("question")
    for place, command in enumerate(commands):
        if not question or not is_current:
            break
        typed = {"confirm": question["yes"], "decline": question["no"]}
        number = command.button if isinstance(command, Choose) else typed.get(command.do, 0)
        if 0 < number <= len(question["buttons"]):
            pending = [each for each in state.get("pending", []) if each != question]
            own = loaded(question["buttons"][number - 1]["commands"])
            return [*commands[:place], *own, *commands[place + 1 :]], State(
                pending=pending, question=None if question in state.get("pending", []) else question
            )
    return commands, State()


def _intent_of(commands: Sequence[Command]) -> str:
    named = [_INTENTS[command.do] for command in commands if command.do in _INTENTS]
    about_orders = [name for name in named if "order" in name]
    if about_orders or any(isinstance(command, Edit) for command in commands):
        return next(iter(about_orders), "order")
    return (
        "question" if any(isinstance(command, Ask | CallStaff) for command in commands) else next(iter(named), "order")
    )
