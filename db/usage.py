"""Spend, feedback and the figures behind `stats`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from sqlalchemy import Row, func, text
from sqlalchemy.dialects.postgresql import insert

from db.engine import Database
from db.schema.usage import feedback

_WORKSPACE = "*"

# One statement, with the workspace's row first, so that concurrent turns cannot deadlock.
_ADD_SPEND = text(f"""
    INSERT INTO spend (day, spender, dollars)
    VALUES (:day, '{_WORKSPACE}', :dollars), (:day, :user_id, :dollars)
    ON CONFLICT (day, spender) DO UPDATE SET dollars = spend.dollars + excluded.dollars
    RETURNING spender, dollars
""")

_RECENT = "created_at > now() - :period AND finished_at IS NOT NULL"

# The row whose kind is null is the total.
_BY_KIND = text(f"""
    SELECT kind, count(*) AS turns,
           avg((ending = ANY(:complete))::int)::float AS completed,
           avg(coalesce(rounds, 0))::float AS rounds,
           avg(input_tokens + output_tokens)::float AS tokens,
           count(*) FILTER (WHERE rounds > 0 AND input_tokens IS NULL) AS unknown_usage,
           coalesce(sum(cost), 0) AS dollars,
           percentile_cont(ARRAY[0.5, 0.95, 0.99])
               WITHIN GROUP (ORDER BY extract(epoch FROM finished_at - created_at)) AS seconds
    FROM turns WHERE {_RECENT} AND kind IS NOT NULL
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


@dataclass(frozen=True)
class Stats:
    days: int
    kinds: Sequence[Row[Any]]
    tools: Sequence[Row[Any]]
    endings: Sequence[Row[Any]]
    thumbs: Row[Any]


async def add_spend(db: Database, day: date, user_id: str, dollars: float) -> tuple[float, float]:
    """Returns the user's and the workspace's totals for the day, with this amount in them."""
    rows = await db.run(_ADD_SPEND, {"day": day, "user_id": user_id, "dollars": dollars})
    totals = {row.spender: row.dollars for row in rows}
    return totals[user_id], totals[_WORKSPACE]


async def record_feedback(db: Database, turn_id: int, user_id: str, helpful: bool) -> None:
    vote = {"helpful": helpful, "given_at": func.now()}
    await db.run(
        insert(feedback)
        .values(turn_id=turn_id, user_id=user_id, **vote)
        .on_conflict_do_update(index_elements=["turn_id", "user_id"], set_=vote)
    )


async def stats(db: Database, days: int, complete_endings: Sequence[str]) -> Stats:
    period = {"period": timedelta(days=days)}
    return Stats(
        days,
        await db.run(_BY_KIND, period | {"complete": list(complete_endings)}),
        await db.run(_BY_TOOL, period),
        await db.run(_BY_ENDING, period),
        (await db.run(_THUMBS, period))[0],
    )
