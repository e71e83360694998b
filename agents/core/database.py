"""The SQL database, which holds the truth: connections, transactions and the base of every table."""

import atexit
import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, ClassVar

from sqlalchemy import URL, DateTime, Dialect, Engine, ForeignKey, MetaData, TypeDecorator, create_engine, event, exc
from sqlalchemy.engine import make_url
from sqlalchemy.orm import DeclarativeBase, Session, mapped_column

from agents.core.locales import Problem
from agents.core.settings import settings

BUSY_SECONDS = 30
_DISK_ERRORS = {errno.ENOSPC, errno.EFBIG, errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST}
_opening = threading.Lock()
# Everything that holds stored data open, and how to close it.
open_stores = ExitStack()
atexit.register(open_stores.close)


class Instant(TypeDecorator[datetime]):
    """A moment, stored in UTC and read back in the business's zone. SQLite would otherwise drop the zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(settings().timezone)


class Base(DeclarativeBase):
    type_annotation_map: ClassVar = {datetime: Instant}
    # Named constraints can be altered by later migrations, on SQLite too.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )


# The column by which a row belongs to a company, and is erased with it.
CompanyId = Annotated[str, mapped_column(ForeignKey("companies.id", ondelete="CASCADE"), index=True)]


def url() -> URL:
    if not settings().database_url:
        return URL.create("sqlite", database=str(settings().home / "glassdesk.db"))
    try:
        given = make_url(settings().database_url)
    except (exc.ArgumentError, ValueError):
        raise Problem("core.storage.bad_url") from None
    if given.get_backend_name() in ("postgres", "postgresql"):
        return given.set(drivername="postgresql+psycopg")
    if given.get_backend_name() == "sqlite" and given.database:
        return given
    raise Problem("core.storage.bad_url")


def engine() -> Engine:
    with _opening, storage_errors():
        return _open(url())


def reading() -> AbstractContextManager[Session]:
    """A session for queries. Its objects stay usable after it closes."""
    return _session("BEGIN")


def writing() -> AbstractContextManager[Session]:
    """One transaction, committed on leaving. On SQLite it holds the only write lock: keep slow work outside."""
    return _session("BEGIN IMMEDIATE")


def prepare_sqlite(connection: sqlite3.Connection, _record: object = None) -> None:
    # secure_delete overwrites what is deleted, so that erased text does not linger in free pages.
    for pragma in "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON":
        connection.execute(f"PRAGMA {pragma}")


def check_writable() -> None:
    with writing() as session:
        session.connection().exec_driver_sql("UPDATE companies SET name = name")


def wipe_deleted() -> None:
    """Empty SQLite's write-ahead log, which still holds old copies of erased rows."""
    if engine().dialect.name == "sqlite":
        with storage_errors(), engine().connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn a full disk, a read-only folder or a lost database into a sentence."""
    try:
        yield
    except Exception as error:
        cause = getattr(error, "orig", error)
        # Both drivers use these standard names, and the checkpointers raise them unwrapped.
        kinds = [kind.__name__ for kind in type(cause).__mro__]
        from_disk = isinstance(cause, OSError) and cause.errno in _DISK_ERRORS
        if not (from_disk or "OperationalError" in kinds or kinds[0] == "DatabaseError"):
            raise
        raise _explain(str(cause).lower()) from error


def _explain(message: str) -> Problem:
    causes = {
        "full": ("is full", "no space", "disk i/o", "too large"),
        "read_only": ("readonly", "read-only", "permi", "unable to open", "not a directory", "file exists"),
        "busy": ("locked", "deadlock"),
        "damaged": ("malformed", "not a database"),
    }
    cause = next((name for name, signs in causes.items() if any(sign in message for sign in signs)), "unreachable")
    return Problem(f"core.storage.{cause}", folder=str(settings().home))


@contextmanager
def _session(sqlite_begin: str) -> Iterator[Session]:
    with storage_errors(), Session(engine(), expire_on_commit=False) as session, session.begin():
        if session.get_bind().dialect.name == "sqlite":
            session.connection().exec_driver_sql(sqlite_begin)
        yield session


@cache
def _open(address: URL) -> Engine:
    from filelock import FileLock

    from agents.core.migrations import bring_up_to_date

    settings().home.mkdir(mode=0o700, parents=True, exist_ok=True)
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 8, "max_overflow": 32}
    if address.get_backend_name() == "sqlite":
        # The driver's own BEGIN comes late and never before DDL, so `_session` issues it instead.
        opened = create_engine(address, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None}, **options)
        event.listen(opened, "connect", prepare_sqlite)
    else:
        try:
            opened = create_engine(address, connect_args={"connect_timeout": 5}, pool_pre_ping=True, **options)
        except ImportError:
            raise Problem("core.storage.no_driver") from None
    open_stores.callback(_open.cache_clear)
    open_stores.callback(opened.dispose)
    with FileLock(settings().home / "opening.lock"):  # SQLite does not wait its turn when it first switches to WAL
        bring_up_to_date(opened)
    return opened
