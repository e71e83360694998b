import streamlit as st

from agents.sentiment.graph import AGENT
from pages.components import header, live, session
from pages.components.session import t
from pages.panels.sentiment import card, corrected, message, spreadsheet

header.show("sentiment")
st.html(card.STYLE)
result, machinery = live.columns()
labels = [t(f"sentiment.tabs.{name}") for name in ("message", "file", "corrections")]
tab_key = session.key(f"sentiment.tab.{session.language()}")
if wants_example := session.example_requested("sentiment"):
    st.session_state[tab_key] = labels[0]

one, many, corrections = result.tabs(labels, key=tab_key, on_change="rerun")
if one.open:
    with one:
        message.show(start_example=wants_example)
elif many.open:
    with many:
        spreadsheet.show()
else:
    with corrections:
        corrected.show()
with machinery:
    live.view(AGENT)
