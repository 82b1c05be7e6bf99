"""What OSS lists for each code. It is too large for memory, so it is read one code at a time."""

from sqlalchemy import Column, Date, Integer, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from db.schema.columns import metadata, required, stamp

permits = Table(
    "permits",
    metadata,
    Column("code", Text, primary_key=True),
    *required("details"),
)

# One row, for the file in use.
permit_file = Table(
    "permit_file",
    metadata,
    Column("as_of", Date, primary_key=True),
    *required("source"),
    Column("codes", Integer, nullable=False),
    Column("issuing_days", JSONB, nullable=False),
    stamp("loaded_at"),
)
