"""Runs every long-lived task, so that none can die unseen: it starts again, or the process ends."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import structlog
from prometheus_client import Counter

from bot.base.logs import describe_error
from db.engine import UNAVAILABLE
from tools.base.language import UserError

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.5, 900
_MOST_CRASHES = 5
_RECOVERED_AFTER_SECONDS = 60

log = structlog.get_logger()


class Supervisor:
    def __init__(self, failures: Counter) -> None:
        self._failures = failures
        self._tasks: list[asyncio.Task[None]] = []
        self.gave_up: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Why the process should exit, in a line for the operator."""

    def keep(self, name: str, task: Callable[[], Awaitable[None]]) -> None:
        """For an endless task that answers depend on. It gives up by raising UserError."""
        self._tasks.append(asyncio.create_task(self._keep(name, task)))

    def repeat(self, name: str, chore: Callable[[], Awaitable[object]], seconds: float) -> None:
        """Runs it now and at this interval. After a failure it tries sooner, and never gives up."""
        self._tasks.append(asyncio.create_task(self._repeat(name, chore, seconds)))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep(self, name: str, task: Callable[[], Awaitable[None]]) -> None:
        crashes, why = 0, f"The {name} task keeps failing; the log says where."
        while crashes < _MOST_CRASHES:
            started = time.monotonic()
            error = await _run(task) or RuntimeError("it returned")
            self._report(name, error)
            if isinstance(error, UserError):
                why = str(error)
                break
            if time.monotonic() - started > _RECOVERED_AFTER_SECONDS:
                crashes = 0
            # Restarting the process would not bring the database back.
            crashes += not isinstance(error, UNAVAILABLE)
            await asyncio.sleep(_FIRST_PAUSE_SECONDS * 2**crashes)
        if not self.gave_up.done():
            self.gave_up.set_result(why)

    async def _repeat(
        self, name: str, chore: Callable[[], Awaitable[object]], seconds: float
    ) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            if error := await _run(chore):
                self._report(name, error)
                pause = min(pause * 4, seconds, _LONGEST_PAUSE_SECONDS)
            else:
                pause = _FIRST_PAUSE_SECONDS
            await asyncio.sleep(pause if error else seconds)

    def _report(self, name: str, error: BaseException) -> None:
        self._failures.labels(name).inc()
        if isinstance(error, UserError):
            log.warning("task_failed", task=name, cause=str(error))
        elif isinstance(error, UNAVAILABLE):
            log.warning("database_unavailable", task=name, error=type(error).__name__)
        else:
            log.error("task_crashed", task=name, **describe_error(error))


async def _run(task: Callable[[], Awaitable[object]]) -> BaseException | None:
    """In a task of its own, so that a cancellation that leaks from within is a failure too."""
    (outcome,) = await asyncio.gather(task(), return_exceptions=True)
    return outcome if isinstance(outcome, BaseException) else None
