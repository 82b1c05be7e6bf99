"""Feedback and model spend."""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Table,
    Text,
)

from db.schema.columns import metadata, stamp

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
