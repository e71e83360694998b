"""What users stored keeps opening. Never rewrite a fixture in `formats/`: each release adds its own."""

import zipfile
from pathlib import Path

import pytest
from alembic import command

from agents.core import companies, database, history, migrations
from agents.library.search import search
from agents.marketing.sender import voice_of
from agents.orders import chat, customers, store
from agents.seo import audits
from scripts.new_migration import import_schemas
from tests.system.journeys import say

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.zip"))


@pytest.mark.usefixtures("either_storage")
def test_the_migrations_build_what_the_schemas_declare():
    import_schemas()
    with database.engine().begin() as connection:
        try:
            command.check(migrations.config(connection))
        except Exception as differences:
            pytest.fail(f"Run scripts/new_migration.py: {differences}")
