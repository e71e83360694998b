"""Opening the shop: the link and the QR code with which a room orders from its phones."""

from functools import lru_cache

import streamlit as st

from agents.core.settings import now
from agents.orders import link
from agents.orders.menu import Menu
from agents.orders.voice import Voice
from pages.components import server, session
from pages.components.gate import STOREFRONT, app_path
from pages.components.session import t
from pages.panels.orders import switch_to
from pages.shop import parts, storefront


def switch() -> None:
    company_id = session.company_id()
    if not session.is_guest():
        storefront.presenters_model[company_id] = session.chosen_connection()
    if not link.secret_of(company_id):
        st.button(t("shop.link.open"), icon=":material/qr_code_2:", type="primary", on_click=_open)
    elif st.button(t("shop.link.close"), icon=":material/door_front:"):
        st.dialog(t("shop.link.close"))(_confirm_closing)()


def invitation(menu: Menu) -> str:
    """The code and the link as HTML for the board, while the shop is open. Warns of what would spoil them."""
    if not (secret := link.secret_of(session.company_id())):
        return ""
    if not menu.hours.include(now()):
        opens = Voice(session.language(), menu).moment(menu.hours.next_from(now()))
        st.warning(t("shop.link.outside_hours", opens=opens), icon=":material/schedule:")
    origins = server.origins()
    if not server.is_shared():
        with st.expander(t("shop.link.not_shared"), icon=":material/wifi_off:"):
            st.markdown(t("shop.link.how_to_share"))
            st.code("GLASSDESK_PASSWORD=…", language=None)
            st.markdown(t("shop.link.how_to_start"))
            st.code("--server.address 0.0.0.0", language=None)
    origin = st.selectbox(t("shop.link.network"), origins, width=400) if len(origins) > 1 else origins[0]
    address = origin + app_path(f"{STOREFRONT}/{secret}")
    return parts.render("invitation", session.language(), address=address, code=_qr_code(address))


def _open() -> None:
    link.open_shop(session.company_id())
    switch_to("kitchen")


def _confirm_closing() -> None:
    st.markdown(t("shop.link.close_question"))
    if st.button(t("shop.link.close_yes"), type="primary"):
        link.close_shop(session.company_id())
        st.rerun()


@lru_cache(maxsize=16)
def _qr_code(address: str) -> str:
    import segno

    return segno.make(address).svg_inline(omitsize=True, light="white", border=3)
