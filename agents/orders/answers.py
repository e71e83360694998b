"""Answers that change no order: the menu, prices, hours, greetings."""

from agents.orders.schedule import LEAD
from agents.orders.state import Change, Draft, Item
from agents.orders.voice import Voice, total_of

LISTED_DISHES = 30


def answer(change: Change, draft: Draft | None, voice: Voice, customer: str) -> list[str]:
    if change.intent == "greeting":
        return [voice.say("hello" if draft else "welcome", name=customer)]
    if change.intent == "thanks":
        return [voice.say("thanks")]
    replies = [_about(item, voice) for item in change.about if item.said]
    topics = set(change.topics) - ({"price", "menu"} if replies else set())
    if "price" in topics and topics & {"delivery", "staff"}:
        topics.remove("price")
    if "price" in topics and "menu" not in topics and (change.items or (draft and draft["lines"])):
        topics.remove("price")
        replies += [voice.say("so_far", total=voice.money(total_of(draft)))] if draft and not change.items else []
    if topics & {"menu", "price"} or not (topics or replies or change.has_facts):
        replies.append(_menu(voice))
    minutes = LEAD.seconds // 60
    others = [topic for topic in ("hours", "delivery", "help", "staff") if topic in topics]
    return replies + [voice.say(topic, **voice.hours(), minutes=minutes) for topic in others]


def _about(item: Item, voice: Voice) -> str:
    dishes = voice.all(map(voice.priced, item.skus[:LISTED_DISHES]))
    if not item.guessed:
        return voice.say("we_have", dishes=dishes)
    return voice.say("only_near", dish=item.said, dishes=dishes) if item.skus else voice.say("unknown", dish=item.said)


def _menu(voice: Voice) -> str:
    dishes = list(voice.menu.dishes.values())
    rows = [
        voice.say("row", dish=voice.menu.name(dish.sku, voice.language), amount=voice.money(dish.price))
        for dish in dishes[:LISTED_DISHES]
    ]
    more = [voice.say("menu_more", count=len(dishes) - len(rows))] * (len(dishes) > len(rows))
    return "\n".join([voice.say("menu"), *rows, *more])
