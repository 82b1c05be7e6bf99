"""Shares long work on a list with a second core. Only for the job process, which may fork."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from multiprocessing.pool import AsyncResult, Pool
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
    with multiprocessing.get_context("fork").Pool(1) as pool:
        results = chain.from_iterable(_parts(pool, deque(range(0, len(items), _AT_A_TIME))))
        for _ in counted(items):
            yield next(results)


def _parts(pool: Pool, starts: deque[int]) -> Iterator[list[Any]]:
    """This process takes a part whenever it would wait, which saves a second worker's memory."""
    asked: deque[AsyncResult[list[Any]]] = deque()
    own: dict[int, list[Any]] = {}
    for start in list(starts):
        # Only a few parts are done ahead, or results would pile up before a slow reader.
        while starts and len(asked) < _PARTS_AHEAD:
            asked.append(pool.apply_async(_do, (starts.popleft(),)))
        if start in own:
            yield own.pop(start)
            continue
        part = asked.popleft()
        while starts and len(own) < _PARTS_AHEAD and not part.ready():
            mine = starts.popleft()
            own[mine] = _do(mine)
        yield part.get()


def _do(start: int) -> list[Any]:
    return list(map(_inherited["work"], _inherited["items"][start : start + _AT_A_TIME]))
