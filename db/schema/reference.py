"""The catalogue and the dated tables of facts."""

from sqlalchemy import (
    Column,
    Date,
    SmallInteger,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB

from db.schema.columns import metadata, required, serial_id, stamp

entries = Table(
    "entries",
    metadata,
    Column("edition", SmallInteger, primary_key=True),
    Column("code", Text, primary_key=True),
    *required("title", "description"),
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
    serial_id(),
    *required("kind", "source"),
    Column("as_of", Date, nullable=False),
    Column("rows", JSONB, nullable=False),
    stamp("loaded_at"),
)

# Replicas compare these stamps with what they hold in memory before each turn.
data_versions = Table(
    "data_versions",
    metadata,
    Column("subject", Text, primary_key=True),
    *required("version"),
    stamp("changed_at"),
)
