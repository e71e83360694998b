"""What users stored keeps opening. Never rewrite a fixture in `formats/`: each release adds its own."""

import os
import zipfile
from pathlib import Path

import psycopg
import pytest
from alembic import command

from agents.core import companies, database, history, migrations
from agents.library.search import search
from agents.marketing import drafts
from agents.marketing.sender import voice_of
from agents.orders import chat, customers, link, store
from agents.profile import store as profiles
from agents.profile.briefing import briefing
from agents.sentiment import listing, upgrade
from agents.sentiment import store as inbox_store
from agents.sentiment.learning import corrections, lessons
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


@pytest.fixture(params=FORMATS, ids=lambda file: file.stem)
def stored(request, home):
    """Puts one release's data in place: a data folder, or the dump of a PostgreSQL database."""
    with zipfile.ZipFile(request.param) as archive:
        if "postgres.sql" in archive.namelist():
            request.getfixturevalue("shared_storage")
            with psycopg.connect(os.environ["GLASSDESK_DATABASE_URL"]) as connection:
                connection.execute(archive.read("postgres.sql").decode())
        else:
            archive.extractall(home)
    return request.param.stem


def test_a_releases_data_opens_whole(stored):
    owner = companies.named("Mill Lane Café").id

    runs = history.recent(owner)
    assert {run.agent for run in runs} - {"profile"} == {"sentiment", "marketing", "seo", "orders"}
    events = [event for run in runs for event in history.replay(owner, run.id)[1]]
    assert all(event.phrase.text("en") for event in events if hasattr(event, "phrase"))

    assert search(owner, ["What does the office lunch cost?"])[0][0].text == "The Office Lunch costs $11 a person."
    profile = profiles.load(owner)
    prices = {product.name: product.price.amount for product in profile.products}
    assert prices["Office Lunch"] == 11
    if stored != "0001":  # the oldest has no price list
        assert (prices["Carrot cake"], prices["Lemon tart"]) == (24, 18)
    assert "7.13" not in briefing(profile) and "costs us" not in briefing(profile)
    assert (voice_of(owner).signature, voice_of(owner).style.samples) == ("The team at Mill Lane", 1)
    assert [correction.text for correction in corrections.listed(owner)] == ["Wicked soup"]
    upgrade.open_kept_spreadsheet(owner)
    assert {entry.reading.leaning for entry in next(listing.in_batches(owner))} == {"escalate", "thank"}
    assert audits.load(owner, audits.recent(owner)[0].id).score == 49

    # One order was placed, one waited for its yes, and one was half told.
    say("yes", "Bao", owner)
    for text in "to 5 Mill Lane at noon", "yes":
        say(text, "Chen", owner)
    totals = [
        [order.total for order in store.orders_of(customers.named(owner, name))] for name in ("Ann", "Bao", "Chen")
    ]
    assert totals == [[19], [21], [2]]
    assert chat.recall(customers.named(owner, "Ann"))["messages"][0]["text"].startswith("2 pizzas")


@pytest.mark.parametrize(
    "stored", [file for file in FORMATS if file.stem >= "0007"], indirect=True, ids=lambda file: file.stem
)
def test_what_version_0_3_added_opens_whole(stored):
    owner = companies.named("Mill Lane Café").id

    assert profiles.load(owner).business.summary == "Cakes and lunches by the mill"
    [draft] = drafts.listed(owner)
    assert "$11" in drafts.load(owner, draft.draft, draft.number).email.text
    inbox = next(listing.in_batches(owner))
    assert {(item.done, item.draft) for item in inbox} == {(False, None), (True, "Come again soon.")}
    assert inbox_store.settings(owner).topics == ["Parking"]
    assert lessons.progress(owner).rows == 61
    assert link.company_of(link.secret_of(owner)).id == owner
    assert len(store.calls_of(customers.named(owner, "Ann"), 5)) == 1
