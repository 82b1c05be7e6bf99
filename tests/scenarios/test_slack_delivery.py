"""An acknowledged message is answered, through outages and whatever the channel refuses."""

import asyncio
from datetime import timedelta

import pytest
from sqlalchemy import text

from bot.base.settings import Settings
from bot.serve import responder
from bot.slack import api, files, inlet
from db import turns
from tests.fakes.slack_api import HANG_UP_AFTER, SERVER_ERROR
from tests.fakes.slack_blocks import NEW_BLOCK_TYPES, of_type
from tests.scenarios.test_slack import finished, get
from tools.base.language import UserError

SHEET = b"Klien;KBLI\nPT Satu;46511\nPT Dua;47401"


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(responder, "_pause", lambda _: timedelta(0))


def connection(slack):
    tokens = {"slack_bot_token": slack.bot_token, "slack_app_token": slack.app_token}
    return api.open_slack(Settings(slack_api_url=slack.api_url, **tokens))


async def test_an_outage_uses_up_no_attempts(bot, slack, ask):
    preview = await ask("save 62199 for PT Uji")
    slack.down = True
    question = await slack.mention("46511", user="UNEW")
    await slack.click(preview, "Confirm")
    await slack.until(lambda: slack.calls["users.info"] > 4 * responder.MAX_ATTEMPTS)
    slack.down = False
    assert "46511" in (await slack.reply_to(question)).content
    await slack.until(lambda: "Saved" in preview.content)


async def test_with_a_revoked_token_nothing_counts_as_answered(bot, slack, ask, capfd):
    await ask("62199")
    await finished(bot, 1)
    slack.revoked = True
    sent = await slack.mention("46511")
    await slack.until(lambda: slack.calls["conversations.replies"] > 1)
    assert (await get(bot, "/healthz"))[0] == 503
    assert 'kbli_turn_seconds_count{route="command"} 1.0' in (await get(bot, "/metrics"))[1]
    assert '"method": "chat.postMessage", "error": "token_revoked"' in capfd.readouterr().err
    slack.revoked = False
    await slack.reply_to(sent)
    assert (await finished(bot, 2)).ending == "answered"
    assert (await get(bot, "/healthz"))[0] == 200


async def test_an_idle_bot_notices_a_revoked_token_and_a_lasting_fault(slack, monkeypatch):
    monkeypatch.setattr(api, "_PROBE_EVERY_SECONDS", 0)
    async with connection(slack) as ours:
        slack.revoked = True
        assert await ours.delivery_fault() == "auth.test: token_revoked"
        slack.revoked = False
        assert await ours.delivery_fault() is None
        slack.down = True
        assert await ours.delivery_fault() is None
        monkeypatch.setattr(api, "_FAILING_AFTER_SECONDS", 0)
        assert await ours.delivery_fault() == "auth.test: HTTP 500"


async def test_a_turn_is_given_up_after_a_day(bot, db, slack):
    slack.down = True
    await slack.mention("62199")
    await db.run(text("UPDATE turns SET created_at = now() - interval '25 hours'"))
    assert (await finished(bot, 1)).ending == "undeliverable"


async def test_a_stale_socket_address_is_replaced(start, slack, ask, monkeypatch):
    monkeypatch.setattr(inlet, "_PING_SECONDS", 0.1)
    monkeypatch.setattr(inlet, "_REBUILD_AFTER_SECONDS", 0.3)
    await start()
    slack.refuses_sockets = True
    await slack.drop_sockets()
    await slack.until(lambda: slack.calls["handshake"] > 3)
    slack.refuses_sockets = False
    assert "62199" in (await ask("62199")).content
    assert len(slack.sockets) == 1


async def test_the_socket_check_opens_a_real_websocket(slack):
    async with connection(slack) as ours:
        await api.check_socket(ours, slack.app_token)
        slack.refuses_sockets = True
        with pytest.raises(UserError, match=r"no websocket opens \(HTTP 408\)"):
            await api.check_socket(ours, slack.app_token)


async def test_rate_limited_with_status_200_loses_nothing(bot, slack, ask):
    slack.fail("chat.postMessage", "rate_limited")
    assert "62199" in (await ask("62199")).content


async def test_an_upload_may_outlast_other_calls(start, slack, ask, monkeypatch):
    monkeypatch.setattr(api, "_TIMEOUT_SECONDS", 1)
    await start()
    slack.upload_seconds = 1.2
    slack.fail("upload", SERVER_ERROR)
    reply = await ask("audit", files=[slack.add_file("klien.csv", SHEET)])
    await slack.until(lambda: slack.uploads)
    assert slack.uploads[0].data.startswith(b"PK")
    assert len(slack.bot_messages(reply)) == 1


@pytest.mark.parametrize("stalls", [True, False])
async def test_an_upload_that_never_arrives_is_reported(bot, slack, ask, monkeypatch, stalls):
    monkeypatch.setattr(files, "_TRANSFER_SECONDS", 0.5)
    slack.upload_seconds = 60 if stalls else 0
    slack.fail("upload", SERVER_ERROR, times=100)
    reply = await ask("audit", files=[slack.add_file("klien.csv", SHEET)])
    assert "could not attach" in (await slack.reply_to(reply)).content
    assert "62199" in (await ask("62199", under=reply)).content


async def test_a_file_that_never_downloads_is_reported(bot, slack, ask):
    slack.fail("download", SERVER_ERROR, times=100)
    reply = await ask("audit", files=[slack.add_file("klien.csv", SHEET)])
    assert "did not hand it over (HTTP 500)" in reply.content


async def test_a_channel_without_threads_gets_one_answer_whose_buttons_work(bot, slack):
    slack.add_channel("C9", threads=False)
    slack.fail("chat.postMessage", None)
    slack.fail("chat.postMessage", HANG_UP_AFTER)
    await slack.mention("audit 62199", channel="C9")
    await finished(bot, 1)
    (audit,) = slack.top_level("C9")
    await slack.click(audit, "Save for a client")
    await slack.submit_view((await slack.until(lambda: slack.modals))[0], "PT Uji")
    (preview,) = await slack.until(lambda: slack.top_level("C9")[1:])
    await slack.click(preview, "Confirm")
    await slack.until(lambda: "Saved" in preview.content)


async def test_a_workspace_that_refuses_new_blocks_gets_plain_ones(bot, slack, ask, confirm):
    assert of_type((await ask("audit 62199, 46511")).blocks, *NEW_BLOCK_TYPES)
    slack.refuses_new_blocks = True
    audit = await ask("audit 62199, 46511")
    assert "46511" in audit.content
    assert audit.buttons
    preview = await confirm(await ask("save 62199, 46511 for PT Uji"))
    assert len(slack.bot_messages(preview)) == 1


@pytest.mark.parametrize(
    ("request_", "reply"),
    [({"files": 7}, None), ({"text": "62199"}, {"messages": [{"mode": "future"}]})],
    ids=["request", "reply"],
)
async def test_what_another_version_stored_gets_one_line(start, slack, db, ask, request_, reply):
    sent = await slack.say("62199")
    await turns.enqueue(db, turns.NewTurn(sent.channel, sent.ts, "U1", sent.ts, 1, True, request_))
    if reply:
        await turns.store(db, (await turns.claim(db, 1, timedelta(0)))[0], reply=reply)
    await start()
    assert "another version" in (await slack.reply_to(sent)).content
    assert "46511" in (await ask("46511", under=sent)).content


async def test_a_button_of_another_version_is_refused_politely(bot, slack, ask):
    reply = await ask("62199")
    label = {"type": "plain_text", "text": "Later"}
    button = {"type": "button", "text": label, "action_id": "teleport:0", "value": "{"}
    reply.blocks.append({"type": "actions", "elements": [button]})
    await slack.click(reply, "Later")
    await slack.until(lambda: slack.ephemerals)
    assert "went wrong" not in slack.ephemerals[0].content
    assert "46511" in (await asyncio.wait_for(ask("46511", under=reply), 5)).content
