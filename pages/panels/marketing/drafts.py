"""Which kept draft is open, and which of its versions."""

import streamlit as st

from agents.core.runs import Run
from agents.marketing import drafts
from agents.marketing.state import Version
from pages.components import session
from pages.components.session import t


def chooser(run: Run | None, written: Version | None, *, hidden: bool) -> Version | None:
    """Draw the lists of drafts and versions, and return the open one.

    A run's result is opened once. With `hidden`, as after a declined topic, none is open.
    """
    company_id = session.company_id()
    if run and st.session_state.get(_key("run")) is not run:
        st.session_state[_key("run")] = run
        if written or hidden:
            st.session_state[_key("open")] = (written.draft, written.number) if written else (None, 0)
    kept = {summary.draft: summary for summary in drafts.listed(company_id)}
    if not kept:
        return None
    draft, number = st.session_state.get(_key("open"), ("", 0))
    draft = draft if draft is None or draft in kept else next(iter(kept))
    st.session_state[_key("draft")] = draft
    left, middle, right = st.columns([5, 3, 2], vertical_alignment="bottom")
    left.selectbox(
        t("marketing.drafts.draft"),
        kept,
        index=None,
        format_func=lambda one: f"{kept[one].subject} · {kept[one].saved_at:%d/%m %H:%M}" + _copy_mark(one, kept),
        key=_key("draft"),
        on_change=lambda: _open(run, st.session_state[_key("draft")], 0),
    )
    if draft is None:
        return None
    changes = {summary.number: summary.change or "first" for summary in drafts.history(company_id, draft)}
    st.session_state[_key("number")] = number = number if number in changes else max(changes)
    middle.selectbox(
        t("marketing.drafts.version"),
        sorted(changes, reverse=True),
        format_func=lambda one: f"{one}. {t(f'marketing.changes.{changes[one]}')}",
        key=_key("number"),
        on_change=lambda: _open(run, draft, st.session_state[_key("number")]),
    )
    # Keyed by its draft, so that a second click cannot delete the next one.
    with right.popover(
        t("marketing.drafts.delete"), icon=":material/delete:", width="stretch", key=_key(f"ask.{draft}")
    ):
        st.text(t("marketing.drafts.sure"))
        st.button(
            t("marketing.drafts.yes"), key=_key(f"delete.{draft}"), on_click=drafts.remove, args=(company_id, draft)
        )
    return drafts.load(company_id, draft, number)


def is_chosen_since(run: Run) -> bool:
    """Whether the user has opened another draft or version since this run."""
    return st.session_state.get(_key("chosen_after")) is run


def _open(run: Run | None, draft: str | None, number: int) -> None:
    st.session_state.update({_key("open"): (draft, number), _key("chosen_after"): run})


def _copy_mark(draft: str, kept: dict[str, drafts.Summary]) -> str:
    """Streamlit tells options apart by their labels, so two drafts that look alike are numbered."""
    alike = [one for one, summary in kept.items() if summary.subject == kept[draft].subject]
    return f" ({len(alike) - alike.index(draft)})" if len(alike) > 1 else ""


def _key(name: str) -> str:
    return session.key(f"marketing.drafts.{name}")
