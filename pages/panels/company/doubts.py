"""The profile's questions to the owner, each settled with one tap."""

import streamlit as st

from agents.profile import store
from agents.profile.records import Profile
from pages.components import clicks, safe
from pages.components.session import t

AT_ONCE = 3  # the next ones move up as these are settled


def show(profile: Profile) -> None:
    if not profile.doubts:
        return
    title = t("profile.doubts.title", count=len(profile.doubts))
    with st.card(title, icon=":material/help:", caption=t("profile.doubts.about"), border=True, height="content"):
        for doubt in profile.doubts[:AT_ONCE]:
            st.markdown(f"**{safe.markdown(doubt.question)}**")
            if quotes := [source.quote[:160] for source in doubt.sources[:3] if source.quote]:
                st.caption(safe.escape("\n".join(quotes)))
            with st.container(horizontal=True):
                for choice in doubt.choices:
                    answer = profile.company_id, doubt.id, choice.value
                    st.button(
                        safe.markdown(choice.label), key=f"{doubt.id}.{choice.value}", on_click=_settle, args=answer
                    )


def _settle(company_id: str, doubt_id: str, choice: str) -> None:
    if not clicks.is_repeated("doubt"):  # the second click would answer the question that has moved up
        store.settle(company_id, doubt_id, choice)
