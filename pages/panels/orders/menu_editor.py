"""The owner's tab: the dishes, their options and the shop's rules. Each change is saved as it is made."""

from functools import partial

import streamlit as st

from agents.orders import shop
from agents.orders.menu import Menu
from agents.orders.menu_file import write_menu
from pages.components import deferred, session
from pages.components.session import t
from pages.panels.orders import menu_changes, menu_sources, menu_tables, rules_editor


def show(menu: Menu) -> None:
    rows = shop.rows(session.company_id())
    with st.expander(
        t("shop.menu.replace" if rows.dishes else "shop.chat.add_menu"), not rows.dishes, icon=":material/upload:"
    ):
        menu_sources.show(menu)
    with st.container():  # always there, so that what follows keeps its place
        menu_sources.show_notice()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(t("shop.menu.dishes"), anchor=False)
        menu_changes.undo_button()
        label, workbook = t("shop.menu.download"), partial(write_menu, rows)
        deferred.download_button(label, workbook, "menu.xlsx", icon=":material/download:", disabled=not rows.dishes)
    menu_tables.show("dishes", rows)
    with st.container():
        menu_sources.show_off_sale(rows, menu)
    st.subheader(t("shop.menu.options"), anchor=False)
    menu_tables.show("options", rows)

    with st.container(border=True):
        rules_editor.show(menu)
