"""The customer's page behind the shop's link. It reaches one company's menu and one customer's chat and orders."""

import re
import secrets
import threading
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from pydantic import BaseModel
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from agents.core.connection import Connection, configured
from agents.core.history import engine_of
from agents.core.locales import LANGUAGES, Problem, translate
from agents.core.schema import Company
from agents.orders import chat, customers, link, shop
from agents.orders.context import OrderContext
from agents.orders.menu import Menu
from agents.orders.schema import Customer
from pages.components import rate_limits
from pages.components.cookies import SignedCookie
from pages.components.gate import language_of
from pages.shop import ASSETS, parts
from pages.shop.json_routes import MAX_BODY, body_of, explain
from pages.shop.taps import Outgoing

COOKIE = SignedCookie("glassdesk_customer", 30 * 24 * 3600)
_POLICY = "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "same-origin",
}
# By company: the model that its order page last had. One that is set in Settings lives in that session alone.
presenters_model: dict[str, Connection | None] = {}
_turn_locks: WeakValueDictionary[int, threading.Semaphore] = WeakValueDictionary()  # by customer
_OTHER_TAB_SECONDS = 1
# Python computes on one core, so a room is served sooner in order than all at once.
_COMPUTING = CapacityLimiter(2)
_WAITING_FOR_MODEL = CapacityLimiter(100)


class CustomerVisit(NamedTuple):
    company: Company
    customer: Customer
    language: str
    menu: Menu


class NewName(BaseModel):
    name: str


def page(request: Request) -> Response:
    language = language_of(request)
    if not (company := link.company_of(request.path_params["secret"])):
        return _notice("closed", language, 404)
    visitor = COOKIE.read(request.cookies) or secrets.token_hex(16)
    if not (customer := customers.by_link(company.id, visitor)):
        if not rate_limits.NEW_CUSTOMERS.take(company.id):
            return _notice("full", language, 429)
        customer = customers.add_by_link(company.id, visitor, language)
    visit, (name, colour) = (
        CustomerVisit(company, customer, language, shop.load(company.id)),
        shop.name_and_colour(company),
    )
    html = parts.render(
        "storefront",
        language,
        shop_name=name,
        colour=colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else "",
        secret=request.path_params["secret"],
        languages={code: translate("app.language", code) for code in LANGUAGES},
        max_message=chat.MAX_MESSAGE,
        shown=_conversation(visit) | _updates(visit, ""),
    )
    COOKIE.write(visitor, request, response := HTMLResponse(html, headers=_HEADERS))
    return response


async def updates(request: Request) -> Response:
    """What changes without the customer doing anything. With `chat`, also what another tab may have changed."""

    def draw() -> dict[str, str]:
        visit = _visit(request)
        shown = _updates(visit, request.query_params.get("menu", ""))
        return shown | _conversation(visit) if "chat" in request.query_params else shown

    return JSONResponse(await to_thread.run_sync(draw, limiter=_COMPUTING), headers=_HEADERS)


async def turn(request: Request) -> Response:
    sent = await body_of(request, Outgoing)
    async with _COMPUTING:
        visit = await to_thread.run_sync(_rate_limited_visit, request)
        if (model := model_for(visit)) is None or sent.commands:
            return await to_thread.run_sync(_answer, request, visit, sent, None)
    return await to_thread.run_sync(_answer, request, visit, sent, model, limiter=_WAITING_FOR_MODEL)


async def rename(request: Request) -> Response:
    def save(name: str) -> dict[str, str]:
        visit = _rate_limited_visit(request)
        customers.rename(visit.customer, name)
        return _conversation(visit)

    return JSONResponse(await to_thread.run_sync(save, (await body_of(request, NewName)).name))


def _answer(request: Request, visit: CustomerVisit, sent: Outgoing, model: Connection | None) -> Response:
    company, customer, language, menu = visit
    context = OrderContext(company_id=company.id, language=language, connection=model, customer=customer, menu=menu)
    turns = _turn_locks.setdefault(customer.id, threading.Semaphore())
    if not turns.acquire(timeout=_OTHER_TAB_SECONDS):
        raise Problem("shop.link.still_answering")
    try:
        run = chat.turn(context, sent.text, commands=sent.commands, seen=sent.seen).execute()
    finally:
        turns.release()
    engine = translate(f"shop.link.made_by.{engine_of(run.events)}", language)
    return JSONResponse(
        _conversation(visit) | _updates(visit, request.query_params.get("menu", "")) | {"engine": engine}
    )


def _visit(request: Request) -> CustomerVisit:
    company, visitor = link.company_of(request.path_params["secret"]), COOKIE.read(request.cookies)
    if not (company and visitor and (customer := customers.by_link(company.id, visitor))):
        raise HTTPException(404)
    return CustomerVisit(company, customer, language_of(request), shop.load(company.id))


def _rate_limited_visit(request: Request) -> CustomerVisit:
    visit = _visit(request)
    if not rate_limits.CUSTOMER_TURNS.take(str(visit.customer.id)):
        raise Problem("shop.link.too_fast")
    return visit


def model_for(visit: CustomerVisit) -> Connection | None:
    chosen = presenters_model[visit.company.id] if visit.company.id in presenters_model else configured()
    if chosen is None or chosen.remote_host not in ("", *visit.company.approved_hosts):
        return None
    return replace(chosen, allows_call=lambda: rate_limits.allows_model_call(f"customer {visit.customer.id}"))


def _conversation(visit: CustomerVisit) -> dict[str, str]:
    _, customer, language, menu = visit
    view = chat.view(customer, menu, language)
    return {
        "chat": parts.chat(view, customer, language),
        "card": parts.card(view, menu, language) if view.card else "",
        "basket": parts.render("basket", language, card=view.card),
        "name": parts.render("name", language, name=customer.name, limit=customers.MAX_NAME),
    }


def _updates(visit: CustomerVisit, menu_on_screen: str) -> dict[str, str]:
    _, customer, language, menu = visit
    shown = {"orders": parts.orders(customer, menu, language)}
    return shown if menu.revision == menu_on_screen else shown | {"menu": parts.dishes(menu, language)}


def _notice(why: str, language: str, status: int) -> Response:
    return HTMLResponse(parts.render("notice", language, why=why), status, _HEADERS)


app = Starlette(
    routes=[
        Mount("/assets", StaticFiles(directory=ASSETS)),
        Route("/{secret}", page),
        Route("/{secret}/updates", updates),
        Route("/{secret}/turn", turn, methods=["POST"], max_body_size=MAX_BODY),
        Route("/{secret}/name", rename, methods=["POST"], max_body_size=MAX_BODY),
    ],
    exception_handlers={Problem: explain},
)
