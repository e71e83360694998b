"""The first step: what the message asks for, and which step sees to it."""

from langgraph.types import Command

from agents.orders import store
from agents.orders.prompts import understand
from agents.orders.state import Change, Draft, State, is_choosing_order
from agents.orders.steps.updates import Next, Step, closing, heard_in, saying
from agents.orders.voice import Voice


def intent(state: State, runtime: Step) -> Next:
    context, turn, draft = runtime.context, state["turn"], state.get("draft")
    update = State(summary="", doubts=[])
    if draft and (order := store.written(context.customer, draft["key"])):
        # It was written, but a crash or another tab kept the receipt out of this conversation.
        update |= closing(state, order) | saying(Voice(state["language"], context.menu).receipt(draft, order))
        draft = update["draft"]

    heard = heard_in(state | State(draft=draft), turn, context)
    change = Change(intent=turn["button"]) if turn["button"] else understand(heard, context)
    if change.intent == "discard" and not (draft or turn["button"]) and state.get("last_order"):
        change = Change(intent="cancel_order", which="last")  # "forget it", when it has just been placed
    context.note(f"orders.intents.{change.intent}", change.model_dump_json(indent=1, exclude_defaults=True))
    update |= State(language=heard.language, intent=change.intent, change=change)
    can_serve = context.menu.dishes or change.intent in ("list_orders", "cancel_order", "other_customer")
    return Command(goto=_route(change, draft) if can_serve else "answer", update=update)


def _route(change: Change, draft: Draft | None) -> str:
    if change.intent in ("off_topic", "other_customer"):
        return "block"
    if change.intent == "list_orders":
        return "list_orders"
    if change.intent in ("change_order", "cancel_order"):
        return "extract" if _means_the_draft(change, draft) else "find_order"
    if change.intent in ("question", "greeting", "thanks") or change.topics or change.about:
        return "answer"
    if is_choosing_order(draft) and change.intent in ("order", "yes") and change.which != "new":
        return "find_order"
    return "extract"


def _means_the_draft(change: Change, draft: Draft | None) -> bool:
    """With a new order under way, "cancel it" means that one, unless the message points to another."""
    if draft is None or draft["action"] != "place" or change.order_number or change.which == "last":
        return False
    drafted = {sku for line in draft["lines"] for sku in line["skus"]}
    return change.intent == "change_order" or all(drafted & set(item.skus) for item in change.items)
