"""Home: what each agent does."""

import streamlit as st

from pages.components import header
from pages.components.session import t

st.title("Glassdesk", anchor=False)
header.encoder_status()
for agent in "sentiment", "marketing", "seo", "orders":
    st.subheader(t(f"{agent}.title"), anchor=False)
    st.write(t(f"{agent}.summary"))
