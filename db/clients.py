"""Reads of clients and their history. The only writes are in `writes.py`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import BigInteger, Executable, Text, any_, func, literal, select, text
from sqlalchemy.dialects.postgresql import ARRAY

from db.engine import Database
from db.schema.clients import NIB, client_history, clients, proposals


@dataclass(frozen=True, slots=True)
class ClientRow:
    id: int
    version: int
    record: str
    """JSON text, which pydantic reads faster than it reads dictionaries."""
    changed_at: datetime


@dataclass(frozen=True, slots=True)
class VersionRow:
    version: int
    record: str
    requester: str
    decided_by: str
    decided_at: datetime
    channel: str
    thread: str


@dataclass(frozen=True, slots=True)
class WrittenRow:
    version: int
    name_then: str
    name_now: str


_CLIENT = select(clients.c.id, clients.c.version, clients.c.record.cast(Text), clients.c.changed_at)

# OFFSET 0 forces a look-up in the index for each holding; else every row meets every holding.
_HOLDING = text("""
    WITH found AS (
        SELECT DISTINCT holder.* FROM unnest(CAST(:wanted AS text[])) AS one, LATERAL (
            SELECT id, name_key FROM clients WHERE holdings @> one::text[] AND NOT archived OFFSET 0
        ) AS holder
    )
    SELECT id, version, record::text, changed_at, (SELECT count(*) FROM found) AS total
    FROM (SELECT id FROM found ORDER BY name_key LIMIT :limit) AS first JOIN clients USING (id)
    ORDER BY name_key
""")


async def by_name_keys(db: Database, keys: Collection[str]) -> list[ClientRow]:
    named = clients.c.name_key == any_(literal([*keys], ARRAY(Text)))
    return await _clients(db, _CLIENT.where(named))


async def by_id(db: Database, client_id: int) -> list[ClientRow]:
    return await _clients(db, _CLIENT.where(clients.c.id == client_id))


async def by_nibs(db: Database, numbers: Collection[str]) -> list[ClientRow]:
    return await _clients(db, _CLIENT.where(any_(literal([*numbers], ARRAY(Text))) == NIB))


async def name_keys(db: Database) -> list[str]:
    # One value rather than 10,000 rows; a key never holds a line break.
    rows = await db.run(select(func.string_agg(clients.c.name_key, "\n")))
    return rows[0][0].split("\n") if rows[0][0] else []


async def holding(db: Database, holdings: Sequence[str], limit: int) -> tuple[int, list[ClientRow]]:
    """How many active clients have any of the holdings (all, if none given), and the first few."""
    wanted = [f"{{{each}}}" for each in holdings] or ["{}"]
    rows = await db.run(_HOLDING, {"wanted": wanted, "limit": limit})
    return rows[0].total if rows else 0, [ClientRow(*row[:-1]) for row in rows]


async def everyone(db: Database) -> list[ClientRow]:
    return await _clients(db, _CLIENT.order_by(clients.c.name_key))


async def active_records(db: Database) -> list[str]:
    """As JSON text, for a job that reads one client at a time."""
    rows = await _clients(db, _CLIENT.where(~clients.c.archived).order_by(clients.c.name_key))
    return [row.record for row in rows]


async def recently_changed(db: Database, limit: int) -> list[ClientRow]:
    return await _clients(db, _CLIENT.order_by(clients.c.changed_at.desc()).limit(limit))


async def history(db: Database, client_id: int, limit: int) -> list[VersionRow]:
    """Newest first."""
    who_and_where = proposals.c["requester", "decided_by", "decided_at", "channel", "thread"]
    rows = await db.run(
        select(client_history.c.version, client_history.c.record.cast(Text), *who_and_where)
        .join_from(client_history, proposals)
        .where(client_history.c.client_id == client_id)
        .order_by(client_history.c.version.desc())
        .limit(limit)
    )
    return [VersionRow(*row) for row in rows]


async def previous_records(db: Database, ids: Collection[int]) -> dict[int, str]:
    """Each client's version before its latest, if it has one."""
    rows = await db.run(
        select(clients.c.id, client_history.c.record.cast(Text))
        .join(client_history)
        .where(client_history.c.version == clients.c.version - 1)
        .where(clients.c.id == any_(literal([*ids], ARRAY(BigInteger))))
    )
    return {row[0]: row[1] for row in rows}


async def written_by(db: Database, proposal_id: str) -> list[WrittenRow]:
    name_then = client_history.c.record["name"].astext
    rows = await db.run(
        select(client_history.c.version, name_then, clients.c.name)
        .join_from(client_history, clients)
        .where(client_history.c.proposal_id == proposal_id)
        .order_by(clients.c.name_key)
    )
    return [WrittenRow(*row) for row in rows]


async def _clients(db: Database, query: Executable) -> list[ClientRow]:
    return [ClientRow(*row) for row in await db.run(query)]
