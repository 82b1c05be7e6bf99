"""Reads of clients and their history. The only writes are in `writes.py`."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row, Text, any_, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY

from db.engine import Database
from db.schema import client_history, clients, proposals

_CLIENT = select(clients.c.id, clients.c.version, clients.c.record, clients.c.changed_at)
_ACTIVE = ~clients.c.archived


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
    wanted = _ACTIVE & clients.c.holdings.overlap(list(holdings)) if holdings else _ACTIVE
    total = func.count().over().label("total")
    first = select(clients.c.id, total).where(wanted).order_by(clients.c.name_key).limit(limit)
    chosen = first.subquery()
    rows = await db.run(
        _CLIENT.add_columns(chosen.c.total)
        .join(chosen, chosen.c.id == clients.c.id)
        .order_by(clients.c.name_key)
    )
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
