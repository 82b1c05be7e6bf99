"""What a thread's finished turns remember."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import any_, bindparam, func, select

from db.engine import Database
from db.schema.turns import turns


@dataclass(frozen=True)
class PastTurn:
    id: int
    thread: str
    user_id: str
    request: dict[str, Any]
    memory: dict[str, Any]


_REMEMBERED = select(*turns.c["id", "thread", "user_id", "request", "memory"]).where(
    turns.c.channel == bindparam("channel"), turns.c.memory.is_not(None)
)
_HISTORY = (
    _REMEMBERED.where(turns.c.thread == any_(bindparam("threads")), turns.c.state == "done")
    .order_by(turns.c.finished_at.desc())
    .limit(bindparam("limit"))
)


async def history(db: Database, channel: str, threads: list[str], limit: int) -> list[PastTurn]:
    """The threads' last finished turns, oldest first."""
    rows = await db.run(_HISTORY, {"channel": channel, "threads": threads, "limit": limit})
    return [PastTurn(*row) for row in reversed(rows)]


async def past_turn(db: Database, channel: str, turn_id: int) -> PastTurn | None:
    rows = await db.run(_REMEMBERED.where(turns.c.id == turn_id), {"channel": channel})
    return PastTurn(*rows[0]) if rows else None


async def took_part(db: Database, turn_id: int, channel: str, thread: str, user_id: str) -> bool:
    """The turn is of this thread, or this person asked it."""
    here = (turns.c.channel == channel) & (turns.c.thread == thread)
    theirs = select(turns.c.id).where(turns.c.id == turn_id, here | (turns.c.user_id == user_id))
    return bool(await db.run(theirs))


async def latest(db: Database, channel: str, within: timedelta, limit: int) -> list[str]:
    rows = await db.run(
        select(turns.c.thread)
        .where(turns.c.channel == channel, turns.c.created_at > func.now() - within)
        .where(turns.c.state == "done", turns.c.memory.is_not(None))
        .group_by(turns.c.thread)
        .order_by(func.max(turns.c.id).desc())
        .limit(limit)
    )
    return [row.thread for row in reversed(rows)]
