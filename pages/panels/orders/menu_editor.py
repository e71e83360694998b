"""The owner's tab: the dishes, a spreadsheet of them, the currency and the opening hours."""

from functools import partial
from typing import Any

import streamlit as st
from babel.numbers import get_currency_name

from agents.core.locales import translate
from agents.core.tables import FILE_TYPES
from agents.orders import menu
from agents.orders.menu import Menu
from agents.orders.menu_file import ANY_LANGUAGE, Entry, dishes_of, price_text, read_menu, write_menu
from agents.orders.schedule import Hours
from pages.components import safe, session
from pages.components.session import t

CURRENCIES = "USD VND CNY EUR GBP AUD CAD NZD SGD HKD TWD JPY KRW THB MYR IDR PHP INR CHF SEK AED ZAR BRL MXN"
NOTICE = "orders.menu_notice"


def show(shop: Menu) -> None:
    if notice := st.session_state.pop(session.key(NOTICE), None):
        st.success(notice, icon=":material/check_circle:")
    upload, terms = st.columns(2, border=True)
    with upload:
        _upload(shop)
    with terms:
        _terms(shop)
    _dishes(shop)


def _saved(notice: str) -> None:
    st.session_state[session.key(NOTICE)] = notice
    st.rerun()


def _upload(shop: Menu) -> None:
    # Each revision has an uploader of its own, so that a file is taken once and then leaves the page.
    key = session.key(f"orders.upload.{shop.revision}")
    file = st.file_uploader(t("orders.menu.upload"), FILE_TYPES, key=key)
    st.caption(t("orders.menu.upload_help"))
    if file:
        with safe.problems_shown():
            given = read_menu(file.name, file.getvalue())
            menu.replace(session.company_id(), given.dishes, given.currency)
            notice = t("orders.menu.uploaded", count=len(given.dishes), currency=given.currency or shop.currency)
            skipped = t("orders.menu.skipped", rows=safe.escape(", ".join(given.skipped)[:500]))
            _saved(f"{notice} {skipped}" if given.skipped else notice)


def _terms(shop: Menu) -> None:
    language = session.language()
    with st.form(session.key(f"orders.terms.{shop.revision}"), border=False):
        currency = st.selectbox(
            t("orders.menu.currency"),
            list(dict.fromkeys([shop.currency, *CURRENCIES.split()])),
            format_func=lambda code: f"{code} · {get_currency_name(code, locale=language)}",
        )
        with st.container(horizontal=True):
            opens = st.time_input(t("orders.menu.opens"), shop.hours.opens)
            closes = st.time_input(t("orders.menu.closes"), shop.hours.closes)
        if st.form_submit_button(t("orders.menu.save_terms"), help=t("orders.menu.terms_help")):
            menu.set_terms(session.company_id(), currency, Hours(opens, closes))
            _saved(t("orders.menu.saved"))


def _dishes(shop: Menu) -> None:
    import pandas  # the editor needs typed columns even when it has no rows

    codes = list(dict.fromkeys(code for dish in shop.dishes.values() for code in dish.names)) or [ANY_LANGUAGE]
    labels = {
        f"name_{code}": t("orders.menu.name_in", language=translate("app.language", code))
        if code
        else t("orders.columns.dish")
        for code in codes
    }
    labels |= {"price": f"{t('orders.columns.price')} ({shop.currency})", "aliases": t("orders.columns.aliases")}
    rows = [
        [*(dish.names.get(code, "") for code in codes), price_text(dish.price), ", ".join(dish.aliases), dish.sku]
        for dish in shop.dishes.values()
    ]
    st.subheader(t("orders.menu.dishes"), anchor=False)
    with st.form(session.key(f"orders.dishes.{shop.revision}"), border=False):
        edited = st.data_editor(
            pandas.DataFrame(rows, columns=[*labels, "sku"], dtype="string"),
            column_config={name: st.column_config.TextColumn(label) for name, label in labels.items()} | {"sku": None},
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            height=min(35 * len(rows) + 145, 635),
        )
        st.caption(t("orders.menu.dishes_help"))
        if st.form_submit_button(t("orders.menu.save"), type="primary"):
            with safe.problems_shown():
                menu.replace(session.company_id(), dishes_of(_entries(edited.fillna("").to_dict("records"), codes)))
                _saved(t("orders.menu.saved"))
    if shop.dishes:
        label, workbook = t("orders.menu.download"), partial(write_menu, shop)
        st.download_button(label, workbook, "menu.xlsx", icon=":material/download:", on_click="ignore", type="tertiary")


def _entries(rows: list[dict[str, Any]], codes: list[str]) -> list[Entry]:
    return [
        Entry(line, {code: row[f"name_{code}"] for code in codes}, row["price"], row["sku"], row["aliases"])
        for line, row in enumerate(rows, 1)
        if any(cell.strip() for name, cell in row.items() if name != "sku")
    ]
