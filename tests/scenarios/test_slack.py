"""Slack's own behaviour: twins, retries, subtypes, outsiders, rate limits and hang-ups."""

import asyncio
from datetime import timedelta

import aiohttp
import pytest
from sqlalchemy import text

from bot.base.settings import load_settings
from bot.serve import responder
from db import turns
from tests.fakes.openai import calls
from tests.fakes.slack_api import HANG_UP_AFTER, HANG_UP_BEFORE, RATE_LIMITED, SERVER_ERROR
from tools.base.language import UserError


async def stored_turns(bot):
    rows = await bot.app.db.run(text("SELECT id FROM turns ORDER BY id"))
    return [await turns.get(bot.app.db, row.id) for row in rows]


async def finished(bot, place):
    """The first, second or later turn, once it is done. Twin events leave gaps in the ids."""
    async with asyncio.timeout(10):
        while not ((rest := (await stored_turns(bot))[place - 1 :]) and rest[0].state == "done"):
            await asyncio.sleep(0.03)
    return rest[0]


async def get(bot, path):
    url = f"http://127.0.0.1:{bot.port}{path}"
    async with aiohttp.ClientSession() as session, session.get(url) as response:
        return response.status, await response.text()


@pytest.mark.parametrize("order", ["mention_first", "message_first"])
async def test_twin_events_on_two_replicas_make_one_turn(start, slack, order):
    bot = await start()
    await start()
    sent = await slack.mention("62199", twin_order=order)
    await slack.reply_to(sent)
    assert len(await stored_turns(bot)) == 1


async def test_one_send_under_two_timestamps_makes_one_turn(bot, slack):
    sent = await slack.dm("62199", client_msg_id="same")
    await slack.dm("62199", client_msg_id="same")
    await slack.reply_to(sent)
    assert len(await stored_turns(bot)) == 1


async def test_http_mode_answers_signed_events_and_refuses_others(start, slack, ask):
    bot = await start(slack_app_token=None, slack_signing_secret=slack.signing_secret)
    slack.http_urls = [f"http://127.0.0.1:{bot.port}/slack/events"]
    assert "Covers" in (await ask("62199")).content
    async with (
        aiohttp.ClientSession() as session,
        session.post(slack.http_urls[0], json={}) as forged,
    ):
        assert forged.status == 401
        garbled = await session.post(slack.http_urls[0], data=b"{\xff")
        assert garbled.status == 400


async def test_socket_mode_opens_no_http_door(bot):
    async with aiohttp.ClientSession() as session:
        response = await session.post(f"http://127.0.0.1:{bot.port}/slack/events", json={})
    assert response.status == 404


@pytest.mark.parametrize(
    "fields",
    [
        {"subtype": "message_changed", "message": {"text": "62199"}},
        {"subtype": "message_deleted"},
        {"subtype": "channel_join"},
        {"subtype": "bot_message", "bot_id": "B999"},
    ],
    ids=range(4),
)
async def test_edits_unfurls_joins_and_bots_start_no_turn(bot, slack, fields):
    event = {"type": "message", "channel": "D1", "user": "U1", "ts": "1.000001", "text": "62199"}
    await slack.send_event(event | fields)
    assert await stored_turns(bot) == []


async def test_it_follows_the_asker_in_a_thread_and_stays_out_of_other_talk(bot, slack, ask):
    first = await ask("62199")
    await slack.say("what do you think?", user="U2", thread_ts=first.thread_ts)
    await slack.say("<@U2> please check 46511", thread_ts=first.thread_ts)
    await slack.say("46511", thread_ts=(await slack.say("lunch?")).ts)
    follow_up = await slack.say("47401", thread_ts=first.thread_ts)
    assert "Toko komputer" in (await slack.reply_to(follow_up)).content
    assert len(await stored_turns(bot)) == 2


async def test_a_thread_is_answered_in_order_across_replicas(start, slack, model):
    await start()
    await start()
    model.script(calls(("answer", {"summary": "slow"}), delay=0.5))
    first = await slack.mention("laptop shop")
    for code in ("62199", "46511"):
        await slack.mention(code, thread_ts=first.ts)
    for expected in ("slow", "62199", "46511"):
        assert expected in (await slack.reply_to(first)).content


async def test_guests_outsiders_and_shared_channels_are_refused(bot, slack, model, ask):
    slack.add_user("UGUEST", guest=True)
    slack.add_user("UOTHER", team="TOTHER")
    slack.add_channel("CSHARED", ext_shared=True)
    assert "guests" in (await ask("62199", user="UGUEST")).content
    assert "this organisation" in (await ask("62199", user="UOTHER")).content
    assert "shared with other" in (await ask("62199", channel="CSHARED")).content
    slack.fail("users.info", "missing_scope")
    assert "cannot check" in (await ask("62199", user="UNEW")).content


async def test_a_guest_cannot_press_a_button(bot, slack, ask):
    slack.add_user("UGUEST", guest=True)
    reply = await ask("search laptop")
    await slack.click(reply, "Details", user="UGUEST")
    await slack.until(lambda: slack.ephemerals)
    assert "guests" in slack.ephemerals[0].content
    assert len(slack.bot_messages(reply)) == 1


@pytest.mark.parametrize("fault", [RATE_LIMITED, SERVER_ERROR, HANG_UP_BEFORE, HANG_UP_AFTER])
async def test_a_failed_post_is_answered_exactly_once(bot, slack, ask, fault):
    slack.fail("chat.postMessage", fault)
    reply = await ask("62199")
    await ask("46511", under=reply)
    first, second = slack.bot_messages(reply)
    assert "62199" in first.content
    assert "46511" in second.content


async def test_refused_blocks_fall_back_to_plain_text(bot, slack, ask):
    slack.fail("chat.postMessage", "invalid_blocks", times=2)
    reply = await ask("62199")
    assert not reply.blocks
    assert "Pembuatan aplikasi" in reply.text


async def test_a_refused_reaction_or_an_archived_channel_blocks_nothing(bot, slack, model, ask):
    slack.fail("chat.postMessage", "is_archived")
    slack.fail("reactions.add", "missing_scope")
    model.script(calls(("answer", {"summary": "fine"})))
    lost = await slack.mention("62199")
    assert "fine" in (await ask("laptop shop", under=lost)).content
    assert (await stored_turns(bot))[0].ending == "undeliverable"


async def test_it_reconnects_after_a_dropped_socket(bot, slack, ask):
    await slack.drop_sockets()
    assert "Covers" in (await ask("62199")).content


async def test_a_crash_ends_in_an_apology_and_frees_the_thread(bot, ask, monkeypatch, capfd):
    with monkeypatch.context() as patch:
        patch.setattr(responder, "take_turn", lambda *_: int("secret words"))
        reply = await ask("secret words")
    assert "Sorry, something went wrong" in reply.content
    assert "Covers" in (await ask("62199", under=reply)).content
    logs = capfd.readouterr().err
    assert "turn_crashed" in logs
    assert "secret words" not in logs


async def test_a_turn_that_keeps_killing_its_worker_gets_an_apology(start, slack, db):
    sent = await slack.say("62199")
    request = {"text": "62199", "ts": sent.ts}
    await turns.enqueue(db, turns.NewTurn(sent.channel, sent.ts, "U1", sent.ts, 1, True, request))
    for _ in range(responder.MAX_ATTEMPTS):
        assert await turns.claim(db, 1, timedelta(0))
    await start()
    assert "Sorry" in (await slack.reply_to(sent)).content


async def test_health_metrics_stats_and_thumbs(bot, slack, model, ask):
    model.script(calls(("answer", {"summary": "ok", "codes": [{"code": "47401"}]})))
    await slack.click(await ask("laptop shop"), "👎")
    await slack.until(lambda: slack.ephemerals)
    stats = (await ask("stats")).content
    assert "1 turns · 100% completed · 1.00 rounds" in stats
    assert "👎 1" in stats
    assert "`answer`: 1 calls, 0% errors" in stats
    assert 'kbli_tool_calls_total{error="",tool="answer"} 1.0' in (await get(bot, "/metrics"))[1]
    assert (await get(bot, "/healthz"))[0] == 200
    await bot.inlet.close()
    assert (await get(bot, "/healthz"))[0] == 503


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"slack_bot_token": None}, "SLACK_BOT_TOKEN is not set"),
        ({"slack_bot_token": "xoxb-wrong"}, "refused SLACK_BOT_TOKEN: invalid_auth"),
        ({"slack_app_token": "xapp-wrong"}, "refused SLACK_APP_TOKEN: invalid_auth"),
        ({"slack_app_token": None}, "SLACK_SIGNING_SECRET"),
    ],
)
async def test_a_wrong_or_missing_token_is_named(start, slack, settings, cause):
    with pytest.raises(UserError, match=cause):
        await asyncio.wait_for(start(**settings), 10)


async def test_odd_but_valid_envelopes_are_acknowledged(bot, slack):
    assert await slack.send_event(None, type="app_rate_limited")
    attachments = [{"is_share": True, "text": None, "blocks": [{"type": "table"}]}]
    reply = await slack.reply_to(await slack.mention("62199", attachments=attachments))
    assert "Covers" in reply.content


async def test_a_key_that_cannot_be_sent_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-abc…")
    with pytest.raises(UserError, match="OPENAI_API_KEY"):
        load_settings()
