"""The bot as Slack meets it: the real SDKs and Postgres, against strict loopback fakes."""

from contextlib import AsyncExitStack

import pytest

from bot.base.settings import Settings
from bot.serve.server import serving
from tests.fakes.openai import FakeOpenAI
from tests.fakes.slack import FakeSlack


@pytest.fixture
async def slack():
    async with FakeSlack() as fake:
        yield fake
        assert fake.violations == []


@pytest.fixture
async def model():
    async with FakeOpenAI() as fake:
        yield fake
        assert fake.violations == []


@pytest.fixture
async def start(slack, model, database_url, tmp_path_factory):
    """Starts a replica in this process, in Socket Mode and with a model unless told otherwise."""
    async with AsyncExitStack() as stack:

        async def start_replica(**overrides):
            settings = {
                "slack_bot_token": slack.bot_token,
                "slack_app_token": slack.app_token,
                "slack_api_url": slack.api_url,
                "openai_api_key": model.api_key,
                "openai_base_url": model.base_url,
                "database_url": database_url,
                "kbli_data_dir": tmp_path_factory.getbasetemp(),
                "kbli_host": "127.0.0.1",
                "port": 0,
            }
            return await stack.enter_async_context(serving(Settings(**settings | overrides)))

        yield start_replica


@pytest.fixture
async def bot(start):
    return await start()


@pytest.fixture
def ask(slack):
    """Mentions the bot and returns its reply. With `under`, in the thread of that message."""

    async def mention(text, under=None, **options):
        if under:
            options |= {"channel": under.channel, "thread_ts": under.thread_ts}
        return await slack.reply_to(await slack.mention(text, **options))

    return mention


@pytest.fixture
def press(slack):
    """Presses a button that answers with a new message, and returns that."""

    async def click(message, label, **options):
        await slack.click(message, label, **options)
        return await slack.reply_to(message)

    return click


@pytest.fixture
def confirm(slack):
    async def click(message, user="U1"):
        await slack.click(message, "Confirm", user=user)
        await slack.until(lambda: "Nothing is saved yet" not in message.content)
        return message

    return click
