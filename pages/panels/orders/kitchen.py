"""The kitchen's tab: what to make next, and the database's rows."""

from functools import partial

import streamlit as st

from agents.orders import kitchen
from agents.orders.menu import Menu
from agents.orders.schema import Order
from agents.orders.voice import Voice
from pages.components import safe, session
from pages.components.session import t

TICKETS = 9
ROWS = 200


def show(shop: Menu) -> None:
    company_id, voice = session.company_id(), Voice(session.language(), shop)
    count = kitchen.count(company_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(t("orders.kitchen.next"), anchor=False)
        st.button(t("orders.kitchen.refresh"), icon=":material/refresh:")
        workbook = partial(kitchen.export, company_id, voice.language)
        label = t("orders.kitchen.export")
        st.download_button(
            label, workbook, "orders.xlsx", icon=":material/download:", on_click="ignore", disabled=not count
        )
    if not count:
        st.info(t("orders.kitchen.empty"), icon=":material/skillet:")
        return

    tickets = kitchen.pending(company_id, TICKETS)
    if not tickets:
        st.caption(t("orders.kitchen.all_done"))
    for start in range(0, len(tickets), 3):
        for column, order in zip(st.columns(3), tickets[start : start + 3], strict=False):
            with column.container(border=True, height="stretch"):
                _ticket(order, voice)

    st.subheader(t("orders.kitchen.all"), anchor=False)
    _table(kitchen.latest(company_id, ROWS), voice)
    if count > ROWS:
        st.caption(t("orders.kitchen.showing", shown=ROWS, count=count))


def _ticket(order: Order, voice: Voice) -> None:
    badge = f":{'blue' if order.status == 'placed' else 'orange'}-badge[{t(f'orders.status.{order.status}')}]"
    st.markdown(f"**\\#{order.number} · {safe.escape(order.customer.name)}** &nbsp;{badge}")
    st.text(voice.dishes(order))
    details = filter(None, (voice.moment(order.deliver_at), order.address, order.phone, order.note))
    st.caption(safe.escape("\n".join(details)))
    st.button(
        t(f"orders.kitchen.advance.{order.status}"),
        key=session.key(f"orders.advance.{order.number}.{order.version}"),
        type="primary" if order.status == "placed" else "secondary",
        on_click=_advance,
        args=(order.number, order.version),
    )


def _advance(number: int, version: int) -> None:
    with safe.problems_shown():
        if not kitchen.advance(session.company_id(), number, version):
            st.toast(t("orders.kitchen.moved"), icon=":material/warning:")


def _table(orders: list[Order], voice: Voice) -> None:
    rows = [
        dict(zip(kitchen.COLUMNS, kitchen.row(order, voice), strict=True))
        | {"total": voice.money(order.total, order.currency)}
        for order in orders
    ]
    shown = [name for name in kitchen.COLUMNS if name != "currency" and any(row[name] for row in rows)]
    st.dataframe([{t(f"orders.columns.{name}"): row[name] for name in shown} for row in rows], hide_index=True)
