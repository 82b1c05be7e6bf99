"""Slack's own features, and what stands in for each where a workspace lacks it."""

import pytest

from bot.slack.manifest import manifest
from tests.fakes.openai import calls, hang
from tests.fakes.slack_api import RATE_LIMITED, SERVER_ERROR
from tests.scenarios.test_slack import finished

SLOW = calls(("answer", {"summary": "Fine."}), delay=0.2)


@pytest.fixture
def dialog(slack, ask):
    async def open_dialog():
        audit = await ask("audit 46511")
        await slack.click(audit, "Save for a client")
        return audit, (await slack.until(lambda: slack.modals))[0]

    return open_dialog


async def test_the_status_shows_while_it_works(bot, slack, model):
    model.script(SLOW)
    sent = await slack.mention("laptop shop")
    await slack.until(lambda: slack.statuses.get(sent.ts) == "processing")
    await slack.until(lambda: slack.statuses[sent.ts] == "active")
    assert slack.bot_messages(sent)
    assert not slack.calls["reactions.add"]


@pytest.mark.parametrize("fault", [RATE_LIMITED, SERVER_ERROR])
async def test_the_first_manifest_gets_eyes_that_do_not_stick(start, slack, model, fault):
    slack.install_first_manifest()
    await start()
    slack.fail("reactions.remove", fault)
    model.script(SLOW)
    sent = await slack.mention("laptop shop")
    await slack.until(lambda: sent.reactions == {"eyes"})
    await slack.until(lambda: not sent.reactions)
    assert not slack.calls["agents.sessions.setStatus"]


async def test_a_plan_without_statuses_is_asked_once(bot, slack, model):
    slack.fail("agents.sessions.setStatus", "feature_disabled", times=9)
    model.script(SLOW, SLOW)
    for number in (1, 2):
        await slack.mention("laptop shop")
        await finished(bot, number)
    assert (slack.calls["agents.sessions.setStatus"], slack.calls["reactions.add"]) == (1, 2)


async def test_stop_drops_the_turn_and_frees_its_thread(start, slack, model, monkeypatch):
    monkeypatch.setattr("bot.serve.worker._RENEW_SECONDS", 0.3)
    bot, other = await start(), await start()
    model.script(hang())
    sent = await slack.mention("laptop shop")
    await model.until(lambda: model.requests)
    await slack.mention("62199", thread_ts=sent.ts)
    await slack.press_stop(sent)
    assert "62199" in (await slack.reply_to(sent)).content
    assert (await finished(bot, 1)).ending == "stopped"
    await slack.until(lambda: slack.calls["agents.sessions.setStatus"] == 3)
    assert slack.statuses[sent.ts] == "active"
    for replica in (bot, other):
        await replica.worker.drain(5)
    assert len(slack.bot_messages(sent)) == len(model.requests) == 1


async def test_progress_on_a_first_upload_is_visible(bot, slack, ask, monkeypatch):
    async def take_turn(app, turn, surface):
        await surface.show_progress("Working")
        raise RuntimeError

    monkeypatch.setattr("bot.serve.responder.take_turn", take_turn)
    first = await ask("classify")
    await ask("classify", under=first)
    assert [note.thread_ts for note in slack.ephemerals] == [None, first.thread_ts]


@pytest.mark.parametrize("language", ["en", "id"])
async def test_each_suggested_prompt_is_answered_without_a_model(start, slack, language):
    bot = await start(kbli_language=language, openai_api_key=None)
    await slack.open_home("U1", tab="messages")
    prompts = (await slack.until(lambda: slack.prompts))["DU1"]
    assert (prompts == manifest()["features"]["agent_view"]["suggested_prompts"]) == (
        language == "en"
    )
    for number, prompt in enumerate(prompts, start=1):
        await slack.dm(prompt["message"])
        assert (await finished(bot, number)).ending in ("answered", "no_model")


async def test_the_shortcut_audits_a_message_in_its_thread(bot, slack, model):
    message = await slack.say("Their deed has 46511 and 47401, is that ok?", user="U2")
    assert await slack.shortcut(message)
    assert "47401" in (await slack.reply_to(message)).content
    assert (await finished(bot, 1)).kind == "audit"
    with_file = await slack.say("Here it is", files=[slack.add_file("kode.csv", b"KBLI\n62199")])
    await slack.shortcut(with_file)
    assert "62199" in (await slack.reply_to(with_file)).content
    command = await slack.say("undo PT Uji")
    await slack.shortcut(command)
    assert "codes" in (await slack.reply_to(command)).content
    assert not model.requests
    await slack.delete(message)
    assert (await finished(bot, 1)).request is None


async def test_the_shortcut_answers_directly_where_the_bot_is_no_member(bot, slack):
    slack.add_channel("CPRIVATE", joined=False)
    await slack.shortcut(slack.store("CPRIVATE", text="46511, 47401", user="U2"))
    await finished(bot, 1)
    (audit,) = slack.top_level("DU1")
    await slack.click(audit, "Save for a client")
    await slack.submit_view((await slack.until(lambda: slack.modals))[0], "PT Uji")
    assert "47401" in (await slack.until(lambda: slack.bot_messages(audit)[1:]))[0].content


@pytest.mark.parametrize("over_http", [False, True])
async def test_type_ahead_offers_clients_to_staff(start, slack, ask, confirm, dialog, over_http):
    http = {"slack_app_token": None, "slack_signing_secret": slack.signing_secret}
    bot = await start(**http if over_http else {})
    slack.http_urls = [f"http://127.0.0.1:{bot.port}/slack/events"] * over_http
    await confirm(await ask("save 62199 for PT Kopi Senja"))
    audit, view = await dialog()
    slack.add_user("UGUEST", guest=True)
    assert await slack.type_ahead(view, "kopi", user="UGUEST") == []
    assert await slack.type_ahead(view, "%") == []
    (option,) = await slack.type_ahead(view, "senja pt.")
    for entered in ({}, {"typed": "PT Lain", "option": option}):
        await slack.submit_view(view, **entered)
        assert slack.last_ack["response_action"] == "errors"
    await slack.submit_view(view, option=option)
    assert "PT Kopi Senja" in (await slack.reply_to(audit)).content


async def test_a_dialog_that_the_first_release_opened_still_saves(bot, slack, dialog):
    audit, view = await dialog()
    reference = f"{audit.channel} {audit.thread_ts} {audit.ts} 1"
    await slack.submit_view(
        view | {"private_metadata": reference, "blocks": view["blocks"][1:]}, "PT Uji"
    )
    assert "46511" in (await slack.reply_to(audit)).content


async def test_a_link_is_only_acknowledged_and_a_menu_stores_its_choice(bot, slack, ask):
    reply = await ask("62199")
    label = {"type": "plain_text", "text": "OSS"}
    link = {"type": "button", "text": label, "action_id": "link:0", "url": "https://oss.go.id/"}
    menu = {
        "type": "static_select",
        "action_id": "pick:1",
        "options": [{"text": label, "value": "2"}],
    }
    reply.blocks = [{"type": "actions", "block_id": "62199", "elements": [link, menu]}]
    assert await slack.click(reply, "OSS")
    await slack.choose(reply, "OSS")
    stored = {"name": "pick", "value": "62199", "chosen": ["2"], "message_ts": reply.ts}
    assert (await finished(bot, 2)).request == {"click": stored}
