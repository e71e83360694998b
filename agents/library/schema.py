"""The library's tables."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from agents.core.database import Base, CompanyId


class Document(Base):
    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("company_id", "name"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    name: Mapped[str]
    digest: Mapped[str]
    added_at: Mapped[datetime]
    passages: Mapped[list["Passage"]] = relationship(cascade="all, delete-orphan", passive_deletes=True)


class Passage(Base):
    __tablename__ = "passages"
    __table_args__ = ({"sqlite_autoincrement": True},)  # the index relies on ids never being reused

    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), index=True)
    page: Mapped[int | None]
    text: Mapped[str]
    vector: Mapped[bytes]  # kept here too, so that Chroma is rebuilt without encoding again
