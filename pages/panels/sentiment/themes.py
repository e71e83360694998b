"""The tab that tells what people are saying: themes, the owner's own topics, the report and the charts."""

from datetime import date
from functools import partial
from html import escape

import streamlit as st

from agents.sentiment import listing, report, store, themes
from agents.sentiment.themes import Mood, Overview, Theme
from pages.components import deferred, session
from pages.components.session import t
from pages.panels.sentiment import charts, inbox, tabs

MOST_TOPICS = 12
_COLOURS = {"negative": "#e0683e", "positive": "#14a094", "own": "#5b6ee1"}


def show() -> None:
    settings = store.settings(session.company_id())
    overview, tallies = _cached_overview(settings.revision)
    if not overview.moods:
        st.info(t("sentiment.themes.empty"), icon=":material/forum:")
        st.button(t("sentiment.file.another"), type="primary", on_click=tabs.go_to, args=("inbox",))
        return
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        moods = {mood: overview.moods[mood] for mood in ("negative", "neutral", "positive")}
        st.markdown(t("sentiment.themes.totals", count=overview.moods.total(), **moods), width="content")
        build = partial(report.page, overview, st.session_state.company.name, session.language())
        deferred.download_button(
            t("sentiment.themes.report"), lambda: build().encode(), "report.html", icon=":material/download:"
        )
    found: tuple[Mood, ...] = "negative", "positive"
    for column, mood in zip(st.columns(2), found, strict=True):
        with column:
            st.subheader(t(f"sentiment.themes.moods.{mood}"), anchor=False)
            for theme in overview.of(mood):
                _theme(theme)
            if left := overview.unthemed(mood):
                st.caption(t("sentiment.themes.unthemed", count=left))
    _own_topics(overview, settings.topics)
    st.subheader(t("sentiment.charts.tab"), anchor=False)
    charts.show(tallies)


def _cached_overview(revision: int) -> tuple[Overview, list[tuple[date | None, str, str, int]]]:
    key = session.key("sentiment.overview")
    if st.session_state.get(key, [None])[0] != revision:
        with st.spinner(t("sentiment.themes.working")):
            st.session_state[key] = (
                revision,
                themes.overview(session.company_id()),
                listing.tallies(session.company_id()),
            )
    _, overview, tallies = st.session_state[key]
    return overview, tallies


def _theme(theme: Theme) -> None:
    def show_messages() -> None:
        inbox.show_only(title, theme.members)
        tabs.go_to("inbox")

    title = theme.title(session.language())
    tallest = max(theme.history, default=0) or 1
    bars = "".join(f'<i style="height: {100 * count // tallest}%"></i>' for count in theme.history)
    quotations = "".join(f"<q>{escape(one.text[:220])}</q>" for one in theme.quotations[:2])
    with st.container(border=True, gap="xsmall"):
        st.html(f"""
            <article class="theme" style="--mood: {_COLOURS[theme.mood]}">
              <header><b>{escape(title)}</b><span class="history" aria-hidden="true">{bars}</span></header>
              {quotations}
            </article>""")
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
            label, key = (
                t("sentiment.themes.show", count=len(theme.members)),
                f"{theme.mood}.{theme.name}.{theme.members[:1]}",
            )
            st.button(
                label, key=session.key(f"sentiment.theme.{key}"), on_click=show_messages, disabled=not theme.members
            )
            if theme.trend != "unknown":
                st.badge(
                    t(f"sentiment.themes.trends.{theme.trend}"), color="orange" if theme.trend == "rising" else "gray"
                )


def _own_topics(overview: Overview, topics: list[str]) -> None:
    def keep() -> None:
        """Applies only this tab's change, so that topics named in another tab stay."""
        named = [" ".join(name.replace("\0", "").split())[:80] for name in st.session_state[key]]
        kept = [name for name in store.settings(session.company_id()).topics if name in named or name not in topics]
        added = [name for name in named if name and name not in topics]
        store.set_topics(session.company_id(), list(dict.fromkeys([*kept, *added]))[:MOST_TOPICS])

    st.subheader(t("sentiment.themes.moods.own"), anchor=False)
    key = session.key(f"sentiment.topics.{hash(tuple(topics))}")
    label, hint = t("sentiment.themes.name_topics"), t("sentiment.themes.name_topics_hint")
    st.multiselect(
        label,
        topics,
        topics,
        key=key,
        on_change=keep,
        placeholder=hint,
        accept_new_options=True,
        max_selections=MOST_TOPICS,
    )
    columns = st.columns(2)
    for number, theme in enumerate(overview.of("own")):
        with columns[number % 2]:
            _theme(theme)
