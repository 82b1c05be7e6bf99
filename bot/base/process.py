"""Runs heavy work in a process of its own, where it cannot delay or crash other turns."""

import asyncio
import ctypes
import gc
import multiprocessing
import os
import resource
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from tools.base.progress import counted, listener
from tools.base.remarks import Problem

__all__ = ["OnProgress", "Processes", "counted"]

T = TypeVar("T")
OnProgress = Callable[[int, int], Awaitable[None]]

_TIME_LIMIT_SECONDS = 600
# A workbook's reader allocates the whole rectangle, so one far cell can ask for gigabytes.
_MEMORY_LIMIT_BYTES = 2 * 2**30
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_PRELOADED = ["bot.routes.decisions", "bot.routes.commands.table", "bot.base.fork_server"]
_SMALL_BYTES = 200_000
_has_slot: ContextVar[bool] = ContextVar("has_slot", default=False)


class Processes:
    def __init__(self, at_once: int = 2) -> None:
        self._lanes = {is_small: asyncio.Semaphore(at_once) for is_small in (True, False)}
        self._people: WeakValueDictionary[tuple[str, bool], asyncio.Lock] = WeakValueDictionary()

    @staticmethod
    def prepare() -> None:
        """Starts the fork server, which imports our modules once so that jobs start at once."""
        forkserver.set_forkserver_preload(_PRELOADED)
        forkserver.ensure_running()
        _tune_glibc(_M_MMAP_THRESHOLD, 2**21)  # Or it keeps the buffers of past files and jobs.

    @asynccontextmanager
    async def slot(self, person: str = "", size: int | None = None) -> AsyncIterator[None]:
        """Small files have a lane of their own, and a person has one place in each lane's queue."""
        if _has_slot.get():
            yield
            return
        is_small = size is not None and size <= _SMALL_BYTES
        async with (
            self._people.setdefault((person, is_small), asyncio.Lock()),
            self._lanes[is_small],
        ):
            token = _has_slot.set(True)
            try:
                yield
            finally:
                _has_slot.reset(token)

    async def run(
        self, job: Callable[..., T], *arguments: Any, on_progress: OnProgress | None = None
    ) -> T:
        """In the caller's slot, if it took one in order to fetch the job's files."""
        self.prepare()
        starter = multiprocessing.get_context("forkserver")
        async with self.slot():
            ours, theirs = starter.Pipe(duplex=False)
            process = starter.Process(target=_serve, args=(theirs, job, arguments), daemon=True)
            with theirs:
                await asyncio.to_thread(process.start)
            await asyncio.to_thread(_release_freed_memory)
            try:
                async with asyncio.timeout(_TIME_LIMIT_SECONDS):
                    result: T = await _result(ours, on_progress)
                    return result
            except (EOFError, TimeoutError, MemoryError):
                raise Problem("files.too_heavy") from None
            finally:
                process.kill()


async def _result(pipe: Connection, on_progress: OnProgress | None) -> Any:
    while True:
        kind, value = await asyncio.to_thread(pipe.recv)
        if kind == "result":
            return value
        if kind == "error":
            raise value
        if on_progress:
            await on_progress(*value)


def _tune_glibc(option: int, value: int) -> None:
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(option, value)


def _release_freed_memory() -> None:
    """Pickling a job's arguments leaves tens of megabytes that glibc would keep."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


def _serve(parent: Connection, job: Callable[..., Any], arguments: Sequence[Any]) -> None:
    listener.set(lambda *progress: parent.send(("progress", progress)))
    os.nice(3)
    _tune_glibc(_M_ARENA_MAX, 1)  # A scan's two threads reuse each other's freed buffers.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # Only Linux has this limit.
        # Over what is reserved already, which libraries size by the number of cores.
        reserved = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (reserved + _MEMORY_LIMIT_BYTES,) * 2)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the copies that OpenCV and SciPy load later.
    gc.disable()  # A job makes millions of objects and few cycles, and then its process ends.
    try:
        parent.send(("result", job(*arguments)))
    except Exception as error:
        parent.send(("error", error))
