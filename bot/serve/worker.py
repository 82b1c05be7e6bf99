"""Claims turns, keeps their leases, and drains on shutdown. `responder.py` answers each one."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import timedelta
from typing import Any

import structlog

from bot.base.logs import describe_error
from db import turns
from db.engine import UNAVAILABLE, Database
from db.turns import Turn
from tools.base.language import UserError

LEASE = timedelta(seconds=20)
_RENEW_SECONDS = 4
_POLL_SECONDS = 1
_LAST_CLAIMS_SECONDS = 5
_STUCK_SECONDS = 90
_CROWD, _GATHER_SECONDS = 20, 0.05

log = structlog.get_logger()


class Worker:
    def __init__(
        self, db: Database, respond: Callable[[Turn], Coroutine[Any, Any, None]], concurrency: int
    ) -> None:
        self._db = db
        self._respond = respond
        self._concurrency = concurrency
        self._running: dict[asyncio.Task[None], Turn] = {}
        self._wake = asyncio.Event()
        self._stopped_at: float | None = None
        self._last_pass = time.monotonic()
        self._claiming = self._drained = False

    @property
    def busy(self) -> int:
        return len(self._running)

    @property
    def is_alive(self) -> bool:
        return self._claiming and time.monotonic() - self._last_pass < LEASE.total_seconds()

    async def drain(self, seconds: float) -> None:
        """Answers the running turns, and those that follow at once. The rest stay queued."""
        self._stopped_at = time.monotonic()
        self._wake.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._running or (self.is_alive and not self._drained):
                    await asyncio.sleep(0.02)
        self._concurrency = 0
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def claim_turns(self) -> None:
        self._claiming = True
        try:
            while True:
                self._wake.clear()
                self._last_pass = time.monotonic()
                was_idle, stopped_at = not self._running, self._stopped_at
                if stopped_at is None or time.monotonic() - stopped_at < _LAST_CLAIMS_SECONDS:
                    await self._claim()
                self._drained = bool(stopped_at) and was_idle and not self._running
                if self.busy > _CROWD:
                    await asyncio.sleep(_GATHER_SECONDS)  # Or each turn would cost a claim or two.
                # Polling finds expired leases, and turns announced while we were not listening.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._wake.wait()
        finally:
            self._claiming = False

    async def watch(self) -> None:
        """A claim can hang without failing, on a connection that is open but dead."""
        while time.monotonic() - self._last_pass < _STUCK_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
        raise UserError(f"Postgres has not answered a claim for {_STUCK_SECONDS} s.")

    async def _claim(self) -> None:
        if (room := self._concurrency - self.busy) <= 0:
            return
        for turn in await turns.claim(self._db, room, LEASE):
            with structlog.contextvars.bound_contextvars(turn=turn.id):
                task = asyncio.create_task(self._respond(turn))
            self._running[task] = turn
            task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        turn = self._running.pop(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("turn_abandoned", turn=turn.id, **describe_error(error))
        self._wake.set()

    async def listen(self) -> None:
        async for _ in self._db.notifications(turns.NEW_TURN_CHANNEL):
            self._wake.set()

    async def keep_leases(self) -> None:
        """A turn whose lease may have passed to another worker is dropped before it can post."""
        renewed = time.monotonic()
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            held, asked = dict(self._running), time.monotonic()
            try:
                async with asyncio.timeout(_RENEW_SECONDS):
                    kept = (
                        await turns.extend_leases(self._db, list(held.values()), LEASE)
                        if held
                        else set()
                    )
                renewed = asked
            except (TimeoutError, *UNAVAILABLE):
                if time.monotonic() - renewed < LEASE.total_seconds() - 2 * _RENEW_SECONDS:
                    continue
                kept = set()
            for task, turn in held.items():
                if (turn.id, turn.attempt) not in kept:
                    task.cancel()
