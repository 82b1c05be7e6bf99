"""The fact tables as they were last seen, and the digests of their changes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Text, func, insert, null, select, update

from db.engine import Database
from db.schema.alerts import alerts

_COMPARING, _SENDING = 0x4B424C50, 0x4B424C51


@dataclass(frozen=True, slots=True)
class AlertRow:
    id: int
    seen_at: datetime
    summary: dict[str, Any]


_ALERT = select(alerts.c.id, alerts.c.seen_at, alerts.c.summary)


@asynccontextmanager
async def comparing(db: Database) -> AsyncIterator[None]:
    """One process at a time. A killed one lets go with its connection."""
    async with db.transaction() as connection:
        await connection.execute(select(func.pg_advisory_xact_lock(_COMPARING)))
        yield


@asynccontextmanager
async def sending(db: Database) -> AsyncIterator[bool]:
    """False while another replica is at it."""
    async with db.transaction() as connection:
        yield bool(await connection.scalar(select(func.pg_try_advisory_xact_lock(_SENDING))))


async def was_seen(db: Database, mark: str | None = None) -> bool:
    """These tables, or with no mark any at all."""
    rows = select(alerts.c.id).limit(1)
    return bool(await db.run(rows.where(alerts.c.mark == mark) if mark else rows))


async def last_tables(db: Database) -> dict[str, Any]:
    ((tables,),) = await db.run(select(alerts.c.tables).order_by(alerts.c.id.desc()).limit(1))
    return dict(tables)


async def record(db: Database, mark: str, tables: dict[str, Any], **found: Any) -> None:
    async with db.transaction() as connection:
        await connection.execute(
            update(alerts).where(alerts.c.tables.is_not(None)).values(tables=null())
        )
        await connection.execute(insert(alerts).values(mark=mark, tables=tables, **found))


async def latest(db: Database, limit: int, only_hits: bool = False) -> list[AlertRow]:
    wanted = alerts.c.clients_hit > 0 if only_hits else alerts.c.summary.is_not(None)
    rows = await db.run(_ALERT.where(wanted).order_by(alerts.c.id.desc()).limit(limit))
    return [AlertRow(*row) for row in rows]


async def by_id(db: Database, alert_id: int) -> list[AlertRow]:
    rows = await db.run(_ALERT.where(alerts.c.id == alert_id, alerts.c.summary.is_not(None)))
    return [AlertRow(*row) for row in rows]


async def digest(db: Database, alert_id: int) -> str:
    """As JSON text."""
    ((text,),) = await db.run(select(alerts.c.digest.cast(Text)).where(alerts.c.id == alert_id))
    return str(text)


async def due(db: Database, within: timedelta) -> list[AlertRow]:
    unsent = _ALERT.where(alerts.c.clients_hit > 0, alerts.c.sent_at.is_(None))
    timely = unsent.where(alerts.c.due_at <= func.now(), alerts.c.seen_at > func.now() - within)
    return [AlertRow(*row) for row in await db.run(timely.order_by(alerts.c.id))]


async def mark_sent(db: Database, alert_id: int) -> None:
    await db.run(update(alerts).where(alerts.c.id == alert_id).values(sent_at=func.now()))


async def postpone(db: Database, alert_id: int, pause: timedelta) -> None:
    await db.run(update(alerts).where(alerts.c.id == alert_id).values(due_at=func.now() + pause))
