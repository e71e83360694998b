"""The one settings object, read from the environment and from `.env` in the working folder."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

from dotenv import dotenv_values
from platformdirs import user_data_path
from tzlocal import get_localzone

from agents.core.locales import Problem
from agents.core.text import decode

T = TypeVar("T")
DEFAULT_MODEL = "gpt-6-luna"


@dataclass(frozen=True)
class Settings:
    api_key: str = field(repr=False)
    base_url: str
    model: str
    fallback_model: str
    model_timeout: float
    engine: str
    home: Path
    encoder_path: Path | None
    database_url: str = field(repr=False)
    chroma_url: str
    timezone: ZoneInfo
    fixed_now: datetime | None
    password: str = field(repr=False)
    guest_password: str = field(repr=False)
    audit_allow: tuple[str, ...]


@cache
def settings() -> Settings:
    # `.env` stays out of os.environ, where client libraries would pick up the key and send it anywhere.
    file = Path(".env")
    saved = dotenv_values(stream=io.StringIO(decode(file.read_bytes()))) if file.is_file() else {}
    values = {name.upper(): (value or "").strip() for name, value in {**saved, **os.environ}.items()}

    def read(name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(values[name]) if values.get(name) else None
        except (ValueError, KeyError, OSError):
            raise Problem(f"core.settings.{name}", value=values[name]) from None

    return Settings(
        api_key=values.get("OPENAI_API_KEY", ""),
        base_url=values.get("OPENAI_BASE_URL", ""),
        model=values.get("OPENAI_MODEL") or DEFAULT_MODEL,
        fallback_model=values.get("GLASSDESK_FALLBACK_MODEL", ""),
        model_timeout=read("GLASSDESK_MODEL_TIMEOUT", _seconds) or 30.0,
        engine=read("GLASSDESK_ENGINE", _engine) or "auto",
        home=read("GLASSDESK_HOME", _folder) or user_data_path("glassdesk", appauthor=False),
        encoder_path=read("GLASSDESK_ENCODER_PATH", _folder),
        database_url=values.get("GLASSDESK_DATABASE_URL", ""),
        chroma_url=values.get("GLASSDESK_CHROMA_URL", ""),
        timezone=read("GLASSDESK_TIMEZONE", ZoneInfo) or get_localzone(),
        fixed_now=read("GLASSDESK_NOW", datetime.fromisoformat),
        password=values.get("GLASSDESK_PASSWORD", ""),
        guest_password=values.get("GLASSDESK_GUEST_PASSWORD", ""),
        audit_allow=tuple(values.get("GLASSDESK_AUDIT_ALLOW", "").lower().replace(",", " ").split()),
    )


def now() -> datetime:
    """The time at the business."""
    fixed, zone = settings().fixed_now, settings().timezone
    if fixed is None:
        return datetime.now(zone)
    return fixed.astimezone(zone) if fixed.tzinfo else fixed.replace(tzinfo=zone)


def _engine(value: str) -> str:
    if (name := value.lower().replace("-", "")) not in ("auto", "builtin", "connected"):
        raise ValueError(value)
    return name


def _seconds(value: str) -> float:
    if not 0 < (seconds := float(value)) <= 3600:
        raise ValueError(value)
    return seconds


def _folder(value: str) -> Path:
    return Path(value).expanduser().resolve()
