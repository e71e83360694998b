"""The connection that Settings keeps on this machine. Its key goes to the system's keyring, or nowhere."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from agents.core.settings import settings

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "Glassdesk"


class SavedConnection(BaseModel, frozen=True):
    base_url: str
    model: str
    fallback_model: str
    needs_key: bool


def load() -> SavedConnection | None:
    try:
        return SavedConnection.model_validate_json(_file().read_bytes())
    except (OSError, ValueError):
        return None


def key_of(saved: SavedConnection) -> str:
    """Empty if there is no keyring, or it is locked."""
    with suppress(Exception):  # each system's keyring has errors of its own
        if saved.needs_key and (keyring := _keyring()):
            return keyring.get_password(SERVICE, _account(saved)) or ""
    return ""


def save(saved: SavedConnection, api_key: str) -> None:
    forget()
    _file().parent.mkdir(parents=True, exist_ok=True)
    _file().write_text(saved.model_dump_json(indent=1), encoding="utf-8")
    with suppress(Exception):  # `key_of` then finds none, and Settings says so
        if api_key and (keyring := _keyring()):
            keyring.set_password(SERVICE, _account(saved), api_key)


def forget() -> None:
    with suppress(Exception):
        if (saved := load()) and saved.needs_key and (keyring := _keyring()):
            keyring.delete_password(SERVICE, _account(saved))
    _file().unlink(missing_ok=True)


def has_keyring() -> bool:
    return _keyring() is not None


def _keyring() -> "KeyringBackend | None":
    """The system's own. Backends that write plain files, and the one that stands for none, rank below 1."""
    import keyring

    found = keyring.get_keyring()
    return next((backend for backend in getattr(found, "backends", [found]) if backend.priority >= 1), None)


def _account(saved: SavedConnection) -> str:
    """Names the address, so that a key is only ever found for the server that it was typed for."""
    return f"{saved.base_url} ({settings().home})"


def _file() -> Path:
    return settings().home / "connection.json"
