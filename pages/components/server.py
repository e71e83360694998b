"""How the app is being served."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from ipaddress import ip_address

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from agents.core.connection import is_loopback
from agents.core.locales import Problem
from agents.core.settings import settings
from pages.components import warmup
from pages.components.gate import BOARD, STOREFRONT, Gate, app_path, is_local_name
from pages.components.session import is_guest


def loopback_only() -> bool:
    """Whether this session's user sits at this machine, and nobody else can reach the app."""
    return _listens_on_loopback() and not is_guest() and is_local_name(st.context.headers.get("host", "localhost"))


def is_shared() -> bool:
    """Whether other machines can reach the app: directly, or through a proxy as this session does."""
    return not (_listens_on_loopback() and is_local_name(st.context.headers.get("host", "localhost")))


def origins() -> list[str]:
    """The app's addresses for a phone, the likeliest first; if it is not shared, the one that this session used."""
    host = st.context.headers.get("host", "localhost")
    if is_local_name(host) and is_shared() and (addresses := network_addresses()):
        return list(map(_origin, addresses))
    return [st.context.headers.get("origin") or f"http://{host}"]


def routes() -> list[Mount]:
    """The shop's plain web pages."""
    modules = {STOREFRONT: "pages.shop.storefront", BOARD: "pages.shop.board"}
    return [Mount(app_path(path), _loaded_on_first_use(module)) for path, module in modules.items()]


def middleware() -> list[Middleware]:
    """The gate. With settings that are wrong or unsafe, the app ends here with one line."""
    try:
        password, guest_password = settings().password, settings().guest_password
        if not password and (guest_password or not _listens_on_loopback()):
            raise Problem("app.sign_in.needs_password")
        if password and password == guest_password:
            raise Problem("app.sign_in.same_passwords")
    except Problem as problem:
        sys.exit(f"glassdesk: {problem}")
    return [Middleware(Gate)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    hosts = ["localhost"] if _listens_on_loopback() else network_addresses() or ["localhost"]
    print(f"Glassdesk is at {_origin(hosts[0])}", flush=True)
    sys.setswitchinterval(0.001)  # so that one visitor's long computation lets the others' short turns in often
    warmup.open_database()
    yield


def _loaded_on_first_use(module: str) -> ASGIApp:
    """The module's web app, imported at its first request, which saves seconds at the start."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if not warmup.graphs_loaded.is_set():
            await run_in_threadpool(warmup.wait_for_graphs)
        await import_module(module).app(scope, receive, send)

    return app


def _origin(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def network_addresses() -> list[str]:
    """Those of a home or office network first, before Docker's and a VPN's."""
    import ifaddr

    if (bound := st.get_option("server.address")) not in (None, "", "0.0.0.0", "::"):
        return [bound]
    found = (ip_address(str(each.ip)) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4)
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


def _listens_on_loopback() -> bool:
    return is_loopback(st.get_option("server.address") or "")
