"""The turns table as a durable queue: once each, in order within a thread, across replicas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import Row, any_, bindparam, func, null, select, text, tuple_, update
from sqlalchemy.dialects.postgresql import JSONB, insert
from sqlalchemy.exc import IntegrityError

from db.engine import Database
from db.schema.turns import turns

NEW_TURN_CHANNEL = "kbli_turns"


@dataclass(frozen=True)
class NewTurn:
    channel: str
    thread: str
    user_id: str
    event_key: str
    sent_at: Decimal
    is_message: bool
    request: Mapping[str, Any]
    client_msg_id: str | None = None


@dataclass(frozen=True)
class Turn:
    id: int
    attempt: int
    """Also the fence: a worker whose attempt is no longer the row's can write nothing."""
    channel: str
    thread: str
    user_id: str
    request: Mapping[str, Any]
    reply: Mapping[str, Any] | None = None
    """Present when an earlier attempt stored its answer, and may have delivered it."""


_ENQUEUE = text(f"""
    WITH added AS (
        INSERT INTO turns (channel, thread, user_id, event_key, sent_at, is_message, request,
                           client_msg_id)
        SELECT :channel, :thread, :user_id, :event_key, :sent_at, :is_message, :request,
               :client_msg_id
        WHERE NOT :only_from_last_asker OR CAST(:user_id AS text) = (
            SELECT user_id FROM turns
            WHERE channel = :channel AND thread = :thread AND is_message
              AND route IS DISTINCT FROM 'refused'
            ORDER BY id DESC LIMIT 1)
        ON CONFLICT DO NOTHING
        RETURNING id)
    SELECT pg_notify('{NEW_TURN_CHANNEL}', '') FROM added
""").bindparams(bindparam("request", type_=JSONB))

# The states are spelt as in the partial index, so that finished turns are never read.
# A thread's head is its running turn, even if an earlier message arrived late; else its earliest.
_CLAIM = text("""
    WITH heads AS MATERIALIZED (
        SELECT DISTINCT ON (channel, thread) id FROM turns WHERE state IN ('queued', 'running')
        ORDER BY channel, thread, state = 'running' DESC, sent_at, id),
    picked AS MATERIALIZED (
        SELECT id FROM turns
        WHERE id = ANY(ARRAY(SELECT id FROM heads))
          AND state <> 'done' AND available_at <= now()
        ORDER BY id LIMIT :limit
        FOR UPDATE SKIP LOCKED)
    UPDATE turns SET state = 'running', attempt = attempt + 1, available_at = now() + :lease
    WHERE id = ANY(ARRAY(SELECT id FROM picked))
    RETURNING id, attempt, channel, thread, user_id, request, reply
""")

_HELD = (turns.c.id == bindparam("turn_id")) & (turns.c.attempt == bindparam("turn_attempt"))
_UPDATE_HELD = update(turns).where(_HELD).returning(turns.c.id)
_FINISH = _UPDATE_HELD.values(state="done", finished_at=func.now(), reply=null())

_HISTORY = (
    select(turns.c.id, turns.c.thread, turns.c.request, turns.c.memory)
    .where(turns.c.channel == bindparam("channel"), turns.c.thread == any_(bindparam("threads")))
    .where(turns.c.state == "done", turns.c.memory.is_not(None))
    .order_by(turns.c.finished_at.desc())
    .limit(bindparam("limit"))
)


async def enqueue(db: Database, turn: NewTurn, *, only_from_last_asker: bool = False) -> None:
    """Does nothing for a copy of an event that is already stored."""
    await db.run(_ENQUEUE, vars(turn) | {"only_from_last_asker": only_from_last_asker})


async def start_local(db: Database, turn: NewTurn) -> Turn:
    """A turn that this process runs itself. It is stored as done, so no worker claims it."""
    rows = await db.run(insert(turns).values(**vars(turn), state="done").returning(turns.c.id))
    return Turn(rows[0].id, 0, turn.channel, turn.thread, turn.user_id, turn.request)


async def claim(db: Database, limit: int, lease: timedelta) -> list[Turn]:
    try:
        rows = await db.run(_CLAIM, {"limit": limit, "lease": lease})
    except IntegrityError:
        # Another replica started a turn of the same thread first; the next claim sees it.
        return []
    return [Turn(**row._asdict()) for row in rows]


async def extend_leases(
    db: Database, held: Sequence[Turn], lease: timedelta
) -> set[tuple[int, int]]:
    """Returns the id and attempt of those that are still ours."""
    rows = await db.run(
        update(turns)
        .where(tuple_(turns.c.id, turns.c.attempt).in_([(t.id, t.attempt) for t in held]))
        .values(available_at=func.now() + lease)
        .returning(turns.c.id, turns.c.attempt)
    )
    return {(row.id, row.attempt) for row in rows}


async def store(db: Database, turn: Turn, **columns: Any) -> bool:
    """False when the turn now belongs to a later attempt."""
    return bool(await db.run(_UPDATE_HELD, _fence(turn) | columns))


async def finish(db: Database, turn: Turn, **columns: Any) -> None:
    await db.run(_FINISH, _fence(turn) | columns)


async def retry_later(db: Database, turn: Turn, delay: timedelta) -> None:
    # The turn stays running, so that it keeps its place at the head of its thread.
    await db.run(_UPDATE_HELD.values(available_at=func.now() + delay), _fence(turn))


async def history(db: Database, channel: str, threads: list[str], limit: int) -> list[Row[Any]]:
    """The threads' last finished turns, oldest first."""
    rows = await db.run(_HISTORY, {"channel": channel, "threads": threads, "limit": limit})
    return list(reversed(rows))


async def latest_threads(db: Database, channel: str, within: timedelta, limit: int) -> list[str]:
    rows = await db.run(
        select(turns.c.thread)
        .where(turns.c.channel == channel, turns.c.created_at > func.now() - within)
        .where(turns.c.state == "done", turns.c.memory.is_not(None))
        .group_by(turns.c.thread)
        .order_by(func.max(turns.c.id).desc())
        .limit(limit)
    )
    return [row.thread for row in reversed(rows)]


async def others_are_spending(db: Database, turn: Turn) -> bool:
    running = select(turns.c.id).where(turns.c.state == "running", turns.c.id != turn.id)
    return bool(await db.run(running.where(turns.c.cost > 0, turns.c.ending.is_(None)).limit(1)))


async def get(db: Database, turn_id: int) -> Row[Any] | None:
    rows = await db.run(select(turns).where(turns.c.id == turn_id))
    return rows[0] if rows else None


async def erase_older_than(db: Database, age: timedelta) -> None:
    """Erases what people wrote and what we answered; the usage figures stay."""
    await db.run(
        update(turns)
        .where(turns.c.created_at < func.now() - age)
        .where(turns.c.state == "done", turns.c.request.is_not(None))
        .values(request=null(), reply=null(), memory=null(), trace=null())
    )


def _fence(turn: Turn) -> dict[str, Any]:
    return {"turn_id": turn.id, "turn_attempt": turn.attempt}
