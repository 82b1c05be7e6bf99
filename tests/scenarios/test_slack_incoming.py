"""What people really send: forwards, group messages, apps, workflows, redirects and proxies."""

from urllib.parse import urlencode

import aiohttp
import pytest
from aiohttp import web
from yarl import URL

from bot.slack.files import may_have_token
from tests.fakes.loopback import Loopback
from tests.fakes.openai import calls
from tests.scenarios.test_slack import finished

LIST = b"KBLI\n46511\n47401"
OK = calls(("answer", {"summary": "Fine."}))


class Relay(Loopback):
    """A plain HTTP proxy to one server, which notes what it is asked for."""

    def __init__(self, target):
        super().__init__()
        self.target, self.seen = target, []

    def routes(self):
        return [web.route("*", "/{path:.*}", self._pass_on)]

    async def _pass_on(self, request):
        self.seen.append((request.method, request.path.split("/")[1]))
        kept = {k: v for k, v in request.headers.items() if k in ("Authorization", "Content-Type")}
        url, body = f"{self.target}{request.rel_url}", await request.read()
        async with aiohttp.request(request.method, url, data=body, headers=kept) as answer:
            return web.Response(body=await answer.read(), content_type=answer.content_type)


def redirected(slack, file, to):
    return file | {"url_private": f"{slack.url}/redirect?{urlencode({'to': to})}"}


async def test_a_forwarded_file_is_read_once(bot, slack, ask):
    file = slack.add_file("kode.csv", LIST)
    stub = {"id": file["id"], "file_access": "check_file_info"}
    for flag in ("is_share", "is_msg_unfurl", "is_reply_unfurl"):
        reply = await ask("audit", attachments=[{flag: True, "files": [stub]}] * 2)
        assert "47401" in reply.content
    assert slack.calls["files.info"] == 3


async def test_a_group_message_needs_a_mention_and_its_scopes(bot, slack, ask):
    for channel in ("G1", "G2"):
        slack.add_channel(channel, group_dm=True)
    await slack.say("46511", channel="G1", channel_type="mpim")
    sent = await slack.say("<@UBOT> 62199", channel="G1", channel_type="mpim")
    assert "62199" in (await slack.reply_to(sent)).content
    assert (await finished(bot, 1)).thread == sent.ts
    slack.install_first_manifest()
    assert "missing_scope" in (await ask("62199", channel="G2")).content


async def test_a_person_posting_through_an_app_is_answered_and_a_bot_is_not(bot, slack, ask):
    slack.add_user("UROBOT", bot=True)
    first = await ask("62199", bot_id="BAPP", app_id="A1")
    await slack.mention("46511", user="UROBOT", bot_id="BROBOT", thread_ts=first.thread_ts)
    assert (await finished(bot, 2)).request is None
    await slack.say("47401", thread_ts=first.thread_ts)
    assert "47401" in (await slack.reply_to(first)).content


async def test_a_workflows_form_is_the_subject_of_its_thread(bot, slack, model, ask):
    slack.add_user("UROBOT", bot=True)
    fields = [{"type": "mrkdwn", "text": "*Business*\nroasts coffee beans"}]
    form = slack.store(
        "C1",
        text="New intake",
        user=None,
        blocks=[{"type": "section", "fields": fields}],
        extra={"subtype": "bot_message", "bot_id": "BFLOW"},
    )
    for number in range(25):
        slack.store("C1", form.ts, text=f"chat {number}", user="U2")
    slack.store("C1", form.ts, text="robot noise", user="UROBOT", extra={"bot_id": "BROBOT"})
    slack.store("C1", form.ts, text="sent by app", user="U2", extra={"bot_id": "BAPP"})
    model.script(OK)
    await ask("which code?", under=form)
    told = model.requests[0].user_text
    assert "roasts coffee beans" in told
    assert "sent by app" in told
    assert "robot noise" not in told


async def test_a_download_follows_redirects_only_within_slack(bot, slack, ask):
    file = slack.add_file("kode.csv", LIST)
    inside = redirected(slack, file, f"/files/{file['id']}")
    assert "47401" in (await ask("audit", files=[inside])).content
    async with Relay(slack.url) as elsewhere:
        outside = redirected(slack, file, f"{elsewhere.url}/files/{file['id']}")
        assert "not stored in Slack" in (await ask("audit", files=[outside])).content
    assert elsewhere.seen == []


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/a", True),
        ("https://slack-files.com/a", True),
        ("https://a.slack-edge.com/a", True),
        ("http://files.slack.com/a", False),
        ("https://notslack.com/a", False),
        ("https://files.slack.com.example/a", False),
        ("https://files.slack.com@example/a", False),
        ("", False),
    ],
)
def test_which_hosts_get_the_token(url, allowed):
    assert may_have_token(URL(url), URL("https://slack.com/api/")) == allowed


async def test_files_go_through_the_proxy(start, slack, ask, monkeypatch):
    async with Relay(slack.url) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        over_http = {"slack_app_token": None, "slack_signing_secret": slack.signing_secret}
        bot = await start(openai_api_key=None, **over_http)
        slack.http_urls = [f"http://127.0.0.1:{bot.port}/slack/events"]
        sheet = slack.add_file("klien.csv", b"Klien;KBLI\nPT Satu;46511\nPT Dua;47401")
        await ask("audit", files=[sheet])
        await finished(bot, 1)
    assert {("GET", "files"), ("POST", "files"), ("POST", "api")} <= set(proxy.seen)
