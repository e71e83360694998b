"""Who is signed in when the app has a password: the presenter, or a guest."""

import hmac
import secrets
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from starlette.requests import HTTPConnection
from starlette.responses import Response

from agents.core.locales import Problem
from agents.core.settings import settings
from pages.components import rate_limits
from pages.components.cookies import SignedCookie, signing_key

SESSION = SignedCookie("glassdesk_visitor", 12 * 3600)
# Marks a browser in which the presenter has signed in before. It lets nobody in.
PRESENTERS_BROWSER = SignedCookie("glassdesk_presenter", 365 * 24 * 3600)


class Visitor(NamedTuple):
    id: str
    is_guest: bool
    password_digest: str  # so that changing a password signs out those who used it


def visitor_of(cookies: Mapping[str, str]) -> Visitor | None:
    visitor = _in_cookie(cookies)
    return visitor if visitor and _is_password(visitor.password_digest, is_guest=visitor.is_guest) else None


def sign_in(password: str, request: HTTPConnection, response: Response, *, is_local: bool) -> None:
    """Past the limit on wrong passwords, even the right one must wait, or guessing could go on.

    This machine and the presenter's own browser are counted apart, so the room cannot lock them out.
    """
    address = request.client.host if request.client else ""
    counters = [(rate_limits.ADDRESS_MISSES, address), (rate_limits.ALL_MISSES, "")]
    if browser := PRESENTERS_BROWSER.read(request.cookies) or (address if is_local else None):
        counters = [(rate_limits.PRESENTER_MISSES, browser)]
    if any(limit.is_reached(who) for limit, who in counters):
        raise Problem("app.sign_in.too_many")

    digest = _digest(password)
    is_guest = _is_password(digest, is_guest=True)
    if not (is_guest or _is_password(digest, is_guest=False)):
        for limit, who in counters:
            limit.take(who)
        raise Problem("app.sign_in.wrong")

    earlier = _in_cookie(request.cookies)  # a guest who must sign in again gets the same copy of the sample
    if is_guest and not earlier and not rate_limits.NEW_GUESTS.take():
        raise Problem("app.sign_in.full")
    visitor = Visitor(earlier.id if earlier else secrets.token_hex(16), is_guest, digest)
    SESSION.write(visitor, request, response)
    if not is_guest:
        PRESENTERS_BROWSER.write(visitor.id, request, response)


def sign_out(request: HTTPConnection, response: Response) -> None:
    """Bars the cookie's id until it expires, since an open tab or a copy still holds the deleted cookie."""
    if visitor := _in_cookie(request.cookies):
        _signed_out().mkdir(exist_ok=True)
        for mark in _signed_out().iterdir():
            if time.time() - mark.stat().st_mtime > SESSION.seconds:
                mark.unlink(missing_ok=True)
        (_signed_out() / visitor.id).touch()
    response.delete_cookie(SESSION.name)


def _in_cookie(cookies: Mapping[str, str]) -> Visitor | None:
    fields = SESSION.read(cookies)
    return visitor if fields and not (_signed_out() / (visitor := Visitor(*fields)).id).exists() else None


def _signed_out() -> Path:
    """A folder with an empty file for each id that has signed out."""
    return settings().home / "signed-out"


def _is_password(digest: str, *, is_guest: bool) -> bool:
    password = settings().guest_password if is_guest else settings().password
    return hmac.compare_digest(digest, _digest(password)) and bool(password)


def _digest(password: str) -> str:
    return hmac.new(signing_key(), password.strip().encode(), "sha256").hexdigest()
