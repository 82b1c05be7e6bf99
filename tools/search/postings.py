"""Sparse rows summed with NumPy alone, as slicing a SciPy matrix would take most of a query."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Postings:
    """For each feature, the documents that have it and how strongly."""

    size: int
    starts: NDArray[np.integer]
    """Where each feature's postings begin, and then where the last one's end."""
    documents: NDArray[np.int32]
    values: NDArray[np.float32]

    def of(self, feature: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        own = slice(self.starts[feature], self.starts[feature + 1])
        return self.documents[own], self.values[own]

    def gather(self, weights: Mapping[int, float]) -> tuple[NDArray[np.int32], Vector, Vector]:
        """The document, the value and the feature's weight for each posting of these features."""
        features = np.fromiter(weights, np.intp, len(weights))
        starts = self.starts[features]
        sizes = self.starts[features + 1] - starts
        at = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        repeated = np.repeat(np.fromiter(weights.values(), float, len(weights)), sizes)
        return self.documents[at], self.values[at].astype(float), repeated

    def total(self, weights: Mapping[int, float]) -> Vector:
        documents, values, repeated = self.gather(weights)
        return np.bincount(documents, values * repeated, self.size).astype(float)

    def changed(
        self,
        moved: NDArray[np.int32],
        added: Mapping[int, Mapping[int, float]],
        shape: tuple[int, int],
    ) -> "Postings":
        """With each document renumbered, or dropped where `moved` is -1, and with more of them."""
        cells = sorted((feature, at, own[feature]) for at, own in added.items() for feature in own)
        features, new, weights = np.array(cells).reshape(-1, 3).T
        starts = np.pad(self.starts, (0, shape[1] + 1 - len(self.starts)), "edge")
        before = starts[features.astype(int)]
        documents = np.insert(moved[self.documents], before, new)
        values = np.insert(self.values, before, weights)
        starts[1:] += np.cumsum(np.bincount(features.astype(int), minlength=shape[1]))
        kept = documents >= 0
        starts -= np.searchsorted(np.flatnonzero(~kept), starts)
        return Postings(shape[0], starts, documents[kept], values[kept])


def rarities(spread: NDArray[np.number], documents: int) -> Vector:
    """Inverse document frequency, scaled so that a word seen nowhere has 1 at any size."""
    scaled: Vector = np.log1p(documents / (spread + 1)) / np.log1p(documents)
    return scaled


def best_first(scores: Vector, limit: int) -> list[int]:
    """Positions of the highest positive scores; ties go to the earlier one."""
    if limit <= 0:
        return []
    floor = np.partition(scores, -limit)[-limit] if limit < len(scores) else 0
    found = np.flatnonzero((scores >= floor) & (scores > 0))
    return [int(at) for at in found[np.argsort(-scores[found], kind="stable")[:limit]]]
