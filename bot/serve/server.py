"""`kbli-bot serve`: Slack's events in, the worker, health and metrics, and housekeeping."""

import asyncio
import faulthandler
import gc
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import structlog
from aiohttp import web

from bot.base.settings import Settings
from bot.serve.chores import chores
from bot.serve.health import Health
from bot.serve.metrics import Metrics
from bot.serve.responder import Responder
from bot.serve.supervisor import Supervisor
from bot.serve.warming import warm
from bot.serve.worker import Worker
from bot.slack.api import open_slack
from bot.slack.inlet import Inlet
from bot.turn.app import App, open_app
from tools.base.language import UserError

_DRAIN_MARGIN_SECONDS = 15
_FROZEN_SECONDS = 120
_PULSE_SECONDS = 5
_OBJECTS_BETWEEN_SWEEPS = 30_000

log = structlog.get_logger()


@dataclass(frozen=True)
class Server:
    app: App
    inlet: Inlet
    worker: Worker
    supervisor: Supervisor
    port: int


async def serve(settings: Settings) -> None:
    """Until a signal. If it cannot go on answering, it raises, so that the process is restarted."""
    try:
        async with serving(settings) as server:
            # A sweep stalls every turn, so it leaves out what start-up loaded, and comes often.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_SWEEPS)
            stop = asyncio.Event()
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            server.supervisor.gave_up.add_done_callback(lambda _: stop.set())
            server.supervisor.repeat("pulse", _exit_unless_called_again, _PULSE_SECONDS)
            await stop.wait()
    finally:
        faulthandler.cancel_dump_traceback_later()
    if server.supervisor.gave_up.done():
        raise UserError(server.supervisor.gave_up.result())


@asynccontextmanager
async def serving(settings: Settings) -> AsyncIterator[Server]:
    async with AsyncExitStack() as stack:
        slack = await stack.enter_async_context(open_slack(settings))
        app = await stack.enter_async_context(open_app(settings, with_model=True))
        try:
            await app.library.ensure_catalogue(settings.kbli_source)
        except UserError as error:
            log.warning("running_on_the_glossary", cause=str(error))
        await asyncio.to_thread(warm, await app.library.current())

        metrics = Metrics()
        worker = Worker(app.db, Responder(app, slack, metrics).respond, settings.kbli_concurrency)
        inlet = Inlet(app.db, slack, settings)
        site = web.Application()
        site.add_routes([*Health(app.db, slack, inlet, worker, metrics).routes, *inlet.routes])
        port = await stack.enter_async_context(_listening(site, settings))

        supervisor = Supervisor(metrics.task_failures)
        stack.push_async_callback(supervisor.close)
        stack.push_async_callback(worker.drain, settings.kbli_turn_deadline + _DRAIN_MARGIN_SECONDS)
        stack.push_async_callback(inlet.close)
        supervisor.keep("claims", worker.claim_turns)
        supervisor.keep("notifications", worker.listen)
        supervisor.keep("leases", worker.keep_leases)
        supervisor.keep("watchdog", worker.watch)
        await inlet.open()
        supervisor.keep("socket", inlet.watch)
        for chore in chores(app, slack):
            supervisor.repeat(chore.name, chore.run, chore.seconds)
        log.info("ready", port=port, model=app.model and app.model.name)
        yield Server(app, inlet, worker, supervisor, port)


@asynccontextmanager
async def _listening(site: web.Application, settings: Settings) -> AsyncIterator[int]:
    runner = web.AppRunner(site, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.kbli_host, settings.port, backlog=1024).start()
        except OSError as error:
            raise UserError(f"Cannot listen on PORT {settings.port}: {error.strerror}.") from error
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


async def _exit_unless_called_again() -> None:
    """Nothing on a frozen event loop can notice it, so a thread outside Python keeps the time."""
    faulthandler.dump_traceback_later(_FROZEN_SECONDS, exit=True)
