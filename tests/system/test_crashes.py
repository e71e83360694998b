"""Fifty kills at random moments. What was acknowledged is whole at the next start, and nothing is doubled."""

import multiprocessing
import os
import random
import re
import time
from contextlib import suppress

from sqlalchemy import select

from agents.core import companies
from agents.core.database import open_stores, reading
from agents.library import documents, index, shelf
from agents.library.schema import Passage
from agents.library.search import search
from agents.orders import customers, store
from tests.system import crashing
from tests.system.journeys import fill_library, say

processes = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
if os.name != "nt":
    processes.set_forkserver_preload(["tests.system.crashing", "chromadb", "alembic.command", "bm25s"])


def killed(job, first, within):
    """What the job acknowledged before it was killed, at most `within` seconds after its first word."""
    open_stores.close()
    ours, theirs = processes.Pipe(duplex=False)
    process = processes.Process(target=crashing.work, args=(job, dict(os.environ), theirs, first))
    process.start()
    theirs.close()
    heard = [ours.recv()]
    time.sleep(random.Random(first).uniform(0, within))
    process.kill()
    process.join()
    with suppress(EOFError):
        while True:
            heard.append(ours.recv())
    return heard


def test_kills_during_the_first_migration(configure, tmp_path):
    for attempt in range(14):
        configure(GLASSDESK_HOME=tmp_path / str(attempt))
        killed(crashing.migrate, attempt, within=0.15)
        assert len(companies.listed()) == 3
        assert "Pizza" in say("menu").state["messages"][-1]["text"]


def test_kills_during_uploads():
    acknowledged = {}
    fill_library(companies.named("Uploader", create=True).id)
    for attempt in range(18):
        acknowledged |= {f"{version % 3}.txt": version for version in killed(crashing.upload, attempt * 1000, 0.6)}
        company_id = companies.named("Uploader").id
        shelf.forget(company_id)
        entries = documents.opened(company_id).entries
        for name, version in acknowledged.items():
            editions = re.findall(r"Edition (\d+)", " ".join(entry.text for entry in entries if entry.document == name))
            assert len(editions) == crashing.PARAGRAPHS and len(set(editions)) == 1
            assert int(editions[0]) >= version  # a later one may have been written but not acknowledged
        assert search(company_id, ["soup"])[0]
        with reading() as session:
            in_sql = set(map(str, session.scalars(select(Passage.id))))
        assert set(index._client().get_collection(f"company-{company_id}").get()["ids"]) == in_sql


def test_kills_during_orders():
    for attempt in range(18):
        heard = killed(crashing.order, attempt * 1000, within=0.15)
        stage, last = heard[-1]
        if stage == "summarised":  # this customer saw no receipt, and so says yes again
            say("yes", f"Customer {last}")
        for number in {number for _, number in heard}:
            [order] = store.orders_of(customers.named(companies.sample().id, f"Customer {number}"))
            assert [(line.food_item.sku, line.quantity) for line in order.lines] == [("pizza", 2)]
