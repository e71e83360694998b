"""The gate in front of every request: pages, deep links, uploads, downloads and the app's own socket."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlsplit

import streamlit as st
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from agents.core.connection import is_loopback
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, Problem, translate
from agents.core.settings import settings
from pages.components.visitors import COOKIE, STAY, door

_FORM = Path(__file__).with_name("sign_in.html")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_MAX_FORM = 4096  # bytes


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else await _refusal(HTTPConnection(scope), receive)
        if refusal is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await refusal(scope, receive, send)


def is_local_name(host: str) -> bool:
    """Whether a Host header names this machine's loopback."""
    return is_loopback(host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0])


async def _refusal(request: HTTPConnection, receive: Receive) -> Response | None:
    language = _language(request)
    if _is_foreign(request):  # also keeps Streamlit from asking an outside service for this machine's address
        return PlainTextResponse(translate("app.door.foreign", language), 403)
    if not settings().password:
        return None if _is_local(request) else PlainTextResponse(translate("app.door.needs_password", language), 403)
    if door.visitor(request.cookies.get(COOKIE)) or request.scope["path"] == "/_stcore/health":
        return None
    if request.scope.get("method") == "POST":
        return await _sign_in(Request(request.scope, receive), language)
    return _form(language)


def _is_local(request: HTTPConnection) -> bool:
    """Judged by the socket that accepted it, since a server other than Streamlit's own can bind any address."""
    accepted_on, _ = request.scope.get("server") or ("", None)
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return is_loopback(accepted_on) and is_local_name(request.headers.get("host", "")) and not proxied


def _is_foreign(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    if origin is None or origin in st.get_option("server.corsAllowedOrigins"):
        return False
    return origin.partition("://")[2] != request.headers.get("host")


async def _sign_in(request: Request, language: str) -> Response:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MAX_FORM:
            return _form(language)
    password = parse_qs(body.decode(errors="replace")).get("password", [""])[0]
    try:
        token = door.admit(password, request.client.host if request.client else "")
    except Problem as problem:
        return _form(language, problem)
    # Only a query, so that the browser returns to the very page that it asked for and to no other site.
    response = RedirectResponse(f"?{urlsplit(str(request.url)).query}", 303)
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, token, max_age=STAY, httponly=True, samesite="lax", secure=secure)
    return response


def _form(language: str, problem: Problem | None = None) -> Response:
    words = {name: translate(f"app.door.{name}", language) for name in ("password", "enter")}
    words |= {"language": language, "problem": problem.phrase.text(language) if problem else ""}
    page = Template(_FORM.read_text(encoding="utf-8")).substitute({name: escape(text) for name, text in words.items()})
    return HTMLResponse(page, 401, {"Cache-Control": "no-store"})


def _language(request: HTTPConnection) -> str:
    wanted = request.query_params.get("lang"), request.headers.get("accept-language", "")[:2].lower()
    return next((code for code in wanted if code in LANGUAGES), DEFAULT_LANGUAGE)
