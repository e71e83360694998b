"""Loads the slow parts in the background once the first page is up, so that the first click is as quick as the rest."""

import gc
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from pages.components import navigation

log = logging.getLogger(__name__)
# Two threads that enter LangChain's circular imports at different points can each find the other half loaded.
graphs_loaded = threading.Event()
finished = threading.Event()
_needed = threading.Event()
_started = threading.Lock()


def open_database() -> None:
    """Opens it in the background as the server starts, while the browser is still loading the app."""

    def work() -> None:
        with _errors_ignored():
            import_module("agents.core.companies").listed()

    threading.Thread(target=work, name="open-database", daemon=True).start()


def start() -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_work, name="warm-up", daemon=True).start()


def wait_for_graphs() -> None:
    _needed.set()
    start()
    graphs_loaded.wait()


def _work() -> None:
    _needed.wait(1)  # seconds in which the browser fetches the rest of Home from a server that is not busy
    for name in "profile", *navigation.AGENTS:
        with _errors_ignored():
            _ = navigation.load(name).diagram
    graphs_loaded.set()
    with _errors_ignored():
        from agents.core.encoder import encode
        from pages.components.erasing import erase_expired_guests

        for module in "pandas", "chromadb", "bm25s":
            import_module(module)
        erase_expired_guests()
        encode(["ready"])
    gc.collect()
    gc.freeze()  # later collections then skip all that was loaded
    finished.set()


@contextmanager
def _errors_ignored() -> Iterator[None]:
    """Ignores errors: the page that needs the same part meets them again, and reports them."""
    try:
        yield
    except Exception as error:
        log.info("Warm-up: %r", error)
