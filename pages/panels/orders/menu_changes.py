"""Saves the owner's changes to the menu, and takes the last one back."""

from collections.abc import Callable

import streamlit as st

from agents.orders import shop
from agents.orders.menu_edits import merged
from agents.orders.menu_rows import MenuRows
from pages.components import safe, session
from pages.components.session import t

LAST = "orders.last_change"


def save(change: Callable[[MenuRows], MenuRows]) -> None:
    remember(shop.edit(session.company_id(), change))


def remember(before: MenuRows) -> None:
    """For Undo. The second half of a double click changes nothing, and must not take the first one's place."""
    if (after := shop.rows(session.company_id())) != before:
        st.session_state[session.key(LAST)] = before, after


def undo_button() -> None:
    last = st.session_state.get(key := session.key(LAST))
    if st.button(t("shop.menu.undo"), icon=":material/undo:", disabled=last is None) and last:
        before, after = st.session_state.pop(key)
        with safe.problems_shown():
            shop.edit(
                session.company_id(), lambda current: before if current == after else merged(after, before, current)
            )
            st.rerun()
