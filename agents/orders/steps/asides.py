"""The steps that reply without changing any order."""

from langgraph.types import Command as Goto

from agents.orders import store
from agents.orders.answers import answer_to
from agents.orders.commands import Ask, CallStaff, Chat, Command, Refer
from agents.orders.schema import Reason
from agents.orders.state import State
from agents.orders.steps.updates import NextStep, OrderRuntime, order_reminder, saying, step_for, voice_of


def list_orders(state: State, runtime: OrderRuntime) -> State:
    voice, customer = voice_of(state, runtime), runtime.context.customer
    numbers = [number for command in state["commands"] if isinstance(command, Refer) for number in command.orders]
    numbered = [order for number in numbers[: store.RECENT] for order in store.orders_of(customer, number=number)]
    orders = numbered if numbers else store.orders_of(customer, store.RECENT)
    runtime.context.note("orders.notes.listed", count=len(orders), name=customer.name)
    if not orders:
        return saying(voice.say("no_such_order", number=numbers[0]) if numbers else voice.say("no_orders"))
    return saying(voice.say("your_orders", name=customer.name), voice.orders(orders))


def block(state: State, runtime: OrderRuntime) -> State:
    runtime.context.note("orders.notes.draft_kept" if state.get("draft") else "orders.notes.blocked")
    is_private = any(command.do == "other_customer" for command in state["commands"])
    refusal = voice_of(state, runtime).say("other_customer" if is_private else "off_topic")
    return saying(refusal, *order_reminder(state, runtime))


def answer(state: State, runtime: OrderRuntime) -> NextStep:
    context, voice, commands = runtime.context, voice_of(state, runtime), state["commands"]
    if not voice.menu.dishes:
        placed: list[Command] = [command for command in commands if command.do in ("list", "cancel")]
        update = State(commands=placed) | saying(voice.say("no_menu") * (not placed))
        return Goto(goto=step_for(placed), update=update)
    replies, focus = [], state.get("focus", [])
    for command in commands:
        if isinstance(command, Chat) and state["messages"][-1]["role"] != "bot":  # unless a model has replied
            key = "thanks" if command.do == "thanks" else "hello" if state.get("draft") else "welcome"
            replies.append(voice.say(key, name=context.customer.name))
            if commands == [Chat(do="greeting")]:  # or a remark that was not understood
                replies += order_reminder(state, runtime)
        elif isinstance(command, CallStaff):
            store.call_staff(context.customer, "person", state["turn"]["text"])
            context.note("orders.notes.staff")
            replies.append(voice.say("staff.person"))
        elif isinstance(command, Ask):
            focus = [sku for sku in command.dishes if sku in voice.menu.dishes] or focus
            replies.append(
                _answer(
                    command.model_copy(update={"dishes": focus}) if command.topic != "menu" else command, state, runtime
                )
            )
    update = State(focus=focus) | saying(*dict.fromkeys(replies))
    return Goto(goto=step_for(commands, answered=True), update=update)


def _answer(question: Ask, state: State, runtime: OrderRuntime) -> str:
    """What the sources do not settle goes to staff."""
    context, voice = runtime.context, voice_of(state, runtime)
    question.words = question.words or state["turn"]["text"]
    if reply := answer_to(question, state.get("draft"), voice, context.company_id):
        context.note("orders.notes.answered", count=len(voice.menu.dishes))
        return reply
    reason: Reason = "allergy" if question.topic == "allergy" else "question"
    store.call_staff(context.customer, reason, state["turn"]["text"])
    context.note("orders.notes.staff")
    return voice.say(f"staff.{reason}")
