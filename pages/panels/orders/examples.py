"""The chat's examples, which name dishes of the company's own menu."""

from datetime import datetime, time, timedelta
from statistics import median_low

import streamlit as st
from babel.dates import format_date

from agents.core.locales import wording
from agents.core.settings import now
from agents.orders import chat
from agents.orders.menu import Dish, Menu, name_in
from agents.orders.schema import Customer
from agents.orders.view import View
from agents.orders.voice import Voice
from pages.components import session
from pages.components.session import t
from pages.panels.orders import outbox
from pages.shop.taps import Outgoing

REQUESTED, IN_THE_WAY = "orders.example_requested", "orders.example_in_the_way"
_NEW_ORDERS = ("whole", "steps")


def request(name: str) -> None:
    st.session_state[session.key(REQUESTED)] = name


def start_requested(customer: Customer, menu: Menu) -> None:
    """An example that starts its own order waits for a yes if another is under way."""
    if name := st.session_state.pop(session.key(REQUESTED), None):
        if name in _NEW_ORDERS and chat.view(customer, menu, session.language()).card:
            st.session_state[session.key(IN_THE_WAY)] = name
        else:
            outbox.put(Outgoing(text=_text(name, menu)))


def ask_before_replacing(customer: Customer, view: View, menu: Menu) -> None:
    if (name := st.session_state.pop(session.key(IN_THE_WAY), None)) and view.card:

        def replace() -> None:
            chat.forget(customer)
            outbox.put(Outgoing(text=_text(name, menu)))

        st.warning(t("shop.chat.example_question"), icon=":material/help:")
        with st.container(horizontal=True):
            st.button(t("shop.chat.keep_order"), type="primary")
            st.button(t("shop.chat.run_example"), on_click=replace)


def show(*, disabled: bool) -> None:
    key = session.key("orders.example")
    labels = {name: example["label"] for name, example in wording("orders.examples", session.language()).items()}

    def press() -> None:
        request(st.session_state[key])
        st.session_state[key] = None

    st.pills(
        t("shop.chat.examples"),
        labels,
        format_func=labels.__getitem__,
        key=key,
        on_change=press,
        disabled=disabled,
        label_visibility="collapsed",
        wrap=True,
    )


def _text(name: str, menu: Menu) -> str:
    voice = Voice(session.language(), menu)
    dishes = [dish for dish in menu.dishes.values() if not dish.sold_out] or list(menu.dishes.values())
    usual = median_low(dish.price for dish in dishes)
    mains = [dish for dish in dishes if dish.price >= usual]  # a menu often opens with its soft drinks
    first, second = (_with_required_options(dish, voice.language) for dish in (mains * 3)[0:3:2])
    noon = menu.hours.next_from(datetime.combine(now().date() + timedelta(days=1), time(12, 30), now().tzinfo))
    day = format_date(noon, "EEEE", locale=voice.language)
    clock = voice.clock(noon).replace("\u202f", " ")
    return t(f"orders.examples.{name}.text", first=first, second=second, day=day, clock=clock)


def _with_required_options(dish: Dish, language: str) -> str:
    options = (name_in(group.options[0].names, language) for group in dish.unchosen({}))
    return " ".join([name_in(dish.names, language), *options])
