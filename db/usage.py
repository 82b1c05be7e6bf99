"""Feedback, and the figures behind `stats`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, text
from sqlalchemy.dialects.postgresql import insert

from db import spend
from db.engine import UNAVAILABLE, Database
from db.schema.usage import feedback

_RECENT = "created_at > now() - :period AND finished_at IS NOT NULL"

# The row whose kind is null is the total. A turn's dollars are those of all its attempts, and one
# that spent and never ended is of the kind "interrupted". Turns older than `charges` have a cost.
_BY_KIND = text("""
    WITH recent AS (
        SELECT coalesce(kind, 'interrupted') AS kind, ending, rounds, input_tokens, output_tokens,
               coalesce(charged.dollars, cost) AS dollars,
               coalesce(extract(epoch FROM finished_at - created_at), 0) AS seconds
        FROM turns, LATERAL (SELECT sum(dollars) AS dollars FROM charges
                             WHERE turn_id = turns.id AND open_until IS NULL) AS charged
        WHERE created_at > now() - :period AND state = 'done'
          AND (kind IS NOT NULL OR charged.dollars > 0))
    SELECT kind, count(*) AS turns,
           avg(coalesce(ending = ANY(:complete), false)::int)::float AS completed,
           avg(coalesce(rounds, 0))::float AS rounds,
           avg(input_tokens + output_tokens)::float AS tokens,
           count(*) FILTER (WHERE rounds > 0 AND input_tokens IS NULL) AS unknown_usage,
           coalesce(sum(dollars), 0) AS dollars,
           percentile_cont(ARRAY[0.5, 0.95, 0.99]) WITHIN GROUP (ORDER BY seconds) AS seconds
    FROM recent
    GROUP BY ROLLUP (kind) HAVING count(*) > 0 ORDER BY count(*) DESC, kind NULLS FIRST
""")

_BY_TOOL = text(f"""
    SELECT call.tool, count(*) AS calls, avg((call.error IS NOT NULL)::int)::float AS errors,
           avg(call.milliseconds) AS milliseconds
    FROM turns, jsonb_to_recordset(tool_calls) AS call(tool text, error text, milliseconds float)
    WHERE {_RECENT} GROUP BY call.tool ORDER BY count(*) DESC
""")

_BY_ENDING = text(f"""
    SELECT ending, count(*) AS turns, max(id) AS latest_turn FROM turns WHERE {_RECENT}
    GROUP BY ending ORDER BY count(*) DESC
""")

_THUMBS = text("""
    SELECT count(*) FILTER (WHERE helpful) AS up, count(*) FILTER (WHERE NOT helpful) AS down,
           max(turn_id) FILTER (WHERE NOT helpful) AS latest_down
    FROM feedback WHERE given_at > now() - :period
""")

_BACKLOG = text("""
    SELECT count(*) AS turns,
           coalesce(extract(epoch FROM now() - min(created_at)), 0)::float AS seconds
    FROM turns WHERE state IN ('queued', 'running')
""")


@dataclass(frozen=True)
class Backlog:
    """The turns that are not yet delivered, and the age of the oldest."""

    turns: int
    seconds: float


@dataclass(frozen=True)
class KindStats:
    kind: str | None
    """None for the total, which comes first."""
    turns: int
    completed: float
    rounds: float
    tokens: float | None
    unknown_usage: int
    dollars: float
    seconds: Sequence[float]
    """The 50th, 95th and 99th percentiles."""


@dataclass(frozen=True)
class ToolStats:
    tool: str
    calls: int
    errors: float
    milliseconds: float


@dataclass(frozen=True)
class EndingStats:
    ending: str | None
    turns: int
    latest_turn: int


@dataclass(frozen=True)
class Thumbs:
    up: int
    down: int
    latest_down: int | None


@dataclass(frozen=True)
class Stats:
    days: int
    kinds: Sequence[KindStats]
    tools: Sequence[ToolStats]
    endings: Sequence[EndingStats]
    thumbs: Thumbs


async def record_feedback(db: Database, turn_id: int, user_id: str, helpful: bool) -> None:
    vote = {"helpful": helpful, "given_at": func.now()}
    await db.run(
        insert(feedback)
        .values(turn_id=turn_id, user_id=user_id, **vote)
        .on_conflict_do_update(index_elements=["turn_id", "user_id"], set_=vote)
    )


async def backlog(db: Database) -> Backlog:
    return Backlog(**(await db.run(_BACKLOG))[0]._asdict())


async def stats(db: Database, days: int, complete_endings: Sequence[str]) -> Stats:
    with suppress(*UNAVAILABLE):  # A read-only database can still be reported on.
        await spend.settle_abandoned(db)
    period = {"period": timedelta(days=days)}
    kinds = await db.run(_BY_KIND, period | {"complete": list(complete_endings)})
    return Stats(
        days,
        [KindStats(**row._asdict()) for row in kinds],
        [ToolStats(**row._asdict()) for row in await db.run(_BY_TOOL, period)],
        [EndingStats(**row._asdict()) for row in await db.run(_BY_ENDING, period)],
        Thumbs(**(await db.run(_THUMBS, period))[0]._asdict()),
    )
