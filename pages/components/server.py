"""How the app is being served."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from agents.core.connection import is_loopback


def loopback_only() -> bool:
    """Whether only this machine can reach the app."""
    return is_loopback(st.get_option("server.address") or "")


def middleware() -> list[Middleware]:
    return [Middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1", "[::1]"])]
