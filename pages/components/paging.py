"""Shows a long list a part at a time."""

import streamlit as st

from pages.components import session


def shown_part(total: int, size: int, name: str) -> slice:
    """Draws the page numbers if they are needed, and returns the slice to show."""
    parts = -(-total // size)
    part = st.pagination(parts, key=session.key(f"{name}.part.{parts}")) if parts > 1 else 1
    return slice((part - 1) * size, part * size)
