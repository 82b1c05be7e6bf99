"""Never alive but silent: a task recovers or ends the process, and health tells the truth."""

import asyncio
from unittest.mock import Mock

import aiohttp
import psycopg
import pytest
from sqlalchemy import make_url

from bot.serve import server, supervisor, worker
from bot.serve.chores import Chore
from db import turns
from tools.base.language import UserError


async def get(bot, path):
    url = f"http://127.0.0.1:{bot.port}{path}"
    async with aiohttp.ClientSession() as session, session.get(url) as response:
        return response.status, await response.text()


async def health_becomes(bot, status):
    async with asyncio.timeout(10):
        while (health := await get(bot, "/healthz"))[0] != status:
            await asyncio.sleep(0.05)
    return health[1]


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(supervisor, "_FIRST_PAUSE_SECONDS", 0.001)


async def test_a_failover_to_a_read_only_database_and_back(bot, slack, ask, database_url):
    name = make_url(database_url).database
    with psycopg.connect(database_url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        sending = asyncio.create_task(ask("62199"))
        for _ in range(5):
            assert '"database": false' in await health_becomes(bot, 503)
            await asyncio.sleep(0.2)
        # The connections opened meanwhile stay read-only, as those to an old primary do.
        admin.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    assert "*62199*" in (await sending).content
    await health_becomes(bot, 200)


async def test_a_worker_that_crashes_starts_again(hasty, bot, ask, monkeypatch):
    claim, faults = turns.claim, [ZeroDivisionError, asyncio.CancelledError]

    async def failing(*arguments):
        if faults:
            raise faults.pop()
        return await claim(*arguments)

    monkeypatch.setattr(turns, "claim", failing)
    assert "*62199*" in (await ask("62199")).content
    assert 'kbli_task_failures_total{task="claims"} 2.0' in (await get(bot, "/metrics"))[1]


@pytest.mark.parametrize(
    ("claim", "why"),
    [
        (lambda *_: 1 / 0, "claims task keeps failing"),
        (lambda *_: asyncio.sleep(99), "not answered"),
    ],
    ids=["crashing", "hanging"],
)
async def test_a_worker_that_cannot_recover_ends_the_process(hasty, start, monkeypatch, claim, why):
    monkeypatch.setattr(server, "_DRAIN_MARGIN_SECONDS", 0)
    first = await start(kbli_turn_deadline=0.1)
    monkeypatch.setattr(turns, "claim", claim)
    monkeypatch.setattr(worker, "_STUCK_SECONDS", 0.5)
    monkeypatch.setattr(server, "_exit_unless_called_again", lambda: asyncio.sleep(0))
    monkeypatch.setattr(server, "gc", Mock())  # This process has other tests to run.
    with pytest.raises(UserError, match=why):
        await server.serve(first.app.settings)


async def test_a_failing_chore_is_tried_again_and_stops_nothing(hasty, start, monkeypatch):
    tries, done = iter(range(7)), asyncio.Event()

    async def chore():
        if next(tries) < 6:
            raise OSError
        done.set()

    monkeypatch.setattr(supervisor, "_LONGEST_PAUSE_SECONDS", 0.001)
    monkeypatch.setattr(server, "chores", lambda *_: [Chore("flaky", 3_600, chore)])
    bot = await start()
    await asyncio.wait_for(done.wait(), 5)
    await health_becomes(bot, 200)


async def test_a_revoked_token_shows_in_health_and_no_turn_counts_as_answered(bot, slack):
    slack.revoked = True
    sent = await slack.mention("62199")
    assert "token_revoked" in await health_becomes(bot, 503)
    figures = (await get(bot, "/metrics"))[1]
    assert "kbli_turns_unanswered 1.0" in figures
    assert 'ending="answered"' not in figures
    slack.revoked = False
    assert "*62199*" in (await slack.reply_to(sent)).content
    await health_becomes(bot, 200)
