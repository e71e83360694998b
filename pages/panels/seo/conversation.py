"""The questions and their answers. Each run carries the exchanges before it, so the latest run is the conversation."""

import streamlit as st

from agents.seo import demo
from agents.seo.crawler import urls
from agents.seo.graph import AGENT, REMEMBERED, exchange_of
from agents.seo.report import Report
from agents.seo.state import AuditContext, Exchange
from pages.components import live, safe
from pages.components.session import is_guest, t


def show() -> None:
    run = live.current(AGENT)
    if run is None:
        st.info(t("seo.page.empty"), icon=":material/lightbulb:")
        return
    *earlier, latest = _exchanges()
    with st.container(border=True, key="seo_answer"):
        st.markdown(f"**{safe.escape(latest.text)}**")
        if run.running:
            live.follow(run)
        else:
            st.text(latest.answer)
            live.outcome(run)
    if demo.name_of(latest.question.page):
        link = "" if is_guest() else f" [{t('seo.page.open_site')}]({urls.home(latest.question.page)})"
        st.caption(t("seo.page.demo_note") + link)
    if earlier:
        with st.expander(t("seo.page.earlier", count=len(earlier))):
            for exchange in reversed(earlier):
                st.markdown(f"**{safe.escape(exchange.text)}**")
                st.text(exchange.answer)


def about(address: str) -> tuple[Exchange, ...]:
    """The conversation so far. Another address starts a new one."""
    run = live.current(AGENT)
    same = run and isinstance(run.context, AuditContext) and run.context.address == address
    return tuple(exchange for exchange in _exchanges() if exchange.answer)[-REMEMBERED:] if same else ()


def latest_report() -> Report | None:
    return next(filter(None, (exchange.report for exchange in reversed(_exchanges()))), None)


def _exchanges() -> list[Exchange]:
    run = live.current(AGENT)
    return [*run.context.earlier, exchange_of(run)] if run and isinstance(run.context, AuditContext) else []
