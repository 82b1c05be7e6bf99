"""The turns table as a durable queue: once each, in order within a thread, across replicas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import bindparam, func, null, select, text, tuple_, update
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
    outages: int = 0
    age: timedelta = timedelta(0)


@dataclass(frozen=True)
class Figures:
    """What outlives a turn's words."""

    route: str | None
    kind: str | None
    ending: str | None
    rounds: int | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    tool_calls: Sequence[Mapping[str, Any]] | None


@dataclass(frozen=True)
class TurnRecord(Figures):
    id: int
    channel: str
    thread: str
    user_id: str
    state: str
    attempt: int
    outages: int
    request: Mapping[str, Any] | None
    reply: Mapping[str, Any] | None
    memory: Mapping[str, Any] | None
    trace: Mapping[str, Any] | None
    created_at: datetime
    finished_at: datetime | None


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
    RETURNING id, attempt, channel, thread, user_id, request, reply, outages,
              now() - created_at AS age
""")

_HELD = (turns.c.id == bindparam("turn_id")) & (turns.c.attempt == bindparam("turn_attempt"))
_UPDATE_HELD = update(turns).where(_HELD).returning(turns.c.id)
_FINISH = (
    update(turns)
    .where(_HELD)
    .values(state="done", finished_at=func.now(), reply=null())
    .returning(*turns.c[tuple(field.name for field in fields(Figures))])
)

# A new attempt number fences out the worker that holds the turn, on whichever replica.
_STOP = text(f"""
    WITH stopped AS (
        UPDATE turns SET state = 'done', ending = 'stopped', finished_at = now(),
                         attempt = attempt + 1
        WHERE channel = :channel AND thread = :thread AND state = 'running'
          AND is_message AND reply IS NULL AND sent_at <= :at
        RETURNING id)
    SELECT id, pg_notify('{NEW_TURN_CHANNEL}', '') FROM stopped
""")

# No turn is older than its message, which keeps these off most of the table.
_SINCE_MESSAGE = """COALESCE(moved_from, channel) = :channel
      AND created_at > to_timestamp(CAST(CAST(:ts AS text) AS float)) - interval '1 hour'"""

_ERASE_MESSAGE = text(f"""
    UPDATE turns SET request = NULL, reply = NULL, memory = NULL, trace = NULL,
                     state = 'done', attempt = attempt + 1,
                     ending = CASE WHEN state = 'done' THEN ending ELSE 'deleted' END,
                     finished_at = COALESCE(finished_at, now())
    WHERE {_SINCE_MESSAGE} AND is_message AND split_part(event_key, ' ', 1) = :ts
    RETURNING id
""")

# A later turn's trace quotes what it read, and direct messages are read across threads.
# A turn that overheard the message also forgets its own answer, which may repeat it.
_ERASE_COPIES = text(f"""
    UPDATE turns SET trace = NULL,
        memory = CASE WHEN memory->'overheard' ? :ts
                      THEN (memory - 'shown' - 'typed') #- '{{saveable,business}}'
                           #- ARRAY['overheard', CAST(:ts AS text)]
                      ELSE memory END
    WHERE {_SINCE_MESSAGE} AND sent_at > CAST(CAST(:ts AS text) AS numeric)
      AND (thread = :thread OR channel LIKE 'D%' OR moved_from IS NOT NULL)
""")

# A turn still at work may have read it. Neither the fence nor the new claim counts as a failure.
_START_AGAIN = text("""
    UPDATE turns SET attempt = attempt + 1, outages = outages + 2, available_at = now()
    WHERE channel = :channel AND thread = :thread AND state = 'running'
      AND is_message AND reply IS NULL AND sent_at > CAST(CAST(:ts AS text) AS numeric)
""")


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


async def finish(db: Database, turn: Turn, **columns: Any) -> Figures | None:
    """None when the turn now belongs to a later attempt."""
    rows = await db.run(_FINISH, _fence(turn) | columns)
    return Figures(*rows[0]) if rows else None


async def retry_later(db: Database, turn: Turn, delay: timedelta) -> None:
    """After an outage. The turn stays running, and so keeps its place at the head of its thread."""
    later = {"available_at": func.now() + delay, "outages": turn.outages + 1}
    await db.run(_UPDATE_HELD.values(later), _fence(turn))


async def stop(db: Database, channel: str, thread: str, at: Decimal) -> None:
    """Drops the message that the thread was working on at that time, unless it has its answer."""
    await db.run(_STOP, {"channel": channel, "thread": thread, "at": at})


async def erase_message(db: Database, channel: str, thread: str, ts: str) -> list[int]:
    """Erases a deleted message wherever a turn holds it. Returns the turns that it had started."""
    message = {"channel": channel, "thread": thread, "ts": ts}
    async with db.transaction() as connection:
        own = list(await connection.scalars(_ERASE_MESSAGE, message))
        await connection.execute(_START_AGAIN, message)
        await connection.execute(_ERASE_COPIES, message)
    return own


async def get(db: Database, turn_id: int) -> TurnRecord | None:
    columns = turns.c[tuple(field.name for field in fields(TurnRecord))]
    rows = await db.run(select(*columns).where(turns.c.id == turn_id))
    return TurnRecord(*rows[0]) if rows else None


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
