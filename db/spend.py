"""The day's spend on the model. Each change is one statement, so a crash cannot leave half."""

from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import text

from db.engine import Database

# Every statement locks the workspace's row, "*", first, so that concurrent turns cannot deadlock.
_OPEN_DAY = text("INSERT INTO spend VALUES (:day, '*', 0) ON CONFLICT DO NOTHING")

_RESERVE = text("""
    WITH workspace AS MATERIALIZED (
        SELECT FROM spend WHERE day = :day AND spender = '*'
          AND dollars + :dollars <= :workspace_cap FOR UPDATE),
    mine AS (
        INSERT INTO spend (day, spender, dollars)
        SELECT :day, :spender, :dollars FROM workspace WHERE :dollars <= :user_cap
        ON CONFLICT (day, spender) DO UPDATE SET dollars = spend.dollars + excluded.dollars
        WHERE spend.dollars + excluded.dollars <= :user_cap
        RETURNING spender),
    everyones AS (
        UPDATE spend SET dollars = dollars + :dollars
        WHERE day = :day AND spender = '*' AND EXISTS (SELECT FROM mine))
    INSERT INTO charges (turn_id, attempt, day, spender, dollars, if_abandoned, open_until)
    SELECT :turn_id, :attempt, :day, spender, :dollars, :if_abandoned, now() + :lifetime
    FROM mine RETURNING id
""")

_SETTLE = text("""
    WITH was AS MATERIALIZED (SELECT * FROM charges WHERE id = :id FOR UPDATE),
    settled AS (
        UPDATE charges SET dollars = coalesce(:dollars, was.if_abandoned), open_until = NULL
        FROM was WHERE charges.id = was.id
          AND (was.open_until IS NOT NULL OR CAST(:dollars AS float) IS NOT NULL)
        RETURNING was.day, was.spender, charges.dollars - was.dollars AS change)
    INSERT INTO spend (day, spender, dollars)
    SELECT day, unnest(ARRAY['*', spender]), change FROM settled
    ON CONFLICT (day, spender) DO UPDATE SET dollars = spend.dollars + excluded.dollars
""")

_ABANDONED = text("""
    SELECT charges.id FROM charges JOIN turns ON turns.id = turn_id
    WHERE open_until IS NOT NULL
      AND (open_until < now() OR turns.attempt <> charges.attempt OR finished_at IS NOT NULL)
""")

_ANY_OPEN = text("SELECT 1 FROM charges WHERE open_until IS NOT NULL LIMIT 1")


@dataclass(frozen=True)
class Account:
    """Who pays for one attempt at a turn, and within what."""

    turn_id: int
    attempt: int
    day: date
    spender: str
    user_cap: float
    workspace_cap: float
    lifetime: timedelta
    """A charge that is still open after this long has lost its process."""


async def reserve(
    db: Database, account: Account, dollars: float, if_abandoned: float
) -> int | None:
    """The charge's id, or None if it would pass a cap."""
    values = vars(account) | {"dollars": dollars, "if_abandoned": if_abandoned}
    if not (rows := await db.run(_RESERVE, values)):
        await db.run(_OPEN_DAY, values)
        rows = await db.run(_RESERVE, values)
    return rows[0].id if rows else None


async def settle(db: Database, charge: int, dollars: float) -> None:
    await db.run(_SETTLE, {"id": charge, "dollars": dollars})


async def settle_abandoned(db: Database) -> None:
    """Closes the charges of attempts that were killed or cancelled in the middle of a call."""
    for row in await db.run(_ABANDONED):
        await db.run(_SETTLE, {"id": row.id, "dollars": None})


async def any_is_open(db: Database) -> bool:
    return bool(await db.run(_ANY_OPEN))
