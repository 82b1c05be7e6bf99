"""Sparse rows summed with NumPy alone, as slicing a SciPy matrix would take most of a query."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Vector = NDArray[np.float64]


class Postings:
    """For each feature, the documents that have it and how strongly."""

    def __init__(self, documents: sparse.sparray) -> None:
        by_feature = documents.tocsc()
        self._size: int = by_feature.shape[0]
        self._starts: NDArray[np.int32] = by_feature.indptr.astype(np.int32)
        self._documents: NDArray[np.int32] = by_feature.indices.astype(np.int32)
        self._values: NDArray[np.float32] = by_feature.data.astype(np.float32)

    def gather(self, weights: Mapping[int, float]) -> tuple[NDArray[np.int32], Vector, Vector]:
        """The document, the value and the feature's weight for each posting of these features."""
        features = np.fromiter(weights, np.intp, len(weights))
        starts = self._starts[features]
        sizes = self._starts[features + 1] - starts
        at = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        repeated = np.repeat(np.fromiter(weights.values(), float, len(weights)), sizes)
        return self._documents[at], self._values[at].astype(float), repeated

    def total(self, weights: Mapping[int, float]) -> Vector:
        documents, values, repeated = self.gather(weights)
        return np.bincount(documents, values * repeated, self._size).astype(float)


def rarities(spread: NDArray[np.number], documents: int) -> Vector:
    """Inverse document frequency, scaled so that a word seen nowhere has 1 at any size."""
    scaled: Vector = np.log1p(documents / (spread + 1)) / np.log1p(documents)
    return scaled


def scale_rows(matrix: sparse.sparray, factors: Vector) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix, copy=True)
    scaled.data = scaled.data * np.repeat(factors, np.diff(scaled.indptr))
    return scaled


def scale_columns(matrix: sparse.sparray, factors: NDArray[np.generic]) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix, copy=True)
    scaled.data = scaled.data * factors[scaled.indices]
    scaled.eliminate_zeros()
    return scaled


def unit_rows(matrix: sparse.sparray) -> sparse.csr_array:
    return scale_rows(matrix, 1 / np.sqrt((matrix * matrix).sum(axis=1) + 1e-9))


def best_first(scores: Vector, limit: int) -> list[int]:
    """Positions of the highest positive scores; ties go to the earlier one."""
    if limit <= 0:
        return []
    floor = np.partition(scores, -limit)[-limit] if limit < len(scores) else 0
    found = np.flatnonzero((scores >= floor) & (scores > 0))
    return [int(at) for at in found[np.argsort(-scores[found], kind="stable")[:limit]]]
