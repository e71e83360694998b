"""The questions and their answers. Each run carries the exchanges before it, so the latest run is the conversation."""

import re
from html import escape
from itertools import pairwise

import streamlit as st

from agents.core.locales import Problem
from agents.crawler import urls
from agents.crawler.visit import DEFAULT_PAGES, Options
from agents.seo import demo
from agents.seo.graph import AGENT, REMEMBERED, ask, exchange_of
from agents.seo.questions.question import Choice, Question
from agents.seo.report import Report
from agents.seo.state import AuditContext, Exchange
from pages.components import clicks, live, safe, server, session
from pages.components.session import is_guest, key, t

_CODE = re.compile(r"^```.*\n((?s:.*?))\n?^```$", re.MULTILINE)


def show() -> None:
    run = live.current(AGENT)
    if run is None or not isinstance(run.context, AuditContext):
        st.info(t("seo.page.empty"), icon=":material/lightbulb:")
        return
    *earlier, latest = _exchanges()
    with st.container(border=True, key="seo_answer"):
        st.caption(f":material/chat: {safe.escape(latest.text)}")
        if run.running:
            live.follow(run)
        else:
            run.context.fetcher.release()
            _draw(latest.answer)
            _offer(latest.choices, run.context.address)
            live.outcome(run)
    if demo.name_of(latest.question.page):
        link = "" if is_guest() else f" [{t('seo.page.open_site')}]({urls.home(latest.question.page)})"
        st.caption(t("seo.page.demo_note") + link)
    if earlier:
        with st.expander(t("seo.page.earlier", count=len(earlier))):
            for exchange in reversed(earlier):
                st.caption(f":material/chat: {safe.escape(exchange.text)}")
                _draw(exchange.answer)


def start(text: str, *, typed: bool = False, chosen: Question | None = None) -> None:
    """Ask about the address in the box. Only what the user `typed` can go on from an earlier question's page."""
    state = st.session_state
    # A double click would audit twice, and the second audit would be compared with the first.
    if clicks.is_repeated(key(f"seo.{hash((text, address()))}")) and [one.text for one in _exchanges()[-1:]] == [text]:
        return
    local = server.loopback_only() and not is_guest()
    options = Options(state.get(key("seo.pages"), DEFAULT_PAGES), state.get(key("seo.external"), False), local)
    given = {"text": text, "address": address(), "options": options, "earlier": _so_far(), "chosen": chosen}
    try:
        live.start(ask(session.context(AuditContext, **given, follows=typed)))
    except Problem as problem:
        state[key("seo.problem")] = problem
    state[key("seo.opened")] = None


def address() -> str:
    return str(st.session_state.get(key("seo.address"), "")).strip()


def latest_report() -> Report | None:
    return next(filter(None, (exchange.report for exchange in reversed(_exchanges()))), None)


def _so_far() -> tuple[Exchange, ...]:
    """The exchanges to go on from. There are none if the address has changed."""
    run = live.current(AGENT)
    same = run and isinstance(run.context, AuditContext) and run.context.address == address()
    return tuple(exchange for exchange in _exchanges() if exchange.answer)[-REMEMBERED:] if same else ()


def _offer(choices: list[Choice], site: str) -> None:
    def choose(choice: Choice) -> None:
        st.session_state[key("seo.address")] = site
        start(choice.label.text(choice.question.language), chosen=choice.question)

    with st.container(horizontal=True, gap="xsmall", key="seo_choices"):
        for choice in choices:
            label = safe.escape(choice.label.text(choice.question.language))
            # Keyed by its question, so that a second click cannot press the next answer's button.
            st.button(label, on_click=choose, args=(choice,), key=f"seo.choice.{hash(choice.question)}")


def _draw(answer: str) -> None:
    """Draw an answer. Text between ``` lines gets a button to copy it."""
    for number, part in enumerate(_CODE.split(answer)):
        if number % 2:
            st.code(part, language="html", wrap_lines=True)
        elif part.strip():
            _draw_prose(part.strip("\n"))


def _draw_prose(answer: str) -> None:
    """Plain text, in which bullets hang under the line that leads them."""
    lines = [*answer.splitlines(), ""]
    kinds = ["bullet" if line.startswith(("• ", "- ", "* ")) else "line" for line in lines]
    paragraphs = (
        f'<p class="{kind} before-{following}">{escape(line[2:] if kind == "bullet" else line)}</p>'
        for line, (kind, following) in zip(lines, pairwise(kinds), strict=False)
    )
    st.html(f'<div class="seo-answer">{"".join(paragraphs)}</div>')


def _exchanges() -> list[Exchange]:
    run = live.current(AGENT)
    return [*run.context.earlier, exchange_of(run)] if run and isinstance(run.context, AuditContext) else []
