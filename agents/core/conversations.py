"""Conversations, kept by LangGraph's own checkpointer in the same database as everything else."""

import sqlite3
import threading
import time
from functools import cache
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from sqlalchemy import URL

from agents.core import database
from agents.core.schema import Company, Conversation

_SETUP_LOCK = 0x676C6132  # any number that other users of the database are unlikely to pick
_PRUNE = """DELETE FROM {table} WHERE thread_id = ?1
    AND checkpoint_id < (SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ?1 AND checkpoint_ns = '')"""
_opening = threading.Lock()


def checkpointer() -> BaseCheckpointSaver[Any]:
    address = database.engine().url
    with _opening, database.storage_errors():
        return _sqlite(address) if address.get_backend_name() == "sqlite" else _postgres(address)


def thread(company_id: str, name: str) -> str:
    """The id of a company's conversation, recorded so that it is erased with the company."""
    thread_id = f"{company_id}:{name}"
    with database.reading() as session:
        if session.get(Conversation, thread_id):
            return thread_id
    with database.writing() as session:
        session.get(Company, company_id, with_for_update=True)
        session.merge(Conversation(thread_id=thread_id, company_id=company_id))
    return thread_id


def prune(thread_id: str) -> None:
    """Keep only a conversation's latest checkpoint. The older ones hold messages that the chat has dropped."""
    saver: Any = checkpointer()
    with database.storage_errors():
        if database.url().get_backend_name() != "sqlite":
            saver.prune([thread_id])
            return
        with saver.cursor() as cursor:  # the SQLite saver has no `prune`
            for table in "writes", "checkpoints":
                cursor.execute(_PRUNE.format(table=table), [thread_id])


@cache
def _sqlite(address: URL) -> BaseCheckpointSaver[Any]:
    from langgraph.checkpoint.sqlite import SqliteSaver

    connection = sqlite3.connect(str(address.database), timeout=database.BUSY_SECONDS, check_same_thread=False)
    database.prepare_sqlite(connection)
    saver = SqliteSaver(connection)
    saver.setup()
    database.open_stores.callback(_sqlite.cache_clear)
    database.open_stores.callback(connection.close)
    return saver


@cache
def _postgres(address: URL) -> BaseCheckpointSaver[Any]:
    from langgraph.checkpoint.postgres import PostgresSaver
    from psycopg.rows import dict_row
    from psycopg_pool import ConnectionPool

    pool: Any = ConnectionPool(
        address.set(drivername="postgresql").render_as_string(hide_password=False),
        kwargs={"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row},
        min_size=1,
        max_size=4,
        timeout=10,
        check=ConnectionPool.check_connection,
        open=True,
    )
    saver = PostgresSaver(pool)
    with pool.connection() as connection:
        # Polled, because a session that waits for the lock would in turn block setup's CREATE INDEX CONCURRENTLY.
        while not connection.execute("SELECT pg_try_advisory_lock(%s) AS held", [_SETUP_LOCK]).fetchone()["held"]:
            time.sleep(0.05)
        try:
            saver.setup()
        finally:
            connection.execute("SELECT pg_advisory_unlock(%s)", [_SETUP_LOCK])
    database.open_stores.callback(_postgres.cache_clear)
    database.open_stores.callback(pool.close)
    return saver
