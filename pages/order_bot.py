"""Order bot: the customer's chat, the kitchen's live board, and the owner's menu and rules."""

import streamlit as st

from agents.orders import shop
from pages.components import header, session
from pages.components.session import t
from pages.panels import orders
from pages.panels.orders import chat, examples, kitchen, menu_editor, menu_sources, sharing

TABS = ("chat", "kitchen", "menu")

header.show("orders")
st.html(orders.STYLE)
menu = shop.load(session.company_id())
if session.example_requested("orders"):
    orders.switch_to("chat")
    examples.request("whole")  # without a menu, it waits until the owner has accepted one
elif st.session_state.get(orders.TAB) not in [t(f"shop.tabs.{name}") for name in TABS]:  # a reload, or a new language
    orders.switch_to(asked if (asked := st.query_params.get("tab")) in TABS else "chat")

with st.container(key="order_bot"):
    with st.container(key="shop_switch"):
        if menu.dishes:
            sharing.switch()
    tabs = st.tabs([t(f"shop.tabs.{name}") for name in TABS], key=orders.TAB, on_change="rerun")
name, tab = next((name, tab) for name, tab in zip(TABS, tabs, strict=True) if tab.open)
session.keep_in_address("tab", name, is_default=name == "chat")
with tab:
    if name == "kitchen":
        kitchen.show(menu)
    elif name == "menu":
        menu_editor.show(menu)
    elif menu.dishes:
        chat.show(menu)
    else:
        menu_sources.first_menu(menu)
