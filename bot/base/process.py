"""Runs heavy work in a process of its own, where it cannot delay or crash other turns."""

import asyncio
import gc
import multiprocessing
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextvars import ContextVar
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tools.base.language import UserError

T = TypeVar("T")
OnProgress = Callable[[int, int], Awaitable[None]]

_TIME_LIMIT_SECONDS = 600
_REPORT_EVERY_SECONDS = 2
_parent: ContextVar[Connection | None] = ContextVar("parent", default=None)


class Processes:
    def __init__(self, at_once: int = 2) -> None:
        self._slots = asyncio.Semaphore(at_once)

    async def run(
        self, job: Callable[..., T], *arguments: Any, on_progress: OnProgress | None = None
    ) -> T:
        # The fork server imports our modules once; each job then starts in milliseconds.
        starter = multiprocessing.get_context("forkserver")
        starter.set_forkserver_preload(["bot.routes.jobs"])
        async with self._slots:
            ours, theirs = starter.Pipe(duplex=False)
            process = starter.Process(target=_serve, args=(theirs, job, arguments), daemon=True)
            with theirs:
                await asyncio.to_thread(process.start)
            try:
                async with asyncio.timeout(_TIME_LIMIT_SECONDS):
                    result: T = await _result(ours, on_progress)
                    return result
            except (EOFError, TimeoutError):
                raise UserError(
                    "I could not finish that file: it is corrupt, or too large to process.",
                    "Berkas itu tidak dapat diselesaikan: rusak, atau "
                    "terlalu besar untuk diproses.",
                ) from None
            finally:
                process.kill()


def counted(items: Sequence[T]) -> Iterator[T]:
    """Iterates, and within a job tells the parent how far it has come."""
    parent, reported = _parent.get(), time.monotonic()
    for done, item in enumerate(items):
        if parent and time.monotonic() - reported > _REPORT_EVERY_SECONDS:
            parent.send(("progress", (done, len(items))))
            reported = time.monotonic()
        yield item


async def _result(pipe: Connection, on_progress: OnProgress | None) -> Any:
    while True:
        kind, value = await asyncio.to_thread(pipe.recv)
        if kind == "result":
            return value
        if kind == "error":
            raise value
        if on_progress:
            await on_progress(*value)


def _serve(parent: Connection, job: Callable[..., Any], arguments: Sequence[Any]) -> None:
    _parent.set(parent)
    gc.disable()  # A job makes millions of objects and few cycles, and then its process ends.
    try:
        parent.send(("result", job(*arguments)))
    except Exception as error:
        parent.send(("error", error))
