"""The shop's rules. Each field is saved by itself as it changes, and always shows what is stored."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import streamlit as st
from babel.dates import get_day_names
from babel.numbers import get_currency_name

from agents.core.locales import Problem
from agents.orders import shop
from agents.orders.menu import Menu
from agents.orders.money import price_of, price_text
from agents.orders.rules import WEEK, Hours, Rules
from pages.components import safe, session
from pages.components.session import t
from pages.panels.company.business import day_text, spans_in
from pages.panels.orders import menu_changes

CURRENCIES = "USD VND CNY EUR GBP AUD CAD NZD SGD HKD TWD JPY KRW THB MYR IDR PHP INR CHF SEK AED ZAR BRL MXN"
PROBLEM = "orders.rules_problem"
_MOST_MINUTES = 24 * 60


def show(menu: Menu) -> None:
    st.subheader(t("shop.rules.title"), anchor=False)
    with st.container():
        if problem := st.session_state.pop(PROBLEM, None):
            safe.show_problem(problem)
    terms, hours = st.columns(2, gap="medium")
    with terms:
        _terms(menu)
    with hours:
        _hours(menu.hours)


def _terms(menu: Menu) -> None:
    def rule(
        widget: Callable[..., Any], name: str, shown: Any = None, read: Callable[[Any], Any] | None = None
    ) -> None:
        def save(value: Any) -> None:
            _change(lambda rules: replace(rules, **{name: read(value) if read else value}))

        _field(partial(widget, t(f"shop.rules.{name}")), name, shown or getattr(menu.rules, name), save)

    minutes = partial(st.number_input, min_value=1, max_value=_MOST_MINUTES, step=5)
    for service in "pickup", "delivery":
        rule(st.toggle, service)
        if getattr(menu.rules, service):
            rule(minutes, f"{service}_minutes")
    if menu.rules.delivery:
        for name in "fee", "minimum":
            rule(st.text_input, name, price_text(getattr(menu.rules, name)), _amount)
    rule(st.toggle, "needs_phone")
    currencies = partial(
        st.selectbox,
        t("shop.columns.currency"),
        list(dict.fromkeys([*CURRENCIES.split(), menu.currency])),
        format_func=lambda code: f"{code} · {get_currency_name(code, locale=session.language())}",
        help=t("shop.rules.currency_help"),
    )
    _field(
        currencies, "currency", menu.currency, lambda code: menu_changes.save(lambda rows: rows._replace(currency=code))
    )


def _hours(hours: Hours) -> None:
    def save(day: int, text: str) -> None:
        def change(rules: Rules) -> Rules:
            days = rules.hours.days
            return replace(
                rules, hours=Hours((*days[:day], spans_in(text.strip()) if text.strip() else (), *days[day + 1 :]))
            )

        _change(change)

    names = get_day_names("wide", locale=session.language())
    for day in range(WEEK):
        widget = partial(st.text_input, names[day], help=t("shop.rules.hours_help") if day == 0 else None)
        _field(widget, f"day{day}", day_text(dict(enumerate(hours.days)), day), partial(save, day))
    if st.button(
        t("shop.rules.every_day"), type="tertiary", icon=":material/content_copy:", disabled=not hours.days[0]
    ):
        st.dialog(t("shop.rules.every_day"))(_confirm_copying)(hours)


def _confirm_copying(hours: Hours) -> None:
    monday = day_text(dict(enumerate(hours.days)), 0)
    st.markdown(t("shop.rules.every_day_question", hours=safe.escape(monday)))
    if st.button(t("shop.rules.every_day_yes"), type="primary"):
        _change(lambda rules: replace(rules, hours=Hours(hours.days[:1] * WEEK)))
        st.rerun()


def _field(widget: Callable[..., Any], name: str, stored: Any, save: Callable[[Any], None]) -> None:
    key = session.key(f"orders.rule.{name}")

    def on_change() -> None:
        try:
            save(st.session_state[key])
            st.toast(t("shop.menu.saved"), icon=":material/check_circle:")
        except Problem as problem:
            st.session_state[PROBLEM] = problem

    if st.session_state.get(key) != stored:  # setting it at every run would wipe what is being typed
        st.session_state[key] = stored
    widget(key=key, on_change=on_change)


def _change(change: Callable[[Rules], Rules]) -> None:
    shop.edit_rules(session.company_id(), change)


def _amount(text: str) -> Decimal:
    try:
        return price_of(text.strip() or "0", 0, "").amount
    except Problem:
        raise Problem("shop.problems.bad_amount", value=text[:40]) from None
