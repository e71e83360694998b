"""The list of the inbox's messages, and beside it the one that is open."""

from functools import partial

import streamlit as st
from babel.dates import format_date

from agents.profile import store as profiles
from agents.sentiment import listing, replies, store
from agents.sentiment.listing import Filter, InboxItem
from agents.sentiment.schema import Upload
from pages.components import clicks, paging, safe, session
from pages.components.session import t
from pages.panels.sentiment import card, reply

PAGE = 15
_BADGES = {
    "escalate": "red",
    "review": "violet",
    "apologise": "orange",
    "answer": "blue",
    "thank": "green",
    "ignore": "gray",
}
_PREVIEW = 110  # characters of a message in the list


def show(matching: list[int], wanted: Filter, uploads: dict[int, Upload], threshold: float) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        rows = st.container(
            height=560 if len(matching) > 5 else "content", key="sentiment_list", gap="xxsmall", border=False
        )
        shown = matching[paging.shown_part(len(matching), PAGE, "sentiment.inbox")]
        if len(matching) > 1:
            st.button(
                t("sentiment.inbox.all_as_done", count=len(matching)),
                type="tertiary",
                on_click=_mark_done,
                args=(matching, None),
            )
    # The open message is kept by its id, so it stays open when a correction moves it out of this list.
    view = hash((wanted, matching.index(shown[0])))
    in_view, chosen = st.session_state.get(_key("chosen"), (None, None))
    kept = [chosen] if in_view == view and chosen else []
    found = {entry.id: entry for entry in listing.entries(session.company_id(), [*kept, *shown])}
    if not found:
        return
    opened = next(iter(found.values()))
    st.session_state[_key("chosen")] = view, opened.id
    with rows:
        for entry in (found[number] for number in shown if number in found):
            label, key = _summary(entry, uploads, threshold), f"sentiment_row_{'open_' * (entry is opened)}{entry.id}"
            st.button(
                label,
                key=key,
                width="stretch",
                wrap=True,
                on_click=st.session_state.update,
                args=({_key("chosen"): (view, entry.id)},),
            )
    with right:
        after = matching.index(opened.id) + 1 if opened.id in matching else 0
        _open(opened, uploads, threshold, (view, next(iter(matching[after : after + 1]), None)))


def undo_button() -> None:
    if last := st.session_state.get(_key("last_done")):
        label = t("sentiment.inbox.undo_done", count=len(last))
        st.button(label, type="tertiary", icon=":material/undo:", on_click=_undo_done)


def _summary(entry: InboxItem, uploads: dict[int, Upload], threshold: float) -> str:
    assert entry.reading
    route = entry.reading.route(threshold)
    words = " ".join(entry.message.words[:400].replace("\n\n", " · ").split())
    marks = ":material/check: " * entry.done + ":material/warning: " * (entry.reading.read_by == "fallback")
    who = f"**{safe.escape(name[:40])}**" if (name := entry.message.sender or entry.address) else ""
    head = f":{_BADGES[route]}-badge[{t(f'sentiment.routes.{route}')}] {marks}{who}"
    preview = safe.escape(words if len(words) <= _PREVIEW else f"{words[:_PREVIEW]}…")
    others = " · ".join([*_when_and_stars(entry), *(value[:30] for value in _other_cells(entry, uploads).values())])
    return "  \n".join(
        filter(None, [head, preview, others and f":small[:gray[{safe.escape(' '.join(others[:90].split()))}]]"])
    )


def _open(entry: InboxItem, uploads: dict[int, Upload], threshold: float, following: object) -> None:
    assert entry.reading
    company, message = session.company_id(), entry.message
    result = replies.drafts(profiles.load(company), {message: entry.reading}, threshold)[message]
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.text(" · ".join(filter(None, [message.sender, entry.address, *_when_and_stars(entry)])))
        if entry.done:
            st.button(
                t("sentiment.inbox.reopen"),
                icon=":material/undo:",
                on_click=_reopen,
                args=([entry.id],),
                key=_key(f"reopen.{entry.id}"),
            )
        else:
            label, args = t("sentiment.inbox.mark_done"), ([entry.id], following)
            st.button(
                label,
                type="primary",
                icon=":material/check:",
                on_click=_mark_done,
                args=args,
                key=_key(f"done.{entry.id}"),
            )
    others = {t("sentiment.roles.subject"): message.subject} if message.subject not in message.words else {}
    if others := others | _other_cells(entry, uploads):
        st.caption(
            safe.escape(" · ".join(f"{name}: {' '.join(value[:300].split())}" for name, value in others.items()))
        )
    card.verdict(message, result)
    reply.editor(entry.id, message, result, entry.address, entry.draft, partial(store.save_draft, company, entry.id))
    card.correction(message, entry.reading)


def _when_and_stars(entry: InboxItem) -> list[str]:
    stars = round(entry.message.stars or 0)
    day = format_date(entry.day, locale=session.language()) if entry.day else ""
    return list(filter(None, [day, "★" * stars + "☆" * (5 - stars) if stars else ""]))


def _other_cells(entry: InboxItem, uploads: dict[int, Upload]) -> dict[str, str]:
    if (upload := uploads.get(entry.upload_id)) is None:
        return {}
    used = {at for role, at in upload.columns.items() if role != "date" or entry.day}
    named = enumerate(zip(upload.header, entry.cells, strict=True))
    return {name: cell for at, (name, cell) in named if cell and at not in used}


def _mark_done(numbers: list[int], following: object) -> None:
    if not clicks.is_repeated("sentiment.done"):
        st.session_state[_key("last_done")] = store.mark(session.company_id(), numbers, done=True)
        st.session_state[_key("chosen")] = following or (None, None)


def _reopen(numbers: list[int]) -> None:
    store.mark(session.company_id(), numbers, done=False)


def _undo_done() -> None:
    _reopen(st.session_state.pop(_key("last_done"), []))
    st.session_state.pop(_key("chosen"), None)


def _key(name: str) -> str:
    return session.key(f"sentiment.{name}")
