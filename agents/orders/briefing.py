"""What a model is shown of the shop and the conversation.

A local server takes about as long to read four tokens as to write one, and keeps what it has read for as long as the
prompt starts the same. So the shop comes first, then the chat, which only grows, and last the little that changes.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from agents.core.text import fold
from agents.orders import store
from agents.orders.answers import delivery_terms
from agents.orders.commands import Command
from agents.orders.context import OrderContext
from agents.orders.menu import Dish, Menu, Names, Option, OptionGroup, name_in
from agents.orders.state import Draft, Message
from agents.orders.understanding.classifier import has_encoder
from agents.orders.understanding.message import understand
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import normalized, tokenize
from agents.orders.voice import Voice
from agents.profile import store as profiles
from agents.profile.briefing import LEFT_OUT, briefing, product_line, source_sentences

SHOWN_ORDERS = 5
# These three are counted in characters.
MOST_ROOM = 24_000
SMALL_ROOM = 10_000  # a server with no more is a local one, which also reads slowly
INSTRUCTIONS_ROOM = 2_000
_ROUTINE_QUESTIONS = ("summary", "address", "address_and_time")  # whose buttons a model needs no list of


@dataclass(frozen=True)
class Conversation:
    situation: Situation
    earlier: Sequence[Message]
    context: OrderContext

    @cached_property
    def builtin_commands(self) -> list[Command]:
        return understand(self.situation)

    @cached_property
    def background(self) -> str:
        """The same at every turn. A small server gets the profile only with a question, in `material`."""
        menu, voice = self.situation.menu, self._voice
        return _sections(
            {
                f"Menu in {menu.currency}": self._menu_text(menu.dishes.values(), self._room // 2),
                "Terms": f"{voice.say('hours', hours=voice.hours())} {delivery_terms(voice)}",
                "Business": "" if self._is_small else self._business_text(self._room // 5),
            }
        )

    @cached_property
    def material(self) -> str:
        situation, room = self.situation, self._room // 10
        question = situation.question
        buttons = question["buttons"] if question and question["about"] not in _ROUTINE_QUESTIONS else []
        return _sections(
            {
                "Today": f"{situation.now:%A %Y-%m-%d}",
                "Placed orders": self._placed_orders,
                "Earlier chat": self._chat_text(2 * room),
                "More of the menu": self._menu_text(self._unshown_dishes(), room),
                "More of the business": self._passages,
                "Draft": draft_text(situation.draft) if situation.draft else "",
                "Buttons": "; ".join(f"{number}. {each['label']}" for number, each in enumerate(buttons, 1)),
                f"At {situation.now:%H:%M}, the new message, which alone needs commands": _quoted(situation.text),
            }
        )

    @property
    def shop_facts(self) -> str:
        """What the shop has said, and so where a price in the model's reply may come from."""
        replies = [message["text"] for message in self.earlier if message["role"] == "bot"]
        return "\n".join([self.background, self._passages, self._placed_orders, *replies])

    @property
    def typed(self) -> list[str]:
        return [self.situation.text, *(message["text"] for message in self.earlier if message["role"] == "customer")]

    @cached_property
    def _room(self) -> int:
        menu = self.situation.menu
        names = " ".join(menu.name(sku, self.situation.language) for sku in list(menu.dishes)[:20])
        return min(self.context.room(" " * INSTRUCTIONS_ROOM, like=names), MOST_ROOM)

    @property
    def _is_small(self) -> bool:
        return self._room <= SMALL_ROOM

    @property
    def _voice(self) -> Voice:
        return Voice("en", self.situation.menu)

    @cached_property
    def _placed_orders(self) -> str:
        return self._voice.orders(store.orders_of(self.context.customer, SHOWN_ORDERS))

    def _chat_text(self, room: int) -> str:
        """A small server is spared the bot's older replies, and the part of its last one that repeats the draft."""
        messages = list(self.earlier)
        if self._is_small and messages:
            last = Message(role=messages[-1]["role"], text=self._without_draft(messages[-1]["text"]))
            messages = [*(message for message in messages[:-1] if message["role"] == "customer"), last]
        return "\n".join(f"{message['role']}: {_quoted(message['text'][-300:])}" for message in messages)[-room:]

    def _without_draft(self, reply: str) -> str:
        """A reply is any answers, then what was noted or the summary, and last the bot's question."""
        situation = self.situation
        if not (situation.draft and situation.question):
            return reply
        voice = Voice(situation.language, situation.menu)
        noted = voice.say("noted", facts="\n").partition("\n")[0]
        for repetition in noted, voice.summary(situation.draft).partition("\n")[0]:
            if repetition in reply:
                return reply.partition(repetition)[0] + situation.question["text"]
        return reply

    def _menu_text(self, dishes: Iterable[Dish], room: int) -> str:
        return menu_text(dishes, self.situation.language, room)

    def _unshown_dishes(self) -> list[Dish]:
        """Of a menu that was cut short, those that are in the draft or share words with the message."""
        if LEFT_OUT not in self.background:
            return []
        situation, dishes, shown = self.situation, self.situation.menu.dishes, set(self.background.splitlines())
        names = situation.names.find(tokenize(normalized(situation.text), situation.language))
        named = [sku for name in names for sku in name.dishes]
        skus = dict.fromkeys([*situation.ordered, *named, *situation.names.nearest(situation.text)])
        relevant = [dishes[sku] for sku in skus if sku in dishes]
        return [dish for dish in relevant if _dish_row(dish, situation.language) not in shown]

    @cached_property
    def _passages(self) -> str:
        """What the profile says on this message, and the background lacks."""
        if self._is_small:
            is_needed = any(each.do == "off_topic" or _asks_of_profile(each) for each in self.builtin_commands)
        else:
            is_needed = LEFT_OUT in self.background
        if not is_needed:
            return ""
        room = self._room // 10
        found = self._business_text(2 * room, about=self.situation.text if has_encoder() else "")
        return "\n".join(line for line in found.splitlines() if line not in self.background)

    def _business_text(self, room: int, about: str = "") -> str:
        return business_text(self.context.company_id, self.situation.menu, room, about)


def business_text(company_id: str, menu: Menu, room: int, about: str = "") -> str:
    """The profile without the products that are on the menu, so that each dish has one id."""
    profile = profiles.load(company_id)
    on_menu = {dish.product for dish in menu.dishes.values()}
    on_menu |= {size.product for dish in menu.dishes.values() for size in dish.sizes}
    quotes = profiles.derived(profile, source_sentences)  # what the menu's row may not say, such as ingredients
    twice = {product_line(profile, one): quotes.get(one.id, "") for one in profile.products if one.id in on_menu}
    lines = briefing(profile, about=about, limit=room + min(sum(map(len, twice)), room)).splitlines()
    return "\n".join(filter(None, (twice.get(line, line) for line in lines)))


def menu_text(dishes: Iterable[Dish], language: str, room: int) -> str:
    """As many of the dishes as fit, under their categories, with each shared group of options once."""
    rows: list[str] = []
    groups: set[str] = set()
    category = ""
    for dish in dishes:
        more = [f"{dish.category or 'Other'}:"] if dish.category != category else []
        more.append(_dish_row(dish, language))
        shared = [group for group in dish.groups if not group.is_size and group.name not in groups]
        more += [f"{group.name} options {_options(group, language)}" for group in shared]
        if (room := room - sum(map(len, more))) < 0 and rows:
            return "\n".join([*rows, LEFT_OUT])
        rows += more
        groups |= {group.name for group in shared}
        category = dish.category
    return "\n".join(rows)


def draft_text(draft: Draft) -> str:
    rows = [f"{draft['action']} #{number}" for number, _ in draft["orders"]]
    for line in draft["lines"]:
        details = [*(f"{amount} {sku}" for sku, amount in line["options"].items()), line["note"]]
        rows.append(", ".join(filter(None, [f"line {line['id']}: {line['quantity']} {line['sku']}", *details])))
    facts = {"pickup": draft["pickup"], "address": draft["address"], "time": draft["time"].get("at", "")[:16]}
    facts |= {"phone": draft["phone"], "note": draft["note"], "allergy": draft["allergies"]}
    return "\n".join([*rows, *(f"{name}: {value}" for name, value in facts.items() if value)])


def _asks_of_profile(command: Command) -> bool:
    """Whether it is a question that the menu and the terms do not answer."""
    if command.do == "clarify":
        return command.about == "unclear"
    return command.do == "ask" and command.topic in ("other", "allergy", "delivery", "help")


def _dish_row(dish: Dish, language: str) -> str:
    groups = [f"Size {_options(group, language)}" if group.is_size else group.name for group in dish.groups]
    head = f"{_id_and_name(dish.sku, dish.names, language)} {_figure(dish.price)}{' SOLD OUT' * dish.sold_out}"
    return "; ".join(filter(None, [head, f"options: {', '.join(groups)}" if groups else "", dish.description[:200]]))


def _options(group: OptionGroup, language: str) -> str:
    return f"({group.choose}): {', '.join(_option(option, language) for option in group.options)}"


def _option(option: Option, language: str) -> str:
    extra = f" +{_figure(option.price)}" if option.price else ""
    return f"{_id_and_name(option.sku, option.names, language)}{extra}{' SOLD OUT' * option.sold_out}"


def _id_and_name(sku: str, names: Names, language: str) -> str:
    """The name is left out where the id spells it."""
    name = name_in(names, language)
    return sku if sorted(sku.split("_")) == sorted(fold(name).split()) else f"{sku} ({name})"


def _figure(price: Decimal) -> str:
    return f"{price.normalize():f}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _sections(texts: dict[str, str]) -> str:
    return "\n".join(f"# {title}\n{text}" for title, text in texts.items() if text)
