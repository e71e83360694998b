"""A model server and how to reach it. Light to import: the client itself is in `llm.client`."""

import ipaddress
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

from agents.core.llm import providers, remembered
from agents.core.locales import Phrase, Problem
from agents.core.settings import Settings, settings

PAUSE_SECONDS = 60
HOSTED_TIMEOUT = 45  # seconds
LOCAL_TIMEOUT = 180  # a laptop loads the model, and reads the prompt, before its first word


@dataclass(frozen=True)
class Connection:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    fallback_model: str = ""
    allows_call: Callable[[], bool] = field(default=lambda: True, compare=False)  # a guest's rate limit
    failures: dict[str, tuple[float, Phrase]] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "base_url", providers.api_root(self.base_url))
            address = urlsplit(self.base_url)
            usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise Problem("core.model.bad_url")
        if not (self.api_key.isascii() and self.api_key.isprintable()):  # it travels in a header
            raise Problem("core.model.bad_key")

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def provider(self) -> str:
        return providers.recognise(self.base_url)

    @property
    def remote_host(self) -> str:
        """The other machine that gets what is sent, and so needs the user's agreement. Empty if there is none."""
        if not is_loopback(self.host):
            return self.host
        return "ollama.com" if any(map(_is_ollama_cloud, self.models)) else ""

    @property
    def is_local(self) -> bool:
        """Whether the model runs on this machine or its network, so is likely slow and short of room."""
        try:
            nearby = not ipaddress.ip_address(self.host).is_global
        except ValueError:
            nearby = "." not in self.host or self.host.endswith((".local", ".lan", ".internal"))
        return nearby and not _is_ollama_cloud(self.model)

    @property
    def timeout(self) -> float:
        """Seconds of silence after which a call has timed out."""
        return settings().model_timeout or (LOCAL_TIMEOUT if self.is_local else HOSTED_TIMEOUT)

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.model, self.fallback_model))))

    def pause(self, model: str, reason: Phrase) -> None:
        """Leave a failed model alone for a while, so that later steps do not each wait for it again."""
        self.failures[model] = time.monotonic() + PAUSE_SECONDS, reason

    def why_paused(self, model: str) -> Phrase | None:
        until, reason = self.failures.get(model, (0.0, None))
        return reason if time.monotonic() < until else None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_ollama_cloud(model: str) -> bool:
    """Ollama passes these on to its makers' servers."""
    return model.endswith((":cloud", "-cloud"))


def configured() -> Connection | None:
    """The connection that the environment names, or else the remembered one. None is the built-in engine."""
    return _configured(settings(), remembered.load())


def remember(connection: Connection | None) -> None:
    """Keep a connection on this machine, in place of any other."""
    if connection is None:
        remembered.forget()
    else:
        saved = remembered.SavedConnection(
            base_url=connection.base_url,
            model=connection.model,
            fallback_model=connection.fallback_model,
            needs_key=bool(connection.api_key),
        )
        remembered.save(saved, connection.api_key)
    _configured.cache_clear()


def lacks_key() -> bool:
    """Whether a connection is remembered, but its key could not be."""
    return settings().engine != "builtin" and remembered.load() is not None and configured() is None


@cache
def _configured(given: Settings, saved: remembered.SavedConnection | None) -> Connection | None:
    if given.engine == "builtin":
        return None
    if given.names_server:
        address = given.base_url or providers.PROVIDERS["openai"].address
        return Connection(address, given.model, given.api_key, given.fallback_model)
    if saved and ((api_key := remembered.key_of(saved)) or not saved.needs_key):
        return Connection(saved.base_url, saved.model, api_key, saved.fallback_model)
    if given.engine == "connected":
        raise Problem("core.model.not_set")
    return None
