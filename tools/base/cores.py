"""Shares long work on a list with a second core. Only for the job process, which may fork."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from tools.base.progress import counted

T = TypeVar("T")
U = TypeVar("U")

_WORTH_A_FORK = 1_000
_AT_A_TIME, _PARTS_AHEAD = 50, 6
# Forked workers find the work here, so that neither it nor the items need pickling.
_inherited: dict[str, Any] = {}


def on_two_cores(work: Callable[[T], U], items: Sequence[T]) -> Iterator[U]:
    """Like `map`. Each result is pickled, so it should be small."""
    if len(items) < _WORTH_A_FORK or os.cpu_count() == 1 or not multiprocessing.parent_process():
        yield from map(work, counted(items))
        return
    _inherited.update(work=work, items=items)
    # A daemon may have no children, lest they be orphaned; a pool's workers end with its pipe.
    multiprocessing.current_process().daemon = False
    with multiprocessing.get_context("fork").Pool(2) as pool:
        # Only a few parts are asked for ahead, or results would pile up before a slow reader.
        parts = (pool.apply_async(_do, (start,)) for start in range(0, len(items), _AT_A_TIME))
        ahead = deque(islice(parts, _PARTS_AHEAD))
        for done, _ in enumerate(counted(items)):
            if done % _AT_A_TIME == 0:
                results = iter(ahead.popleft().get())
                ahead.extend(islice(parts, 1))
            yield next(results)


def _do(start: int) -> list[Any]:
    return list(map(_inherited["work"], _inherited["items"][start : start + _AT_A_TIME]))
