"""Brings the database to this release's format, with Alembic. `scripts/new_migration.py` writes the next step."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, inspect

from agents.core.locales import Problem

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).parent
REVISIONS = sorted(file.name.partition("_")[0] for file in FOLDER.glob("versions/[0-9]*.py"))
_LOCK = 0x676C6131  # any number that other users of the database are unlikely to pick


def bring_up_to_date(engine: Engine) -> None:
    with engine.connect() as connection:
        if _revision(connection) == REVISIONS[-1]:
            return
    from alembic import command  # slow to import, and seldom needed

    # One transaction under a lock: a crash leaves the old format, and a second process finds the new one.
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # Altering a table means dropping it, which must not cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
        command.upgrade(config(connection), "head")
    engine.dispose()  # so that no connection stays without foreign keys


def config(connection: Connection) -> "Config":
    from alembic.config import Config

    given = Config(attributes={"connection": connection})
    given.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return given


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in REVISIONS:
        raise Problem("core.storage.newer")
    return found
