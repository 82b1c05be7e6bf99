"""Stores and reads proposals. Storing one changes no client, precedent or note."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Text, case, cast, func, insert, literal, select, update
from sqlalchemy.dialects.postgresql import JSONB

from db.engine import Database, without_nul
from db.schema.clients import proposals

State = Literal["open", "confirmed", "cancelled", "expired", "stale"]


@dataclass(frozen=True)
class Proposal:
    """Without its plan, which can be large."""

    id: str
    requester: str
    channel: str
    thread: str
    language: str
    subject: dict[str, Any] | None
    """None once it has been erased."""
    state: State
    expires_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    decided_in_turn: int | None
    expired: bool
    is_large: bool
    """Its plan is for the job process to read."""


_EXPIRED = (proposals.c.expires_at <= func.now()).label("expired")
# As Postgres keeps it, compressed; reading that size costs nothing.
_IS_LARGE = func.pg_column_size(proposals.c.plan) > 8_000
COLUMNS = [*(proposals.c[field.name] for field in fields(Proposal)[:-2]), _EXPIRED, _IS_LARGE]
_CONFIRMED = proposals.c.state == "confirmed"
# A confirmed plan keeps what it wrote, for Undo, and loses what was only said or uploaded.
_WRITTEN = proposals.c.plan.op("-")(literal("changes")).op("-")(literal("remarks"))
_ERASE = update(proposals).values(
    erased=True,
    plan=case((_CONFIRMED, _WRITTEN), else_=literal({}, JSONB)),
    subject=case((_CONFIRMED, proposals.c.subject)),
    expires_at=func.least(proposals.c.expires_at, func.now()),
)


async def add(db: Database, lifetime: timedelta, plan: str, **columns: Any) -> Proposal:
    """The plan is JSON text."""
    columns["plan"] = cast(literal(without_nul(plan), Text), JSONB)
    rows = await db.run(
        insert(proposals)
        .values(id=secrets.token_urlsafe(16), expires_at=func.now() + lifetime, **columns)
        .returning(*COLUMNS)
    )
    return Proposal(*rows[0])


async def get(db: Database, proposal_id: str) -> Proposal | None:
    rows = await db.run(select(*COLUMNS).where(proposals.c.id == proposal_id))
    return Proposal(*rows[0]) if rows else None


async def plan_of(db: Database, proposal: Proposal) -> str:
    """As JSON text."""
    rows = await db.run(select(proposals.c.plan.cast(Text)).where(proposals.c.id == proposal.id))
    return str(rows[0][0])


async def states(db: Database, ids: Collection[str]) -> dict[str, State]:
    rows = await db.run(
        select(proposals.c.id, proposals.c.state, _EXPIRED).where(proposals.c.id.in_(ids))
    )
    return {row.id: "expired" if row.state == "open" and row.expired else row.state for row in rows}


async def open_for(db: Database, requester: str, limit: int) -> list[Proposal]:
    rows = await db.run(
        select(*COLUMNS)
        .where(proposals.c.requester == requester, proposals.c.state == "open", ~_EXPIRED)
        .order_by(proposals.c.created_at.desc())
        .limit(limit)
    )
    return [Proposal(*row) for row in rows]


async def erase_older_than(db: Database, age: timedelta) -> None:
    await _erase(db, proposals.c.created_at < func.now() - age)


async def erase_from_turn(db: Database, turn_id: int) -> None:
    await _erase(db, proposals.c.turn_id == turn_id)


async def _erase(db: Database, which: ColumnElement[bool]) -> None:
    await db.run(_ERASE.where(which, ~proposals.c.erased))
