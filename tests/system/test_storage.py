"""Bad disks, two processes, and erasing."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from agents.core import companies, conversations
from agents.core.database import Base, open_stores, reading
from agents.core.locales import Problem
from agents.library import documents
from agents.library.search import search
from agents.orders import customers, store
from pages.components import erasing
from tests.support import free_port
from tests.system.journeys import JOURNEYS, ORDER, fill_library, say

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits and permissions")


def after(setup, *arguments):
    """Runs a command in a process that `setup` has first limited."""
    program = f"import glassdesk, resource, signal; {setup}; glassdesk.main()"
    return subprocess.run([sys.executable, "-B", "-c", program, *map(str, arguments)], capture_output=True, text=True)


@posix
def test_a_full_disk_gives_one_line_and_loses_nothing(company, home, tmp_path):
    documents.add(company.id, "hours.txt", b"We open at nine.")
    open_stores.close()
    (large := tmp_path / "hours.txt").write_text("\n\n".join(f"Rule {n} is about soup." for n in range(600)))
    limit = "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (400_000,) * 2)"
    done = after(limit, "docs", "add", large, "--company", company.name)
    assert done.returncode and done.stderr.count("\n") == 1 and "is full" in done.stderr
    assert [entry.text for entry in documents.opened(company.id).entries] == ["We open at nine."]


@posix
@pytest.mark.parametrize("in_use", [False, True])
def test_a_read_only_folder_gives_one_line(home, in_use):
    if in_use:
        companies.listed()
        open_stores.close()
    home.mkdir(exist_ok=True)
    for path in *home.iterdir(), home:
        path.chmod(0o555)
    # Root may write anywhere, unless it gives up that right.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run([*plain, sys.executable, "-m", "glassdesk", "menu"], capture_output=True, text=True)
    home.chmod(0o755)
    assert done.returncode and done.stderr.count("\n") == 1 and "cannot write to" in done.stderr


def test_a_damaged_or_absent_database_is_named(home, configure):
    home.mkdir()
    (home / "glassdesk.db").write_bytes(b"These are my notes. " * 500)
    with pytest.raises(Problem, match="is damaged"):
        companies.listed()
    configure(GLASSDESK_DATABASE_URL=f"postgresql://someone:secret@127.0.0.1:{free_port()}/none")
    with pytest.raises(Problem, match="cannot be reached"):
        companies.listed()


def test_data_from_a_newer_release_is_refused_untouched(home):
    companies.listed()
    open_stores.close()
    with (database := sqlite3.connect(home / "glassdesk.db")):
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    database.close()
    before = (home / "glassdesk.db").read_bytes()
    with pytest.raises(Problem, match="newer Glassdesk"):
        companies.listed()
    open_stores.close()
    assert (home / "glassdesk.db").read_bytes() == before


@pytest.mark.usefixtures("either_storage")
def test_search_follows_what_another_process_changes(company, glassdesk, tmp_path):
    fill_library(company.id)
    documents.add(company.id, "old.txt", b"Parking is behind the bakery.")
    assert search(company.id, ["Where can I leave my car?"])[0][0].document == "old.txt"
    (new := tmp_path / "new.txt").write_text("Cars go in the garage on Mill Lane.")
    glassdesk("docs", "add", new, "--company", company.name)
    glassdesk("docs", "remove", "old.txt", "--company", company.name)
    [theirs] = glassdesk("docs", "search", "--company", company.name, "--json", lines=["garage"]).records
    ours = [hit.document for hit in search(company.id, ["Where can I leave my car?"])[0]]
    assert [hit["document"] for hit in theirs["hits"]] == ours == ["new.txt", *["shelves.txt"] * 3]


@pytest.mark.usefixtures("either_storage")
def test_two_processes_share_a_conversation_and_write_its_order_once():
    command = [sys.executable, "-m", "glassdesk", "order", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}

    def turn(process, customer, text):
        print(json.dumps({"customer": customer, "text": text}), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    with (
        subprocess.Popen(command, **pipes) as one,
        subprocess.Popen(command, **pipes) as two,
        ThreadPoolExecutor() as pool,
    ):
        list(pool.map(turn, [one, two], ["Ann", "Bob"], ["hello"] * 2))  # both set up the empty database at once
        for customer in (f"Customer {number}" for number in range(10)):
            turn(one, customer, "2 pizzas")
            turn(two, customer, "to 14 Larkmoor Road at 7pm")
            list(pool.map(turn, [one, two], [customer] * 2, ["yes"] * 2))
            assert len(store.orders_of(customers.named(companies.sample().id, customer))) == 1


def test_erasing_a_company_leaves_no_row_and_no_text(either_storage, home):
    owner = companies.guest("someone", "en")  # a copy of the sample that also takes documents
    documents.add(owner.id, "notes.txt", b"Our mascot is a QUOKKA-ON-SKATES.")
    for journey in JOURNEYS:
        journey(company_id=owner.id)
    for text in f"{ORDER}, note: QUOKKA-ON-SKATES", "yes":
        say(text, "Quokka-On-Skates", owner.id)
    erasing.erase(owner.id)

    with reading() as session:
        assert not [
            table for table in Base.metadata.sorted_tables if session.scalar(select(func.count()).select_from(table))
        ]
    assert not list(conversations.checkpointer().list(None))
    if either_storage == "embedded":
        assert not [file for file in home.rglob("*") if file.is_file() and b"quokka" in file.read_bytes().lower()]
