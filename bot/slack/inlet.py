"""The two ways that Slack's events reach the listeners: a websocket, or signed HTTP."""

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from bot.base.settings import Settings
from bot.slack.api import Slack, check_app_token
from bot.slack.listeners import Listeners
from db.engine import Database

# The client notices a dead socket, and retries a failed connection, at this interval.
_PING_SECONDS = 3


class Inlet:
    def __init__(self, db: Database, slack: Slack, settings: Settings) -> None:
        self._slack = slack
        self._app_token = settings.slack_app_token
        secret = settings.slack_signing_secret
        self.listeners = Listeners(db, slack, secret.get_secret_value() if secret else "")
        self._socket: AsyncSocketModeHandler | None = None
        self._open = False

    @property
    def routes(self) -> list[web.RouteDef]:
        return [] if self._app_token else [web.post("/slack/events", self._receive)]

    async def open(self) -> None:
        if self._app_token:
            token = self._app_token.get_secret_value()
            # The socket client would retry a wrong token for ever.
            await check_app_token(self._slack, token)
            self._socket = AsyncSocketModeHandler(
                self.listeners.bolt, token, ping_interval=_PING_SECONDS
            )
            await self._socket.connect_async()  # type: ignore[no-untyped-call]
        self._open = True

    async def close(self) -> None:
        self._open = False
        if self._socket:
            await self._socket.close_async()  # type: ignore[no-untyped-call]

    async def is_connected(self) -> bool:
        return self._open and (self._socket is None or await self._socket.client.is_connected())

    async def _receive(self, request: web.Request) -> web.Response:
        if not self._open:
            return web.Response(status=503)
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, LookupError, TypeError, AttributeError):
            return web.Response(status=400)
        response = await self.listeners.bolt.async_dispatch(parsed)
        return await to_aiohttp_response(response)
