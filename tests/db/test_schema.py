import asyncio
from datetime import timedelta
from decimal import Decimal

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from db import turns
from db.engine import Database, DatabaseSetupError
from db.schema import metadata
from db.turns import NewTurn

LEASE = timedelta(minutes=1)


def message(ts, thread="1"):
    return NewTurn("C1", thread, "U1", ts, Decimal(ts), True, {"text": "\0 and \\u0000"})


async def test_the_migrations_produce_the_declared_schema(db):
    async with db.transaction() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert differences == []


async def test_replicas_can_migrate_at_once_and_a_newer_schema_is_refused(new_database):
    url = new_database(empty=True)
    first, second = Database(url), Database(url)
    await asyncio.gather(first.migrate(), second.migrate())
    await first.run(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DatabaseSetupError, match="newer kbli-bot"):
        await second.migrate()
    await asyncio.gather(first.close(), second.close())


@pytest.mark.parametrize(
    "change", ["DELETE FROM client_history", "UPDATE client_history SET version = 0"]
)
async def test_history_is_append_only(db, change):
    with pytest.raises(DBAPIError, match="not allowed"):
        await db.run(text(change))


async def test_a_thread_runs_one_turn_at_a_time_even_when_an_earlier_one_arrives_late(db):
    for turn in (message("3"), message("2"), message("2"), message("9", thread="other")):
        await turns.enqueue(db, turn)
    claimed = await turns.claim(db, 10, LEASE)
    assert sorted(turn.id for turn in claimed) == [2, 4]
    assert claimed[0].request == {"text": "␀ and \\u0000"}
    await turns.enqueue(db, message("1"))
    assert await turns.claim(db, 10, LEASE) == []


async def test_a_worker_that_lost_its_lease_can_write_nothing(db):
    await turns.enqueue(db, message("1"))
    (old,) = await turns.claim(db, 1, timedelta(0))
    (new,) = await turns.claim(db, 1, LEASE)
    assert not await turns.store(db, old, reply={})
    assert await turns.extend_leases(db, [old, new], LEASE) == {(new.id, new.attempt)}


async def test_old_messages_are_erased_and_their_figures_kept(db):
    await turns.finish(db, await turns.start_local(db, message("1")), memory={}, trace={}, cost=0.5)
    await turns.erase_older_than(db, timedelta(days=90))
    assert (await turns.get(db, 1)).request
    await turns.erase_older_than(db, timedelta(0))
    row = await turns.get(db, 1)
    assert (row.request, row.memory, row.trace, row.cost) == (None, None, None, 0.5)
