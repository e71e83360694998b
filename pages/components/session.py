"""What one browser session has chosen: its language, company and model."""

from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from agents.core.connection import Connection, configured
from agents.core.llm import jobs
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, Phrase, Problem, translate
from agents.core.settings import settings
from pages.components.rate_limits import allows_model_call
from pages.components.visitors import Visitor, visitor_of

C = TypeVar("C")


def language() -> str:
    """The chosen language; at first that of the address, or else of the browser."""
    chosen: str | None = st.session_state.get("language")
    if chosen is None:
        asked = st.query_params.get("lang")
        chosen = st.session_state.language = asked if asked in LANGUAGES else browser_language()
    return chosen


def browser_language() -> str:
    code = (st.context.locale or "").partition("-")[0].lower()
    return code if code in LANGUAGES else DEFAULT_LANGUAGE


def keep_in_address(name: str, value: str, *, is_default: bool) -> None:
    """So that a choice survives a reload. Defaults stay out, as each write adds a step to the browser's history."""
    if st.query_params.get(name) != (None if is_default else value):
        if is_default:
            del st.query_params[name]
        else:
            st.query_params[name] = value


def t(key: str, /, **values: object) -> str:
    """Our own wording in the session's language. Pass users' text through `safe.escape` if Markdown will draw it."""
    return translate(key, language(), **values)


def guest() -> Visitor | None:
    """This session's visitor, if they came in with the guest password."""
    if not settings().password:
        return None
    visitor = visitor_of(st.context.cookies)
    if visitor is None:
        raise Problem("app.sign_in.expired")
    return visitor if visitor.is_guest else None


def is_guest() -> bool:
    return guest() is not None


def company_id() -> str:
    return str(st.session_state.company.id)


def key(name: str) -> str:
    """A widget or state key of the current company, so that one client's input never shows in another's demo."""
    return f"{company_id()}:{name}"


def chosen_connection() -> Connection | None:
    """The model set on the Settings page, which lives in this session alone, or else the configured one."""
    chosen: Connection | None = st.session_state.connection if "connection" in st.session_state else configured()
    if chosen and (visitor := guest()):
        return replace(chosen, allows_call=lambda: allows_model_call(visitor.id))
    return chosen


def needs_consent() -> bool:
    chosen = chosen_connection()
    return chosen is not None and chosen.remote_host not in ("", *st.session_state.company.approved_hosts)


def why_builtin() -> Phrase | None:
    """Why built-in keeps the job of the page that is open, although a model is chosen."""
    chosen, job = chosen_connection(), st.session_state.get("job")
    return jobs.why_withheld(chosen, job) if chosen and job else None


def connection() -> Connection | None:
    """The model that does this page's job now; None for built-in."""
    return None if needs_consent() or why_builtin() else chosen_connection()


def context(kind: type[C], **more: Any) -> C:
    """A fresh `Context`, or an agent's subclass of it, for one run."""
    agreed = None if needs_consent() else chosen_connection()  # each run sees for itself whether the model has its job
    given = {"company_id": company_id(), "language": language(), "connection": agreed}
    return kind(**given | more)


def example_requested(agent: str) -> bool:
    """True once, when Home has asked this agent's page to start an example."""
    return st.session_state.get("example") == agent and bool(st.session_state.pop("example"))
