"""Answers a customer's question from the menu, the shop's rules or the company's profile."""

from collections.abc import Sequence

from agents.orders.commands import Ask
from agents.orders.draft import total_of
from agents.orders.menu import Dish, name_in
from agents.orders.state import Draft
from agents.orders.understanding.classifier import has_encoder
from agents.orders.understanding.menu_names import names_of
from agents.orders.understanding.tokens import normalized, tokenize
from agents.orders.voice import Voice
from agents.profile import store
from agents.profile.answerer import answer

LISTED_DISHES = 30
LISTED_OPTIONS = 20


def answer_to(question: Ask, draft: Draft | None, voice: Voice, company_id: str) -> str:
    """Empty when nothing at hand settles it."""
    dishes = [voice.menu.dishes[sku] for sku in question.dishes if sku in voice.menu.dishes]
    match question.topic:
        case "menu" | "price" if dishes:
            return _about(dishes, voice)
        case "total" | "price" if draft and draft["lines"]:
            so_far = voice.say("separator").join(map(voice.counted, draft["lines"]))
            return voice.say("so_far", dishes=so_far, total=voice.money(total_of(draft), draft["currency"]))
        case "menu" | "price" | "total":
            return _menu(question.words, voice)
        case "off_menu":
            near = voice.all(map(voice.priced, names_of(voice.menu, voice.language).nearest(question.words)))
            return voice.say("only_near" if near else "unknown", dish=question.words, dishes=near)
        case "hours":
            return voice.say("hours", hours=voice.hours())
        case "delivery":
            return delivery_terms(voice)
        case "help":
            return voice.say("help")
    described = [f"{voice.name(dish.sku)}: {dish.description}" for dish in dishes if dish.description]
    found = [*_from_profile(question.words, voice, company_id), *described[:3]]
    if question.topic == "allergy":
        quoted = next((text for text in found if _settles(text, question.words, dishes, voice)), "")
        return quoted and voice.say("allergy_answer", answer=quoted)
    return next(iter(found), "")


def _from_profile(question: str, voice: Voice, company_id: str) -> list[str]:
    if not has_encoder():
        return []
    [reply] = answer(store.load(company_id), [question], [voice.language])
    return [reply.text] if reply.text else []


def _settles(text: str, question: str, dishes: Sequence[Dish], voice: Voice) -> bool:
    """Whether a source speaks of each ingredient and dish that is asked about. Its silence settles nothing."""
    names = names_of(voice.menu, voice.language)
    asked = [token for token in names.find(tokenize(normalized(question), voice.language)) if token.is_a("ingredient")]
    said = names.keys(text)
    has_dishes = all(any(names.keys(name) <= said for name in [*dish.names.values(), *dish.aliases]) for dish in dishes)
    return bool(asked) and has_dishes and all(names.keys(token.text) <= said for token in asked)


def _about(dishes: Sequence[Dish], voice: Voice) -> str:
    rows = [voice.say("we_have", dishes=voice.all(voice.priced(dish.sku) for dish in dishes[:LISTED_DISHES]))]
    for group in (group for group in dishes[0].groups if len(dishes) == 1 and not group.is_size):
        options = [voice.priced_option(option) for option in group.options if not option.sold_out]
        listed = voice.say("separator").join(options[:LISTED_OPTIONS] + ["…"] * (len(options) > LISTED_OPTIONS))
        rows.append(voice.say("row", dish=name_in(group.names, voice.language), amount=listed))
    return "\n".join(rows)


def _menu(question: str, voice: Voice) -> str:
    """All of it, or the category that the question names."""
    names, dishes = (
        names_of(voice.menu, voice.language),
        [dish for dish in voice.menu.dishes.values() if not dish.sold_out],
    )
    asked = {category for category in {dish.category for dish in dishes} if names.keys(category) & names.keys(question)}
    dishes = [dish for dish in dishes if dish.category in asked] or dishes
    rows = [f"• {voice.priced(dish.sku)}" for dish in dishes[:LISTED_DISHES]]
    more = [voice.say("menu_more", count=len(dishes) - len(rows))] if len(dishes) > len(rows) else []
    return "\n".join([voice.say("menu"), *rows, *more])


def delivery_terms(voice: Voice) -> str:
    rules = voice.menu.rules
    facts = {
        "delivers": rules.delivery,
        "fee": rules.delivery and rules.fee,
        "free": rules.delivery and not rules.fee,
        "minimum": rules.delivery and rules.minimum,
        "no_delivery": not rules.delivery,
        "pickup": rules.pickup,
    }
    values = {"fee": voice.money(rules.fee), "minimum": voice.money(rules.minimum)}
    values |= {"minutes": str(rules.delivery_minutes), "ready": str(rules.pickup_minutes)}
    return " ".join(voice.say(f"terms.{fact}", **values) for fact, holds in facts.items() if holds)
