"""The address, the question, the options and the examples."""

import streamlit as st

from agents.crawler.visit import DEFAULT_PAGES, MAX_PAGES
from agents.profile import store
from agents.seo import audits, demo
from agents.seo.questions.question import MAX_LENGTH
from pages.components import safe, session
from pages.components.session import key, t
from pages.panels.seo import conversation

GUEST_PAGES = 200  # a roomful shares one machine
EXAMPLES = ("advice", "timing", "keyword", "links")
DEMO_EXAMPLES = (*EXAMPLES, "compare", "mended")
OWN_EXAMPLES = ("advice", "timing", "links", "rewrite")  # the sample's keyword would mean nothing on another site


def show() -> None:
    if key("seo.address") not in st.session_state:
        st.session_state[key("seo.address")] = _own_site()
    if session.example_requested("seo"):
        st.session_state[key("seo.address")] = "" if st.session_state.company.sample else _own_site()
        _try(EXAMPLES[0])
    with st.form(key("seo.form"), border=False):
        address, question = st.columns([2, 3])
        address.text_input(
            t("seo.page.address"), placeholder="example.com", key=key("seo.address"), persist_state="session"
        )
        question.text_input(
            t("seo.page.question"),
            placeholder=t("seo.page.question_hint"),
            max_chars=MAX_LENGTH,
            key=key("seo.question"),
            persist_state="session",
        )
        with st.container(horizontal=True):
            st.form_submit_button(t("seo.page.ask"), type="primary", icon=":material/send:", on_click=_submit)
            st.form_submit_button(
                t("seo.page.audit"),
                icon=":material/travel_explore:",
                on_click=conversation.start,
                args=(t("seo.page.audit"),),
            )
            _options()
        _examples()
    if problem := st.session_state.pop(key("seo.problem"), None):
        safe.show_problem(problem)


def _options() -> None:
    with st.popover(t("seo.page.options"), icon=":material/tune:"):
        most = GUEST_PAGES if session.is_guest() else MAX_PAGES
        st.number_input(t("seo.page.most_pages"), 1, most, DEFAULT_PAGES, key=key("seo.pages"), persist_state="session")
        st.checkbox(
            t("seo.page.external"), help=t("seo.page.external_help"), key=key("seo.external"), persist_state="session"
        )


def _examples() -> None:
    """The example buttons submit the form, so that they use an address that was only just typed."""
    with st.container(horizontal=True, gap="xsmall", key="seo_examples"):
        address = conversation.address()
        for name in DEMO_EXAMPLES if demo.name_of(address) else OWN_EXAMPLES if address else EXAMPLES:
            st.form_submit_button(t(f"seo.examples.{name}"), on_click=_try, args=(name,))


def _try(example: str) -> None:
    language = st.session_state.company.sample or session.language()
    text = t(f"seo.examples.{example}")
    if not conversation.address() or example in ("compare", "mended"):
        st.session_state[key("seo.address")] = demo.address(language, mended=example == "mended")
    if example == "compare":
        text = f"{text}: {demo.address(language, mended=True)}"
    conversation.start(t("seo.page.audit") if example == "mended" else text)


def _submit() -> None:
    typed = st.session_state[key("seo.question")].strip()
    conversation.start(typed or t("seo.examples.advice"), typed=bool(typed))


def _own_site() -> str:
    """The profile's site, or else the last that was audited. A sample company's is the demo site."""
    company = st.session_state.company
    return ("" if company.sample else store.load(company.id).business.site) or audits.last_site(company.id)
