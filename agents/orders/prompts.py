"""The one language step: a message becomes commands, and with a model also a few words of its own."""

from typing import NamedTuple

from pydantic import BaseModel, Field

from agents.core.events import Fallback
from agents.core.locales import phrase
from agents.core.steps import LanguageStep
from agents.orders.briefing import Conversation
from agents.orders.commands import Command, Respond
from agents.orders.guards import command_faults, price_faults, with_dish_ids

# Each command's fields stand in the schema's order, which some servers enforce.
PROMPT = """
You take orders in a shop's chat. Turn the customer's new message alone into commands. Code carries them out, asks \
for what is missing, and writes summaries and totals. Each command is "do" and only the fields it needs:
add: dish (menu id), quantity, options, no, extra, light (lists of option ids), note (any other wish)
options: line or dish, the wishes of add, quantity (to change only some), clear (ids)
quantity: quantity, line or dish
remove: line or dish
swap: into, line or dish, quantity
address, phone, note, allergy: value (the customer's words)
time: day (YYYY-MM-DD), hour, minute, part (such as morning), minutes_from_now, minutes_later, asap
change, cancel, list, repeat, same_address: orders (numbers of placed orders); edits follow change
clarify: about (which, off_menu, unclear), words, choices (commands); never guess
ask: topic (menu, total, allergy, other), dishes; for what you cannot answer
choose: button
pickup, delivery, new, confirm (a bare yes), decline, discard, wait, staff, off_topic, other_customer
Add "say" after "commands" only to answer a question or chat: briefly, in their language, from the data. Show its sums \
as "sums":["2*3+4=10"]. Never call a dish safe for an allergy. Answer in one line of JSON.
"2 buns and a tart": {"commands":[{"do":"add","dish":"bun","quantity":2},{"do":"add","dish":"tart"}]}
"one more bun": {"commands":[{"do":"add","dish":"bun"}]}
"make it 4 buns": {"commands":[{"do":"quantity","quantity":4,"dish":"bun"}]}
"what do tarts cost?": {"commands":[],"say":"A tart is $2."}
"5 Elm Row, 6pm": {"commands":[{"do":"address","value":"5 Elm Row"},{"do":"time","hour":18}]}
"""


class Turn(BaseModel):
    commands: list[Command] = Field(json_schema_extra={"maxItems": 20})  # small models recite the menu otherwise
    say: str = ""
    sums: list[str] = []


class Understood(NamedTuple):
    commands: list[Command]
    reply: str = ""
    may_consent: bool = True  # False for a model's commands: a model never agrees for the customer


def _check(conversation: Conversation, turn: Turn) -> list[str]:
    situation = conversation.situation
    commands = with_dish_ids(turn.commands, situation.menu)
    return [
        *command_faults(commands, situation, conversation.typed),
        *price_faults(turn.say, turn.sums, situation, conversation.shop_facts),
    ]


TURN = LanguageStep[Conversation, Turn](
    PROMPT,
    Turn,
    material=lambda conversation: conversation.material,
    builtin=lambda conversation: Turn(commands=conversation.builtin_commands),
    background=lambda conversation: conversation.background,
    check=_check,
    streams="say",
    outlines_schema=False,
)


def take_turn(conversation: Conversation) -> Understood:
    """One model call at most, and its repair; none for a plain yes to a summary."""
    context, situation = conversation.context, conversation.situation
    if situation.asked == "summary" and conversation.builtin_commands == [Respond(do="confirm")]:
        return Understood(conversation.builtin_commands)
    answer = TURN.run(conversation, context, language="")
    if answer.problems:
        context.emit(Fallback(reason=phrase("orders.notes.invented")))
    if answer.problems or answer.engine == "builtin":
        return Understood(conversation.builtin_commands)
    return Understood(with_dish_ids(answer.value.commands, situation.menu), answer.value.say.strip(), may_consent=False)
