"""Creates the tables that each `agents/*/schema.py` declares."""

from importlib import import_module
from pathlib import Path

from sqlalchemy import Engine

from agents.core.database import Base


def bring_up_to_date(engine: Engine) -> None:
    for schema in sorted(Path(__file__).parents[2].glob("*/schema.py")):
        import_module(f"agents.{schema.parent.name}.schema")
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        Base.metadata.create_all(connection)
