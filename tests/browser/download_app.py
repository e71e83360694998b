"""A download on a page that polls, as the pages of other sessions may."""

from types import SimpleNamespace
from uuid import uuid4

import streamlit as st

from pages.components import deferred

st.session_state.company = SimpleNamespace(id="company")
deferred.download_button("Get", lambda: uuid4().hex.encode(), "file.txt")
st.fragment(lambda: st.text("Polling"), run_every=0.02)()
