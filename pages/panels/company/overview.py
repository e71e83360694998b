"""The business at a glance, and one click to put each agent to work on it."""

from html import escape

import streamlit as st

from agents.core.prices import format_price
from agents.profile import suggestions
from agents.profile.records import Product, Profile
from agents.profile.wording import hours_text
from pages.components import session
from pages.components.navigation import AGENTS
from pages.components.session import t

_PRODUCTS_SHOWN = 10
_LONGEST_TITLE = 44


def show(profile: Profile) -> None:
    business, language = profile.business, session.language()
    details = *business.addresses[:1], *business.phones[:2], *business.emails[:1], hours_text(business.hours, language)
    short = [
        one for one in profile.products if one.price and len(one.title) <= _LONGEST_TITLE and not one.name.islower()
    ]
    priced = short or profile.products
    products = priced[:: len(priced) // _PRODUCTS_SHOWN or 1][:_PRODUCTS_SHOWN]  # from all along the list
    prices = "".join(f"<li><span>{escape(one.title)}</span><b>{escape(_price(one))}</b></li>" for one in products)
    counts = {kind: len(getattr(profile, kind)) for kind in ("products", "offers", "answers", "points")}
    with st.container(border=True):
        st.html(
            f'<div class="business"><h2>{escape(business.name)}</h2><p>{escape(business.summary)}</p>'
            f"<small>{escape(' · '.join(filter(None, details)))}</small><ul>{prices}</ul>"
            f"<small>{escape(t('profile.overview.counts', **counts))}</small></div>"
        )
        if lacks_prices(profile):
            st.info(t("profile.overview.no_prices"), icon=":material/sell:")
        suitable = {
            "marketing": bool(profile.products or profile.points),
            "sentiment": True,
            "seo": bool(business.site),
            "orders": suggestions.sells_food(profile),
        }
        with st.container(horizontal=True):
            for agent in filter(suitable.get, suitable):
                if st.button(t(f"profile.overview.{agent}"), icon=AGENTS[agent].icon, key=f"start.{agent}"):
                    st.session_state.example = agent
                    st.switch_page(AGENTS[agent].script)


def lacks_prices(profile: Profile) -> bool:
    """A price in doubt is not missing: the owner is asked about it."""
    return not profile.doubts and not any(product.price for product in profile.products)


def _price(product: Product) -> str:
    return format_price(product.price, session.language()) if product.price else ""
