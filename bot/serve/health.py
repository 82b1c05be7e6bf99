"""`/healthz` and `/metrics`. Healthy means that a message sent now would be answered."""

import asyncio
import time

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.serve.metrics import Metrics
from bot.serve.worker import Worker
from bot.slack.api import Slack
from bot.slack.inlet import Inlet
from db import usage
from db.engine import UNAVAILABLE, Database, DatabaseSetupError
from db.usage import Backlog

_DATABASE_SECONDS = 2


class Health:
    def __init__(
        self, db: Database, slack: Slack, inlet: Inlet, worker: Worker, metrics: Metrics
    ) -> None:
        self._db = db
        self._slack = slack
        self._inlet = inlet
        self._worker = worker
        self._metrics = metrics
        self._asking: asyncio.Task[Backlog | None] | None = None
        self.routes = [web.get("/healthz", self._report), web.get("/metrics", self._figures)]

    async def _report(self, _: web.Request) -> web.Response:
        checks, backlog, fault = await self._examine()
        report: dict[str, object] = {**checks, "last_event_age_seconds": round(self._event_age())}
        if backlog:
            report |= {"unanswered": backlog.turns, "oldest_seconds": round(backlog.seconds)}
        if fault:
            report["delivery_fault"] = fault
        return web.json_response(report, status=200 if all(checks.values()) else 503)

    async def _figures(self, _: web.Request) -> web.Response:
        metrics, (checks, backlog, _fault) = self._metrics, await self._examine()
        for name, passes in checks.items():
            metrics.healthy.labels(name).set(passes)
        metrics.running.set(self._worker.busy)
        metrics.connected.set(checks["slack"])
        metrics.event_age.set(self._event_age())
        metrics.unanswered.set(backlog.turns if backlog else float("nan"))
        metrics.oldest.set(backlog.seconds if backlog else float("nan"))
        body = generate_latest(metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _examine(self) -> tuple[dict[str, bool], Backlog | None, str | None]:
        backlog, fault = await asyncio.gather(self._backlog(), self._slack.delivery_fault())
        checks = {
            "database": backlog is not None,
            "workers": self._worker.is_alive,
            "slack": await self._inlet.is_connected(),
            "delivery": fault is None,
        }
        return checks, backlog, fault

    async def _backlog(self) -> Backlog | None:
        """None when the database cannot be written to."""
        # Callers share one question, so that a slow database does not lose its pool to them.
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(self._ask_database())
        done, _ = await asyncio.wait([self._asking], timeout=_DATABASE_SECONDS)
        return done.pop().result() if done else None

    async def _ask_database(self) -> Backlog | None:
        try:
            await self._db.check_writable()
            return await usage.backlog(self._db)
        except (DatabaseSetupError, *UNAVAILABLE):
            return None

    def _event_age(self) -> float:
        return time.monotonic() - self._inlet.listeners.last_event_at
