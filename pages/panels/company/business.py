"""The business's own details, in one form."""

import re
from datetime import time

import streamlit as st
from babel.dates import get_day_names
from babel.numbers import is_currency

from agents.core.locales import Problem
from agents.profile import store
from agents.profile.records import Business, Hours, Profile
from pages.components import safe, session
from pages.components.session import key, t

_LINES = ("name", "summary", "site", "booking_link", "logo", "colour", "currency")
_LISTS = ("phones", "emails", "addresses")


def show(profile: Profile) -> None:
    business = profile.business
    shown = {name: getattr(business, name) for name in _LINES} | {
        name: "\n".join(getattr(business, name)) for name in _LISTS
    }
    shown |= {f"day{day}": day_text(business.hours, day) for day in range(7)}
    form = key(f"company.business.{hash(tuple(shown.values()))}")
    with st.form(form, border=False):
        details, contact, hours = st.columns(3)
        for name in _LINES:
            details.text_input(
                _label(name), shown[name], max_chars=500, help=_source(business, name), key=f"{form}.{name}"
            )
        for name in _LISTS:
            contact.text_area(
                _label(name), shown[name], max_chars=2000, help=_source(business, name), key=f"{form}.{name}"
            )
        for day, name in sorted(get_day_names("wide", locale=session.language()).items()):
            hint, source = t("profile.business.hours_hint"), _source(business, "hours")
            hours.text_input(name, shown[f"day{day}"], placeholder=hint, help=source, key=f"{form}.day{day}")
        st.form_submit_button(t("profile.records.save"), type="primary", on_click=_save, args=(form, shown))
    if problem := st.session_state.pop("company.business_problem", None):
        safe.show_problem(problem)


def _label(name: str) -> str:
    return t(f"profile.fields.{name}")


def _source(business: Business, name: str) -> str | None:
    source = business.sources.get(name)
    return safe.escape(f"{source.label}\n{source.quote[:300]}") if source and source.label else None


def day_text(hours: Hours, day: int) -> str:
    if day not in hours:
        return ""
    return ", ".join(f"{opens:%H:%M}-{closes:%H:%M}" for opens, closes in hours[day]) or t("profile.replies.closed")


def _save(form: str, shown: dict[str, str]) -> None:
    """Only what was changed here is saved, so that another tab's edits stay."""
    typed = {name: text for name in shown if (text := st.session_state[f"{form}.{name}"].strip()) != shown[name]}
    try:
        changes: dict[str, object] = {name: _line(name, typed[name]) for name in _LINES if name in typed}
        changes |= {
            name: tuple(filter(None, map(str.strip, typed[name].split("\n")))) for name in _LISTS if name in typed
        }
        if days := {day: typed[f"day{day}"] for day in range(7) if f"day{day}" in typed}:
            kept = {
                day: spans for day, spans in store.load(session.company_id()).business.hours.items() if day not in days
            }
            changes["hours"] = kept | {day: spans_in(text) for day, text in days.items() if text}
        store.save_business(session.company_id(), **changes)
        st.toast(t("profile.business.saved"), icon=":material/check_circle:")
    except Problem as problem:
        st.session_state["company.business_problem"] = problem


def _line(name: str, text: str) -> str:
    if text and name in ("site", "booking_link", "logo") and not text.startswith(("https://", "http://")):
        raise Problem("profile.records.bad_link", text=text)
    if text and name == "colour" and not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise Problem("profile.business.bad_colour", text=text)
    if text and name == "currency" and not is_currency(text := text.upper()):
        raise Problem("profile.business.bad_currency", text=text)
    return text


def spans_in(text: str) -> tuple[tuple[time, time], ...]:
    """One day's hours as the owner types them: "9-5", "9am-5:30pm", "11:00-14:00, 17:00-22:00" or "closed"."""
    from agents.profile.finding.hours import hours_in  # slow to import

    if text.casefold() == t("profile.replies.closed"):
        return ()
    parts = [hours_in(f"Monday {part}").get(0) for part in re.split("[,，]", text)]
    if not all(parts):
        raise Problem("profile.business.bad_hours", text=text)
    return tuple(span for spans in parts for span in spans or ())
