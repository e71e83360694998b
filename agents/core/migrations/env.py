"""Alembic's entry point. The caller owns the connection and its transaction."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

from agents.core.database import Base


def _is_ours(name: str | None, kind: str, _parents: object) -> bool:
    return kind != "table" or name in Base.metadata.tables  # the checkpointer looks after its own tables


def _stored_type(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A migration names the stored type, so that it never depends on today's code."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    include_name=_is_ours,
    render_item=_stored_type,
    render_as_batch=True,
)
context.run_migrations()
