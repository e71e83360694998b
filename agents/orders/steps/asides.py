"""The steps that reply without changing any order."""

from langgraph.graph import END
from langgraph.types import Command

from agents.orders import store
from agents.orders.schedule import LEAD
from agents.orders.state import Change, Draft, Item, State
from agents.orders.steps.updates import Next, Step, aside, saying, still_standing, voice_of
from agents.orders.voice import Voice, total_of

LISTED_ORDERS = 5
LISTED_DISHES = 30


def list_orders(state: State, runtime: Step) -> Next:
    voice, customer, number = voice_of(state, runtime), runtime.context.customer, state["change"].order_number
    orders = store.orders_of(customer, LISTED_ORDERS, number=number)
    runtime.context.note("orders.notes.listed", count=len(orders), name=customer.name)
    if not orders:
        return aside(state, saying(voice.no_orders(number)))
    return aside(state, saying(voice.say("your_orders", name=customer.name), voice.orders(orders)))


def block(state: State, runtime: Step) -> Next:
    runtime.context.note("orders.notes.draft_kept" if state.get("draft") else "orders.notes.blocked")
    voice, intent = voice_of(state, runtime), state["change"].intent
    return aside(state, saying(voice.say(intent), *still_standing(state, runtime)))


def answer(state: State, runtime: Step) -> Next:
    voice, change, draft = voice_of(state, runtime), state["change"], state.get("draft")
    runtime.context.note("orders.notes.answered", count=len(voice.menu.dishes))
    if not voice.menu.dishes:
        return Command(goto=END, update=saying(voice.say("no_menu")))
    if change.intent in ("greeting", "thanks"):
        key = "thanks" if change.intent == "thanks" else "hello" if draft else "welcome"
        reply = saying(voice.say(key, name=runtime.context.customer.name))
    else:
        reply = saying(*_answers(change, draft, voice))
    if change.has_facts:  # "two burgers, and how much is a coke?"
        return Command(goto="extract", update=reply | State(change=change.model_copy(update={"intent": "order"})))
    focus = [sku for item in change.about if _is_on_menu(item, voice) for sku in item.skus]
    return aside(state, reply | State(focus=list(dict.fromkeys(focus))))


def _answers(change: Change, draft: Draft | None, voice: Voice) -> list[str]:
    answers = [_about(item, voice) for item in change.about if item.said]
    minutes = LEAD.seconds // 60
    topics = (topic for topic in change.topics if topic not in ("menu", "price"))
    answers += [voice.say(topic, **voice.hours(), minutes=minutes) for topic in topics]
    if "menu" in change.topics and not change.about:
        return [_menu(voice), *answers]
    if answers or change.has_facts:
        return answers
    if "price" in change.topics and draft and draft["lines"]:
        return [voice.say("so_far", total=voice.money(total_of(draft), draft["currency"]))]
    return [_menu(voice)]


def _is_on_menu(item: Item, voice: Voice) -> bool:
    return not item.guessed or bool(voice.menu.index.containing(item.said))


def _about(item: Item, voice: Voice) -> str:
    dishes = voice.all(map(voice.priced, item.skus[:LISTED_DISHES]))
    if _is_on_menu(item, voice):
        return voice.say("we_have", dishes=dishes)
    return voice.say("only_near", dish=item.said, dishes=dishes) if item.skus else voice.say("unknown", dish=item.said)


def _menu(voice: Voice) -> str:
    dishes = list(voice.menu.dishes.values())
    rows = [
        voice.say("row", dish=voice.menu.name(dish.sku, voice.language), amount=voice.money(dish.price))
        for dish in dishes[:LISTED_DISHES]
    ]
    if len(dishes) > len(rows):
        rows.append(voice.say("menu_more", count=len(dishes) - len(rows)))
    return "\n".join([voice.say("menu"), *rows])
