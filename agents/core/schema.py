"""The tables that all agents share. Each agent declares its own in its `schema.py`."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from agents.core.database import Base, CompanyId


class Company(Base):
    __tablename__ = "companies"

    id: Mapped[str] = mapped_column(primary_key=True)  # random, so never reused
    name: Mapped[str]
    lookup: Mapped[str] = mapped_column(unique=True)  # the folded name
    sample: Mapped[str | None]  # the language of the sample that it is a copy of
    expires_at: Mapped[datetime | None]  # set for a guest's copy alone
    approved_hosts: Mapped[list[str]] = mapped_column(JSON, default=list)  # model servers that may see its material


class Seeded(Base):
    """Marks that one agent has filled a sample company, so that what the user then removes stays removed."""

    __tablename__ = "seeded"

    company_id: Mapped[CompanyId] = mapped_column(primary_key=True)
    part: Mapped[str] = mapped_column(primary_key=True)


class Conversation(Base):
    """Ties a checkpointer's thread to its company, so that it is erased with it."""

    __tablename__ = "conversations"

    thread_id: Mapped[str] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]


class StoredRun(Base):
    __tablename__ = "runs"

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    agent: Mapped[str]
    title: Mapped[str]
    status: Mapped[str]
    engine: Mapped[str]
    started_at: Mapped[datetime]
    seconds: Mapped[float]
    model_calls: Mapped[int]
    tokens: Mapped[int | None]  # as the server reported them; None if it reported none
    retries: Mapped[int]
    fallbacks: Mapped[int]
    diagram: Mapped[list[list[Any]]] = mapped_column(JSON, deferred=True)
    events: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
