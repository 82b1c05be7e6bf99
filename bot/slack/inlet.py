"""The two ways that Slack's events reach the listeners: a websocket, or signed HTTP."""

import asyncio
import time
from contextlib import suppress

import structlog
from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from bot.base.logs import describe_error
from bot.base.settings import Settings
from bot.slack.api import Slack, check_app_token
from bot.slack.listeners import Listeners
from db.engine import Database

# The client notices a dead socket, and retries a failed connection, at this interval.
_PING_SECONDS = 3.0
# Once a handshake has failed, the client retries that address for ever, though it goes stale.
_REBUILD_AFTER_SECONDS = 6.0

log = structlog.get_logger()


class Inlet:
    def __init__(self, db: Database, slack: Slack, settings: Settings) -> None:
        self._slack = slack
        self._app_token = token.get_secret_value() if (token := settings.slack_app_token) else ""
        self.listeners = Listeners(db, slack, settings)
        self._socket: AsyncSocketModeHandler | None = None
        self._open = self._closed = False

    @property
    def routes(self) -> list[web.RouteDef]:
        return [] if self._app_token else [web.post("/slack/events", self._receive)]

    async def open(self) -> None:
        if self._app_token:
            # The socket client would retry a wrong token for ever.
            await check_app_token(self._slack, self._app_token)
            await self._connect()
        self._open = True

    async def close(self) -> None:
        self._open, self._closed = False, True
        await self._disconnect()

    async def is_connected(self) -> bool:
        if not (self._open and self._app_token):
            return self._open
        return self._socket is not None and await self._socket.client.is_connected()

    async def watch(self) -> None:
        """Runs for as long as the server does, and rebuilds a connection that stays down."""
        last_up = time.monotonic()
        while True:
            await asyncio.sleep(_REBUILD_AFTER_SECONDS / 6)
            if not self._open or await self.is_connected():
                last_up = time.monotonic()
            elif time.monotonic() - last_up > _REBUILD_AFTER_SECONDS:
                log.warning("slack_socket_down", seconds=round(time.monotonic() - last_up))
                await self._connect()

    async def _connect(self) -> None:
        """A new client, and so a new address. It takes its whole time if it does not succeed."""
        try:
            await self._disconnect()
            if self._closed:
                return
            self._socket = AsyncSocketModeHandler(
                self.listeners.bolt, self._app_token, ping_interval=_PING_SECONDS
            )
            async with asyncio.timeout(_REBUILD_AFTER_SECONDS):
                await self._socket.connect_async()  # type: ignore[no-untyped-call]
        except Exception as error:
            log.warning("slack_socket_failed", **describe_error(error))

    async def _disconnect(self) -> None:
        if self._socket:
            # A peer that has gone silent never answers the closing frame.
            with suppress(TimeoutError):
                async with asyncio.timeout(_PING_SECONDS):
                    await self._socket.close_async()  # type: ignore[no-untyped-call]
            await self._socket.client.aiohttp_client_session.close()

    async def _receive(self, request: web.Request) -> web.Response:
        if not self._open:
            return web.Response(status=503)
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, LookupError, TypeError, AttributeError):
            return web.Response(status=400)
        response = await self.listeners.bolt.async_dispatch(parsed)
        return await to_aiohttp_response(response)
