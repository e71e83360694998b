import streamlit as st

from agents.seo.graph import AGENT
from pages.components import header, live
from pages.panels.seo import asking, conversation, report

header.show("seo")
result, machinery = live.columns()
with result:
    asking.show()
    with st.container():
        conversation.show()
    report.show(conversation.latest_report())
with machinery:
    live.view(AGENT)
