"""The email generator's table."""

from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from agents.core.database import Base, CompanyId


class Sender(Base):
    """How a company signs and writes."""

    __tablename__ = "senders"

    company_id: Mapped[CompanyId] = mapped_column(primary_key=True)
    signature: Mapped[str] = mapped_column(default="")
    style: Mapped[dict[str, Any] | None] = mapped_column(JSON)  # what was learned; the emails themselves are not kept
