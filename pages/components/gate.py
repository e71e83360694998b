"""The gate in front of every request: pages, deep links, uploads, downloads and the app's own socket."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qs

import streamlit as st
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from agents.core.connection import is_loopback
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, Problem, translate
from agents.core.settings import settings
from pages.components import visitors

SIGN_OUT = "sign-out"
BOARD = "board"
STOREFRONT = "shop"  # it needs no password: the secret in its address lets customers in, and nowhere else
_FORM = Path(__file__).with_name("sign_in.html")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_MAX_FORM = 4096  # bytes


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else await _intercept(HTTPConnection(scope), receive)
        if answer is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await answer(scope, receive, send)


def app_path(path: str) -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/{path}" if base else f"/{path}"


def is_local_name(host: str) -> bool:
    """Whether a Host header names this machine's loopback."""
    return is_loopback(host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0])


async def _intercept(request: HTTPConnection, receive: Receive) -> Response | None:
    """What the gate answers in the app's place; None if the request may pass."""
    language = language_of(request)
    if _is_cross_origin(request):  # also keeps Streamlit from asking an outside service for this machine's address
        return PlainTextResponse(translate("app.sign_in.foreign", language), 403)
    if not settings().password:
        return None if _is_local(request) else PlainTextResponse(translate("app.sign_in.needs_password", language), 403)
    path, is_post = request.scope["path"], request.scope.get("method") == "POST"
    if is_post and path == app_path(SIGN_OUT):
        visitors.sign_out(request, response := RedirectResponse(app_path(""), 303))
        return response
    is_public = path == app_path("_stcore/health") or path.startswith(app_path(f"{STOREFRONT}/"))
    if is_public or visitors.visitor_of(request.cookies):
        return None
    return await _sign_in(Request(request.scope, receive), language) if is_post else _form(language)


def _is_local(request: HTTPConnection) -> bool:
    """Judged by the socket that accepted it, since a server other than Streamlit's own can bind any address."""
    accepted_on, _ = request.scope.get("server") or ("", None)
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return is_loopback(accepted_on) and is_local_name(request.headers.get("host", "")) and not proxied


def _is_cross_origin(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    if origin is None or origin in st.get_option("server.corsAllowedOrigins"):
        return False
    return origin.partition("://")[2] != request.headers.get("host")


async def _sign_in(request: Request, language: str) -> Response:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MAX_FORM:
            return _form(language)
    if not (passwords := parse_qs(body.decode(errors="replace"), keep_blank_values=True).get("password")):
        return _form(language)
    # Only a query, so that the browser returns to the very page that it asked for and to no other site.
    response = RedirectResponse(f"?{request.url.query}", 303)
    try:
        visitors.sign_in(passwords[0], request, response, is_local=_is_local(request))
    except Problem as problem:
        return _form(language, problem)
    return response


def _form(language: str, problem: Problem | None = None) -> Response:
    words = {name: translate(f"app.sign_in.{name}", language) for name in ("password", "enter")}
    words |= {"language": language, "problem": problem.phrase.text(language) if problem else ""}
    page = Template(_FORM.read_text(encoding="utf-8")).substitute({name: escape(text) for name, text in words.items()})
    return HTMLResponse(page, 401, {"Cache-Control": "no-store"})


def language_of(request: HTTPConnection) -> str:
    wanted = request.query_params.get("lang"), request.headers.get("accept-language", "")[:2].lower()
    return next((code for code in wanted if code in LANGUAGES), DEFAULT_LANGUAGE)
