"""The bot as Slack meets it: the real SDKs and Postgres, against strict loopback fakes."""

import asyncio
from contextlib import AsyncExitStack

import psycopg
import pytest

from bot.base.settings import Settings
from bot.serve.server import serving
from tests.fakes.openai import FakeOpenAI
from tests.fakes.slack import FakeSlack
from tests.replicas import KBLI_BOT, environment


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
async def start(slack, model, database_url):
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
    """Presses a preview's button, and waits until the preview is rewritten."""

    async def click(message, user="U1", label="Confirm"):
        before = message.blocks
        await slack.click(message, label, user=user)
        await slack.until(lambda: message.blocks != before)
        return message

    return click


@pytest.fixture
def run(slack, model, database_url):
    """Runs `kbli-bot` and returns what it printed."""

    async def command(*arguments, stdin="", succeeds=True, **settings):
        env = environment(slack, model, **{"database_url": database_url} | settings)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(KBLI_BOT, *arguments, env=env, **pipes)
        out, err = (stream.decode() for stream in await process.communicate(stdin.encode()))
        assert (process.returncode == 0) == succeeds, err
        return out if succeeds else out + err

    return command


@pytest.fixture
def sql(database_url):
    """Runs a statement beside the bot, and returns its rows as tuples."""
    with psycopg.connect(database_url, autocommit=True) as connection:

        def execute(statement, *parameters):
            cursor = connection.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description is not None else []

        yield execute


@pytest.fixture
def eventually():
    """Waits for what no fake is told about, such as a change in Postgres."""

    async def poll(predicate):
        async with asyncio.timeout(20):
            while not predicate():
                await asyncio.sleep(0.01)

    return poll


@pytest.fixture
def settled(sql, eventually):
    """Waits until every stored message and click has been dealt with."""
    return lambda: eventually(lambda: not sql("SELECT FROM turns WHERE state <> 'done'"))
