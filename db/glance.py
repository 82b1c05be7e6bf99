"""What search needs from Postgres. Importing SQLAlchemy would take longer than the search."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import psycopg

from db.embedded import embedded_postgres
from db.postgres_binaries import EmbeddedPostgresError


@dataclass(frozen=True)
class Glance:
    catalogue_version: str
    precedents: list[tuple[int, str, str]]
    """The id, description and code of each that is in force."""


def glance(url: str | None, data_dir: Path) -> Glance | None:
    """None if the database is not set up or not reachable; opening it properly says which."""
    try:
        with (
            nullcontext(url) if url else embedded_postgres(data_dir) as address,
            psycopg.connect(address, connect_timeout=2, client_encoding="utf8") as connection,
        ):
            version = connection.execute(
                "SELECT version FROM data_versions WHERE subject = 'catalogue'"
            ).fetchone()
            precedents = connection.execute(
                "SELECT id, description, code FROM precedents"
                " WHERE withdrawn_by IS NULL ORDER BY id"
            ).fetchall()
    except (psycopg.Error, EmbeddedPostgresError):
        return None
    return Glance(version[0], precedents) if version else None
