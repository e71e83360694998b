"""Where a whole menu comes from: the company's own products, a spreadsheet, or the sample."""

from collections.abc import Sequence

import streamlit as st

from agents.core.locales import Phrase
from agents.core.tables import FILE_TYPES
from agents.orders import proposal, shop
from agents.orders.menu import Menu
from agents.orders.menu_file import read_menu
from agents.orders.menu_rows import DishRow, MenuRows, Row, label_of, rows_of
from agents.orders.money import money
from agents.profile import store
from agents.profile.records import Profile
from pages.components import safe, session
from pages.components.session import t
from pages.panels.orders import menu_changes, switch_to

NOTICE = "orders.menu_notice"
_NAMED = 12  # of the products that are left out


def first_menu(menu: Menu) -> None:
    """In place of the chat, for a company that has nothing on sale."""
    show_off_sale(shop.rows(session.company_id()), menu)
    profile = store.load(session.company_id())
    if any(product.price for product in profile.products):
        st.subheader(t("shop.menu.proposed", name=safe.escape(profile.business.name)), anchor=False)
        offer_products(profile)
        return
    st.info(t("shop.chat.no_menu"), icon=":material/menu_book:")
    with st.container(horizontal=True):
        st.button(t("shop.chat.add_menu"), type="primary", on_click=switch_to, args=("menu",))
        if st.button(t("shop.chat.use_sample")):
            menu_changes.remember(shop.replace(session.company_id(), shop.sample_dishes(), "USD"))
            st.rerun()


def offer_products(profile: Profile) -> None:
    """The owner chooses the categories that are food, sees the menu that they make, and accepts it."""
    chosen = categories = list(dict.fromkeys(product.category for product in profile.products if product.price))
    if len(categories) > 1:
        chosen = st.pills(
            t("shop.menu.categories"),
            categories,
            selection_mode="multi",
            default=categories,
            format_func=lambda category: safe.escape(category) or t("shop.menu.no_category"),
            key=session.key(f"orders.categories.{hash(tuple(categories))}"),
            wrap=True,
        )
    products = [product for product in profile.products if product.category in chosen]
    rows, left_out = proposal.propose(products, profile.business.currency, profile.language)
    with st.container(horizontal=True, vertical_alignment="center"):
        accepted = st.button(t("shop.menu.accept"), type="primary", icon=":material/check:", disabled=not rows.dishes)
        st.caption(t("shop.menu.accept_help", count=len({row.name for row in rows.dishes})))
    if accepted:
        with safe.problems_shown():
            menu_changes.remember(proposal.accept(profile, rows))
            st.rerun()
    if rows.dishes:
        _preview(rows)
    if left_out:
        names = ", ".join(product.title for product in left_out[:_NAMED]) + "…" * (len(left_out) > _NAMED)
        st.caption(t("shop.menu.left_out", count=len(left_out), names=safe.escape(names)))


def show_off_sale(rows: MenuRows, menu: Menu) -> None:
    """Names what customers do not see, and why."""
    gone, on_sale = shop.gone_from_sources(session.company_id(), rows), {row.product for row in rows_of(menu).dishes}
    if held := [row for row in rows.dishes if row.product not in on_sale and row not in gone]:
        st.warning(t("shop.menu.held_back", names=_names(held)), icon=":material/visibility_off:")
    if gone:
        st.warning(t("shop.menu.gone", names=_names(gone)), icon=":material/link_off:")
        # Its key names these rows, so that a click in an old tab cannot put others on sale.
        if st.button(t("shop.menu.keep_selling"), key=f"orders.keep.{hash(tuple(row.product for row in gone))}"):
            menu_changes.remember(shop.keep_selling(session.company_id(), gone))
            st.rerun()


def show_notice() -> None:
    if notices := st.session_state.pop(session.key(NOTICE), None):
        st.success("  \n".join(map(safe.markdown, notices)), icon=":material/check_circle:")


def show(menu: Menu) -> None:
    # Each revision has an uploader of its own, so that a file is taken once and then leaves the page.
    key = session.key(f"orders.upload.{menu.revision}")
    if file := st.file_uploader(t("shop.menu.upload"), FILE_TYPES, key=key, help=t("shop.menu.upload_help")):
        with safe.problems_shown():
            given = read_menu(file.name, file.getvalue())
            menu_changes.remember(shop.replace(session.company_id(), given.dishes, given.currency, given.groups))
            done = Phrase(
                "shop.menu.uploaded", {"count": len(given.dishes), "currency": given.currency or menu.currency}
            )
            st.session_state[session.key(NOTICE)] = [done, *given.left_out]
            st.rerun()
    if st.button(t("shop.menu.from_products"), icon=":material/storefront:", help=t("shop.menu.from_products_help")):
        st.dialog(t("shop.menu.from_products"), width="large")(offer_products)(store.load(session.company_id()))


def _names(rows: Sequence[Row]) -> str:
    names = (f"{row.name} {row.size}".strip() if isinstance(row, DishRow) else row.name for row in rows)
    return safe.escape(", ".join(names)[:600])


def _preview(rows: MenuRows) -> None:
    def price(row: Row) -> str:
        return money(row.price, rows.currency, session.language())

    table = [
        (row.name, row.size, price(row), row.category, ", ".join(map(label_of, row.groups))) for row in rows.dishes
    ]
    table += [(row.name, "", f"+{price(row)}", label_of(row.group), "") for row in rows.options]
    columns = zip(("dish", "size", "price", "category", "options"), zip(*table, strict=True), strict=True)
    st.dataframe({t(f"shop.columns.{name}"): cells for name, cells in columns if any(cells)}, hide_index=True)
