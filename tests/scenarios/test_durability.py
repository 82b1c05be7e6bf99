"""Every durability claim, with something killed."""

from bench import chaos
from tests.fakes.openai import calls, hang
from tests.replicas import Replica, environment

ANSWER = ("answer", {"summary": "Still here."})


async def test_sigterm_drains(slack, model, database_url):
    async with Replica(environment(slack, model, database_url=database_url)) as replica:
        model.script(calls(ANSWER, delay=1))
        sent = await slack.mention("laptop shop")
        await slack.mention("62199", thread_ts=sent.ts)
        await model.until(lambda: model.requests)
        replica.process.terminate()
        assert await replica.process.wait() == 0
    first, second = slack.bot_messages(sent)
    assert first.content.startswith("Still h")
    assert "62199" in second.content
    assert replica.problems == []


async def test_a_killed_replicas_turn_is_picked_up_by_another(
    slack, model, database_url, start, sql
):
    model.script(hang(), calls(ANSWER))
    async with Replica(environment(slack, model, database_url=database_url)):
        sent = await slack.mention("laptop shop")
        await model.until(lambda: model.requests)
    sql("UPDATE turns SET available_at = now()")  # The chaos run waits for real leases.
    await start()
    assert "Still here." in (await slack.reply_to(sent, timeout=30)).content


async def test_a_short_chaos_run(tmp_path):
    report = await chaos.run(turns=100, confirms=20, seconds=8, seed=7, folder=tmp_path)
    assert report.failures == []
    assert (report.answered, report.written) == (120, 20)
    assert set(chaos.QUICK) <= set(report.faults)
