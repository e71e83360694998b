"""The sentiment router's tables."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from agents.core.database import Base, CompanyId


class Correction(Base):
    __tablename__ = "corrections"

    company_id: Mapped[CompanyId] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)  # of the message without case, spaces or punctuation
    text: Mapped[str]
    sentiment: Mapped[str]
    topic: Mapped[str]
    urgent: Mapped[bool]
    made_at: Mapped[datetime]


class KeptInbox(Base):
    """A company's latest spreadsheet, with its results."""

    __tablename__ = "inboxes"

    company_id: Mapped[CompanyId] = mapped_column(primary_key=True)
    content: Mapped[bytes]  # compressed JSON
