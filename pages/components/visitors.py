"""Who may come in when the app has a password: the presenter, and guests."""

import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from hashlib import sha256

from agents.core.locales import Problem
from agents.core.settings import settings

COOKIE = "glassdesk_visitor"
STAY = 12 * 3600  # seconds
MAX_GUESTS = 300
GUEST_CALLS, ROOM_CALLS = 20, 200  # model calls a minute: for each guest, and for all of them
ADDRESS_MISSES, ALL_MISSES = 10, 100  # wrong passwords a minute: from one address, and from all


class Allowance:
    """So many uses within any minute."""

    def __init__(self, limit: int) -> None:
        self._uses: deque[float] = deque(maxlen=limit)
        self._lock = threading.Lock()

    def take(self) -> bool:
        with self._lock:
            if len(self._uses) == self._uses.maxlen and time.monotonic() - self._uses[0] < 60:
                return False
            self._uses.append(time.monotonic())
            return True


@dataclass(frozen=True)
class Visitor:
    is_guest: bool
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    leaves_at: float = field(default_factory=lambda: time.time() + STAY)
    calls: Allowance = field(default_factory=lambda: Allowance(GUEST_CALLS))


class Door:
    """Sign-ins live in memory, so a restart or a changed password signs everyone out."""

    def __init__(self) -> None:
        self._inside: dict[str, Visitor] = {}
        self._misses: deque[tuple[float, str]] = deque(maxlen=ALL_MISSES)
        self._room_calls = Allowance(ROOM_CALLS)

    def admit(self, password: str, address: str) -> str:
        """A token for the cookie. Past the limit, even the right password must wait, or guessing could go on."""
        recent = [source for moment, source in self._misses if time.monotonic() - moment < 60]
        if len(recent) >= ALL_MISSES or recent.count(address) >= ADDRESS_MISSES:
            raise Problem("app.door.too_many")
        is_presenter, is_guest = _same(password, settings().password), _same(password, settings().guest_password)
        if not (is_presenter or is_guest):
            self._misses.append((time.monotonic(), address))
            raise Problem("app.door.wrong")
        self._inside = {token: visitor for token, visitor in self._inside.items() if visitor.leaves_at > time.time()}
        if is_guest and sum(visitor.is_guest for visitor in self._inside.values()) >= MAX_GUESTS:
            raise Problem("app.door.full")
        token = secrets.token_urlsafe(32)
        self._inside[token] = Visitor(is_guest)
        return token

    def visitor(self, token: str | None) -> Visitor | None:
        found = self._inside.get(token or "")
        return found if found and found.leaves_at > time.time() else None

    def allows_call(self, guest: Visitor) -> bool:
        return guest.calls.take() and self._room_calls.take()


def _same(given: str, password: str) -> bool:
    # Digests have one length, so the time taken tells nothing of the password's.
    digests = (sha256(text.strip().encode()).digest() for text in (given, password))
    return secrets.compare_digest(*digests) and bool(password)


door = Door()
