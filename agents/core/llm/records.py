"""What is known of each model: its server's quirks, and how its trial went.

It is a file in the data folder, not a table, as `localhost` differs between machines that share a database.
"""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from agents.core.connection import Connection
from agents.core.llm.dialect import Quirk
from agents.core.settings import settings

TaskResult = Literal["passed", "wrong", "slow", "no_tools"]


class Trial(BaseModel, frozen=True):
    verdicts: dict[str, TaskResult]  # by job
    turn_seconds: float | None  # of one chat turn, if any was finished


class ModelRecord(BaseModel, frozen=True):
    quirks: frozenset[Quirk] = frozenset()
    trial: Trial | None = None
    insisted: frozenset[str] = frozenset()  # jobs that the user gives the model whatever the trial says


_RECORDS = TypeAdapter(dict[str, ModelRecord])


def load(connection: Connection, model: str = "") -> ModelRecord:
    return _all().get(_key(connection, model), ModelRecord())


def update(connection: Connection, model: str = "", /, **changes: Any) -> None:
    from filelock import FileLock

    file = _file()
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        changed = {_key(connection, model): load(connection, model).model_copy(update=changes)}
        unfinished = file.with_suffix(".part")
        unfinished.write_bytes(_RECORDS.dump_json(_all() | changed, indent=1))
        unfinished.replace(file)


def _all() -> dict[str, ModelRecord]:
    try:
        return _RECORDS.validate_json(_file().read_bytes())
    except (OSError, ValueError):  # all of it can be learnt again
        return {}


def _file() -> Path:
    return settings().home / "models.json"


def _key(connection: Connection, model: str) -> str:
    return f"{model or connection.model} at {connection.base_url.rpartition('@')[2]}"  # without any password
