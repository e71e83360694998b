"""The inbox tab: the messages with the most pressing first, and the one that the owner is working on."""

from collections import Counter

import streamlit as st

from agents.sentiment import listing, store
from agents.sentiment.graph import AGENT
from agents.sentiment.listing import Filter
from agents.sentiment.schema import Upload
from agents.sentiment.state import ROUTES
from pages.components import live, safe, session
from pages.components.session import t
from pages.panels.sentiment import adding, card, choosing, files, worklist


def is_sorting() -> bool:
    run = adding.latest_run()
    return run is not None and run.running


def show_only(name: str, members: tuple[int, ...]) -> None:
    """Filter the inbox to one theme's messages."""
    st.session_state[_key("theme")] = name, members
    st.session_state[_key("filters")] = st.session_state.get(_key("filters"), 0) + 1  # the others start afresh


def show() -> None:
    company, run = session.company_id(), adding.latest_run()
    uploads = {upload.id: upload for upload in listing.uploads(company)}
    if not uploads or (run and run.running):
        result, machinery = live.columns()
        with result:
            if run and run.running:
                live.follow(run)
            else:
                adding.form(offer_sample=True)
                st.caption(t("sentiment.file.empty"))
        with machinery:
            live.view(AGENT)
        return

    settings = store.settings(company)
    threshold = settings.threshold
    counts = listing.counts(company, threshold)
    _toolbar(list(uploads.values()), threshold)
    with st.container():  # always there, so that what follows keeps its place
        _news(counts[False, None])
    wanted = _filters(counts)
    # Listing a large inbox takes a tenth of a second, so it is done again only when something has changed.
    version = wanted, threshold, settings.revision, counts
    if st.session_state.get(_key("listed"), [None])[0] != version:
        st.session_state[_key("listed")] = version, listing.matching(company, threshold, wanted)
    if matching := st.session_state[_key("listed")][1]:
        worklist.show(matching, wanted, uploads, threshold)
    elif any(count for (done, route), count in counts.items() if not done and route != "ignore"):
        st.info(t("sentiment.inbox.no_match"), icon=":material/search_off:")
    else:
        st.success(t("sentiment.inbox.all_done"), icon=":material/done_all:")
    if run and run.status == "done":
        live.outcome(run)
    if run and live.current(AGENT) is run:
        steps = st.expander(t("sentiment.inbox.steps"), key=_key("steps"), on_change="rerun")
        if steps.open:
            with steps:
                live.view(AGENT)


def _toolbar(uploads: list[Upload], threshold: float) -> None:
    panels = {
        "add": f":material/add: {t('sentiment.file.another')}",
        "files": f":material/folder_open: {t('sentiment.files.open')}",
    }
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        # A new key after each addition folds the form away.
        key = _key(f"panel.{uploads[-1].id}.{choosing.times_cleared('upload')}")
        panel = st.segmented_control(
            t("sentiment.tabs.inbox"), panels, format_func=panels.__getitem__, label_visibility="collapsed", key=key
        )
        worklist.undo_button()
        card.threshold_control(threshold)
    with st.container():
        if panel:
            with st.container(border=True):
                if panel == "add":
                    adding.form(offer_sample=bool(st.session_state.company.sample))
                else:
                    files.show(uploads)


def _news(unread: int) -> None:
    if added := st.session_state.pop(_key("added"), None):
        new, known = added
        st.toast(t("sentiment.inbox.added", count=new) + f" {t('sentiment.inbox.known', count=known)}" * bool(known))
    if (run := adding.latest_run()) and run.status != "done":
        live.outcome(run)
    if unread:
        st.warning(t("sentiment.inbox.unread", count=unread), icon=":material/pending:")
        if session.connection():
            adding.tell_calls(list(store.unread(session.company_id())))
        st.button(
            t("sentiment.inbox.resume"),
            icon=":material/resume:",
            on_click=adding.sort,
            args=(t("sentiment.tabs.inbox"),),
        )


def _filters(counts: Counter[tuple[bool, str | None]]) -> Filter:
    key, theme = _key(f"filter.{st.session_state.get(_key('filters'), 0)}"), st.session_state.get(_key("theme"))
    statuses = {name: t(f"sentiment.statuses.{name}") for name in ("open", "done", "all")}
    with st.container(horizontal=True, vertical_alignment="center"):
        status = st.segmented_control(
            t("sentiment.columns.status"),
            statuses,
            default="all" if theme else "open",
            required=True,
            format_func=statuses.__getitem__,
            label_visibility="collapsed",
            key=f"{key}.status",
            persist_state="session",
        )
        search = t("sentiment.inbox.search")
        words = st.text_input(search, placeholder=search, label_visibility="collapsed", key=f"{key}.words")
    done = {"open": False, "done": True}.get(status)
    if theme:
        label = t("sentiment.inbox.theme", name=safe.escape(theme[0]))
        st.button(label, icon=":material/close:", on_click=_show_all, help=t("sentiment.inbox.theme_help"))
        return Filter(done, (), words, theme[1])
    sizes = {route: sum(counts[one, route] for one in (False, True) if done in (None, one)) for route in ROUTES}
    labels = {route: f"{t(f'sentiment.routes.{route}')} **{sizes[route]:,}**" for route in ROUTES}
    routes = st.pills(
        t("sentiment.inbox.routes"),
        labels,
        selection_mode="multi",
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        key=f"{key}.routes",
        persist_state="session",
        wrap=True,
    )
    # What needs no reply stays out of the way until it is asked for or searched.
    return Filter(done, tuple(routes) or (() if words or done is not False else ROUTES[:-1]), words)


def _show_all() -> None:
    st.session_state.pop(_key("theme"), None)
    st.session_state[_key("filters")] += 1


def _key(name: str) -> str:
    return session.key(f"sentiment.{name}")
