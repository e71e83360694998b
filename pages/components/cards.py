"""A card that is quicker to draw than `st.card` with `st.markdown`, as the browser parses no Markdown for it."""

from html import escape
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def card(title: str, text: str, icon: str, height: Literal["content", "stretch"] = "content") -> DeltaGenerator:
    """`icon` is one of Streamlit's, such as ":material/mail:"."""
    symbol = f'<span aria-hidden="true" translate="no">{icon.strip(":").removeprefix("material/")}</span>'
    container = st.container(border=True, height=height, vertical_alignment="distribute")
    container.html(f'<div class="card-head"><h2>{symbol}{escape(title)}</h2><p>{escape(text)}</p></div>')
    return container
