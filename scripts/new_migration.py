"""Writes the migration from the last format to what each `agents/*/schema.py` now declares.

python -m scripts.new_migration "Add the loyalty points"
"""

import sys
from importlib import import_module

from alembic import command
from sqlalchemy import create_engine

from agents.core import migrations


def import_schemas() -> None:
    for schema in migrations.FOLDER.parents[1].glob("*/schema.py"):
        import_module(f"agents.{schema.parent.name}.schema")


if __name__ == "__main__":
    import_schemas()
    with create_engine("sqlite://").begin() as connection:
        config = migrations.config(connection)
        command.upgrade(config, "head")
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{len(migrations.REVISIONS) + 1:04}")
