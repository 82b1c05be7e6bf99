"""Messages and clicks."""

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Double,
    Index,
    Integer,
    Numeric,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from db.schema.columns import metadata, required, serial_id, stamp

_ASKED_IN = text("COALESCE(moved_from, channel)")

# The queue, the conversation history and the usage record: one row for each message or click.
turns = Table(
    "turns",
    metadata,
    serial_id(),
    *required("channel", "thread", "user_id", "event_key"),
    Column("client_msg_id", Text),
    Column("sent_at", Numeric, nullable=False),
    Column("is_message", Boolean, nullable=False),
    Column("request", JSONB),
    Column("state", Text, nullable=False, server_default="queued"),
    Column("attempt", Integer, nullable=False, server_default="0"),
    # How many of the attempts were put off because Slack or Postgres was away.
    Column("outages", Integer, nullable=False, server_default="0"),
    # Where it was asked, if it was answered elsewhere and now belongs to that conversation.
    Column("moved_from", Text),
    # When a queued turn may start, or when a running turn's lease ends.
    stamp("available_at"),
    Column("reply", JSONB),
    Column("memory", JSONB),
    Column("trace", JSONB),
    Column("route", Text),
    Column("kind", Text),
    Column("ending", Text),
    Column("rounds", Integer),
    Column("input_tokens", Integer),
    Column("output_tokens", Integer),
    Column("cost", Double),
    Column("tool_calls", JSONB),
    stamp("created_at"),
    Column("finished_at", DateTime(timezone=True)),
    Index("turns_once", _ASKED_IN, "event_key", unique=True),
    Index("turns_once_by_client_id", _ASKED_IN, "client_msg_id", unique=True),
    Index("turns_by_thread", "channel", "thread", "id"),
    Index("turns_by_age", "created_at"),
    Index("turns_unerased", "created_at", postgresql_where=text("request IS NOT NULL")),
    # Partial, so that claiming never touches finished turns.
    Index("turns_unfinished", "id", postgresql_where=text("state IN ('queued', 'running')")),
    Index(
        "turns_one_running_per_thread",
        "channel",
        "thread",
        unique=True,
        postgresql_where=text("state = 'running'"),
    ),
)
