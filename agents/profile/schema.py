"""The profile's tables: what was found in each source, and the owner's decisions."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from agents.core.database import Base, CompanyId


class StoredFindings(Base):
    __tablename__ = "findings"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a row is replaced, never updated, so ids tell of changes

    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), index=True)
    author: Mapped[str]  # builtin or connected
    revision: Mapped[int]  # the document's, when these were found
    records: Mapped[str] = mapped_column(Text, deferred=True)  # `Findings`, as JSON


class Decision(Base):
    """The owner's edit of a record or the business, or their answer to a doubt. It survives a new reading."""

    __tablename__ = "decisions"
    __table_args__ = (UniqueConstraint("company_id", "subject"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    subject: Mapped[str]  # the id of the record or doubt, or "business"
    kind: Mapped[str]  # product, offer, answer, point, business or doubt
    value: Mapped[dict[str, Any]] = mapped_column(JSON)  # the whole record, in case its source stops listing it
    fields: Mapped[list[str]] = mapped_column(JSON)  # those that the owner set; the others follow the source
