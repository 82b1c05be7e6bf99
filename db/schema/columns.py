"""What the tables share."""

from datetime import datetime

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Identity,
    MetaData,
    Text,
    func,
)

metadata = MetaData()


def serial_id() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def required(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


def stamp(name: str) -> Column[datetime]:
    return Column(name, DateTime(timezone=True), nullable=False, server_default=func.now())
