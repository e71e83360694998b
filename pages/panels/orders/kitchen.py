"""The kitchen's tab: the live board, and the database's rows."""

from functools import partial

import streamlit as st

from agents.orders import export, kitchen
from agents.orders.menu import Menu
from agents.orders.money import money
from pages.components import deferred, session
from pages.components.gate import BOARD, app_path
from pages.components.session import t
from pages.panels.orders import sharing
from pages.shop import asset

ROWS = 200
_board = st.components.v2.component(
    "kitchen_board", html=asset("board.html"), css=asset("board.css"), js=asset("board.js")
)


def show(menu: Menu) -> None:
    company_id, language = session.company_id(), session.language()
    words = {"fullScreen": t("shop.kitchen.full_screen"), "offline": t("shop.link.offline")}
    with st.container():  # always there, so that the board keeps its place
        invitation = sharing.invitation(menu)
    data = {"address": app_path(f"{BOARD}/{company_id}"), "language": language, "invitation": invitation}
    _board(key=session.key("board"), data=data | words)

    history = st.expander(t("shop.kitchen.all"), icon=":material/table:", key="orders.history", on_change="rerun")
    if history.open:
        with history:
            _history(company_id, language)


def _history(company_id: str, language: str) -> None:
    count = kitchen.count(company_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        workbook, label = partial(export.workbook, company_id, language), t("shop.kitchen.export")
        deferred.download_button(label, workbook, "orders.xlsx", icon=":material/download:")
        st.button(t("shop.kitchen.refresh"), icon=":material/refresh:")
        if count > ROWS:
            st.caption(t("shop.kitchen.showing", shown=ROWS, count=count))
    rows = [
        dict(zip(export.COLUMNS, export.row(order, language), strict=True))
        | {"total": money(order.total, order.currency, language)}
        for order in kitchen.latest(company_id, ROWS)
    ]
    shown = [name for name in export.COLUMNS if name not in ("currency", "fee") and any(row[name] for row in rows)]
    if rows:
        st.dataframe([{t(f"shop.columns.{name}"): row[name] for name in shown} for row in rows], hide_index=True)
