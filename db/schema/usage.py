"""Feedback and model spend."""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    text,
)

from db.schema.columns import metadata, serial_id, stamp

feedback = Table(
    "feedback",
    metadata,
    Column("turn_id", ForeignKey("turns.id"), primary_key=True),
    Column("user_id", Text, primary_key=True),
    Column("helpful", Boolean, nullable=False),
    stamp("given_at"),
)

# `spender` is a user id, or "*" for the whole workspace.
spend = Table(
    "spend",
    metadata,
    Column("day", Date, primary_key=True),
    Column("spender", Text, primary_key=True),
    Column("dollars", Double, nullable=False),
)

# One row for each call to the model. `spend` is their running total.
charges = Table(
    "charges",
    metadata,
    serial_id(),
    Column("turn_id", ForeignKey("turns.id", ondelete="CASCADE"), nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("day", Date, nullable=False),
    Column("spender", Text, nullable=False),
    Column("dollars", Double, nullable=False),
    # What it comes to if the process that made the call never settles it.
    Column("if_abandoned", Double, nullable=False),
    # Null once settled. Until then, `dollars` is the most that the call can cost.
    Column("open_until", DateTime(timezone=True)),
    Index("charges_by_turn", "turn_id"),
    Index("charges_open", "id", postgresql_where=text("open_until IS NOT NULL")),
)
