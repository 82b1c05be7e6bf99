"""Reads of clients and their history. The only writes are in `writes.py`."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row, Text, any_, func, literal, select, text
from sqlalchemy.dialects.postgresql import ARRAY

from db.engine import Database
from db.schema.clients import client_history, clients, proposals

_CLIENT = select(clients.c.id, clients.c.version, clients.c.record, clients.c.changed_at)

# OFFSET 0 forces a look-up in the index for each holding; else every row meets every holding.
_HOLDING = text("""
    WITH found AS (
        SELECT DISTINCT holder.* FROM unnest(CAST(:wanted AS text[])) AS one, LATERAL (
            SELECT id, name_key FROM clients WHERE holdings @> one::text[] AND NOT archived OFFSET 0
        ) AS holder
    )
    SELECT id, version, record, (SELECT count(*) FROM found) AS total
    FROM (SELECT id FROM found ORDER BY name_key LIMIT :limit) AS first JOIN clients USING (id)
    ORDER BY name_key
""")


async def by_name_keys(db: Database, keys: Collection[str]) -> Sequence[Row[Any]]:
    return await db.run(_CLIENT.where(clients.c.name_key == any_(literal([*keys], ARRAY(Text)))))


async def name_keys(db: Database) -> list[str]:
    # One value rather than 10,000 rows; a key never holds a line break.
    rows = await db.run(select(func.string_agg(clients.c.name_key, "\n")))
    return rows[0][0].split("\n") if rows[0][0] else []


async def holding(
    db: Database, holdings: Sequence[str], limit: int
) -> tuple[int, Sequence[Row[Any]]]:
    """How many active clients have any of the holdings (all, if none given), and the first few."""
    wanted = [f"{{{each}}}" for each in holdings] or ["{}"]
    rows = await db.run(_HOLDING, {"wanted": wanted, "limit": limit})
    return rows[0].total if rows else 0, rows


async def everyone(db: Database) -> Sequence[Row[Any]]:
    """Records come as JSON text, which pydantic reads faster than it reads dictionaries."""
    record = clients.c.record.cast(Text).label("record")
    return await db.run(select(clients.c.version, record).order_by(clients.c.name_key))


async def recently_changed(db: Database, limit: int) -> Sequence[Row[Any]]:
    return await db.run(_CLIENT.order_by(clients.c.changed_at.desc()).limit(limit))


async def history(db: Database, client_id: int, limit: int) -> Sequence[Row[Any]]:
    """Newest first."""
    who_and_where = proposals.c["requester", "decided_by", "decided_at", "channel", "thread"]
    return await db.run(
        select(client_history.c.version, client_history.c.record, *who_and_where)
        .join_from(client_history, proposals)
        .where(client_history.c.client_id == client_id)
        .order_by(client_history.c.version.desc())
        .limit(limit)
    )


async def written_by(db: Database, proposal_id: str) -> Sequence[Row[Any]]:
    """The clients that a proposal wrote, as they are now."""
    return await db.run(
        _CLIENT.add_columns(client_history.c.version.label("written_version"))
        .join(client_history)
        .where(client_history.c.proposal_id == proposal_id)
    )
