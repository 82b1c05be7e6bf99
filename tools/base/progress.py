"""Lets long work say how far it has come, to whoever listens."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_EVERY_SECONDS = 2
listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)


def counted(items: Sequence[T]) -> Iterator[T]:
    report, reported = listener.get(), time.monotonic()
    for done, item in enumerate(items):
        if report and time.monotonic() - reported > _EVERY_SECONDS:
            report(done, len(items))
            reported = time.monotonic()
        yield item
