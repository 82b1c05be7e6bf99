"""The stored permits file."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from datetime import date

from sqlalchemy import delete, insert, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from db.catalogue import mark_changed
from db.engine import Database
from db.schema.permits import permit_file, permits


@dataclass(frozen=True, slots=True)
class FileRow:
    as_of: date
    source: str
    codes: int
    """Those with at least one row."""
    issuing_days: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class DetailsRow:
    as_of: date
    details: str | None
    """None when the file lacks the code."""


@dataclass(frozen=True)
class Replacement:
    _connection: AsyncConnection
    replaces: date | None
    """The date of the file in use."""

    async def add(self, details: Sequence[tuple[str, str]]) -> None:
        rows = [{"code": code, "details": json} for code, json in details]
        await self._connection.execute(insert(permits), rows)

    async def finish(self, file: FileRow) -> None:
        await self._connection.execute(insert(permit_file), asdict(file))
        await mark_changed(self._connection, "permits")


@asynccontextmanager
async def replacing(db: Database) -> AsyncIterator[Replacement]:
    """Readers see the old file until the block ends, and keep it if the block raises."""
    async with db.transaction() as connection:
        await connection.execute(text("LOCK TABLE permit_file IN EXCLUSIVE MODE"))
        old = await connection.scalar(delete(permit_file).returning(permit_file.c.as_of))
        await connection.execute(delete(permits))
        yield Replacement(connection, old)


async def file_in_use(db: Database) -> FileRow | None:
    file = permit_file.c
    rows = await db.run(select(file.as_of, file.source, file.codes, file.issuing_days))
    return FileRow(*rows[0]) if rows else None


async def issuing_days(db: Database) -> Mapping[str, int]:
    file = await file_in_use(db)
    return file.issuing_days if file else {}


async def details_of(db: Database, code: str) -> DetailsRow | None:
    """None when no file is loaded."""
    joined = permit_file.outerjoin(permits, permits.c.code == code)
    rows = await db.run(select(permit_file.c.as_of, permits.c.details).select_from(joined))
    return DetailsRow(*rows[0]) if rows else None
