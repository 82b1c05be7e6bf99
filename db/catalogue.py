"""The reference data that replicas keep in memory: catalogue, loaded facts and precedents."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from sqlalchemy import delete, func, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from db.engine import Database
from db.schema.clients import precedents
from db.schema.reference import conversions, data_versions, entries, fact_tables

Subject = Literal["catalogue", "facts", "precedents", "notes"]

_VERSIONS = select(data_versions.c.subject, data_versions.c.version)


@dataclass(frozen=True, slots=True)
class EntryRow:
    edition: Literal[2020, 2025]
    code: str
    title: str
    description: str
    parent: str | None


@dataclass(frozen=True, slots=True)
class FactTableRow:
    id: int
    kind: str
    source: str
    as_of: date
    rows: Sequence[Mapping[str, str]]


@dataclass(frozen=True, slots=True)
class PrecedentRow:
    id: int
    description: str
    code: str


async def versions(db: Database) -> dict[Subject, str]:
    return {row.subject: row.version for row in await db.run(_VERSIONS)}


async def mark_changed(connection: AsyncConnection, subject: Subject) -> None:
    change = {"version": secrets.token_hex(8), "changed_at": func.now()}
    await connection.execute(
        insert(data_versions)
        .values(subject=subject, **change)
        .on_conflict_do_update(index_elements=["subject"], set_=change)
    )


async def replace_catalogue(
    db: Database, new_entries: Sequence[Mapping[str, Any]], pairs: Iterable[tuple[str, str]]
) -> None:
    async with db.transaction() as connection:
        # Replicas that start together take turns; readers are not blocked.
        await connection.execute(text("LOCK TABLE entries IN EXCLUSIVE MODE"))
        await connection.execute(delete(entries))
        await connection.execute(delete(conversions))
        await connection.execute(insert(entries), new_entries)
        await connection.execute(
            insert(conversions), [{"code_2020": old, "code_2025": new} for old, new in pairs]
        )
        await mark_changed(connection, "catalogue")


async def read_catalogue(db: Database) -> tuple[list[EntryRow], list[tuple[str, str]]]:
    rows = [EntryRow(*row) for row in await db.run(select(entries))]
    pairs = await db.run(select(conversions)) if rows else []
    return rows, [(pair.code_2020, pair.code_2025) for pair in pairs]


async def add_fact_table(
    db: Database, kind: str, source: str, as_of: date, rows: Sequence[Mapping[str, str]]
) -> None:
    async with db.transaction() as connection:
        await connection.execute(
            insert(fact_tables).values(kind=kind, source=source, as_of=as_of, rows=rows)
        )
        await mark_changed(connection, "facts")


async def loaded_fact_tables(db: Database, up_to: int | None = None) -> list[FactTableRow]:
    """The last one loaded of each kind: now, or just after the load with the id `up_to`."""
    table = fact_tables.c
    latest = select(func.max(table.id)).group_by(table.kind)
    if up_to is not None:
        latest = latest.where(table.id <= up_to)
    chosen = select(table.id, table.kind, table.source, table.as_of, table.rows)
    return [FactTableRow(*row) for row in await db.run(chosen.where(table.id.in_(latest)))]


async def precedents_in_force(db: Database) -> list[PrecedentRow]:
    rows = await db.run(
        select(precedents.c.id, precedents.c.description, precedents.c.code)
        .where(precedents.c.withdrawn_by.is_(None))
        .order_by(precedents.c.id)
    )
    return [PrecedentRow(*row) for row in rows]
