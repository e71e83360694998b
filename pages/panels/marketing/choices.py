"""What research chose, to tick or untick. The email follows at once."""

import streamlit as st

from agents.marketing import graph, review
from agents.marketing.check.evidence import ProfileIndex
from agents.marketing.state import PURPOSES, Version
from agents.profile.records import Product
from pages.components import safe, session
from pages.components.session import t
from pages.panels.marketing import brief

_SHOWN = 90  # characters of a point
_TALL = 12  # lines from which a list scrolls


def show(version: Version | None) -> None:
    if version is None:
        return
    evidence = review.evidence_for(session.company_id(), version.brief)
    ids = list(dict.fromkeys((*version.selection.chosen, *version.selection.others)))
    # A line keeps its place when it is ticked, so that a second click lands on the same one.
    order = {one: at for at, one in enumerate(st.session_state.setdefault(_key(version, "order", 0), ids))}
    ids.sort(key=lambda one: order.get(one, len(order)))
    with st.card(t("marketing.result.chosen"), border=True, height="content"):
        st.selectbox(
            t("marketing.form.purpose"),
            PURPOSES,
            PURPOSES.index(version.selection.purpose),
            format_func=lambda name: t(f"marketing.purposes.{name}"),
            key=(key := _key(version, "purpose")),
            on_change=lambda: brief.start(graph.rewrite(version, st.session_state[key])),
        )
        st.caption(safe.escape(version.strategy.key_message))
        if version.selection.purpose == "notice":
            return
        _products(version, evidence.products(ids), evidence.index)
        if points := [fact for one in ids for fact in evidence.with_id(one) if fact.kind != "product"]:
            st.markdown(f"**{t('marketing.result.points')}**")
            for fact in points:
                _tick(version, fact.text[:_SHOWN] + "…" * (len(fact.text) > _SHOWN), [fact.id])


def _products(version: Version, products: list[Product], index: ProfileIndex) -> None:
    families: dict[str, list[str]] = {}
    for product in products:
        families.setdefault(product.name, []).append(product.id)
    if not index.families:
        return
    st.markdown(f"**{t('marketing.result.products')}**")
    with st.container(height=320 if len(families) > _TALL else "content", border=False, gap="xsmall"):
        for name, ids in families.items():
            _tick(version, name, ids)

    def add() -> None:
        added = (product.id for product in index.families.get(st.session_state[key], []))
        brief.start(graph.reselection(version, (*version.selection.chosen, *added)))

    if rest := [name for name in index.families if name not in families]:
        label, key = t("marketing.result.add"), _key(version, "add")
        st.selectbox(label, rest, None, key=key, on_change=add, placeholder=label, label_visibility="collapsed")


def _tick(version: Version, label: str, ids: list[str]) -> None:
    chosen = version.selection.chosen
    is_ticked = not set(ids).isdisjoint(chosen)
    ticked = tuple(one for one in chosen if one not in ids) if is_ticked else (*chosen, *ids)
    given = graph.reselection(version, ticked)
    st.checkbox(safe.escape(label), is_ticked, key=_key(version, ids[0]), on_change=brief.start, args=(given,))


def _key(version: Version, name: str, number: int | None = None) -> str:
    return session.key(f"marketing.choice.{version.draft}.{version.number if number is None else number}.{name}")
