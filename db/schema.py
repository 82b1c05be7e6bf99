"""Every table. A change here needs a migration in `migrations/versions`; a test compares them."""

from datetime import datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    MetaData,
    Numeric,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = MetaData()


def _serial_id() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def _required(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


def _stamp(name: str) -> Column[datetime]:
    return Column(name, DateTime(timezone=True), nullable=False, server_default=func.now())


entries = Table(
    "entries",
    metadata,
    Column("edition", SmallInteger, primary_key=True),
    Column("code", Text, primary_key=True),
    *_required("title", "description"),
    Column("parent", Text),
)

conversions = Table(
    "conversions",
    metadata,
    Column("code_2020", Text, primary_key=True),
    Column("code_2025", Text, primary_key=True),
)

# Tables of facts that an operator loaded in place of the shipped ones. The newest of a kind wins.
fact_tables = Table(
    "fact_tables",
    metadata,
    _serial_id(),
    *_required("kind", "source"),
    Column("as_of", Date, nullable=False),
    Column("rows", JSONB, nullable=False),
    _stamp("loaded_at"),
)

# Replicas compare these stamps with what they hold in memory before each turn.
data_versions = Table(
    "data_versions",
    metadata,
    Column("subject", Text, primary_key=True),
    *_required("version"),
    _stamp("changed_at"),
)

# The queue, the conversation history and the usage record: one row for each message or click.
turns = Table(
    "turns",
    metadata,
    _serial_id(),
    *_required("channel", "thread", "user_id", "event_key"),
    Column("client_msg_id", Text),
    Column("sent_at", Numeric, nullable=False),
    Column("is_message", Boolean, nullable=False),
    Column("request", JSONB),
    Column("state", Text, nullable=False, server_default="queued"),
    Column("attempt", Integer, nullable=False, server_default="0"),
    # When a queued turn may start, or when a running turn's lease ends.
    _stamp("available_at"),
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
    _stamp("created_at"),
    Column("finished_at", DateTime(timezone=True)),
    UniqueConstraint("channel", "event_key", name="turns_once"),
    Index("turns_once_by_client_id", "channel", "client_msg_id", unique=True),
    Index("turns_by_thread", "channel", "thread", "id"),
    Index("turns_by_age", "created_at"),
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

feedback = Table(
    "feedback",
    metadata,
    Column("turn_id", ForeignKey("turns.id"), primary_key=True),
    Column("user_id", Text, primary_key=True),
    Column("helpful", Boolean, nullable=False),
    _stamp("given_at"),
)

# `spender` is a user id, or "*" for the whole workspace.
spend = Table(
    "spend",
    metadata,
    Column("day", Date, primary_key=True),
    Column("spender", Text, primary_key=True),
    Column("dollars", Double, nullable=False),
)

proposals = Table(
    "proposals",
    metadata,
    Column("id", Text, primary_key=True),
    *_required("requester", "channel", "thread", "language", "subject"),
    Column("plan", JSONB, nullable=False),
    Column("state", Text, nullable=False, server_default="open"),
    _stamp("created_at"),
    Column("expires_at", DateTime(timezone=True), nullable=False),
    Column("decided_by", Text),
    Column("decided_at", DateTime(timezone=True)),
    Column("decided_in_turn", BigInteger),
    Index("proposals_open", "requester", postgresql_where=text("state = 'open'")),
)

clients = Table(
    "clients",
    metadata,
    _serial_id(),
    *_required("name", "name_key"),
    Column("version", Integer, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("record", JSONB, nullable=False),
    # "2025:62199" for each code held, and "2020" or "2025" for each edition in use.
    Column("holdings", ARRAY(Text), nullable=False),
    _stamp("changed_at"),
    UniqueConstraint("name_key", name="clients_one_per_name"),
    # With a pending list, reads after a large import would scan the table until the next vacuum.
    Index(
        "clients_by_holding",
        "holdings",
        postgresql_using="gin",
        postgresql_with={"fastupdate": "off"},
    ),
    Index("clients_by_change", "changed_at"),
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
    _serial_id(),
    *_required("description", "code"),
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
