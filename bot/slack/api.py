"""The Slack Web API, with its failures sorted by what to do about them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.base.settings import Settings
from tools.base.language import UserError

# Shorter than a turn's lease, so that a post has ended before another worker can take over.
_TIMEOUT_SECONDS = 10
_RATE_LIMIT_TRIES = 5
_PASSING = (
    "internal_error",
    "fatal_error",
    "request_timeout",
    "service_unavailable",
    "ratelimited",
)


class SlackRefusedError(Exception):
    """Slack said no, with this error code. Nothing was done."""


class SlackUnclearError(Exception):
    """The call may or may not have taken effect. Trying later can help."""


@dataclass(frozen=True)
class Identity:
    user_id: str
    bot_id: str
    team_id: str
    enterprise_id: str | None
    scopes: frozenset[str] | None


@dataclass(frozen=True)
class Slack:
    web: AsyncWebClient
    session: aiohttp.ClientSession
    identity: Identity


async def call(method: Callable[..., Awaitable[AsyncSlackResponse]], **arguments: Any) -> Any:
    """Waits out rate limits. It never resends after an unclear failure, which could post twice."""
    for _ in range(_RATE_LIMIT_TRIES):
        try:
            return await method(**arguments)
        except SlackApiError as error:
            response = error.response
            status = getattr(response, "status_code", 500)
            if status == 429:
                after = next(
                    (v for k, v in response.headers.items() if k.lower() == "retry-after"), "1"
                )
                await asyncio.sleep(float(after))
                continue
            code = (
                response.data.get("error")
                if status < 500 and isinstance(response.data, dict)
                else None
            )
            if code is None or code in _PASSING:
                raise SlackUnclearError(code or f"HTTP {status}") from error
            raise SlackRefusedError(code) from error
        except (aiohttp.ClientError, SlackRequestError, OSError) as error:
            raise SlackUnclearError(type(error).__name__) from error
    raise SlackUnclearError("ratelimited")


@asynccontextmanager
async def open_slack(settings: Settings) -> AsyncIterator[Slack]:
    if settings.slack_bot_token is None:
        raise UserError("SLACK_BOT_TOKEN is not set. It is the app's xoxb- token.")
    if not (settings.slack_app_token or settings.slack_signing_secret):
        raise UserError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.")
    timeout = aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS)
    async with aiohttp.ClientSession(
        timeout=timeout, connector=aiohttp.TCPConnector(limit=0)
    ) as session:
        web = AsyncWebClient(
            settings.slack_bot_token.get_secret_value(),
            base_url=settings.slack_api_url.rstrip("/") + "/",
            timeout=_TIMEOUT_SECONDS,
            session=session,
            retry_handlers=[],
        )
        me = await checked("SLACK_BOT_TOKEN", web.auth_test)
        scopes = next((v for k, v in me.headers.items() if k.lower() == "x-oauth-scopes"), None)
        granted = frozenset(scopes.replace(",", " ").split()) if scopes else None
        identity = Identity(
            me["user_id"], me.get("bot_id"), me["team_id"], me.get("enterprise_id"), granted
        )
        yield Slack(web, session, identity)


async def check_app_token(slack: Slack, token: str) -> None:
    await checked("SLACK_APP_TOKEN", slack.web.apps_connections_open, app_token=token)


async def checked(
    setting: str, method: Callable[..., Awaitable[AsyncSlackResponse]], **arguments: Any
) -> Any:
    """A call that tests a setting, and names it when it fails."""
    try:
        with suppress(SlackUnclearError):
            return await call(method, **arguments)
        await asyncio.sleep(0.5)
        return await call(method, **arguments)
    except SlackRefusedError as error:
        fix = "Copy it again from the app's settings"
        raise UserError(f"Slack refused {setting}: {error}. {fix}.") from error
    except SlackUnclearError as error:
        fix = "Check the network and SLACK_API_URL"
        raise UserError(f"Cannot reach Slack to check {setting}: {error}. {fix}.") from error
