"""The company: its sources, and the profile that was read from them."""

from pathlib import Path

import streamlit as st

from agents.core.encoder_files import download
from agents.library import documents
from agents.profile import store
from agents.profile.graph import AGENT
from pages.components import header, live, session
from pages.components.session import t
from pages.panels.company import adding, business, doubts, overview, records, sources

header.show("profile")
st.html(Path(adding.__file__).with_name("style.css"))
adding.start_requested()
run = live.current(AGENT)
try:
    profile = store.load(session.company_id()) if download.folder and not (run and run.running) else None
except Exception:  # a source that cannot be read into records must still be removable
    sources.show()
    raise

left, right = live.columns()
with left:
    adding.report(run)
    if profile and (profile.records or sources.listed()):
        doubts.show(profile)
        overview.show(profile)
    if not (run and run.running):
        is_sample = not documents.takes_documents(st.session_state.company)
        adding.show(is_open=is_sample or not profile or overview.lacks_prices(profile))
with right, st.container(height=640 if run else "content", border=False):  # a long timeline would push the tables away
    live.view(AGENT)

if profile:
    names = [*records.TABLES, "business", "sources"]
    tabs = st.tabs(
        [t(f"profile.tabs.{name}") for name in names], key=f"company.tab.{session.language()}", on_change="rerun"
    )
    for name, tab in zip(names, tabs, strict=True):
        if tab.open:
            with tab:
                if name == "business":
                    business.show(profile)
                elif name == "sources":
                    sources.show()
                else:
                    records.show(profile, name)
