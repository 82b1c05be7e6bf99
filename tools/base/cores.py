"""Shares long work on a list with a second core. Only for the job process, which may fork."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from tools.base.progress import counted

T = TypeVar("T")
U = TypeVar("U")

_WORTH_A_FORK = 1_000
_AT_A_TIME = 50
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
        results = pool.imap(_do, range(len(items)), _AT_A_TIME)
        for _ in counted(items):
            yield next(results)


def _do(index: int) -> Any:
    return _inherited["work"](_inherited["items"][index])
