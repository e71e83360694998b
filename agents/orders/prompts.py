"""The one language step: a message becomes a typed change."""

from agents.core.context import Context
from agents.core.events import Fallback
from agents.core.locales import phrase
from agents.core.steps import LanguageStep
from agents.orders.grammar.message import read
from agents.orders.grammar.names import stem, words_of
from agents.orders.grounding import held_to_menu, is_grounded
from agents.orders.heard import Heard
from agents.orders.state import Change

SHOWN_DISHES = 80

PROMPT = """
You take orders for a restaurant. Turn the customer's message into a change to their draft order. You never reply to
the customer, and code checks all that you return.

Rules:
- intent: `order` gives or corrects facts of the draft, or starts one. `change_order` and `cancel_order` are for an
  order already placed, and `discard` gives up the draft. `question` is about the menu, prices, hours or delivery.
  `other_customer` is any request about someone else's orders. Whatever is not about ordering here is `off_topic`.
- Report only what this message says. Leave everything else empty, and never repeat the draft.
- items: `set` orders a dish or corrects its quantity, `add` is more of it, `remove` takes it or some of it off, `swap`
  puts it in place of `replaces`, and `only` drops all other dishes. `add_or_swap` is for when it could be either.
  Copy the customer's words into `said`.
- If those words fit several dishes, list every sku. If the menu has no such dish, set `guessed`. Never choose.
- Copy the address and the phone number letter for letter.
- when: give only the parts that are said. Take dates from `now`. Never make up an hour.

Example. With now "Wednesday 2027-03-10 09:00", and a menu with soup_fish, soup_bean and tart:
"long day! two soups, no salt, and a tart to 5 Elm Row tomorrow at 7"
{"intent": "order", "items": [{"action": "set", "said": "soups", "skus": ["soup_fish", "soup_bean"], "quantity": 2,
"note": "no salt"}, {"action": "set", "said": "tart", "skus": ["tart"], "quantity": 1}], "address": "5 Elm Row",
"when": {"day": "2027-03-11", "hour": 7, "minute": 0, "exact": false}}
"""


def _material(heard: Heard) -> dict[str, object]:
    menu, draft = heard.menu, heard.draft
    in_draft = [sku for line in (draft["lines"] if draft else []) for sku in line["skus"] if sku in menu.dishes]
    words = set(map(stem, words_of(heard.text)))

    def relevance(sku: str) -> int:
        dish = menu.dishes[sku]
        return -len(words & {stem(word) for name in [*dish.names.values(), *dish.aliases] for word in words_of(name)})

    # Of a long menu, the dishes that share most words with the message.
    skus = sorted(menu.dishes, key=relevance)[:SHOWN_DISHES] if len(menu.dishes) > SHOWN_DISHES else menu.dishes
    return {
        "now": f"{heard.now:%A %Y-%m-%d %H:%M}",
        "menu": {sku: list(dict.fromkeys(menu.dishes[sku].names.values())) for sku in [*in_draft, *skus]},
        "draft": draft
        and {
            "for": draft["action"],
            "items": [{name: line[name] for name in ("said", "skus", "quantity")} for line in draft["lines"]],
            "address": draft["address"],
            "time": draft["time"].get("at", ""),
        },
        "you_last_said": heard.asked[-300:],
        "message": heard.text,
    }


UNDERSTAND = LanguageStep(PROMPT, Change, _material, read)


def understand(heard: Heard, context: Context) -> Change:
    """At most one model call, and none for a plain yes."""
    if context.connection is None:
        return UNDERSTAND.run(heard, context).value
    if (own := read(heard)).intent == "yes":
        return own
    change, engine = UNDERSTAND.run(heard, context, language="")
    if engine == "builtin":
        return change
    if not is_grounded(change, heard):
        context.emit(Fallback(reason=phrase("orders.notes.invented")))
        return own
    return held_to_menu(change, own, heard)
