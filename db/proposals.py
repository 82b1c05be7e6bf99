"""Stores and reads proposals. Storing one changes no client and no precedent."""

import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, func, insert, select

from db.engine import Database
from db.schema.clients import proposals

EXPIRED = (proposals.c.expires_at <= func.now()).label("expired")
WITHOUT_PLAN = [column for column in proposals.c if column.name != "plan"]


async def add(db: Database, lifetime: timedelta, **columns: Any) -> Row[Any]:
    rows = await db.run(
        insert(proposals)
        .values(id=secrets.token_urlsafe(16), expires_at=func.now() + lifetime, **columns)
        .returning(*WITHOUT_PLAN, EXPIRED)
    )
    return rows[0]


async def get(db: Database, proposal_id: str) -> Row[Any] | None:
    rows = await db.run(select(proposals, EXPIRED).where(proposals.c.id == proposal_id))
    return rows[0] if rows else None


async def states(db: Database, ids: Collection[str]) -> dict[str, str]:
    rows = await db.run(
        select(proposals.c.id, proposals.c.state, EXPIRED).where(proposals.c.id.in_(ids))
    )
    return {row.id: "expired" if row.state == "open" and row.expired else row.state for row in rows}


async def open_for(db: Database, requester: str, limit: int) -> Sequence[Row[Any]]:
    return await db.run(
        select(*WITHOUT_PLAN)
        .where(proposals.c.requester == requester, proposals.c.state == "open", ~EXPIRED)
        .order_by(proposals.c.created_at.desc())
        .limit(limit)
    )
