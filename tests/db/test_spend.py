import asyncio
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from sqlalchemy import text

from db import spend, turns, usage
from db.turns import NewTurn

MESSAGE = NewTurn("C1", "1", "U1", "1", Decimal(1), True, {})


def account(turn, **changes):
    usual = spend.Account(turn.id, turn.attempt, date.today(), "U1", 5, 8, timedelta(minutes=1))
    return replace(usual, **changes)


async def totals(db):
    return dict(await db.run(text("SELECT spender, round(dollars::numeric, 6)::float FROM spend")))


async def test_concurrent_calls_never_pass_a_cap(db):
    turn = await turns.start_local(db, MESSAGE)
    for user, allowed in (("U1", 5), ("U2", 3)):
        asking = (spend.reserve(db, account(turn, spender=user), 1, 0) for _ in range(20))
        assert sum(map(bool, await asyncio.gather(*asking))) == allowed
    assert await totals(db) == {"*": 8, "U1": 5, "U2": 3}


async def test_a_killed_attempt_pays_for_its_prompt_in_the_cap_and_in_stats(db):
    await turns.enqueue(db, MESSAGE)
    (killed,) = await turns.claim(db, 1, timedelta(0))
    await spend.settle(db, await spend.reserve(db, account(killed), 2, 0.1), 0.25)
    await spend.reserve(db, account(killed), 2, 0.1)
    await spend.settle_abandoned(db)
    assert (await totals(db))["U1"] == 2.25

    (second,) = await turns.claim(db, 1, timedelta(minutes=1))
    await asyncio.gather(spend.settle_abandoned(db), spend.settle_abandoned(db))
    await spend.settle(db, await spend.reserve(db, account(second), 2, 0.1), 0.5)
    await turns.finish(db, second, kind="lookup", ending="answered", cost=0.5)
    assert await totals(db) == {"*": 0.85, "U1": 0.85}
    assert (await usage.stats(db, 1, [])).kinds[0].dollars == pytest.approx(0.85)


async def test_a_killed_command_line_is_settled_once_its_deadline_has_passed(db):
    turn = await turns.start_local(db, MESSAGE)
    await spend.reserve(db, account(turn, lifetime=timedelta(0)), 2, 0.1)
    _, only = (await usage.stats(db, 1, [])).kinds
    assert (only.kind, only.dollars, (await totals(db))["U1"]) == ("interrupted", 0.1, 0.1)


async def test_a_charge_is_on_disk_before_its_call_is_made(db):
    payer = account(await turns.start_local(db, MESSAGE))
    for _ in range(5):
        ((before,),) = await db.run(text("SELECT pg_current_wal_insert_lsn()::text"))
        assert await spend.reserve(db, payer, 0.01, 0.01)
        flushed = text("SELECT pg_current_wal_flush_lsn() > CAST(:before AS pg_lsn)")
        assert await db.run(flushed, {"before": before}) == [(True,)]
