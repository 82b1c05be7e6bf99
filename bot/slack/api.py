"""The Slack Web API, with its failures sorted by what to do about them."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.base.settings import Settings
from tools.base.language import UserError

Method = Callable[..., Awaitable[AsyncSlackResponse]]

# Shorter than a turn's lease, so that a post has ended before another worker can take over.
_TIMEOUT_SECONDS = 10
_BRIEF_SECONDS = 2
_RATE_LIMIT_TRIES = 5
_PAGE_SIZE = 200
_PROBE_EVERY_SECONDS = 15
_FAILING_AFTER_SECONDS = 30
# Longer than the longest pause between a turn's tries, so that a lasting fault stays in view.
_FAILURE_REMEMBERED_SECONDS = 90
_FEATURE_REST_SECONDS = 600

_RATE_LIMITED = ("ratelimited", "rate_limited")
_PASSING = ("internal_error", "fatal_error", "request_timeout", "service_unavailable")
_BAD_TOKEN = ("token_revoked", "token_expired", "invalid_auth", "account_inactive", "not_authed")
_NO_SUCH_FEATURE = (
    "missing_scope", "not_authorized", "feature_disabled", "not_agent_app", "unknown_method",
)  # fmt: skip

log = structlog.get_logger()


class SlackError(Exception):
    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"{method}: {code}")
        self.method, self.code = method, code


class SlackRefusedError(SlackError):
    """Slack said no to this call. Nothing was done."""


class SlackUnclearError(SlackError):
    """The call may or may not have taken effect. Trying later can help."""


class SlackTokenError(SlackUnclearError):
    """Nothing can be sent until the token is mended, so work waits as in an outage."""


class _RateLimitedError(SlackUnclearError):
    def __init__(self, method: str, seconds: float) -> None:
        super().__init__(method, "ratelimited")
        self.seconds = seconds


@dataclass(frozen=True)
class Identity:
    user_id: str
    bot_id: str
    team_id: str
    enterprise_id: str | None
    scopes: frozenset[str] | None


@dataclass(frozen=True)
class _Failure:
    error: SlackUnclearError
    since: float
    latest: float


class Slack:
    identity: Identity

    def __init__(self, web: AsyncWebClient, session: aiohttp.ClientSession) -> None:
        self.web = web
        self.session = session
        self._failures: dict[str, _Failure] = {}
        self._limited_until: dict[str, float] = {}
        self._lacking_until: dict[str, float] = {}
        self._probed_at = time.monotonic()
        self._background: set[asyncio.Task[Any]] = set()

    async def call(self, method: Method, *, needed: bool = True, **arguments: Any) -> Any:
        """Waits out rate limits. It never resends after an unclear failure, lest it post twice.

        Only the failures of a `needed` call are logged, and count against the bot's health.
        """
        try:
            for _ in range(_RATE_LIMIT_TRIES - 1):
                try:
                    return await self._once(method, arguments)
                except _RateLimitedError as error:
                    await asyncio.sleep(error.seconds)
            return await self._once(method, arguments)
        except SlackError as error:
            if needed:
                self._note(error)
            raise

    async def pages(self, method: Method, key: str, **arguments: Any) -> list[Any]:
        items: list[Any] = []
        cursor = None
        while True:
            page = await self.call(method, cursor=cursor, limit=_PAGE_SIZE, **arguments)
            items += page[key]
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                return items

    async def offer(self, method: Method, **arguments: Any) -> bool:
        """One quick try at something that an answer can do without. False if it was not done."""
        if self.is_resting(method):
            return False
        try:
            await asyncio.wait_for(self._once(method, arguments), _BRIEF_SECONDS)
        except (SlackError, TimeoutError) as error:
            code = error.code if isinstance(error, SlackError) else "TimeoutError"
            log.info("slack_extra_skipped", method=_name(method), error=code)
            return False
        return True

    def is_resting(self, method: Method) -> bool:
        return self.lacks(method) or time.monotonic() < self._limited_until.get(_name(method), 0)

    def lacks(self, method: Method) -> bool:
        """Slack has lately said that this workspace or app does not have the feature."""
        return time.monotonic() < self._lacking_until.get(_name(method), 0)

    def may(self, scope: str) -> bool:
        return self.identity.scopes is None or scope in self.identity.scopes

    def in_background(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    async def delivery_fault(self) -> str | None:
        """Why answers are not getting out, if they are not. An idle bot tests its token here."""
        if time.monotonic() - self._probed_at > _PROBE_EVERY_SECONDS:
            self._probed_at = time.monotonic()
            with suppress(SlackError, TimeoutError):
                await asyncio.wait_for(self.call(self.web.auth_test), _BRIEF_SECONDS)
        for failure in self._recent_failures().values():
            lasting = failure.latest - failure.since >= _FAILING_AFTER_SECONDS
            if lasting or isinstance(failure.error, SlackTokenError):
                return str(failure.error)
        return None

    async def close(self) -> None:
        with suppress(TimeoutError):
            finishing = asyncio.gather(*self._background, return_exceptions=True)
            await asyncio.wait_for(finishing, _BRIEF_SECONDS)

    def _note(self, error: SlackError) -> None:
        log.warning("slack_call_failed", method=error.method, error=error.code)
        if isinstance(error, SlackUnclearError):
            now, earlier = time.monotonic(), self._recent_failures().get(error.method)
            self._failures[error.method] = _Failure(error, earlier.since if earlier else now, now)

    def _recent_failures(self) -> dict[str, _Failure]:
        cutoff = time.monotonic() - _FAILURE_REMEMBERED_SECONDS
        return {name: each for name, each in self._failures.items() if each.latest > cutoff}

    async def _once(self, method: Method, arguments: dict[str, Any]) -> AsyncSlackResponse:
        name = _name(method)
        try:
            response = await method(**arguments)
        except (SlackApiError, aiohttp.ClientError, OSError) as cause:
            error = _sorted(name, cause)
            if isinstance(error, _RateLimitedError):
                self._limited_until[name] = time.monotonic() + error.seconds
            elif error.code in _NO_SUCH_FEATURE:
                self._lacking_until[name] = time.monotonic() + _FEATURE_REST_SECONDS
            raise error from cause
        self._failures = {
            other: failure
            for other, failure in self._failures.items()
            if other != name and failure.error.code not in _BAD_TOKEN
        }
        return response


def _name(method: Method) -> str:
    return method.__name__.replace("_", ".")


def _sorted(method: str, cause: Exception) -> SlackError:
    if not isinstance(cause, SlackApiError):
        return SlackUnclearError(method, type(cause).__name__)
    response = cause.response
    status, data = getattr(response, "status_code", 500), getattr(response, "data", None)
    code = data.get("error") if status < 500 and isinstance(data, dict) else None
    if status == 429 or code in _RATE_LIMITED:
        return _RateLimitedError(method, float(_header(response, "retry-after") or 1))
    if code in _BAD_TOKEN or (method, code) == ("chat.postMessage", "missing_scope"):
        return SlackTokenError(method, str(code))
    if code is None or code in _PASSING:
        return SlackUnclearError(method, code or f"HTTP {status}")
    return SlackRefusedError(method, code)


def _header(response: AsyncSlackResponse, name: str) -> str | None:
    return next((value for key, value in response.headers.items() if key.lower() == name), None)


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
        slack = Slack(web, session)
        me = await _checked(slack, "SLACK_BOT_TOKEN", web.auth_test)
        scopes = _header(me, "x-oauth-scopes")
        granted = frozenset(scopes.replace(",", " ").split()) if scopes else None
        slack.identity = Identity(
            me["user_id"], me.get("bot_id"), me["team_id"], me.get("enterprise_id"), granted
        )
        try:
            yield slack
        finally:
            await slack.close()


async def check_app_token(slack: Slack, token: str) -> str:
    """Returns the address of a websocket."""
    opening = slack.web.apps_connections_open
    return str((await _checked(slack, "SLACK_APP_TOKEN", opening, app_token=token))["url"])


async def check_socket(slack: Slack, token: str) -> None:
    """A good token says nothing of whether a firewall or proxy lets websockets through."""
    url = await check_app_token(slack, token)
    try:
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            slack.session.ws_connect(url, proxy=slack.web.proxy) as socket,
        ):
            greeting = await socket.receive_json()
        cause = None if greeting.get("type") == "hello" else greeting.get("reason", "no hello")
    except aiohttp.WSServerHandshakeError as error:
        cause = f"HTTP {error.status}"
    except (aiohttp.ClientError, OSError, TypeError, ValueError) as error:
        cause = type(error).__name__
    if cause:
        raise UserError(
            f"SLACK_APP_TOKEN works, but no websocket opens ({cause}). Let wss://*.slack.com "
            "through the firewall or HTTPS_PROXY, or use HTTP with SLACK_SIGNING_SECRET."
        )


async def _checked(slack: Slack, setting: str, method: Method, **arguments: Any) -> Any:
    """A call that tests a setting, and names it when it fails."""
    try:
        with suppress(SlackUnclearError):
            return await slack.call(method, needed=False, **arguments)
        await asyncio.sleep(0.5)
        return await slack.call(method, needed=False, **arguments)
    except (SlackRefusedError, SlackTokenError) as error:
        fix = "Copy it again from the app's settings"
        raise UserError(f"Slack refused {setting}: {error.code}. {fix}.") from error
    except SlackUnclearError as error:
        fix = "Check the network and SLACK_API_URL"
        raise UserError(f"Cannot reach Slack to check {setting}: {error.code}. {fix}.") from error
