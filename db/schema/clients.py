"""What staff save, and the proposals through which they save it."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    literal_column,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.schema.columns import metadata, required, serial_id, stamp

proposals = Table(
    "proposals",
    metadata,
    Column("id", Text, primary_key=True),
    *required("requester", "channel", "thread", "language"),
    Column("turn_id", BigInteger),
    Column("subject", JSONB),
    Column("plan", JSONB, nullable=False),
    Column("state", Text, nullable=False, server_default="open"),
    stamp("created_at"),
    Column("expires_at", DateTime(timezone=True), nullable=False),
    Column("decided_by", Text),
    Column("decided_at", DateTime(timezone=True)),
    Column("decided_in_turn", BigInteger),
    Column("erased", Boolean, nullable=False, server_default="false"),
    Index("proposals_to_erase", "created_at", postgresql_where=text("NOT erased")),
    Index("proposals_open", "requester", postgresql_where=text("state = 'open'")),
)

clients = Table(
    "clients",
    metadata,
    serial_id(),
    *required("name", "name_key"),
    Column("version", Integer, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("record", JSONB, nullable=False),
    # "2025:62199" for each code held, and "2020" or "2025" for each edition in use.
    Column("holdings", ARRAY(Text), nullable=False),
    stamp("changed_at"),
    UniqueConstraint("name_key", name="clients_one_per_name"),
    # With a pending list, reads after a large import would scan the table until the next vacuum.
    Index(
        "clients_by_holding",
        "holdings",
        postgresql_using="gin",
        postgresql_with={"fastupdate": "off"},
    ),
    Index("clients_by_change", "changed_at"),
    Index("clients_one_per_nib", text("(record ->> 'nib')"), unique=True),
)
NIB = literal_column("clients.record ->> 'nib'", Text)

# The heirs that a person has picked for a client's old code, and not yet saved.
drafts = Table(
    "drafts",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("client_id", ForeignKey("clients.id"), primary_key=True),
    Column("old_code", Text, primary_key=True),
    Column("heirs", ARRAY(Text), nullable=False),
    stamp("chosen_at"),
)

# Append-only, which a trigger enforces. Each row holds the whole record at that version.
client_history = Table(
    "client_history",
    metadata,
    Column("client_id", ForeignKey("clients.id"), primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("record", JSONB, nullable=False),
    Column("proposal_id", ForeignKey("proposals.id"), nullable=False, index=True),
)

precedents = Table(
    "precedents",
    metadata,
    serial_id(),
    *required("description", "code"),
    Column("added_by", ForeignKey("proposals.id"), nullable=False),
    Column("withdrawn_by", ForeignKey("proposals.id")),
    Index(
        "precedents_in_force",
        "code",
        "description",
        unique=True,
        postgresql_where=text("withdrawn_by IS NULL"),
    ),
)


notes = Table(
    "notes",
    metadata,
    serial_id(),
    *required("question", "answer", "author"),
    Column("written_on", Date, nullable=False),
    Column("added_by", ForeignKey("proposals.id"), nullable=False),
    Column("withdrawn_by", ForeignKey("proposals.id")),
    Index("notes_in_force", "question", unique=True, postgresql_where=text("withdrawn_by IS NULL")),
)
