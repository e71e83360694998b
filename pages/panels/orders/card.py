"""The order card and the menu, each as one piece of HTML, which costs a turn next to nothing to redraw."""

from decimal import Decimal
from html import escape

from agents.orders import store
from agents.orders.draft import draft_of, new_draft
from agents.orders.schema import Customer
from agents.orders.state import Draft, Line, State, is_choosing_order
from agents.orders.voice import Voice, total_of
from pages.components.session import t

SHOWN_DISHES = 60


def order(state: State, customer: Customer, voice: Voice) -> str:
    """The draft, or else the order that the conversation last wrote."""
    draft, number = state.get("draft"), state.get("last_order")
    if draft and not is_choosing_order(draft):
        numbers = ", #".join(str(number) for number, _ in draft["orders"])
        return _card(t(f"orders.card.{draft['action']}", number=numbers), "draft", t("orders.card.draft"), draft, voice)
    for placed in store.orders_of(customer, number=number) if number else ():
        title, status = t("orders.card.placed", number=number), t(f"orders.status.{placed.status}")
        return _card(title, placed.status, status, draft_of(placed, voice.language), voice)
    return _card(t("orders.card.place"), "", "", new_draft(voice.menu.currency), voice)


def _card(title: str, look: str, badge: str, draft: Draft, voice: Voice) -> str:
    def line_row(line: Line) -> str:
        amount = Decimal(line["price"] or 0) * line["quantity"]
        known = line["price"] and line["quantity"]
        dish = voice.counted(line["quantity"] or "?", voice.dish(line), line["note"])
        return _row(dish, voice.money(amount, draft["currency"]) if known else "?", "" if known else "open")

    rows = [line_row(line) for line in draft["lines"]] or [f'<p class="hint">{escape(t("orders.card.dishes"))}</p>']
    rows.append(_row(t("orders.card.total"), voice.money(total_of(draft), draft["currency"]), "total"))
    needed = {"address": draft["address"], "time": voice.delivery(draft) if "at" in draft["time"] else ""}
    for name, value in (needed | {"phone": draft["phone"], "note": draft["note"]}).items():
        if value or name in needed:
            rows.append(
                _row(t(f"orders.card.{name}"), value or t("orders.card.missing"), "fact" if value else "fact open")
            )
    mark = f'<span class="status {look}">{escape(badge)}</span>' if badge else ""
    return f'<section class="order-card"><header><b>{escape(title)}</b>{mark}</header>{"".join(rows)}</section>'


def menu(voice: Voice) -> str:
    dishes = list(voice.menu.dishes.values())
    rows = [_row(voice.menu.name(dish.sku, voice.language), voice.money(dish.price)) for dish in dishes[:SHOWN_DISHES]]
    if len(dishes) > SHOWN_DISHES:
        rows.append(f'<p class="hint">{escape(t("orders.chat.menu_more", count=len(dishes) - SHOWN_DISHES))}</p>')
    hours = "{opens} – {closes}".format_map(voice.hours())
    heading = f"<header><b>{escape(t('orders.chat.menu'))}</b><small>{escape(hours)}</small></header>"
    return f'<section class="order-menu">{heading}<div tabindex="0">{"".join(rows)}</div></section>'


def _row(label: str, value: str, look: str = "") -> str:
    return f'<p class="row {look}"><span>{escape(label)}</span><span>{escape(value)}</span></p>'
