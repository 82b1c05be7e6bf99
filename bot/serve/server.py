"""`kbli-bot serve`: Slack's events in, the worker, health and metrics, and housekeeping."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

import structlog
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.base.settings import Settings
from bot.serve.metrics import Metrics
from bot.serve.responder import Responder
from bot.serve.worker import Worker
from bot.slack.api import open_slack
from bot.slack.inlet import Inlet
from bot.turn.app import App, open_app
from db import turns
from db.engine import UNAVAILABLE
from tools.base.language import UserError

_DRAIN_MARGIN_SECONDS = 15
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 5, 900
_ERASE_EVERY_SECONDS = 3_600

log = structlog.get_logger()


@dataclass
class Server:
    app: App
    inlet: Inlet
    worker: Worker
    metrics: Metrics
    working: asyncio.Task[None]
    port: int = 0

    async def health(self, _: web.Request) -> web.Response:
        checks = {
            "database": await self._database_answers(),
            "workers": self.worker.is_alive and not self.working.done(),
            "slack": await self.inlet.is_connected(),
        }
        age = {"last_event_age_seconds": round(self._event_age())}
        return web.json_response(checks | age, status=200 if all(checks.values()) else 503)

    async def figures(self, _: web.Request) -> web.Response:
        self.metrics.running.set(self.worker.busy)
        self.metrics.connected.set(await self.inlet.is_connected())
        self.metrics.event_age.set(self._event_age())
        body = generate_latest(self.metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def drain(self) -> None:
        """What is not answered in time stays queued, for another replica or the next start."""
        await self.inlet.close()
        self.worker.stop()
        with suppress(TimeoutError):
            grace = self.app.settings.kbli_turn_deadline + _DRAIN_MARGIN_SECONDS
            await asyncio.wait_for(self.working, grace)

    def _event_age(self) -> float:
        return time.monotonic() - self.inlet.listeners.last_event_at

    async def _database_answers(self) -> bool:
        try:
            await asyncio.wait_for(self.app.db.ping(), 2)
        except (TimeoutError, *UNAVAILABLE):
            return False
        return True


@asynccontextmanager
async def serving(settings: Settings) -> AsyncIterator[Server]:
    async with AsyncExitStack() as stack:
        slack = await stack.enter_async_context(open_slack(settings))
        app = await stack.enter_async_context(open_app(settings, with_model=True))
        loaded = await _try_catalogue(app)
        await app.library.current()

        metrics = Metrics()
        worker = Worker(app.db, Responder(app, slack, metrics).respond, settings.kbli_concurrency)
        inlet = Inlet(app.db, slack, settings)
        server = Server(app, inlet, worker, metrics, asyncio.create_task(worker.run()))
        site = web.Application()
        site.add_routes(
            [web.get("/healthz", server.health), web.get("/metrics", server.figures), *inlet.routes]
        )
        runner = web.AppRunner(site, access_log=None)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        stack.push_async_callback(server.drain)
        for chore in (_erase_old_messages(app), *([] if loaded else [_retry_catalogue(app)])):
            stack.callback(asyncio.create_task(chore).cancel)
        try:
            await web.TCPSite(runner, settings.kbli_host, settings.port, backlog=1024).start()
        except OSError as error:
            raise UserError(f"Cannot listen on PORT {settings.port}: {error.strerror}.") from error
        server.port = runner.addresses[0][1]
        await inlet.open()
        log.info("ready", port=server.port, model=app.model and app.model.name)
        yield server


async def _try_catalogue(app: App) -> bool:
    try:
        await app.library.ensure_catalogue(app.settings.kbli_source)
    except UserError as error:
        log.warning("running_on_the_glossary", cause=str(error))
        return False
    return True


async def _retry_catalogue(app: App) -> None:
    pause = _FIRST_RETRY_SECONDS
    while True:
        await asyncio.sleep(pause)
        pause = min(pause * 2, _LAST_RETRY_SECONDS)
        with suppress(*UNAVAILABLE):
            if await _try_catalogue(app):
                return


async def _erase_old_messages(app: App) -> None:
    while True:
        with suppress(*UNAVAILABLE):
            await turns.erase_older_than(app.db, timedelta(days=app.settings.kbli_retention_days))
        await asyncio.sleep(_ERASE_EVERY_SECONDS)
