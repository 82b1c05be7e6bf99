"""Client records stay among staff, and a deleted message is forgotten."""

import pytest
from sqlalchemy import Text, select

from bot.base.reply import Attachment, Message, Reply
from bot.slack.api import SlackUnclearError
from bot.slack.delivery import send_once
from bot.views.blocks import section
from db.schema import metadata
from tests.fakes.openai import calls, hang
from tests.fakes.slack_api import HANG_UP_AFTER
from tests.scenarios.test_slack import finished
from tests.scenarios.test_slack_delivery import connection
from tools.base.language import Language

OK = calls(("answer", {"summary": "Fine."}))
ECHO = calls(("answer", {"summary": "For zanzibar, a computer shop."}))


@pytest.fixture
async def client(bot, ask, confirm):
    await confirm(await ask("save 62199 for PT Rahasia"))


@pytest.fixture
def guests(slack):
    """A channel that a guest can read."""
    slack.add_user("UGUEST", guest=True)
    slack.add_channel("CG", members=("U1", "UGUEST", "U2", "UBOT"))
    return "CG"


def said_in(slack, channel):
    threads = [messages for (where, _), messages in slack.threads.items() if where == channel]
    return str([message for thread in threads for message in thread if message.user == "UBOT"])


async def tables_holding(db, word):
    found = []
    for table in metadata.tables.values():
        rows = await db.run(select(*(column.cast(Text) for column in table.c)))
        found += [table.name] if word in str([tuple(row) for row in rows]).lower() else []
    return found


async def test_clients_are_named_to_staff_alone(client, slack, ask, guests):
    assert "PT Rahasia" in (await ask("clients")).content
    assert "62199" in (await ask("62199", channel=guests)).content
    assert "direct message" in (await ask("clients", channel=guests)).content
    assert "PT Rahasia" in slack.top_level("DU1")[0].content
    await ask("export PT Rahasia", channel=guests)
    assert len(slack.uploads) == 1
    assert "Rahasia" not in said_in(slack, guests)
    assert "'name'" not in said_in(slack, guests)


async def test_a_refusal_names_no_client_to_a_guest(client, slack, model, ask, guests):
    model.script(
        calls(("find_clients", {"name": "PT Rahasya"})),
        calls(("answer", {"summary": "Did you mean PT Rahasia?"})),
    )
    for words in ("client PT Rahasya", "remove 46511 from PT Rahasia", "what has rahasya got?"):
        assert "direct message" in (await ask(words, channel=guests)).content
    assert "Rahasia" not in said_in(slack, guests)


async def test_a_guest_who_has_just_joined_a_large_channel_counts(client, slack, ask):
    staff = tuple(f"U{number}" for number in range(1, 60))
    slack.add_user("UGUEST", guest=True)
    slack.add_channel("CBIG", members=staff)
    assert "PT Rahasia" in (await ask("clients", channel="CBIG")).content
    slack.add_channel("CBIG", members=(*staff, "UGUEST"))
    assert "PT Rahasia" not in (await ask("clients", channel="CBIG")).content
    assert slack.calls["users.info"] < 10


async def test_allowing_outsiders_or_being_unable_to_check_shows_them_nothing(
    start, slack, ask, guests
):
    await start(kbli_allow_external=True, kbli_allow_guests=True)
    slack.add_channel("CSHARED", ext_shared=True)
    slack.fail("conversations.members", "missing_scope")
    for channel in ("C1", "CSHARED", guests):
        assert "direct message" in (await ask("save 62199 for PT Uji", channel=channel)).content


async def test_a_preview_sent_directly_comes_once_and_can_be_confirmed(
    bot, slack, ask, confirm, guests
):
    slack.install_first_manifest()
    slack.fail("chat.postMessage", HANG_UP_AFTER)
    note = await ask("save 62199 for PT Rahasia", channel=guests)
    (preview,) = slack.top_level("DU1")
    assert "Saved" in (await confirm(preview)).content
    # Slack may send the event again after its turn has moved.
    sent = slack.threads[guests, note.thread_ts][0]
    await slack.send_event(sent.as_json() | {"type": "app_mention", "channel": guests})
    assert len(await bot.app.db.run(select(metadata.tables["turns"].c.id))) == 2


async def test_a_click_asks_again_whether_the_channel_is_shared(client, slack, ask):
    card = await ask("client PT Rahasia")
    slack.add_channel("C1", ext_shared=True)
    await slack.click(card, "History")
    await slack.until(lambda: slack.ephemerals)
    assert "shared with other" in slack.ephemerals[0].content
    assert len(slack.bot_messages(card)) == 1


async def test_a_preview_is_taken_down_if_a_guest_came_before_its_confirm(bot, slack, ask):
    preview = await ask("save 62199 for PT Rahasia")
    slack.add_user("UGUEST", guest=True)
    slack.add_channel("C1", members=("U1", "UGUEST"))
    await slack.click(preview, "Confirm")
    await slack.until(lambda: "direct message" in preview.content)
    assert "Saved" in slack.top_level("DU1")[0].content


async def test_a_digest_is_sent_once_and_only_to_staff(slack, guests):
    digest = Reply(
        messages=[Message(blocks=section("PT Rahasia"))],
        attachments=[Attachment(name="alerts.csv", data=b"PT Rahasia")],
        confidential=True,
    )
    async with connection(slack) as ours:
        for channel in ("C1", guests):
            slack.fail("chat.postMessage", HANG_UP_AFTER)
            with pytest.raises(SlackUnclearError):
                await send_once(ours, channel, digest, f"for-{channel}", Language.EN)
            for _ in range(2):
                assert await send_once(ours, channel, digest, f"for-{channel}", Language.EN)
    for place in ("C1", "DU1", "DU2"):
        assert [bool(message.files) for message in slack.top_level(place)] == [False, True]
    assert ["direct message" in message.content for message in slack.top_level(guests)] == [True]
    assert not slack.top_level("DUGUEST")


@pytest.mark.parametrize("to_us", [True, False], ids=["asked", "overheard"])
@pytest.mark.parametrize("is_parent", [True, False], ids=["parent", "reply"])
async def test_a_deleted_message_is_erased_and_never_sent_again(
    bot, db, slack, model, ask, to_us, is_parent
):
    model.script(ECHO, OK, OK)
    thread = {} if is_parent else {"thread_ts": (await slack.say("A new client")).ts}
    words = "zanzibar sells laptops"
    secret = await (slack.mention if to_us else slack.say)(words, user="U2", **thread)
    if to_us:
        await slack.reply_to(secret)
    await ask("and which code?", under=secret)
    await finished(bot, 1 + to_us)
    assert "zanzibar" in model.requests[-1].text
    await slack.delete(secret)
    assert await tables_holding(db, "zanzibar") == []
    await ask("what about phones?", under=secret)
    assert "zanzibar" not in model.requests[-1].text


async def test_deleting_a_request_erases_its_preview(bot, db, slack):
    sent = await slack.mention("save 62199 for PT Zanzibar")
    preview = await slack.reply_to(sent)
    await slack.delete(sent)
    await slack.click(preview, "Confirm")
    await finished(bot, 2)
    assert await tables_holding(db, "zanzibar") == []


async def test_a_turn_at_work_starts_again_without_a_deleted_message(bot, db, slack, model):
    model.script(hang(), OK)
    secret = await slack.say("zanzibar sells laptops", user="U2")
    sent = await slack.mention("which code?", thread_ts=secret.ts)
    await model.until(lambda: model.requests)
    await slack.delete(secret)
    await slack.reply_to(sent)
    assert "zanzibar" not in model.requests[1].text
    assert await tables_holding(db, "zanzibar") == []
