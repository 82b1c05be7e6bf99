"""Gives each word, root and pair of the catalogue its column."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tools.search.words import PAIRED, exact


class Features:
    """Numbers the roots, then the words as written, then the pairs of neighbouring roots.

    Pairs are most of them, and as an array they build and unpickle far faster than as strings.
    """

    def __init__(
        self, roots: Sequence[str], words: Iterable[str], pairs: NDArray[np.int64]
    ) -> None:
        self._singles = {key: column for column, key in enumerate([*roots, *map(exact, words)])}
        self._roots = len(roots)
        self._pairs = array("q", pairs.tolist())

    def __len__(self) -> int:
        return len(self._singles) + len(self._pairs)

    def column(self, key: str) -> int | None:
        first, is_pair, second = key.partition(PAIRED)
        if not is_pair:
            return self._singles.get(key)
        if first not in self._singles or second not in self._singles:
            return None
        low, high = sorted((self._singles[first], self._singles[second]))
        at = bisect_left(self._pairs, number := low * self._roots + high)
        return len(self._singles) + at if number in self._pairs[at : at + 1] else None
