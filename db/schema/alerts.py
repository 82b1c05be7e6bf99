"""What each change of the fact tables did to the clients."""

from sqlalchemy import Column, DateTime, Integer, Table, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB

from db.schema.columns import metadata, required, serial_id, stamp

# One row for each state of the tables that a process has seen.
alerts = Table(
    "alerts",
    metadata,
    serial_id(),
    *required("mark"),
    stamp("seen_at"),
    # Only the newest row keeps them: a release takes its shipped tables away with it.
    Column("tables", JSONB),
    # Both are null where no table differed. The summary leaves out most changes and names.
    Column("summary", JSONB),
    Column("digest", JSONB),
    Column("clients_hit", Integer, nullable=False, server_default="0"),
    stamp("due_at"),
    Column("sent_at", DateTime(timezone=True)),
    UniqueConstraint("mark", name="alerts_one_per_mark"),
)
