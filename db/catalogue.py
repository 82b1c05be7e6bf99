"""The reference data that replicas keep in memory: catalogue, loaded facts and precedents."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from sqlalchemy import BigInteger, delete, func, literal, select, text
from sqlalchemy.dialects.postgresql import ARRAY, aggregate_order_by, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from db.engine import Database
from db.schema.clients import precedents
from db.schema.reference import conversions, data_versions, entries, fact_tables

Subject = Literal["catalogue", "facts", "precedents", "notes", "permits"]

_VERSIONS = select(data_versions.c.subject, data_versions.c.version)
# Not the id alone, which a restored database can give to another precedent.
_STAMP = func.hashtextextended(precedents.c.code + precedents.c.description, precedents.c.id)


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
    stamp: int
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


async def precedent_stamps(db: Database) -> list[int]:
    """One for each precedent in force, oldest first."""
    stamps = func.array_agg(aggregate_order_by(_STAMP, precedents.c.id))
    ((found,),) = await db.run(select(stamps).where(precedents.c.withdrawn_by.is_(None)))
    return list(found or ())


async def precedents_by_stamp(db: Database, stamps: Sequence[int]) -> list[PrecedentRow]:
    wanted = select(func.unnest(literal(stamps, ARRAY(BigInteger))))
    chosen = select(_STAMP, *precedents.c["id", "description", "code"]).where(_STAMP.in_(wanted))
    return [PrecedentRow(*row) for row in await db.run(chosen)] if stamps else []
