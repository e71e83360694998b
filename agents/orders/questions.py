"""The bot's questions. Each has buttons, which hold the commands that answer it."""

from collections.abc import Iterable, Sequence

from agents.orders.commands import (
    Add,
    Clarify,
    Command,
    Edit,
    Remove,
    Respond,
    SetOptions,
    SetQuantity,
    SetSlot,
    SetTime,
    Swap,
    dumped,
    loaded,
)
from agents.orders.state import MAX_TEXT, Button, Draft, Line, Question
from agents.orders.voice import Voice

MAX_BUTTONS = 12


def button(label: str, *commands: Command) -> Button:
    return Button(label=label, commands=dumped(*commands))


def question(
    about: str, text: str, buttons: Iterable[Button] = (), *, yes: int = 0, no: Button | None = None
) -> Question:
    """`yes` is the number of the button that a typed yes presses, and `no` the button for a typed no."""
    listed = [*list(buttons)[:MAX_BUTTONS], *([no] if no else [])]
    return Question(about=about, text=text, buttons=listed, yes=yes, no=len(listed) if no else 0)


def warning(text: str, voice: Voice) -> Question:
    """Something that the customer must have seen before any summary."""
    return question("warning", text, [button(voice.say("button.go_on"))], yes=1)


def which_line(edit: Remove | SetQuantity | SetOptions | Swap, lines: Sequence[Line], voice: Voice) -> Question:
    edits = [edit.model_copy(update={"line": line["id"]}) for line in lines]
    buttons = [button(voice.described(line), each) for line, each in zip(lines, edits, strict=True)]
    text = voice.say("which_line", dishes=voice.either(map(voice.described, lines)))
    buttons += [button(voice.say("button.all"), *edits)] * isinstance(edit, SetOptions)
    return question("which_line", text, buttons, no=button(voice.say("button.none")))


def summary(text: str, draft: Draft, voice: Voice) -> Question:
    yes, discard = (voice.say(f"button.{name}.{draft['action']}") for name in ("yes", "discard"))
    return question("summary", text, [button(yes, Respond(do="confirm")), button(discard, Respond(do="discard"))])


def clarifying(clarify: Clarify, draft: Draft, voice: Voice) -> Question:
    about, words, choices = clarify.about, clarify.words[:MAX_TEXT], clarify.choices
    buttons = [button(_label(choice, about, draft, voice), choice) for choice in choices]
    options = voice.either(each["label"] for each in buttons[:MAX_BUTTONS])
    leave_out = button(voice.say("button.leave_out"))
    if about == "off_menu" and not choices:
        some = voice.all(map(voice.name, list(voice.menu.dishes)[:4]))
        asked = question(about, voice.say("nothing_near", dish=words, some=some), no=leave_out, yes=1)
    elif about == "nearest" and choices and isinstance(choices[0], Remove):  # it is in the draft already
        text = voice.say("off_menu", dish=words, options=voice.priced(choices[0].dish))
        asked = question(
            about, text, [button(voice.say("button.keep"))], yes=1, no=button(leave_out["label"], *choices)
        )
    elif about == "meant":
        text = voice.say("meant", words=words, options=options)
        asked = question(about, text, buttons, yes=int(len(buttons) == 1), no=button(voice.say("button.no")))
    elif about in ("unclear", "nearest") or not choices:
        go_on, note = (
            button(voice.say("button.go_on")),
            button(voice.say("button.note"), SetSlot(do="note", value=words)),
        )
        asked = question("unclear", voice.say("unclear", words=words), [go_on, *buttons, note], yes=1)
    else:
        dishes = voice.either(map(voice.dish, draft["lines"]))
        text = voice.say(about, dish=words, options=options, dishes=dishes)
        asked = question(about, text, buttons, yes=int(len(buttons) == 1), no=leave_out)
    return asked | {"quantity": clarify.quantity} if clarify.quantity else asked


def is_settled(asked: Question, edit: Command, *, is_current: bool, draft: Draft) -> bool:
    """Whether an edit answers a question, though it pressed no button. `draft` is as it was before."""
    offered = [command for each in asked["buttons"] for command in loaded(each["commands"])]
    is_of_figure = asked["about"] == "meant" and any(isinstance(each, SetQuantity) for each in offered)
    if asked["about"] in ("unclear", "warning", "which_line") or is_of_figure:
        # Any edit answers these, except giving the address or the time that was still missing.
        fills_gap = isinstance(edit, SetTime) and "at" not in draft["time"]
        fills_gap |= isinstance(edit, SetSlot) and edit.do == "address" and not draft["address"]
        return is_current and isinstance(edit, Edit) and not fills_gap
    if asked["about"] in ("off_menu", "nearest"):
        return is_current and isinstance(edit, Add | Swap | Remove | Clarify)
    if isinstance(edit, SetTime):
        return any(isinstance(each, SetTime) and (edit.has_clock if each.has_clock else edit.day) for each in offered)
    if isinstance(edit, SetOptions):
        return any(isinstance(each, SetOptions) and each.amounts.keys() & edit.amounts.keys() for each in offered)
    named = [*edit.choices] if isinstance(edit, Clarify) else [edit]
    return bool(set(map(_dish_of, named)) & set(map(_dish_of, offered)) - {""})


def _dish_of(command: Command) -> str:
    return command.into if isinstance(command, Swap) else command.dish if isinstance(command, Add | Remove) else ""


def _label(choice: Edit, about: str, draft: Draft, voice: Voice) -> str:
    match choice:
        case Add() if about == "how_many":
            return str(choice.quantity)
        case Add() if about == "add_or_swap":
            return voice.say("button.as_well")
        case Swap() if about == "add_or_swap":
            old = (
                voice.dish(line) for line in draft["lines"] if choice.line == line["id"] or choice.dish == line["sku"]
            )
            return voice.say("button.instead", dish=next(old, ""))
        case Add() | Swap():
            return voice.priced(_dish_of(choice))
        case SetOptions():
            return voice.all(voice.wish(sku, amount) for sku, amount in choice.amounts.items()) or choice.note
        case Remove() | SetQuantity():
            return voice.name(choice.dish) if choice.dish else voice.say("button.quantity", count=choice.quantity)
        case SetTime():
            return voice.wished_time(choice)
        case SetSlot():
            return choice.value
    return voice.say(f"button.{choice.do}")
